#include "search/core/memory.h"

#include "search/base/hash.h"

static const Entry *first_live(const Memory *memory, EntryId id)
{
    while (id && memory_entry(memory, id)->forgotten)
        id = memory_entry(memory, id)->same_key;
    return id ? memory_entry(memory, id) : NULL;
}

const Entry *memory_find(const Memory *memory, Matcher matcher, uint64_t key)
{
    return first_live(memory, map_get(&memory->by_key, hash_mix(key, matcher)));
}

const Entry *memory_find_next(const Memory *memory, const Entry *entry)
{
    return first_live(memory, entry->same_key);
}

uint64_t memory_step_key(const Node *node)
{
    return hash_mix(node->key, node->parent);
}

const Note *memory_touch(const Tree *tree, const Node *node, EntryId entry)
{
    const Note *note = note_last(tree, node);
    while (note && note->entry != entry)
        note = note_previous(tree, note);
    return note;
}

const Entry *memory_noted(const Memory *memory, const Note *note)
{
    if (!note->entry)
        return NULL;
    const Entry *entry = memory_entry(memory, note->entry);
    return entry->forgotten && entry->origin == ORIGIN_USER ? NULL : entry;
}

Score memory_bias(const Memory *memory, const Tree *tree, const Node *node)
{
    int64_t sum = 0;
    for (const Note *note = note_last(tree, node); note; note = note_previous(tree, note))
        if (note->type == NOTE_MATCH && memory_noted(memory, note))
            sum += note->value;
    return (Score)MAX_OF(-SCORE_ONE, MIN_OF(sum, SCORE_ONE));
}

uint64_t entry_usefulness(const Entry *entry)
{
    return (uint64_t)entry->seen + entry->hits + entry->wins;
}

void memory_free(Memory *memory)
{
    VEC_FREE(&memory->entries);
    VEC_FREE(&memory->live);
    map_free(&memory->by_key);
}

static Entry *entry_at(Memory *memory, EntryId id)
{
    return &memory->entries.at[id - 1];
}

static void add_entry(Memory *memory, const Event *event)
{
    /* A forgotten entry stays in its key's chain only if it is the user's, who may redo it. */
    uint64_t key = hash_mix(event->learnt.key, event->learnt.matcher);
    EntryId older = map_get(&memory->by_key, key);
    while (older && entry_at(memory, older)->forgotten &&
           entry_at(memory, older)->origin != ORIGIN_USER)
        older = entry_at(memory, older)->same_key;
    Entry entry = {
        .id = event->entry,
        .text = event->text,
        .kind = event->learnt.kind,
        .origin = event->learnt.origin,
        .matcher = event->learnt.matcher,
        .effect = event->learnt.effect,
        .key = event->learnt.key,
        .bias = event->value,
        .node = event->node,
        .cue = event->learnt.cue,
        .same_key = older,
        .seen = 1,
    };
    VEC_PUSH(&memory->entries, entry);
    VEC_PUSH(&memory->live, entry.id);
    map_put(&memory->by_key, key, entry.id);
}

static void forget(Memory *memory, EntryId id)
{
    entry_at(memory, id)->forgotten = true;
    VEC_EACH(live, &memory->live) {
        Entry *other = entry_at(memory, *live);
        if (other->conflicts_with == id)
            other->conflicts_with = 0;
        if (other->distilled_into == id)
            other->distilled_into = 0;
    }
    VEC_EACH(live, &memory->live) {
        if (*live == id) {
            VEC_REMOVE(&memory->live, live);
            return;
        }
    }
}

static void recall(Memory *memory, EntryId id)
{
    entry_at(memory, id)->forgotten = false;
    VEC_PUSH(&memory->live, id);
}

/* Tells each entry that matched on a rollout's path how that rollout ended. */
static void count_ending(Memory *memory, const Tree *tree, NodeId id, bool won)
{
    for (; id != NODE_NONE; id = tree_node(tree, id)->parent) {
        const Note *note = note_last(tree, tree_node(tree, id));
        for (; note; note = note_previous(tree, note)) {
            if (note->type != NOTE_MATCH)
                continue;
            entry_at(memory, note->entry)->wins += won;
            entry_at(memory, note->entry)->losses += !won;
        }
    }
}

void memory_apply(Memory *memory, const Tree *tree, const Event *event)
{
    switch (event->type) {
    case EVENT_ENTRY:
        add_entry(memory, event);
        break;
    case EVENT_MERGE:
        entry_at(memory, event->entry)->seen++;
        entry_at(memory, event->entry)->bias = event->value;
        break;
    case EVENT_MATCH:
        entry_at(memory, event->entry)->hits++;
        break;
    case EVENT_CUE:
        entry_at(memory, event->entry)->cued++;
        break;
    case EVENT_DISTIL:
        entry_at(memory, event->entry)->distilled_into = event->pair.other;
        break;
    case EVENT_CONFLICT:
        entry_at(memory, event->entry)->conflicts_with = event->pair.other;
        entry_at(memory, event->pair.other)->conflicts_with = event->entry;
        break;
    case EVENT_FORGET:
        forget(memory, event->entry);
        break;
    case EVENT_RECALL:
        recall(memory, event->entry);
        break;
    case EVENT_BACKUP:
        count_ending(memory, tree, event->node, event->value > SCORE_ONE / 2);
        break;
    default:
        break;
    }
}
