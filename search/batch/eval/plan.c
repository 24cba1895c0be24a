#include "search/batch/eval/plan.h"

#include <inttypes.h>

const char *const omission_names[] = {"in_bank", "no_bad_step", "no_gold"};

static void unite(Positions *into, const Positions *other)
{
    Positions both = {0};
    for (size_t i = 0, j = 0; i < into->count || j < other->count;) {
        size_t ours = i < into->count ? into->at[i] : SIZE_MAX;
        size_t theirs = j < other->count ? other->at[j] : SIZE_MAX;
        VEC_PUSH(&both, MIN_OF(ours, theirs));
        i += ours <= theirs;
        j += theirs <= ours;
    }
    VEC_FREE(into);
    *into = both;
}

/* The count of entrants, if there is none of that name. */
static size_t index_of(const Plan *plan, const char *name)
{
    size_t index = 0;
    while (index < plan->entrants.count && !string_equal(plan->entrants.at[index].name, name))
        index++;
    return index;
}

static bool add_pair(Plan *plan, const char *subject, const char *baseline)
{
    Pair pair = {index_of(plan, subject), index_of(plan, baseline)};
    VEC_EACH(known, &plan->pairs)
        if (known->subject == pair.subject && known->baseline == pair.baseline)
            return true;
    VEC_PUSH(&plan->pairs, pair);
    return MAX_OF(pair.subject, pair.baseline) < plan->entrants.count;
}

/* A setting that only one of them knows is one that a later release added. */
static bool absorb_entrant(Plan *plan, const Entrant *other, Error *error)
{
    size_t index = index_of(plan, other->name);
    if (index == plan->entrants.count)
        VEC_PUSH(&plan->entrants,
                 (Entrant){alloc_string(other->name), cJSON_Duplicate(other->settings, true)});
    Entrant *entrant = &plan->entrants.at[index];
    const cJSON *setting;
    cJSON_ArrayForEach(setting, entrant->settings) {
        const char *ours = cJSON_GetStringValue(setting);
        const char *theirs = json_string(other->settings, setting->string);
        if (ours && theirs && !string_equal(ours, theirs))
            return fail(error, "%s has %s=%s there, and not %s", other->name, setting->string,
                        theirs, ours);
    }
    unite(&entrant->positions, &other->positions);
    return true;
}

static bool has_entrants_of(const Plan *plan, const Plan *other)
{
    VEC_EACH(entrant, &other->entrants)
        if (index_of(plan, entrant->name) == plan->entrants.count)
            return false;
    return true;
}

static bool check_shards(const Plan *plan, const Plan *other, Error *error)
{
    bool partial =
        plan->shards.count < plan->shard_count || other->shards.count < other->shard_count;
    if (!plan->entrants.count || !partial)
        return true;
    if (!plan->shard_count || !other->shard_count)
        return fail(error, "the run there %s a shard", other->shard_count ? "is" : "is not");
    if (plan->shard_count != other->shard_count || !string_equal(plan->divided, other->divided))
        return fail(error, "the %zu shards there divide %s, and these %zu divide %s",
                    other->shard_count, other->divided, plan->shard_count, plan->divided);
    bool same_shard = plan->shards.count == 1 && other->shards.count == 1 &&
                      plan->shards.at[0] == other->shards.at[0];
    return same_shard || (has_entrants_of(plan, other) && has_entrants_of(other, plan)) ||
           fail(error, "the shard there ran other methods");
}

bool plan_absorb(Plan *plan, const Plan *other, Error *error)
{
    if (!plan->set)
        *plan = (Plan){alloc_string(other->title), alloc_string(other->set),
                       .shard_count = other->shard_count, .divided = string_copy(other->divided)};
    if (!string_equal(plan->set, other->set))
        return fail(error, "the set there is %s, of %s, and not %s, of %s", other->title,
                    other->set, plan->title, plan->set);
    if (!check_shards(plan, other, error))
        return false;
    VEC_EACH(entrant, &other->entrants)
        if (!absorb_entrant(plan, entrant, error))
            return false;
    VEC_EACH(pair, &other->pairs)
        add_pair(plan, other->entrants.at[pair->subject].name,
                 other->entrants.at[pair->baseline].name);
    for (Omission why = 0; why < OMIT_COUNT; why++)
        unite(&plan->omitted[why], &other->omitted[why]);
    unite(&plan->shards, &other->shards);
    plan->shard_count = other->shard_count == plan->shard_count ? plan->shard_count : 0;
    return true;
}

static void write_positions(cJSON *json, const char *name, const Positions *positions)
{
    cJSON *list = cJSON_AddArrayToObject(json, name);
    VEC_EACH(position, positions)
        json_add_integer(list, NULL, (int64_t)*position);
}

