/* What the user types. It is only parsed: no command is carried out. */
#include "tests/fuzz/fuzz.h"

#include "search/core/condition.h"
#include "tui/app.h"
#include "tui/flags.h"
#include "tui/teach/lesson.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static State small_tree(void)
{
    State state = state_new();
    const Event events[] = {
        {EVENT_START, .name = "reasoning", .text = "How many pears?"},
        {EVENT_NODE, .node = 1, .text = "6 * 7 = 42"},
        {EVENT_SCORE, .node = 1, .name = "judge", .value = SCORE_ONE / 2},
        {EVENT_NODE, .node = 2, .text = "It is 42",
         .made = {.parent = 1, .end = END_ANSWER, .answer = "42"}},
    };
    for (size_t i = 0; i < COUNT_OF(events); i++)
        state_apply(&state, &events[i]);
    return state;
}

/* All that was read, as text to compare. */
static char *spell(const CommandRow *row, const Args *args)
{
    Text line = {0};
    text_add(&line, row->name);
    text_addf(&line, " node=%u other=%u number=%" PRId64, args->node, args->other, args->number);
    const char *words[] = {args->word, args->second, args->rest};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        text_addf(&line, "|%s", words[i] ? words[i] : "");
    return text_take(&line);
}

/* NULL if it is refused. This frees `line`. */
static char *parse(const App *app, char *line)
{
    Args args;
    Error error = {0};
    size_t nodes = app->state->tree.nodes.count;
    const CommandRow *row = command_parse(app, line, &args, &error);
    char *spelt = accepted(row, &error) ? spell(row, &args) : NULL;
    HOLDS(!row || args.node == NODE_NONE || args.node < nodes);
    HOLDS(!row || args.other == NODE_NONE || args.other < nodes);
    HOLDS(!row || (args.number >= 0 && (!args.rest || *args.rest)));
    free(line);
    return spelt;
}

/* A colon before a command, or a space after it, changes nothing. */
void fuzz_command(const Text *input)
{
    State state = small_tree();
    App app = {.state = &state, .engine = (Engine *)&state}; /* it is only compared with NULL */
    char *bare = parse(&app, alloc_string(input->data));
    char *dressed = parse(&app, string_format(": %s ", input->data));
    HOLDS(string_equal(bare, dressed));
    free(bare);
    free(dressed);
    state_free(&state);
}

static void check_negation(Condition *condition, const char *text)
{
    State state = small_tree();
    char *negated = string_format("not (%s)", text);
    /* A pattern's brackets and quotes may pair up with the added ones. */
    Condition *opposite = strchr(text, '~') ? NULL : condition_parse(negated, &(Error){0});
    for (NodeId id = 0; id < state.tree.nodes.count; id++) {
        bool holds = condition_holds(condition, &state, id, 2);
        HOLDS(!opposite || holds != condition_holds(opposite, &state, id, 2));
    }
    condition_free(opposite);
    free(negated);
    state_free(&state);
}

void fuzz_condition(const Text *input)
{
    Error error = {0};
    Condition *condition = condition_parse(input->data, &error);
    if (accepted(condition, &error))
        check_negation(condition, input->data);
    condition_free(condition);
}

void fuzz_config(const Text *input)
{
    scratch_file("config/prism/config", input);
    if (!string_equal(getenv("XDG_CONFIG_HOME"), scratch_path("config")))
        setenv("XDG_CONFIG_HOME", scratch_path("config"), true);
    Config config;
    Options options;
    Error error = {0};
    if (accepted(config_load(&config, &error), &error))
        HOLDS(config.found && config_options(&config, &(SettingList){0}, &options, &error));
    config_free(&config);
}

/* No line that gets through is a command that writes a file. */
void fuzz_lesson(const Text *input)
{
    static const char *const writers[] = {"save", "export", "screenshot", "source", NULL};
    Lesson lesson;
    Error error = {0};
    FILE *usual = stderr; /* the mistakes before the last are printed */
    stderr = fopen("/dev/null", "w");
    bool ok = lesson_read(&lesson, scratch_file("lesson.txt", input), &error);
    fclose(stderr);
    stderr = usual;
    for (size_t i = 0; accepted(ok, &error) && i < lesson.lines.count; i++)
        HOLDS(string_index(writers, line_take_word(&(char *){lesson.lines.at[i].text})) < 0);
    lesson_free(&lesson);
}

/* An argument a line. */
void fuzz_flags(const Text *input)
{
    char *copy = alloc_string(input->data), *rest = copy;
    VEC(char *) argv = {0};
    VEC_PUSH(&argv, "prism");
    while (argv.at[argv.count - 1])
        VEC_PUSH(&argv, strsep(&rest, "\n"));
    Invocation invocation;
    Error error = {0};
    if (accepted(flags_parse((int)argv.count - 1, argv.at, &invocation, &error), &error))
        HOLDS(invocation.help || invocation.version ||
              (invocation.operands.count >= invocation.subcommand->least &&
               invocation.operands.count <= invocation.subcommand->most));
    invocation_free(&invocation);
    VEC_FREE(&argv);
    free(copy);
}
