#include "render/web/frames.h"

#include "render/fields.h"
#include "render/pieces.h"

#include <math.h>

/* What the outline says of a node. */
typedef struct {
    Figures figures;
    const char *closure;
    char mark; /* never 0, so a node that is yet to be shown differs */
    bool pruned;
} Row;

typedef struct {
    Text *text;
    const History *history;
    Row *shown;        /* each node as the frames so far leave it */
    cJSON *tally;      /* and the answers */
    size_t marks;      /* how many have been written */
    bool moved;        /* the search has committed since the last frame, and any node may differ */
    NodeList nodes;    /* those that events have named since the last frame */
    EntryList entries; /* likewise */
} Film;

static const char *last_edit(const State *state)
{
    const Event *edit = state_last_edit(state);
    return edit ? edit->text : NULL;
}

static bool are_level(const State *a, const State *b)
{
    return a->rollouts == b->rollouts && a->open.count == b->open.count &&
           a->tree.nodes.count == b->tree.nodes.count &&
           a->tree.notes.count == b->tree.notes.count &&
           a->ledger.papers.count == b->ledger.papers.count &&
           a->annex.events.count == b->annex.events.count &&
           a->memory.entries.count == b->memory.entries.count && a->undo.count == b->undo.count &&
           a->redo.count == b->redo.count && string_equal(last_edit(a), last_edit(b));
}

/* The last position at which the history has got no further than `state`. */
static size_t position_of(const History *history, const State *state)
{
    State replayed = state_new();
    size_t position = 0;
    for (size_t i = 0; i < history->events.count && replayed.rollouts <= state->rollouts; i++) {
        history_seek(history, &replayed, i, i + 1);
        position = are_level(&replayed, state) ? i + 1 : position;
    }
    state_free(&replayed);
    return position;
}

static Row row_of(const State *state, const Node *node)
{
    return (Row){node_figures(&state->tree, node), node_closure(node), node_mark(state, node).sign,
                 node->prunes != 0};
}

