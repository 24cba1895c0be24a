/* A model's part in a debate: as one agent, it reads the plans, criticises them and votes. */
#include "search/engine/inside.h"

#include "search/base/hash.h"
#include "search/base/words.h"

#include <string.h>

#define PLAN "plan "

enum { BALLOT_TOKENS = 64, BALLOT_BYTES = 600 };

/* A model favours the first plan that it reads, so each agent is shown another first. */
static const Event *motion_for(const Round *round, uint32_t agent, size_t place)
{
    return &round->motions[(place + agent - 1) % round->count];
}

static void add_plan(Text *text, const Tree *tree, const Event *motion, char letter)
{
    NodeList path = {0};
    tree_path(tree, motion->plan.end, &path);
    text_addf(text, "Plan %c:\n", letter);
    for (size_t i = tree_node(tree, motion->plan.step)->depth; i < path.count; i++)
        text_addf(text, "- %s\n", tree_node(tree, path.at[i])->text);
    text_add(text, "\n");
    VEC_FREE(&path);
}

static void ask_for_ballot(Engine *engine, Job *job, ChatRequest *request)
{
    const State *state = &engine->state;
    Round round = debate_round(engine);
    Text plans = {0}, prompt = {0};
    job->shown.count = 0;
    for (size_t i = 0; i < round.count; i++) {
        add_plan(&plans, &state->tree, motion_for(&round, job->agent, i), (char)('A' + i));
        VEC_PUSH(&job->shown, motion_for(&round, job->agent, i)->plan.step);
    }
    domain_add_prompt(&prompt, engine->domain, state, TEMPLATE_BALLOT, job->node,
                      (Blank[]){{"plans", text_string(&plans)}, {NULL, NULL}});
    chat_add(request, CHAT_USER, text_string(&prompt));
    request->max_tokens = BALLOT_TOKENS;
    request->temperature = debate_temperature(engine, job->agent);
    request->think = state->options.judge_think;
    text_free(&plans);
    text_free(&prompt);
}

/* The step of the plan that a text begins by naming, as "Plan B"; or else the root. */
static NodeId plan_named(const char *at, const NodeList *shown)
{
    if (strncasecmp(at, PLAN, strlen(PLAN)) != 0)
        return NODE_ROOT;
    const char *letter = at + strlen(PLAN);
    bool named = *letter >= 'A' && (size_t)(*letter - 'A') < shown->count && !is_letter(letter[1]);
    return named ? shown->at[*letter - 'A'] : NODE_ROOT;
}

/* The letters were this agent's own, so its critique is kept with steps' ids in their place.
 * Returns the step of the first plan that it names. The root stands for none: the agent abstains.
 */
static NodeId read_ballot(const char *reply, const NodeList *shown, Text *critique)
{
    NodeId first = NODE_ROOT;
    Text plain = {0}, line = {0};
    for (; *reply; reply++)
        text_add_bytes(&plain, reply, *reply != '*' || is_space(reply[1]));
    words_add_line(&line, text_string(&plain), BALLOT_BYTES);
    for (const char *at = text_string(&line); *at;) {
        NodeId step = plan_named(at, shown);
        size_t length = step ? strlen(PLAN) : 1;
        text_add_bytes(critique, at, length);
        if (step)
            text_addf(critique, "#%u", step);
        at += length + (step != NODE_ROOT);
        first = first ? first : step;
    }
    text_free(&plain);
    text_free(&line);
    return first;
}

static void take_ballot(Engine *engine, Job *job, const ChatReply *reply, const Error *failure)
{
    Text critique = {0};
    NodeId step =
        failure ? NODE_ROOT : read_ballot(text_string(&reply->content), &job->shown, &critique);
    text_add(&critique, !failure && reply->outcome == CHAT_TRUNCATED ? "..." : "");
    emit(engine,
         (Event){EVENT_VOTE, .node = job->node, .agent = job->agent, .call = job->call,
                 .reason = failure ? failure->message : text_string(&critique), .plan.step = step});
    text_free(&critique);
}

static const JobType ballot_job = {ROLE_POLICY, ask_for_ballot, NULL, take_ballot};

void ballot_ask(Engine *engine, NodeId start, uint32_t agent)
{
    uint32_t seed = (uint32_t)hash_mix((uint64_t)engine->state.options.seed, agent);
    jobs_add(engine, (Job){&ballot_job, .node = start, .agent = agent, .seed = seed});
}

bool ballot_is_awaited(const Engine *engine)
{
    VEC_EACH(job, &engine->jobs)
        if ((*job)->type == &ballot_job)
            return true;
    return false;
}
