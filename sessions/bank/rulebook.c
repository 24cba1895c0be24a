#include "sessions/bank/rulebook.h"

#include "search/base/hash.h"
#include "search/base/map.h"
#include "search/base/utf8.h"
#include "sessions/bank/inside.h"

#include <string.h>
#include <time.h>

typedef struct Rule {
    char *skeleton;   /* of a phrase; else NULL */
    Pattern *pattern; /* NULL until it is first needed */
    bool retired, reported;
    Card card;
} Rule;

/* The ASCII letters and digits alone, in lower case. A phrase can match a text only if the text's
 * skeleton holds its own, which is far quicker to tell than compiling and running it. */
static char *skeleton_of(const char *text)
{
    enum { KELVIN = 0x212A, LONG_S = 0x17F }; /* to a pattern, these are cases of k and s */
    Text skeleton = {0};
    for (uint32_t c; (c = utf8_next(&text));) {
        c = c == KELVIN ? 'k' : c == LONG_S ? 's' : c;
        if (c < 0x80 && (is_letter((char)c) || is_digit((char)c)))
            text_add_char(&skeleton, to_lower((char)c));
    }
    return text_take(&skeleton);
}

static uint64_t identity_of(const Card *card)
{
    uint64_t key = hash_mix(hash_string(card->match), card->matcher);
    return hash_mix(key, (uint64_t)card->number);
}

static void inherit(Rulebook *heirs, Rulebook *old)
{
    Map places = {0}; /* from 1 */
    VEC_EACH(rule, &old->list)
        if (rule->pattern || rule->retired)
            map_put(&places, identity_of(&rule->card), (uint32_t)(rule - old->list.at + 1));
    VEC_EACH(heir, &heirs->list) {
        uint32_t place = map_get(&places, identity_of(&heir->card));
        if (!place)
            continue;
        Rule *rule = &old->list.at[place - 1];
        *heir = (Rule){heir->skeleton, rule->pattern, rule->retired, rule->reported, heir->card};
        rule->pattern = NULL;
    }
    map_free(&places);
}

bool rulebook_load(Rulebook *rules, Bank *bank, Error *error)
{
    if (!bank_enter(bank, error))
        return false;
    Rulebook fresh = {.pace = rules->pace, .has_news = rules->has_news};
    Row *row = sql_query(bank,
                         "SELECT " CARD_COLUMNS " FROM cards INDEXED BY cards_by_matcher"
                         " WHERE acts > 0 AND matcher IN (?, ?) AND sought IS NOT NULL",
                         INT(MATCHER_PHRASE), INT(MATCHER_REGEX));
    for (Card card; sql_next(bank, row) && row_card(bank, row, &card);) {
        char *skeleton = card.matcher == MATCHER_PHRASE ? skeleton_of(card.match) : NULL;
        VEC_PUSH(&fresh.list, (Rule){skeleton, .card = card});
    }
    if (!bank_leave(bank, error)) {
        rulebook_free(&fresh);
        return false;
    }
    inherit(&fresh, rules);
    rulebook_free(rules);
    *rules = fresh;
    return true;
}

void rulebook_free(Rulebook *rules)
{
    VEC_EACH(rule, &rules->list) {
        free(rule->skeleton);
        pattern_free(rule->pattern);
        card_free(&rule->card);
    }
    VEC_FREE(&rules->list);
}

/* This thread's own time, so that no rule is retired because the machine was busy or asleep. */
static int64_t work_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

static void retire(Rulebook *rules, Rule *rule)
{
    rule->retired = rules->has_news = true;
    pattern_free(rule->pattern);
    rule->pattern = NULL;
}

/* A phrase cannot backtrack, so it is never hurried. */
static PatternResult run_rule(Rule *rule, const char *text, RulePace pace, int64_t elapsed)
{
    if (!rule->skeleton && elapsed >= pace.most)
        return PATTERN_GAVE_UP;
    if (!rule->pattern)
        rule->pattern = rule_compile(rule->card.matcher, rule->card.match, &(Error){0});
    if (!rule->pattern)
        return PATTERN_GAVE_UP;
    return rule->skeleton || elapsed < pace.calm
               ? pattern_match(rule->pattern, text)
               : pattern_match_within(rule->pattern, text, pace.brief);
}

static void report_retired(Rulebook *rules, CardList *spent)
{
    VEC_EACH(rule, &rules->list) {
        if (rule->retired && !rule->reported)
            VEC_PUSH(spent, card_copy(&rule->card));
        rule->reported = rule->retired;
    }
    rules->has_news = false;
}

bool rulebook_match(Rulebook *rules, const Reach *reach, const char *text, const atomic_bool *stop,
                    CardList *found, CardList *spent, Error *error)
{
    if (!rules->list.count)
        return true;
    char *skeleton = skeleton_of(text);
    VEC(Rule *) costly = {0};
    int64_t began = work_ms(), elapsed = 0;
    for (size_t i = 0; i < rules->list.count && !*stop; i++) {
        Rule *rule = &rules->list.at[i];
        if (rule->retired || (rule->skeleton && !strstr(skeleton, rule->skeleton)) ||
            !card_is_in_reach(&rule->card, reach))
            continue;
        int64_t before = elapsed;
        PatternResult result = run_rule(rule, text, rules->pace, elapsed);
        elapsed = work_ms() - began;
        if (result == PATTERN_MATCHES)
            VEC_PUSH(found, card_copy(&rule->card));
        else if (result == PATTERN_GAVE_UP)
            retire(rules, rule);
        else if (!rule->skeleton && elapsed - before > rules->pace.brief)
            VEC_PUSH(&costly, rule);
    }
    /* Those that used up the calm would do so again at every step. */
    for (size_t i = 0; i < costly.count && elapsed >= rules->pace.calm; i++)
        retire(rules, costly.at[i]);
    VEC_FREE(&costly);
    free(skeleton);
    if (*stop)
        return fail(error, "interrupted while trying the bank's rules");
    if (rules->has_news)
        report_retired(rules, spent);
    return true;
}
