/* What `say` makes of its text: the search's own figures go into its blanks, and `keys` and *terms*
 * stand out. */
#include "render/pieces.h"
#include "render/report.h"
#include "render/teach/teach.h"
#include "search/core/votes.h"
#include "tui/app.h"

#include <inttypes.h>
#include <string.h>

static char *outcome_of(const Race *race, int side)
{
    Text text = {0};
    race_add_outcome(&text, &race->runners[side], race_length(race));
    return text_take(&text);
}

static char *problem_in_words(const State *state)
{
    Page page = {0};
    Text text = {0};
    page_add_node_text(&page, STYLE_PLAIN, state, NODE_ROOT, false, false);
    page_write(&page, false, &text);
    page_free(&page);
    return text_take(&text);
}

static void fill(const App *app, const char *text, Text *filled)
{
    const State *state = app->state;
    const Node *node = tree_node(&state->tree, app->view.cursor);
    NodeId winner = votes_winner(state);
    const Blank blanks[] = {
        {"problem", problem_in_words(state)},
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
        {"left", outcome_of(&app->view.race, 0)},
        {"right", outcome_of(&app->view.race, 1)},
        {NULL, NULL},
    };
    template_fill(filled, text, blanks);
    for (const Blank *blank = blanks; blank->name; blank++)
        free((char *)blank->value);
}

/* A star stands for itself unless a letter follows it and another star closes it. */
static const char *closing_mark(const char *at)
{
    bool opens = *at == '`' || (*at == '*' && is_letter(at[1]));
    return opens ? strchr(at + 1, *at) : NULL;
}

static void add_piece(const App *app, Page *page, Style style, const char *from, const char *to)
{
    char *piece = alloc_substring(from, (size_t)(to - from));
    Text filled = {0};
    fill(app, piece, &filled);
    page_add(page, style, text_string(&filled));
    text_free(&filled);
    free(piece);
}

void lecture_say(App *app, const char *text, Page *said)
{
    Page *band = &app->view.band.text;
    if (app->lecture.spoken || !app->current.scripted || !*text)
        page_clear(band);
    app->lecture.spoken = false;

    const char *plain = text, *at = text;
    for (; *at; at++) {
        const char *end = closing_mark(at);
        if (!end)
            continue;
        add_piece(app, said, STYLE_PLAIN, plain, at);
        add_piece(app, said, *at == '`' ? STYLE_KEY : STYLE_STRONG, at + 1, end);
        plain = (at = end) + 1;
    }
    add_piece(app, said, STYLE_PLAIN, plain, at);
    page_add(band, STYLE_PLAIN, band->glyphs.count ? " " : "");
    page_add_page(band, said);
}
