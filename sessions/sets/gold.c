/* The right answer of a row of a set. */
#include "sessions/sets/inside.h"

#include "search/answers/answer.h"
#include "search/answers/narrow.h"
#include "sessions/import/value.h"

#include <string.h>

#define DIGITS "0123456789"

enum { QUOTED_BYTES = 60 };

const cJSON *set_gold_field(const SetReader *reader, const cJSON *row, const Posed *posed)
{
    if (reader->names[SET_GOLD])
        return value_first(row, NAMES(reader->names[SET_GOLD]));
    const cJSON *gold = value_first(
        row, NAMES("gold", "gold_answer", "gt", "ground_truth", "ground_truth_answer",
                   "expected_answer", "correct_answer", "target", "answer", "final_answer"));
    /* Elsewhere these may judge a solution, or name a topic. */
    if (!gold && (posed->kind == PROBLEM_CLAIM || posed->choices.texts.count))
        gold =
            value_first(row, NAMES("answerKey", "answer_key", "answer_index", "label", "correct"));
    return gold ? gold : value_at(row, "solution");
}

/* A table spells the number 51 as 51.0. */
static void drop_zero_fraction(char *number)
{
    char *digits = number + (*number == '-'), *point = digits + strspn(digits, DIGITS);
    if (point > digits && *point == '.' && point[1] && !point[1 + strspn(point + 1, "0")])
        *point = '\0';
}

/* 2,5 or 1.234,5 or 1 234,5, whose space may be one that does not break. */
static bool may_have_decimal_comma(const char *number)
{
    const char *comma = number + strspn(number, DIGITS "-. \u00A0\u202F");
    return comma > number && *comma == ',' && comma[1] && !comma[1 + strspn(comma + 1, DIGITS)];
}

/* A worked solution stands for the answer that it ends with. */
static bool grade_plain(const SetReader *reader, const char *given, SetItem *item, Error *error)
{
    if (reader->semicolons && may_have_decimal_comma(given))
        return fail(error,
                    "the gold `%.*s` may have a decimal comma; write a number as 1234.5, and a "
                    "list as 1, 2",
                    QUOTED_BYTES, given);
    Text gold = {0};
    if (!answer_declared(given, &gold))
        text_add(&gold, given);
    item->gold = text_take(&gold);
    drop_zero_fraction(item->gold);
    return true;
}

static bool grade_claim(const char *given, SetItem *item, Error *error)
{
    bool holds = string_index_caseless(NAMES("supports", "supported", "true", "yes"), given) >= 0;
    if (!holds && string_index_caseless(NAMES("refutes", "refuted", "false", "no"), given) < 0)
        return fail(error,
                    "a claim's gold is `%.*s`; write SUPPORTS or true, or REFUTES or false, or "
                    "remove the row",
                    QUOTED_BYTES, given);
    item->gold = alloc_string(holds ? "true" : "false");
    return true;
}

static int option_by_place(const Choices *choices, const cJSON *gold, const char *given)
{
    char *narrow = narrow_copy(given);
    int64_t place = choices_find(&choices->labels, given);
    if (place < 0)
        place = choices_find(&choices->labels, narrow);
    if (place < 0 && (choices->labels.count ||
                      !(value_count(gold, &place) || string_to_integer(narrow, &place))))
        place = set_option_by_letter(&choices->texts, narrow);
    free(narrow);
    return place >= 0 && place < (int64_t)choices->texts.count ? (int)place : -1;
}

static bool choose(SetItem *item, int option)
{
    item->gold = string_format("%c", 'A' + option);
    return true;
}

static bool grade_choice(SetReader *reader, const Choices *choices, const cJSON *gold,
                         const char *given, size_t place, SetItem *item, Error *error)
{
    int by_place = option_by_place(choices, gold, given);
    int by_text = set_option_by_text(&choices->texts, given);
    if (by_place < 0 && by_text < 0)
        return fail(error,
                    "the gold `%.*s` names no option; give a letter from A to %c, a number from 0 "
                    "to %zu, or the option's text",
                    QUOTED_BYTES, given, (char)('A' + choices->texts.count - 1),
                    choices->texts.count - 1);
    reader->by_place |= by_text < 0;
    reader->by_text |= by_place < 0;
    if (by_place < 0 || by_text < 0 || by_place == by_text)
        return choose(item, MAX_OF(by_place, by_text));
    bool even = cJSON_IsString(gold) && is_digit(*given) && !choices->labels.count;
    VEC_PUSH(&reader->ambiguities, (Ambiguity){place, by_place, by_text, even});
    return true;
}

bool set_grade(SetReader *reader, const Posed *posed, size_t place, SetItem *item, Error *error)
{
    if (posed->right >= 0)
        return choose(item, posed->right);
    const cJSON *field = item->problem.puzzle ? NULL : set_gold_field(reader, item->row, posed);
    const cJSON *gold = value_head(field) ? value_head(field) : field;
    if (field && (gold->child || (gold != field && gold->next)))
        return fail(
            error,
            "`%s` is not one answer; keep one, or name another field with --fields gold=NAME",
            field->string);
    char *given = value_text(gold), *narrow = given ? narrow_copy(given) : NULL;
    bool ok = true;
    if (given && posed->kind == PROBLEM_CLAIM)
        ok = grade_claim(narrow, item, error);
    else if (given && posed->choices.texts.count)
        ok = grade_choice(reader, &posed->choices, gold, given, place, item, error);
    else if (given)
        ok = grade_plain(reader, narrow, item, error);
    free(narrow);
    free(given);
    return ok;
}

/* A file names its options in one way, so its other rows tell what is meant. */
bool set_settle(const SetReader *reader, const Ambiguity *ambiguity, SetItem *item, Error *error)
{
    if (reader->by_place != reader->by_text || !ambiguity->even)
        return choose(item, reader->by_text && !reader->by_place ? ambiguity->by_text
                                                                 : ambiguity->by_place);
    return fail(error,
                "the gold is the number of option %c, but the text of option %c; give the letter",
                'A' + ambiguity->by_place, 'A' + ambiguity->by_text);
}
