#include "tui/keys.h"

#include "search/base/utf8.h"
#include "tui/command.h"

#include <string.h>
#include <strings.h>

static const struct {
    const char *keys[3], *command;
    const char *hint; /* for the row of hints, in this order; or NULL */
    const char *help;
} defaults[] = {
    {{"Space"}, "toggle", "run", "run or pause"},
    {{"s"}, "step", "step", "one phase of a rollout"},
    {{"."}, "next", "rollout", "one whole rollout"},
    {{"x"}, "prune .", "prune", "prune the step at the cursor"},
    {{"i"}, "type inject", "inject", "inject a heuristic"},
    {{"u"}, "undo", "undo", "undo your last change"},
    {{"q"}, "quit", "quit", "quit"},
    {{"f"}, "type fallacy .", "fallacy", "file the step as a fallacy"},
    {{":"}, "type", "command", "type a command"},
    {{","}, "back", "back", "back one phase in time"},
    {{"e"}, "edit .", "edit", "write your version of the step"},
    {{"F"}, "follow", "follow", "follow the search"},
    {{"Enter"}, "show .", "show", "the step in full"},
    {{"r"}, "restore .", NULL, "restore a pruned step"},
    {{"U", "C-r"}, "redo", NULL, "redo"},
    {{"A"}, "add .", NULL, "write a step under it"},
    {{"v"}, "visit .", NULL, "send a rollout through it"},
    {{"E"}, "expand .", NULL, "get new steps under it"},
    {{"o"}, "only .", NULL, "search only under it"},
    {{"S"}, "score .", NULL, "score the steps up to it"},
    {{"!"}, "suspect", NULL, "the next suspect step"},
    {{"d"}, "diff .", NULL, "beside the best trajectory"},
    {{"B"}, "type break", NULL, "set a breakpoint"},
    {{"\\"}, "type filter", NULL, "show only some steps"},
    {{";"}, "forward", NULL, "forward one phase in time"},
    {{"L"}, "live", NULL, "back to the present"},
    {{"t"}, "view events", NULL, "the events and the timeline"},
    {{"<"}, "speed slower", NULL, "run slower"},
    {{">"}, "speed faster", NULL, "run faster"},
    {{"w"}, "why .", NULL, "why this step or another"},
    {{"p"}, "prompt .", NULL, "its requests and replies"},
    {{"m"}, "memory", NULL, "both memories"},
    {{"a"}, "answers", NULL, "the vote"},
    {{"j", "Down"}, "cursor down", NULL, "down"},
    {{"k", "Up"}, "cursor up", NULL, "up"},
    {{"h", "Left"}, "cursor left", NULL, "fold, or go to the parent"},
    {{"l", "Right"}, "cursor right", NULL, "unfold, or go to a child"},
    {{"J"}, "cursor next", NULL, "next sibling"},
    {{"K"}, "cursor previous", NULL, "previous sibling"},
    {{"PgDn", "C-f"}, "cursor page-down", NULL, "a page down"},
    {{"PgUp", "C-b"}, "cursor page-up", NULL, "a page up"},
    {{"g", "Home"}, "cursor top", NULL, "the top"},
    {{"G", "End"}, "cursor bottom", NULL, "the bottom"},
    {{"b"}, "cursor best", NULL, "the end of the best line"},
    {{"/"}, "type find", NULL, "find a step"},
    {{"n"}, "find", NULL, "find the next"},
    {{"Tab"}, "pane", NULL, "the next pane"},
    {{"R"}, "raw", NULL, "LaTeX as written, or plain"},
    {{"Esc"}, "close", NULL, "back to the tree"},
    {{"?"}, "help", "help", "this help"},
};

static const struct {
    const char *key, *command;
} paging_keys[] = {{"q", "close"}, {"Enter", "close"}, {"Space", "cursor page-down"}};

static const char *const named_keys[] = {
    "Space", "Enter", "Tab",  "Esc",  "Backspace", "Delete", "Up",  "Down", "Left",
    "Right", "PgUp",  "PgDn", "Home", "End",       "F1",     "F2",  "F3",   "F4",
    "F5",    "F6",    "F7",   "F8",   "F9",        "F10",    "F11", "F12"};

static void add_binding(KeyMap *keymap, const char *key, const char *command)
{
    VEC_PUSH(keymap, (Binding){alloc_string(key), alloc_string(command)});
}

KeyMap keymap_default(void)
{
    KeyMap keymap = {0};
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        for (const char *const *key = defaults[i].keys; *key; key++)
            add_binding(&keymap, *key, defaults[i].command);
    return keymap;
}

void keymap_free(KeyMap *keymap)
{
    VEC_EACH(binding, keymap) {
        free(binding->key);
        free(binding->command);
    }
    VEC_FREE(keymap);
}

/* The terminal, or prism itself, has a use for the control keys that are missing here. */
static const char *proper_name(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(named_keys); i++)
        if (strcasecmp(named_keys[i], key) == 0)
            return named_keys[i];
    bool control =
        string_starts(key, "C-") && strlen(key) == 3 && strchr("abdefgknoprtuvwxy", key[2]);
    bool single = *key > ' ' && *key < 0x7F && !key[1];
    return control || single ? key : NULL;
}

