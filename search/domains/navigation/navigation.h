/* Navigation: reach a goal that moves, among obstacles. The search plans as if the goal held still,
 * commits to one step, and only then learns where the goal has gone. */
#pragma once

#include "search/core/domain.h"

extern const Domain navigation_domain;
