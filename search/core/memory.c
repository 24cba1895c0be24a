#include "search/core/memory.h"

#include "search/base/hash.h"

/* An entry stays in the chain that it was born to, and may since have been revised. */
static const Entry *first_with(const Memory *memory, EntryId id, Matcher matcher, uint64_t key)
{
    for (; id; id = memory_entry(memory, id)->same_key) {
        const Entry *entry = memory_entry(memory, id);
        if (!entry->forgotten && !entry->lent && !entry->match && entry->matcher == matcher &&
            entry->key == key)
            return entry;
    }
    return NULL;
}

const Entry *memory_find(const Memory *memory, Matcher matcher, uint64_t key)
{
    return first_with(memory, map_get(&memory->by_key, hash_mix(key, matcher)), matcher, key);
}

const Entry *memory_find_next(const Memory *memory, const Entry *entry)
{
    return first_with(memory, entry->same_key, entry->matcher, entry->key);
}

const Entry *memory_find_uid(const Memory *memory, const char *uid)
{
    EntryId id = map_get(&memory->by_uid, hash_string(uid));
    return id ? memory_entry(memory, id) : NULL;
}

Event entry_wording(const Entry *entry)
{
    return (Event){EVENT_REVISE, .entry = entry->id, .value = entry->bias, .text = entry->text,
                   .learnt = {entry->kind, .matcher = entry->matcher, .effect = entry->effect,
                              .cue = entry->cue, .key = entry->key, .match = entry->match,
                              .status = entry->status, .lent = entry->lent}};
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
    return entry->forgotten && !entry->evicted ? NULL : entry;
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
    map_free(&memory->by_uid);
}

size_t memory_detach(Memory *memory)
{
    return VEC_DETACH(&memory->entries) + VEC_DETACH(&memory->live) + map_detach(&memory->by_key) +
           map_detach(&memory->by_uid);
}

static Entry *entry_at(Memory *memory, EntryId id)
{
    return &memory->entries.at[id - 1];
}

static void revise(Entry *entry, const Event *event)
{
    entry->text = event->text;
    entry->kind = event->learnt.kind;
    entry->matcher = event->learnt.matcher;
    entry->effect = event->learnt.effect;
    entry->status = event->learnt.status;
    entry->lent = event->learnt.lent;
    entry->altered = event->type == EVENT_REVISE && !event->learnt.scope && !entry->lent;
    entry->match = event->learnt.match;
    entry->key = event->learnt.key;
    entry->bias = event->value;
    entry->cue = event->learnt.cue;
    entry->scope = event->learnt.scope ? event->learnt.scope : entry->scope;
}

static void link_to_card(Memory *memory, const Event *event)
{
    const char *uid = entry_at(memory, event->entry)->uid = event->learnt.uid;
    entry_at(memory, event->entry)->scope = event->learnt.scope;
    if (uid)
        map_put(&memory->by_uid, hash_string(uid), event->entry);
}

static void add_entry(Memory *memory, const Event *event)
{
    uint64_t key = hash_mix(event->learnt.key, event->learnt.matcher);
    EntryId older = map_get(&memory->by_key, key);
    while (older && entry_at(memory, older)->evicted)
        older = entry_at(memory, older)->same_key;

    Entry entry = {.id = event->entry,
                   .origin = event->learnt.origin,
                   .node = event->node,
                   .same_key = older,
                   .seen = !event->learnt.lent};
    revise(&entry, event);
    if (entry.origin == ORIGIN_USER && !entry.lent && entry.status == STATUS_CANDIDATE)
        entry.status = STATUS_CONFIRMED;
    VEC_PUSH(&memory->entries, entry);
    VEC_PUSH(&memory->live, entry.id);
    map_put(&memory->by_key, key, entry.id);
    link_to_card(memory, event);
}

static void forget(Memory *memory, const Event *event)
{
    EntryId id = event->entry;
    entry_at(memory, id)->forgotten = true;
    entry_at(memory, id)->evicted =
        !event->undoable && !event->redoable && !entry_is_curated(entry_at(memory, id));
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
    entry_at(memory, id)->forgotten = entry_at(memory, id)->evicted = false;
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
    case EVENT_UNMATCH:
        --*(event->taught ? &entry_at(memory, event->entry)->seen
                          : &entry_at(memory, event->entry)->hits);
        break;
    case EVENT_REVISE:
        revise(entry_at(memory, event->entry), event);
        break;
    case EVENT_KEEP:
        link_to_card(memory, event);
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
        forget(memory, event);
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
