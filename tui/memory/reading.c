/* `prism memory list` and `show`, and how all the verbs name and print a card. */
#include "render/fields.h"
#include "render/report_card.h"
#include "tui/memory/memory.h"
#include "tui/output.h"

#include <inttypes.h>

/* A longer run of digits is a uid. */
#define MOST_NUMBER INT64_C(9999999999)

bool errand_card(const Errand *errand, const char *name, Card *card, Error *error)
{
    int64_t number = 0;
    const char *digits = name + (to_lower(*name) == 'b');
    if (!is_digit(*digits) || !string_to_integer(digits, &number) || number > MOST_NUMBER) {
        if (!bank_find_uid(errand->bank, name, &number, error))
            return false;
        if (!number)
            return fail(error,
                        "no entry `%s`; give a name such as B12, or a uid, as "
                        "`prism memory list` shows",
                        name);
    }
    return bank_get(errand->bank, number, card, error);
}

void errand_print_page(const Errand *errand, Page *page)
{
    output_page(stdout, page, preferences_want_ascii(&errand->preferences));
    page_free(page);
}

static void print_json(const Card *card, const QuoteList *touches)
{
    cJSON *json = cJSON_CreateObject();
    fields_card(json, card, touches);
    output_json(json);
    cJSON_Delete(json);
}

void errand_print(const Errand *errand, const Card *card, const char *deed)
{
    if (errand->invocation->json) {
        print_json(card, NULL);
        return;
    }
    Page page = {0};
    page_addf(&page, STYLE_PLAIN, "B%" PRId64, card->number);
    if (deed)
        page_addf(&page, STYLE_PLAIN, " %s: %s", deed, card->text);
    errand_print_page(errand, &page);
}

static bool add_filter(Selection *selection, const char *name, const char *value, Error *error)
{
    char *term = string_format("%s:%s", name, value);
    bool ok =
        *value ? selection_parse(selection, term, error) : fail(error, "--%s needs a value", name);
    free(term);
    return ok;
}

static bool read_selection(const Errand *errand, bool review, Selection *selection, Error *error)
{
    const Invocation *invocation = errand->invocation;
    bool ok = invocation->tags.count <= 1 || fail(error, "an entry has one tag; give --tag once");
    for (size_t i = review; ok && i < errand->count; i++)
        ok = selection_parse(selection, errand->operands[i], error);
    VEC_EACH(flag, &invocation->card)
        ok = ok && add_filter(selection, flag->name, flag->value, error);
    VEC_EACH(tag, &invocation->tags)
        ok = ok && add_filter(selection, "scope:tag", *tag, error);
    if (ok && review && invocation->sort)
        return fail(error, "the review queue has its own order; leave out --sort");
    return ok && (!invocation->sort || add_filter(selection, "sort", invocation->sort, error));
}

static void print_row(const Errand *errand, const Card *card, bool first)
{
    Page page = {0};
    if (first) {
        card_add_heading(&page, true);
        page_end_line(&page);
    }
    card_add_row(&page, card, true, true);
    errand_print_page(errand, &page);
}

static bool say_why_empty(const Errand *errand, bool review, Error *error)
{
    Census census;
    if (!bank_census(errand->bank, NULL, &census, error))
        return false;
    if (review && !census.to_review)
        output_notice("nothing waits for review");
    else if (census.entries)
        output_notice("no entry matches");
    else
        output_notice("there are no entries in %s; `prism memory add` and `prism memory import` "
                      "make some",
                      bank_path(errand->bank));
    return true;
}

bool memory_list(Errand *errand, Error *error)
{
    Selection selection = {0};
    NumberList numbers = {0};
    bool review = errand->count == 1 && string_equal(errand->operands[0], "review");
    bool ok = read_selection(errand, review, &selection, error) &&
              (review ? bank_queue(errand->bank, &numbers, error)
                      : bank_select(errand->bank, &selection, &numbers, error));
    int64_t shown = 0, limit = errand->invocation->batch.limit;
    for (size_t i = 0; ok && i < numbers.count && (!limit || shown < limit) && !ferror(stdout);
         i++) {
        Card card = {0};
        ok = bank_get(errand->bank, numbers.at[i], &card, error);
        if (ok && (!review || selection_passes(&selection, &card))) {
            if (errand->invocation->json)
                print_json(&card, NULL);
            else
                print_row(errand, &card, !shown);
            shown++;
        }
        card_free(&card);
    }
    ok = ok && (shown || errand->invocation->json || say_why_empty(errand, review, error));
    VEC_FREE(&numbers);
    selection_free(&selection);
    return ok;
}

/* A rival is shown against the card that it would replace. */
static bool show_page(const Errand *errand, const Card *card, const QuoteList *touches, bool first,
                      Error *error)
{
    Page page = {0};
    Card ours = {0};
    bool ok = card->doubt != DOUBT_RIVAL || bank_get(errand->bank, card->other, &ours, error);
    page_add(&page, STYLE_PLAIN, first ? "" : "\n");
    report_card(&page, card, true);
    if (ours.number) {
        page_end_line(&page);
        page_addf(&page, STYLE_TITLE, "\nWhat it would change in B%" PRId64 "\n", ours.number);
        report_changes(&page, &ours, card);
    }
    report_quotes(&page, card, touches, false);
    report_history(&page, card);
    errand_print_page(errand, &page);
    card_free(&ours);
    return ok;
}

bool memory_show(Errand *errand, Error *error)
{
    CardList cards = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < errand->count; i++) {
        VEC_PUSH(&cards, (Card){0});
        ok = errand_card(errand, errand->operands[i], &cards.at[i], error);
    }
    for (size_t i = 0; ok && i < cards.count; i++) {
        QuoteList touches = {0};
        ok = bank_touches(errand->bank, cards.at[i].number, &touches, error);
        if (ok && errand->invocation->json)
            print_json(&cards.at[i], &touches);
        else if (ok)
            ok = show_page(errand, &cards.at[i], &touches, !i, error);
        quotes_free(&touches);
    }
    cards_free(&cards);
    return ok;
}
