#include "render/bars.h"

#include "render/pieces.h"
#include "render/timeline.h"
#include "search/core/votes.h"

#include <inttypes.h>
#include <string.h>

enum { ROOMY_WIDTH = 110, MESSAGE_ROWS = 4 };

static void add_badge(Page *line, const State *state, const View *view)
{
    NodeId winner = votes_winner(state);
    bool solved = winner != NODE_NONE && tree_node(&state->tree, winner)->end == END_SOLVED;
    if (view->past)
        page_add(line, STYLE_BADGE_PAST, " IN THE PAST ");
    else if (view->running)
        page_add(line, STYLE_BADGE_ACTIVE, " RUNNING ");
    else if (state->stopped == STOP_FAILED)
        page_add(line, STYLE_BADGE_BAD, " PAUSED on an error ");
    else if (state->stopped == STOP_BREAK)
        page_add(line, STYLE_BADGE, " PAUSED at a break ");
    else if (state->stopped == STOP_SETTLED && votes_settled(state))
        page_add(line, STYLE_BADGE_GOOD, solved ? " SOLVED " : " SETTLED ");
    else if (state->stopped == STOP_BUDGET ||
             (state->stopped == STOP_EXHAUSTED && tree_node(&state->tree, NODE_ROOT)->closed))
        page_add(line, STYLE_BADGE, " STOPPED ");
    else if (view->watching)
        page_add(line, STYLE_BADGE_ACTIVE, " WATCHING ");
    else
        page_add(line, STYLE_BADGE, " PAUSED ");
}

/* What a model is being asked to do now, or else the phase that was last finished. */
static int current_phase(const State *state, const View *view)
{
    VEC_EACH(pending, view_pending(view))
        if (pending->role != ROLE_MEMORY)
            return pending->role == ROLE_POLICY ? PHASE_EXPAND : PHASE_EVALUATE;
    switch (state->last_move.type) {
    case EVENT_SELECT:
    case EVENT_DESCEND:
        return PHASE_SELECT;
    case EVENT_EXPAND:
        return PHASE_EXPAND;
    case EVENT_EVALUATE:
        return PHASE_EVALUATE;
    case EVENT_BACKUP:
        return PHASE_BACKUP;
    default:
        return -1;
    }
}

static void add_phases(Page *line, const State *state, const View *view)
{
    static const struct {
        const char *brief, *name, *current;
    } phases[PHASE_COUNT] = {{"sel", "select", "[SELECT]"},
                             {"exp", "expand", "[EXPAND]"},
                             {"eval", "evaluate", "[EVALUATE]"},
                             {"back", "backup", "[BACKUP]"}};
    int current = current_phase(state, view);
    for (int i = 0; i < PHASE_COUNT; i++)
        page_addf(line, i == current ? STYLE_KEY : STYLE_DIM, " %s",
                  i == current                 ? phases[i].current
                  : view->width >= ROOMY_WIDTH ? phases[i].name
                                               : phases[i].brief);
}

static void add_leader(Page *line, const State *state)
{
    const Tally *tally = votes_tally(state);
    const Candidate *leader = tally->candidates.at;
    if (leader) {
        page_add(line, STYLE_DIM, leader->exact ? "" : "best ");
        page_add_step(line, STYLE_BEST, tree_node(&state->tree, leader->best)->answer, false, true);
        if (!leader->exact)
            page_addf(line, STYLE_DIM, " (%u/%u)", leader->votes, tally->votes);
    }
}

static void add_totals(Page *line, const State *state, const View *view)
{
    const Tokens *tokens = &state->ledger.total.tokens;
    page_add_count(line, STYLE_PLAIN, (int64_t)state->tree.nodes.count);
    page_addf(line, STYLE_DIM, " node%s", plural(state->tree.nodes.count));
    if (state->ledger.total.calls) {
        page_add(line, STYLE_PLAIN, "  ");
        page_add_count(line, STYLE_PLAIN, tokens->prompt + tokens->completion);
        page_add(line, STYLE_DIM, " tokens");
    }
    if (view->width >= ROOMY_WIDTH)
        page_addf(line, STYLE_DIM, "  %s  c %g", state->options.method, state->options.c);
}

/* Draws `line` against the right end of `room` if it fits there, and takes that much of it. */
static bool draw_right(Grid *grid, Rect *room, const Page *line)
{
    int width = page_width(line);
    if (!width || width + 2 > room->width)
        return !width;
    grid_line(grid, (Rect){room->x + room->width - width, room->y, width, 1}, line);
    room->width -= width + 2;
    return true;
}

