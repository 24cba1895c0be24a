/* A problem in words, solved by a model one step at a time. */
#pragma once

#include "search/core/domain.h"

extern const Domain reasoning_domain;
