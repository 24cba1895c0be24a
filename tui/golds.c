#include "tui/golds.h"

#include "search/cards/card.h"
#include "sessions/sets/set.h"

struct Golds {
    VEC(char *) answers;
    Map places; /* from a problem's key to its answer's place, from 1 */
};

/* Another tool's trace has the question without the instruction that prism may add to it. A letter,
 * though, means nothing without its options. */
static void add_keys(Map *keys, const SetItem *item, uint32_t value)
{
    map_put(keys, problem_key(text_string(&item->problem.text)), value);
    Problem bare = {0};
    if (!item->choices.count && problem_from_row(item->row, &bare))
        map_put(keys, problem_key(text_string(&bare.text)), value);
    problem_free(&bare);
}

static void add_item(Golds *golds, const SetItem *item)
{
    VEC_PUSH(&golds->answers, alloc_string(item->gold));
    add_keys(&golds->places, item, (uint32_t)golds->answers.count);
}

Golds *golds_read(const char *path, Error *error)
{
    Golds *golds = NEW(Golds);
    ProblemSet set = {0};
    bool ok = set_skim(path, &set, error);
    VEC_EACH(item, &set.items)
        if (item->gold)
            add_item(golds, item);
    if (ok && !golds->answers.count)
        ok = fail(error, "%s has no row with both a `problem` and an `answer`", path);
    set_free(&set);
    if (ok)
        return golds;
    golds_free(golds);
    return NULL;
}

const char *golds_find(const Golds *golds, const char *problem)
{
    uint32_t place = map_get(&golds->places, problem_key(problem));
    return place ? golds->answers.at[place - 1] : NULL;
}

void golds_free(Golds *golds)
{
    if (!golds)
        return;
    VEC_EACH(answer, &golds->answers)
        free(*answer);
    VEC_FREE(&golds->answers);
    map_free(&golds->places);
    free(golds);
}

bool golds_read_problems(const char *path, Map *keys, Error *error)
{
    ProblemSet set = {0};
    bool ok = set_skim(path, &set, error) &&
              (set.items.count || fail(error, "%s has no row with a `problem`", path));
    VEC_EACH(item, &set.items)
        add_keys(keys, item, true);
    set_free(&set);
    return ok;
}