void bars_draw_status(Grid *grid, const State *state, const View *view)
{
    Page line = {0};
    if (view->drawer.alone) {
        page_add(&line, STYLE_BADGE, " MEMORY ");
        page_addf(&line, STYLE_DIM, " %s", view->drawer.alone);
        grid_line(grid, (Rect){0, 0, grid->width, 1}, &line);
        page_free(&line);
        return;
    }
    add_badge(&line, state, view);
    page_add(&line, STYLE_DIM, " rollout ");
    page_addf(&line, STYLE_PLAIN, "%u/%" PRId64 " ", state->rollouts, state->options.rollouts);
    add_phases(&line, state, view);
    page_add(&line, STYLE_ACTIVE, view->follow ? "  following" : "");
    int used = grid_line(grid, (Rect){0, 0, grid->width, 1}, &line);

    Rect room = {used, 0, grid->width - 1 - used, 1};
    page_clear(&line);
    add_leader(&line, state);
    if (draw_right(grid, &room, &line)) {
        page_clear(&line);
        add_totals(&line, state, view);
        draw_right(grid, &room, &line);
    } else {
        grid_line(grid, (Rect){room.x + 2, 0, room.width - 2, 1}, &line);
    }
    page_free(&line);
}

static void add_hint(Page *line, const Hint *hint)
{
    page_clear(line);
    page_add(line, STYLE_KEY, hint->key);
    page_addf(line, STYLE_PLAIN, " %s", hint->label);
}

/* The last hint, for help, always has its place. The others are shown while they fit. */
static void draw_hints(Grid *grid, int y, const HintList *hints)
{
    Page line = {0};
    Rect room = {1, y, grid->width - 2, 1};
    if (hints->count) {
        add_hint(&line, &hints->at[hints->count - 1]);
        draw_right(grid, &room, &line);
    }
    for (size_t i = 0; i + 1 < hints->count; i++) {
        add_hint(&line, &hints->at[i]);
        if (page_width(&line) > room.width)
            break;
        int used = grid_line(grid, room, &line) + 2;
        room.x += used;
        room.width -= used;
    }
    page_free(&line);
}

/* Draws a page so that it ends above row `below`, and clears `headroom` rows over it. If it takes
 * several rows, a rule sets it off from the panes that it covers. Returns its first row. */
static int draw_upwards(Grid *grid, int below, const Page *page, int headroom)
{
    int rows = page_rows(page, grid->width - 2);
    rows = MAX_OF(1, MIN_OF(rows, MESSAGE_ROWS));
    int top = below - rows - headroom;
    grid_fill(grid, (Rect){0, top, grid->width, below - top}, ' ', STYLE_PLAIN);
    if (rows > 1) {
        /* A pane with only its title left would look empty, so the rule takes the title's row. */
        int rule = top - 1 - (top > 1 && grid_cell(grid, 0, top - 2)->style == STYLE_RULE);
        grid_fill(grid, (Rect){0, rule, grid->width, top - rule}, ' ', STYLE_PLAIN);
        grid_rule(grid, rule, NULL);
    }
    grid_page(grid, (Rect){1, below - rows, grid->width - 2, rows}, page, 0);
    return below - rows;
}

/* A line longer than the screen scrolls, so that the point stays in sight. */
static void draw_typing(Grid *grid, const Typing *typing)
{
    Page line = {0};
    char *before = alloc_substring(typing->line, typing->point);
    page_add(&line, STYLE_KEY, typing->prompt);
    page_add(&line, STYLE_PLAIN, before);
    int caret = page_width(&line);
    page_add(&line, STYLE_PLAIN, typing->line + strlen(before));

    Page shown = line;
    for (; caret > grid->width - 3 && shown.glyphs.count; shown.glyphs.count--)
        caret -= glyph_width(shown.glyphs.at++->character);
    Page help = {0};
    page_add(&help, STYLE_DIM, typing->help);
    draw_upwards(grid, grid->height - 1, &help, 0);
    page_free(&help);
    grid_line(grid, (Rect){0, grid->height - 1, grid->width, 1}, &shown);
    grid->caret_x = caret;
    grid->caret_y = grid->height - 1;
    page_free(&line);
    free(before);
}

void bars_draw_footer(Grid *grid, const State *state, const View *view, bool narrate)
{
    Page told = {0};
    if (view->typing.prompt && !view->draft.title) {
        draw_typing(grid, &view->typing);
        return;
    }
    page_add_page(&told, &view->echo);
    if (view->message.glyphs.count)
        page_add_page(&told, &view->message);
    else if (view->running && view->waiting)
        page_addf(&told, STYLE_ACTIVE, "%s…", view->waiting);
    else if (narrate)
        timeline_add_recent(&told, view, 1);
    draw_hints(grid, draw_upwards(grid, grid->height, &told, 1) - 1, &view->hints);
    page_free(&told);
}
