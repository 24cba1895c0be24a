/* What an evaluation sets out to do: which variants meet which problems, and which of them are to
 * be compared. A variant is a method with its options, its models and its bank. */
#pragma once

#include "search/base/alloc.h"
#include "search/base/json.h"

#define PLAN_FORMAT "prism-eval"
enum { PLAN_VERSION = 1, MOST_SHARDS = 1000000 };

typedef VEC(size_t) Positions; /* rising */

typedef struct {
    char *name;
    cJSON *settings; /* an object of strings: all that its results depend on */
    Positions positions;
} Entrant;

typedef struct {
    size_t subject, baseline; /* among the entrants */
} Pair;

/* Why a problem that was asked for is not run. */
typedef enum { OMIT_IN_BANK, OMIT_NO_BAD_STEP, OMIT_NO_GOLD, OMIT_COUNT } Omission;
extern const char *const omission_names[OMIT_COUNT];

/* It owns all that it points to. All zeros is an empty plan. */
typedef struct {
    char *title;
    char *set; /* stands for the set's contents, wherever its file is now */
    VEC(Entrant) entrants;
    VEC(Pair) pairs;
    Positions omitted[OMIT_COUNT];

    size_t shard_count; /* 0 if the problems were not divided */
    char *divided;      /* stands for the problems that were */
    Positions shards;   /* those that the plan covers, from 1 */
} Plan;

/* Adds all of `other`. It is refused if the two could give different results under one name; the
 * message then speaks of `other` as "there". */
bool plan_absorb(Plan *plan, const Plan *other, Error *error);

cJSON *plan_to_json(const Plan *plan);

/* `json` is not trusted. Free the plan even on failure. */
bool plan_from_json(Plan *plan, const cJSON *json, Error *error);

void plan_free(Plan *plan);
