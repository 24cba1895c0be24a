/* What the files that read a set share. A row is first posed and then graded, so that its gold has
 * no way into its problem. A message about a row is to be given its file and line by the caller. */
#pragma once

#include "search/base/arena.h"
#include "sessions/sets/set.h"

/* Shuffles options where no seed is given, so that --gold agrees with --file. */
enum { USUAL_SEED = 1 };

/* What --fields can name. `answer` is another word for `gold`. */
typedef enum {
    SET_ID,
    SET_PROBLEM,
    SET_GOLD,
    SET_ANSWER,
    SET_CHOICES,
    SET_PUZZLE,
    SET_FIELDS
} SetField;

/* A gold that is one option's letter or number, and another's text. */
typedef struct {
    size_t item;
    int by_place, by_text;
    bool even; /* nothing in its own row tells which is meant */
} Ambiguity;

typedef struct {
    const char *path;
    const char *names[SET_FIELDS]; /* from --fields, or NULL */
    Arena arena;
    uint64_t seed;
    bool lenient;    /* bad rows are left out */
    bool semicolons; /* it is a table with them between its cells */

    /* How the golds that leave no doubt name their options. */
    bool by_place, by_text;
    VEC(Ambiguity) ambiguities;
} SetReader;

/* What a row's problem comes to, beyond the item. */
typedef struct {
    ProblemKind kind;
    Choices choices;
    int right; /* where the shuffle put the right option, or -1 */
} Posed;

/* set.c. The first reads --fields into the reader's arena; the second fails if no row has one. */
bool set_take_fields(SetReader *reader, const char *fields, Error *error);
bool set_check_names(const SetReader *reader, const Rows *rows, Error *error);

/* set_rows.c. There is at least one row on success. */
bool set_rows_parse(SetReader *reader, const char *text, Rows *rows, Error *error);

/* set_pose.c. Free `problem` and the choices in `posed` even on failure. */
bool set_pose(const SetReader *reader, const Rows *rows, size_t position, Problem *problem,
              Posed *posed, Error *error);
char *set_own_id(const SetReader *reader, const cJSON *row); /* or NULL */
NEVER_NULL char *set_row_id(const SetReader *reader, const Rows *rows, size_t position);

/* set_gold.c. The first finds the field that holds a row's gold, or NULL. The second gives its gold
 * to the item that is to be the set's `place`th; the third, once all are in, ends an ambiguity. */
const cJSON *set_gold_field(const SetReader *reader, const cJSON *row, const Posed *posed);
bool set_grade(SetReader *reader, const Posed *posed, size_t place, SetItem *item, Error *error);
bool set_settle(const SetReader *reader, const Ambiguity *ambiguity, SetItem *item, Error *error);

/* set_label.c. The option that an answer names by its letter, or by its text; or -1. */
int set_option_by_letter(const ChoiceList *options, const char *answer);
int set_option_by_text(const ChoiceList *options, const char *answer);
