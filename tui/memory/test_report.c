/* What `prism memory test` prints. */
#include "tui/memory/test.h"

#include "search/base/words.h"
#include "tui/output.h"

#include <inttypes.h>
#include <string.h>

enum { COLUMNS = 80 };

/* How many entries came to each end. */
typedef struct {
    int64_t hit, own_only, idle, gave_up;
} Ends;

static int compare_showings(const void *first, const void *second)
{
    const Showing *a = first, *b = second;
    if (a->hits != b->hits)
        return a->hits > b->hits ? -1 : 1;
    return (a->card.number > b->card.number) - (a->card.number < b->card.number);
}

static Ends count_ends(const Trial *trial, const TrialNotes *notes)
{
    Ends ends = {0};
    VEC_EACH(showing, &trial->showings) {
        ends.hit += showing->hits > 0;
        ends.own_only += showing->own && !showing->hits;
        ends.gave_up += showing->gave_up;
    }
    ends.idle = MAX_OF(notes->entries - ends.hit - ends.own_only, 0);
    return ends;
}

static void add_cut_json(cJSON *json, Cut cut)
{
    cJSON *saved = cJSON_AddObjectToObject(json, "saved");
    json_add_integer(saved, "steps", cut.steps);
    json_add_integer(saved, "calls", cut.calls);
    json_add_integer(saved, "tokens", cut.tokens);
    json_add_integer(json, "lost", cut.answers);
}

static void print_showing_json(const Showing *showing)
{
    static const char *const fields[] = {"kind", "text", "status", "scope", "matcher", "effect"};
    const Card *card = &showing->card;
    cJSON *json = cJSON_CreateObject();
    json_add_integer(json, "id", card->number);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        json_add_string(json, fields[i], card_get(card, fields[i]));
    json_add_integer(json, "hits", showing->hits);
    for (size_t verdict = 0; verdict < COUNT_OF(showing->verdicts); verdict++)
        json_add_integer(json, verdict_names[verdict], showing->verdicts[verdict]);
    json_add_integer(json, "own", showing->own);
    add_cut_json(json, showing->cut);
    cJSON_AddBoolToObject(json, "gave_up", showing->gave_up);
    json_add_string(json, "doubt", card->doubt ? doubt_names[card->doubt] : NULL);
    output_json(json);
    cJSON_Delete(json);
}

static void add_catch_json(cJSON *summary, const char *name, Catch catch)
{
    cJSON *json = cJSON_AddObjectToObject(summary, name);
    json_add_integer(json, "steps", catch.steps);
    json_add_integer(json, "hit", catch.hit);
    json_add_integer(json, "own", catch.own);
}

static void print_summary_json(const Trial *trial, const TrialNotes *notes)
{
    Ends ends = count_ends(trial, notes);
    cJSON *whole = cJSON_CreateObject(), *json = cJSON_AddObjectToObject(whole, "summary");
    json_add_integer(json, "files", notes->files);
    json_add_integer(json, "problems", trial->problems);
    json_add_integer(json, "steps", trial->steps);
    add_catch_json(json, "labelled_wrong", trial->labelled_wrong);
    add_catch_json(json, "wrong", trial->wrong);
    add_catch_json(json, "right", trial->right);
    add_cut_json(json, trial->pruned);
    json_add_integer(json, "entries", notes->entries);
    json_add_integer(json, "no_hit", ends.idle);
    json_add_integer(json, "own_only", ends.own_only);
    json_add_integer(json, "gave_up", ends.gave_up);
    json_add_integer(json, "no_matcher", notes->cues);
    cJSON_AddBoolToObject(json, "stored", notes->stored);
    output_json(whole);
    cJSON_Delete(whole);
}

static void add_cell(Page *page, int width, bool known, int64_t value, Style style)
{
    if (known)
        page_addf(page, value ? style : STYLE_DIM, " %*" PRId64, width, value);
    else
        page_addf(page, STYLE_DIM, " %*s", width, "-");
}

static void add_lesson(Page *page, const Card *card)
{
    Text line = {0};
    text_addf(&line, "  %s%s%s: ", card->status == STATUS_CANDIDATE ? "candidate " : "",
              kind_names[card->kind], card->effect == EFFECT_PRUNE ? ", prunes" : "");
    words_add_line(&line, card->text, COLUMNS - line.length - strlen("..."));
    page_addf(page, STYLE_PLAIN, "%s\n", line.data);
    text_free(&line);
}

