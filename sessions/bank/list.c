/* Counts, selections and the review queue. Each reads indexes alone, and never the rows. */
#include "search/base/words.h"
#include "sessions/bank/file.h"
#include "sessions/bank/store.h"

#include <string.h>

/* Parts of queries on the index of traits. */
#define IN_USE "standing = 0 AND status <= 2"
#define RIVALS "standing = 3"
#define CANDIDATES "standing = 0 AND status = 0"
#define DOUBTED "standing = 0 AND status = 1 AND doubt > 0"

bool bank_census(Bank *bank, const Reach *reach, Census *census, Error *error)
{
    *census = (Census){0};
    if (!bank_enter(bank, error))
        return false;
    census->entries = sql_run(bank, "SELECT count(*) FROM cards WHERE " IN_USE);
    census->to_review = sql_run(bank, "SELECT count(*) FROM cards WHERE " RIVALS) +
                        sql_run(bank, "SELECT count(*) FROM cards WHERE " CANDIDATES) +
                        sql_run(bank, "SELECT count(*) FROM cards WHERE " DOUBTED);
    NumberList places = {0};
    if (reach)
        bank_places(reach, &places);
    VEC_EACH(place, &places) {
        for (int matcher = MATCHER_NONE; matcher <= MATCHER_REGEX; matcher++) {
            int64_t count = sql_run(bank,
                                    "SELECT count(*) FROM cards INDEXED BY cards_by_matcher"
                                    " WHERE place = ? AND matcher = ? AND acts >= ? AND acts > 0",
                                    INT(*place), INT(matcher), INT(bank_least_acts(reach)));
            census->in_reach += count;
            census->exact_or_rules += matcher > MATCHER_LIKENESS ? count : 0;
        }
    }
    VEC_FREE(&places);
    return bank_leave(bank, error);
}

/* A selection is a sieve: each test promotes the cards that have passed all before it. */
typedef struct {
    uint8_t *passed; /* how many tests, by number */
    int64_t most;    /* the greatest number */
    uint8_t tests;
} Sieve;

static bool has_passed(const Sieve *sieve, int64_t number)
{
    return number > 0 && number <= sieve->most && sieve->passed[number] == sieve->tests;
}

static void promote(Bank *bank, Sieve *sieve, Row *row)
{
    while (sql_next(bank, row)) {
        int64_t number = row_integer(row, 0);
        if (has_passed(sieve, number))
            sieve->passed[number]++;
    }
}

#define TRAITS "standing, status, doubt, kind, origin, matcher, effect"
enum { STANDING, STATUS, DOUBT, KIND, ORIGIN, MATCHER, EFFECT, TRAIT_COUNT };

static bool has_traits(const Selection *selection, const int64_t traits[TRAIT_COUNT])
{
    unsigned listed = 1U << STANDING_OWN | 1U << STANDING_UNMADE;
    unsigned in_use = 1U << STATUS_CANDIDATE | 1U << STATUS_CONFIRMED | 1U << STATUS_MUTED;
    const unsigned sets[] = {
        listed | (selection->doubts ? 1U << STANDING_RIVAL : 0),
        selection->statuses || traits[STANDING] == STANDING_RIVAL ? selection->statuses : in_use,
        selection->doubts,
        selection->kinds,
        selection->origins,
        selection->matchers,
        selection->effects,
    };
    for (int i = 0; i < TRAIT_COUNT; i++)
        if (sets[i] && !(sets[i] >> traits[i] & 1))
            return false;
    return true;
}

/* Cards have few combinations of traits, so each is judged once, and its run of the index is taken
 * or skipped whole. */
static void sift_by_traits(Bank *bank, Sieve *sieve, const Selection *selection)
{
    int64_t at[TRAIT_COUNT] = {0};
#define AT INT(at[0]), INT(at[1]), INT(at[2]), INT(at[3]), INT(at[4]), INT(at[5]), INT(at[6])
#define WITH_TRAITS "SELECT number FROM cards WHERE (" TRAITS ") = (?, ?, ?, ?, ?, ?, ?)"
    for (int runs = 0; runs < 1 << 16; runs++, at[EFFECT]++) { /* a garbled index could go round */
        Row *row = sql_query(bank,
                             "SELECT " TRAITS " FROM cards WHERE (" TRAITS ")"
                             " >= (?, ?, ?, ?, ?, ?, ?) ORDER BY " TRAITS " LIMIT 1",
                             AT);
        if (!sql_next(bank, row))
            break;
        for (int i = 0; i < TRAIT_COUNT; i++)
            at[i] = row_at_most(bank, row, i, MATCHER_REGEX);
        if (!has_traits(selection, at))
            continue;
        if (selection->author)
            row = sql_query(bank, WITH_TRAITS " AND scope = ifnull(?, scope) AND author = ?", AT,
                            STR(selection->scope), STR(selection->author));
        else if (selection->scope)
            row = sql_query(bank, WITH_TRAITS " AND scope = ?", AT, STR(selection->scope));
        else
            row = sql_query(bank, WITH_TRAITS, AT);
        promote(bank, sieve, row);
    }
    sieve->tests++;
}

/* Adds a word to a query of the index. Returns whether the index can judge it alone, which it
 * cannot if there is a sign in it, as in "48/2". */
static bool add_prefix(Text *query, const char *word)
{
    size_t start = query->length, indexed = 0;
    text_add(query, " \"");
    for (const char *at = word; *at; at++) {
        indexed += is_wordy(*at);
        text_add_bytes(query, is_wordy(*at) ? at : " ", 1);
    }
    text_add(query, "\"*");
    if (!indexed)
        text_truncate(query, start);
    return indexed == strlen(word);
}

