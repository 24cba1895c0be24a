#include "search/answers/equations.h"

#include "search/answers/claim.h"
#include "search/answers/narrow.h"

#include <string.h>

enum { MAX_LENGTH = 256 * 1024 };

static EquationsVerdict judge(Claim *claim)
{
    if (!number_is_defined(claim->computed) || !number_is_defined(claim->stated))
        return EQUATIONS_NONE;
    if (claim_holds(claim))
        return EQUATIONS_TRUE;
    return claim_is_excused(claim) ? EQUATIONS_NONE : EQUATIONS_FALSE;
}

static void add_span(Text *text, Span span)
{
    for (const Token *token = span.at; token < span.end; token++) {
        if (token->spaced && token > span.at)
            text_add_char(text, ' ');
        text_add_bytes(text, token->start, token->length);
    }
}

static void explain(Text *reason, const Claim *claim)
{
    bool is_plain = span_numeral(claim->right) != NULL;
    add_span(reason, claim->left);
    text_add(reason, " is ");
    number_print(reason, claim->computed);
    text_add(reason, is_plain ? ", not " : ", but ");
    add_span(reason, claim->right);
    if (!is_plain) {
        text_add(reason, " is ");
        number_print(reason, claim->stated);
    }
}

static EquationsVerdict check_equation(const Token *equals, Text *reason)
{
    Pool pool = {0};
    Side before = {0}, after = {0};
    EquationsVerdict verdict = EQUATIONS_NONE;
    if (side_before(&before, equals) && side_after(&after, equals)) {
        Claim claim = claim_of(&pool, side_arithmetic(&before), side_arithmetic(&after));
        claim.before = &before;
        claim.after = &after;
        verdict = judge(&claim);
        if (verdict == EQUATIONS_FALSE)
            explain(reason, &claim);
    }
    side_free(&before);
    side_free(&after);
    pool_free(&pool);
    return verdict;
}

/* Whether the text may be about another arithmetic, in which 5 + 4 can be 11 or 2. */
static bool leaves_decimals(Span text)
{
    for (const Token *token = text.at; token < text.end; token++) {
        const Token *next = token + 1 + (token[1].kind == TOKEN_MINUS);
        if (token_among(token, "mod modulo \\pmod \\bmod \\mod binary octal hexadecimal") ||
            (token_among(token, "base") && next->kind == TOKEN_NUMBER))
            return true;
    }
    return false;
}

static EquationsVerdict check_all(Span text, Text *reason)
{
    EquationsVerdict verdict = EQUATIONS_NONE;
    for (const Token *token = text.at; token < text.end && verdict != EQUATIONS_FALSE; token++) {
        EquationsVerdict next =
            token->kind == TOKEN_EQUALS ? check_equation(token, reason) : EQUATIONS_NONE;
        if (next != EQUATIONS_NONE)
            verdict = next;
    }
    return verdict;
}

/* A copy of `text` in which each calculator note, "<<2*3=6>>", follows its line as a sentence. */
static char *with_notes_apart(const char *text)
{
    Text copy = {0}, notes = {0};
    for (const char *at = text;; at++) {
        size_t length = string_starts(at, "<<") ? strcspn(at + 2, "<>\n") : 0;
        if (length > 0 && string_starts(at + 2 + length, ">>")) {
            text_addf(&notes, " . %.*s", (int)length, at + 2);
            at += length + 3;
            continue;
        }
        if (*at == '\n' || !*at) {
            text_add(&copy, text_string(&notes));
            text_clear(&notes);
        }
        if (!*at)
            break;
        text_add_char(&copy, *at);
    }
    text_free(&notes);
    return text_take(&copy);
}

EquationsVerdict equations_check(const char *text, Text *reason)
{
    if (strlen(text) > MAX_LENGTH)
        return EQUATIONS_NONE;
    char *narrow = narrow_copy(text);
    char *source = strchr(narrow, '=') ? with_notes_apart(narrow) : NULL;
    free(narrow);
    if (!source)
        return EQUATIONS_NONE;
    Span tokens = tokens_read(source, NOTATION_PROSE);
    EquationsVerdict verdict = leaves_decimals(tokens) ? EQUATIONS_NONE : check_all(tokens, reason);
    tokens_free(tokens);
    free(source);
    return verdict;
}
