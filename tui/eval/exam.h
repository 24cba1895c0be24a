/* The problems of an evaluation: read, checked and chosen before any model is met. */
#pragma once

#include "search/batch/eval/plan.h"
#include "sessions/bank/frozen.h"
#include "sessions/import/import.h"
#include "sessions/sets/set.h"
#include "tui/flags.h"
#include "tui/golds.h"

/* It points into the exam's files, but for its problem. */
typedef struct {
    size_t position; /* in the file, from 0 */
    const char *id, *gold;
    char *problem; /* as its domain poses it */
    const cJSON *row;
    const SetItem *item; /* of a set; or else: */
    const Trace *trace;
    int bad_step; /* the trace's first, from 0; or TRACE_CLEAN or TRACE_UNLABELLED */
} Exercise;

typedef struct {
    const char *path;
    ProblemSet set;
    Import *traces; /* in its place, under --from */
    Golds *golds;   /* under --gold */
    const Domain *domain;
    char *fingerprint;       /* of all the file's problems and answers */
    VEC(Exercise) exercises; /* in the file's order */
    Positions omitted[OMIT_COUNT];
    char *divided; /* under --shard, the fingerprint of all the shards' problems */
} Exam;

/* Free the exam even on failure. */
bool exam_read(Exam *exam, const Invocation *invocation, uint64_t seed, Error *error);

/* Narrows it: by --item or --where; to what no bank has seen, and to traces that are not known to
 * be clean; and by --sample, --limit and --shard. */
bool exam_choose(Exam *exam, const Invocation *invocation, uint64_t seed, const Frozen *banks,
                 size_t bank_count, Error *error);

/* Fails at the first exercise that has no right answer, or no evidence if that is needed. */
bool exam_check(const Exam *exam, bool needs_evidence, Error *error);

void exam_omit_clean(Exam *exam);
void exam_list(const Exam *exam, bool json);
void exam_free(Exam *exam);