static void sift_by_reading(Bank *bank, Sieve *sieve, const Selection *selection)
{
    for (int64_t number = 1; number <= sieve->most; number++) {
        Card card;
        if (has_passed(sieve, number) && bank_read_bare(bank, number, &card)) {
            sieve->passed[number] += selection_passes(selection, &card);
            card_free(&card);
        }
    }
    sieve->tests++;
}

static void sift_by_words(Bank *bank, Sieve *sieve, const Selection *selection)
{
    Text query = {0};
    bool judged = true;
    VEC_EACH(word, &selection->words)
        judged &= add_prefix(&query, *word);
    if (query.length) {
        promote(bank, sieve,
                sql_query(bank, "SELECT rowid FROM words WHERE words MATCH ?", STR(query.data)));
        sieve->tests++;
    }
    if (!judged)
        sift_by_reading(bank, sieve, selection);
    text_free(&query);
}

static void add_in_order(Bank *bank, const Sieve *sieve, Sort sort, NumberList *numbers)
{
    static const char *const orders[] = {
        [SORT_HITS] = "SELECT number FROM cards ORDER BY hits DESC, number",
        [SORT_SEEN] = "SELECT number FROM cards ORDER BY seen DESC, number",
        [SORT_RIGHT] = "SELECT number FROM cards ORDER BY on_right DESC, number",
        [SORT_CHANGED] = "SELECT number FROM cards ORDER BY changed DESC, number DESC",
        [SORT_TEXT] = "SELECT number FROM cards ORDER BY lesson COLLATE NOCASE, number",
    };
    if (sort == SORT_ID) {
        for (int64_t number = 1; number <= sieve->most; number++)
            if (has_passed(sieve, number))
                VEC_PUSH(numbers, number);
        return;
    }
    for (Row *row = sql_query(bank, orders[sort]); sql_next(bank, row);)
        if (has_passed(sieve, row_integer(row, 0)))
            VEC_PUSH(numbers, row_integer(row, 0));
}

bool bank_select(Bank *bank, const Selection *selection, NumberList *numbers, Error *error)
{
    if (!bank_enter(bank, error))
        return false;
    Sieve sieve = {.most = sql_run(bank, "SELECT max(number) FROM cards")};
    /* No row is ever removed, and each takes more than a byte. */
    if (sieve.most < 0 || sieve.most > bank_file_size(bank)) {
        bank_damaged(bank, "an entry's number is out of range");
        return bank_leave(bank, error);
    }
    sieve.passed = alloc_zeroed((size_t)sieve.most + 1, 1);
    sift_by_traits(bank, &sieve, selection);
    sift_by_words(bank, &sieve, selection);
    add_in_order(bank, &sieve, selection->sort, numbers);
    free(sieve.passed);
    return bank_leave(bank, error);
}

/* A run of candidates in a list. */
typedef struct {
    int64_t group, seen;
    size_t start, count;
} Group;

static int compare_groups(const void *first, const void *second)
{
    const Group *a = first, *b = second;
    if (a->seen != b->seen)
        return a->seen > b->seen ? -1 : 1;
    return (a->group > b->group) - (a->group < b->group);
}

/* One that was written by hand was seen once, by whoever wrote it. */
static int64_t times_seen(Row *row)
{
    int64_t seen = within_limits(row_integer(row, 1));
    return MAX_OF(seen, 1);
}

#define GROUPED "SELECT number, seen, cluster FROM cards INDEXED BY candidates WHERE acts = 1"

static void add_candidates(Bank *bank, NumberList *numbers)
{
    NumberList members = {0};
    VEC(Group) groups = {0};
    Row *row = sql_query(bank, GROUPED " ORDER BY cluster, seen DESC, number");
    while (sql_next(bank, row)) {
        if (!groups.count || groups.at[groups.count - 1].group != row_integer(row, 2))
            VEC_PUSH(&groups, (Group){row_integer(row, 2), .start = members.count});
        Group *group = &groups.at[groups.count - 1];
        group->seen = within_limits(group->seen + times_seen(row));
        group->count++;
        VEC_PUSH(&members, row_integer(row, 0));
    }
    if (groups.count)
        qsort(groups.at, groups.count, sizeof *groups.at, compare_groups);
    VEC_EACH(group, &groups)
        for (size_t i = 0; i < group->count; i++)
            VEC_PUSH(numbers, members.at[group->start + i]);
    VEC_FREE(&groups);
    VEC_FREE(&members);
}

bool bank_queue(Bank *bank, NumberList *numbers, Error *error)
{
    if (!bank_enter(bank, error))
        return false;
    sql_list(bank, numbers, "SELECT number FROM cards WHERE " RIVALS " ORDER BY +number");
    add_candidates(bank, numbers);
    sql_list(bank, numbers, "SELECT number FROM cards WHERE " DOUBTED " ORDER BY +number");
    return bank_leave(bank, error);
}

bool bank_group(Bank *bank, int64_t group, NumberList *numbers, int64_t *seen, Error *error)
{
    *seen = 0;
    if (!bank_enter(bank, error))
        return false;
    Row *row = sql_query(bank, GROUPED " AND cluster = ? ORDER BY seen DESC, number", INT(group));
    while (sql_next(bank, row)) {
        VEC_PUSH(numbers, row_integer(row, 0));
        *seen = within_limits(*seen + times_seen(row));
    }
    return bank_leave(bank, error);
}
