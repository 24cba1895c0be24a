/* `prism memory distil`: general lessons from entries that say much the same of several problems.
 * Each lesson is stored as it comes. */
#include "tui/memory/memory.h"

#include "search/base/words.h"
#include "search/batch/distiller.h"
#include "tui/models.h"
#include "tui/output.h"
#include "tui/signals.h"

#include <inttypes.h>

/* Grouping takes time in the square of the cards. */
enum { MOST_CARDS = 5000, USUAL_GROUPS = 10, LINE_BYTES = 75 };

static const char *const proposal_names[] = {"new", "known", "refused"};

typedef struct {
    Errand *errand;
    CardList cards;
    KindredList groups;
    Map taught;
    Distiller distiller;
    int64_t had, taken, unanswered; /* groups: with a lesson before; now asked about; in vain */
    int64_t outcomes[COUNT_OF(proposal_names)];
    bool stopped;
} Run;

static bool load_cards(Run *run, Error *error)
{
    const Errand *errand = run->errand;
    Selection selection = {.sort = SORT_SEEN};
    NumberList numbers = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < errand->count; i++)
        ok = selection_parse(&selection, errand->operands[i], error);
    if (ok && selection.scope && !string_equal(selection.scope, SCOPE_PROBLEM))
        ok = fail(error, "only entries of scope:problem are distilled");
    if (!selection.statuses)
        selection.statuses = 1U << STATUS_CANDIDATE | 1U << STATUS_CONFIRMED;
    ok = ok && selection_parse(&selection, "scope:" SCOPE_PROBLEM, error) &&
         bank_select(errand->bank, &selection, &numbers, error);
    if (numbers.count > MOST_CARDS)
        output_notice("taking the first %d of %zu entries; a query can choose others", MOST_CARDS,
                      numbers.count);
    for (size_t i = 0; ok && i < MIN_OF(numbers.count, MOST_CARDS); i++) {
        Card card;
        if ((ok = bank_get(errand->bank, numbers.at[i], &card, error)))
            VEC_PUSH(&run->cards, card);
    }
    VEC_FREE(&numbers);
    selection_free(&selection);
    return ok;
}

/* A lesson counts though it was rejected or deleted, but not if its making was undone. */
static bool recall_lessons(Run *run, Selection selection, Error *error)
{
    Bank *bank = run->errand->bank;
    NumberList numbers = {0};
    selection.statuses = (2U << STATUS_DELETED) - 1;
    bool ok = bank_select(bank, &selection, &numbers, error);
    for (size_t i = 0; ok && i < numbers.count; i++) {
        Card card = {0};
        int64_t known = numbers.at[i];
        ok = bank_get(bank, known, &card, error) &&
             (card.status != STATUS_DELETED ||
              bank_find_fingerprint(bank, card_fingerprint(&card), &known, error));
        if (ok && known && !string_equal(card.scope, SCOPE_PROBLEM))
            distiller_note_lesson(&run->taught, &card);
        card_free(&card);
    }
    VEC_FREE(&numbers);
    return ok;
}

/* A lesson that the bank had already, from whatever origin, took the group's evidence instead. */
static bool find_groups(Run *run, Error *error)
{
    if (!load_cards(run, error) ||
        !recall_lessons(run, (Selection){.origins = 1U << ORIGIN_REFLECTION}, error) ||
        !recall_lessons(run, (Selection){.matchers = 1U << MATCHER_NONE, .scope = SCOPE_ALL},
                        error))
        return false;
    run->groups = kindred_find(&run->cards);
    VEC_EACH(group, &run->groups)
        run->had += distiller_has_taught(&run->taught, group);
    return true;
}

/* What came of asking about a group. All zeros is not having asked. */
typedef struct {
    const char *outcome; /* a proposal's name, or "none" */
    const char *text;    /* the lesson, or why there is none */
    int64_t number;      /* of the lesson's card */
} Yield;

static void print_group_json(const Kindred *group, Yield yield)
{
    cJSON *json = cJSON_CreateObject(), *sources = cJSON_AddArrayToObject(json, "sources");
    VEC_EACH(card, &group->cards)
        json_add_integer(sources, NULL, (*card)->number);
    json_add_string(json, "kind", kind_names[group->cards.at[0]->kind]);
    json_add_integer(json, "problems", (int64_t)group->problems);
    json_add_integer(json, "seen", group->seen);
    json_add_string(json, "example", group->cards.at[0]->text);
    json_add_string(json, "outcome", yield.outcome);
    cJSON_AddItemToObject(
        json, "id", yield.number ? cJSON_CreateNumber((double)yield.number) : cJSON_CreateNull());
    json_add_string(json, "text", yield.number ? yield.text : NULL);
    json_add_string(json, "error", yield.number ? NULL : yield.text);
    output_json(json);
    cJSON_Delete(json);
}

static void print_group(const Errand *errand, const Kindred *group, Yield yield)
{
    if (errand->invocation->json) {
        print_group_json(group, yield);
        return;
    }
    const Card *first = group->cards.at[0];
    Page page = {0};
    Text example = {0};
    words_add_line(&example, first->text, LINE_BYTES);
    page_addf(&page, STYLE_PLAIN, "%zu %s from %zu problems, such as B%" PRId64 ":\n",
              group->cards.count, first->kind == KIND_FALLACY ? "fallacies" : "heuristics",
              group->problems, first->number);
    page_addf(&page, STYLE_DIM, "  %s\n", text_string(&example));
    if (yield.number)
        page_addf(&page, STYLE_STRONG, "  B%" PRId64 ", %s: %s\n", yield.number, yield.outcome,
                  yield.text);
    else if (yield.outcome)
        page_addf(&page, STYLE_BAD, "  no lesson: %s\n", yield.text);
    errand_print_page(errand, &page);
    text_free(&example);
}

