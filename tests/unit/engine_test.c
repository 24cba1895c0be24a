/* Properties of the real engine, under seeded mixtures of search and edits. */
#include "tests/unit/unit.h"

#include "search/base/random.h"
#include "search/core/votes.h"
#include "tests/unit/driver.h"
#include "tests/unit/sample.h"

static const char *const seeds[] = {"1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12"};

static Driver *begin(const char *puzzle, size_t round)
{
    return driver_begin(puzzle, (Setting[]){{"seed", seeds[round]},
                                            {"parallel", round % 2 ? "4" : "1"},
                                            {"memory-size", round % 3 ? "200" : "6"},
                                            {NULL, NULL}});
}

static Command random_search(Random *random)
{
    static const CommandType types[] = {COMMAND_RUN,   COMMAND_STEP,   COMMAND_NEXT, COMMAND_RUN,
                                        COMMAND_VISIT, COMMAND_EXPAND, COMMAND_RATE};
    CommandType type = types[random_below(random, COUNT_OF(types))];
    return (Command){type, random_below(random, 12), 1 + random_below(random, 7)};
}

static Command random_edit(Random *random, const State *state)
{
    static const Command edits[] = {
        {COMMAND_PRUNE},
        {COMMAND_PRUNE},
        {COMMAND_RESTORE},
        {COMMAND_RESTORE},
        {COMMAND_FALLACY},
        {COMMAND_UNDO},
        {COMMAND_UNDO},
        {COMMAND_REDO},
        {COMMAND_ONLY},
        {COMMAND_SCORE, .count = SCORE_ONE},
        {COMMAND_SCORE, .count = SCORE_ONE / 10},
        {COMMAND_ADD, .text = "2 * 3 = 6"},
        {COMMAND_EDIT, .text = "2 + 3 = 5"},
        {COMMAND_INJECT, .text = "make 6"},
        {COMMAND_SET, .name = "c", .text = "1.5"},
        {COMMAND_SET, .name = "depth", .text = "2"},
        {COMMAND_SET, .name = "depth", .text = "9"},
        {COMMAND_SET, .name = "max-expansions", .text = "2"},
        {COMMAND_SET, .name = "method", .text = "uct"},
        {COMMAND_SET, .name = "method", .text = "prism"},
    };
    Command edit = edits[random_below(random, COUNT_OF(edits))];
    /* Early nodes have the large subtrees. One past the last is there to be refused. */
    uint32_t bound = 1 + random_below(random, (uint32_t)state->tree.nodes.count + 1);
    edit.node = random_below(random, bound);
    return edit;
}

static void check_totals(const Driver *driver)
{
    const Tree *tree = &driver->state.tree;
    Node *sums = alloc_zeroed(tree->nodes.count, sizeof *sums);
    VEC_EACH(event, &driver->events) {
        if (event->type == EVENT_BACKUP) {
            sums[event->node].visits++;
            sums[event->node].rewards += event->value;
        }
    }
    VEC_EACH(rollout, &driver->state.open)
        sums[rollout->node].load++;
    for (size_t id = tree->nodes.count; id--;) {
        const Node *node = &tree->nodes.at[id];
        assert_int_equal(node->visits, sums[id].visits);
        assert_int_equal(node->rewards, sums[id].rewards);
        assert_int_equal(node->load, sums[id].load);
        assert_int_equal(node->open_children, sums[id].open_children);
        if (node_pruned_by(node, PRUNE_USER)) {
            assert_int_equal(node->load, 0);
        } else if (id != NODE_ROOT) {
            sums[node->parent].visits += node->visits;
            sums[node->parent].rewards += node->rewards;
            sums[node->parent].load += node->load;
            sums[node->parent].open_children += !node->closed;
        }
    }
    free(sums);
}

static void check_pruned_subtrees_rest(const Driver *driver)
{
    State state = state_new();
    VEC_EACH(event, &driver->events) {
        if (event->type == EVENT_SELECT || event->type == EVENT_DESCEND ||
            event->type == EVENT_EXPAND || event->type == EVENT_BACKUP)
            assert_false(tree_is_barred(&state.tree, event->node));
        state_apply(&state, event);
    }
    state_free(&state);
}

