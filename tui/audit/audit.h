/* What the files of `prism audit` share.
 *
 *   audit.c    the run         folder.c   --out
 *   docket.c   which traces    report.c   what is printed
 *   learn.c    --learn
 */
#pragma once

#include "render/page.h"
#include "search/batch/audit.h"
#include "sessions/bank/bank.h"
#include "sessions/import/import.h"
#include "tui/flags.h"
#include "tui/golds.h"

/* docket.c. The traces point into the file, and their golds perhaps into the set. */
typedef struct {
    Import *file;
    VEC(Trace) traces;
    Golds *set; /* or NULL */
} Docket;

/* Free the docket even on failure. */
bool docket_make(Docket *docket, const Invocation *invocation, uint64_t seed, Error *error);
void docket_free(Docket *docket);

/* folder.c. A failure to store a result is kept for closing to report. */
typedef struct AuditFolder AuditFolder;

/* Makes the folder, or takes up one made with the same `settings`, an object of strings. */
AuditFolder *audit_folder_open(const char *path, const cJSON *settings, Error *error);
Archive audit_folder_archive(AuditFolder *folder);
void audit_folder_add_result(AuditFolder *folder, const cJSON *result);
bool audit_folder_close(AuditFolder *folder, Error *error);

/* learn.c. The candidates of one run. */
typedef struct {
    Bank *bank;      /* NULL without --learn */
    const char *tag; /* or NULL */
    CardList cards;
    int64_t labelled; /* how many of them the file's labels taught */
    bool counted;
    int64_t outcomes[PROPOSAL_REFUSED + 1]; /* once it is */
} Harvest;

void harvest_add(Harvest *harvest, const Finding *finding);
bool harvest_store(Harvest *harvest, const char *path, bool dry_run, Error *error);
void harvest_free(Harvest *harvest);

/* report.c. The caller deletes the JSON. */
cJSON *audit_finding_json(const Finding *finding);
cJSON *audit_summary_json(const AuditSetup *setup, const AuditStatus *status, double seconds);
void audit_harvest_json(cJSON *summary, const Harvest *harvest);

/* A trace with nothing wrong or missing adds nothing, unless `in_full`, which shows every step. */
void audit_finding_page(Page *page, const Finding *finding, bool in_full);
void audit_summary_page(Page *page, const AuditSetup *setup, const AuditStatus *status,
                        double seconds);
void audit_harvest_page(Page *page, const Harvest *harvest, bool dry_run);