bool keymap_bind(KeyMap *keymap, const char *key, const char *command, Error *error)
{
    const char *name = proper_name(key);
    if (!name)
        return fail(error, "no key `%s`; name one like x, X, C-x, Space, Enter, Up, PgDn or F2",
                    key);
    bool unbinds = string_equal(command, "none");
    if (!unbinds && !command_check(command, error))
        return false;
    VEC_EACH(binding, keymap) {
        if (string_equal(binding->key, name)) {
            free(binding->key);
            free(binding->command);
            VEC_REMOVE(keymap, binding);
            break;
        }
    }
    if (!unbinds)
        add_binding(keymap, name, command);
    return true;
}

const char *keymap_command(const KeyMap *keymap, const char *key, bool paging)
{
    for (size_t i = 0; paging && i < COUNT_OF(paging_keys); i++)
        if (string_equal(paging_keys[i].key, key))
            return paging_keys[i].command;
    VEC_EACH(binding, keymap)
        if (string_equal(binding->key, key))
            return binding->command;
    return NULL;
}

const char *keymap_key(const KeyMap *keymap, const char *command)
{
    VEC_EACH(binding, keymap)
        if (string_equal(binding->command, command))
            return binding->key;
    return NULL;
}

/* A hint's `key` here is a command, to be looked up. */
static const Hint *special_hints(const View *view)
{
    static const Hint events[] = {
        {"cursor up", "earlier"}, {"cursor down", "later"}, {"close", "see the tree then"},
        {"live", "present"},      {"help", "help"},         {NULL, NULL}};
    static const Hint past[] = {{"back", "back"},          {"forward", "forward"},
                                {"next", "rollout"},       {"live", "present"},
                                {"view events", "events"}, {"prune .", "prune, in a fork"},
                                {"help", "help"},          {NULL, NULL}};
    static const Hint imported[] = {
        {"suspect", "next suspect"}, {"score .", "score"}, {"edit .", "edit"},
        {"visit .", "search on"},    {"show .", "show"},   {"quit", "quit"},
        {"type", "command"},         {"help", "help"},     {NULL, NULL}};
    const State *live = view->live;
    bool untouched = live && !live->rollouts && live->tree.nodes.count > 1;
    return view->list_events ? events : view->past ? past : untouched ? imported : NULL;
}

static void add_hint(const KeyMap *keymap, const char *command, const char *label, HintList *hints)
{
    const char *key = keymap_key(keymap, command);
    if (key && label)
        VEC_PUSH(hints, (Hint){key, label});
}

void keymap_hints(const KeyMap *keymap, const View *view, HintList *hints)
{
    static const Hint paging[] = {
        {"↑ ↓", "scroll"}, {"Space", "page down"}, {"q", "back to the tree"}};
    const Hint *special = special_hints(view);
    hints->count = 0;
    if (view->title) {
        for (size_t i = 0; i < COUNT_OF(paging); i++)
            VEC_PUSH(hints, paging[i]);
    } else if (special) {
        for (; special->key; special++)
            add_hint(keymap, special->key, special->label, hints);
    } else {
        for (size_t i = 0; i < COUNT_OF(defaults); i++) {
            bool pauses = view->running && string_equal(defaults[i].command, "toggle");
            add_hint(keymap, defaults[i].command, pauses ? "pause" : defaults[i].hint, hints);
        }
    }
}

static const char *help_for(const char *command)
{
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        if (string_equal(defaults[i].command, command))
            return defaults[i].help;
    return "your own binding";
}

/* A key that opens the prompt on a command belongs with that command. */
static bool belongs_to(const char *command, const CommandGroup *group)
{
    command += string_starts(command, "type ") ? strlen("type ") : 0;
    for (const CommandRow *row = group->rows; row->name; row++)
        if (string_starts(command, row->name) && !is_letter(command[strlen(row->name)]))
            return true;
    return false;
}

static void describe_binding(const KeyMap *keymap, const char *command, Page *page)
{
    Text keys = {0};
    VEC_EACH(binding, keymap)
        if (string_equal(binding->command, command))
            text_addf(&keys, "%s ", binding->key);
    page_addf(page, STYLE_KEY, "  %-10s", text_string(&keys));
    page_addf(page, STYLE_PLAIN, "%-33s", help_for(command));
    page_addf(page, STYLE_DIM, ":%s\n", command);
    text_free(&keys);
}

void keymap_describe(const KeyMap *keymap, Page *page)
{
    for (const CommandGroup *group = command_groups; group < command_groups + GROUP_COUNT;
         group++) {
        page_addf(page, STYLE_TITLE, "%s keys\n", group->name);
        VEC_EACH(binding, keymap)
            if (keymap_key(keymap, binding->command) == binding->key &&
                belongs_to(binding->command, group))
                describe_binding(keymap, binding->command, page);
    }
}
