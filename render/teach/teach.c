/*   TEACH  rollout 8  the problem                c
 *   the four phases
 *   drawing                     | table
 *                               | formula
 *                               | caption
 *   the cursor's step
 */
#include "render/teach/teach.h"

#include "render/pieces.h"
#include "render/teach/scene.h"

#include <inttypes.h>

enum {
    LEAST_DRAWING_WIDTH = 33,
    LEAST_DRAWING_ROWS = 6,
    MOST_PANEL_WIDTH = 48,
    RULED_FROM_ROWS = 19
};

static const char *const phase_names[PHASE_COUNT] = {"select", "expand", "evaluate", "back up"};

static void add_setting(Page *line, const Scene *scene, const Teaching *teaching)
{
    if (teaching->guessing && teaching->guesses)
        page_addf(line, STYLE_PLAIN, "%d of %d right  ", teaching->right, teaching->guesses);
    if (teaching->playing)
        page_addf(line, STYLE_ACTIVE, "%" PRId64 "/s  ", teaching->tempo);
    page_addf(line, STYLE_DIM, "%s  c %g", scene->state->options.method, scene->state->options.c);
    if (scene->trying)
        page_addf(line, STYLE_USER, " %s %g?", scene->arrow, scene->sight.c);
}

static void draw_status(Grid *grid, const Scene *scene, const View *view)
{
    int playing = view->teaching.playing;
    Page line = {0};
    add_setting(&line, scene, &view->teaching);
    int right = grid->width >= 60 ? page_width(&line) + 1 : 0;
    grid_line(grid, (Rect){grid->width - right, 0, right, 1}, &line);

    page_clear(&line);
    page_add(&line,
             playing || view->running ? STYLE_BADGE_ACTIVE
             : view->past             ? STYLE_BADGE_PAST
                                      : STYLE_BADGE,
             playing < 0     ? " REWINDING "
             : playing       ? " PLAYING "
             : view->running ? " RUNNING "
             : view->past    ? " REPLAY "
                             : " TEACH ");
    if (scene->move.rollout && scene->type != SCENE_AHEAD)
        page_addf(&line, STYLE_PLAIN, " rollout %u ", scene->move.rollout);
    page_add(&line, STYLE_PLAIN, " ");
    page_add_node_text(&line, STYLE_DIM, scene->state, NODE_ROOT, false, true);
    grid_line(grid, (Rect){0, 0, grid->width - right - 2, 1}, &line);
    page_free(&line);
}

static void draw_phases(Grid *grid, const Scene *scene)
{
    Page line = {0};
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        bool now = phase == scene->phase;
        if (grid->width < 60 && !now)
            continue;
        if (line.glyphs.count)
            page_addf(&line, STYLE_DIM, " %s", scene->arrow);
        page_add(&line, STYLE_DIM, " ");
        page_addf(&line, now ? STYLE_BADGE_ACTIVE : STYLE_DIM, now ? "[%u %s]" : "%u %s", phase + 1,
                  phase_names[phase]);
    }
    page_add(&line, STYLE_DIM, line.glyphs.count ? " " : "");
    grid_rule(grid, 1, &line);
    page_free(&line);
}

/* The words matter most, so a short panel loses its blank line, and then its table. */
static void draw_panel(Grid *grid, Rect area, const Scene *scene)
{
    Page figures = {0}, caption = {0};
    caption_add(&caption, scene);
    int words = page_rows(&caption, area.width);
    figures_add(&figures, scene, area.height - words - 1);
    int numbers = page_rows(&figures, area.width), room = MAX_OF(area.height - words, 0);
    if (numbers > room && !scene->asking) {
        page_clear(&figures);
        page_add_clipped(&figures, STYLE_DIM, "(the table needs more rows)");
        numbers = MIN_OF(room, 1);
    }
    int top = MIN_OF(numbers + (numbers && numbers < room), area.height);
    grid_page(grid, (Rect){area.x, area.y, area.width, top}, &figures, 0);
    if (grid_page(grid, (Rect){area.x, area.y + top, area.width, area.height - top}, &caption, 0) >
        area.height - top)
        grid_text(grid, (Rect){area.x + area.width - 1, area.y + area.height - 1, 1, 1}, STYLE_DIM,
                  "…");
    page_free(&figures);
    page_free(&caption);
}

