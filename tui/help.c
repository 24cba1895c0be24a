#include "tui/help.h"

#include "search/engine/catalog.h"
#include "tui/hints.h"
#include "tui/seating.h"

#include <string.h>

enum { TERM_WIDTH = 24 };

static const char *const legend[][2] = {
    {"N  SHARE", "its visits, and their share of its parent's"},
    {"Q", "the mean reward of the rollouts that went through it"},
    {"UCT", "its priority among its siblings; off if pruned, done if exhausted"},
    {"PRM", "the step's own score, from 0 to 1; a dash is unknown"},
    {"=", "it ends in an answer"},
    {"x", "pruned, by you or for its score"},
    {"~", "the same state as another node, so closed"},
    {"-", "set aside: outside the beam, or out of date"},
    {"@", "the search has committed to it, and starts there"},
    {"!", "it matches a fallacy"},
    {"W", "the file's labellers marked it wrong"},
    {"+", "you wrote it"},
    {"?", "a call about it failed"},
    {"━  ▸ +3", "the best line; a fold, and how many nodes it hides"},
    {"* ! \"", "in the memories: the entry matched the cursor's step or was taught by it; or was "
               "in its prompt. 3× is its hits"},
};

static void add_row(Page *page, int width, const char *term, const char *usage, const char *help)
{
    size_t start = page->glyphs.count;
    page_addf(page, STYLE_KEY, "  %s", term);
    page_addf(page, STYLE_PLAIN, " %s ", usage);
    while (page->glyphs.count - start < (size_t)width)
        page_add(page, STYLE_PLAIN, " ");
    page_hang(page);
    page_addf(page, STYLE_PLAIN, "%s\n", help);
}

void help_all(Page *page, const KeyMap *keymap, const View *view)
{
    if (keymap)
        hints_describe_view(view, page);
    if (keymap && !view->drawer.open) {
        hints_describe_keys(keymap, page);
        page_add(page, STYLE_TITLE, "\nColumns and marks\n");
        for (size_t i = 0; i < COUNT_OF(legend); i++)
            add_row(page, TERM_WIDTH / 2, legend[i][0], "", legend[i][1]);
        page_end_line(page);
    }
    for (size_t i = 0; i < GROUP_COUNT; i++) {
        size_t listed = 0;
        for (const CommandRow *row = command_groups[i].rows; row->name; row++) {
            if (view->drawer.alone && !row->alone)
                continue;
            if (!listed++)
                page_addf(page, STYLE_TITLE, "%s commands\n", command_groups[i].name);
            add_row(page, TERM_WIDTH + 4, row->name, row->usage, row->help);
        }
        page_add(page, STYLE_PLAIN, listed ? "\n" : "");
    }
    page_add(
        page, STYLE_PLAIN,
        "NODE is an id, or . for the cursor. ENTRY is F3 or H3 in this search, B3 in the bank, "
        "or . in the Memory view. `help set` lists the options.\n");
}

static void add_preferences(Page *page, bool live)
{
    for (size_t i = 0; i < PREFERENCE_COUNT; i++)
        if (seating_takes(preference_table[i].name) == live)
            add_row(page, TERM_WIDTH, preference_table[i].name, "", preference_table[i].help);
}

static void add_options(Page *page)
{
    page_add(page, STYLE_TITLE, "\nOptions\n");
    for (const Option *option = option_table; option < option_table + OPTION_COUNT; option++) {
        Text help = {0};
        text_addf(&help, "%s (", option->help);
        option_describe_range(option, &help);
        text_add_char(&help, ')');
        add_row(page, TERM_WIDTH, option->name, "", text_string(&help));
        text_free(&help);
    }
    page_add(page, STYLE_TITLE, "\nMethods\n");
    for (size_t i = 0; i < METHOD_COUNT; i++)
        add_row(page, TERM_WIDTH, method_table[i].name, "", method_table[i].help);
    page_add(page, STYLE_TITLE, "\nScorers\n");
    for (size_t i = 0; i < SCORER_COUNT; i++)
        add_row(page, TERM_WIDTH, scorer_table[i]->name, "", scorer_table[i]->help);
    page_add(page, STYLE_TITLE, "\nModels, as NAME, NAME@URL, FILE.gguf or hf:REPO\n");
    add_preferences(page, true);
    page_add(page, STYLE_TITLE, "\nOnly in the config file, or by --set\n");
    add_preferences(page, false);
}

static void add_conditions(Page *page)
{
    static const char *const terms[][2] = {
        {"prm q n uct depth id", "a number, compared by < <= = != >= or >; an unknown one fails"},
        {"text ~ REGEX", "in any letter case; quote it if it holds ` and ` or ` or `"},
        {"answer [~ REGEX]", "the step ends in an answer"},
        {"fallacy [ENTRY]", "it matches or taught a fallacy, or that one"},
        {"leader", "its answer leads the vote; for a breakpoint, has just taken the lead"},
        {"error", "a call about it failed"},
        {"pruned wrong suspect", "it is pruned; labelled wrong; one that `suspect` would go to"},
        {"not and or ( )", "join them"},
    };
    page_add(page, STYLE_TITLE, "\nConditions\n");
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        add_row(page, TERM_WIDTH, terms[i][0], "", terms[i][1]);
}

void help_command(Page *page, const CommandRow *row)
{
    add_row(page, TERM_WIDTH, row->name, row->usage, row->help);
    if (strstr(row->usage, "EXPR"))
        add_conditions(page);
    if (string_equal(row->name, "set"))
        add_options(page);
    if (string_equal(row->name, "template")) {
        page_end_line(page);
        help_templates(page);
    }
}

void help_templates(Page *page)
{
    for (size_t i = 0; i < TEMPLATE_COUNT; i++)
        add_row(page, TERM_WIDTH, template_table[i].name, "", template_table[i].help);
}
