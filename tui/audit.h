/* What the files of `prism audit` share.
 *
 *   audit.c          the run         audit_folder.c   --out
 *   audit_choice.c   which traces    audit_report.c   what is printed
 *   audit_golds.c    --gold
 */
#pragma once

#include "render/page.h"
#include "search/batch/audit.h"
#include "sessions/import/import.h"
#include "tui/flags.h"

/* audit_golds.c. Problems are matched whatever their spacing and letter case. */
typedef struct Golds Golds;

Golds *golds_read(const char *path, Error *error);
const char *golds_find(const Golds *golds, const char *problem); /* or NULL */
void golds_free(Golds *golds);

/* audit_choice.c. The traces point into the file, and their golds perhaps into the set. */
typedef struct {
    Import *file;
    VEC(Trace) traces;
    Golds *set; /* or NULL */
} Choice;

/* Free the choice even on failure. */
bool choice_make(Choice *choice, const Invocation *invocation, uint64_t seed, Error *error);
void choice_free(Choice *choice);

/* audit_folder.c. A failure to store a result is kept for closing to report. */
typedef struct AuditFolder AuditFolder;

/* Makes the folder, or takes up one made with the same `settings`, an object of strings. */
AuditFolder *audit_folder_open(const char *path, const cJSON *settings, Error *error);
Archive audit_folder_archive(AuditFolder *folder);
void audit_folder_add_result(AuditFolder *folder, const cJSON *result);
bool audit_folder_close(AuditFolder *folder, Error *error);

/* audit_report.c. The caller deletes the JSON. */
cJSON *audit_finding_json(const Finding *finding);
cJSON *audit_summary_json(const AuditSetup *setup, const AuditStatus *status, double seconds);

/* A trace with nothing wrong or missing adds nothing, unless `in_full`, which shows every step. */
void audit_finding_page(Page *page, const Finding *finding, bool in_full);
void audit_summary_page(Page *page, const AuditSetup *setup, const AuditStatus *status,
                        double seconds);
