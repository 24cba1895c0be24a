#include "tui/keys.h"

#include "search/base/utf8.h"
#include "tui/command.h"
#include "tui/overlays.h"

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
    {{"T"}, "view teach", "teach", "the Teach view"},
    {{"q"}, "quit", "quit", "quit"},
    {{"f"}, "draft .", "fallacy", "file the step as a fallacy"},
    {{"m"}, "view memory", "memory", "the Memory view"},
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
    {{"X"}, "forbid", NULL, "prune by a regular expression"},
    {{"M"}, "entries .", NULL, "the entries that touched it"},
    {{"]"}, "evidence", NULL, "an entry's next step"},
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

static const char *bound_command(const KeyMap *keymap, const char *key)
{
    VEC_EACH(binding, keymap)
        if (string_equal(binding->key, key))
            return binding->command;
    return NULL;
}

/* Bare `type` opens the prompt; with more, it starts a command that may not suit the view. */
static bool is_open(const Overlays *overlays, const char *command)
{
    for (const char *const *start = overlays->open; start && *start; start++)
        if (string_ends(*start, " ") ? string_starts(command, *start)
                                     : string_equal(command, *start))
            return true;
    return !overlays->open;
}

#define OVERLAY_EACH(overlay, overlays)                                 \
    for (const Overlay *const *list = (overlays)->lists; *list; list++) \
        for (const Overlay *(overlay) = *list; (overlay)->key; (overlay)++)

const char *keymap_command(const KeyMap *keymap, const char *key, const View *view)
{
    Overlays overlays = overlays_for(view, false);
    OVERLAY_EACH(overlay, &overlays)
        if (string_equal(overlay->key, key))
            return overlay->command;
    const char *command = bound_command(keymap, key);
    return command && is_open(&overlays, command) ? command : NULL;
}

const char *keymap_key_here(const KeyMap *keymap, const char *command, const View *view)
{
    Overlays overlays = overlays_for(view, true);
    OVERLAY_EACH(overlay, &overlays)
        if (string_equal(overlay->command, command))
            return overlay->key;
    return keymap_key(keymap, command);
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

static bool has_hint(const HintList *hints, const char *key)
{
    VEC_EACH(hint, hints)
        if (string_equal(hint->key, key))
            return true;
    return false;
}

void keymap_hints(const KeyMap *keymap, const View *view, HintList *hints)
{
    Overlays overlays = overlays_for(view, false);
    const Hint *special = special_hints(view);
    hints->count = 0;
    OVERLAY_EACH(overlay, &overlays) {
        bool stops = view->teaching.playing && string_equal(overlay->command, "play");
        if (overlay->hint && !has_hint(hints, overlay->key) &&
            (overlays.hinted || !view->list_events))
            VEC_PUSH(hints, (Hint){overlay->key, stops ? "stop" : overlay->hint});
    }

    if (overlays.hinted) {
        add_hint(keymap, "help", overlays.title ? "help" : NULL, hints);
    } else if (special) {
        for (; special->key; special++)
            add_hint(keymap, special->key, special->label, hints);
    } else {
        for (size_t i = 0; i < COUNT_OF(defaults); i++) {
            bool pauses = view->running && string_equal(defaults[i].command, "toggle");
            const char *key = keymap_key(keymap, defaults[i].command);
            if (!has_hint(hints, key))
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

static void describe(Page *page, const char *keys, const char *help, const char *command)
{
    page_addf(page, STYLE_KEY, "  %-10s", keys);
    page_addf(page, STYLE_PLAIN, "%-38s", help);
    page_addf(page, STYLE_DIM, ":%s\n", command);
}

static void describe_binding(const KeyMap *keymap, const char *command, Page *page)
{
    Text keys = {0};
    VEC_EACH(binding, keymap)
        if (string_equal(binding->command, command))
            text_addf(&keys, "%s ", binding->key);
    describe(page, text_string(&keys), help_for(command), command);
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

void keymap_describe_view(const View *view, Page *page)
{
    Overlays overlays = overlays_for(view, true);
    if (!overlays.title)
        return;
    page_addf(page, STYLE_TITLE, "%s\n", overlays.title);
    OVERLAY_EACH(overlay, &overlays)
        if (overlay->help)
            describe(page, overlay->key, overlay->help, overlay->command);
    page_add(page, STYLE_DIM,
             view->drawer.open ? "  ? is a candidate, ! an entry in doubt, and * a mark.\n\n"
                               : "\n");
}
