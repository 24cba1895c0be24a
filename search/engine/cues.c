/* Which memory entries go into the prompt for a step: all of the user's own; and while there is
 * room, what the bank has offered and the few most relevant of each kind that the search has
 * learnt. */
#include "search/engine/inside.h"

#include "search/answers/answer.h"
#include "search/base/words.h"

enum { LEARNT_PER_KIND = 2 };

typedef struct {
    const Entry *entry;
    double relevance;
} Offer;

typedef VEC(Offer) OfferList;

/* A step may reach the final value without declaring it. As a cue, that would copy a vote. */
static bool gives_away_an_answer(const Tree *tree, const char *text)
{
    Text value = {0};
    bool gives = false;
    if (tree->answers.count && answer_extract(text, &value))
        VEC_EACH(id, &tree->answers)
            gives |= tree_node(tree, *id)->class == *id &&
                     answer_equal(tree_node(tree, *id)->answer, value.data);
    text_free(&value);
    return gives;
}

static bool is_worth_offering(const State *state, const Entry *entry, NodeId parent)
{
    const Tree *tree = &state->tree;
    if (!entry->cue || entry->origin == ORIGIN_USER || entry->lent || entry->distilled_into)
        return false;
    if (!state_uses_entry(state, entry))
        return false;
    if (entry->kind == KIND_FALLACY || entry->node == NODE_ROOT ||
        entry->origin == ORIGIN_REFLECTION)
        return true;
    /* A step on this path is in the prompt already, and a child's would only be copied. */
    return !entry->conflicts_with && !tree_is_within(tree, parent, entry->node) &&
           tree_node(tree, entry->node)->parent != parent &&
           !tree_inherited_prunes(tree, entry->node) && !gives_away_an_answer(tree, entry->text);
}

static int compare_offers(const void *left, const void *right)
{
    const Offer *a = left, *b = right;
    if (a->relevance != b->relevance)
        return a->relevance > b->relevance ? -1 : 1;
    return a->entry->id > b->entry->id ? -1 : 1;
}

/* What the user has confirmed comes first, then a mistake made at this very point, then general
 * lessons, then likeness. */
static OfferList rank(const State *state, NodeId parent)
{
    OfferList offers = {0};
    WordSet here = {0}, lesson = {0};
    words_collect(&here, tree_node(&state->tree, parent)->text);
    VEC_EACH(id, &state->memory.live) {
        const Entry *entry = memory_entry(&state->memory, *id);
        if (!is_worth_offering(state, entry, parent))
            continue;
        words_collect(&lesson, entry->text);
        bool made_here = tree_node(&state->tree, entry->node)->parent == parent;
        double standing = entry_is_curated(entry) ? 3
                          : made_here             ? 2
                                                  : entry->origin == ORIGIN_REFLECTION;
        VEC_PUSH(&offers, (Offer){entry, standing + words_likeness(&here, &lesson)});
    }
    if (offers.count)
        qsort(offers.at, offers.count, sizeof *offers.at, compare_offers);
    VEC_FREE(&here);
    VEC_FREE(&lesson);
    return offers;
}

static void choose_learnt(const State *state, NodeId parent, int64_t room, EntryList *entries)
{
    int taken[KIND_COUNT] = {0};
    OfferList offers = rank(state, parent);
    VEC_EACH(offer, &offers) {
        int64_t tokens = chat_estimate_tokens(offer->entry->text);
        if (taken[offer->entry->kind] == LEARNT_PER_KIND || tokens > room)
            continue;
        taken[offer->entry->kind]++;
        room -= tokens;
        VEC_PUSH(entries, offer->entry->id);
    }
    VEC_FREE(&offers);
}

/* The most relevant was offered first, and goes last, where a model heeds it most. */
static void choose_lent(const State *state, const EntryList *offered, EntryList *entries)
{
    EntryList fitting = {0};
    int64_t room = state->options.bank_tokens;
    VEC_EACH(id, offered) {
        const Entry *entry = memory_entry(&state->memory, *id);
        int64_t tokens = chat_estimate_tokens(entry->text);
        if (entry->lent && entry->cue && state_uses_entry(state, entry) && tokens <= room) {
            room -= tokens;
            VEC_PUSH(&fitting, *id);
        }
    }
    while (fitting.count)
        VEC_PUSH(entries, fitting.at[--fitting.count]);
    VEC_FREE(&fitting);
}

static void choose_own(const State *state, EntryList *entries)
{
    VEC_EACH(id, &state->memory.live) {
        const Entry *entry = memory_entry(&state->memory, *id);
        if (entry->origin == ORIGIN_USER && !entry->lent && entry->cue &&
            state_uses_entry(state, entry))
            VEC_PUSH(entries, *id);
    }
}

static void word_kind(const State *state, const EntryList *entries, Kind kind, Text *notes)
{
    Text list = {0};
    VEC_EACH(id, entries)
        if (memory_entry(&state->memory, *id)->kind == kind)
            text_addf(&list, "%s- %s", list.length ? "\n" : "",
                      memory_entry(&state->memory, *id)->text);
    if (list.length) {
        TemplateId template = kind == KIND_FALLACY ? TEMPLATE_FALLACIES : TEMPLATE_HEURISTICS;
        template_fill(notes, state_template(state, template),
                      (Blank[]){{"entries", list.data}, {NULL, NULL}});
        text_add(notes, "\n\n");
    }
    text_free(&list);
}

void cues_word(const State *state, Job *job, bool tight, Text *notes)
{
    job->entries.count = 0;
    if (!tight) {
        choose_learnt(state, job->node, state->options.cue_tokens, &job->entries);
        choose_lent(state, &job->offered, &job->entries);
    }
    choose_own(state, &job->entries);
    word_kind(state, &job->entries, KIND_FALLACY, notes);
    word_kind(state, &job->entries, KIND_HEURISTIC, notes);
}
