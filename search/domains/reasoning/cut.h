/* Cutting single steps out of a reply, which may be still arriving and may run on for many. */
#pragma once

#include "search/base/text.h"

typedef enum {
    CUT_AT_RESULT,    /* after a line that reaches an equation or an answer, or before a label */
    CUT_AT_PARAGRAPH, /* at a blank line: for thinking, which keeps to no form */
} CutRule;

/* Puts the next step in `step`, on one line and without its label, and moves past it. Returns false
 * if the text ran out first; `step` then holds what there was, which may be all there will be. */
bool cut_step(const char **cursor, CutRule rule, Text *step);

/* Drops a last sentence that was broken off. */
void cut_to_whole_sentences(Text *step);
