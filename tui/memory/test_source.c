/* A test's record of a file takes the place of the last one, or of the one that its search left. */
#include "tui/memory/test.h"

/* Only a search can count prompts, so its count is kept. */
static void add_use(Source *source, const State *search, const char *uid, Record record,
                    QuoteList touches)
{
    const Entry *entry = search ? memory_find_uid(&search->memory, uid) : NULL;
    record.prompts = entry ? entry->cued : 0;
    VEC_PUSH(&source->uses, (Use){arena_string(&source->uids, uid), record, touches});
}

/* A rule that has been narrowed until it hits nothing here must lose the hits that it had. A card
 * that was not tried, being muted or of another tag, keeps them. */
static bool clear_stale(Source *source, Bank *bank, const Trial *trial, const State *search,
                        Error *error)
{
    NumberList numbers = {0};
    bool ok = !source->path || bank_hit_in(bank, source->path, &numbers, error);
    for (size_t i = 0; ok && i < numbers.count; i++) {
        uint32_t place = map_get(&trial->places, (uint64_t)numbers.at[i]);
        const Showing *showing = place ? &trial->showings.at[place - 1] : NULL;
        if (showing && (showing->record.hits || showing->gave_up))
            continue;
        Card card = {0};
        ok = bank_get(bank, numbers.at[i], &card, error);
        if (ok && card_is_in_reach(&card, &(Reach){card.problem, trial->tags, .candidates = true}))
            add_use(source, search, card.uid, (Record){0}, (QuoteList){0});
        card_free(&card);
    }
    VEC_FREE(&numbers);
    return ok;
}

bool source_gather(Source *source, Bank *bank, Trial *trial, const State *search, Error *error)
{
    if (!clear_stale(source, bank, trial, search, error))
        return false;
    VEC_EACH(showing, &trial->showings) {
        if (showing->record.hits)
            add_use(source, search, showing->card.uid, showing->record, showing->touches);
        showing->record = (Record){0};
        showing->touches = (QuoteList){0};
    }
    return true;
}

void source_free(Source *source)
{
    VEC_EACH(use, &source->uses)
        quotes_free(&use->touches);
    VEC_FREE(&source->uses);
    arena_free(&source->uids);
    free(source->path);
}
