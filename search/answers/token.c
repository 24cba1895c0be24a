#include "search/answers/token.h"

#include "search/answers/numeral.h"
#include "search/answers/symbols.h"
#include "search/answers/units.h"
#include "search/base/utf8.h"

#include <string.h>

enum { LONGEST_PRODUCT = 3 }; /* more letters than this are a word */

typedef struct {
    const char *at;
    Notation notation;
    VEC(Token) tokens;
    VEC(bool) braces; /* those still open: whether each is dressing, such as \text{ */
    long brackets;    /* how many are open, braces aside */
    bool spaced, priced;
} Lexer;

/* The token `back` places before the next, or the edge. */
static const Token *behind(const Lexer *lexer, size_t back)
{
    return &lexer->tokens.at[lexer->tokens.count - MIN_OF(back, lexer->tokens.count)];
}

static void emit(Lexer *lexer, TokenKind kind, int detail, size_t length)
{
    Token token = {kind, detail, lexer->at, length, lexer->spaced, lexer->priced};
    VEC_PUSH(&lexer->tokens, token);
    lexer->at += length;
    lexer->spaced = lexer->priced = false;
}

static bool in_text(const Lexer *lexer)
{
    return lexer->braces.count > 0 && lexer->braces.at[lexer->braces.count - 1];
}

/* In \frac34 each argument is one character. */
static bool at_bare_argument(const Lexer *lexer)
{
    TokenKind last = behind(lexer, 1)->kind;
    return last == TOKEN_FRACTION || last == TOKEN_BINOMIAL ||
           (behind(lexer, 2)->kind == TOKEN_FRACTION && last != TOKEN_OPEN);
}

static bool read_numeral(Lexer *lexer)
{
    bool commas = lexer->notation == NOTATION_PROSE || lexer->brackets <= 0;
    size_t length = numeral_length(lexer->at, commas);
    if (length > 0)
        emit(lexer, TOKEN_NUMBER, 0, is_digit(*lexer->at) && at_bare_argument(lexer) ? 1 : length);
    return length > 0;
}

/* Python's power, which is told from bold type by the digits on both sides. */
static bool read_double_star(Lexer *lexer)
{
    if (!string_starts(lexer->at, "**") || !token_ends_operand(behind(lexer, 1)))
        return false;
    const char *next = lexer->at + 2;
    if (lexer->spaced != (*next == ' ') || !is_digit(next[lexer->spaced]))
        return false;
    emit(lexer, TOKEN_POWER, 0, 2);
    return true;
}

static void read_symbol_token(Lexer *lexer, const Symbol *symbol, size_t length)
{
    int step = (symbol->kind == TOKEN_OPEN) - (symbol->kind == TOKEN_CLOSE);
    if (step == 0 || symbol->detail != BRACKET_GROUP) {
        lexer->brackets += step;
    } else if (step > 0) {
        VEC_PUSH(&lexer->braces, false);
    } else if (lexer->braces.count > 0 && lexer->braces.at[--lexer->braces.count]) {
        lexer->at += length;
        return;
    }
    bool is_layout = symbol->kind == TOKEN_NEWLINE || symbol->kind == TOKEN_STOP;
    if (is_layout && lexer->notation == NOTATION_FORMULA) {
        lexer->at += length;
        lexer->spaced = true;
    } else {
        emit(lexer, symbol->kind, symbol->detail, length);
    }
}

static bool read_symbol(Lexer *lexer)
{
    size_t length;
    const Symbol *symbol = symbol_at(lexer->at, &length);
    if (!symbol)
        return false;
    if (symbol->dressing == DRESSING_NONE) {
        read_symbol_token(lexer, symbol, length);
        return true;
    }
    if (symbol->dressing == DRESSING_TEXT)
        VEC_PUSH(&lexer->braces, true);
    lexer->spaced |= symbol->dressing == DRESSING_SPACE;
    lexer->priced |= symbol->dressing == DRESSING_CURRENCY;
    lexer->at += length;
    return true;
}

static bool read_space(Lexer *lexer)
{
    size_t length = string_starts(lexer->at, "\\ ") ? 2 : strspn(lexer->at, " \t\r\f\v");
    lexer->spaced |= length > 0;
    lexer->at += length;
    return length > 0;
}

static size_t word_length(const char *word)
{
    size_t length = 0;
    while (is_letter(word[length]))
        length++;
    if (length == 1 && strchr("aApP", *word) && word[1] == '.' && to_lower(word[2]) == 'm')
        return word[3] == '.' ? 4 : 3;
    return length;
}

/* Whether an x is the sign in "3 x 4" or "3x4". */
static bool is_times_sign(const Lexer *lexer)
{
    const Token *last = behind(lexer, 1);
    if (to_lower(*lexer->at) != 'x' || lexer->spaced != (lexer->at[1] == ' '))
        return false;
    const char *next = lexer->at + 1 + lexer->spaced;
    if (!lexer->spaced)
        return last->kind == TOKEN_NUMBER && is_digit(*next);
    return (token_ends_operand(last) || last->kind == TOKEN_WORD) &&
           (is_digit(*next) || (*next && strchr("$(.", *next) && is_digit(next[1])));
}

static bool is_word(const Lexer *lexer, size_t length)
{
    const Token word = {.start = lexer->at, .length = length};
    bool after_value = token_ends_operand(behind(lexer, 1));
    bool stands_apart = in_text(lexer) || (lexer->spaced && behind(lexer, 1)->kind == TOKEN_NUMBER);
    if (length == 1) {
        bool is_article = lexer->notation == NOTATION_PROSE && *lexer->at == 'a' && lexer->spaced &&
                          lexer->at[1] == ' ' && word_length(lexer->at + 2) > 2;
        return is_article || (after_value && stands_apart && unit_named(&word));
    }
    if (length > LONGEST_PRODUCT || in_text(lexer) || unit_named(&word))
        return true;
    if (after_value && !lexer->spaced)
        return token_among(&word, "st nd rd th");
    return lexer->notation == NOTATION_PROSE || behind(lexer, 1)->kind == TOKEN_WORD ||
           (stands_apart && length == LONGEST_PRODUCT);
}

static bool read_letters(Lexer *lexer)
{
    size_t length = word_length(lexer->at);
    if (length == 1 && is_times_sign(lexer))
        emit(lexer, TOKEN_TIMES, 0, 1);
    else if (length > 0 && is_word(lexer, length))
        emit(lexer, TOKEN_WORD, 0, length);
    else
        for (size_t i = 0; i < length; i++)
            emit(lexer, TOKEN_VARIABLE, *lexer->at, 1);
    return length > 0;
}

/* An unknown command or character. */
static void read_other(Lexer *lexer)
{
    const char *end = lexer->at;
    if (utf8_next(&end) == '\\')
        end += word_length(end);
    emit(lexer, TOKEN_OTHER, 0, (size_t)(end - lexer->at));
}

Span tokens_read(const char *source, Notation notation)
{
    Lexer lexer = {.at = source, .notation = notation};
    emit(&lexer, TOKEN_EDGE, 0, 0);
    while (*lexer.at)
        if (!read_space(&lexer) && !read_numeral(&lexer) && !read_double_star(&lexer) &&
            !read_symbol(&lexer) && !read_letters(&lexer))
            read_other(&lexer);
    emit(&lexer, TOKEN_EDGE, 0, 0);
    VEC_FREE(&lexer.braces);
    return (Span){lexer.tokens.at + 1, lexer.tokens.at + lexer.tokens.count - 1};
}

void tokens_free(Span tokens)
{
    free((Token *)tokens.at - 1);
}
