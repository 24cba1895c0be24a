/* The Memory Manager. It merges what is known already, flags conflicts, evicts at capacity, and has
 * a model distil several entries into one lesson. Each act is an event with its reason. */
#include "search/engine/inside.h"

#include "search/base/words.h"
#include "search/cards/distil.h"

/* The share of words from which two lessons count as one. */
#define SAME_LESSON 0.9

/* An entry's pull grows with the evidence for it, towards the `bias` option. */
static Score bias_after(const Engine *engine, const Event *entry, uint32_t seen)
{
    if (entry->learnt.effect != EFFECT_BIAS)
        return 0;
    double pull = engine->state.options.bias * seen / (seen + 1);
    return score_from_real(entry->learnt.kind == KIND_FALLACY ? -pull : pull);
}

static bool is_same_sort(const Entry *known, const Event *entry)
{
    return known->kind == entry->learnt.kind && known->origin == entry->learnt.origin &&
           known->matcher == entry->learnt.matcher && !known->lent;
}

/* An entry that prunes must match exactly, so only the others are merged by their wording. */
static const Entry *find_reworded(const Memory *memory, const Event *entry)
{
    const Entry *found = NULL;
    WordSet words = {0}, known_words = {0};
    words_collect(&words, entry->text);
    for (size_t i = 0; !found && i < memory->live.count; i++) {
        const Entry *known = memory_entry(memory, memory->live.at[i]);
        if (!is_same_sort(known, entry))
            continue;
        words_collect(&known_words, known->text);
        if (words_likeness(&words, &known_words) >= SAME_LESSON)
            found = known;
    }
    VEC_FREE(&words);
    VEC_FREE(&known_words);
    return found;
}

static EntryId merge(Engine *engine, const Event *entry)
{
    const Memory *memory = &engine->state.memory;
    Matcher matcher = entry->learnt.matcher;
    const char *reason = "the same again";
    const Entry *known = memory_find(memory, matcher, entry->learnt.key);
    while (known && !is_same_sort(known, entry))
        known = memory_find_next(memory, known);
    if (!known && (matcher == MATCHER_LIKENESS || matcher == MATCHER_NONE)) {
        known = find_reworded(memory, entry);
        reason = "the same in other words";
    }
    if (!known)
        return 0;
    emit(engine, (Event){EVENT_MERGE, .entry = known->id, .node = entry->node, .reason = reason,
                         .value = bias_after(engine, entry, known->seen + 1)});
    return known->id;
}

static bool are_about_the_same(const Engine *engine, const Entry *a, const Entry *b)
{
    if (a->matcher == MATCHER_PATTERN || b->matcher == MATCHER_PATTERN)
        return a->matcher == b->matcher && a->key == b->key;
    return a->node != NODE_ROOT && b->node != NODE_ROOT && a->origin != ORIGIN_REFLECTION &&
           b->origin != ORIGIN_REFLECTION &&
           node_of(engine, a->node)->key == node_of(engine, b->node)->key;
}

static void flag_conflicts(Engine *engine, EntryId id)
{
    const Memory *memory = &engine->state.memory;
    VEC_EACH(other, &memory->live) {
        const Entry *a = memory_entry(memory, id), *b = memory_entry(memory, *other);
        if (entry_discourages(a) != entry_discourages(b) && are_about_the_same(engine, a, b))
            emit(engine, (Event){EVENT_CONFLICT, .entry = id, .pair.other = *other,
                                 .reason = "one step is held to be both good and bad"});
    }
}

/* The least useful goes, the oldest among equals; never a curated one, nor the one just made. */
static void evict(Engine *engine, EntryId newest)
{
    const Memory *memory = &engine->state.memory;
    while ((int64_t)memory->live.count > engine->state.options.memory_size) {
        const Entry *least = NULL;
        int64_t learnt = 0;
        VEC_EACH(id, &memory->live) {
            const Entry *entry = memory_entry(memory, *id);
            learnt += !entry_is_curated(entry);
            if (!entry_is_curated(entry) && *id != newest &&
                (!least || entry_usefulness(entry) < entry_usefulness(least)))
                least = entry;
        }
        if (!least || learnt <= engine->state.options.memory_size)
            return;
        emit(engine, (Event){EVENT_FORGET, .entry = least->id,
                             .reason = "the least useful when memory was full"});
    }
}

