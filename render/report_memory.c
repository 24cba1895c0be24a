#include "render/report.h"

#include "render/pieces.h"

typedef struct {
    const Entry *entry;
    char mark;
} Listed;

static char mark_for(const State *state, const Entry *entry, NodeId cursor)
{
    const Node *node = tree_node(&state->tree, cursor);
    if (memory_touch(&state->tree, node, entry->id))
        return entry->kind == KIND_FALLACY ? '!' : '*';
    return ledger_was_cued(&state->ledger, node->call, entry->id) ? '"' : ' ';
}

/* Those that touched the cursor, then the user's, the distilled, the most useful, the newest. */
static int compare_listed(const void *left, const void *right)
{
    const Listed *a = left, *b = right;
    if ((a->mark == ' ') != (b->mark == ' '))
        return a->mark == ' ' ? 1 : -1;
    if (a->entry->origin != b->entry->origin)
        return a->entry->origin > b->entry->origin ? -1 : 1;
    if (entry_usefulness(a->entry) != entry_usefulness(b->entry))
        return entry_usefulness(a->entry) > entry_usefulness(b->entry) ? -1 : 1;
    return a->entry->id > b->entry->id ? -1 : 1;
}

static void add_record(Page *page, const Entry *entry)
{
    static const char *const matchers[] = {
        [MATCHER_NONE] = "nothing",
        [MATCHER_LIKENESS] = "steps worded like it",
        [MATCHER_PATTERN] = "steps with this pattern",
        [MATCHER_STEP] = "this step after the same steps",
        [MATCHER_ANYWHERE] = "this anywhere in the problem",
        [MATCHER_PHRASE] = "steps with its phrase",
        [MATCHER_REGEX] = "steps that its regular expression matches",
    };
    page_add(page, STYLE_PLAIN, "       ");
    page_hang(page);
    if (entry->effect == EFFECT_CUE)
        page_add(page, STYLE_DIM, "a cue");
    else if (entry->effect == EFFECT_BIAS)
        page_addf(page, STYLE_DIM, "%+.2f for %s", score_to_real(entry->bias),
                  matchers[entry->matcher]);
    else
        page_addf(page, STYLE_DIM, "prunes %s", matchers[entry->matcher]);
    if (entry->scope && !entry->lent)
        page_add(page, STYLE_DIM, "; kept in the bank");
    if (entry->node != NODE_ROOT)
        page_addf(page, STYLE_DIM, "; from #%u", entry->node);
    if (entry->seen > 1)
        page_addf(page, STYLE_DIM, "; learnt %u times", entry->seen);
    if (entry->hits)
        page_addf(page, STYLE_DIM, "; %u hit%s", entry->hits, plural(entry->hits));
    if (entry->wins || entry->losses)
        page_addf(page, STYLE_DIM, ", then %u good and %u bad endings", entry->wins, entry->losses);
    if (entry->cued)
        page_addf(page, STYLE_DIM, "; in %u prompt%s", entry->cued, plural(entry->cued));
    if (entry->distilled_into)
        page_addf(page, STYLE_DIM, "; distilled into %c%u", entry_letter(entry),
                  entry->distilled_into);
    if (entry->conflicts_with)
        page_addf(page, STYLE_BAD, "; conflicts with %c%u", entry->kind == KIND_FALLACY ? 'H' : 'F',
                  entry->conflicts_with);
    page_end_line(page);
}

static void add_entry(Page *page, const Listed *listed, Size size)
{
    const Entry *entry = listed->entry;
    page_addf(page, STYLE_STRONG, "%c", listed->mark);
    page_add_entry_name(page, entry);
    page_add(page, STYLE_PLAIN, entry->id < 10 ? "  " : entry->id < 100 ? " " : "");
    if (size == FULL)
        page_add(page, STYLE_PLAIN, "  ");
    else if (entry->hits)
        page_addf(page, STYLE_DIM, "%3u× ", entry->hits);
    else
        page_add(page, STYLE_PLAIN, "     ");
    page_hang(page);
    page_add(page, entry->status == STATUS_MUTED ? STYLE_DIM : STYLE_USER,
             entry->status == STATUS_MUTED        ? "muted: "
             : entry->lent                        ? "bank: "
             : entry->origin == ORIGIN_USER       ? "you: "
             : entry->origin == ORIGIN_REFLECTION ? "lesson: "
                                                  : "");
    page_add_step(page, listed->mark == ' ' ? STYLE_PLAIN : STYLE_STRONG, entry->text, false,
                  size == BRIEF);
    page_end_line(page);
    if (size == FULL)
        add_record(page, entry);
}

static void add_emptiness(Page *page, const State *state, Kind kind)
{
    const Options *options = &state->options;
    page->clip = true;
    if (kind == KIND_HEURISTIC && !options->heuristics && options->contrast > 0)
        page_add(page, STYLE_DIM, " lessons from contrasts land here\n");
    else if (!(kind == KIND_FALLACY ? options->fallacies : options->heuristics))
        page_add(page, STYLE_DIM, " switched off\n");
    else if (kind == KIND_FALLACY)
        page_addf(page, STYLE_DIM, " steps that score %g or less land here\n", options->tau_neg);
    else
        page_addf(page, STYLE_DIM, " steps that score %g or more land here\n", options->tau_pos);
}

void report_entries(Page *page, const State *state, Kind kind, NodeId cursor, Size size)
{
    VEC(Listed) list = {0};
    VEC_EACH(id, &state->memory.live) {
        const Entry *entry = memory_entry(&state->memory, *id);
        if (entry->kind == kind)
            VEC_PUSH(&list, (Listed){entry, mark_for(state, entry, cursor)});
    }
    if (!list.count) {
        add_emptiness(page, state, kind);
        return;
    }
    qsort(list.at, list.count, sizeof *list.at, compare_listed);
    for (size_t i = 0; i < list.count && (size == FULL || i < BRIEF_ROWS); i++)
        add_entry(page, &list.at[i], size);
    VEC_FREE(&list);
}

size_t entries_count(const State *state, Kind kind)
{
    size_t count = 0;
    VEC_EACH(id, &state->memory.live)
        count += memory_entry(&state->memory, *id)->kind == kind;
    return count;
}

void report_memory(Page *page, const State *state)
{
    page_addf(page, STYLE_TITLE, "Heuristics (%zu)\n", entries_count(state, KIND_HEURISTIC));
    report_entries(page, state, KIND_HEURISTIC, NODE_ROOT, FULL);
    page_addf(page, STYLE_TITLE, "\nFallacies (%zu)\n", entries_count(state, KIND_FALLACY));
    report_entries(page, state, KIND_FALLACY, NODE_ROOT, FULL);
}
