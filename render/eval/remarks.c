/* What the report says in words. */
#include "render/eval/parts.h"

#include "search/base/words.h"

#include <inttypes.h>
#include <math.h>

enum { ANSWER_BYTES = 40, MOST_SHARDS_NAMED = 12 };

static const char *model_of(const Entrant *entrant)
{
    return json_string(entrant->settings, "model");
}

void add_heading(Text *text, const Scoreboard *board)
{
    const Plan *plan = board->plan;
    size_t count = 0;
    VEC_EACH(entrant, &plan->entrants)
        count = MAX_OF(count, entrant->positions.count);
    text_addf(text, "%s: %zu %s%s", plan->title, count, board->repairs ? "trace" : "problem",
              plural(count));
    VEC_EACH(entrant, &plan->entrants) {
        const Entrant *first = plan->entrants.at;
        while (!string_equal(model_of(first), model_of(entrant)))
            first++;
        if (first == entrant && model_of(entrant))
            text_addf(text, ", %s", model_of(entrant));
    }
    text_add_char(text, '\n');
}

static void add_cost(Text *text, const Comparison *comparison)
{
    const double *ours = comparison->means, *theirs = comparison->baseline_means;
    if (theirs[EFFORT_COMPLETION] > 0)
        text_addf(text, "  Tokens a problem: %+.0f generated (%.2f times), %+.0f in prompts.\n",
                  ours[EFFORT_COMPLETION] - theirs[EFFORT_COMPLETION],
                  ours[EFFORT_COMPLETION] / theirs[EFFORT_COMPLETION],
                  ours[EFFORT_PROMPT] - theirs[EFFORT_PROMPT]);
    else if (theirs[EFFORT_ROLLOUTS] > 0)
        text_addf(text, "  Rollouts a problem: %+.0f (%.2f times).\n",
                  ours[EFFORT_ROLLOUTS] - theirs[EFFORT_ROLLOUTS],
                  ours[EFFORT_ROLLOUTS] / theirs[EFFORT_ROLLOUTS]);
}

void add_comparison(Text *text, const Comparison *comparison)
{
    Estimate difference = comparison->difference;
    const char *verdict = !estimate_excludes_zero(difference) ? "inconclusive"
                          : difference.value > 0              ? "better"
                                                              : "worse";
    text_addf(text, "%s against %s: %s, at %+.0f points (%+.0f to %+.0f).\n", comparison->subject,
              comparison->baseline, verdict, 100 * difference.value, 100 * difference.low,
              100 * difference.high);
    text_addf(text,
              "  On %" PRId64 " problem%s, it alone solved %" PRId64
              ", and it alone missed %" PRId64 ".\n",
              comparison->count, plural((uint64_t)comparison->count), comparison->wins,
              comparison->losses);
    add_cost(text, comparison);
}

static void add_shards(Text *text, const Scoreboard *board)
{
    const Positions *absent = &board->absent_shards;
    text_addf(text, "Not included: shard%s", plural(absent->count));
    for (size_t i = 0; i < MIN_OF(absent->count, MOST_SHARDS_NAMED); i++)
        text_addf(text, "%s %zu", i ? "," : "", absent->at[i]);
    text_addf(text, "%s of %zu.\n", absent->count > MOST_SHARDS_NAMED ? " and more," : "",
              board->plan->shard_count);
}

static void add_unanswered(Text *text, const Scoreboard *board)
{
    bool any = false;
    VEC_EACH(standing, &board->standings) {
        if (standing->unanswered)
            text_addf(text, "%s %" PRId64 " for %s",
                      any ? "," : "No answer, counted as wrong:", standing->unanswered,
                      standing->name);
        any |= standing->unanswered > 0;
    }
    text_add(text, any ? ".\n" : "");
}

static const char *searches(int64_t count)
{
    return count == 1 ? "search" : "searches";
}

void add_caveats(Text *text, const Scoreboard *board)
{
    static const char *const omissions[OMIT_COUNT][2] = {
        [OMIT_IN_BANK] = {"problem", "that a bank's entries came from"},
        [OMIT_NO_BAD_STEP] = {"trace", "in which no label or scorer marks a bad step"},
        [OMIT_NO_GOLD] = {"problem", "that --gold has no answer for"},
    };
    add_unanswered(text, board);
    for (Omission why = 0; why < OMIT_COUNT; why++) {
        size_t count = board->plan->omitted[why].count;
        if (count)
            text_addf(text, "Left out: %zu %s%s %s.\n", count, omissions[why][0], plural(count),
                      omissions[why][1]);
    }
    if (board->errors)
        text_addf(text, "Not graded: %" PRId64 " %s that failed on a server error.\n",
                  board->errors, searches(board->errors));
    if (board->missing)
        text_addf(text, "Not finished: %" PRId64 " %s.\n", board->missing,
                  searches(board->missing));
    if (board->absent_shards.count)
        add_shards(text, board);
}

void eval_add_verdict(Text *text, const Outcome *outcome)
{
    static const char *const words[] = {"server error", "wrong: ", "no answer", "right: "};
    text_add(text, words[outcome->grade]);
    if (outcome->label && outcome->grade != GRADE_ERROR)
        words_add_line(text, outcome->label, ANSWER_BYTES);
    if (outcome->gold && outcome->grade == GRADE_WRONG) {
        text_add(text, ", not ");
        words_add_line(text, outcome->gold, ANSWER_BYTES);
    }
}

const Outcome **eval_worst_first(const Scoreboard *board)
{
    const Outcome **sorted = alloc_zeroed(board->outcomes.count + 1, sizeof(const Outcome *));
    size_t count = 0;
    for (Grade grade = GRADE_ERROR; grade <= GRADE_RIGHT; grade++)
        VEC_EACH(outcome, &board->outcomes)
            if ((*outcome)->grade == grade)
                sorted[count++] = *outcome;
    return sorted;
}