/* A walk through the history, overshooting and coming back, meets what the file replays to. */
static void check_time_travel(const Driver *driver)
{
    History history = {.checkpoints.spacing = 50};
    State live = state_new(), past = state_new();
    VEC_EACH(event, &driver->events)
        history_record(&history, &live, event);
    for (size_t from = 0, to; from < history.events.count; from = to) {
        size_t beyond = history_move(&history, from, 250);
        history_seek(&history, &past, from, beyond);
        history_seek(&history, &past, beyond, to = history_move(&history, from, 97));
        State replayed = state_new();
        Arena arena = {0};
        Error error;
        Session *fork =
            session_fork(driver->session, &(Replay){&replayed, &arena, .limit = to}, &error);
        assert_non_null(fork);
        assert_same_state(&past, &replayed);
        session_close(fork, false);
        state_free(&replayed);
        arena_free(&arena);
    }
    assert_same_state(&past, &live);
    state_free(&live);
    state_free(&past);
    history_free(&history);
}

TEST(every_copy_of_the_state_agrees_and_adds_up)
{
    for (size_t round = 0; round < COUNT_OF(seeds); round++) {
        Random random = {.seed = round};
        Driver *driver = begin("2 3 7 11 13 = 997", round);
        for (int turn = 0; turn < 60; turn++) {
            Command search = random_search(&random), edit = random_edit(&random, &driver->state);
            if (turn % 4)
                driver_do(driver, search);
            else
                driver_send(driver, search);
            driver_do(driver, edit);
            if (turn % 25 == 24)
                driver_resume(driver);
            check_totals(driver);
        }
        check_pruned_subtrees_rest(driver);
        check_time_travel(driver);
        driver_end(driver);
    }
}

/* Of the first `count` nodes: undoing `add` leaves its node, pruned. */
static char *statistics(const State *state, size_t count)
{
    Text text = {0};
    for (const Node *node = state->tree.nodes.at; count--; node++)
        text_addf(&text, "%u %lld %x %d %d\n", node->visits, (long long)node->rewards, node->prunes,
                  node->closed, node->score);
    text_addf(&text, "focus %u\n", state->focus);
    VEC_EACH(id, &state->memory.live)
        text_addf(&text, "entry %u\n", *id);
    for (size_t i = 0; i < OPTION_COUNT; i++)
        text_addf(&text, "%s\n", options_text(&state->options, &option_table[i]));
    return text_take(&text);
}

static void undo_all(Driver *driver)
{
    while (driver_do(driver, (Command){COMMAND_UNDO}))
        continue;
}

TEST(undoing_every_edit_restores_the_statistics)
{
    for (size_t round = 0; round < COUNT_OF(seeds); round++) {
        Random random = {.seed = round};
        Driver *driver = begin("1 2 3 4 5 = 61", round);
        driver_do(driver, (Command){COMMAND_RUN, .count = 40});
        size_t count = driver->state.tree.nodes.count;
        char *before = statistics(&driver->state, count);
        for (int turn = 0; turn < 30; turn++)
            driver_do(driver, random_edit(&random, &driver->state));
        undo_all(driver);
        char *after = statistics(&driver->state, count);
        assert_string_equal(before, after);
        free(before);
        free(after);
        driver_end(driver);
    }
}

/* Whether some node for a state is neither pruned nor under a prune. */
static bool is_searched(const Tree *tree, uint64_t key)
{
    for (NodeId id = 1; id < tree->nodes.count; id++)
        if (tree_node(tree, id)->key == key && !tree_inherited_prunes(tree, id))
            return true;
    return false;
}

