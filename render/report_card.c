#include "render/report_card.h"

#include "render/pieces.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { SCOPE_CELLS = 9 };

CardName card_name(const Card *card, bool banked)
{
    CardName name;
    char letter = banked ? 'B' : card->kind == KIND_FALLACY ? 'F' : 'H';
    snprintf(name.text, sizeof name.text, "%c%" PRId64, letter, card->number);
    return name;
}

static Style style_of(const Card *card)
{
    return card->kind == KIND_FALLACY ? STYLE_BAD : STYLE_GOOD;
}

void card_add_heading(Page *row, bool wide)
{
    page_addf(row, STYLE_TITLE, "%7s   KIND %-*s DOES  %s HITS  LESSON", "ID", SCOPE_CELLS, "SCOPE",
              wide ? " SEEN WRONG RIGHT" : "");
}

static void add_count(Page *row, int cells, Style style, int64_t count)
{
    Page number = {0};
    page_add_count(&number, count ? style : STYLE_DIM, count);
    page_addf(row, STYLE_PLAIN, "%*s", cells - (int)number.glyphs.count, "");
    page_add_page(row, &number);
    page_free(&number);
}

static void add_scope(Page *row, const Card *card)
{
    const char *scope = card->scope;
    size_t end = row->glyphs.count + SCOPE_CELLS;
    bool tagged = string_starts(scope, SCOPE_TAG);
    page_addf(row, tagged ? STYLE_USER : STYLE_PLAIN, "%s%s%*s", tagged ? "#" : "",
              scope + (tagged ? strlen(SCOPE_TAG) : 0), SCOPE_CELLS, "");
    if (row->glyphs.at[end].character != ' ')
        row->glyphs.at[end - 1].character = U'…';
    row->glyphs.count = end;
}

void card_add_row(Page *row, const Card *card, bool banked, bool wide)
{
    bool idle = card->status >= STATUS_MUTED;
    page_addf(row, idle ? STYLE_DIM : style_of(card), "%7s ", card_name(card, banked).text);
    if (card->doubt)
        page_add(row, STYLE_BAD, "! ");
    else
        page_add(row, STYLE_ACTIVE, card->status == STATUS_CANDIDATE ? "? " : "  ");
    page_add(row, idle ? STYLE_DIM : style_of(card),
             card->kind == KIND_FALLACY ? "fall " : "heur ");
    add_scope(row, card);
    if (idle)
        page_add(row, STYLE_DIM, card->status == STATUS_MUTED ? " muted " : " gone  ");
    else
        page_addf(row, STYLE_PLAIN, " %-6s", effect_names[card->effect]);
    if (wide) {
        add_count(row, 5, STYLE_PLAIN, card->record.seen);
        add_count(row, 6, STYLE_PLAIN, card->record.wrong);
        add_count(row, 6, STYLE_PLAIN, card->record.right);
    }
    add_count(row, 5, STYLE_PLAIN, card->record.hits);
    page_add(row, STYLE_PLAIN, "  ");
    page_add_step(row, idle ? STYLE_DIM : STYLE_PLAIN, card->text, false, true);
}

static void add_label(Page *page, const char *label)
{
    page_addf(page, STYLE_DIM, "%-9s", label);
    page_hang(page);
}

/* What it does, as "goes into prompts, and prunes steps that match ...". */
static void add_action(Page *page, const Card *card)
{
    static const char *const targets[] = {
        [MATCHER_LIKENESS] = "steps worded like",
        [MATCHER_PATTERN] = "a puzzle's moves that show this pattern",
        [MATCHER_STEP] = "this step, after the same steps of its problem:",
        [MATCHER_ANYWHERE] = "this step, anywhere in its problem:",
        [MATCHER_PHRASE] = "steps with the phrase",
        [MATCHER_REGEX] = "steps that match",
    };
    const char *verbs[] = {"marks", card->kind == KIND_FALLACY ? "discourages" : "favours",
                           "prunes"};
    page_add(page, STYLE_PLAIN, card->cue ? "goes into prompts" : "");
    if (card->matcher == MATCHER_NONE)
        return;
    page_addf(page, STYLE_PLAIN, "%s%s ", card->cue ? ", and " : "", verbs[card->effect]);
    if (card->matcher == MATCHER_ANYWHERE && !card->match)
        page_add(page, STYLE_PLAIN, "this state of its puzzle");
    else if (card->matcher == MATCHER_LIKENESS && !card->match)
        page_add(page, STYLE_PLAIN, "steps worded like its lesson");
    else
        page_addf(page, STYLE_PLAIN, "%s ", targets[card->matcher]);
    page_add_brief(page, STYLE_ACTIVE, card_get(card, "match"), SIZE_MAX);
}

