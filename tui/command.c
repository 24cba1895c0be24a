#include "tui/command.h"

#include "search/base/guess.h"
#include "tui/app.h"

#include <string.h>

enum { MOST_REPEATS = 1000000000 };

const CommandGroup command_groups[] = {
    {"Run", run_commands},       {"Steer", steer_commands}, {"Memory", memory_commands},
    {"Browse", browse_commands}, {"Look", look_commands},   {"Seek", seek_commands},
    {"Break", break_commands},   {"Time", time_commands},   {"Teach", teach_commands},
    {"View", view_commands},     {"Other", other_commands},
};

bool line_is_blank(const char *line)
{
    line = string_skip_space(line);
    return !*line || *line == '#';
}

static char *take_until(char **line, const char *ends)
{
    char *word = (char *)string_skip_space(*line);
    *line = word + strcspn(word, ends);
    if (**line)
        *(*line)++ = '\0';
    return word;
}

char *line_take_word(char **line)
{
    return take_until(line, " \t\r\n");
}

char *line_take_name(char **line)
{
    char *name = take_until(line, " \t\r\n=");
    *line += strspn(*line, " =");
    return name;
}

char *line_take_rest(char **line)
{
    char *rest = (char *)string_skip_space(*line), *end = rest + strlen(rest);
    while (end > rest && is_space(end[-1]))
        *--end = '\0';
    *line = end;
    return rest;
}

const CommandRow *command_find(const char *name, Error *error)
{
    Guess guess = {.typed = name};
    for (size_t i = 0; i < GROUP_COUNT; i++) {
        for (const CommandRow *row = command_groups[i].rows; row->name; row++) {
            if (string_equal(row->name, string_equal(name, "q") ? "quit" : name))
                return row;
            guess_consider(&guess, row->name);
        }
    }
    if (guess.best)
        fail(error, "no command `%s`; did you mean `%s`?", name, guess.best);
    else
        fail(error, "no command `%s`; `help` lists them", name);
    return NULL;
}

bool command_check(const char *line, Error *error)
{
    char *copy = alloc_string(line), *cursor = copy + (*line == ':');
    bool known = command_find(line_take_word(&cursor), error) != NULL;
    free(copy);
    return known;
}

bool command_parse_node(const App *app, const char *word, NodeId *id, Error *error)
{
    int64_t number = app->view.cursor;
    size_t count = app->state->tree.nodes.count;
    if (!string_equal(word, ".") && !string_to_integer(word + (*word == '#'), &number))
        return fail(error, "`%s` is not a node; give its id, or . for the cursor", word);
    if (number < 0 || (uint64_t)number >= count)
        return fail(error, "no node %s; the ids go from 0 to %zu", word, count - 1);
    *id = (NodeId)number;
    return true;
}

static bool takes_the_rest(const char *kind)
{
    static const char *const kinds[] = {"TEXT",  "EXPR",  "VALUE", "FILE",    "COMMAND",
                                        "REGEX", "QUERY", "TITLE", "ENTRY..."};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (string_starts(kind, kinds[i]))
            return true;
    return false;
}

static bool take_argument(const App *app, const char *kind, const char *word, Args *args,
                          Error *error)
{
    if (string_starts(kind, "NODE"))
        return command_parse_node(app, word, args->node == NODE_NONE ? &args->node : &args->other,
                                  error);
    if (string_starts(kind, "N]") || string_equal(kind, "N") || string_starts(kind, "ROLLOUT"))
        return (string_to_integer(word, &args->number) && args->number > 0 &&
                args->number <= MOST_REPEATS) ||
               fail(error, "`%s` is not a number from 1 to %d", word, MOST_REPEATS);
    *(takes_the_rest(kind) ? &args->rest : args->word ? &args->second : &args->word) = word;
    return true;
}

static bool fail_usage(const CommandRow *row, Error *error)
{
    return fail(error, "usage: %s%s%s", row->name, *row->usage ? " " : "", row->usage);
}

static bool take_arguments(const App *app, const CommandRow *row, char *line, Args *args,
                           Error *error)
{
    for (const char *kind = row->usage; *kind; kind = string_skip_space(strchrnul(kind, ' '))) {
        bool optional = *kind == '[';
        kind += optional;
        const char *word = takes_the_rest(kind)             ? line_take_rest(&line)
                           : string_equal(row->name, "set") ? line_take_name(&line)
                                                            : line_take_word(&line);
        if (!*word)
            return optional || fail_usage(row, error);
        if (!take_argument(app, kind, word, args, error))
            return false;
    }
    return !*string_skip_space(line) || fail_usage(row, error);
}

const CommandRow *command_parse(const App *app, char *line, Args *args, Error *error)
{
    *args = (Args){.node = NODE_NONE, .other = NODE_NONE};
    if (strlen(line) > TEXT_LIMIT) {
        fail(error, "the command is longer than the limit of %d MiB", TEXT_LIMIT >> 20);
        return NULL;
    }
    line += strspn(line, ": \t");
    const CommandRow *row = command_find(line_take_word(&line), error);
    if (row && !row->alone && !app->engine) {
        fail(error, "`%s` needs a search, and this is the bank alone", row->name);
        return NULL;
    }
    return row && take_arguments(app, row, line, args, error) ? row : NULL;
}

char *command_path(const char *path)
{
    const char *home = getenv("HOME");
    return home && string_starts(path, "~/") ? string_format("%s%s", home, path + 1)
                                             : alloc_string(path);
}

void result_free(Result *result)
{
    page_free(&result->page);
    text_free(&result->text);
    free(result->title);
    cJSON_Delete(result->json);
    *result = (Result){0};
}
