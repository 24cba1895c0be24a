#include "sessions/import/merge.h"

#include "search/base/hash.h"
#include "search/base/words.h"

Graft graft_copy(const Graft *graft)
{
    Graft copy = *graft;
    copy.text = string_copy(graft->text);
    copy.answer = string_copy(graft->answer);
    copy.reason = string_copy(graft->reason);
    return copy;
}

void graft_take_label(Graft *graft, const Graft *other)
{
    free(graft->reason);
    graft->reason = string_copy(other->reason);
    graft->label = other->label;
}

Graft *merger_add(Merger *merger, uint64_t parent, const Graft *step, bool ends)
{
    GraftList *grafts = merger->grafts;
    uint64_t key = hash_mix(hash_mix(0, parent), words_key(step->text));
    if (ends)
        key = hash_mix(key, words_key(step->answer ? step->answer : ""));

    uint32_t id = map_get(&merger->known, key);
    if (id) {
        Graft *node = &grafts->at[id - 1];
        node->samples += step->samples;
        if (step->label > node->label)
            graft_take_label(node, step);
        return node;
    }
    VEC_PUSH(grafts, graft_copy(step));
    Graft *node = &grafts->at[grafts->count - 1];
    node->id = grafts->count;
    node->parent = parent;
    map_put(&merger->known, key, (uint32_t)node->id);
    return node;
}

void merger_free(Merger *merger)
{
    map_free(&merger->known);
}
