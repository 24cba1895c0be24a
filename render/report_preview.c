#include "render/report_preview.h"

#include "render/pieces.h"
#include "search/base/words.h"
#include "search/cards/verdict.h"

enum { MOST_LISTED = 200 };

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