static Kind kind_of(const Engine *engine, const Job *job)
{
    return memory_entry(&engine->state.memory, job->entries.at[0])->kind;
}

static InstanceList instances_of(const Engine *engine, const Job *job)
{
    InstanceList instances = {0};
    VEC_EACH(id, &job->entries) {
        const Entry *entry = memory_entry(&engine->state.memory, *id);
        VEC_PUSH(&instances,
                 (Instance){state_problem(&engine->state), node_of(engine, entry->node)->text,
                            entry->kind == KIND_FALLACY ? entry->text : NULL});
    }
    return instances;
}

static void ask_for_lesson(Engine *engine, Job *job, ChatRequest *request)
{
    InstanceList instances = instances_of(engine, job);
    distil_ask(state_template(&engine->state, distil_template(kind_of(engine, job))), &instances,
               request);
    request->think = engine->state.options.judge_think;
    VEC_FREE(&instances);
}

static bool heard_lesson(Engine *engine, Job *job, const ChatReply *so_far)
{
    return distil_is_heard(so_far);
}

static void take_lesson(Engine *engine, Job *job, const ChatReply *reply, const Error *failure)
{
    InstanceList instances = instances_of(engine, job);
    Text lesson = {0};
    Error error;
    if (failure || !distil_read(reply, &instances, &lesson, &error)) {
        emit(engine, (Event){EVENT_ERROR, .node = NODE_ROOT, .call = job->call, .name = "manager",
                             .reason = failure ? failure->message : error.message});
    } else {
        EntryId into = manager_file(
            engine, (Event){EVENT_ENTRY, .text = lesson.data,
                            .learnt = {kind_of(engine, job), ORIGIN_REFLECTION, MATCHER_NONE,
                                       EFFECT_CUE, .cue = true, .key = words_key(lesson.data)}});
        VEC_EACH(id, &job->entries)
            emit(engine, (Event){EVENT_DISTIL, .entry = *id, .pair.other = into,
                                 .reason = "one lesson stands for several steps"});
    }
    VEC_FREE(&instances);
    text_free(&lesson);
}

static const JobType lesson_job = {ROLE_MEMORY, ask_for_lesson, heard_lesson, take_lesson};

/* No rollout waits for this job. Each entry is offered once, whatever comes of it. */
static void distil(Engine *engine, Kind kind)
{
    const Memory *memory = &engine->state.memory;
    int64_t wanted = engine->state.options.distil;
    if (!engine->domain->ask || !wanted)
        return;
    EntryList batch = {0};
    VEC_EACH(id, &memory->live) {
        const Entry *entry = memory_entry(memory, *id);
        if (*id > engine->distilled_up_to[kind] && entry->kind == kind && entry->cue &&
            entry->origin == ORIGIN_SEARCH && !entry_is_curated(entry) &&
            entry->matcher != MATCHER_PATTERN && !entry->distilled_into &&
            (int64_t)batch.count < wanted)
            VEC_PUSH(&batch, *id);
    }
    if (!batch.at || (int64_t)batch.count < wanted) {
        VEC_FREE(&batch);
        return;
    }
    engine->distilled_up_to[kind] = batch.at[batch.count - 1];
    jobs_add(engine, (Job){&lesson_job, .entries = batch});
}

EntryId manager_file(Engine *engine, Event entry)
{
    bool users = entry.learnt.origin == ORIGIN_USER;
    EntryId id = users ? 0 : merge(engine, &entry);
    if (id)
        return id;
    entry.entry = id = (EntryId)engine->state.memory.entries.count + 1;
    entry.value = users ? entry.value : bias_after(engine, &entry, 1);
    emit(engine, entry);
    flag_conflicts(engine, id);
    evict(engine, id);
    distil(engine, entry.learnt.kind);
    return id;
}
