/* A scorer gives its opinion of one step: a process reward. Like a domain, it keeps no state and
 * makes no call itself. */
#pragma once

#include "search/core/domain.h"

typedef struct {
    Score value; /* SCORE_NONE for no opinion */
    Text reason;
    bool certain; /* the verdict is beyond doubt and needs no context */
    /* The pattern that weighed most, if the scorer knows the domain's: its key and its name. */
    uint64_t pattern;
    const char *lesson;
} Opinion;

typedef struct {
    const char *name;
    const char *help;
    bool puzzles_only;

    /* With no model. `opinion` starts as no opinion. */
    void (*score)(const State *state, NodeId id, Opinion *opinion);

    /* With one. A reply that cannot be read is an error, never a score. */
    void (*ask)(const Domain *domain, const State *state, NodeId id, struct ChatRequest *request);
    bool (*read)(const struct ChatReply *reply, Opinion *opinion, Error *error);
} Scorer;
