#include "tui/keys.h"

#include "tui/command.h"
#include "tui/overlays.h"

#include <string.h>
#include <strings.h>

const DefaultKey default_keys[] = {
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
    {{NULL}},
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
    for (const DefaultKey *row = default_keys; row->command; row++)
        for (const char *const *key = row->keys; *key; key++)
            add_binding(&keymap, *key, row->command);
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
