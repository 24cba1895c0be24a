/* Looking through a file that has been read. */
#include "sessions/import/intake.h"
#include "sessions/import/merge.h"
#include "sessions/item.h"

static const Draft *draft_at(const Import *import, size_t index)
{
    return import->intake.drafts.at[index];
}

const char *import_format(const Import *import)
{
    return import->format;
}

size_t import_count(const Import *import)
{
    return import->intake.drafts.count;
}

const Item *import_item(const Import *import, size_t index)
{
    return &draft_at(import, index)->item;
}

bool import_has_one_problem(const Import *import)
{
    for (size_t i = 1; i < import_count(import); i++)
        if (!import_item(import, i)->sequel)
            return false;
    return true;
}

bool import_find(const Import *import, const char *name, size_t *index, Error *error)
{
    size_t count = import_count(import), position;
    ItemSearch search = {name};
    for (size_t i = 0; i < count; i++) {
        const Draft *draft = draft_at(import, i);
        if (!string_equal(draft->item.id, name) && !string_equal(draft->row_id, name))
            continue;
        if (!search.matches)
            *index = i;
        item_consider(&search, name, draft->position);
    }
    bool chosen = item_conclude(&search, import->intake.path, SIZE_MAX, &position, error);
    if (search.matches)
        return chosen;
    for (*index = 0; chosen && *index < count; ++*index)
        if (draft_at(import, *index)->position == position)
            return true;
    return fail(error, "%s has no item `%s`; give an id such as `%s`, or a position from 0 to %zu",
                import->intake.path, name, import_item(import, 0)->id,
                draft_at(import, count - 1)->position);
}

/* For each of the solution's own ids, its id in the tree. The caller frees them. */
static uint64_t *merge_solution(Merger *merger, const Draft *draft)
{
    uint64_t *ids = alloc_zeroed(draft->grafts.count + 1, sizeof *ids);
    VEC_EACH(step, &draft->grafts)
        ids[step->id] = merger_add(merger, ids[step->parent], step, step->samples > 0)->id;
    return ids;
}

/* Where labellers disagree about a shared step, the chosen solution is shown as it was labelled. */
static uint64_t show_chosen(const Draft *chosen, const uint64_t *ids, GraftList *grafts)
{
    const Trace *trace = &chosen->trace;
    for (size_t i = 0; i < trace->step_count; i++)
        if (chosen->grafts.at[i].label)
            graft_take_label(&grafts->at[ids[i + 1] - 1], &chosen->grafts.at[i]);
    return ids[trace->first_error >= 0 ? (size_t)trace->first_error + 1 : trace->step_count];
}

uint64_t import_tree(const Import *import, size_t index, GraftList *grafts)
{
    const Draft *chosen = draft_at(import, index);
    if (chosen->tree) {
        VEC_EACH(node, &chosen->grafts)
            VEC_PUSH(grafts, graft_copy(node));
        return GRAFT_ROOT;
    }
    Merger merger = {.grafts = grafts};
    uint64_t *chosen_ids = NULL;
    for (const Draft *draft = chosen->first; draft; draft = draft->next) {
        if (draft == chosen)
            chosen_ids = merge_solution(&merger, draft);
        else
            free(merge_solution(&merger, draft));
    }
    uint64_t focus = chosen_ids ? show_chosen(chosen, chosen_ids, grafts) : GRAFT_ROOT;
    free(chosen_ids);
    merger_free(&merger);
    return focus;
}
