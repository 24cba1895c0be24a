/* What the engine's files share. All of it runs on the engine's thread.
 *
 *   engine.c   the thread and its two queues      jobs.c     calls to models; launch.c, their order
 *   goal.c     running; stop.c, stopping          cues.c     which entries go into a prompt
 *   walk.c     a rollout, phase by phase          recall.c   what the memories say of a new step
 *   expand.c   new steps                          learn.c    what a step teaches them
 *   stream.c   many of them from one reply        manager.c  merge, distil, flag, evict
 *   evaluate.c their scores                       borrow.c   what the bank says
 *   playout.c  which of them to take              rules.c    the effect of entries on the tree
 *   confirm.c  rewards, and rStar's checks
 *                                                 retrieve.c passages for a step
 *   edits.c    pruning, options, undo             contrast.c lessons from reflection losses
 *   writing.c  the user's steps and entries       prior.c    weights from rewards
 *   revising.c changes to entries                 debate.c   agents, their vote, and the commit
 *   breaks.c   breakpoints                        ballot.c   a model's vote
 *   grafting.c other tools' steps
 */
#pragma once

#include "search/base/queue.h"
#include "search/core/condition.h"
#include "search/engine/catalog.h"
#include "search/engine/engine.h"
#include "search/engine/librarian.h"
#include "search/prm/panel.h"

/* How hard a rule of the user's pulls on a step's priority. */
#define ADVICE_BIAS 0.3

/* The engine's side of an open rollout. */
typedef struct {
    RolloutId id;
    NodeId node;
    Phase next;
    bool working;  /* `next` has begun, and waits for its jobs */
    bool complete; /* the expansion under way left the domain nothing more to offer */
    bool retried;  /* it is expanding this node a second time */
    bool brief;    /* it ends after one expansion */
    bool on_line;  /* it is following one of the lines in `tips` */
    NodeId echo;   /* an old answer that a reply there came to again; the root if none did */
    NodeList tips; /* the ends of the lines that its replies have streamed */
    Random random;
} Walk;

typedef struct Job Job;

typedef struct {
    Role role;
    /* Words the request. This happens as late as can be, so that it has the newest memory.
     * A job with none of these three is a question for the bank. */
    void (*ask)(Engine *engine, Job *job, ChatRequest *request);
    bool (*heard_enough)(Engine *engine, Job *job, const ChatReply *so_far); /* or NULL */
    /* Acts on the reply, or on `failure` if that is not NULL. */
    void (*finish)(Engine *engine, Job *job, const ChatReply *reply, const Error *failure);
    bool (*must_wait)(Engine *engine, Job *job); /* for another job's reply; or NULL */
} JobType;

/* A call to a model: waiting its turn, or in flight. */
struct Job {
    const JobType *type;
    Engine *engine;
    RolloutId rollout; /* the one that waits for it; 0 for a lesson or a ballot */
    NodeId node;
    uint32_t seed;
    uint32_t agent;
    NodeId other;   /* the last step shown in a check; the better step in a contrast */
    NodeList shown; /* of a ballot: the plans' first steps, as they were lettered */

    /* For a new step. The first three are as in a Question; the draft is in the arena. */
    Action action;
    const char *draft;
    PassageList passages;
    bool streams; /* its reply runs on for many steps */
    bool thought; /* that has had some thinking so far */
    Reading reading;
    size_t looked; /* how long its reply was when it was last searched for a step */
    NodeId tip;    /* the latest of those steps */

    Query query;       /* of a scorer's job */
    bool early;        /* the step before is still being scored, so it takes only a spare slot */
    EntryList entries; /* those in its prompt */
    EntryList offered; /* by the bank, for that prompt */
    uint64_t ticket;   /* of a question for the bank; 0 while it waits */
    CallId call;
    Endpoint *endpoint; /* that its call was worded for; the seat may have had another since */
    Transfer *transfer; /* NULL while it waits */
    int reserved;       /* the tokens that it may yet generate */
};

/* What the search has been told to do. */
typedef struct {
    bool running;
    CommandType type;
    NodeId node;     /* for `visit` and `expand` */
    RolloutId first; /* the rollouts before this one are left as they are */
    int64_t left;    /* phases for `step`, rollouts for `next` */
    int64_t last;    /* for `run N`, the last rollout to begin; 0 follows the budget */
    bool may_settle; /* it is to stop once the answer is settled */
    bool ended;      /* a rollout has ended since the vote was last counted */
    int64_t since;   /* when it began to run, by the clock */
    int64_t ms_before;
} Goal;

typedef struct {
    VEC(Condition *) conditions; /* one for each of the state's breakpoints */
    Map struck;                  /* which have stopped at which nodes */
    NodeId leader;
    char *reason; /* of the stop that is due, or NULL */
    NodeId node;
} Breaks;

/* A debate so far. Of plans that begin alike, only the best is a motion, and the best motion is
 * first. */
