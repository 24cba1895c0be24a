/* The actions that do something other than carry the solution on: asking a sub-question, answering
 * it again, rephrasing the problem, and citing passages. None of them ends a trajectory. */
#pragma once

#include "search/core/domain.h"

void moves_ask(const Question *question, struct ChatRequest *request);
bool moves_heard_enough(const Question *question, const struct ChatReply *so_far);
bool moves_read(const Question *question, const struct ChatReply *reply, Step *step, Error *error);
