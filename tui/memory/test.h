/* What the files of `prism memory test` share. */
#pragma once

#include "search/base/arena.h"
#include "search/batch/trial.h"
#include "tui/memory/memory.h"

/* test_source.c. What the cards did in one file. */
typedef struct {
    char *path; /* its real one; NULL for a pipe */
    VEC(Use) uses;
    Arena uids;
} Source;

/* Takes the records that the trial has made since the last file. `search` is the file's state if it
 * is a session, or else NULL. */
bool source_gather(Source *source, Bank *bank, Trial *trial, const State *search, Error *error);
void source_free(Source *source);

/* test_report.c. What there is to tell beside the trial's own figures. */
typedef struct {
    int64_t files, sessions;
    int64_t entries; /* the confirmed and the candidates that have a matcher */
    int64_t cues;    /* and those that have none, so that no test can try them */
    bool stored;
} TrialNotes;

/* Puts the showings in order, so the trial cannot go on afterwards. */
void test_report(const Errand *errand, Trial *trial, const TrialNotes *notes);
