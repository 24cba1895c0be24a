#include "search/train/countdown/drills.h"

#include "search/domains/countdown/countdown.h"
#include "search/domains/countdown/features.h"
#include "search/engine/catalog.h"
#include "search/engine/engine.h"
#include "search/train/labels.h"

#include <poll.h>

/* No target is 24, so no puzzle is one of the Game of 24's, on which the scorer is measured. */
enum { LEAST_TARGET = 25, MOST_TARGET = 999 };

/* An expansion this wide offers every last move, so none that wins is missed. */
static const Setting blind_search[] = {{"method", "uct"}, {"rollouts", "400"}, {"branch", "6"}};

static int64_t draw_number(Random *random)
{
    return random_below(random, 6) ? 1 + random_below(random, 10)
                                   : 25 * (1 + random_below(random, 4));
}

/* Plays random moves that keep to whole numbers, until one number is left. */
static int64_t draw_target(Random *random, int64_t *numbers, uint32_t count)
{
    while (count > 1) {
        uint32_t at = random_below(random, count);
        int64_t a = numbers[at];
        numbers[at] = numbers[--count];
        int64_t *b = &numbers[random_below(random, count)];
        int64_t less = MIN_OF(a, *b), more = MAX_OF(a, *b);
        int64_t results[] = {less + more, more - less, less * more, less ? more / less : 0};
        *b = results[random_below(random, less && more % less == 0 ? 4 : 3)];
    }
    return numbers[0];
}

/* A puzzle that has a solution. The caller frees it. */
static char *draw_puzzle(Random *random, uint32_t count)
{
    Text text = {0};
    int64_t numbers[PUZZLE_MAX_NUMBERS], target;
    do {
        text_clear(&text);
        for (uint32_t i = 0; i < count; i++)
            text_addf(&text, "%d ", (int)(numbers[i] = draw_number(random)));
        target = draw_target(random, numbers, count);
    } while (target < LEAST_TARGET || target > MOST_TARGET);
    text_addf(&text, "= %d", (int)target);
    return text_take(&text);
}

static bool configure(Options *options, Error *error)
{
    SettingList settings = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(blind_search); i++)
        ok = settings_add(&settings, &countdown_domain, blind_search[i], error);
    *options = options_for(&countdown_domain, &settings);
    VEC_FREE(&settings);
    return ok;
}

static bool run_to_end(Engine *engine, Error *error)
{
    bool ok = true, stopped = false;
    engine_send(engine, &(Command){.type = COMMAND_RUN});
    while (ok && !stopped) {
        size_t count;
        poll(&(struct pollfd){engine_fd(engine), POLLIN, 0}, 1, -1);
        Message *messages = engine_receive(engine, &count);
        for (size_t i = 0; i < count; i++) {
            if (messages[i].fault)
                ok = fail_system(error, "%s", messages[i].text);
            stopped |= messages[i].type == MESSAGE_EVENT && messages[i].event.type == EVENT_STOP;
            free(messages[i].text);
        }
        free(messages);
    }
    return ok && engine_stop(engine, error);
}

static bool read_step(const State *state, const StepLabel *labels, NodeId id, GradedStep *step)
{
    step->grade = grade_for(labels[id].value);
    return features_read(state, id, &step->traits);
}

/* Last moves are left out: they are checked, and never scored. A pair always follows a right step,
 * and a search mostly follows wrong ones, so without the strays "keeps a fraction" would look good:
 * it does when the fraction was the right move. */
static void add_pairs(DrillList *drills, const State *state, Random *random)
{
    const Tree *tree = &state->tree;
    StepLabel *labels = labels_derive(state, &countdown_domain, NULL);
    PairList pairs = {0};
    labels_pair(tree, labels, PAIRING_SIDES, &pairs);
    NodeList wrong_at[PUZZLE_MAX_NUMBERS] = {0};
    for (NodeId id = 1; id < tree->nodes.count; id++)
        if (labels[id].side == SIDE_WRONG)
            VEC_PUSH(&wrong_at[tree_node(tree, id)->depth], id);

    VEC_EACH(pair, &pairs) {
        const NodeList *wrong = &wrong_at[tree_node(tree, pair->rejected)->depth];
        NodeId stray =
            wrong->at ? wrong->at[random_below(random, (uint32_t)wrong->count)] : pair->rejected;
        Drill drill;
        if (read_step(state, labels, pair->chosen, &drill.chosen) &&
            read_step(state, labels, pair->rejected, &drill.rejected) &&
            read_step(state, labels, stray, &drill.stray))
            VEC_PUSH(drills, drill);
    }
    for (size_t i = 0; i < COUNT_OF(wrong_at); i++)
        VEC_FREE(&wrong_at[i]);
    VEC_FREE(&pairs);
    free(labels);
}

static bool search(DrillList *drills, const char *puzzle, const Options *options, Error *error)
{
    Arena arena = {0};
    Text problem = {0};
    Engine *engine = countdown_domain.pose(puzzle, &problem, error)
                         ? engine_begin(&(EngineSetup){&arena}, countdown_domain.name,
                                        text_string(&problem), options, error)
                         : NULL;
    bool ok = engine && run_to_end(engine, error);
    if (ok)
        add_pairs(drills, engine_state(engine), &(Random){(uint64_t)options->seed});
    if (engine)
        engine_free(engine);
    text_free(&problem);
    arena_free(&arena);
    return ok;
}

bool drills_grow(DrillList *drills, uint64_t seed, unsigned puzzles, Error *error)
{
    Options options;
    bool ok = configure(&options, error);
    for (unsigned i = 0; ok && i < puzzles; i++) {
        Random random = {seed, i};
        char *puzzle = draw_puzzle(&random, 4 + i % 2);
        char *own_seed = string_format("%u", random_below(&random, UINT32_MAX));
        ok = options_set(&options, "seed", own_seed, error) &&
             search(drills, puzzle, &options, error);
        free(own_seed);
        free(puzzle);
    }
    return ok;
}
