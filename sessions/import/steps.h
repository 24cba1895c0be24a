/* Cutting a solution that came as one text into steps.
 *
 * A text is cut at its paragraphs and numbered steps; if it has few, at its lines; if it has none,
 * at its sentences. A long piece is cut again. Code and displayed mathematics stay whole, a line
 * that introduces something stays with it, and <think> tags part steps and are dropped. */
#pragma once

#include "search/base/text.h"

/* Neighbours are joined to keep to this many, which leaves room in a tree to search on. */
enum { STEPS_MOST = 500 };

/* What stands for a step with no text, so that the file's numbering holds. */
#define EMPTY_STEP "(empty)"

/* Part of a longer string. */
typedef struct {
    const char *start, *end;
} Slice;

typedef VEC(Slice) Slices;

/* Fills the empty `steps` with parts of `text`, none of them blank. */
void steps_split(const char *text, Slices *steps);

/* Its text, without the space around it or any <think> tags. The caller frees it. */
NEVER_NULL char *steps_text(Slice step);
