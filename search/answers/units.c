#include "search/answers/units.h"

/* clang-format off */
static const char *const UNITS[] = {
    "mm millimeter millimeters millimetre millimetres",
    "cm centimeter centimeters centimetre centimetres",
    "m meter meters metre metres",
    "km kilometer kilometers kilometre kilometres",
    "in inch inches", "ft foot feet", "yd yard yards", "mi mile miles", "mph", "kph",
    "mg milligram milligrams", "g gram grams", "kg kilogram kilograms", "ton tons tonne tonnes",
    "oz ounce ounces", "lb lbs pound pounds",
    "ml milliliter milliliters", "l liter liters litre litres",
    "cup cups", "pint pints", "quart quarts", "gal gallon gallons",
    "s sec secs second seconds", "min mins minute minutes", "h hr hrs hour hours",
    "day days", "week weeks", "month months", "yr year years", 
    "am a.m a.m.", "pm p.m p.m.",
    "cent cents", "dollar dollars usd", "euro euros",
    "° ^\\circ ^{\\circ} \\degree deg degree degrees", "rad radian radians",
};
/* clang-format on */

const char *unit_named(const Token *word)
{
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (token_among(word, UNITS[i]))
            return UNITS[i];
    return NULL;
}

bool word_is_arithmetic(const Token *word)
{
    return token_among(word, "plus minus times over divided multiplied squared cubed factorial "
                             "half halves third thirds fourth fourths fifth fifths tenth tenths "
                             "twice double triple thrice negative root choose mod modulo "
                             "remainder");
}

int word_number(const Token *word)
{
    static const char *const NAMES[] = {
        "zero",     "one",     "two",     "three",     "four",     "five",     "six",
        "seven",    "eight",   "nine",    "ten",       "eleven",   "twelve",   "thirteen",
        "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
    };
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (token_among(word, NAMES[i]))
            return (int)i;
    return -1;
}

/* Where a unit's exponent or a number's base starts, if `span` ends with one; else its end. */
static const Token *script_start(Span span, TokenKind kind)
{
    const Token *last = span.end - 1;
    if (span_length(span) >= 2 && kind == TOKEN_POWER && last->kind == TOKEN_SUPERSCRIPT)
        return last;
    if (span_length(span) >= 3 && last->kind == TOKEN_NUMBER && last[-1].kind == kind)
        return last - 1;
    if (span_length(span) >= 5 && last->kind == TOKEN_CLOSE && last[-1].kind == TOKEN_NUMBER &&
        last[-2].kind == TOKEN_OPEN && last[-3].kind == kind)
        return last - 3;
    return span.end;
}

static bool is_unit_name(const Token *token)
{
    return token->kind == TOKEN_DEGREE || (token->kind == TOKEN_WORD && !word_is_arithmetic(token));
}

/* The slash and the letter of "km/h", or the letter of "°C". */
static bool joins_unit_names(const Token *token)
{
    if (token->kind == TOKEN_VARIABLE)
        return token[-1].kind == TOKEN_DEGREE ||
               (token[-1].kind == TOKEN_DIVIDE && unit_named(token));
    return token->kind == TOKEN_DIVIDE && is_unit_name(token - 1);
}

const Token *unit_start(Span quantity)
{
    const Token *base = script_start(quantity, TOKEN_SUBSCRIPT);
    if (base < quantity.end)
        return base[-1].kind == TOKEN_NUMBER ? base : quantity.end;

    const Token *start = quantity.end;
    for (const Token *at = script_start(quantity, TOKEN_POWER) - 1; at > quantity.at; at--) {
        if (is_unit_name(at))
            start = at;
        else if (!joins_unit_names(at))
            break;
    }
    /* The degrees of "sin 30°" belong to the angle. */
    bool is_angle = start->kind == TOKEN_DEGREE && span_has(quantity, TOKEN_FUNCTION);
    return token_ends_operand(start - 1) && !is_angle ? start : quantity.end;
}

/* The first token that says which unit it is: a known name, or the number of a base. */
static const Token *unit_key(Span unit)
{
    bool is_base = unit.at->kind == TOKEN_SUBSCRIPT;
    for (const Token *token = unit.at; token < unit.end; token++)
        if (is_base ? token->kind == TOKEN_NUMBER : unit_named(token) != NULL)
            return token;
    return NULL;
}

/* 2 for an area, 3 for a volume; 0 if the unit does not say. */
static int dimension(Span unit)
{
    for (const Token *token = unit.at; token < unit.end; token++) {
        if (token_among(token, "2 ² square sq"))
            return 2;
        if (token_among(token, "3 ³ cubic"))
            return 3;
    }
    return 0;
}

bool units_conflict(Span a, Span b)
{
    const Token *first = unit_key(a), *second = unit_key(b);
    if (!first || !second)
        return false;
    if (first->kind == TOKEN_NUMBER || second->kind == TOKEN_NUMBER)
        return !token_same(first, second);
    return unit_named(first) != unit_named(second) || dimension(a) != dimension(b);
}
