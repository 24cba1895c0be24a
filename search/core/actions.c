#include "search/core/actions.h"

bool action_is_on(const Options *options, Action action)
{
    return options->actions >> action & 1;
}

bool actions_need_names(const Options *options)
{
    return options->actions != 1 << ACTION_STEP && options->actions != 1 << ACTION_STREAM;
}

int64_t actions_openings(const Options *options)
{
    return action_is_on(options, ACTION_STREAM) ? options->openings : 0;
}

static bool is_legal(const Tree *tree, NodeId parent, Action action)
{
    Action after = tree_node(tree, parent)->action;
    switch (action) {
    case ACTION_ASK:
        return parent == NODE_ROOT || after == ACTION_ASK || after == ACTION_REANSWER ||
               after == ACTION_REPHRASE;
    case ACTION_REANSWER:
        return after == ACTION_ASK;
    case ACTION_REPHRASE:
        return parent == NODE_ROOT;
    default:
        return after != ACTION_FINISH;
    }
}

/* With room for only one more step, nothing is taken that could not end the solution. */
static bool fits(const State *state, NodeId parent, Action action)
{
    if (tree_node(&state->tree, parent)->depth + 1 < state->options.depth)
        return true;
    if (action_is_on(&state->options, ACTION_FINISH))
        return action == ACTION_FINISH;
    return action == ACTION_STEP || action == ACTION_STREAM;
}

int64_t action_count(const State *state, NodeId parent, Action action)
{
    if (!action_is_on(&state->options, action) || !is_legal(&state->tree, parent, action) ||
        !fits(state, parent, action))
        return 0;
    return action == ACTION_STEP || action == ACTION_ASK ? state->options.branch : 1;
}

NodeId action_origin(const Tree *tree, NodeId id)
{
    CallId call = tree_node(tree, id)->call;
    do
        id = tree_node(tree, id)->parent;
    while (call && tree_node(tree, id)->call == call);
    return id;
}
