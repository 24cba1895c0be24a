#include "search/core/checkpoints.h"

enum { LEAST_SPACING = 4096, BYTES_AN_EVENT = 32 };

static Checkpoint *newest(Checkpoints *checkpoints)
{
    return &checkpoints->list.at[checkpoints->list.count - 1];
}

static void add(Checkpoints *checkpoints, size_t position, const State *state)
{
    if (checkpoints->list.count)
        trail_end(&newest(checkpoints)->trail);
    Checkpoint checkpoint = {position, *state, trail_begin(&state->tree)};
    checkpoint.rest.tree = (Tree){0};
    size_t bytes = state_detach(&checkpoint.rest);
    VEC_PUSH(&checkpoints->list, checkpoint);
    checkpoints->due =
        position + (checkpoints->spacing ? checkpoints->spacing
                                         : MAX_OF(LEAST_SPACING, bytes / BYTES_AN_EVENT));
}

void checkpoints_apply(Checkpoints *checkpoints, size_t position, State *state, const Event *event)
{
    if (position == checkpoints->due)
        add(checkpoints, position, state);
    state->tree.trail = &newest(checkpoints)->trail;
    state_apply(state, event);
    state->tree.trail = NULL;
}

size_t checkpoints_rewind(const Checkpoints *checkpoints, State *state, size_t from, size_t to)
{
    const Checkpoint *checkpoint = checkpoints->list.at + checkpoints->list.count;
    Tree tree = state->tree;
    do {
        if ((--checkpoint)->position <= from)
            trail_follow_back(&checkpoint->trail, &tree);
    } while (checkpoint->position > to);

    state->tree = (Tree){0};
    state_free(state);
    *state = state_copy(&checkpoint->rest);
    state->tree = tree;
    return checkpoint->position;
}

void checkpoints_free(Checkpoints *checkpoints)
{
    VEC_EACH(checkpoint, &checkpoints->list) {
        state_free(&checkpoint->rest);
        trail_free(&checkpoint->trail);
    }
    VEC_FREE(&checkpoints->list);
    checkpoints->due = 0;
}
