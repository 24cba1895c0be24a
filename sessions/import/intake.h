/* What the importers share. Each turns a row into drafts: it begins one, adds steps, and corrects
 * whatever its format says differently. The intake then checks the limits and completes the items.
 * An importer's message says what was expected; the intake puts the file and line before it. */
#pragma once

#include "search/base/arena.h"
#include "search/base/map.h"
#include "sessions/import/draft.h"
#include "sessions/import/rows.h"
#include "sessions/import/value.h"

#define NO_PROBLEM "(The problem is not given.)"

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
