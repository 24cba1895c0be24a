#include "tui/hints.h"

#include "tui/command.h"
#include "tui/overlays.h"

#include <string.h>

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

void hints_gather(const KeyMap *keymap, const View *view, HintList *hints)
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
        for (const DefaultKey *row = default_keys; row->command; row++) {
            bool pauses = view->running && string_equal(row->command, "toggle");
            const char *key = keymap_key(keymap, row->command);
            if (!has_hint(hints, key))
                add_hint(keymap, row->command, pauses ? "pause" : row->hint, hints);
        }
    }
}

static const char *help_for(const char *command)
{
    for (const DefaultKey *row = default_keys; row->command; row++)
        if (string_equal(row->command, command))
            return row->help;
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

void hints_describe_keys(const KeyMap *keymap, Page *page)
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

void hints_describe_view(const View *view, Page *page)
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
