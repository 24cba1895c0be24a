/* A training job, and the folder in which it is carried out.
 *
 *   job.json          what was asked for; it is written last, so the data beside it are whole
 *   data/FORM.jsonl   each stage's examples, as `prism export` prints them
 *
 * The rest is the trainer's: see search/train/python/job.py. */
#pragma once

#include "search/train/dataset.h"

typedef struct {
    Aim aim;
    const char *base;
    int64_t epochs, rank, seed;
    double rate;               /* 0 for each stage's own */
    Text examples[FORM_COUNT]; /* empty for a stage that is not to run */
} TrainingJob;

/* A folder in the user's data, named for the job, so that the same command finds it again. The
 * caller frees it. */
NEVER_NULL char *job_usual_folder(const TrainingJob *job);

/* Starts the job in a new or empty folder, or takes it up where it was begun. The folder stays
 * locked for as long as the process lasts, whatever it becomes. */
bool job_settle(const TrainingJob *job, const char *folder, Error *error);

void job_free(TrainingJob *job);
