#include "search/cards/changes.h"

#include <string.h>

Change changes_head(const Card *card)
{
    return card->history.count ? card->history.at[card->history.count - 1] : (Change){0};
}

const Change *changes_find(const Card *card, uint64_t id)
{
    VEC_EACH(change, &card->history)
        if (change->id == id)
            return change;
    return NULL;
}

void changes_add(Card *card, const Change *change)
{
    VEC_PUSH(&card->history, (Change){change->id, change->digest, change->time,
                                      string_copy(change->author), string_copy(change->what)});
}

void changes_join(Card *card, const Card *other)
{
    VEC_EACH(change, &other->history)
        if (!changes_find(card, change->id))
            changes_add(card, change);
}

void changes_take(Card *card, const Card *other)
{
    Card old = {.history = card->history};
    memset(&card->history, 0, sizeof card->history);
    changes_join(card, other);
    changes_join(card, &old);
    changes_free(&old);
}

void changes_free(Card *card)
{
    VEC_EACH(change, &card->history) {
        free(change->author);
        free(change->what);
    }
    VEC_FREE(&card->history);
}