static bool file_lesson(Run *run, const Kindred *group, const Card *lesson, Error *error)
{
    Bank *bank = run->errand->bank;
    Proposal outcome = PROPOSAL_NEW;
    int64_t number;
    if (!bank_begin(bank, "distil", error) ||
        !bank_end(bank, bank_propose(bank, lesson, &outcome, error), NULL, error) ||
        !bank_find_fingerprint(bank, card_fingerprint(lesson), &number, error))
        return false;
    run->outcomes[outcome]++;
    print_group(run->errand, group, (Yield){proposal_names[outcome], lesson->text, number});
    return true;
}

static bool proceed(void *context)
{
    Run *run = context;
    run->stopped |= signals_take().ending;
    return !run->stopped;
}

static bool distil_group(Run *run, const Kindred *group, Error *error)
{
    Card lesson = {0};
    Distilling result = distiller_run(&run->distiller, group, &lesson, error);
    if (result == DISTIL_REFUSED) {
        run->unanswered++;
        print_group(run->errand, group, (Yield){"none", error->message});
    }
    bool ok =
        result == DISTILLED ? file_lesson(run, group, &lesson, error) : result == DISTIL_REFUSED;
    card_free(&lesson);
    return ok || (result == DISTIL_STOPPED && fail(error, "interrupted"));
}

static void print_summary_json(const Run *run, int64_t left)
{
    cJSON *whole = cJSON_CreateObject(), *json = cJSON_AddObjectToObject(whole, "summary");
    json_add_integer(json, "entries", (int64_t)run->cards.count);
    json_add_integer(json, "groups", (int64_t)run->groups.count);
    json_add_integer(json, "distilled_before", run->had);
    for (size_t i = 0; i < COUNT_OF(proposal_names); i++)
        json_add_integer(json, proposal_names[i], run->outcomes[i]);
    json_add_integer(json, "none", run->unanswered);
    json_add_integer(json, "left", left);
    json_add_integer(json, "calls", run->distiller.calls);
    cJSON *tokens = cJSON_AddObjectToObject(json, "tokens");
    json_add_integer(tokens, "prompt", run->distiller.prompt_tokens);
    json_add_integer(tokens, "completion", run->distiller.completion_tokens);
    output_json(whole);
    cJSON_Delete(whole);
}

static void summarise(const Run *run)
{
    const int64_t *outcomes = run->outcomes;
    int64_t left = (int64_t)run->groups.count - run->had - run->taken;
    if (run->errand->invocation->json) {
        print_summary_json(run, left);
        return;
    }
    Page page = {0};
    page_addf(&page, STYLE_PLAIN,
              "%sGroups   %zu that span problems, among %zu %s; %" PRId64
              " distilled before, %" PRId64 " left\n",
              run->taken || (left && run->errand->invocation->batch.dry_run) ? "\n" : "",
              run->groups.count, run->cards.count, run->cards.count == 1 ? "entry" : "entries",
              run->had, left);
    if (run->taken)
        page_addf(&page, STYLE_PLAIN,
                  "Lessons  %" PRId64 " new, to review in `prism memory`; %" PRId64
                  " known, %" PRId64 " refused before\n",
                  outcomes[PROPOSAL_NEW], outcomes[PROPOSAL_KNOWN], outcomes[PROPOSAL_REFUSED]);
    if (run->unanswered)
        page_addf(&page, STYLE_PLAIN,
                  "%9snone for %" PRId64 " group%s; another --seed or --manager may do better\n",
                  "", run->unanswered, plural((uint64_t)run->unanswered));
    errand_print_page(run->errand, &page);
}

/* No model is started unless there is something to ask it. */
static bool conduct(Run *run, Models *models, Error *error)
{
    const BatchFlags *flags = &run->errand->invocation->batch;
    int64_t left = flags->limit ? flags->limit : USUAL_GROUPS;
    bool ok = true;
    for (size_t i = 0; ok && left && i < run->groups.count; i++) {
        const Kindred *group = &run->groups.at[i];
        if (distiller_has_taught(&run->taught, group))
            continue;
        left--;
        if (flags->dry_run) {
            print_group(run->errand, group, (Yield){0});
            continue;
        }
        ok = models_open_seat(models, &run->errand->preferences, ROLE_MEMORY,
                              run->distiller.options, error);
        run->distiller.endpoint = models->endpoints[ROLE_MEMORY];
        ok = ok && distil_group(run, group, error);
        run->taken += ok;
    }
    if (ok || run->taken)
        summarise(run);
    return ok;
}

bool memory_distil(Errand *errand, Error *error)
{
    Options options;
    Models models = {0};
    Run run = {errand, .distiller = {client_new(), NULL, &options, proceed, &run}};
    bool ok = config_options(&errand->config, &errand->invocation->settings, &options, error) &&
              find_groups(&run, error);
    options.parallel = 1; /* so that a local server takes no more memory than it needs */
    if (ok && !errand->invocation->batch.dry_run && (int64_t)run.groups.count > run.had &&
        models_lack(&errand->preferences, ROLE_MEMORY))
        ok = fail(error, "distilling needs a model; give --url URL, --model FILE.gguf or --manager "
                         "NAME@URL, or list the groups with --dry-run");
    signals_install();
    ok = ok && conduct(&run, &models, error);
    client_free(run.distiller.client);
    models_close(&models);
    kindred_free(&run.groups);
    cards_free(&run.cards);
    map_free(&run.taught);
    return ok;
}
