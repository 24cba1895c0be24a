#include "search/cards/card.h"

#include "search/base/hash.h"
#include "search/cards/changes.h"
#include "search/cards/match.h"

#include <string.h>

const char *const doubt_names[] = {"none", "conflict", "misfires", "rival", NULL};

Card card_new(Kind kind)
{
    return (Card){.origin = ORIGIN_USER,
                  .kind = kind,
                  .status = STATUS_CONFIRMED,
                  .text = alloc_string(""),
                  .scope = alloc_string(SCOPE_ALL),
                  .cue = true};
}

Quote quote_copy(const Quote *quote)
{
    return (Quote){string_copy(quote->problem), string_copy(quote->step),
                   string_copy(quote->reason), string_copy(quote->session), quote->node};
}

Card card_copy(const Card *card)
{
    Card copy = *card;
    char **strings[] = {&copy.uid,   &copy.author,  &copy.text,
                        &copy.scope, &copy.problem, &copy.match};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        *strings[i] = string_copy(*strings[i]);
    copy.evidence = (QuoteList){0};
    memset(&copy.history, 0, sizeof copy.history);
    VEC_EACH(quote, &card->evidence)
        VEC_PUSH(&copy.evidence, quote_copy(quote));
    VEC_EACH(change, &card->history)
        changes_add(&copy, change);
    return copy;
}

void quotes_free(QuoteList *quotes)
{
    VEC_EACH(quote, quotes) {
        free(quote->problem);
        free(quote->step);
        free(quote->reason);
        free(quote->session);
    }
    VEC_FREE(quotes);
}

void card_free(Card *card)
{
    char *strings[] = {card->uid,   card->author,  card->text,
                       card->scope, card->problem, card->match};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        free(strings[i]);
    quotes_free(&card->evidence);
    changes_free(card);
    *card = (Card){0};
}

void cards_free(CardList *cards)
{
    VEC_EACH(card, cards)
        card_free(card);
    VEC_FREE(cards);
}

bool card_quote(Card *card, const Quote *quote)
{
    VEC_EACH(known, &card->evidence)
        if (string_equal(known->step, quote->step) && string_equal(known->problem, quote->problem))
            return false;
    VEC_PUSH(&card->evidence, quote_copy(quote));
    return true;
}

void card_absorb(Card *card, const Card *other)
{
    VEC_EACH(quote, &other->evidence)
        card_quote(card, quote);
    card->record.seen += other->record.seen;
    card->record.hits += other->record.hits;
    card->record.wrong += other->record.wrong;
    card->record.right += other->record.right;
    card->record.prompts += other->record.prompts;
}

/* Values go in by their names, which are fixed as the enums' numbers are not. */
uint64_t card_digest(const Card *card)
{
    uint64_t digest = card->key;
    for (const char *const *field = card_fields; *field; field++)
        digest = hash_mix_string(digest, card_get(card, *field));
    return digest;
}

/* A scorer may give another reason each time, so an exact match goes by its key alone. */
uint64_t card_fingerprint(const Card *card)
{
    uint64_t print = hash_mix_string(card_exact_key(card), kind_names[card->kind]);
    if (card_exact_key(card))
        return print;
    print = hash_mix_string(hash_mix_string(print, matcher_names[card->matcher]), card->scope);
    print =
        hash_mix_string(hash_mix(print, words_caseless_key(card->text)), card_get(card, "match"));
    return hash_mix(print, string_equal(card->scope, SCOPE_PROBLEM) * problem_key(card->problem));
}

uint64_t problem_key(const char *problem)
{
    return problem ? words_caseless_key(problem) : 0;
}
