#include "search/train/dataset.h"

#include "search/base/hash.h"

enum { HOLD_OUT_ONE_IN = 5 };

const char *const aim_names[] = {"prm", "policy", NULL};
const char *const form_names[] = {"sdpo", "classes", "sft", "contrasts", NULL};
const char *const split_names[] = {"train", "validation", NULL};

static Example *find(const Dataset *dataset, Form form, uint64_t key)
{
    uint32_t place = map_get(&dataset->places[form], key);
    return place ? &dataset->examples[form].at[place - 1] : NULL;
}

/* It keeps its place, and loses its text. */
static void drop(Example *example)
{
    free(example->json);
    example->json = NULL;
}

void dataset_put(Dataset *dataset, Form form, cJSON *row, Example example)
{
    Text json = {0};
    json_print(&json, row);
    cJSON_Delete(row);
    example.json = text_take(&json);

    Example *twin = find(dataset, form, example.key), *rival = find(dataset, form, example.rival);
    if (rival && rival->by_user != example.by_user)
        drop(example.by_user ? rival : &example);
    if (!twin) {
        VEC_PUSH(&dataset->examples[form], example);
        map_put(&dataset->places[form], example.key, (uint32_t)dataset->examples[form].count);
    } else if (example.by_user && !twin->by_user) {
        drop(twin);
        *twin = example;
    } else {
        drop(&example);
    }
    if (!map_get(&dataset->problem_set, example.problem))
        VEC_PUSH(&dataset->problems, example.problem);
    map_put(&dataset->problem_set, example.problem, true);
}

bool dataset_explain_lack(const Dataset *dataset, Form form, Error *error)
{
    size_t trees = dataset->trees;
    if (!trees)
        return fail(error,
                    "there is no search or trace to learn from, of a kind that a model could make");
    if (dataset->problems.count && form_has_pairs(form))
        return fail(error, "no step in %zu tree%s has a sibling to be preferred to; %s", trees,
                    plural(trees),
                    dataset->pairing == PAIRING_PAPER
                        ? "the paper's rule seldom finds one, so try --pairing sides"
                        : "search on with --set settle=0 or more --rollouts, or `edit` a step");
    if (dataset->aim == AIM_POLICY)
        return fail(error,
                    "no solution in %zu tree%s has earned trust: its answer must lead the vote, "
                    "with a second vote or with scores of 0.5 or more",
                    trees, plural(trees));
    if (dataset->ungraded == trees)
        return fail(error,
                    "no correct leaf is known in %zu tree%s, for want of gold answers; give them "
                    "with --gold SET, or `score` some steps",
                    trees, plural(trees));
    return fail(error,
                "no correct leaf in %zu tree%s, so no step can be labelled; search easier "
                "problems or with more --rollouts, or `score` some steps",
                trees, plural(trees));
}

static uint64_t lot_of(uint64_t problem)
{
    return hash_mix(problem, HOLD_OUT_ONE_IN) >> 1;
}

/* The problems whose lots fall below it are held out. */
static uint64_t find_border(const Dataset *dataset)
{
    uint64_t least = UINT64_MAX, greatest = 0;
    VEC_EACH(problem, &dataset->problems) {
        least = MIN_OF(least, lot_of(*problem));
        greatest = MAX_OF(greatest, lot_of(*problem));
    }
    return MIN_OF(MAX_OF(INT64_MAX / HOLD_OUT_ONE_IN, least + 1), greatest);
}

static Split side_of(const Example *example, uint64_t border)
{
    return lot_of(example->problem) < border ? SPLIT_VALIDATION : SPLIT_TRAIN;
}

static bool is_within(const Example *example, Split split, uint64_t border)
{
    return example->json && (split == SPLIT_BOTH || side_of(example, border) == split);
}

size_t dataset_count(const Dataset *dataset, Form form, Split split)
{
    uint64_t border = find_border(dataset);
    size_t count = 0;
    VEC_EACH(example, &dataset->examples[form])
        count += is_within(example, split, border);
    return count;
}

typedef struct {
    uint64_t rank;
    Example *example;
} Ticket;

static int by_rank(const void *a, const void *b)
{
    uint64_t first = ((const Ticket *)a)->rank, second = ((const Ticket *)b)->rank;
    return (first > second) - (first < second);
}

void dataset_thin(Dataset *dataset, Form form, Split split, size_t most, uint64_t seed)
{
    uint64_t border = find_border(dataset);
    VEC(Ticket) tickets = {0};
    VEC_EACH(example, &dataset->examples[form]) {
        uint64_t rank = (uint64_t)!example->by_user << 63 | hash_mix(seed, example->key) >> 1;
        if (is_within(example, split, border))
            VEC_PUSH(&tickets, (Ticket){rank, example});
    }
    if (tickets.count > most)
        qsort(tickets.at, tickets.count, sizeof *tickets.at, by_rank);
    for (size_t i = most; i < tickets.count; i++)
        drop(tickets.at[i].example);
    VEC_FREE(&tickets);
}

void dataset_write(const Dataset *dataset, Form form, Split split, Text *lines)
{
    uint64_t border = find_border(dataset);
    VEC_EACH(example, &dataset->examples[form]) {
        if (!is_within(example, split, border))
            continue;
        text_add(lines, example->json);
        text_truncate(lines, lines->length - 1); /* its closing brace */
        text_addf(lines, ",\"split\":\"%s\"}\n", split_names[side_of(example, border)]);
    }
}

void dataset_free(Dataset *dataset)
{
    for (Form form = 0; form < FORM_COUNT; form++) {
        VEC_EACH(example, &dataset->examples[form])
            free(example->json);
        VEC_FREE(&dataset->examples[form]);
        map_free(&dataset->places[form]);
    }
    map_free(&dataset->problem_set);
    VEC_FREE(&dataset->problems);
}
