/* The folder of an evaluation.
 *
 *   run.json                    the plan of every run that has used it
 *   results.jsonl               a line for each search, added as it ends
 *   sessions/VARIANT/N.jsonl    the search of the problem at position N
 *
 * No path is ever taken from what these files say. */
#pragma once

#include "search/batch/eval/outcome.h"
#include "search/batch/eval/plan.h"

typedef struct RunFolder RunFolder;

bool run_folder_exists(const char *path);

/* Adds a folder's plan and outcomes to these. It is safe while a run is writing there. */
bool run_folder_read(const char *path, Plan *plan, Outcomes *outcomes, Error *error);

/* Makes the folder, or takes it up if its plan agrees with this one, and adds its outcomes. There
 * is one writer at a time. Returns NULL on failure. */
RunFolder *run_folder_open(const char *path, const Plan *plan, Outcomes *outcomes, Error *error);
void run_folder_close(RunFolder *folder); /* which may be NULL */

bool run_folder_add(RunFolder *folder, const cJSON *result, Error *error);

/* Writes a file there whole or not at all, in place of any of that name. */
bool run_folder_put(const RunFolder *folder, const char *name, const Text *text, Error *error);

/* The caller frees it. */
NEVER_NULL char *run_folder_session(const char *path, const char *variant, size_t position);
