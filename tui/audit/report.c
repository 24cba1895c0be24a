/* What an audit prints. People count steps from 1; the JSON counts from 0, as ProcessBench does. */
#include "tui/audit/audit.h"

#include "render/fields.h"

#include <inttypes.h>
#include <math.h>

enum { LINE_BYTES = 160, ANSWER_BYTES = 60 };

static const char *const halt_names[] = {
    [HALT_TOKENS] = "total-tokens", [HALT_FAULT] = "failed", [HALT_ASKED] = "interrupted"};

static void add_remarks(cJSON *json, const char *name, const Finding *finding, bool failures)
{
    cJSON *list = cJSON_AddArrayToObject(json, name);
    VEC_EACH(remark, &finding->remarks) {
        if (remark->failure != failures)
            continue;
        cJSON *item = fields_new_item(list);
        json_add_integer(item, "step", (int64_t)remark->step);
        json_add_string(item, "scorer", remark->source);
        json_add_string(item, "reason", remark->reason);
    }
}

static void add_index(cJSON *json, const char *name, int index)
{
    cJSON_AddItemToObject(json, name,
                          index >= TRACE_CLEAN ? cJSON_CreateNumber(index) : cJSON_CreateNull());
}

cJSON *audit_finding_json(const Finding *finding)
{
    const Trace *trace = finding->trace;
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "id", trace->id);
    cJSON *scores = cJSON_AddArrayToObject(json, "scores");
    for (size_t i = 0; i < trace->step_count; i++)
        cJSON_AddItemToArray(scores, finding->scores[i] == SCORE_NONE
                                         ? cJSON_CreateNull()
                                         : cJSON_CreateNumber(score_to_real(finding->scores[i])));
    add_index(json, "first_error", finding->first_error);
    json_add_string(json, "answer", finding->answer);
    json_add_string(json, "gold", trace->gold);
    cJSON_AddItemToObject(json, "correct",
                          trace->gold ? cJSON_CreateBool(finding->correct) : cJSON_CreateNull());
    add_index(json, "label", trace->first_error);
    add_remarks(json, "wrong", finding, false);
    add_remarks(json, "errors", finding, true);
    return json;
}

/* cJSON prints NAN as null. */
static void add_ratio(cJSON *json, const char *whole, const char *hits, const char *accuracy,
                      Ratio ratio)
{
    json_add_integer(json, whole, ratio.count);
    json_add_integer(json, hits, ratio.hits);
    cJSON_AddNumberToObject(json, accuracy, ratio_value(ratio));
}

cJSON *audit_summary_json(const AuditSetup *setup, const AuditStatus *status, double seconds)
{
    const Totals *totals = &status->totals;
    cJSON *whole = cJSON_CreateObject(), *json = cJSON_AddObjectToObject(whole, "summary");
    json_add_integer(json, "traces", totals->traces);
    json_add_integer(json, "steps", totals->steps);
    if (setup->dry_run) {
        cJSON_AddTrueToObject(json, "dry_run");
    } else {
        json_add_integer(json, "flagged", totals->flagged);
        json_add_integer(json, "clean", totals->clean);
        json_add_integer(json, "unknown", totals->unknown);
        json_add_integer(json, "errors", totals->failures);
        add_ratio(json, "graded", "correct", "accuracy", totals->answers);
        add_ratio(json, "labelled_wrong", "located", "error_accuracy", totals->located);
        add_ratio(json, "labelled_clean", "cleared", "clean_accuracy", totals->cleared);
        cJSON_AddNumberToObject(json, "f1", totals_f1(totals));
        json_add_integer(json, "left", (int64_t)setup->count - totals->traces);
        json_add_string(json, "stopped", halt_names[status->halt]);
        json_add_integer(json, "recalled", status->recalled);
    }
    json_add_integer(json, "calls", status->calls);
    cJSON *tokens = cJSON_AddObjectToObject(json, "tokens");
    json_add_integer(tokens, "prompt", status->prompt_tokens);
    json_add_integer(tokens, "completion", status->completion_tokens);
    cJSON_AddNumberToObject(json, "seconds", seconds);
    return whole;
}

static void add_heading(Page *page, const Finding *finding)
{
    const Trace *trace = finding->trace;
    page_add_brief(page, STYLE_PLAIN, trace->id, LINE_BYTES);
    if (finding->first_error >= 0)
        page_addf(page, STYLE_BAD, ": step %d of %zu is wrong", finding->first_error + 1,
                  trace->step_count);
    else if (finding->first_error == TRACE_CLEAN)
        page_add(page, STYLE_PLAIN, ": no step found wrong");
    else
        page_add(page, STYLE_PLAIN, finding->remarks.count ? ": not fully scored" : ": not scored");

    if (trace->first_error >= 0 && trace->first_error != finding->first_error)
        page_addf(page, STYLE_DIM, " (labelled: step %d)", trace->first_error + 1);
    else if (trace->first_error == TRACE_CLEAN && finding->first_error >= 0)
        page_add(page, STYLE_DIM, " (labelled: clean)");
    else if (trace->first_error >= 0)
        page_add(page, STYLE_DIM, ", as labelled");

    page_add(page, STYLE_PLAIN, finding->answer ? "; answers " : "; gives no answer");
    page_add_brief(page, STYLE_PLAIN, finding->answer ? finding->answer : "", ANSWER_BYTES);
    if (finding->correct) {
        page_add(page, STYLE_GOOD, ", rightly");
    } else if (trace->gold) {
        page_add(page, STYLE_BAD, finding->answer ? ", not " : "; the gold is ");
        page_add_brief(page, STYLE_PLAIN, trace->gold, ANSWER_BYTES);
    }
    page_end_line(page);
}