static void add_row(Page *page, const Showing *showing, bool costs)
{
    bool fallacy = showing->card.kind == KIND_FALLACY;
    const int64_t *verdicts = showing->verdicts;
    page_addf(page, STYLE_STRONG, "B%-6" PRId64, showing->card.number);
    add_cell(page, 5, true, showing->hits, STYLE_PLAIN);
    add_cell(page, 6, true, verdicts[VERDICT_WRONG], fallacy ? STYLE_GOOD : STYLE_BAD);
    add_cell(page, 6, true, verdicts[VERDICT_RIGHT], fallacy ? STYLE_BAD : STYLE_GOOD);
    add_cell(page, 8, true, verdicts[VERDICT_LEADING], STYLE_PLAIN);
    add_cell(page, 8, true, verdicts[VERDICT_UNKNOWN], STYLE_PLAIN);
    add_cell(page, 4, true, showing->own, STYLE_PLAIN);
    add_cell(page, 7, fallacy, showing->cut.steps, STYLE_PLAIN);
    add_cell(page, 6, fallacy && costs, showing->cut.calls, STYLE_PLAIN);
    add_cell(page, 7, fallacy && costs, showing->cut.tokens, STYLE_PLAIN);
    add_cell(page, 5, fallacy, showing->cut.answers, STYLE_BAD);
    page_end_line(page);
    add_lesson(page, &showing->card);
}

static void add_table(Page *page, const Trial *trial, bool costs)
{
    page_add(page, STYLE_DIM,
             "               On steps that are                     Pruning would save\n"
             "Entry    Hits  wrong  right  leading  unknown  Own   steps  calls  tokens  Lost\n");
    VEC_EACH(showing, &trial->showings)
        if (showing->hits)
            add_row(page, showing, costs);
    page_end_line(page);
}

static void add_catch(Page *page, const char *title, Catch catch, const char *which)
{
    if (!catch.steps)
        return;
    page_addf(page, STYLE_PLAIN, "%-9sfallacies hit %" PRId64 " of %" PRId64 " %s", title,
              catch.hit, catch.steps, which);
    if (catch.own)
        page_addf(page, STYLE_PLAIN, ", and were learnt from %" PRId64 " more", catch.own);
    page_end_line(page);
}

static void add_pruning(Page *page, Cut cut, bool costs)
{
    if (!cut.steps && !cut.calls && !cut.answers)
        return;
    page_addf(page, STYLE_PLAIN, "Pruning  would save %" PRId64 " step%s", cut.steps,
              plural((uint64_t)cut.steps));
    if (costs)
        page_addf(page, STYLE_PLAIN, ", %" PRId64 " call%s, %" PRId64 " tokens", cut.calls,
                  plural((uint64_t)cut.calls), cut.tokens);
    page_addf(page, cut.answers ? STYLE_BAD : STYLE_PLAIN,
              "; and lose %" PRId64 " right answer%s\n", cut.answers,
              plural((uint64_t)cut.answers));
}

static void add_ends(Page *page, Ends ends, const TrialNotes *notes)
{
    page_addf(page, STYLE_PLAIN, "Entries  %" PRId64 " with hits, %" PRId64 " with none", ends.hit,
              ends.idle);
    if (ends.own_only)
        page_addf(page, STYLE_PLAIN, ", %" PRId64 " matching only their own evidence",
                  ends.own_only);
    page_end_line(page);
    if (notes->cues)
        page_addf(page, STYLE_PLAIN, "%9s%" PRId64 " more with no matcher to test\n", "",
                  notes->cues);
}

static void add_warnings(Page *page, const Trial *trial)
{
    VEC_EACH(showing, &trial->showings) {
        const Card *card = &showing->card;
        if (showing->gave_up)
            page_addf(page, STYLE_BAD,
                      "Gave up  B%" PRId64 ": its rule took too long, and was tried no further\n",
                      card->number);
        if (card->doubt == DOUBT_MISFIRES)
            page_addf(page, STYLE_BAD, "In doubt B%" PRId64 ": this %s keeps matching %s steps\n",
                      card->number, kind_names[card->kind],
                      card->kind == KIND_FALLACY ? "right" : "wrong");
    }
}

static void print_page(const Errand *errand, const Trial *trial, const TrialNotes *notes)
{
    Page page = {0};
    Ends ends = count_ends(trial, notes);
    if (ends.hit)
        add_table(&page, trial, notes->sessions > 0);
    page_addf(&page, STYLE_PLAIN,
              "Tested   %" PRId64 " file%s, %" PRId64 " problem%s, %" PRId64 " step%s\n",
              notes->files, plural((uint64_t)notes->files), trial->problems,
              plural((uint64_t)trial->problems), trial->steps, plural((uint64_t)trial->steps));
    add_catch(&page, "Wrong", trial->labelled_wrong, "labelled wrong");
    if (trial->wrong.steps != trial->labelled_wrong.steps)
        add_catch(&page, trial->labelled_wrong.steps ? "" : "Wrong", trial->wrong, "known wrong");
    add_catch(&page, "Right", trial->right, "known right");
    add_pruning(&page, trial->pruned, notes->sessions > 0);
    add_ends(&page, ends, notes);
    add_warnings(&page, trial);
    errand_print_page(errand, &page);
}

void test_report(const Errand *errand, Trial *trial, const TrialNotes *notes)
{
    if (trial->showings.at)
        qsort(trial->showings.at, trial->showings.count, sizeof(Showing), compare_showings);
    if (!errand->invocation->json) {
        print_page(errand, trial, notes);
        return;
    }
    VEC_EACH(showing, &trial->showings)
        print_showing_json(showing);
    print_summary_json(trial, notes);
}
