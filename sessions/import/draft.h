/* One solution or tree of a file, while an importer builds it. */
#pragma once

#include "sessions/import/import.h"

/* An item, and what stands behind it. Grafts are numbered from 1, in order. A solution's steps are
 * the first `trace.step_count`, any others being alternatives to them, and one that ends a solution
 * has `samples`. */
typedef struct Draft {
    Item item;
    Trace trace;
    GraftList grafts;
    bool tree;
    const char *row_id;
    size_t position;            /* of its row */
    struct Draft *first, *next; /* of those that share its tree, in the file's order */
} Draft;

/* These add a graft, which takes `text`; NULL makes an empty step. The pointer lasts until the next
 * is added. */
NEVER_NULL Graft *draft_add_node(Draft *draft, uint64_t parent, char *text);
NEVER_NULL Graft *draft_add_step(Draft *draft, char *text);

/* Adds the steps of a whole solution. */
void draft_add_text(Draft *draft, const char *text);

/* The same for a value that is one text or a list of steps. */
bool draft_add_steps(Draft *draft, const cJSON *steps, Error *error);

/* How to find an answer in a text: answer_declared() or answer_extract(). */
typedef bool AnswerFinder(const char *text, Text *answer);

/* A declared answer, or one on a last line such as "A: 18". */
AnswerFinder answer_marked;

/* The finder that suits a model's reply as it was written. */
AnswerFinder *answer_finder_for(const char *reply);

/* What `find` finds, which the caller frees, or NULL. */
char *answer_in(const char *text, AnswerFinder *find);

/* Makes the last step the end of the solution, with the answer that `find` finds in the steps. */
NEVER_NULL Graft *draft_end(Draft *draft, AnswerFinder *find);

/* Labels the steps by the file's first wrong one, which it counts from `base`; one less than that
 * means that all are right. */
bool draft_label(Draft *draft, const cJSON *first_error, int base, Error *error);
void draft_label_clean(Draft *draft);
