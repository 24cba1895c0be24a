/* What the importers share. Each turns a row into drafts: it begins one, adds steps, and corrects
 * whatever its format says differently. The intake then checks the limits and completes the items.
 * An importer's message says what was expected; the intake puts the file and line before it. */
#pragma once

#include "search/base/arena.h"
#include "search/base/map.h"
#include "sessions/import/import.h"
#include "sessions/import/rows.h"
#include "sessions/import/value.h"

#define NO_PROBLEM "(The problem is not given.)"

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

/* What --fields can name. */
typedef enum {
    INTAKE_ID,
    INTAKE_PROBLEM,
    INTAKE_STEPS,
    INTAKE_RESPONSE,
    INTAKE_GOLD,
    INTAKE_ANSWER,
    INTAKE_LABEL,
    INTAKE_FIELDS
} IntakeField;

typedef struct {
    const char *path;
    const char *names[INTAKE_FIELDS]; /* from --fields, or NULL */
    Arena strings;
    Rows rows;
    VEC(Draft *) drafts;
    size_t completed; /* how many of the drafts */
    Map latest;       /* from a problem's hash to its last completed solution's place, from 1 */

    /* What is being read. */
    const cJSON *row;
    size_t position;
    long line;
} Intake;

struct Import {
    Intake intake;
    const char *format;
};

/* The row's value for a field: under the name from --fields, or else the first of `usual`. */
const cJSON *intake_field(const Intake *intake, IntakeField field, const char *const *usual);

/* Makes a string last as long as the intake, and frees the original. NULL gives NULL. */
const char *intake_keep(Intake *intake, char *string);

/* A gold answer without its dressing, or NULL. */
const char *intake_gold(Intake *intake, const cJSON *value);

/* A draft with the id, problem and gold of the row, if it has them under their usual names. `name`
 * tells a row's solutions apart, and is NULL if there is only one. */
NEVER_NULL Draft *intake_begin(Intake *intake, const char *name);
NEVER_NULL Draft *intake_begin_tree(Intake *intake);

/* Checks and completes the drafts that have been begun since the last time. */
bool intake_complete(Intake *intake, Error *error);

void intake_free(Intake *intake);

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

/* What `find` finds, which the caller frees, or NULL. */
char *answer_in(const char *text, AnswerFinder *find);

/* Makes the last step the end of the solution, with the answer that `find` finds in the steps. */
NEVER_NULL Graft *draft_end(Draft *draft, AnswerFinder *find);

/* Labels the steps by the file's first wrong one, which it counts from `base`; one less than that
 * means that all are right. */
bool draft_label(Draft *draft, const cJSON *first_error, int base, Error *error);
void draft_label_clean(Draft *draft);
