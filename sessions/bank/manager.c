/* The manager's part in each change: it groups candidates, and raises and drops doubts. */
#include "search/base/hash.h"
#include "sessions/bank/likeness.h"
#include "sessions/bank/store.h"

#define NEARLY_THE_SAME 0.8

enum {
    SHORTLIST = 12,
    LEAST_MISFIRES = 3,
    MISFIRES_ONE_IN = 5,

    /* A search by likeness costs about as much as the bank has cards, up to its budget of postings.
     * Once a batch has spent its share, only marks that are equal are noticed. */
    SEARCH_BUDGET = 2000,
    EFFORT_LIMIT = 2000000,
};

static uint64_t hash_words(uint64_t hash, const char *text)
{
    WordSet words = {0};
    words_collect(&words, text);
    VEC_EACH(word, &words)
        hash = hash_mix(hash, *word);
    VEC_FREE(&words);
    return hash;
}

static uint64_t claim_of(const Card *card)
{
    if (card->matcher == MATCHER_PHRASE)
        return hash_mix(MATCHER_PHRASE, words_caseless_key(card->match));
    if (card->matcher == MATCHER_REGEX)
        return hash_mix_string(MATCHER_REGEX, card->match);
    return card_exact_key(card);
}

Marks manager_marks(const Card *card)
{
    char *plain = words_without_numbers(card->text);
    Marks marks = {claim_of(card), hash_words(0, card->text), hash_words(card->kind, plain)};
    free(plain);
    return marks;
}

static double likeness_of(const char *a, const char *b)
{
    WordSet first = {0}, second = {0};
    words_collect(&first, a);
    words_collect(&second, b);
    double likeness = words_likeness(&first, &second);
    VEC_FREE(&first);
    VEC_FREE(&second);
    return likeness;
}

static void add_likely(Bank *bank, const char *text, const char *condition, NumberList *numbers)
{
    if (bank->effort >= EFFORT_LIMIT)
        return;
    int64_t cards = sql_run(bank, "SELECT max(number) FROM cards");
    bank->effort += MIN_OF(cards, SEARCH_BUDGET);
    Error fault; /* it is the bank's, and sticks */
    Likeness likeness = {text, condition, .most = SHORTLIST, .budget = SEARCH_BUDGET};
    likeness_shortlist(bank, &likeness, numbers, &fault);
}

/* Groups */

static int64_t likest_group(Bank *bank, const Card *card)
{
    static const char *const of_kind[] = {"acts = 1 AND kind = 0", "acts = 1 AND kind = 1"};
    char *plain = words_without_numbers(card->text);
    NumberList numbers = {0};
    add_likely(bank, plain, of_kind[card->kind], &numbers);
    int64_t group = 0;
    double best = 0;
    VEC_EACH(number, &numbers) {
        Card other;
        if (*number == card->number || !bank_read_bare(bank, *number, &other))
            continue;
        char *theirs = words_without_numbers(other.text);
        double likeness = likeness_of(plain, theirs);
        if (likeness >= ALIKE && likeness > best) {
            best = likeness;
            group = other.group;
        }
        free(theirs);
        card_free(&other);
    }
    VEC_FREE(&numbers);
    free(plain);
    return group;
}

static int64_t group_for(Bank *bank, const Stored *was, const Card *card)
{
    if (was && was->card.group && was->card.kind == card->kind &&
        string_equal(was->card.text, card->text))
        return was->card.group;
    int64_t group = sql_run(
        bank, "SELECT cluster FROM cards WHERE acts = 1 AND shape = ? AND number != ? LIMIT 1",
        INT(manager_marks(card).shape), INT(card->number));
    if (!group)
        group = likest_group(bank, card);
    if (group)
        return group;
    int64_t last = sql_run(bank, "SELECT max(cluster) FROM cards WHERE acts = 1");
    return MAX_OF(card->number, within_limits(last) + 1);
}

/* Conflicts */

/* Two problems are never in one search; and two tags are how a person keeps cards apart. */
static bool scopes_meet(const Card *a, const Card *b)
{
    return bank_place_of(a) == bank_place_of(b) || string_equal(a->scope, SCOPE_ALL) ||
           string_equal(b->scope, SCOPE_ALL) ||
           string_equal(a->scope, SCOPE_PROBLEM) != string_equal(b->scope, SCOPE_PROBLEM);
}

static const char *example_of(const Card *card)
{
    return card->matcher == MATCHER_LIKENESS ? card_example(card) : card->text;
}

static bool in_conflict(const Card *a, const Card *b)
{
    return a->kind != b->kind && scopes_meet(a, b) &&
           ((claim_of(a) && claim_of(a) == claim_of(b)) ||
            likeness_of(a->text, b->text) >= NEARLY_THE_SAME ||
            likeness_of(example_of(a), example_of(b)) >= NEARLY_THE_SAME);
}

static Kind opposite_of(const Card *card)
{
    return card->kind == KIND_FALLACY ? KIND_HEURISTIC : KIND_FALLACY;
}

#define MARKED(mark)                                                        \
    "SELECT number FROM cards WHERE acts > 0 AND " mark " = ? AND kind = ?" \
    " AND place BETWEEN ? AND ? LIMIT ?"

/* If more cards have the mark than are worth reading, those of the card's place and of all places
 * are still among them. */