static void add_cursor_step(Page *line, const Scene *scene, const View *view)
{
    const PendingList *pending = view_pending(view);
    if (pending->count) {
        page_addf(line, STYLE_ACTIVE, "%s #%u, %" PRId64 " s: ",
                  pending->at->role == ROLE_POLICY ? "writing after" : "thinking about",
                  pending->at->node, (view->now - pending->at->since) / 1000);
        page_add_clipped(line, STYLE_DIM, pending->at->text ? pending->at->text : "");
        return;
    }
    page_addf(line, STYLE_KEY, "#%u ", scene->cursor);
    page_add_node_text(line, STYLE_PLAIN, scene->state, scene->cursor, view->raw, true);
}

void teach_draw_legend(Grid *grid, int y)
{
    static const char *const terms[][2] = {{"━", "path"},    {"╍", "playout"}, {"N", "visits"},
                                           {"Q", "mean"},    {"U", "bonus"},   {"▾", "below"},
                                           {"+n", "hidden"}, {"x", "pruned"}};
    Page line = {0};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        page_add(&line, i == 0 ? STYLE_KEY : i == 1 ? STYLE_USER : STYLE_STRONG, terms[i][0]);
        page_addf(&line, STYLE_DIM, " %s%s", terms[i][1], i + 1 < COUNT_OF(terms) ? "  " : "");
    }
    grid_line(grid, (Rect){1, y, grid->width - 2, 1}, &line);
    page_free(&line);
}

/* The choices of a question must all be in sight, so they may take the rows of the path and of the
 * phases. */
static void draw_without_diagram(Grid *grid, Rect body, const Scene *scene)
{
    Page line = {0};
    page_add(&line, STYLE_DIM, "(no room to draw) ");
    VEC_EACH(id, &scene->path)
        page_addf(&line, STYLE_KEY, "%s#%u", *id ? scene->arrow : "", *id);
    line.glyphs.at[sizeof "(no room to draw)"].elide = true;
    grid_line(grid, (Rect){1, body.y, body.width - 2, 1}, &line);
    page_free(&line);

    int bottom = body.y + body.height, top = body.y + 1;
    if (scene->asking)
        top = MAX_OF(MIN_OF(top, bottom - figures_question_rows(scene)), body.y - 1);
    grid_fill(grid, (Rect){0, top, body.width, bottom - top}, ' ', STYLE_PLAIN);
    draw_panel(grid, (Rect){1, top, body.width - 2, bottom - top}, scene);
}

void teach_draw(Grid *grid, Rect area, const State *state, const View *view)
{
    Scene scene = scene_of(state, view);
    bool ruled = area.height >= RULED_FROM_ROWS;
    Rect body = {0, 2, area.width, area.height - 3 - ruled};
    int panel = MAX_OF(figures_width(&scene), MIN_OF(area.width / 3, MOST_PANEL_WIDTH));
    int divider = area.width - panel - 3;
    draw_status(grid, &scene, view);
    draw_phases(grid, &scene);
    if (divider < LEAST_DRAWING_WIDTH || body.height < LEAST_DRAWING_ROWS) {
        draw_without_diagram(grid, (Rect){0, 2, area.width, area.height - 2}, &scene);
        scene_free(&scene);
        return;
    }

    Page step = {0};
    int under = body.y + body.height;
    diagram_draw(grid, (Rect){0, body.y, divider, body.height}, &scene);
    grid_fill(grid, (Rect){divider, body.y, 1, body.height}, U'│', STYLE_RULE);
    if (grid_cell(grid, divider, body.y - 1)->style == STYLE_RULE)
        grid_put(grid, divider, body.y - 1, U'┬', STYLE_RULE);
    draw_panel(grid, (Rect){divider + 2, body.y, panel, body.height}, &scene);
    add_cursor_step(&step, &scene, view);
    grid_line(grid, (Rect){1, under + ruled, area.width - 2, 1}, &step);
    if (ruled) {
        grid_rule(grid, under, NULL);
        grid_put(grid, divider, under, U'┴', STYLE_RULE);
    }
    page_free(&step);
    scene_free(&scene);
}

void teach_report(Page *page, const State *state, const View *view)
{
    Scene scene = scene_of(state, view);
    if (scene.phase != PHASE_COUNT)
        page_addf(page, STYLE_TITLE, "Rollout %u: %s\n", scene.move.rollout,
                  phase_names[scene.phase]);
    figures_add(page, &scene, TREE_MAX_DEPTH);
    caption_add(page, &scene);
    page_end_line(page);
    scene_free(&scene);
}
