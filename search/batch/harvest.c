#include "search/batch/harvest.h"

#include "search/answers/answer.h"
#include "search/answers/equations.h"
#include "search/base/words.h"
#include "search/batch/review.h"
#include "search/cards/entries.h"
#include "search/cards/general.h"

#include <string.h>

#define FILES_LABEL "the file's label"

/* Who finds a step wrong, and why, if they say. */
typedef struct {
    const char *source, *reason;
} Charge;

/* The first objection that the file's labels do not gainsay, or NULL. */
static const Remark *find_objection(const Finding *finding)
{
    const Trace *trace = finding->trace;
    VEC_EACH(remark, &finding->remarks) {
        bool allowed = trace->first_error == TRACE_UNLABELLED
                           ? remark->step >= trace->passed
                           : (int)remark->step == trace->first_error;
        if (allowed && !remark->failure)
            return remark;
    }
    return NULL;
}

static bool has_words(const char *reason)
{
    return reason && *string_skip_space(reason);
}

/* A final answer is never a cue, or the votes would stop being independent. A labeller knew the
 * gold, and may well have put it in the reason. */
static bool tells_answer(const Trace *trace, size_t step, const char *reason)
{
    Text found = {0};
    bool tells = (trace->answer && step + 1 == trace->step_count) ||
                 answer_declared(trace->steps[step], &found) || answer_declared(reason, &found) ||
                 lesson_leaks(reason, trace->gold, &found);
    text_free(&found);
    return tells;
}

/* A bare label borrows its reason from whoever has one. `slip` is the step's false equation. */
static Charge choose_charge(const Trace *trace, const Remark *objection, const char *slip)
{
    if (has_words(trace->reason))
        return (Charge){NULL, trace->reason};
    if (slip)
        return (Charge){"arith", slip};
    if (objection)
        return (Charge){objection->source, has_words(objection->reason) ? objection->reason : NULL};
    return (Charge){0};
}

/* The quote says on whose word the step is wrong. */
static void quote_step(Card *card, const Trace *trace, size_t step, Charge charge)
{
    bool labelled = trace->first_error >= 0;
    char *reason =
        string_format("%s%s%s%s%s", labelled ? FILES_LABEL : "",
                      labelled && charge.source ? ", and " : "", charge.source ? charge.source : "",
                      charge.reason ? ": " : "", charge.reason ? charge.reason : "");
    card_quote(card, &(Quote){(char *)trace->problem, (char *)trace->steps[step], reason});
    free(reason);
}

static void aim(Card *card, Matcher matcher, const Trace *trace, size_t step)
{
    State state = state_new();
    review_lay_out(&state, trace, (NodeId)step + 1);
    card_aim(card, matcher, &state, (NodeId)step + 1);
    state_free(&state);
}

static void widen(Card *card, const char *tag)
{
    char *scope = string_format(SCOPE_TAG "%s", tag);
    Error leak;
    if (card->cue && !strpbrk(card->text, "0123456789") &&
        !(card_set(card, "scope", scope, &leak) && card_check(card, &leak)))
        card_set(card, "scope", SCOPE_PROBLEM, &leak);
    free(scope);
}

bool harvest_fallacy(const Finding *finding, const char *tag, Card *card)
{
    const Trace *trace = finding->trace;
    const Remark *objection = find_objection(finding);
    if (!objection && trace->first_error < 0)
        return false;
    size_t step = objection ? objection->step : (size_t)trace->first_error;
    const char *text = trace->steps[step];
    Text slip = {0}, lesson = {0};
    bool slipped = equations_check(text, &slip) == EQUATIONS_FALSE;
    Charge charge = choose_charge(trace, objection, slipped ? slip.data : NULL);
    words_add_line(&lesson, charge.reason ? charge.reason : text, LESSON_BYTES);

    /* A model that is shown a wrong step tends to copy it, so only a reason is a cue. */
    *card = (Card){.origin = ORIGIN_AUDIT,
                   .kind = KIND_FALLACY,
                   .status = STATUS_CANDIDATE,
                   .text = text_take(&lesson),
                   .scope = alloc_string(SCOPE_PROBLEM),
                   .problem = alloc_string(trace->problem),
                   .cue = charge.reason && !tells_answer(trace, step, charge.reason),
                   .record.seen = 1};
    aim(card, slipped ? MATCHER_ANYWHERE : MATCHER_STEP, trace, step);
    card->effect = EFFECT_PRUNE;
    quote_step(card, trace, step, charge);
    if (tag)
        widen(card, tag);
    text_free(&slip);
    return true;
}
