/* PRISM-MCTS's Light-PRM: a model from `prism train prm` grades how far a solution has come. A step
 * earns the change from its parent's grade, so each grade is noted on its step and asked for once.
 */
#include "search/llm/chat.h"
#include "search/prm/grades.h"
#include "search/prm/scorers.h"

#define VALUE_SOURCE "progress"

enum { GRADE_TOKENS = 4 };

static void ask(const Domain *domain, const State *state, NodeId id, ChatRequest *request)
{
    Text problem = {0}, steps = {0}, prompt = {0};
    domain->describe(state_problem(state), &problem);
    steps_add_numbered(&steps, &state->tree, id);
    template_fill(&prompt, state_template(state, TEMPLATE_CLASSES),
                  (Blank[]){{"problem", text_string(&problem)},
                            {"steps", text_string(&steps)},
                            {NULL, NULL}});
    text_trim(&prompt);
    chat_add(request, CHAT_USER, text_string(&prompt));
    judge_limit(state, request);
    request->max_tokens = GRADE_TOKENS;
    request->think = false;
    text_free(&problem);
    text_free(&steps);
    text_free(&prompt);
}

/* A step's grade, or the failure to get one; NULL if it has not been asked for. */
static const Note *grade_of(const Tree *tree, NodeId id)
{
    const Note *note = note_last(tree, tree_node(tree, id));
    while (note && !string_equal(note->source, VALUE_SOURCE))
        note = note_previous(tree, note);
    return note;
}

static NodeId wants(const State *state, NodeId id)
{
    NodeId parent = tree_node(&state->tree, id)->parent;
    if (parent != NODE_ROOT && !grade_of(&state->tree, parent))
        return parent;
    return grade_of(&state->tree, id) ? NODE_NONE : id;
}

static const char *part(const State *state, NodeId id)
{
    return VALUE_SOURCE;
}

static bool hear(const char *source, const ChatReply *reply, Opinion *opinion, Error *error)
{
    bool ok = judge_scorer.read(reply, opinion, error);
    text_clear(&opinion->reason);
    return ok || fail(error, "%s; is the model from `prism train prm`?", error->message);
}

/* The root's value of 0 is read as a model's would be: as the middle of its bin. */
static bool read_value(const Tree *tree, NodeId id, double *value, Error *error)
{
    const Note *note = id == NODE_ROOT ? NULL : grade_of(tree, id);
    if (note && note->type == NOTE_ERROR)
        return fail(error, "#%u has no grade", id);
    *value = note ? score_to_real(note->value) : grade_value(GRADE_BAD);
    return true;
}

static bool conclude(const Domain *domain, const State *state, NodeId id, Opinion *opinion,
                     Error *error)
{
    double before, after;
    if (!read_value(&state->tree, id, &after, error) ||
        !read_value(&state->tree, tree_node(&state->tree, id)->parent, &before, error))
        return false;
    opinion->value = score_from_real(grade_score(after, before));
    text_addf(&opinion->reason, "progress goes from %.2f to %.2f", before, after);
    return true;
}

const Scorer classes_scorer = {
    .name = "classes",
    .help = "a model from `prism train prm` grades the progress made; a step earns the change",
    .suits = IN_ANY,
    .seat = SEAT_CLASSES,
    .ask = ask,
    .wants = wants,
    .part = part,
    .hear = hear,
    .conclude = conclude,
};
