/* What `say` makes of its text: the search's own figures go into its blanks, and `keys` and *terms*
 * stand out. */
#include "render/pieces.h"
#include "render/report.h"
#include "render/teach/band.h"
#include "render/teach/teach.h"
#include "search/core/votes.h"
#include "tui/app.h"
#include "tui/output.h"

#include <inttypes.h>
#include <string.h>

/* The screen that --check measures words for. */
enum { USUAL_WIDTH = 80, USUAL_HEIGHT = 24 };

static char *outcome_of(const Race *race, int side)
{
    Text text = {0};
    race_add_outcome(&text, &race->runners[side], race_length(race));
    return text_take(&text);
}

/* A word in braces is meant for a blank, even if it is misspelt. */
static bool check_blanks(const char *text, const Blank *blanks, Error *error)
{
    for (const char *at = text; (at = strchr(at, '{')); at++) {
        int length = (int)strspn(at + 1, "abcdefghijklmnopqrstuvwxyz-");
        const Blank *blank = blanks;
        while (blank->name &&
               !(string_starts(at + 1, blank->name) && (int)strlen(blank->name) == length))
            blank++;
        if (length > 2 && at[1 + length] == '}' && !blank->name)
            return fail(error, "`say` has no blank {%.*s}%s", length, at + 1,
                        string_starts(at, "{left}") || string_starts(at, "{right}")
                            ? " without a race"
                            : "; prism(1) lists them");
    }
    return true;
}

static bool fill(const App *app, const char *text, Text *filled, Error *error)
{
    const State *state = app->state;
    const Node *node = tree_node(&state->tree, app->view.cursor);
    const Race *race = &app->view.race;
    NodeId winner = votes_winner(state);
    const Blank blanks[] = {
        {"problem", node_string(state, NODE_ROOT, false)},
        {"answer",
         alloc_string(winner == NODE_NONE ? "no answer" : tree_node(&state->tree, winner)->answer)},
        {"c", string_format("%g", state->options.c)},
        {"tau-neg", string_format("%g", state->options.tau_neg)},
        {"rollouts", string_format("%u", state->rollouts)},
        {"nodes", string_format("%zu", state->tree.nodes.count)},
        {"calls", string_format("%" PRId64, state->ledger.total.calls)},
        {"heuristics", string_format("%zu", entries_count(state, KIND_HEURISTIC))},
        {"fallacies", string_format("%zu", entries_count(state, KIND_FALLACY))},
        {"node", string_format("#%u", app->view.cursor)},
        {"step", alloc_string(node->text)},
        {"score", node->score == SCORE_NONE ? alloc_string("none")
                                            : string_format("%.2f", score_to_real(node->score))},
        {race->problem ? "left" : NULL, race->problem ? outcome_of(race, 0) : NULL},
        {"right", race->problem ? outcome_of(race, 1) : NULL},
        {NULL, NULL},
    };
    bool ok = check_blanks(text, blanks, error);
    template_fill(filled, text, blanks);
    for (const Blank *blank = blanks; blank->name; blank++)
        free((char *)blank->value);
    return ok;
}

/* A star stands for itself unless a letter follows it and another star closes it. */
static const char *closing_mark(const char *at)
{
    bool opens = *at == '`' || (*at == '*' && is_letter(at[1]));
    return opens ? strchr(at + 1, *at) : NULL;
}

static bool add_piece(const App *app, Page *page, Style style, const char *from, const char *to,
                      Error *error)
{
    char *piece = alloc_substring(from, (size_t)(to - from));
    Text filled = {0};
    bool ok = fill(app, piece, &filled, error);
    page_add(page, style, text_string(&filled));
    text_free(&filled);
    free(piece);
    return ok;
}

static bool is_too_long(const Band *band)
{
    return band_text_rows(band, USUAL_WIDTH) > BAND_LESSON_ROWS;
}

/* Words gather until the next hold, and the `say` that overfills the band is the one named. */
static void add_to_band(App *app, const Page *said)
{
    Band *band = &app->view.band;
    bool warned = is_too_long(band);
    page_add(&band->text, STYLE_PLAIN, band->text.glyphs.count ? " " : "");
    page_add_page(&band->text, said);
    if (app->lecture.checking && !warned && is_too_long(band))
        output_notice("%s: warning: the words now take more than the %d lines that they have at "
                      "%dx%d; shorten them, or put a `wait` among them",
                      app->current.place, BAND_LESSON_ROWS, USUAL_WIDTH, USUAL_HEIGHT);
}

bool lecture_say(App *app, const char *text, Page *said, Error *error)
{
    if (app->lecture.spoken || !app->current.scripted || !*text)
        page_clear(&app->view.band.text);
    app->lecture.spoken = false;

    const char *plain = text, *at = text;
    bool ok = true;
    for (; *at; at++) {
        const char *end = closing_mark(at);
        if (!end)
            continue;
        ok &= add_piece(app, said, STYLE_PLAIN, plain, at, error);
        ok &= add_piece(app, said, *at == '`' ? STYLE_KEY : STYLE_STRONG, at + 1, end, error);
        plain = (at = end) + 1;
    }
    ok &= add_piece(app, said, STYLE_PLAIN, plain, at, error);
    add_to_band(app, said);
    return ok;
}
