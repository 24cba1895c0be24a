/* Narrowing an exam. Each stage marks the exercises that go, and then sweeps them out. */
#include "tui/eval/exam.h"

#include "search/base/hash.h"
#include "search/base/map.h"
#include "search/base/random.h"
#include "sessions/import/value.h"
#include "sessions/item.h"
#include "tui/output.h"

#include <inttypes.h>
#include <string.h>

static void drop(Exercise *exercise)
{
    free(exercise->problem);
    exercise->problem = NULL;
}

/* Returns whether any are left. */
static bool sweep(Exam *exam)
{
    size_t kept = 0;
    VEC_EACH(exercise, &exam->exercises)
        if (exercise->problem)
            exam->exercises.at[kept++] = *exercise;
    exam->exercises.count = kept;
    return kept;
}

static bool keep_item(Exam *exam, const char *name, Error *error)
{
    ItemSearch search = {name};
    size_t position;
    VEC_EACH(exercise, &exam->exercises)
        item_consider(&search, exercise->id, exercise->position);
    if (!item_conclude(&search, exam->path, exam->exercises.count, &position, error))
        return false;
    VEC_EACH(exercise, &exam->exercises)
        if (exercise->position != position)
            drop(exercise);
    return sweep(exam);
}

static void warn_of_shared_ids(const Exam *exam)
{
    Map places = {0}; /* from an id to its first exercise, from 1 */
    VEC_EACH(exercise, &exam->exercises) {
        uint64_t key = hash_bytes(exercise->id, strlen(exercise->id));
        uint32_t first = map_get(&places, key);
        if (first) {
            output_notice("%s has the id `%s` at positions %u and %zu, so ids do not tell its "
                          "problems apart; go by position, or give --fields id=NAME",
                          exam->path, exercise->id, first - 1, exercise->position);
            break;
        }
        map_put(&places, key, (uint32_t)exercise->position + 1);
    }
    map_free(&places);
}

static bool keep_where(Exam *exam, Setting where, Error *error)
{
    bool has_field = false;
    VEC_EACH(exercise, &exam->exercises) {
        const cJSON *value = value_at(exercise->row, where.name);
        has_field |= value != NULL;
        if (!value_matches(value, where.value))
            drop(exercise);
    }
    if (sweep(exam))
        return true;
    if (!has_field)
        return fail(error, "no row of %s has the field `%s` for --where", exam->path, where.name);
    return fail(error, "no row of %s passes --where %s=%s", exam->path, where.name, where.value);
}

static int compare_positions(const void *left, const void *right)
{
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

static void omit(Exam *exam, Exercise *exercise, Omission why)
{
    VEC_PUSH(&exam->omitted[why], exercise->position);
    drop(exercise);
}

void exam_omit_clean(Exam *exam)
{
    Positions *clean = &exam->omitted[OMIT_NO_BAD_STEP];
    VEC_EACH(exercise, &exam->exercises)
        if (exercise->trace && exercise->bad_step == TRACE_CLEAN)
            omit(exam, exercise, OMIT_NO_BAD_STEP);
    if (clean->count)
        qsort(clean->at, clean->count, sizeof *clean->at, compare_positions);
    sweep(exam);
}

static bool omit_seen(Exam *exam, const Frozen *banks, size_t count, Error *error)
{
    VEC_EACH(exercise, &exam->exercises)
        for (size_t i = 0; i < count && exercise->problem; i++)
            if (frozen_came_from(&banks[i], exercise->problem))
                omit(exam, exercise, OMIT_IN_BANK);
    return sweep(exam) ||
           fail(error, "the bank has entries from every one of these problems; compare on others");
}

static bool omit_goldless(Exam *exam, const char *golds, Error *error)
{
    VEC_EACH(exercise, &exam->exercises)
        if (!exercise->gold)
            omit(exam, exercise, OMIT_NO_GOLD);
    return sweep(exam) ||
           fail(error, "%s has none of these problems; they are matched by their text", golds);
}

/* Knuth's selection sampling, which keeps the file's order. */
static void keep_sample(Exam *exam, size_t wanted, uint64_t seed)
{
    Random random = {seed};
    size_t left = exam->exercises.count;
    VEC_EACH(exercise, &exam->exercises) {
        if (random_below(&random, (uint32_t)left--) < wanted)
            wanted--;
        else
            drop(exercise);
    }
    sweep(exam);
}

static void keep_first(Exam *exam, size_t wanted)
{
    for (size_t i = wanted; i < exam->exercises.count; i++)
        drop(&exam->exercises.at[i]);
    sweep(exam);
}

static void keep_shard(Exam *exam, Shard shard)
{
    uint64_t hash = 0;
    size_t count = exam->exercises.count;
    for (size_t i = 0; i < count; i++) {
        hash = hash_mix(hash, exam->exercises.at[i].position);
        if (i % shard.count + 1 != shard.number)
            drop(&exam->exercises.at[i]);
    }
    exam->divided = string_format("%zu problem%s (%016" PRIx64 ")", count, plural(count), hash);
    sweep(exam);
}

bool exam_choose(Exam *exam, const Invocation *invocation, uint64_t seed, const Frozen *banks,
                 size_t bank_count, Error *error)
{
    const BatchFlags *batch = &invocation->batch;
    if (!invocation->item)
        warn_of_shared_ids(exam);
    if (invocation->item && !keep_item(exam, invocation->item, error))
        return false;
    VEC_EACH(where, &batch->wheres)
        if (!keep_where(exam, *where, error))
            return false;
    if ((batch->gold && !omit_goldless(exam, batch->gold, error)) ||
        !omit_seen(exam, banks, bank_count, error))
        return false;
    exam_omit_clean(exam);
    if (!exam->exercises.count)
        return fail(error, "none of those traces of %s has a bad step to go on from", exam->path);
    if (batch->sample)
        keep_sample(exam, (size_t)batch->sample, seed);
    if (batch->limit)
        keep_first(exam, (size_t)batch->limit);
    if (batch->shard.count)
        keep_shard(exam, batch->shard);
    return true;
}
