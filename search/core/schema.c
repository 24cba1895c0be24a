#include "search/core/schema.h"

const char *const stop_names[] = {"paused", "budget", "settled", "exhausted",
                                  "failed", "break",  NULL};
const char *const author_names[] = {"search", "user", "import", NULL};
const char *const label_names[] = {"none", "right", "neutral", "wrong", NULL};
const char *const end_names[] = {"none", "answer", "solved", "dead", "planned", NULL};
const char *const action_names[] = {"step",     "finish",   "ask",    "reanswer",
                                    "rephrase", "retrieve", "stream", NULL};
const char *const prune_names[] = {"user", "scorer", "fallacy", "twin",
                                   "rule", "beam",   "stale",   NULL};
const char *const kind_names[] = {"heuristic", "fallacy", NULL};
const char *const origin_names[] = {"search", "reflection", "user", "import", "audit", NULL};
const char *const status_names[] = {"candidate", "confirmed", "muted", "rejected", "deleted", NULL};
const char *const effect_names[] = {"cue", "bias", "prune", NULL};
const char *const matcher_names[] = {"none",     "likeness", "pattern", "step",
                                     "anywhere", "phrase",   "regex",   NULL};
const char *const role_names[] = {"policy", "scorer", "memory", "verifier", NULL};
const char *const outcome_names[] = {"done", "retried", "failed", "cancelled", NULL};

