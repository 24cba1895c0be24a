#include "sessions/bank/likeness.h"

#include "sessions/bank/inside.h"
#include "sessions/bank/terms.h"

#include <inttypes.h>

/* So many of the best by the rarest words are scored again on all the words. */
enum { FINALISTS = 200 };

typedef struct {
    int64_t number;
    bool apart; /* it is a fallacy, and the kinds are counted apart */
    char *text;
    double score;
} Finalist;

typedef VEC(Finalist) FinalistList;

/* Gives a card's kind and words, if it meets the conditions. The caller finalises it. */
static Row *prepare_filter(Bank *bank, const Likeness *likeness)
{
    Text sql = {0};
    text_addf(&sql,
              "SELECT kind = %d, lesson || ' ' || coalesce(sought, '')"
              " FROM cards WHERE number = ? AND (%s)",
              KIND_FALLACY, likeness->condition ? likeness->condition : "1");
    if (likeness->reach) {
        NumberList places = {0};
        bank_places(likeness->reach, &places);
        text_addf(&sql, " AND acts >= %d AND place IN (", bank_least_acts(likeness->reach));
        VEC_EACH(place, &places)
            text_addf(&sql, "%s%" PRId64, place == places.at ? "" : ", ", *place);
        text_add(&sql, ")");
        VEC_FREE(&places);
    }
    Row *filter = NULL;
    int code = sqlite3_prepare_v2(bank->db, sql.data, -1, &filter, NULL);
    if (code != SQLITE_OK)
        bank_fault(bank, code);
    text_free(&sql);
    return filter;
}

/* Ranking first and filtering as far as need be is far cheaper than a join. */
static void find_finalists(Bank *bank, const char *query, const Likeness *likeness,
                           FinalistList *finalists)
{
    size_t most = MAX_OF(likeness->most, FINALISTS);
    size_t room[2] = {most, likeness->of_each_kind ? most : 0};
    Row *filter = prepare_filter(bank, likeness);
    Row *ranked = sql_query(
        bank, "SELECT rowid FROM words WHERE words MATCH ? ORDER BY bm25(words), rowid DESC",
        STR(query));
    while ((room[0] || room[1]) && sql_next(bank, ranked)) {
        int64_t number = row_integer(ranked, 0);
        sqlite3_reset(filter);
        sqlite3_bind_int64(filter, 1, number);
        if (!sql_next(bank, filter))
            continue;
        bool apart = likeness->of_each_kind && row_integer(filter, 0);
        if (room[apart]) {
            room[apart]--;
            VEC_PUSH(finalists, (Finalist){number, apart, alloc_string(row_text(filter, 1))});
        }
    }
    sqlite3_finalize(filter);
}

/* The best first, and of equals the newest. */
static int compare_finalists(const void *a, const void *b)
{
    const Finalist *x = a, *y = b;
    if (x->score != y->score)
        return x->score > y->score ? -1 : 1;
    return (x->number < y->number) - (x->number > y->number);
}

/* The finalists' mean length stands in for that of all the cards. */
static void rank_finalists(FinalistList *finalists, const Terms *terms)
{
    double usual = 0;
    VEC_EACH(finalist, finalists)
        usual += (double)terms_length(finalist->text) / (double)finalists->count;
    VEC_EACH(finalist, finalists)
        finalist->score = terms_score(terms, finalist->text,
                                      (double)terms_length(finalist->text) / MAX_OF(usual, 1));
    if (finalists->count)
        qsort(finalists->at, finalists->count, sizeof *finalists->at, compare_finalists);
}

bool likeness_shortlist(Bank *bank, const Likeness *likeness, NumberList *numbers, Error *error)
{
    if (!bank_enter(bank, error))
        return false;
    int64_t budget = likeness->budget ? likeness->budget : LIKENESS_BUDGET;
    Terms terms = terms_of(bank, likeness->text, budget);
    Text query = {0};
    FinalistList finalists = {0};
    terms_ask(&terms, budget, &query);
    if (query.length)
        find_finalists(bank, query.data, likeness, &finalists);
    rank_finalists(&finalists, &terms);

    size_t taken[2] = {0};
    VEC_EACH(finalist, &finalists) {
        if (taken[finalist->apart]++ < likeness->most)
            VEC_PUSH(numbers, finalist->number);
        free(finalist->text);
    }
    VEC_FREE(&finalists);
    text_free(&query);
    terms_free(&terms);
    return bank_leave(bank, error);
}
