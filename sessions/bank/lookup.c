#include "sessions/bank/lookup.h"

#include "sessions/bank/inside.h"
#include "sessions/bank/likeness.h"
#include "sessions/bank/meanings.h"
#include "sessions/bank/rulebook.h"

/* Up to FEW cards are each compared with a step; of more, only a shortlist of each kind. */
enum { FEW = 200, SHORTLIST = 32 };

struct Lookup {
    char *path;
    Bank *_Atomic bank; /* NULL until it has been opened */
    atomic_bool interrupted;
    Rulebook rules;
    bool has_rules;
    uint64_t generation; /* of the bank that they were read from */
    Embedder *embedder;  /* or NULL, and then so are the meanings */
    Meanings *meanings;
};

Lookup *lookup_new(const char *path, Endpoint *embedder, const ClientLimits *limits)
{
    Lookup *lookup = NEW(Lookup);
    lookup->path = alloc_string(path);
    lookup->rules.pace = RULEBOOK_USUAL_PACE;
    if (embedder) {
        lookup->embedder = embedder_new(embedder, limits, &lookup->interrupted);
        lookup->meanings = meanings_new(lookup->embedder);
    }
    return lookup;
}

void lookup_free(Lookup *lookup)
{
    if (!lookup)
        return;
    meanings_free(lookup->meanings);
    embedder_free(lookup->embedder);
    rulebook_free(&lookup->rules);
    bank_close(lookup->bank);
    free(lookup->path);
    free(lookup);
}

static void interrupt(void *context)
{
    Lookup *lookup = context;
    lookup->interrupted = true;
    Bank *bank = lookup->bank;
    if (bank)
        bank->interrupted = true;
    if (lookup->embedder)
        embedder_wake(lookup->embedder);
}

static Bank *begin_call(Lookup *lookup, Error *error)
{
    lookup->interrupted = false;
    if (!lookup->bank)
        lookup->bank = bank_open(lookup->path, "", error);
    Bank *bank = lookup->bank;
    if (bank)
        bank->interrupted = lookup->interrupted;
    return bank;
}

/* A call that fails adds nothing. */
static bool end_call(bool ok, CardList *found, size_t count_before)
{
    while (!ok && found->count > count_before)
        card_free(&found->at[--found->count]);
    return ok;
}

static void add_if_in_reach(CardList *found, Card *card, const Reach *reach)
{
    if (card_is_in_reach(card, reach))
        VEC_PUSH(found, *card);
    else
        card_free(card);
}

/* Another process may have changed a card since its number was found. */
static bool add_cards(Bank *bank, const NumberList *numbers, const Reach *reach, CardList *found,
                      Error *error)
{
    if (!bank_enter(bank, error))
        return false;
    Card card;
    VEC_EACH(number, numbers)
        if (bank_read_bare(bank, *number, &card))
            add_if_in_reach(found, &card, reach);
    return bank_leave(bank, error);
}

static void match_keys(Bank *bank, const Reach *reach, const Probe *probe, CardList *found)
{
    uint64_t keys[PROBE_MOST_KEYS];
    size_t count = probe_keys(probe, keys);
    for (size_t i = 0, first; i < count; i++) {
        for (first = 0; keys[first] != keys[i];)
            first++;
        if (first < i)
            continue;
        Row *row = sql_query(bank,
                             "SELECT " CARD_COLUMNS " FROM cards"
                             " WHERE acts > 0 AND exact_key != 0 AND exact_key = ?",
                             INT(keys[i]));
        for (Card card; sql_next(bank, row) && row_card(bank, row, &card);)
            add_if_in_reach(found, &card, reach);
    }
}

/* The rules run afterwards, so that a slow one keeps no writer waiting. */
static bool match_keys_and_load_rules(Lookup *lookup, Bank *bank, const Reach *reach,
                                      const Probe *probe, CardList *found, Error *error)
{
    if (!bank_enter(bank, error))
        return false;
    match_keys(bank, reach, probe, found);
    uint64_t generation = bank_generation(bank);
    if (!lookup->has_rules || generation != lookup->generation)
        lookup->has_rules = rulebook_load(&lookup->rules, bank, error);
    lookup->generation = generation;
    return bank_leave(bank, error) && lookup->has_rules;
}

static void shortlist_examples(Bank *bank, const Reach *reach, const char *text,
                               NumberList *numbers)
{
    NumberList places = {0};
    bank_places(reach, &places);
    VEC_EACH(place, &places)
        sql_list(bank, numbers,
                 "SELECT number FROM cards"
                 " WHERE acts > 0 AND place = ? AND matcher = ? AND acts >= ? LIMIT ?",
                 INT(*place), INT(MATCHER_LIKENESS), INT(bank_least_acts(reach)), INT(FEW + 1));
    VEC_FREE(&places);
    if (numbers->count <= FEW)
        return;
    _Static_assert(MATCHER_LIKENESS == 1, "named by number below");
    numbers->count = 0;
    likeness_shortlist(bank,
                       &(Likeness){text, "matcher = 1", reach, SHORTLIST, .of_each_kind = true},
                       numbers, &(Error){0});
}

