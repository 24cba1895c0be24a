/* --dry-run. The model's replies are not known, so this is the cost of searches that never stop
 * early, over solutions of a usual length. */
#include "tui/eval/eval.h"

#include "render/fields.h"
#include "search/core/actions.h"
#include "tui/output.h"

#include <math.h>

enum { STEPS = 5, STEP_TOKENS = 40, WORDING_TOKENS = 70, GRADE_TOKENS = 4 };

typedef struct {
    double calls, completion;
} Spending;

static void spend(Spending *spending, double calls, double tokens_each)
{
    spending->calls += calls;
    spending->completion += calls * tokens_each;
}

/* Returns how many steps it makes. */
static double spend_on_steps(Spending *rollout, const Options *options)
{
    bool streams = false;
    for (Action action = 0; action < ACTION_COUNT; action++)
        streams |= action_is_on(options, action) && action_runs_on(action);
    double expansions = streams || options->selection == SELECTION_BEAM ? 1 : STEPS;
    for (Action action = 0; action < ACTION_COUNT; action++) {
        if (!action_is_on(options, action))
            continue;
        double calls = action == ACTION_STREAM ? 1 : expansions * (double)options->branch;
        spend(rollout, calls, action_runs_on(action) ? STEPS * STEP_TOKENS : STEP_TOKENS);
    }
    return rollout->completion / STEP_TOKENS;
}

static void spend_on_scores(Spending *rollout, const Options *options, const Domain *domain,
                            double steps)
{
    Scorers scorers;
    Error never;
    scorers_parse(options->prm, domain, &scorers, &never);
    for (size_t i = 0; i < scorers.count; i++) {
        const Scorer *scorer = scorers.at[i];
        if (scorer->seat == SEAT_VOTE)
            spend(rollout, steps * (double)options->vote_samples, STEPS * STEP_TOKENS / 2.0);
        else if (scorer->ask)
            spend(rollout, steps, GRADE_TOKENS + (double)options->reason_tokens);
    }
}

static Spending spending_of(const Options *options, const Domain *domain)
{
    Spending rollout = {0};
    if (!domain->ask)
        return rollout;
    spend_on_scores(&rollout, options, domain, spend_on_steps(&rollout, options));
    spend(&rollout, (double)options->reward_samples + (options->choose == CHOOSE_VERIFIED),
          STEPS * STEP_TOKENS / 2.0);
    double rollouts = (double)options->rollouts;
    if (options->max_tokens)
        rollouts = fmin(rollouts, (double)options->max_tokens / rollout.completion);
    if (options->max_calls)
        rollouts = fmin(rollouts, (double)options->max_calls / rollout.calls);
    return (Spending){rollouts * rollout.calls, rollouts * rollout.completion};
}

static Spending spending_by(const Evaluation *evaluation, const Variant *variant)
{
    const Domain *domain = evaluation->exam.domain;
    if (variant->leader == NO_LEADER)
        return spending_of(&variant->options, domain);
    double tokens =
        spending_of(&evaluation->lineup.variants.at[variant->leader].options, domain).completion;
    return (Spending){tokens / (STEPS * STEP_TOKENS), tokens};
}

static void add_figures(cJSON *json, Page *page, const char *name, Spending spending, double prompt)
{
    cJSON_AddNumberToObject(json, "calls", ceil(spending.calls));
    cJSON *tokens = cJSON_AddObjectToObject(json, "tokens");
    cJSON_AddNumberToObject(tokens, "prompt", ceil(spending.calls * prompt));
    cJSON_AddNumberToObject(tokens, "completion", ceil(spending.completion));
    page_addf(page, STYLE_PLAIN, "%-24s %10.0f %14.0f %14.0f\n", name, ceil(spending.calls),
              ceil(spending.calls * prompt), ceil(spending.completion));
}

void estimate_print(const Evaluation *evaluation)
{
    size_t count = evaluation->exam.exercises.count;
    double prompt = WORDING_TOKENS + STEPS * STEP_TOKENS / 2.0;
    VEC_EACH(exercise, &evaluation->exam.exercises)
        prompt += (double)chat_estimate_tokens(exercise->problem) / (double)count;

    Page page = {0};
    Spending total = {0};
    cJSON *line = cJSON_CreateObject(), *json = cJSON_AddObjectToObject(line, "summary");
    cJSON_AddTrueToObject(json, "dry_run");
    json_add_integer(json, "problems", (int64_t)count);
    cJSON *variants = cJSON_AddArrayToObject(json, "variants");
    page_addf(&page, STYLE_PLAIN, "A rough cost of %zu problem%s. No model was asked.\n\n", count,
              plural(count));
    page_addf(&page, STYLE_DIM, "%-24s %10s %14s %14s\n", "METHOD", "CALLS", "PROMPT TOKENS",
              "REPLY TOKENS");
    VEC_EACH(variant, &evaluation->lineup.variants) {
        Spending each = spending_by(evaluation, variant);
        Spending all = {each.calls * (double)count, each.completion * (double)count};
        total = (Spending){total.calls + all.calls, total.completion + all.completion};
        cJSON *row = fields_new_item(variants);
        json_add_string(row, "variant", variant->name);
        add_figures(row, &page, variant->name, all, prompt);
    }
    add_figures(json, &page, "in all", total, prompt);
    page_addf(&page, STYLE_PLAIN,
              "\nThis takes a solution to be %d steps of %d tokens, and no search to stop early.\n"
              "To measure it on your model, run with --limit 5 first.",
              STEPS, STEP_TOKENS);
    if (!evaluation->exam.domain->ask) {
        page_clear(&page);
        page_addf(&page, STYLE_PLAIN, "%zu problem%s, for which no model is needed.", count,
                  plural(count));
    }
    if (evaluation->invocation->json)
        output_json(line);
    else
        output_page(stdout, &page, false);
    page_free(&page);
    cJSON_Delete(line);
}
