#include "sessions/bank/lineage.h"

#include "search/base/hash.h"
#include "search/cards/changes.h"

#include <string.h>
#include <time.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

bool lineage_is_whole(const Card *card)
{
    return card->history.count && changes_head(card).digest == card_digest(card);
}

void lineage_adopt(Card *theirs, const Card *ours)
{
    changes_free(theirs);
    VEC_EACH(change, &ours->history)
        changes_add(theirs, change);
}

/* Whether all that we have changed since `base` came from earlier edits of the same file. */
static bool only_edited_there(const Card *ours, const Change *base, const char *what)
{
    for (const Change *change = base + 1; change < ours->history.at + ours->history.count; change++)
        if (change->id != hash_mix(base->id, change->digest) || !string_equal(change->what, what))
            return false;
    return true;
}

void lineage_add_edit(Card *theirs, const Card *ours, const char *what)
{
    uint64_t digest = card_digest(theirs), parent = changes_head(theirs).id;
    Change edit = {hash_mix(parent, digest), digest, time(NULL), NULL, (char *)what};
    const Change *base = ours ? changes_find(ours, parent) : NULL;
    const Change *known = ours ? changes_find(ours, edit.id) : NULL;
    if (base && !known && only_edited_there(ours, base, what))
        for (const Change *change = base + 1; change < ours->history.at + ours->history.count;
             change++)
            changes_add(theirs, change);
    changes_add(theirs, known ? known : &edit);
}

/* Whether `later` has been through what `card` now says. Joining leaves several last lines with
 * one digest, and any of them will do. */
static bool has_passed(const Card *later, const Card *card)
{
    for (size_t i = card->history.count;
         i-- && card->history.at[i].digest == changes_head(card).digest;)
        if (changes_find(later, card->history.at[i].id))
            return true;
    return false;
}

/* Any order would do that is the same in every bank, and puts the fuller version last. */
static int compare_versions(const Card *a, const Card *b)
{
    int order = COMPARE(a->history.count, b->history.count);
    for (size_t i = 0; !order && i < a->history.count; i++) {
        const Change *x = &a->history.at[i], *y = &b->history.at[i];
        order = COMPARE(x->id, y->id);
        order = order ? order : COMPARE(y->time, x->time);
        order = order ? order : strcmp(x->what, y->what);
    }
    order = order ? order : COMPARE(a->evidence.count, b->evidence.count);
    for (size_t i = 0; !order && i < a->evidence.count; i++) {
        order = strcmp(a->evidence.at[i].step, b->evidence.at[i].step);
        order = order ? order : strcmp(a->evidence.at[i].problem, b->evidence.at[i].problem);
    }
    return order || !a->author || !b->author ? order : strcmp(a->author, b->author);
}

Lineage lineage_decide(const Card *ours, const Card *theirs)
{
    bool ahead = has_passed(ours, theirs), behind = has_passed(theirs, ours);
    bool same = card_digest(ours) == card_digest(theirs);
    if (!same && ahead != behind)
        return ahead ? LINEAGE_OURS : LINEAGE_THEIRS;
    if (same || (ours->status >= STATUS_REJECTED && theirs->status >= STATUS_REJECTED))
        return compare_versions(ours, theirs) >= 0 ? LINEAGE_OURS : LINEAGE_THEIRS;
    return LINEAGE_CONFLICT;
}

/* The head stays last, since it is what accounts for the card. */
static void join_history(Card *joined, const Card *other)
{
    Change head = joined->history.at[--joined->history.count];
    VEC_EACH(change, &other->history)
        if (change->id != head.id && !changes_find(joined, change->id))
            changes_add(joined, change);
    VEC_PUSH(&joined->history, head);
}

/* Only our copy of a quote knows its session. */
static void join_evidence(Card *joined, const Card *ours, const Card *other)
{
    size_t count = joined->evidence.count;
    VEC_EACH(quote, &other->evidence)
        card_quote(joined, quote);
    if (!count && joined->evidence.count && !card_check(joined, &(Error){0}))
        quotes_free(&joined->evidence); /* the lesson holds a fact of that step */
    VEC_EACH(quote, &joined->evidence) {
        VEC_EACH(own, &ours->evidence) {
            if (!quote->session && string_equal(own->step, quote->step) &&
                string_equal(own->problem, quote->problem)) {
                quote->session = string_copy(own->session);
                quote->node = own->node;
            }
        }
    }
}

Card lineage_join(const Card *ours, const Card *theirs, Lineage standing)
{
    const Card *other = standing == LINEAGE_OURS ? theirs : ours;
    const Record *a = &ours->record, *b = &theirs->record;
    Card joined = card_copy(standing == LINEAGE_OURS ? ours : theirs);
    joined.number = ours->number;
    joined.doubt = ours->doubt;
    joined.other = ours->other;
    joined.group = ours->group;
    joined.record =
        (Record){MAX_OF(a->seen, b->seen), MAX_OF(a->hits, b->hits), MAX_OF(a->wrong, b->wrong),
                 MAX_OF(a->right, b->right), MAX_OF(a->prompts, b->prompts)};
    join_history(&joined, other);
    join_evidence(&joined, ours, other);
    return joined;
}