static bool same_figure(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool same_row(const Row *a, const Row *b)
{
    return a->mark == b->mark && a->pruned == b->pruned && a->closure == b->closure &&
           same_figure(a->figures.visits, b->figures.visits) &&
           same_figure(a->figures.value, b->figures.value) &&
           same_figure(a->figures.score, b->figures.score);
}

static cJSON *new_tuple(cJSON *list)
{
    cJSON *tuple = cJSON_CreateArray();
    cJSON_AddItemToArray(list, tuple);
    return tuple;
}

/* Rounded as the screen rounds it. cJSON prints what is not finite as null. */
static void add_figure(cJSON *tuple, double figure)
{
    char *rounded = string_format("%.2f", figure);
    cJSON_AddItemToArray(tuple, cJSON_CreateNumber(strtod(rounded, NULL)));
    free(rounded);
}

static void add_if_changed(cJSON *list, Film *film, const State *state, NodeId id)
{
    Row row = row_of(state, tree_node(&state->tree, id));
    if (same_row(&row, &film->shown[id]))
        return;
    film->shown[id] = row;
    cJSON *tuple = new_tuple(list);
    json_add_integer(tuple, NULL, id);
    add_figure(tuple, row.figures.visits);
    add_figure(tuple, row.figures.value);
    add_figure(tuple, row.figures.score);
    json_add_string(tuple, NULL, (char[]){row.mark, 0});
    json_add_integer(tuple, NULL, row.pruned);
    json_add_string(tuple, NULL, row.closure);
}

/* A rollout changes only the nodes that its events name, and their ancestors. */
static void add_nodes(cJSON *frame, Film *film, const State *state, bool all)
{
    cJSON *list = cJSON_AddArrayToObject(frame, "nodes");
    for (NodeId id = 0; all && id < state->tree.nodes.count; id++)
        add_if_changed(list, film, state, id);
    for (size_t i = 0; !all && i < film->nodes.count; i++)
        for (NodeId id = film->nodes.at[i]; id != NODE_NONE;
             id = tree_node(&state->tree, id)->parent)
            add_if_changed(list, film, state, id);
    film->nodes.count = 0;
}

static void add_entries(cJSON *frame, Film *film, const State *state)
{
    cJSON *list = cJSON_AddArrayToObject(frame, "entries");
    VEC_EACH(id, &film->entries) {
        const Entry *entry = memory_entry(&state->memory, *id);
        cJSON *tuple = new_tuple(list);
        json_add_integer(tuple, NULL, *id);
        json_add_integer(tuple, NULL, !entry->forgotten);
        json_add_integer(tuple, NULL, entry->hits);
        json_add_integer(tuple, NULL, entry->cued);
    }
    film->entries.count = 0;
}

static void add_answers(cJSON *frame, Film *film, const State *state)
{
    fields_answers(frame, state);
    cJSON *tally = cJSON_DetachItemFromObject(frame, "answers");
    if (!cJSON_Compare(tally, film->tally, true))
        cJSON_AddItemReferenceToObject(frame, "answers", tally);
    cJSON_Delete(film->tally);
    film->tally = tally;
}

static void add_marks(cJSON *frame, Film *film, size_t position)
{
    cJSON *list = cJSON_AddArrayToObject(frame, "marks");
    for (; film->marks < film->history->marks.count; film->marks++) {
        const Mark *mark = &film->history->marks.at[film->marks];
        if (mark->position > position)
            break;
        cJSON *tuple = new_tuple(list);
        json_add_string(tuple, NULL, mark_names[mark->type]);
        if (mark->node != NODE_NONE)
            json_add_integer(tuple, NULL, mark->node);
    }
}

static bool ends_rollout(const Event *event)
{
    return event->type == EVENT_BACKUP || event->type == EVENT_ABANDON;
}

static const char *edit_verb(const Event *event)
{
    return event->type == EVENT_EDIT   ? "edit"
           : event->type == EVENT_UNDO ? "undo"
           : event->type == EVENT_REDO ? "redo"
                                       : NULL;
}

/* `cause` is NULL for a last frame that comes in the middle of a rollout. */
static void add_frame(Film *film, const State *state, const Event *cause, size_t position,
                      bool last)
{
    bool rollout = cause && ends_rollout(cause);
    cJSON *frame = cJSON_CreateObject();
    if (rollout) {
        json_add_integer(frame, "rollout", cause->rollout);
    } else if (cause && edit_verb(cause)) {
        json_add_string(frame, "verb", edit_verb(cause));
        json_add_string(frame, "edit", cause->text);
    }
    json_add_integer(frame, "notes", (int64_t)state->tree.notes.count);
    json_add_integer(frame, "best", best_line_end(state));
    add_nodes(frame, film, state, last || !rollout || film->moved);
    film->moved = false;
    add_entries(frame, film, state);
    add_answers(frame, film, state);
    add_marks(frame, film, position);
    json_print(film->text, frame);
    text_add(film->text, last ? "" : ",\n");
    cJSON_Delete(frame);
}

static void note_names(Film *film, const Event *event)
{
    if (!film->nodes.count || film->nodes.at[film->nodes.count - 1] != event->node)
        VEC_PUSH(&film->nodes, event->node);
    film->moved |= event->type == EVENT_COMMIT;
    if (event->entry)
        VEC_PUSH(&film->entries, event->entry);
}

void frames_write(Text *text, const State *state, const History *history)
{
    Film film = {text, history, alloc_zeroed(state->tree.nodes.count, sizeof(Row))};
    State replayed = state_new();
    size_t end = position_of(history, state), due = 0;
    Event told;
    const Event *cause = NULL;

    text_add_char(text, '[');
    for (size_t position = 0; position < end; position++) {
        if (cause && position == due) {
            add_frame(&film, &replayed, cause, position, false);
            cause = NULL;
        }
        Event event = tape_at(&history->events, position);
        state_apply(&replayed, &event);
        note_names(&film, &event);
        if (event.type == EVENT_START || ends_rollout(&event) || edit_verb(&event)) {
            told = event;
            cause = &told;
            due = history_move(history, position, 1);
        }
    }
    add_frame(&film, state, cause, end, true);
    text_add_char(text, ']');

    state_free(&replayed);
    cJSON_Delete(film.tally);
    VEC_FREE(&film.nodes);
    VEC_FREE(&film.entries);
    free(film.shown);
}
