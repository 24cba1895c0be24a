/* A domain says what a step is. It keeps no state of its own: all that it knows, it reads from the
 * problem and the steps in the tree. One that needs a model only words the request and reads the
 * reply; the engine makes the call. */
#pragma once

#include "search/base/random.h"
#include "search/core/state.h"

struct ChatRequest;
struct ChatReply;

typedef struct {
    Text text;
    uint64_t key;
    End end;
    Text answer;
    Text flaw; /* with END_DEAD: why the step is not even legal, if it is not */
} Step;

void step_free(Step *step);

typedef VEC(Step) StepList;

/* Adds the steps on the way to a node, its own too, as lines of "Step 1: ...". */
void steps_add_numbered(Text *text, const Tree *tree, NodeId id);

/* What a model is to be asked for one step after `parent`. */
typedef struct {
    const State *state;
    NodeId parent;
    const char *notes; /* the memory entries to show it, already worded; may be "" */
    bool can_prefill;
} Question;

/* The keys of the patterns that a step shows, for MATCHER_PATTERN. */
typedef struct {
    uint64_t keys[16];
    size_t count;
} Patterns;

/* What a domain with no model made of the user's advice. */
typedef struct {
    uint64_t pattern;
    bool against;
    Text meaning; /* "makes 6"; or, if it understood nothing, what it would understand */
} Advice;

typedef struct {
    const char *name;
    const Setting *settings; /* its own defaults */
    const char *scorers;     /* what prm=auto means */
    bool exact;              /* keys stand for states, and endings are checked */

    /* Checks a problem as typed, and adds the form in which it is stored. */
    bool (*pose)(const char *typed, Text *problem, Error *error);
    /* Adds the problem as one would put it to a model or a person. */
    void (*describe)(const char *problem, Text *text);
    bool (*same_answer)(const char *a, const char *b);

    /* Reads a step that the user wrote. */
    bool (*accept)(const State *state, NodeId parent, const char *text, Step *step, Error *error);

    /* With no model: adds up to `branch` steps that `parent` lacks; true if no others are left. */
    bool (*propose)(const State *state, NodeId parent, Random *random, StepList *steps);

    /* With a model. `heard_enough` ends a stream that already holds a whole step. */
    void (*ask)(const Question *question, struct ChatRequest *request);
    bool (*heard_enough)(const State *state, NodeId parent, const struct ChatReply *so_far);
    bool (*read)(const State *state, NodeId parent, const struct ChatReply *reply, Step *step,
                 Error *error);

    /* These may be NULL. */
    Patterns (*patterns)(const State *state, NodeId id);
    double (*nearness)(const State *state, NodeId id); /* of an ending to the goal; 1 is there */
    bool (*understand)(const char *text, Advice *advice);
    void (*describe_state)(const State *state, NodeId id, bool solvable, Text *lesson);
} Domain;

/* The first node whose answer is equivalent to this one; 0 if it is new, or NULL. */
NodeId domain_answer_class(const Domain *domain, const Tree *tree, const char *answer);
