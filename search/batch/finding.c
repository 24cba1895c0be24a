#include "search/batch/finding.h"

#include "search/answers/answer.h"
#include "search/batch/traced.h"

#include <math.h>

static void add_remark(Finding *finding, size_t step, const char *source, const char *reason,
                       bool failure)
{
    VEC_PUSH(&finding->remarks, (Remark){step, alloc_string(source), string_copy(reason), failure});
    if (failure && finding->first_error == TRACE_CLEAN)
        finding->first_error = FINDING_UNKNOWN;
    else if (!failure && finding->first_error < 0)
        finding->first_error = (int)step;
}

static void gather_step(Finding *finding, const Panel *panel, size_t step)
{
    const Tree *tree = &panel->state->tree;
    NodeId id = (NodeId)step + 1;
    finding->scores[step] = tree_node(tree, id)->score;
    for (const Note *note = note_last(tree, tree_node(tree, id)); note;
         note = note_previous(tree, note))
        if (note->type == NOTE_ERROR && !string_equal(note->source, SAMPLE_SOURCE))
            add_remark(finding, step, note->source, note->reason, true);
    const Note *objection = panel_objection(panel, id);
    if (objection)
        add_remark(finding, step, objection->source, objection->reason, false);
}

Finding finding_make(const Trace *trace, const Panel *panel, size_t reached)
{
    Finding finding = {trace, alloc_zeroed(trace->step_count + 1, sizeof(Score)), reached,
                       .first_error = TRACE_CLEAN, .answer = trace_answer(trace)};
    for (size_t step = 0; step < trace->step_count; step++) {
        finding.scores[step] = SCORE_NONE;
        if (step < reached)
            gather_step(&finding, panel, step);
    }
    if (reached == TREE_MAX_DEPTH && reached < trace->step_count)
        add_remark(&finding, reached, "limit", "no step is scored past the first 1,000", true);
    if (!panel->scorers->count)
        finding.first_error = FINDING_UNKNOWN;
    finding.correct = finding.answer && trace->gold && answer_equal(finding.answer, trace->gold);
    return finding;
}

void finding_free(Finding *finding)
{
    VEC_EACH(remark, &finding->remarks) {
        free(remark->source);
        free(remark->reason);
    }
    VEC_FREE(&finding->remarks);
    free(finding->scores);
    free(finding->answer);
    *finding = (Finding){0};
}

static void count(Ratio *ratio, bool hit)
{
    ratio->count++;
    ratio->hits += hit;
}

void totals_add(Totals *totals, const Finding *finding)
{
    int found = finding->first_error, label = finding->trace->first_error;
    totals->traces++;
    totals->flagged += found >= 0;
    totals->clean += found == TRACE_CLEAN;
    totals->unknown += found == FINDING_UNKNOWN;
    totals->steps += (int64_t)finding->reached;
    VEC_EACH(remark, &finding->remarks)
        totals->failures += remark->failure;
    if (finding->trace->gold)
        count(&totals->answers, finding->correct);
    if (label != TRACE_UNLABELLED)
        count(label == TRACE_CLEAN ? &totals->cleared : &totals->located, found == label);
}

double ratio_value(Ratio ratio)
{
    return ratio.count ? (double)ratio.hits / (double)ratio.count : NAN;
}

double totals_f1(const Totals *totals)
{
    double located = ratio_value(totals->located), cleared = ratio_value(totals->cleared);
    return located + cleared == 0 ? 0 : 2 * located * cleared / (located + cleared);
}
