#include "render/eval/eval.h"

#include "render/fields.h"

static const char *const repair_names[] = {"fixed", "still_wrong", "broken", "still_right"};

static void add_estimate(cJSON *json, const char *name, Estimate estimate)
{
    const double ends[] = {estimate.low, estimate.high};
    cJSON_AddNumberToObject(json, name, estimate.value);
    cJSON_AddItemToObject(json, "interval", cJSON_CreateDoubleArray(ends, COUNT_OF(ends)));
}

static void add_efforts(cJSON *parent, const char *name, const double *efforts)
{
    cJSON *json = cJSON_AddObjectToObject(parent, name);
    cJSON *tokens = cJSON_AddObjectToObject(json, "tokens");
    for (Effort effort = 0; effort < EFFORT_COUNT; effort++)
        cJSON_AddNumberToObject(effort_is_tokens(effort) ? tokens : json, effort_names[effort],
                                efforts[effort]);
}

static void add_standing(cJSON *json, const Scoreboard *board, const Standing *standing)
{
    json_add_string(json, "variant", standing->name);
    json_add_integer(json, "problems", standing->graded + standing->errors + standing->missing);
    json_add_integer(json, "graded", standing->graded);
    json_add_integer(json, "correct", standing->right);
    json_add_integer(json, "unanswered", standing->unanswered);
    json_add_integer(json, "errors", standing->errors);
    json_add_integer(json, "missing", standing->missing);
    add_estimate(json, "accuracy", standing->accuracy);
    cJSON_AddNumberToObject(json, "macro_f1", standing->macro_f1);
    add_efforts(json, "mean", standing->means);
    for (Repair repair = 0; board->repairs && repair < REPAIR_COUNT; repair++)
        json_add_integer(json, repair_names[repair], standing->repairs[repair]);
}

static void add_comparison(cJSON *json, const Comparison *comparison)
{
    double extra[EFFORT_COUNT];
    for (Effort effort = 0; effort < EFFORT_COUNT; effort++)
        extra[effort] = comparison->means[effort] - comparison->baseline_means[effort];
    json_add_string(json, "variant", comparison->subject);
    json_add_string(json, "baseline", comparison->baseline);
    json_add_integer(json, "problems", comparison->count);
    json_add_integer(json, "wins", comparison->wins);
    json_add_integer(json, "losses", comparison->losses);
    add_estimate(json, "difference", comparison->difference);
    cJSON_AddBoolToObject(json, "conclusive", estimate_excludes_zero(comparison->difference));
    add_efforts(json, "extra", extra);
}

cJSON *eval_summary_json(const Scoreboard *board)
{
    cJSON *line = cJSON_CreateObject(), *json = cJSON_AddObjectToObject(line, "summary");
    json_add_string(json, "set", board->plan->title);
    cJSON_AddBoolToObject(json, "complete",
                          !board->errors && !board->missing && !board->absent_shards.count);
    add_standing(json, board, &board->standings.at[0]);
    cJSON *variants = cJSON_AddArrayToObject(json, "variants");
    VEC_EACH(standing, &board->standings)
        add_standing(fields_new_item(variants), board, standing);
    cJSON *comparisons = cJSON_AddArrayToObject(json, "comparisons");
    VEC_EACH(comparison, &board->comparisons)
        add_comparison(fields_new_item(comparisons), comparison);
    cJSON *omitted = cJSON_AddObjectToObject(json, "left_out");
    for (Omission why = 0; why < OMIT_COUNT; why++)
        json_add_integer(omitted, omission_names[why], (int64_t)board->plan->omitted[why].count);
    return line;
}
