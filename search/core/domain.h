/* A domain says what a step is. It keeps no state of its own: all that it knows, it reads from the
 * problem and the steps in the tree. One that needs a model only words the request and reads the
 * reply; the engine makes the call. */
#pragma once

#include "search/base/random.h"
#include "search/core/corpus.h"
#include "search/core/state.h"

struct ChatRequest;
struct ChatReply;

typedef struct {
    Text text;
    uint64_t key;
    End end;
    Text answer;
    Text flaw;    /* with END_DEAD: why the step is not even legal, if it is not */
    bool partial; /* `text` is a draft, for the question to be put again with */
} Step;

void step_free(Step *step);

typedef VEC(Step) StepList;

/* Adds the steps on the way to a node, its own too, as lines of "Step 1: ...". Returns how many. */
size_t steps_add_numbered(Text *text, const Tree *tree, NodeId id);

/* What a model is to be asked, to go on from `parent`. */
typedef struct {
    const State *state;
    NodeId parent;
    const char *notes; /* the memory entries to show it, already worded; may be "" */
    bool can_prefill;
    Action action;
    const char *draft;           /* what an earlier call for this step gave; or NULL */
    const PassageList *passages; /* with ACTION_RETRIEVE */
} Question;

/* How far a reply of many steps has been read. All zeros is its start. */
typedef struct {
    size_t offset;
    bool ended; /* no more of it will come */
} Reading;

/* The kinds of domain, as bits, for the methods and scorers that suit only some. */
enum { IN_WORDS = 1, IN_PUZZLES = 2, IN_WORLDS = 4, IN_ANY = 7 };

/* The keys of the patterns that a step shows, for MATCHER_PATTERN. */
typedef struct {
    uint64_t keys[16];
    size_t count;
} Patterns;

/* The log of the odds that the prior gives a step with these. */
double patterns_logit(const State *state, const Patterns *patterns);

/* What a domain with no model made of the user's advice. */
typedef struct {
    uint64_t pattern;
    bool against;
    Text meaning; /* "makes 6"; or, if it understood nothing, what it would understand */
} Advice;

typedef struct {
    const char *name;
    unsigned sort;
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
    bool (*heard_enough)(const Question *question, const struct ChatReply *so_far);
    bool (*read)(const Question *question, const struct ChatReply *reply, Step *step, Error *error);

    /* Where the reply `runs_on` for many steps, `read_on` takes the place of those two. It reads
     * the next whole one, which follows `parent`; false if there is none yet. A domain without
     * these knows no action but ACTION_STEP. */
    bool (*runs_on)(const Question *question);
    bool (*read_on)(const State *state, NodeId parent, const struct ChatReply *so_far,
                    Reading *reading, Step *step);

    /* In a world, the search's commits are real steps. Takes one, and adds the answer if it solves
     * the problem, or else the world as it now is, if that has changed. */
    void (*act)(const State *state, NodeId id, Text *answer, Text *world);

    /* These may be NULL. */
    Patterns (*patterns)(const State *state, NodeId id);
    const char *(*pattern_name)(uint64_t key); /* NULL for one that the prior is not to learn */
    double (*nearness)(const State *state, NodeId id); /* of a rollout's end to the goal, up to 1 */
    bool (*understand)(const char *text, Advice *advice);
    void (*describe_state)(const State *state, NodeId id, bool solvable, Text *lesson);
} Domain;

/* Adds a template with {problem} as the domain describes it, {steps} as those on the way to `last`,
 * and `others`, which may be NULL. */
void domain_add_prompt(Text *prompt, const Domain *domain, const State *state, TemplateId template,
                       NodeId last, const Blank *others);

enum { MOST_WEIGHED_ANSWERS = 256 };

/* The first node whose answer is equivalent to this one; 0 if it is new, or NULL. Comparing by
 * meaning is slow, so after that many different answers, the rest must match to the letter. */
NodeId domain_answer_class(const Domain *domain, const Tree *tree, const char *answer);