static void add_marked(Bank *bank, const char *sql, uint64_t mark, const Card *card,
                       NumberList *numbers)
{
    size_t before = numbers->count;
    int64_t own = bank_place_of(card), all = bank_place_of(&(Card){.scope = SCOPE_ALL});
    const int64_t places[][2] = {{INT64_MIN, INT64_MAX}, {own, own}, {all, all}};
    for (size_t i = 0; i < COUNT_OF(places) && (!i || numbers->count >= before + SHORTLIST); i++)
        sql_list(bank, numbers, sql, INT(mark), INT(opposite_of(card)), INT(places[i][0]),
                 INT(places[i][1]), INT(SHORTLIST));
}

/* One seek for each case, since IN would build a table every time. */
static bool has_any(Bank *bank, Kind kind)
{
    for (int doubt = DOUBT_NONE; doubt <= DOUBT_MISFIRES; doubt++)
        for (int status = STATUS_CANDIDATE; status <= STATUS_CONFIRMED; status++)
            if (sql_run(bank,
                        "SELECT 1 FROM cards WHERE standing = 0 AND status = ? AND doubt = ?"
                        " AND kind = ? LIMIT 1",
                        INT(status), INT(doubt), INT(kind)))
                return true;
    return false;
}

static void add_suspects(Bank *bank, const Card *card, NumberList *numbers)
{
    static const char *const of_kind[] = {"acts > 0 AND kind = 0", "acts > 0 AND kind = 1"};
    Kind opposite = opposite_of(card);
    if (!has_any(bank, opposite))
        return;
    Marks marks = manager_marks(card);
    if (marks.claim)
        add_marked(bank, MARKED("claim != 0 AND claim"), marks.claim, card, numbers);
    add_marked(bank, MARKED("wording"), marks.wording, card, numbers);
    add_likely(bank, card->text, of_kind[opposite], numbers);
    if (!string_equal(example_of(card), card->text))
        add_likely(bank, example_of(card), of_kind[opposite], numbers);
}

/* Puts in doubt the cards that are in conflict with this one. Returns one of them, or 0. */
static int64_t find_conflict(Bank *bank, const Card *card, int64_t excused)
{
    NumberList suspects = {0};
    add_suspects(bank, card, &suspects);
    int64_t found = 0;
    VEC_EACH(number, &suspects) {
        Card other;
        if (*number == card->number || !bank_read_bare(bank, *number, &other))
            continue;
        if (in_conflict(card, &other)) {
            found = !found && *number > excused ? *number : found;
            sql_run(bank,
                    "UPDATE cards SET doubt = ?3, other = ?2"
                    " WHERE number = ?1 AND doubt != ?3 AND excused < ?2",
                    INT(*number), INT(card->number), INT(DOUBT_CONFLICT));
        }
        card_free(&other);
    }
    VEC_FREE(&suspects);
    return found;
}

/* Doubts */

int64_t manager_misfires(const Card *card)
{
    return card->kind == KIND_FALLACY ? card->record.right : card->record.wrong;
}

static Doubt doubt_of(const Stored *stored)
{
    const Card *card = &stored->card;
    if (card->other)
        return DOUBT_CONFLICT;
    int64_t misfires = within_limits(manager_misfires(card));
    int64_t judged = within_limits(card->record.right) + within_limits(card->record.wrong);
    bool often = misfires >= LEAST_MISFIRES && misfires * MISFIRES_ONE_IN >= judged;
    return store_acts(stored) && often && misfires / 2 >= stored->remarks.rested ? DOUBT_MISFIRES
                                                                                 : DOUBT_NONE;
}

static void review(Bank *bank, int64_t number, bool conflicts)
{
    Stored stored;
    if (!store_read(bank, number, &stored))
        return;
    if (conflicts)
        stored.card.other = find_conflict(bank, &stored.card, stored.remarks.excused);
    sql_run(bank, "UPDATE cards SET doubt = ?, other = ? WHERE number = ?", INT(doubt_of(&stored)),
            INT(stored.card.other), INT(number));
    card_free(&stored.card);
}

void manager_weigh(Bank *bank, int64_t number)
{
    review(bank, number, false);
}

static bool is_news(const Stored *was, const Stored *now)
{
    return !was || card_digest(&was->card) != card_digest(&now->card) ||
           was->remarks.excused != now->remarks.excused || store_acts(was) != store_acts(now);
}

void manager_before(Bank *bank, const Stored *was, Stored *now)
{
    Card *card = &now->card;
    card->group = store_acts(now) == ACTS_AS_CANDIDATE ? group_for(bank, was, card) : 0;
    if (now->remarks.standing == STANDING_RIVAL) {
        card->doubt = DOUBT_RIVAL;
        return;
    }
    if (!store_acts(now))
        card->other = 0;
    else if (is_news(was, now))
        card->other = find_conflict(bank, card, now->remarks.excused);
    else /* from its row, since the change of another card may have reached it meanwhile */
        card->other = sql_run(bank, "SELECT other FROM cards WHERE number = ?", INT(card->number));
    card->doubt = doubt_of(now);
}

void manager_after(Bank *bank, const Stored *was, const Stored *now)
{
    if (!was || !is_news(was, now))
        return;
    NumberList accused = {0};
    sql_list(bank, &accused,
             "SELECT number FROM cards WHERE other = ? AND other != 0 AND +doubt = ?",
             INT(now->card.number), INT(DOUBT_CONFLICT));
    VEC_EACH(number, &accused) {
        Card other;
        if (!bank_read_bare(bank, *number, &other))
            continue;
        if (!store_acts(now) || !in_conflict(&other, &now->card))
            review(bank, *number, true);
        card_free(&other);
    }
    VEC_FREE(&accused);
}
