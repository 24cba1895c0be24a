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

/* Keys that have another use in some view. They are fixed. Each list ends with a NULL key. */
typedef struct {
    const char *key, *command;
    const char *hint, *help;
} Overlay;

static const Overlay paging_keys[] = {
    {"q", "close"}, {"Enter", "close"}, {"Space", "cursor page-down"}, {NULL}};

static const Overlay offering_keys[] = {{"y", "quit keep", "keep and quit"},
                                        {"n", "quit now", "just quit"},
                                        {"q", "quit now"},
                                        {"Esc", "close", "stay"},
                                        {NULL}};

static const Overlay review_keys[] = {
    {"a", "accept .", "accept", "accept what waits for review"},
    {"r", "reject .", "reject", "reject it for good"},
    {"e", "revise .", "edit"},
    {"A", "accept group", "accept group", "accept all that are alike"},
    {"R", "reject group", "reject group", "reject them"},
    {"J", "cursor next", "next group", "the next group"},
    {"K", "cursor previous", NULL, "the one before"},
    {NULL},
};

static const Overlay search_keys[] = {
    {"K", "keep .", "keep", "put it in the bank"},
    {NULL},
};

static const Overlay memory_keys[] = {
    {"e", "revise .", "edit", "edit it here"},
    {"/", "type memory", "search", "search and filter"},
    {"m", "mute .", "mute", "mute it"},
    {"x", "forget .", "delete", "delete it"},
    {"]", "evidence .", "evidence", "go to its steps, one by one"},
    {"u", "undo", "undo"},
    {"t", "type tag .", "tag", "set its scope: a tag, all or problem"},
    {"n", "draft", "new", "write a new entry"},
    {"c", "confirm .", "confirm", "confirm or unmute it"},
    {"s", "sort", "sort", "the next order"},
    {"Space", "mark", "mark", "mark it, to act on several"},
    {"M", "merge .", "merge", "merge the marked into the first"},
    {"f", "flip .", "flip", "heuristic to fallacy, or back"},
    {"E", "compose .", NULL, "edit it in $EDITOR"},
    {"Enter", "entry .", NULL, "it in full, with its history"},
    {"Delete", "forget ."},
    {NULL},
};

/* The commands whose own keys still work in the Memory view. */
static const char *const drawer_commands[] = {"cursor ", "pane", "close", "redo", "help"};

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

static const char *overlaid(const Overlay *overlay, const char *key)
{
    while (overlay->key && !string_equal(overlay->key, key))
        overlay++;
    return overlay->command;
}

static const char *bound_command(const KeyMap *keymap, const char *key)
{
    VEC_EACH(binding, keymap)
        if (string_equal(binding->key, key))
            return binding->command;
    return NULL;
}

static const char *drawer_command(const KeyMap *keymap, const char *key, const Drawer *drawer)
{
    const char *command = overlaid(drawer->tray == TRAY_REVIEW ? review_keys : search_keys, key);
    if (command || (command = overlaid(memory_keys, key)))
        return command;

    command = bound_command(keymap, key);
    if (string_equal(command, "quit") && !drawer->alone)
        return "view tree";
    for (size_t i = 0; command && i < COUNT_OF(drawer_commands); i++)
        if (string_starts(command, drawer_commands[i]))
            return command;
    return string_equal(command, "type") || string_equal(command, "quit") ? command : NULL;
}

const char *keymap_command(const KeyMap *keymap, const char *key, const View *view)
{
    if (view->offering)
        return string_equal(key, ":") ? "type" : overlaid(offering_keys, key);
    if ((view->title || view->list_events) && overlaid(paging_keys, key))
        return overlaid(paging_keys, key);
    return view->drawer.open ? drawer_command(keymap, key, &view->drawer)
                             : bound_command(keymap, key);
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

static void add_overlay_hints(const Overlay *overlay, HintList *hints)
{
    for (; overlay->key; overlay++) {
        bool known = false;
        VEC_EACH(hint, hints)
            known |= string_equal(hint->key, overlay->key);
        if (overlay->hint && !known)
            VEC_PUSH(hints, (Hint){overlay->key, overlay->hint});
    }
}

static void add_drawer_hints(const KeyMap *keymap, const Drawer *drawer, HintList *hints)
{
    add_hint(keymap, "quit", drawer->alone ? "quit" : "back", hints);
    if (!drawer->count) {
        VEC_PUSH(hints, (Hint){"n", "new"});
        VEC_PUSH(hints, (Hint){"u", "undo"});
    } else {
        if (drawer->tray != TRAY_BANK)
            add_overlay_hints(drawer->tray == TRAY_REVIEW ? review_keys : search_keys, hints);
        add_overlay_hints(memory_keys, hints);
    }
    add_hint(keymap, "help", "help", hints);
}

void keymap_hints(const KeyMap *keymap, const View *view, HintList *hints)
{
    const Overlay paging[] = {{"↑ ↓", .hint = "scroll"},
                              {"Space", .hint = "page down"},
                              {"q", .hint = view->drawer.open ? "back" : "back to the tree"},
                              {NULL}};
    static const Overlay drafting[] = {{"↑ ↓", .hint = "field"},
                                       {"← →", .hint = "choose"},
                                       {"Enter", .hint = "save"},
                                       {"Esc", .hint = "cancel"},
                                       {NULL}};
    const Hint *special = special_hints(view);
    hints->count = 0;
    if (view->offering || view->draft.title || view->title) {
        add_overlay_hints(view->offering      ? offering_keys
                          : view->draft.title ? drafting
                                              : paging,
                          hints);
    } else if (view->drawer.open) {
        add_drawer_hints(keymap, &view->drawer, hints);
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

void keymap_describe_memory(Page *page)
{
    const Overlay *const overlays[] = {search_keys, memory_keys, review_keys};
    page_add(page, STYLE_TITLE, "Keys in the Memory view\n");
    for (size_t i = 0; i < COUNT_OF(overlays); i++)
        for (const Overlay *overlay = overlays[i]; overlay->key; overlay++)
            if (overlay->help)
                describe(page, overlay->key, overlay->help, overlay->command);
    describe(page, "Tab", "this search, the bank, the queue", "pane");
    page_add(page, STYLE_DIM, "  ? is a candidate, ! an entry in doubt, and * a mark.\n\n");
}