static bool likest_by_words(Bank *bank, const Reach *reach, const char *text, NumberList *numbers,
                            Error *error)
{
    if (!bank_enter(bank, error))
        return false;
    NumberList shortlist = {0};
    shortlist_examples(bank, reach, text, &shortlist);
    WordSet step = {0}, example = {0};
    words_collect(&step, text);
    struct {
        int64_t number;
        double likeness;
    } best[KIND_COUNT] = {0};
    Card card;
    VEC_EACH(number, &shortlist) {
        if (!bank_read_bare(bank, *number, &card))
            continue;
        words_collect(&example, card_example(&card));
        double likeness = words_likeness(&step, &example);
        if (likeness > best[card.kind].likeness) {
            best[card.kind].number = *number;
            best[card.kind].likeness = likeness;
        }
        card_free(&card);
    }
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        if (best[kind].likeness >= ALIKE)
            VEC_PUSH(numbers, best[kind].number);
    VEC_FREE(&shortlist);
    VEC_FREE(&step);
    VEC_FREE(&example);
    return bank_leave(bank, error);
}

static bool match_likeness(Lookup *lookup, Bank *bank, const Reach *reach, const char *text,
                           CardList *found, Error *error)
{
    NumberList numbers = {0};
    bool ok = lookup->meanings
                  ? meanings_likest(lookup->meanings, bank, reach, text, &numbers, error)
                  : likest_by_words(bank, reach, text, &numbers, error);
    ok = ok && add_cards(bank, &numbers, reach, found, error);
    VEC_FREE(&numbers);
    return ok;
}

/* The rules come last: one is reported as spent only once, so nothing may fail after that. */
static bool match(void *context, const Reach *reach, const Probe *probe, bool likeness,
                  CardList *found, CardList *spent, Error *error)
{
    Lookup *lookup = context;
    size_t count = found->count;
    Bank *bank = begin_call(lookup, error);
    bool ok = bank && match_keys_and_load_rules(lookup, bank, reach, probe, found, error) &&
              (!likeness || match_likeness(lookup, bank, reach, probe->text, found, error)) &&
              rulebook_match(&lookup->rules, reach, probe->text, &lookup->interrupted, found, spent,
                             error);
    return end_call(ok, found, count);
}

static int compare_newest(const void *a, const void *b)
{
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x < y) - (x > y);
}

static void add_number_once(NumberList *numbers, int64_t number)
{
    VEC_EACH(other, numbers)
        if (*other == number)
            return;
    VEC_PUSH(numbers, number);
}

/* Adds the cues at some places, which `like` must describe, until there are as many as it asks. */
static void add_cues(Bank *bank, const int64_t *places, size_t count, Likeness like,
                     NumberList *numbers)
{
    size_t most = like.most;
    like.most -= numbers->count;
    NumberList newest = {0};
    for (size_t i = 0; i < count; i++)
        sql_list(bank, &newest,
                 "SELECT number FROM cards INDEXED BY cues_by_place WHERE acts > 0 AND cue = 1"
                 " AND place = ? AND acts >= ? ORDER BY number DESC LIMIT ?",
                 INT(places[i]), INT(bank_least_acts(like.reach)), INT(like.most));
    if (newest.count > 1) {
        likeness_shortlist(bank, &like, numbers, &(Error){0});
        qsort(newest.at, newest.count, sizeof *newest.at, compare_newest);
    }
    for (size_t i = 0; i < newest.count && numbers->count < most; i++)
        add_number_once(numbers, newest.at[i]);
    VEC_FREE(&newest);
}

static bool cues_by_words(Bank *bank, const Reach *reach, const char *text, size_t most,
                          NumberList *numbers, Error *error)
{
    if (!bank_enter(bank, error))
        return false;
    NumberList places = {0};
    bank_places(reach, &places);
    size_t own = reach->problem != NULL;
    add_cues(bank, places.at, own,
             (Likeness){text, "cue = 1 AND scope = '" SCOPE_PROBLEM "'", reach, most}, numbers);
    add_cues(bank, places.at + own, places.count - own,
             (Likeness){text, "cue = 1 AND scope != '" SCOPE_PROBLEM "'", reach, most}, numbers);
    VEC_FREE(&places);
    return bank_leave(bank, error);
}

static bool cues(void *context, const Reach *reach, const char *text, size_t most, CardList *found,
                 Error *error)
{
    Lookup *lookup = context;
    size_t count = found->count;
    NumberList numbers = {0};
    Bank *bank = begin_call(lookup, error);
    bool ok =
        bank && (lookup->meanings && most
                     ? meanings_cues(lookup->meanings, bank, reach, text, most, &numbers, error)
                     : cues_by_words(bank, reach, text, most, &numbers, error));
    ok = ok && add_cards(bank, &numbers, reach, found, error);
    VEC_FREE(&numbers);
    return end_call(ok, found, count);
}

Shelf lookup_shelf(Lookup *lookup)
{
    return (Shelf){match, cues, interrupt, lookup};
}
