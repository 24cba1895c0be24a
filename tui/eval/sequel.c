/* Going on in a folder with another model. Only names and grades are taken from the folder, so the
 * old model need not be there any more. */
#include "tui/eval/eval.h"

#include <string.h>

static const Entrant *find_entrant(const Plan *plan, const char *name)
{
    VEC_EACH(entrant, &plan->entrants)
        if (string_equal(entrant->name, name))
            return entrant;
    return NULL;
}

/* As a variant would have to name it. */
static void add_model(Text *text, const Evaluation *evaluation, const Variant *variant, Seat seat)
{
    const Endpoint *endpoint = casting_of(evaluation, variant)[seat];
    const char *given = evaluation->preferences.models[seat];
    const char *name = endpoint_digest(endpoint) ? given : endpoint_model(endpoint);
    text_addf(text, ":%s=%s", preference_of_seat(seat), name);
    if (!endpoint_digest(endpoint) &&
        (guest_is_local(name) || (given && preference_find_at(given))))
        text_addf(text, "@%s", endpoint_place(endpoint));
}

/* Adds the variant under a name of its own, if its models have changed. Returns false if one that
 * it names itself has. */
static bool add_renamed(Text *list, const Evaluation *evaluation, const Variant *variant,
                        const Entrant *earlier)
{
    bool changed[SEAT_COUNT] = {0};
    for (Seat seat = 0; seat < SEAT_COUNT; seat++)
        changed[variant_source(variant, &evaluation->preferences, seat)] |=
            planning_differs_at(evaluation, variant, seat, earlier->settings);
    size_t start = list->length;
    for (Seat seat = 0; seat < SEAT_COUNT; seat++) {
        if (changed[seat] && variant->models[seat])
            return false;
        if (changed[seat] && list->length == start && variant->words)
            text_addf(list, "%s%s", start ? "," : "", variant->words);
        if (changed[seat] && variant->words)
            add_model(list, evaluation, variant, seat);
    }
    return true;
}

static bool check_models(const Evaluation *evaluation, const Plan *stored, Error *error)
{
    const char *out = evaluation->invocation->batch.out;
    Text list = {0};
    bool ok = true;
    VEC_EACH(variant, &evaluation->lineup.variants) {
        const Entrant *earlier = find_entrant(stored, variant->name);
        if (ok && earlier && !add_renamed(&list, evaluation, variant, earlier))
            ok = fail(error,
                      "%s has results of %s from another model of that name; to add this one "
                      "beside them, give its file another name",
                      out, variant->name);
    }
    Plan both = {0};
    if (ok && list.length && plan_absorb(&both, &evaluation->plan, error) &&
        !plan_absorb(&both, stored, error))
        ok = fail(error,
                  "%s has another model's results: %s; to keep them and add this model's beside "
                  "them, give --method %s",
                  out, error->message, list.data);
    plan_free(&both);
    text_free(&list);
    return ok;
}

static bool share_a_method(const char *a, const char *b)
{
    size_t length = strcspn(a, ":+");
    return length == strcspn(b, ":+") && !strncmp(a, b, length);
}

/* Its place in the plan, with only those of the run's problems that it has a grade for. */
static size_t add_baseline(Evaluation *evaluation, const Entrant *earlier, const Outcomes *outcomes)
{
    Plan *plan = &evaluation->plan;
    const Entrant *known = find_entrant(plan, earlier->name);
    if (known)
        return (size_t)(known - plan->entrants.at);
    Positions graded = {0};
    VEC_EACH(exercise, &evaluation->exam.exercises)
        if (outcomes_find_graded(outcomes, earlier->name, exercise->position))
            VEC_PUSH(&graded, exercise->position);
    if (!graded.count)
        return 0;
    VEC_PUSH(&plan->entrants, (Entrant){alloc_string(earlier->name),
                                        cJSON_Duplicate(earlier->settings, true), graded});
    return plan->entrants.count - 1;
}

static void add_baselines(Evaluation *evaluation, const Plan *stored, const Outcomes *outcomes)
{
    size_t running = evaluation->lineup.variants.count;
    for (size_t i = 0; i < running; i++) {
        const Variant *variant = &evaluation->lineup.variants.at[i];
        VEC_EACH(earlier, &stored->entrants) {
            if (!variant->plain || !share_a_method(variant->name, earlier->name))
                continue;
            size_t baseline = add_baseline(evaluation, earlier, outcomes);
            if (baseline >= running)
                VEC_PUSH(&evaluation->plan.pairs, (Pair){i, baseline});
        }
    }
}

bool sequel_extend_plan(Evaluation *evaluation, Error *error)
{
    const char *out = evaluation->invocation->batch.out;
    Plan stored = {0};
    Outcomes outcomes = {0};
    /* What is wrong with a folder is said when it is opened. */
    bool goes_on = run_folder_read(out, &stored, &outcomes, &(Error){0}) &&
                   string_equal(stored.set, evaluation->plan.set);
    bool ok = !goes_on || check_models(evaluation, &stored, error);
    if (ok && goes_on)
        add_baselines(evaluation, &stored, &outcomes);
    outcomes_free(&outcomes);
    plan_free(&stored);
    return ok;
}
