/* A scorer gives its opinion of one step: a process reward. Like a domain, it keeps no state and
 * makes no call itself. */
#pragma once

#include "search/core/domain.h"

typedef struct {
    Score value; /* SCORE_NONE for no opinion */
    Text reason;
    bool partial; /* it is only one reply of many */
    bool certain; /* the verdict is beyond doubt and needs no context */
    /* The pattern that weighed most, if the scorer knows the domain's: its key and its name. */
    uint64_t pattern;
    const char *lesson;
} Opinion;

/* Where the user may seat a model: each Role, then each scorer with a model of its own. */
typedef enum {
    SEAT_POOLING = ROLE_COUNT,
    SEAT_PLUSMINUS,
    SEAT_VOTE,
    SEAT_CLASSES,
    SEAT_COUNT
} ScorerSeat;
typedef unsigned Seat;

typedef struct {
    const char *name;
    const char *help;
    unsigned suits;   /* the sorts of domain */
    bool probability; /* its score is the chance that the step is right, so tau-prm applies */

    /* With no model. `opinion` starts as no opinion. */
    void (*score)(const State *state, NodeId id, Opinion *opinion);

    /* With one. A reply that cannot be read is an error, never a score. */
    Seat seat;
    void (*ask)(const Domain *domain, const State *state, NodeId id, struct ChatRequest *request);
    bool (*read)(const struct ChatReply *reply, Opinion *opinion, Error *error);

    /* In place of `read`, where one reply scores every step on the way to the one asked about. It
     * fills in `count` scores, from the first step on. */
    bool (*read_path)(const struct ChatReply *reply, Score *scores, size_t count, Error *error);

    /* In place of `read`, where a score takes many replies. Each is noted on its step, under the
     * source that `part` gives. `wants` names the step to ask about next; once it says NODE_NONE,
     * `conclude` weighs the notes. */
    NodeId (*wants)(const State *state, NodeId id);
    const char *(*part)(const State *state, NodeId id);
    bool (*hear)(const char *part, const struct ChatReply *reply, Opinion *opinion, Error *error);
    bool (*conclude)(const Domain *domain, const State *state, NodeId id, Opinion *opinion,
                     Error *error);
} Scorer;

/* The source of a sample's note. */
#define SAMPLE_SOURCE "sample"

enum { SCORER_COUNT = 8 };

/* Those in use, cheapest first. */
typedef struct {
    const Scorer *at[SCORER_COUNT];
    size_t count;
} Scorers;
