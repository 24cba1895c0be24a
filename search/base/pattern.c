#include "search/base/pattern.h"

#include "search/base/clock.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MOST_STEPS = 5000000, MOST_HEAP_KIB = 16384, MOST_MS = 100, STEPS_PER_CLOCK = 1024 };

struct Pattern {
    pcre2_code *code;
    pcre2_match_context *context;
    pcre2_match_data *data;
    int64_t deadline;
    uint32_t steps;
    bool gave_up;
};

/* The match limit starts afresh at each place in the text, so only a clock bounds the whole. */
static int check_deadline(pcre2_callout_block *block, void *context)
{
    Pattern *pattern = context;
    bool late = ++pattern->steps % STEPS_PER_CLOCK == 0 && clock_ms() > pattern->deadline;
    return late ? PCRE2_ERROR_CALLOUT : 0;
}

Pattern *pattern_compile(const char *source, Error *error)
{
    int fault;
    size_t offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED,
                                     PCRE2_CASELESS | PCRE2_MATCH_INVALID_UTF | PCRE2_AUTO_CALLOUT |
                                         PCRE2_NEVER_BACKSLASH_C,
                                     &fault, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR why[256];
        pcre2_get_error_message(fault, why, sizeof why);
        fail(error, "bad regular expression, after %zu characters of `%s`: %s", offset, source,
             why);
        return NULL;
    }
    Pattern *pattern = NEW(Pattern);
    *pattern = (Pattern){code, pcre2_match_context_create(NULL), pcre2_match_data_create(1, NULL)};
    pcre2_set_match_limit(pattern->context, MOST_STEPS);
    pcre2_set_heap_limit(pattern->context, MOST_HEAP_KIB);
    pcre2_set_callout(pattern->context, check_deadline, pattern);
    return pattern;
}

void pattern_free(Pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_match_data_free(pattern->data);
    pcre2_match_context_free(pattern->context);
    pcre2_code_free(pattern->code);
    free(pattern);
}

PatternResult pattern_match(Pattern *pattern, const char *text)
{
    return pattern_match_within(pattern, text, MOST_MS);
}

PatternResult pattern_match_within(Pattern *pattern, const char *text, int64_t most_ms)
{
    if (pattern->gave_up)
        return PATTERN_GAVE_UP;
    pattern->deadline = clock_ms() + most_ms;
    int result = pcre2_match(pattern->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0, 0,
                             pattern->data, pattern->context);
    pattern->gave_up = result < 0 && result != PCRE2_ERROR_NOMATCH;
    return result >= 0 ? PATTERN_MATCHES : pattern->gave_up ? PATTERN_GAVE_UP : PATTERN_MISSES;
}