typedef struct {
    Event motions[MOST_AGENTS];
    size_t count;
    uint32_t planned, voted; /* a bit for each agent */
} Round;

/* An entry that has a `match`, ready for new steps. */
typedef struct {
    EntryId entry;
    Sought sought;
} Rule;

struct Engine {
    State state;
    EngineSetup setup;
    const Domain *domain;
    Scorers scorers;

    Goal goal;
    int64_t speed, due; /* phases a second, and when by the clock the next may start */
    VEC(Walk) walks;
    size_t turn;  /* whose turn it is among them */
    Map firsts;   /* from a puzzle's state to the node that reached it first */
    NodeId noted; /* the last node that `firsts` has seen */
    Map grafted;  /* from another tool's ids to ours */
    Breaks breaks;
    bool tidy; /* what an earlier process left open has been closed */
    RolloutId
        lost; /* the rollouts among that; the next `run` makes up for them if they were last */

    VEC(Rule) rules;
    Librarian *librarian; /* NULL until the bank is first asked */
    Map looked_up;        /* the nodes that it has been asked about */

    Client *client;
    VEC(Job *) jobs; /* oldest first, but for those that were hastened */
    Transfer *meeting;
    Role meeting_for;
    uint32_t distilled_up_to[KIND_COUNT]; /* the newest entry that the manager has been shown */

    pthread_t thread;
    Queue commands, messages;
    VEC(Message) outbox; /* messages whose events are not yet flushed */
    int bell;            /* an eventfd, rung when messages are queued */
    int64_t stored;      /* about how large the session file is */
    bool unflushed, quitting, stopped;
};

/* engine.c. Emitting an event stores it, applies it and sends it; its text is copied. */
void emit(Engine *engine, Event event);
void post(Engine *engine, Message message);
bool engine_is_backed_up(Engine *engine); /* the other thread has fallen behind */

static inline const Node *node_of(const Engine *engine, NodeId id)
{
    return tree_node(&engine->state.tree, id);
}

/* goal.c. goal_pursue() works for a short while, and says how long to sleep (-1: until woken). */
bool goal_set(Engine *engine, const Command *command, Error *error);
int goal_pursue(Engine *engine);
void goal_stop(Engine *engine, StopReason why, const char *reason);
void goal_stop_at(Engine *engine, StopReason why, const char *reason, NodeId id);
void goal_count_ending(Engine *engine, RolloutId rollout);
int64_t goal_ms(const Engine *engine);
bool goal_allows(const Engine *engine, RolloutId rollout); /* to go on now */

bool goal_is_met(const Engine *engine);
bool goal_has_rollouts_left(const Engine *engine);
NodeId goal_start(const Engine *engine);     /* where its rollouts begin their selection */
const Walk *goal_walk(const Engine *engine); /* the oldest open rollout that it covers, or NULL */

/* stop.c */
bool stop_if_done(Engine *engine);
bool stop_at_limit(Engine *engine, const char *name);
int64_t stop_ms_left(const Engine *engine);

/* walk.c. Both return whether a phase was finished. They invalidate Walk pointers. */
bool walk_begin(Engine *engine, NodeId from, bool brief);
bool walk_advance(Engine *engine, Walk *walk);
void walks_abandon(Engine *engine, NodeId within, const char *reason);
void walks_abandon_outside(Engine *engine, NodeId within);
void walks_tidy(Engine *engine);
Walk *walk_of(const Engine *engine, RolloutId rollout); /* or NULL */

/* playout.c. Both may return NODE_NONE. The second is the step after `id` on a line in `tips`. */
NodeId playout_next(const Engine *engine, Walk *walk);
NodeId playout_on_line(const Engine *engine, const Walk *walk, NodeId id);

/* expand.c, evaluate.c */
NodeId answer_class(const Engine *engine, const char *answer); /* 0 if it is new, or NULL */
void expand_begin(Engine *engine, Walk *walk);
void expand_ask(Engine *engine, Walk *walk, const EntryList *offered);
NodeId expand_add(Engine *engine, const Job *job, NodeId parent, const Step *step);
void evaluate_begin(Engine *engine, const Walk *walk);
void evaluate_node(Engine *engine, NodeId id, RolloutId rollout); /* 0 outside any rollout */

/* stream.c. The first returns whether to cut the reply off; the second, whether it held a step. */
bool stream_hear(Engine *engine, Job *job, const ChatReply *so_far);
bool stream_finish(Engine *engine, Job *job, const ChatReply *reply);

/* retrieve.c. Returns whether there are any passages that the path to `parent` has not used. */
bool retrieve_passages(Engine *engine, NodeId parent, PassageList *passages);

/* confirm.c. An answer earns the least score on its path and the share of its samples that agree;
 * with neither, its share of the vote. If there are checks to make first, it only adds their jobs.
 */
bool confirm_is_needed(const Engine *engine);
void confirm_answer(Engine *engine, NodeId id, RolloutId rollout);
void confirm_reconsider(Engine *engine); /* drops the jobs that the options no longer call for */

