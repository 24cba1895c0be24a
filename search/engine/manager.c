/* The Memory Manager. It merges what is known already, flags conflicts, evicts at capacity, and has
 * a model distil several entries into one lesson. Each act is an event with its reason. */
#include "search/engine/inside.h"

#include "search/base/words.h"

#include <string.h>

/* The share of words from which two lessons count as one. */
#define SAME_LESSON 0.9

enum { LESSON_TOKENS = 48, LESSON_BYTES = 300 };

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
           known->matcher == entry->learnt.matcher;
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
    return a->node != NODE_ROOT && b->node != NODE_ROOT &&
           node_of(engine, a->node)->key == node_of(engine, b->node)->key;
}

static void flag_conflicts(Engine *engine, EntryId id)
{
    const Memory *memory = &engine->state.memory;
    VEC_EACH(other, &memory->live) {
        const Entry *a = memory_entry(memory, id), *b = memory_entry(memory, *other);
        if (a->kind != b->kind && are_about_the_same(engine, a, b))
            emit(engine, (Event){EVENT_CONFLICT, .entry = id, .pair.other = *other,
                                 .reason = "one step is held to be both good and bad"});
    }
}

/* The least useful goes, the oldest among equals; never the user's own, nor the one just made. */
static void evict(Engine *engine, EntryId newest)
{
    const Memory *memory = &engine->state.memory;
    while ((int64_t)memory->live.count > engine->state.options.memory_size) {
        const Entry *least = NULL;
        int64_t learnt = 0;
        VEC_EACH(id, &memory->live) {
            const Entry *entry = memory_entry(memory, *id);
            learnt += entry->origin != ORIGIN_USER;
            if (entry->origin != ORIGIN_USER && *id != newest &&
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

static void ask_for_lesson(Engine *engine, Job *job, ChatRequest *request)
{
    Text list = {0}, prompt = {0};
    bool fallacies = kind_of(engine, job) == KIND_FALLACY;
    VEC_EACH(id, &job->entries) {
        const Entry *entry = memory_entry(&engine->state.memory, *id);
        text_add(&list, list.length ? "\n- " : "- ");
        words_add_line(&list, node_of(engine, entry->node)->text, LESSON_BYTES);
        if (fallacies)
            text_addf(&list, " (%s)", entry->text);
    }
    TemplateId template = fallacies ? TEMPLATE_DISTIL_FALLACIES : TEMPLATE_DISTIL_HEURISTICS;
    template_fill(&prompt, state_template(&engine->state, template),
                  (Blank[]){{"entries", text_string(&list)}, {NULL, NULL}});
    chat_add(request, CHAT_USER, text_string(&prompt));
    request->max_tokens = LESSON_TOKENS;
    request->think = engine->state.options.judge_think;
    text_free(&list);
    text_free(&prompt);
}

static bool heard_lesson(Engine *engine, const Job *job, const ChatReply *so_far)
{
    return strchr(string_skip_space(text_string(&so_far->content)), '\n') != NULL;
}

/* A lesson is one whole line. One that quotes a number is about this problem, and might carry its
 * answer into other branches' prompts. */
static bool read_lesson(const ChatReply *reply, Text *lesson, Error *error)
{
    const char *start = string_skip_space(text_string(&reply->content));
    start += strspn(start, "-*\" ");
    start += string_starts(start, "Lesson:") ? strlen("Lesson:") : 0;
    char *line = alloc_substring(start, strcspn(start, "\n\""));
    words_add_line(lesson, line, LESSON_BYTES);
    free(line);
    if (!lesson->length || string_ends(lesson->data, ":") || reply->outcome == CHAT_TRUNCATED)
        return fail(error, "the reply held no one-line lesson");
    if (strpbrk(lesson->data, "0123456789"))
        return fail(error, "the lesson was not general: %s", lesson->data);
    return true;
}

static void take_lesson(Engine *engine, const Job *job, const ChatReply *reply,
                        const Error *failure)
{
    Text lesson = {0};
    Error error;
    if (failure || !read_lesson(reply, &lesson, &error)) {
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
            entry->origin == ORIGIN_SEARCH && entry->matcher != MATCHER_PATTERN &&
            !entry->distilled_into && (int64_t)batch.count < wanted)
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