static void add_step(Page *page, const Finding *finding, size_t step, size_t limit)
{
    page_addf(page, STYLE_DIM, "%5zu  ", step + 1);
    if (finding->scores[step] == SCORE_NONE)
        page_add(page, STYLE_DIM, "   -  ");
    else
        page_addf(page, STYLE_PLAIN, "%.2f  ", score_to_real(finding->scores[step]));
    page_add_brief(page, STYLE_PLAIN, finding->trace->steps[step], limit);
    page_end_line(page);
}

static void add_remark(Page *page, const Remark *remark)
{
    page_addf(page, STYLE_BAD, "%13s%s %s%s%s\n", "", remark->failure ? "?" : "^", remark->source,
              remark->reason ? ": " : " finds it wrong", remark->reason ? remark->reason : "");
}

void audit_finding_page(Page *page, const Finding *finding, bool in_full)
{
    const Trace *trace = finding->trace;
    bool missed = trace->first_error >= 0 && finding->first_error == TRACE_CLEAN;
    if (!in_full && !missed && !finding->remarks.count && (finding->correct || !trace->gold))
        return;
    add_heading(page, finding);
    size_t next = 0;
    for (size_t step = 0; step < trace->step_count; step++) {
        size_t first = next;
        while (next < finding->remarks.count && finding->remarks.at[next].step == step)
            next++;
        if (in_full || next > first)
            add_step(page, finding, step, in_full ? TEXT_LIMIT : LINE_BYTES);
        while (first < next)
            add_remark(page, &finding->remarks.at[first++]);
    }
}

static void add_share(Page *page, const char *title, Ratio ratio, const char *what)
{
    if (ratio.count)
        page_addf(page, STYLE_PLAIN, "%-9s%" PRId64 " of %" PRId64 " %s (%.1f%%)\n", title,
                  ratio.hits, ratio.count, what, 100 * ratio_value(ratio));
}

static void add_verdicts(Page *page, const Totals *totals)
{
    page_addf(page, STYLE_PLAIN, "Found    %" PRId64 " with a wrong step, %" PRId64 " with none",
              totals->flagged, totals->clean);
    if (totals->unknown)
        page_addf(page, STYLE_BAD, ", %" PRId64 " not fully scored", totals->unknown);
    page_end_line(page);
    add_share(page, "Labels", totals->located, "first errors located");
    add_share(page, totals->located.count ? "" : "Labels", totals->cleared,
              "clean traces left alone");
    if (!isnan(totals_f1(totals)))
        page_addf(page, STYLE_STRONG, "%9sF1 %.1f\n", "", 100 * totals_f1(totals));
}

static void add_cost(Page *page, const AuditSetup *setup, const AuditStatus *status, double seconds)
{
    page_addf(page, STYLE_PLAIN,
              "Cost     %s%" PRId64 " call%s, %s%" PRId64 " prompt and %" PRId64 " reply tokens",
              setup->dry_run ? "at most " : "", status->calls, plural((uint64_t)status->calls),
              setup->dry_run ? "with about " : "", status->prompt_tokens,
              status->completion_tokens);
    if (!setup->dry_run)
        page_addf(page, STYLE_PLAIN, ", %.1f s", seconds);
    if (status->recalled)
        page_addf(page, STYLE_PLAIN, "; %" PRId64 " more were in the folder", status->recalled);
    page_end_line(page);
}

void audit_summary_page(Page *page, const AuditSetup *setup, const AuditStatus *status,
                        double seconds)
{
    const Totals *totals = &status->totals;
    page_addf(page, STYLE_PLAIN, "Traces   %" PRId64, totals->traces);
    if (status->halt)
        page_addf(page, STYLE_BAD, " of %zu", setup->count);
    for (size_t i = 0; i < setup->scorers.count; i++)
        page_addf(page, STYLE_PLAIN, ", %s%s",
                  i                ? ""
                  : setup->dry_run ? "for "
                                   : "scored by ",
                  setup->scorers.at[i]->name);
    page_end_line(page);
    if (!setup->dry_run && setup->scorers.count)
        add_verdicts(page, totals);
    if (!setup->dry_run)
        add_share(page, "Answers", totals->answers, "right");
    if (setup->dry_run || status->calls || status->recalled)
        add_cost(page, setup, status, seconds);
}

void audit_harvest_json(cJSON *summary, const Harvest *harvest)
{
    cJSON *json = cJSON_AddObjectToObject(cJSON_GetObjectItem(summary, "summary"), "learnt");
    json_add_integer(json, "new", harvest->outcomes[PROPOSAL_NEW]);
    json_add_integer(json, "known", harvest->outcomes[PROPOSAL_KNOWN]);
    json_add_integer(json, "refused", harvest->outcomes[PROPOSAL_REFUSED]);
    json_add_integer(json, "from_labels", harvest->labelled);
}

void audit_harvest_page(Page *page, const Harvest *harvest, bool dry_run)
{
    const int64_t *outcomes = harvest->outcomes;
    page_addf(page, STYLE_PLAIN,
              "%-9s%" PRId64 " new candidate%s, %" PRId64 " known, %" PRId64 " refused before",
              dry_run ? "To learn" : "Learnt", outcomes[PROPOSAL_NEW],
              plural((uint64_t)outcomes[PROPOSAL_NEW]), outcomes[PROPOSAL_KNOWN],
              outcomes[PROPOSAL_REFUSED]);
    page_end_line(page);
    if (harvest->labelled)
        page_addf(page, STYLE_PLAIN, "%9s%" PRId64 " of these by the file's labels\n", "",
                  harvest->labelled);
    if (outcomes[PROPOSAL_NEW] && !dry_run)
        page_addf(page, STYLE_DIM, "%9s`prism memory` has them to review\n", "");
}