cJSON *plan_to_json(const Plan *plan)
{
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "format", PLAN_FORMAT);
    json_add_integer(json, "version", PLAN_VERSION);
    json_add_string(json, "title", plan->title);
    json_add_string(json, "set", plan->set);
    cJSON *variants = cJSON_AddObjectToObject(json, "variants");
    VEC_EACH(entrant, &plan->entrants) {
        cJSON *variant = cJSON_AddObjectToObject(variants, entrant->name);
        cJSON_AddItemToObject(variant, "settings", cJSON_Duplicate(entrant->settings, true));
        write_positions(variant, "positions", &entrant->positions);
    }
    cJSON *pairs = cJSON_AddArrayToObject(json, "pairs");
    VEC_EACH(pair, &plan->pairs) {
        const char *names[] = {plan->entrants.at[pair->subject].name,
                               plan->entrants.at[pair->baseline].name};
        cJSON_AddItemToArray(pairs, cJSON_CreateStringArray(names, COUNT_OF(names)));
    }
    cJSON *omitted = cJSON_AddObjectToObject(json, "left_out");
    for (Omission why = 0; why < OMIT_COUNT; why++)
        write_positions(omitted, omission_names[why], &plan->omitted[why]);
    if (plan->shard_count) {
        cJSON *shards = cJSON_AddObjectToObject(json, "shards");
        json_add_integer(shards, "count", (int64_t)plan->shard_count);
        json_add_string(shards, "of", plan->divided);
        write_positions(shards, "held", &plan->shards);
    }
    return json;
}

static bool read_positions(const cJSON *json, const char *name, Positions *positions)
{
    const cJSON *item, *list = json_member(json, name);
    double last = -1;
    cJSON_ArrayForEach(item, list) {
        if (!cJSON_IsNumber(item) || item->valueint != item->valuedouble || item->valueint <= last)
            return false;
        last = item->valuedouble;
        VEC_PUSH(positions, (size_t)item->valueint);
    }
    return true;
}

static bool read_entrant(Plan *plan, const cJSON *variant)
{
    const cJSON *settings = json_member(variant, "settings");
    if (!variant->string || !cJSON_IsObject(settings))
        return false;
    Entrant entrant = {alloc_string(variant->string), cJSON_Duplicate(settings, true)};
    bool ok = read_positions(variant, "positions", &entrant.positions);
    VEC_PUSH(&plan->entrants, entrant);
    return ok;
}

static bool read_shards(Plan *plan, const cJSON *shards)
{
    int64_t count = json_integer(shards, "count", 0);
    plan->shard_count = (size_t)count;
    plan->divided = string_copy(json_string(shards, "of"));
    return count > 0 && count <= MOST_SHARDS && plan->divided &&
           read_positions(shards, "held", &plan->shards);
}

bool plan_from_json(Plan *plan, const cJSON *json, Error *error)
{
    *plan = (Plan){string_copy(json_string(json, "title")), string_copy(json_string(json, "set"))};
    int64_t version = json_integer(json, "version", 0);
    if (!string_equal(json_string(json, "format"), PLAN_FORMAT))
        return fail(error, "`prism eval` did not write it");
    if (version > PLAN_VERSION)
        return fail(error, "it has format version %" PRId64 ", and needs a newer prism", version);

    const cJSON *item, *variants = json_member(json, "variants");
    const cJSON *pairs = json_member(json, "pairs"), *shards = json_member(json, "shards");
    bool ok = plan->title && plan->set && (!shards || read_shards(plan, shards));
    cJSON_ArrayForEach(item, variants)
        ok = ok && read_entrant(plan, item);
    cJSON_ArrayForEach(item, pairs)
        ok = ok && add_pair(plan, cJSON_GetStringValue(cJSON_GetArrayItem(item, 0)),
                            cJSON_GetStringValue(cJSON_GetArrayItem(item, 1)));
    for (Omission why = 0; ok && why < OMIT_COUNT; why++)
        ok =
            read_positions(json_member(json, "left_out"), omission_names[why], &plan->omitted[why]);
    return (ok && plan->entrants.count) || fail(error, "it is damaged");
}

void plan_free(Plan *plan)
{
    VEC_EACH(entrant, &plan->entrants) {
        free(entrant->name);
        cJSON_Delete(entrant->settings);
        VEC_FREE(&entrant->positions);
    }
    for (Omission why = 0; why < OMIT_COUNT; why++)
        VEC_FREE(&plan->omitted[why]);
    VEC_FREE(&plan->entrants);
    VEC_FREE(&plan->pairs);
    VEC_FREE(&plan->shards);
    free(plan->title);
    free(plan->set);
    free(plan->divided);
    *plan = (Plan){0};
}