/* clang-format off */
#define MUST(name, member, type) {name, offsetof(Event, member), FIELD_##type, FIELD_REQUIRED, NULL}
#define MAY(name, member, type)  {name, offsetof(Event, member), FIELD_##type, FIELD_OPTIONAL, NULL}
#define FRESH(name, member, type) {name, offsetof(Event, member), FIELD_##type, FIELD_FRESH, NULL}
#define ONE_OF(name, member, names, use) \
    {name, offsetof(Event, member), FIELD_CHOICE, FIELD_##use, names}

#define NODE     MUST("node", node, NODE)
#define ROLLOUT  MUST("rollout", rollout, ROLLOUT)
#define ENTRY    MUST("entry", entry, ENTRY)
#define CALL     MUST("call", call, CALL)
#define AGENT    MUST("agent", agent, AGENT)
#define REASON   MUST("reason", reason, TEXT)
#define UNDOABLE MAY("undoable", undoable, FLAG), MAY("redoable", redoable, FLAG)
#define WORDING  ONE_OF("kind", learnt.kind, kind_names, REQUIRED), \
                 ONE_OF("matcher", learnt.matcher, matcher_names, REQUIRED), \
                 ONE_OF("effect", learnt.effect, effect_names, REQUIRED), \
                 ONE_OF("status", learnt.status, status_names, OPTIONAL), \
                 MAY("cue", learnt.cue, FLAG), MAY("key", learnt.key, KEY), \
                 MAY("match", learnt.match, TEXT), MAY("bias", value, BIAS), \
                 MAY("scope", learnt.scope, TEXT), MAY("lent", learnt.lent, FLAG), \
                 MUST("text", text, TEXT)

const Schema schemas[EVENT_TYPE_COUNT] = {
    [EVENT_START]    = {"start",    {MUST("domain", name, TEXT), MUST("problem", text, TEXT)}},
    [EVENT_SET]      = {"set",      {MUST("option", name, TEXT), MUST("value", text, TEXT),
                                     UNDOABLE}},
    [EVENT_TEMPLATE] = {"template", {MUST("name", name, TEXT), MAY("text", text, TEXT), UNDOABLE}},
    [EVENT_STOP]     = {"stop",     {ONE_OF("why", stop.why, stop_names, REQUIRED),
                                     MAY("reason", reason, TEXT), MUST("ms", stop.ms, COUNT),
                                     MAY("node", node, NODE)}},
    [EVENT_FOCUS]    = {"focus",    {NODE, UNDOABLE}},
    [EVENT_BREAK]    = {"break",    {MUST("number", number, COUNT), MUST("condition", text, TEXT)}},
    [EVENT_UNBREAK]  = {"unbreak",  {MUST("number", number, COUNT)}},

    [EVENT_SELECT]   = {"select",   {FRESH("rollout", rollout, ROLLOUT), NODE,
                                     MAY("agent", agent, AGENT)}},
    [EVENT_EXPAND]   = {"expand",   {ROLLOUT, NODE, MAY("complete", expand.complete, FLAG)}},
    [EVENT_EVALUATE] = {"evaluate", {ROLLOUT, NODE}},
    [EVENT_DESCEND]  = {"descend",  {ROLLOUT, NODE}},
    [EVENT_BACKUP]   = {"backup",   {ROLLOUT, NODE, MUST("reward", value, SCORE)}},
    [EVENT_ABANDON]  = {"abandon",  {ROLLOUT, NODE, REASON}},

    [EVENT_NODE]     = {"node",     {FRESH("node", node, NODE), MUST("parent", made.parent, NODE),
                                     MAY("rollout", rollout, ROLLOUT), MAY("call", call, CALL),
                                     MUST("text", text, TEXT), MUST("key", made.key, KEY),
                                     ONE_OF("end", made.end, end_names, OPTIONAL),
                                     MAY("answer", made.answer, TEXT),
                                     MAY("class", made.class, NODE),
                                     ONE_OF("author", made.author, author_names, OPTIONAL),
                                     ONE_OF("action", made.action, action_names, OPTIONAL),
                                     UNDOABLE}},
    [EVENT_REPEAT]   = {"repeat",   {NODE, MAY("call", call, CALL)}},
    [EVENT_SCORE]    = {"score",    {NODE, MUST("scorer", name, TEXT), MAY("score", value, SCORE),
                                     MAY("reason", reason, TEXT), MAY("call", call, CALL),
                                     MAY("partial", partial, FLAG), UNDOABLE}},
    [EVENT_ERROR]    = {"error",    {NODE, MUST("source", name, TEXT), REASON,
                                     MAY("call", call, CALL)}},
    [EVENT_REWARD]   = {"reward",   {NODE, MUST("reward", value, SCORE)}},
    [EVENT_PRUNE]    = {"prune",    {NODE, ONE_OF("by", prune.by, prune_names, REQUIRED),
                                     MAY("twin", prune.twin, NODE), UNDOABLE}},
    [EVENT_RESTORE]  = {"restore",  {NODE, ONE_OF("by", prune.by, prune_names, REQUIRED),
                                     MAY("reason", reason, TEXT), UNDOABLE}},

    [EVENT_PASSAGE]  = {"passage",  {NODE, MUST("source", name, TEXT), MUST("text", text, TEXT)}},
    [EVENT_CHECK]    = {"check",    {NODE, ONE_OF("by", check.by, role_names, REQUIRED),
                                     MUST("from", check.from, NODE), MAY("text", text, TEXT),
                                     MAY("answer", check.answer, TEXT),
                                     MAY("agrees", check.agrees, FLAG), MAY("call", call, CALL)}},
    [EVENT_PLAN]     = {"plan",     {NODE, AGENT, MUST("step", plan.step, NODE),
                                     MUST("end", plan.end, NODE), MUST("reward", value, SCORE)}},
    [EVENT_VOTE]     = {"vote",     {NODE, AGENT, MAY("step", plan.step, NODE), REASON,
                                     MAY("call", call, CALL)}},
    [EVENT_COMMIT]   = {"commit",   {NODE, REASON}},
    [EVENT_WORLD]    = {"world",    {NODE, MUST("world", text, TEXT)}},
    [EVENT_WEIGHT]   = {"weight",   {MUST("key", weight.key, KEY), MUST("feature", name, TEXT),
                                     MUST("weight", weight.logit, REAL)}},

    [EVENT_GOLD]     = {"gold",     {MUST("answer", text, TEXT)}},
    [EVENT_GIVEN]    = {"given",    {NODE, MAY("text", text, TEXT), MAY("visits", given.visits, REAL),
                                     MAY("value", given.value, REAL),
                                     MAY("score", given.score, REAL)}},
    [EVENT_LABEL]    = {"label",    {NODE, ONE_OF("label", label, label_names, REQUIRED),
                                     MAY("reason", reason, TEXT)}},
    [EVENT_ANSWER]   = {"answer",   {NODE, MUST("answer", made.answer, TEXT),
                                     MAY("class", made.class, NODE),
                                     ONE_OF("end", made.end, end_names, OPTIONAL)}},

    [EVENT_ENTRY]    = {"entry",    {FRESH("entry", entry, ENTRY), WORDING,
                                     ONE_OF("origin", learnt.origin, origin_names, REQUIRED),
                                     MAY("node", node, NODE), MAY("uid", learnt.uid, TEXT),
                                     UNDOABLE}},
    [EVENT_MERGE]    = {"merge",    {ENTRY, NODE, MAY("bias", value, BIAS), REASON, UNDOABLE}},
    [EVENT_MATCH]    = {"match",    {ENTRY, NODE, MAY("bias", value, BIAS)}},
    [EVENT_DISTIL]   = {"distil",   {ENTRY, MUST("into", pair.other, ENTRY), REASON}},
    [EVENT_CONFLICT] = {"conflict", {ENTRY, MUST("with", pair.other, ENTRY), REASON}},
    [EVENT_FORGET]   = {"forget",   {ENTRY, REASON, UNDOABLE}},
    [EVENT_RECALL]   = {"recall",   {ENTRY, UNDOABLE}},

    [EVENT_REVISE]   = {"revise",   {ENTRY, WORDING, UNDOABLE}},
    [EVENT_UNMATCH]  = {"unmatch",  {ENTRY, NODE, MAY("taught", taught, FLAG), UNDOABLE}},
    [EVENT_KEEP]     = {"keep",     {ENTRY, MUST("uid", learnt.uid, TEXT),
                                     MAY("scope", learnt.scope, TEXT)}},
    [EVENT_CALL]     = {"call",     {FRESH("call", call, CALL), NODE,
                                     ONE_OF("role", called.role, role_names, REQUIRED),
                                     MAY("rollout", rollout, ROLLOUT), MUST("model", name, TEXT)}},
    [EVENT_CUE]      = {"cue",      {CALL, ENTRY}},
    [EVENT_REQUEST]  = {"request",  {CALL, MAY("body", paper.body, BULK)}},
    [EVENT_REPLY]    = {"reply",    {CALL, ONE_OF("outcome", paper.outcome, outcome_names, REQUIRED),
                                     MAY("content", paper.body, BULK),
                                     MAY("reasoning", paper.reasoning, BULK),
                                     MAY("raw", paper.raw, BULK), MAY("reason", reason, TEXT),
                                     MAY("prompt_tokens", paper.tokens.prompt, COUNT),
                                     MAY("completion_tokens", paper.tokens.completion, COUNT),
                                     MAY("cached_tokens", paper.tokens.cached, COUNT),
                                     MAY("estimated", paper.estimated, FLAG),
                                     MUST("ms", paper.ms, COUNT)}},

    [EVENT_EDIT]     = {"edit",     {MUST("command", text, TEXT)}},
    [EVENT_UNDO]     = {"undo",     {MUST("command", text, TEXT)}},
    [EVENT_REDO]     = {"redo",     {MUST("command", text, TEXT)}},
};
/* clang-format on */

void event_keep(Event *event, Arena *arena)
{
    for (const Field *field = schemas[event->type].fields; field->name; field++) {
        if (field->type != FIELD_TEXT && field->type != FIELD_BULK)
            continue;
        const char **string = &FIELD_OF(const char *, event, field);
        *string = field->type == FIELD_TEXT ? arena_string(arena, *string) : NULL;
    }
}
