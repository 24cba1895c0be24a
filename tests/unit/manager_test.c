/* The Memory Manager and the scorer's prunes, as the real engine works them on puzzles. */
#include "tests/unit/unit.h"

#include "search/core/votes.h"
#include "tests/unit/driver.h"

TEST(eviction_takes_the_least_useful_and_spares_the_users)
{
    Driver *driver =
        driver_begin("2 3 7 11 13 = 997", (Setting[]){{"memory-size", "5"}, {NULL, NULL}});
    driver_do(driver, (Command){COMMAND_INJECT, .text = "be patient"});
    driver_do(driver, (Command){COMMAND_RUN, .count = 100});
    State state = state_new();
    const Memory *memory = &state.memory;
    int evictions = 0;
    VEC_EACH(event, &driver->events) {
        if (event->type == EVENT_FORGET) {
            evictions++;
            VEC_EACH(id, &memory->live)
                if (*id != 1 && *id != memory->entries.count)
                    assert_true(entry_usefulness(memory_entry(memory, event->entry)) <=
                                entry_usefulness(memory_entry(memory, *id)));
        }
        state_apply(&state, event);
    }
    assert_true(evictions > 0);
    assert_int_equal(memory->live.count, 5 + 1);
    assert_false(memory_entry(memory, 1)->forgotten);
    state_free(&state);
    driver_end(driver);
}

TEST(a_pattern_is_one_entry_whose_pull_grows)
{
    Driver *driver = driver_begin("2 3 7 11 13 = 997", (Setting[]){{"bias", "0.1"}, {NULL, NULL}});
    driver_do(driver, (Command){COMMAND_RUN, .count = 60});
    const Memory *memory = &driver->state.memory;
    uint32_t most_seen = 0;
    VEC_EACH(entry, &memory->entries) {
        if (entry->matcher != MATCHER_PATTERN)
            continue;
        VEC_EACH(other, &memory->entries)
            assert_false(other != entry && other->kind == entry->kind && other->key == entry->key);
        double pull = (entry->kind == KIND_FALLACY ? -0.1 : 0.1) * entry->seen / (entry->seen + 1);
        assert_int_equal(entry->effect, EFFECT_BIAS);
        assert_int_equal(entry->bias, score_from_real(pull));
        most_seen = MAX_OF(most_seen, entry->seen);
    }
    assert_true(most_seen > 1);
    driver_end(driver);
}

TEST(a_conflict_is_flagged_while_both_entries_stand)
{
    Driver *driver = driver_begin("4 9 10 13 = 24", (Setting[]){{NULL, NULL}});
    driver_do(driver, (Command){COMMAND_RUN});
    const State *state = &driver->state;
    const Node *solution = tree_node(&state->tree, votes_winner(state));
    uint64_t key = tree_node(&state->tree, solution->parent)->key;
    EntryId heuristic = memory_find(&state->memory, MATCHER_ANYWHERE, key)->id;

    assert_true(driver_do(driver, (Command){COMMAND_FALLACY, .node = solution->parent}));
    EntryId fallacy = (EntryId)state->memory.entries.count;
    assert_int_equal(memory_entry(&state->memory, heuristic)->conflicts_with, fallacy);
    assert_int_equal(votes_winner(state), NODE_NONE);

    assert_true(driver_do(driver, (Command){COMMAND_UNDO}));
    assert_true(memory_entry(&state->memory, fallacy)->forgotten);
    assert_int_not_equal(votes_winner(state), NODE_NONE);
    assert_int_equal(memory_entry(&state->memory, heuristic)->conflicts_with, 0);
    driver_end(driver);
}

static void check_reopening(const Tree *tree, NodeId reopened)
{
    assert_true(tree_node(tree, NODE_ROOT)->closed);
    VEC_EACH(node, &tree->nodes)
        if (node->prunes == 1U << PRUNE_SCORER && !tree_inherited_prunes(tree, node->parent))
            assert_true(node->score <= tree_node(tree, reopened)->score);
}

TEST(a_scorers_prunes_reopen_best_first_and_the_users_never)
{
    Driver *driver = driver_begin("2 3 5 7 = 997", (Setting[]){{NULL, NULL}});
    driver_do(driver, (Command){COMMAND_NEXT, .count = 1});
    assert_true(driver_do(driver, (Command){COMMAND_PRUNE, .node = 1}));
    driver_do(driver, (Command){COMMAND_RUN});
    State state = state_new();
    Map reopened = {0};
    VEC_EACH(event, &driver->events) {
        if (event->type == EVENT_RESTORE && event->prune.by == PRUNE_SCORER) {
            check_reopening(&state.tree, event->node);
            assert_false(map_get(&reopened, event->node));
            map_put(&reopened, event->node, 1);
        }
        state_apply(&state, event);
    }
    assert_true(reopened.count > 0);
    assert_int_equal(state.stopped, STOP_EXHAUSTED);
    assert_true(node_pruned_by(tree_node(&state.tree, 1), PRUNE_USER));
    assert_null(strstr(state.stop_reason, "no solution"));
    map_free(&reopened);
    state_free(&state);
    driver_end(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eviction_takes_the_least_useful_and_spares_the_users),
        cmocka_unit_test(a_pattern_is_one_entry_whose_pull_grows),
        cmocka_unit_test(a_conflict_is_flagged_while_both_entries_stand),
        cmocka_unit_test(a_scorers_prunes_reopen_best_first_and_the_users_never),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
