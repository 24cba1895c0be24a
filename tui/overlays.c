#include "tui/overlays.h"

#include "render/teach/scene.h"

static const Overlay paging_keys[] = {
    {"↑ ↓", .hint = "scroll"},
    {"Space", "cursor page-down", "page down"},
    {"Enter", "close"},
    {NULL},
};

static const Overlay back_to_tree[] = {{"q", "close", "back to the tree"}, {NULL}};
static const Overlay back_to_view[] = {{"q", "close", "back"}, {NULL}};

static const Overlay offering_keys[] = {
    {"y", "quit keep", "keep and quit"},
    {"n", "quit now", "just quit"},
    {"q", "quit now"},
    {"Esc", "close", "stay"},
    {NULL},
};

static const Overlay drafting_keys[] = {
    {"↑ ↓", .hint = "field"},
    {"← →", .hint = "choose"},
    {"Enter", .hint = "save"},
    {"Esc", .hint = "cancel"},
    {NULL},
};

static const Overlay leave_drawer[] = {{"q", "close view", "back"}, {NULL}};
static const Overlay leave_bank[] = {{"q", "quit", "quit"}, {NULL}};
static const Overlay empty_drawer_keys[] = {
    {"n", "draft", "new"}, {"u", "undo", "undo"}, {"Tab", "pane"}, {"/", "type memory"}, {NULL}};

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
    {"Tab", "pane", NULL, "this search, the bank, the queue"},
    {"Delete", "forget ."},
    {NULL},
};

static const Overlay guessing_keys[] = {
    {"a", "guess a"}, {"b", "guess b"}, {"c", "guess c"},
    {"d", "guess d"}, {"e", "guess e"}, {NULL},
};

/* By how many steps there are to choose among, from one. */
static const Overlay letter_hints[SCENE_SIBLINGS][2] = {
    {{"a", .hint = "that step"}},
    {{"a-b", .hint = "that step"}},
    {{"a-c", .hint = "that step"}},
    {{"a-d", .hint = "that step"}},
};

static const Overlay asking_hints[] = {
    {"e", .hint = "expand here"},
    {"s", "advance", "show me"},
    {NULL},
};

static const Overlay teaching_keys[] = {
    {"s", "advance", "next", "the next frame"},
    {",", "rewind", "back", "the one before"},
    {"Space", "play", "play", "play, or stop; < and > set the speed"},
    {"+", "try more", NULL, "preview a greater c"},
    {"=", "try more"},
    {"-", "try less", NULL, "preview a smaller c"},
    {"+/-", .hint = "c"},
    {"g", "guess", "guess first", "guess each choice before it is shown"},
    {".", "next", "rollout", "to the end of a rollout"},
    {"B", "play back", NULL, "play backwards"},
    {";", "advance"},
    {"Esc", "close", "tree", "back to the tree"},
    {NULL},
};

static const Overlay racing_keys[] = {
    {"Space", "play", "play", "play, or stop; < and > set the speed"},
    {"s", "advance", "next", "one rollout on"},
    {",", "rewind", "back", "one rollout back"},
    {"B", "play back", NULL, "play backwards"},
    {"Esc", "close", "leave", "leave the race"},
    {NULL},
};

/* A presenter's clicker sends PgDn and PgUp. */
static const Overlay waiting_keys[] = {
    {"Enter", "continue", "go on", "go on, or have it done for you"},
    {"PgDn", "continue"},
    {NULL},
};

static const Overlay lesson_keys[] = {
    {"Enter", "continue", "go on", "go on, or have it done for you"},
    {"PgDn", "continue"},
    {"[", "jump previous", NULL, "the chapter before"},
    {"PgUp", "jump previous"},
    {"]", "jump next", NULL, "the next chapter"},
    {"[ ]", .hint = "chapters"},
    {NULL},
};

/* How many steps the open question offers; 0 if there is no question. */
static size_t count_letters(const View *view)
{
    if (!view->shown->tree.nodes.count)
        return 0;
    Scene scene = scene_of(view->shown, view);
    size_t count = scene.asking ? scene_siblings(&scene, scene.parent, SCENE_SIBLINGS).count : 0;
    scene_free(&scene);
    return count;
}

static void push(Overlays *overlays, const Overlay *list)
{
    size_t count = 0;
    while (overlays->lists[count])
        count++;
    overlays->lists[count] = list;
}

static Overlays of_drawer(const View *view)
{
    static const char *const open[] = {"cursor ", "close", "redo", "help", "type", NULL};
    const Drawer *drawer = &view->drawer;
    Overlays overlays = {{NULL}, "Keys in the Memory view", open, true};
    if (view->band.cue)
        push(&overlays, view->band.lesson ? lesson_keys : waiting_keys);
    push(&overlays, drawer->alone ? leave_bank : leave_drawer);
    if (drawer->count && drawer->tray != TRAY_BANK)
        push(&overlays, drawer->tray == TRAY_REVIEW ? review_keys : search_keys);
    push(&overlays, drawer->count ? memory_keys : empty_drawer_keys);
    return overlays;
}

Overlays overlays_for(const View *view, bool under_page)
{
    static const char *const only_prompt[] = {"type", NULL};
    static const char *const racing[] = {"speed ", "help", "type", "quit", NULL};
    bool teaching = view->teaching.open || view->race.problem;
    if (view->offering || view->draft.title)
        return (Overlays){
            {view->offering ? offering_keys : drafting_keys}, NULL, only_prompt, true};
    if (view->title && !under_page)
        return (Overlays){
            {paging_keys, view->drawer.open || teaching ? back_to_view : back_to_tree},
            .hinted = true};
    if (view->list_events)
        return (Overlays){{view->band.cue ? waiting_keys : paging_keys, paging_keys, back_to_tree}};
    if (view->drawer.open)
        return of_drawer(view);

    Overlays overlays = {.open = view->race.problem ? racing : NULL, .hinted = teaching};
    if (view->teaching.open && view->teaching.guessing && !view->race.problem) {
        size_t letters = count_letters(view);
        push(&overlays, guessing_keys);
        if (letters) {
            push(&overlays, letter_hints[letters - 1]);
            push(&overlays, asking_hints);
        }
    }
    if (view->band.lesson || view->band.cue)
        push(&overlays, view->band.lesson ? lesson_keys : waiting_keys);
    if (teaching)
        push(&overlays, view->race.problem ? racing_keys : teaching_keys);
    overlays.title = teaching          ? "Keys in the Teach view"
                     : *overlays.lists ? "Keys in a lesson"
                                       : NULL;
    return overlays;
}
