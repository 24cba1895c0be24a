/* Countdown played by a model, one move a request, or by the user. */
#pragma once

#include "search/core/domain.h"

void play_ask(const Question *question, struct ChatRequest *request);
bool play_heard_enough(const Question *question, const struct ChatReply *so_far);
bool play_read(const Question *question, const struct ChatReply *reply, Step *step, Error *error);
bool play_accept(const State *state, NodeId parent, const char *text, Step *step, Error *error);
