#include "tui/editing.h"

#include "render/outline.h"
#include "search/base/path.h"
#include "tui/export.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <readline/history.h>
#include <readline/readline.h>

enum { HISTORY_LINES = 1000, MOST_NODE_IDS = 1000 };

/* Readline's hooks take no context. */
static struct {
    const App *app;
    char *history;
    VEC(char *) offers;
    const char *typed;
} editing;

static void offer(const char *word)
{
    if (string_starts(word, editing.typed))
        VEC_PUSH(&editing.offers, alloc_string(word));
}

static void offer_all(const char *const *words)
{
    while (words && *words)
        offer(*words++);
}

static void offer_commands(void)
{
    for (size_t i = 0; i < GROUP_COUNT; i++)
        for (const CommandRow *row = command_groups[i].rows; row->name; row++)
            offer(row->name);
}

static void offer_nodes(void)
{
    for (size_t id = 0;
         id < editing.app->state->tree.nodes.count && editing.offers.count < MOST_NODE_IDS; id++) {
        char digits[24];
        snprintf(digits, sizeof digits, "%zu", id);
        offer(digits);
    }
}

static void offer_values(const char *name)
{
    Error unknown;
    const Option *option = option_find(name, &unknown);
    offer_all(option ? option->choices : NULL);
    for (size_t i = 0; string_equal(name, "method") && i < METHOD_COUNT; i++)
        offer(method_table[i].name);
    for (size_t i = 0; string_equal(name, "prm") && i < SCORER_COUNT; i++)
        offer(scorer_table[i]->name);
    if (string_equal(name, "prm"))
        offer_all((const char *[]){"none", "auto", NULL});
}

static void offer_first_word(const char *command)
{
    for (size_t i = 0; string_equal(command, "set") && i < OPTION_COUNT; i++)
        offer(option_table[i].name);
    for (Seat seat = 0; string_equal(command, "set") && seat < SEAT_COUNT; seat++)
        offer(preference_of_seat(seat));
    for (size_t i = 0; string_equal(command, "template") && i < TEMPLATE_COUNT; i++)
        offer(template_table[i].name);
    for (size_t i = 0; string_equal(command, "export") && i < EXPORTER_COUNT; i++)
        offer(exporter_table[i].name);
    if (string_equal(command, "cursor"))
        offer_all(motion_names);
    if (string_equal(command, "view")) {
        offer_all((const char *[]){"tree", "teach", "events", NULL});
        offer_all(tray_names);
    }
    if (string_equal(command, "sort"))
        offer_all(sort_names);
    if (string_equal(command, "speed"))
        offer_all((const char *[]){"max", "slower", "faster", NULL});
}

/* Offers words for what follows `before`. Returns false if that is a file's name. */
static bool offer_after(char *before)
{
    Error unknown;
    const char *name = line_take_word(&before), *last = "";
    const CommandRow *row = command_find(name, &unknown);
    const char *kind = row ? row->usage : "";
    for (const char *word; *(word = line_take_word(&before)); last = word)
        kind = string_skip_space(strchrnul(kind, ' '));
    kind += *kind == '[';

    if (!*name || string_starts(kind, "COMMAND"))
        offer_commands();
    else if (row && strstr(row->usage, "EXPR"))
        offer_all(condition_words);
    else if (string_starts(kind, "NODE"))
        offer_nodes();
    else if (string_starts(kind, "SCOPE"))
        offer_all((const char *[]){SCOPE_ALL, SCOPE_PROBLEM, NULL});
    else if (string_starts(kind, "FIELD"))
        offer_all(card_fields);
    else if (string_starts(kind, "VALUE"))
        offer_values(last);
    else if (!*last)
        offer_first_word(name);
    return !string_starts(kind, "FILE") &&
           !(string_equal(name, "set") && preference_seat(last) < SEAT_COUNT);
}

static char *next_offer(const char *typed, int again)
{
    return editing.offers.count ? editing.offers.at[--editing.offers.count] : NULL;
}

static char **complete(const char *typed, int start, int end)
{
    char *before = alloc_substring(rl_line_buffer, (size_t)start);
    editing.typed = typed;
    rl_attempted_completion_over = offer_after(before);
    free(before);
    return rl_completion_matches(typed, next_offer);
}

void editing_begin(const App *app)
{
    static char word_breaks[] = " \t,";
    editing.app = app;
    editing.history = path_in(PLACE_STATE, "history");
    rl_readline_name = "prism";
    rl_catch_signals = 0;
    rl_catch_sigwinch = 0;
    rl_change_environment = 0;
    rl_attempted_completion_function = complete;
    rl_completer_word_break_characters = word_breaks;
    stifle_history(HISTORY_LINES);
    history_truncate_file(editing.history, HISTORY_LINES);
    read_history(editing.history);
}

void editing_remember(const char *line)
{
    const HIST_ENTRY *last = history_get(history_base + history_length - 1);
    if (line_is_blank(line) || (last && string_equal(last->line, line)))
        return;
    add_history(line);

    /* A history that cannot be kept is not worth a complaint. */
    Error ignored;
    path_make_parents(editing.history, &ignored);
    int fd = open(editing.history, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (fd >= 0) {
        dprintf(fd, "%s\n", line);
        close(fd);
    }
}

void editing_end(void)
{
    rl_callback_handler_remove();
    rl_clear_history();
    free(editing.history);
    VEC_FREE(&editing.offers);
}
