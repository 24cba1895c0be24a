/* Finds where a text gives its answer; phrase.h reads what it gives there. */
#include "search/answers/answer.h"

#include "search/answers/narrow.h"
#include "search/answers/phrase.h"
#include "search/answers/tidy.h"

#include <string.h>

enum {
    SEARCHED_TAIL = 64 * 1024, /* an answer is looked for in this many last bytes */
    LONGEST_TRAILER = 4,       /* tokens that may follow the value in "Answer: 18 eggs a day" */
};

/* The part of a response where its answer may be: the end, outside any thinking aloud. */
static const char *conclusion_of(const char *text)
{
    static const char THINK[] = "<think>", THOUGHT[] = "</think>";
    for (const char *end; (end = strstr(text, THOUGHT));)
        text = end + strlen(THOUGHT);
    size_t length = strlen(text);
    if (strstr(text, THINK))
        return text + length;
    if (length > SEARCHED_TAIL) {
        text += length - SEARCHED_TAIL;
        text += strcspn(text, " \n");
    }
    return text;
}

/* The brace that closes a group whose content starts at `at`, or NULL. */
static const char *closing_brace(const char *at)
{
    for (size_t depth = 1; *at; at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '{')
            depth++;
        else if (*at == '}' && --depth == 0)
            return at;
    }
    return NULL;
}

/* Where the content of the next box starts, or NULL. */
static const char *next_box(const char *text)
{
    static const char *const BOXES[] = {"\\boxed{", "\\boxed {", "\\fbox{"};
    for (const char *at = text; (at = strchr(at, '\\')); at++)
        for (size_t i = 0; i < COUNT_OF(BOXES); i++)
            if (string_starts(at, BOXES[i]))
                return at + strlen(BOXES[i]);
    return NULL;
}

/* Whether only a comma, "and" or "or" lies between one box and the next. */
static bool joins_boxes(const char *start, const char *end)
{
    char *gap = alloc_substring(start, (size_t)(end - start));
    Span tokens = tokens_read(gap, NOTATION_PROSE);
    bool joins = span_length(tokens) > 0;
    for (const Token *token = tokens.at; token < tokens.end; token++)
        joins &= token->kind == TOKEN_COMMA || token->kind == TOKEN_AND;
    tokens_free(tokens);
    free(gap);
    return joins;
}

/* The last box, or the last list of them. */
static bool find_boxed(const char *text, Text *answer)
{
    Text found = {0}, box = {0};
    const char *start, *end;
    for (; (start = next_box(text)) && (end = closing_brace(start)); text = end + 1) {
        text_clear(&box);
        if (!tidy_add_formula(&box, start, (size_t)(end - start)))
            continue;
        if (found.length > 0 && joins_boxes(text, start))
            text_add(&found, ", ");
        else
            text_clear(&found);
        text_add(&found, text_string(&box));
    }
    bool any = found.length > 0;
    text_add(answer, text_string(&found));
    text_free(&found);
    text_free(&box);
    return any;
}

static bool ends_line(const Token *token)
{
    return token->kind == TOKEN_EDGE || token->kind == TOKEN_NEWLINE;
}

static Span sentence_from(const Token *start, Span text)
{
    Span sentence = phrase_from(start, text);
    const Token *end = start;
    while (end < sentence.end && !ends_line(end) && end->kind != TOKEN_STOP)
        end++;
    return (Span){start, end};
}

/* Whether a value is all that its sentence says, but for a unit. */
static bool stands_alone(Span value, Span sentence)
{
    return !span_has((Span){sentence.at, value.at}, TOKEN_EQUALS) &&
           sentence.end - value.end <= LONGEST_TRAILER;
}

/* Whether a sentence is only the number of an item in a list, as in "2. Add them". */
static bool numbers_an_item(Span sentence)
{
    return span_length(sentence) == 1 && sentence.at->kind == TOKEN_NUMBER &&
           token_among(sentence.end, ".") && !ends_line(sentence.end + 1);
}

/* "#### 18", but not a heading such as "#### Totals" or "#### 2. Add them". */
static Span after_hashes(const Token *token, Span text)
{
    Span none = {token, token};
    if (!string_starts(token->start, "####") || token_among(token - 1, "#"))
        return none;
    const Token *first = token + strlen("####");
    Span sentence = sentence_from(first, text), value = phrase_leading(sentence);
    bool is_title = first->kind == TOKEN_WORD && !token_among(first, "yes no true false");
    bool is_heading = is_title || (numbers_an_item(sentence) && ends_line(token - 1)) ||
                      token_among(value.end, ") :");
    return !is_heading && stands_alone(value, sentence) ? value : none;
}

/* Whether the words before "answer" make it a guess, or the answer to only a part. */
static bool is_tentative(const Token *answer)
{
    const Token *before = answer - 1;
    if (token_among(before, "partial intermediate first previous wrong incorrect possible whose"))
        return true;
    while (token_among(before, "the my our final correct that") && answer - before < 4)
        before--;
    return token_among(before, "if whether suppose assume assuming unless when maybe perhaps check "
                               "verify ensure sure find get");
}