/* prior.c, contrast.c. They come before and after the backup of a rollout that ended at `end`. */
void prior_learn(Engine *engine, NodeId end, Score reward);
void contrast_worst(Engine *engine, NodeId end);

/* debate.c. debate_advance() returns whether it has come to its commit. */
bool debate_is_due(const Engine *engine);
bool debate_advance(Engine *engine);
uint32_t debate_agent(const Engine *engine, RolloutId rollout); /* 0 if there are none */
double debate_temperature(const Engine *engine, uint32_t agent);
Round debate_round(const Engine *engine);

/* ballot.c */
void ballot_ask(Engine *engine, NodeId start, uint32_t agent);
bool ballot_is_awaited(const Engine *engine);

/* launch.c. jobs_launch() names the budget that holds every job back, or returns NULL. */
const char *jobs_launch(Engine *engine);
size_t jobs_pressing(const Engine *engine);      /* all but those that are early and waiting */
void jobs_hasten(Engine *engine, NodeId scored); /* its children's go to the front */

/* jobs.c */
void jobs_add(Engine *engine, Job job);
void job_remove(Job *job); /* which cancels its call, if it has one */
Seat job_seat(const Job *job);
Endpoint *job_endpoint(const Job *job); /* the one at that seat now */
void job_send(Job *job, const ChatRequest *request);
void jobs_meet(Engine *engine, Endpoint *endpoint, Role role);
bool jobs_awaited_by(const Engine *engine, RolloutId rollout);
void jobs_cancel(Engine *engine, NodeId within); /* all about that subtree */
void jobs_cancel_for(Engine *engine, RolloutId rollout);
void jobs_recall(Engine *engine);                  /* cancels their calls, but keeps them waiting */
int jobs_context(const Engine *engine, Seat seat); /* 0 if unknown */

/* cues.c. Adds the notes for a job's prompt, and lists their entries in the job. Where the context
 * is `tight`, only the user's own go in. */
void cues_word(const State *state, Job *job, bool tight, Text *notes);

/* borrow.c. The first two return whether they have added a job, which will carry on from there. */
bool borrow_matches(Engine *engine, NodeId id, RolloutId rollout);
bool borrow_cues(Engine *engine, const Walk *walk);
void borrow_send(Engine *engine, Job *job);
void borrow_receive(Engine *engine);

/* rules.c */
Event rules_wording(const Engine *engine, const Card *card); /* an EVENT_REVISE, with no entry */
void rules_match(Engine *engine, NodeId id, const Entry *entry);
void rules_match_all(Engine *engine, NodeId id);
void rules_report_spent(Engine *engine, NodeId id, const Entry *entry);
void rules_load(Engine *engine);
void rules_free(Engine *engine);

/* Makes the tree agree with an entry that was `before`, or is new if that is NULL. */
void rules_reconcile(Engine *engine, EntryId id, const Entry *before);

/* recall.c */
void recall_step(Engine *engine, NodeId id);
void recall_repeat(Engine *engine, NodeId id);
void recall_states(Engine *engine);
bool recall_reopen(Engine *engine, NodeId within);

/* learn.c */
void learn_from_score(Engine *engine, NodeId id, const Opinion *opinion);
void learn_from_ending(Engine *engine, NodeId id);
char *learn_lesson(const Node *node, const char *reason);

/* manager.c. `entry` is an EVENT_ENTRY without its id. Returns the id that it ends up with. */
EntryId manager_file(Engine *engine, Event entry);

/* A command's work. What it adds to `report` goes back with its ack. */
typedef bool Obey(Engine *engine, const Command *command, Text *report, Error *error);

Obey jobs_move; /* jobs.c */

/* edits.c */
Obey edit_prune, edit_restore, edit_only, edit_set, edit_template, edit_undo, edit_redo;
PRINTF_LIKE(2) void edit_begin(Engine *engine, const char *format, ...);
void edit_emit(Engine *engine, Event event);
void edit_after_prunes(Engine *engine, Event cause);
void edit_withdraw(Engine *engine, NodeId id);
void edit_unfocus(Engine *engine, NodeId id); /* widens `only` until it takes this node in */
bool edit_check_step(NodeId id, Error *error);
bool edit_check_unpruned(const Engine *engine, NodeId id, Error *error);
bool edit_check_depth(const Engine *engine, NodeId parent, Error *error);

/* writing.c, revising.c, borrow.c, grafting.c */
Obey write_step, write_score, write_heuristic, write_fallacy, write_card;
Obey revise_entries, revise_by_merging, borrow_obey, grafting_obey;
void revise_tell_of_hits(const Engine *engine, EntryId id, Text *report);

/* breaks.c. breaks_stop() stops the search if a breakpoint has struck, and says whether it did. */
Obey breaks_obey;
void breaks_load(Engine *engine);
void breaks_hear(Engine *engine, const Event *event);
bool breaks_stop(Engine *engine);
void breaks_free(Engine *engine);