/* With nothing but twins to close them, an exhausted search has looked into every state. */
TEST(undone_edits_lose_no_solution)
{
    for (size_t round = 0; round < COUNT_OF(seeds); round++) {
        Driver *driver = driver_begin(
            "1 1 2 2 3 = 997",
            (Setting[]){{"seed", seeds[round]}, {"fallacies", "off"}, {"c", "5"}, {NULL, NULL}});
        const Tree *tree = &driver->state.tree;
        driver_do(driver, (Command){COMMAND_RUN, .count = 25});
        for (NodeId id = 1; id < tree->nodes.count; id++)
            if (node_pruned_by(tree_node(tree, id), PRUNE_TWIN))
                driver_do(driver, (Command){COMMAND_PRUNE, .node = tree_node(tree, id)->twin});
        driver_do(driver, (Command){COMMAND_RUN, .count = 25});
        undo_all(driver);
        driver_do(driver, (Command){COMMAND_RUN});
        assert_int_equal(driver->state.stopped, STOP_EXHAUSTED);
        VEC_EACH(node, &tree->nodes)
            if (node_pruned_by(node, PRUNE_TWIN) && !is_searched(tree, node->key))
                fail_msg("seed %s never searched %s", seeds[round], node->text);
        driver_end(driver);
    }
}

static char *events_of(const char *seed, int legs)
{
    Driver *driver = driver_begin("2 3 7 11 13 = 997", (Setting[]){{"seed", seed}, {NULL, NULL}});
    for (int leg = 0; leg < legs; leg++) {
        driver_do(driver, (Command){COMMAND_RUN, .count = 120 / legs});
        driver_resume(driver);
    }
    Text lines = {0};
    driver_write_events(driver, &lines);
    driver_end(driver);
    return text_take(&lines);
}

TEST(a_seed_fixes_the_events_resumed_or_not)
{
    char *whole = events_of("7", 1), *resumed = events_of("7", 6), *other = events_of("8", 1);
    assert_true(string_equal(whole, resumed));
    assert_false(string_equal(strstr(whole, "\"select\""), strstr(other, "\"select\"")));
    free(whole);
    free(resumed);
    free(other);
}

TEST(each_method_ends_with_the_true_verdict)
{
    static const char *const methods[] = {"prism", "rest", "uct"};
    static const struct {
        const char *puzzle;
        bool solvable;
    } cases[] = {{"3 3 8 8 = 24", true}, {"1 5 5 5 = 24", true}, {"1 1 1 1 = 24", false}};
    for (size_t m = 0; m < COUNT_OF(methods); m++) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            Driver *driver =
                driver_begin(cases[i].puzzle, (Setting[]){{"method", methods[m]}, {NULL, NULL}});
            driver_do(driver, (Command){COMMAND_RUN});
            assert_int_equal(driver->state.stopped,
                             cases[i].solvable ? STOP_SETTLED : STOP_EXHAUSTED);
            assert_int_equal(votes_winner(&driver->state) != NODE_NONE, cases[i].solvable);
            driver_end(driver);
        }
    }
}

TEST(transpositions_know_the_states_from_before_they_were_on)
{
    Driver *driver = driver_begin("2 3 7 11 13 = 997", (Setting[]){{"method", "uct"}, {NULL}});
    driver_do(driver, (Command){COMMAND_RUN, .count = 100});
    size_t earlier = driver->state.tree.nodes.count, twins = 0;
    driver_do(driver, (Command){COMMAND_SET, .name = "transpositions", .text = "on"});
    driver_do(driver, (Command){COMMAND_RUN, .count = 100});
    VEC_EACH(node, &driver->state.tree.nodes)
        twins += node->twin < earlier;
    assert_true(twins > 0);
    driver_end(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_copy_of_the_state_agrees_and_adds_up),
        cmocka_unit_test(undoing_every_edit_restores_the_statistics),
        cmocka_unit_test(undone_edits_lose_no_solution),
        cmocka_unit_test(a_seed_fixes_the_events_resumed_or_not),
        cmocka_unit_test(each_method_ends_with_the_true_verdict),
        cmocka_unit_test(transpositions_know_the_states_from_before_they_were_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
