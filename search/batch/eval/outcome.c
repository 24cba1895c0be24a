#include "search/batch/eval/outcome.h"

#include "search/base/hash.h"

const char *const effort_names[] = {"rollouts", "trajectories", "depth",  "calls",
                                    "prompt",   "completion",   "seconds"};

static const double most_effort = 1e15;

static uint64_t key_of(const char *variant, size_t position)
{
    return hash_mix(hash_string(variant), position);
}

static bool read_efforts(Outcome *outcome)
{
    const cJSON *tokens = json_member(outcome->json, "tokens");
    for (Effort effort = 0; effort < EFFORT_COUNT; effort++) {
        const cJSON *holder = effort_is_tokens(effort) ? tokens : outcome->json;
        double value = cJSON_GetNumberValue(json_member(holder, effort_names[effort]));
        if (!(value >= 0 && value <= most_effort))
            return false;
        outcome->efforts[effort] = value;
    }
    return true;
}

static bool read_outcome(cJSON *json, Outcome *outcome)
{
    int64_t position = json_integer(json, "position", -1);
    const cJSON *before = json_member(json, "was_correct");
    *outcome = (Outcome){.json = json,
                         .variant = json_string(json, "variant"),
                         .id = json_string(json, "id"),
                         .problem = json_string(json, "problem"),
                         .position = (size_t)position,
                         .gold = json_string(json, "gold"),
                         .label = json_string(json, "label"),
                         .error = json_string(json, "error"),
                         .repair = cJSON_IsBool(before),
                         .was_right = cJSON_IsTrue(before)};
    outcome->grade = outcome->error                               ? GRADE_ERROR
                     : cJSON_IsTrue(json_member(json, "correct")) ? GRADE_RIGHT
                     : outcome->label                             ? GRADE_WRONG
                                                                  : GRADE_UNANSWERED;
    return outcome->variant && outcome->id && outcome->problem && position >= 0 &&
           read_efforts(outcome);
}

bool outcomes_add(Outcomes *outcomes, cJSON *json, Error *error)
{
    Outcome outcome;
    if (!read_outcome(json, &outcome)) {
        cJSON_Delete(json);
        return fail(error, "expected the result of a search");
    }
    uint64_t key = key_of(outcome.variant, outcome.position);
    uint32_t place = map_get(&outcomes->places, key);
    if (!place) {
        VEC_PUSH(&outcomes->list, outcome);
        map_put(&outcomes->places, key, (uint32_t)outcomes->list.count);
    } else if (outcomes->list.at[place - 1].grade == GRADE_ERROR) {
        cJSON_Delete(outcomes->list.at[place - 1].json);
        outcomes->list.at[place - 1] = outcome;
    } else {
        cJSON_Delete(json);
    }
    return true;
}

const Outcome *outcomes_find(const Outcomes *outcomes, const char *variant, size_t position)
{
    uint32_t place = map_get(&outcomes->places, key_of(variant, position));
    return place ? &outcomes->list.at[place - 1] : NULL;
}

const Outcome *outcomes_find_graded(const Outcomes *outcomes, const char *variant, size_t position)
{
    const Outcome *outcome = outcomes_find(outcomes, variant, position);
    return outcome && outcome->grade != GRADE_ERROR ? outcome : NULL;
}

void outcomes_free(Outcomes *outcomes)
{
    VEC_EACH(outcome, &outcomes->list)
        cJSON_Delete(outcome->json);
    VEC_FREE(&outcomes->list);
    map_free(&outcomes->places);
}