/* Where the answer starts in "answer to the question is: ...", or NULL if that is not said. */
static const Token *after_link(const Token *noun)
{
    const Token *at = noun + 1;
    if (token_among(at, "to") && token_among(at + 1, "the this your")) {
        at += 2 + token_among(at + 2, "original");
        if (!token_among(at, "question problem puzzle"))
            return NULL;
        at++;
    }
    const Token *link = at;
    if (token_among(at, "would will should must") && token_among(at + 1, "be"))
        at += 2;
    else if (token_among(at, "is are ="))
        at++;
    at += at->kind == TOKEN_COLON;
    bool is_heading = token_among(noun - 1, "final") && at->kind == TOKEN_NEWLINE;
    if (at == link && !is_heading)
        return NULL;
    while (at->kind == TOKEN_NEWLINE || token_among(at, "$$ \\["))
        at++;
    return at;
}

/* A model told to say "The answer is" may go on "Jake has 18" or "total = 9 + 9 = 18". */
static bool restarts(Span sentence)
{
    const Token *first = sentence.at;
    if (first->kind != TOKEN_WORD || token_among(first, "not never unknown unclear"))
        return false;
    Span name = {first, span_find(sentence, TOKEN_EQUALS)};
    return to_lower(*first->start) != *first->start ||
           (name.end < sentence.end && span_length(name) <= 2);
}

/* "The answer is 18", "Final answer: she has 18 left", "The correct option is C". */
static Span after_announcement(const Token *noun, Span text)
{
    Span none = {noun, noun};
    bool announces = token_among(noun, "answer answers") ||
                     (token_among(noun, "option choice") && token_among(noun - 1, "correct best"));
    const Token *start = announces && !is_tentative(noun) ? after_link(noun) : NULL;
    if (!start)
        return none;
    Span sentence = sentence_from(start, text), value = phrase_leading(phrase_from(start, text));
    if (token_among(sentence.end, "?") ||
        (start[-1].kind == TOKEN_NEWLINE && numbers_an_item(sentence)))
        return none;
    /* A bare "Answer:" often heads the whole of the working. */
    bool is_label = noun[1].kind == TOKEN_COLON || noun[1].kind == TOKEN_NEWLINE;
    if (is_label && !token_among(noun - 1, "final"))
        return value.at->kind != TOKEN_NUMBER || stands_alone(value, sentence) ? value : none;
    bool in_a_sentence = is_label || token_among(start, "that") || restarts(sentence);
    if (span_length(value) == 0 && in_a_sentence && sentence.end[-1].kind != TOKEN_COLON)
        return phrase_last_value(sentence);
    return value;
}

/* "So 18 is the answer." */
static Span before_announcement(const Token *noun, Span text)
{
    Span none = {noun, noun};
    bool ends_sentence = ends_line(noun + 1) || token_among(noun + 1, ". !");
    if (!token_among(noun, "answer") || !ends_sentence)
        return none;
    const Token *article = noun - 1 - token_among(noun - 1, "final correct");
    if (!token_among(article, "the our") || !token_among(article - 1, "is"))
        return none;
    const Token *verb = article - 1, *start = verb;
    while (start > text.at && verb - start <= LONGEST_TRAILER && !ends_line(start - 1) &&
           !token_among(start - 1, "so thus hence therefore , ."))
        start--;
    Span value = phrase_leading((Span){start, verb});
    return value.end == verb ? value : none;
}

static bool find_announced(Span text, Text *answer)
{
    for (const Token *token = text.end - 1; token >= text.at; token--)
        if (tidy_add(answer, after_hashes(token, text)) ||
            tidy_add(answer, after_announcement(token, text)) ||
            tidy_add(answer, before_announcement(token, text)))
            return true;
    return false;
}

/* A response that is only an answer, or starts with yes or no; or else its last value. */
static bool find_implied(Span text, Text *answer)
{
    while (text.at < text.end && text.at->kind == TOKEN_NEWLINE)
        text.at++;
    Span value = phrase_leading(phrase_from(text.at, text));
    const Token *rest = value.end;
    while (rest->kind == TOKEN_STOP || rest->kind == TOKEN_NEWLINE || rest->kind == TOKEN_CLOSE)
        rest++;
    bool stands = rest == text.end || token_among(value.at, "yes no");
    return (stands && tidy_add(answer, value)) || tidy_add(answer, phrase_last_value(text));
}

static bool find(const char *response, Text *answer, bool implied_will_do)
{
    char *text = narrow_copy(conclusion_of(response));
    Text boxed = {0};
    bool is_boxed = find_boxed(text, &boxed);
    /* A box may hold the whole sentence, as in \boxed{The answer is 10}. */
    Span tokens = tokens_read(is_boxed ? text_string(&boxed) : text, NOTATION_PROSE);
    bool found = find_announced(tokens, answer);
    if (!found && is_boxed)
        text_add(answer, text_string(&boxed));
    else if (!found && implied_will_do)
        found = find_implied(tokens, answer);
    tokens_free(tokens);
    text_free(&boxed);
    free(text);
    return found || is_boxed;
}

bool answer_declared(const char *text, Text *answer)
{
    return find(text, answer, false);
}

bool answer_extract(const char *text, Text *answer)
{
    return find(text, answer, true);
}
