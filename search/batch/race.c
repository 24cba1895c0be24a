#include "search/batch/race.h"

#include "search/engine/catalog.h"
#include "search/engine/engine.h"

#include <poll.h>
#include <string.h>

/* Parses `words` in place. The options point into them, and into `arena`. */
static bool configure(Options *options, const Domain *domain, char *words, Arena *arena,
                      Error *error)
{
    SettingList settings = {0};
    bool ok = true;
    for (char *word; ok && (word = strsep(&words, " \t"));) {
        char *value = word, *name = strchr(word, '=') ? strsep(&value, "=") : "method";
        if (*word)
            ok = settings_add_word(&settings, domain, (Setting){name, value}, error);
    }
    ok = ok &&
         (settings.count || fail(error, "each side needs a setting, as in `race c=0.1 vs c=3`"));
    VEC_EACH(setting, &settings)
        ok = ok && options_set(options, setting->name, setting->value, error);
    VEC_FREE(&settings);

    const struct {
        const char *name;
        int64_t value;
    } bounds[] = {{"rollouts", MIN_OF(options->rollouts, RACE_MOST_ROLLOUTS)},
                  {"max-seconds", RACE_MOST_SECONDS},
                  {"parallel", 1}};
    for (size_t i = 0; ok && i < COUNT_OF(bounds); i++) {
        char *value = string_format("%d", (int)bounds[i].value);
        options_set(options, bounds[i].name, arena_string(arena, value), error);
        free(value);
    }
    return ok;
}

static void add_lap(Runner *runner, const Domain *domain, const State *state, const Event *ending)
{
    const Tree *tree = &state->tree;
    NodeId first = ending->node;
    while (tree_node(tree, first)->depth > 1)
        first = tree_node(tree, first)->parent;

    Lap lap = {ending->type == EVENT_BACKUP ? domain->nearness(state, ending->node) : 0,
               .nodes = (uint32_t)tree->nodes.count};
    lap.best =
        MAX_OF(lap.value, runner->laps.count ? runner->laps.at[runner->laps.count - 1].best : 0);
    while (lap.opening < runner->openings.count &&
           !string_equal(runner->openings.at[lap.opening], tree_node(tree, first)->text))
        lap.opening++;
    if (lap.opening == runner->openings.count)
        VEC_PUSH(&runner->openings, alloc_string(tree_node(tree, first)->text));
    VEC_PUSH(&runner->laps, lap);
    if (!runner->solved && tree_node(tree, ending->node)->end == END_SOLVED)
        runner->solved = runner->laps.count;
}

static void follow(Runner *runner, const Domain *domain, Engine *engine)
{
    State state = state_new();
    engine_send(engine, &(Command){.type = COMMAND_RUN});
    for (bool running = true; running;) {
        size_t count;
        poll(&(struct pollfd){engine_fd(engine), POLLIN, 0}, 1, -1);
        Message *messages = engine_receive(engine, &count);
        for (size_t i = 0; i < count; i++) {
            const Event *event = &messages[i].event;
            free(messages[i].text);
            running &= !messages[i].fault;
            if (messages[i].type != MESSAGE_EVENT)
                continue;
            state_apply(&state, event);
            if (event->type == EVENT_BACKUP || event->type == EVENT_ABANDON)
                add_lap(runner, domain, &state, event);
            running &= event->type != EVENT_STOP;
        }
        free(messages);
    }
    state_free(&state);
}

static bool run_side(Runner *runner, const State *state, const Domain *domain, Error *error)
{
    Arena arena = {0};
    Options options = state->options;
    char *words = alloc_string(runner->settings);
    Engine *engine = configure(&options, domain, words, &arena, error)
                         ? engine_begin(&(EngineSetup){&arena}, domain->name, state_problem(state),
                                        &options, error)
                         : NULL;
    bool ran = engine != NULL;
    if (ran) {
        follow(runner, domain, engine);
        engine_free(engine);
    }
    free(words);
    arena_free(&arena);
    return ran;
}

bool race_run(Race *race, const State *state, const char *sides, Error *error)
{
    const Domain *domain = domain_find(state->domain, error);
    const char *versus = strstr(sides, " vs ");
    if (!versus)
        return fail(
            error,
            "a race has two sides, as in `race c=0.1 vs c=3` or `race memory=on vs memory=off`");
    if (!domain || domain->ask || !domain->nearness)
        return fail(error,
                    "only a puzzle with no model can be raced; for others, `compare` two sessions");

    *race = (Race){alloc_string(state_problem(state)),
                   state->options.seed,
                   {{alloc_substring(sides, (size_t)(versus - sides))},
                    {alloc_string(versus + strlen(" vs "))}}};
    bool ok = run_side(&race->runners[0], state, domain, error) &&
              run_side(&race->runners[1], state, domain, error);
    if (!ok)
        race_free(race);
    return ok;
}

void race_free(Race *race)
{
    for (Runner *runner = race->runners; runner < race->runners + 2; runner++) {
        VEC_EACH(opening, &runner->openings)
            free(*opening);
        VEC_FREE(&runner->openings);
        VEC_FREE(&runner->laps);
        free(runner->settings);
    }
    free(race->problem);
    *race = (Race){0};
}
