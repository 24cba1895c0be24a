#include "tests/unit/unit.h"

#include "tests/unit/sample.h"

#include "search/base/words.h"

#include <stdio.h>

void sample_apply(State *state, Event event)
{
    Error error;
    if (!state_check(state, &event, &error))
        fail_msg("the event was refused: %s", error.message);
    state_apply(state, &event);
}

State sample_state(const char *domain, const char *problem)
{
    State state = state_new();
    sample_apply(&state, (Event){EVENT_START, .name = domain, .text = problem});
    return state;
}

void sample_set(State *state, const char *name, const char *value)
{
    sample_apply(state, (Event){EVENT_SET, .name = name, .text = value});
}

RolloutId sample_select(State *state, NodeId id)
{
    sample_apply(state, (Event){EVENT_SELECT, .rollout = state->rollouts + 1, .node = id});
    return state->rollouts;
}

static void abandon(State *state, RolloutId rollout, NodeId id)
{
    sample_apply(state, (Event){EVENT_ABANDON, .rollout = rollout, .node = id, .reason = "done"});
}

static NodeId add_node(State *state, Event node)
{
    NodeId parent = node.made.parent;
    node.node = (NodeId)state->tree.nodes.count;
    node.rollout = sample_select(state, parent);
    node.made.key = words_key(node.text);
    sample_apply(state, node);
    sample_apply(state, (Event){EVENT_EVALUATE, .rollout = node.rollout, .node = parent});
    abandon(state, node.rollout, parent);
    return node.node;
}

NodeId sample_step(State *state, NodeId parent, const char *text)
{
    return add_node(state, (Event){EVENT_NODE, .text = text, .made.parent = parent});
}

NodeId sample_answer(State *state, NodeId parent, const char *answer)
{
    Event node = {EVENT_NODE, .text = answer,
                  .made = {.parent = parent, .end = END_ANSWER, .answer = answer}};
    VEC_EACH(id, &state->tree.answers)
        if (string_equal(tree_node(&state->tree, *id)->answer, answer))
            node.made.class = tree_node(&state->tree, *id)->class;
    return add_node(state, node);
}

void sample_score(State *state, NodeId id, double score)
{
    sample_apply(
        state, (Event){EVENT_SCORE, .node = id, .name = "judge", .value = score_from_real(score)});
}

void sample_reward(State *state, NodeId id, double reward)
{
    sample_apply(state, (Event){EVENT_REWARD, .node = id, .value = score_from_real(reward)});
}

void sample_prune(State *state, NodeId id, PruneReason by)
{
    sample_apply(state, (Event){EVENT_PRUNE, .node = id, .prune.by = by});
}

void sample_restore(State *state, NodeId id, PruneReason by)
{
    sample_apply(state, (Event){EVENT_RESTORE, .node = id, .prune.by = by});
}

void sample_visit(State *state, NodeId id, double reward)
{
    RolloutId rollout = sample_select(state, id);
    sample_apply(state, (Event){EVENT_BACKUP, .rollout = rollout, .node = id,
                                .value = score_from_real(reward)});
}

void sample_expand(State *state, NodeId id, bool complete)
{
    RolloutId rollout = sample_select(state, id);
    sample_apply(
        state, (Event){EVENT_EXPAND, .rollout = rollout, .node = id, .expand.complete = complete});
    abandon(state, rollout, id);
}

void assert_same_state(const State *a, const State *b)
{
    Text left = {0}, right = {0};
    state_dump(a, &left);
    state_dump(b, &right);
    size_t at = 0, line = 0;
    while (left.data[at] && left.data[at] == right.data[at])
        if (left.data[at++] == '\n')
            line = at;
    if (left.data[at] != right.data[at])
        fail_msg("the states differ:\n%.200s\nagainst\n%.200s", left.data + line,
                 right.data + line);
    text_free(&left);
    text_free(&right);
}

char *sample_file(const char *folder, const char *name, const char *bytes, size_t length)
{
    char *path = string_format("%s/%s", folder, name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    fclose(file);
    return path;
}