static void add_record(Page *page, const Record *record)
{
    add_label(page, "record");
    page_addf(page, STYLE_PLAIN, "%" PRId64 " hit%s", record->hits, plural((uint64_t)record->hits));
    if (record->wrong || record->right)
        page_addf(page, STYLE_PLAIN, ": %" PRId64 " on wrong steps, %" PRId64 " on right ones",
                  record->wrong, record->right);
    page_addf(page, STYLE_PLAIN, "; in %" PRId64 " prompt%s", record->prompts,
              plural((uint64_t)record->prompts));
    if (record->seen > 1)
        page_addf(page, STYLE_PLAIN, "; taught by %" PRId64 " steps", record->seen);
    page_end_line(page);
}

static void add_doubt(Page *page, const Card *card, bool banked)
{
    bool fallacy = card->kind == KIND_FALLACY;
    const char *other = banked ? "B" : fallacy ? "H" : "F";
    if (!card->doubt)
        return;
    add_label(page, "doubt");
    if (card->doubt == DOUBT_CONFLICT)
        page_addf(page, STYLE_BAD, "%s%" PRId64 " holds much the same to be a %s\n", other,
                  card->other, kind_names[!card->kind]);
    else if (card->doubt == DOUBT_MISFIRES)
        page_addf(page, STYLE_BAD, "it keeps matching %s steps\n", fallacy ? "right" : "wrong");
    else
        page_addf(page, STYLE_BAD, "an imported version of B%" PRId64 ", which changed here too\n",
                  card->other);
}

void report_card(Page *page, const Card *card, bool banked)
{
    static const char *const origins[] = {"learnt by a search", "drawn by a model", "written",
                                          "imported", "found by an audit"};
    page_addf(page, style_of(card), "%-9s", card_name(card, banked).text);
    page_hang(page);
    page_add_step(page, STYLE_STRONG, card->text, false, false);
    page_end_line(page);
    add_doubt(page, card, banked);
    add_label(page, "does");
    add_action(page, card);
    page_end_line(page);

    add_label(page, "is");
    page_addf(page, STYLE_PLAIN, "a %s %s for ", status_names[card->status],
              kind_names[card->kind]);
    if (string_starts(card->scope, SCOPE_TAG))
        page_addf(page, STYLE_PLAIN, "problems with --tag %s", card->scope + strlen(SCOPE_TAG));
    else
        page_add(page, STYLE_PLAIN,
                 string_equal(card->scope, SCOPE_ALL) ? "all problems" : "one problem");
    page_addf(page, STYLE_DIM, "; %s", origins[card->origin]);
    if (card->author)
        page_addf(page, STYLE_DIM, "; author %s", card->author);
    page_end_line(page);
    add_record(page, &card->record);
    if (string_equal(card->scope, SCOPE_PROBLEM) && !card->evidence.count && banked) {
        add_label(page, "problem");
        page_add_step(page, STYLE_PLAIN, card->problem, false, false);
        page_end_line(page);
    }
}

static void add_quote(Page *page, const Quote *quote, size_t number, const char *what, bool clipped)
{
    page_addf(page, STYLE_DIM, "%-9s", what);
    page_addf(page, STYLE_KEY, "%zu ", number);
    page_hang(page);
    if (quote->session)
        page_addf(page, STYLE_DIM, "#%u ", quote->node);
    page_add_step(page, STYLE_PLAIN, quote->step, false, clipped);
    page_end_line(page);
    const char *const rest[][2] = {
        {"in", quote->problem}, {"reason", quote->reason}, {"session", quote->session}};
    for (size_t i = 0; i < COUNT_OF(rest) && !clipped; i++) {
        if (!rest[i][1])
            continue;
        page_addf(page, STYLE_DIM, "%11s%s: ", "", rest[i][0]);
        page_hang(page);
        page_add_step(page, STYLE_DIM, rest[i][1], true, false);
        page_end_line(page);
    }
}

void report_quotes(Page *page, const Card *card, const QuoteList *touches, bool clipped)
{
    size_t number = 0;
    VEC_EACH(quote, &card->evidence)
        add_quote(page, quote, ++number, quote == card->evidence.at ? "evidence" : "", clipped);
    for (size_t i = 0; touches && i < touches->count; i++)
        add_quote(page, &touches->at[i], ++number, i ? "" : "touched", clipped);
}

void report_history(Page *page, const Card *card)
{
    VEC_EACH(change, &card->history) {
        char when[32] = "";
        struct tm local;
        if (localtime_r(&(time_t){change->time}, &local))
            strftime(when, sizeof when, "%Y-%m-%d %H:%M", &local);
        page_addf(page, STYLE_DIM, "%-9s%s  ", change == card->history.at ? "history" : "", when);
        page_hang(page);
        page_addf(page, STYLE_PLAIN, "%s%s%s\n", change->author ? change->author : "",
                  change->author ? ": " : "", change->what);
    }
}

void report_changes(Page *page, const Card *before, const Card *after)
{
    for (const char *const *field = card_fields; *field; field++) {
        const char *was = card_get(before, *field), *is = card_get(after, *field);
        if (string_equal(was, is))
            continue;
        add_label(page, *field);
        page_addf(page, STYLE_BAD, "- %s\n", was);
        add_label(page, "");
        page_addf(page, STYLE_GOOD, "+ %s\n", is);
    }
}
