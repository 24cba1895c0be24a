#include "render/draft.h"

#include "render/pieces.h"
#include "search/base/utf8.h"
#include "search/base/words.h"
#include "search/cards/verdict.h"

#include <string.h>

enum { MOST_LISTED = 200, MOST_BOX_ROWS = 3 };

static void add_flat(Page *page, Style style, const char *start, size_t length)
{
    char *flat = alloc_substring(start, length);
    for (char *at = flat; *at; at++)
        *at = is_space(*at) ? ' ' : *at;
    page_add(page, style, flat);
    free(flat);
}

/* The caret is drawn as a cell, so that it wraps with the text. Returns the page up to it. */
static Page add_typing(Page *page, const char *text, size_t point, bool fresh)
{
    const char *rest = text + MIN_OF(point, strlen(text)), *under = rest;
    Page before = {0};
    add_flat(page, fresh ? STYLE_ACTIVE : STYLE_STRONG, text, (size_t)(under - text));
    if (utf8_next(&rest))
        add_flat(page, STYLE_BADGE, under, (size_t)(rest - under));
    else
        page_add(page, STYLE_BADGE, "_");
    page_add_page(&before, page);
    add_flat(page, STYLE_STRONG, rest, strlen(rest));
    return before;
}

/* Returns the rows that it took. */
static int draw_box(Grid *grid, Rect area, const Draft *draft, BoxId id, size_t point)
{
    static const char *const labels[BOX_COUNT] = {"Lesson", "Kind",   "Matches", "",
                                                  "Effect", "Prompt", "Keep for"};
    const Box *box = &draft->boxes[id];
    bool focused = id == draft->focus;
    if (!box->text && !box->choices.count)
        return 0;

    Page page = {0}, before = {0};
    page_addf(&page, focused ? STYLE_KEY : STYLE_DIM, "%c%-9s", focused ? '>' : ' ', labels[id]);
    page_add(&page, STYLE_PLAIN, box->text ? " " : "");
    page_hang(&page);
    if (box->text && focused)
        before = add_typing(&page, box->text, point, draft->fresh);
    else if (box->text)
        add_flat(&page, box->fixed ? STYLE_DIM : STYLE_PLAIN, box->text, strlen(box->text));
    for (size_t i = 0; i < box->choices.count; i++) {
        bool chosen = i == box->chosen;
        page_addf(&page,
                  !chosen   ? STYLE_DIM
                  : focused ? STYLE_KEY
                            : STYLE_STRONG,
                  chosen ? "[%s]" : " %s ", box->choices.at[i]);
    }

    area.height = MIN_OF(page_rows(&page, area.width), MIN_OF(area.height, MOST_BOX_ROWS));
    grid_page(grid, area, &page, MAX_OF(page_rows(&before, area.width) - area.height, 0));
    page_free(&page);
    page_free(&before);
    return MAX_OF(area.height, 0);
}

void draft_draw(Grid *grid, Rect area, const Draft *draft, size_t point)
{
    Page title = {0};
    page_addf(&title, STYLE_TITLE, " %s ", draft->title);
    grid_rule(grid, area.y, &title);

    /* On a very short screen, the boxes above the focus give way to it. */
    int y = area.y + 1, bottom = area.y + area.height;
    for (BoxId id = area.height <= BOX_COUNT + 2 ? draft->focus : 0; id < BOX_COUNT; id++)
        y += draw_box(grid, (Rect){0, y, area.width - 1, bottom - y}, draft, id, point);

    page_clear(&title);
    page_add(&title, STYLE_TITLE, " Preview ");
    Rect preview = {1, y + 1, area.width - 2, bottom - y - 1};
    if (y < bottom)
        grid_rule(grid, y, &title);
    if (y < bottom && grid_page(grid, preview, &draft->preview, 0) > preview.height)
        grid_text(grid, (Rect){area.width - 10, y, 8, 1}, STYLE_DIM, " ↓ more ");
    page_free(&title);
}

void draft_clear_boxes(Draft *draft)
{
    for (Box *box = draft->boxes; box < draft->boxes + BOX_COUNT; box++) {
        VEC_EACH(choice, &box->choices)
            free(*choice);
        VEC_FREE(&box->choices);
        free(box->text);
        *box = (Box){0};
    }
}

static bool is_harmed(const Card *card, Verdict verdict)
{
    return card->kind == KIND_FALLACY ? verdict >= VERDICT_LEADING : verdict == VERDICT_WRONG;
}

static void add_hit(Page *page, const State *state, NodeId id, Verdict verdict, bool harmed)
{
    static const char *const words[] = {"", "wrong", "leading", "right"};
    page_addf(page, harmed ? STYLE_BAD : STYLE_DIM, "%c %-8s", harmed ? '!' : ' ', words[verdict]);
    page_addf(page, STYLE_DIM, "#%-5u", id);
    page_add_node_text(page, STYLE_PLAIN, state, id, false, true);
    page_end_line(page);
}

void report_own_step(Page *page, const State *state, const Card *card, NodeId id)
{
    const Quote *quote = card->evidence.at;
    Verdict *verdicts = verdicts_find(state, &(NodeList){&id, 1});
    if (quote->reason && !string_equal(quote->reason, card->text)) {
        page_addf(page, STYLE_DIM, "Of #%u it was said: ", id);
        page_add_clipped(page, STYLE_DIM, quote->reason);
        page_end_line(page);
    }
    if (card->cue && card->kind == KIND_FALLACY && words_key(card->text) == words_key(quote->step))
        page_add(page, STYLE_USER,
                 "Type what is wrong: a model that is shown the step tends to copy it.\n");
    if (card->effect == EFFECT_PRUNE)
        page_addf(page, STYLE_PLAIN, "Saving prunes #%u. ", id);
    if (is_harmed(card, verdicts[id]))
        page_addf(page, STYLE_BAD, "Warning: #%u is %s.\n", id,
                  verdicts[id] == VERDICT_WRONG   ? "wrong"
                  : verdicts[id] == VERDICT_RIGHT ? "on a correct path"
                                                  : "on the way to the leading answer");
    free(verdicts);
}

size_t report_preview(Page *page, const State *state, const Card *card, const NodeList *hits)
{
    const char *verbs[] = {"mark", card->kind == KIND_FALLACY ? "discourage" : "favour", "prune"};
    const char *other = card->evidence.count ? "other " : "";
    Verdict *verdicts = verdicts_find(state, hits);
    size_t harmed = 0, listed = 0;
    VEC_EACH(id, hits)
        harmed += is_harmed(card, verdicts[*id]);

    if (hits->count)
        page_addf(page, STYLE_STRONG, "It would %s %zu %sstep%s of this tree.\n",
                  verbs[card->effect], hits->count, other, plural(hits->count));
    else
        page_addf(page, STYLE_PLAIN, "It matches no %sstep of this tree.\n", other);
    if (harmed)
        page_addf(page, STYLE_BAD, "Warning: %zu of them %s %s.\n", harmed,
                  harmed == 1 ? "is" : "are",
                  card->kind == KIND_HEURISTIC ? "wrong"
                  : state->gold                ? "on a correct path"
                                               : "on a correct path, or one to the leading answer");
    for (int first = 1; first >= 0; first--)
        VEC_EACH(id, hits)
            if (is_harmed(card, verdicts[*id]) == first && listed++ < MOST_LISTED)
                add_hit(page, state, *id, verdicts[*id], first);
    if (listed > MOST_LISTED)
        page_addf(page, STYLE_DIM, "and %zu more\n", listed - MOST_LISTED);
    free(verdicts);
    return harmed;
}
