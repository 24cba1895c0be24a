/* `prism memory import` and `export`. */
#include "render/fields.h"
#include "render/report_card.h"
#include "search/base/path.h"
#include "search/cards/card_json.h"
#include "sessions/bank/trade.h"
#include "sessions/textfile.h"
#include "tui/memory/memory.h"
#include "tui/output.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const outcome_words[] = {"added", "updated", "deleted", "unchanged", "conflict"};

typedef struct {
    int64_t counts[TRADE_OUTCOMES], older;
    int64_t by_hand; /* how many changes were made outside prism */
    Page *page;      /* for the differences, or NULL */
    cJSON *changes;  /* the same */
} Receipt;

static void describe(Page *page, const Trade *trade)
{
    const Card *card = trade->before ? trade->before : trade->after;
    page_addf(page, STYLE_PLAIN, "%-8s ", outcome_words[trade->outcome]);
    if (trade->before)
        page_addf(page, STYLE_PLAIN, "B%" PRId64 " ", card->number);
    page_addf(page, STYLE_PLAIN, "%s: %s\n", kind_names[card->kind], card->text);
    if (trade->before && card_digest(trade->before) == card_digest(trade->after))
        page_add(page, STYLE_PLAIN, "  only its evidence, counts or history\n");
    else if (trade->before)
        report_changes(page, trade->before, trade->after);
    page_end_line(page);
}

static void describe_in_json(cJSON *changes, const Trade *trade)
{
    cJSON *json = fields_new_item(changes);
    json_add_string(json, "outcome", outcome_words[trade->outcome]);
    if (trade->before)
        card_to_json(cJSON_AddObjectToObject(json, "before"), trade->before, CARD_WHOLE);
    else
        cJSON_AddNullToObject(json, "before");
    card_to_json(cJSON_AddObjectToObject(json, "after"), trade->after, CARD_TRADED);
}

static void count(void *context, const Trade *trade)
{
    Receipt *receipt = context;
    receipt->counts[trade->outcome]++;
    receipt->older += trade->older;
    if (trade->outcome == TRADE_UNCHANGED)
        return;
    receipt->by_hand += trade->by_hand;
    if (receipt->page)
        describe(receipt->page, trade);
    if (receipt->changes)
        describe_in_json(receipt->changes, trade);
}

static void print_json(const Receipt *receipt, bool dry_run)
{
    cJSON *json = cJSON_CreateObject();
    for (TradeOutcome i = 0; i < TRADE_OUTCOMES; i++)
        json_add_integer(json, i == TRADE_CONFLICT ? "conflicts" : outcome_words[i],
                         receipt->counts[i]);
    json_add_integer(json, "older", receipt->older);
    cJSON_AddBoolToObject(json, "dry_run", dry_run);
    if (receipt->changes)
        cJSON_AddItemReferenceToObject(json, "changes", receipt->changes);
    output_json(json);
    cJSON_Delete(json);
}

static void add_summary(Page *page, const Receipt *receipt, bool dry_run)
{
    int64_t conflicts = receipt->counts[TRADE_CONFLICT];
    for (TradeOutcome i = 0; i < TRADE_OUTCOMES; i++)
        page_addf(page, STYLE_PLAIN, "%s%" PRId64 " %s", i ? ", " : "", receipt->counts[i],
                  outcome_words[i]);
    page_addf(page, STYLE_PLAIN, "%s\n", plural((uint64_t)conflicts));
    if (receipt->older)
        page_addf(page, STYLE_PLAIN, "Kept your later version of %" PRId64 ".\n", receipt->older);
    if (dry_run)
        page_add(page, STYLE_PLAIN, "This was a dry run, so nothing was changed.\n");
    else if (conflicts)
        page_add(page, STYLE_PLAIN,
                 "`prism memory list review` shows their versions, to accept or reject.\n");
}

/* All the parcels or none. A trial takes the same steps, and then drops the batch. */
static bool take_in(Bank *bank, const Parcel *parcels, size_t total, bool trial, Receipt *receipt,
                    Error *error)
{
    Text label = {0};
    text_add(&label, "import");
    for (size_t i = 0; i < total; i++)
        text_addf(&label, " %s", basename(parcels[i].name));
    bool ok = bank_begin(bank, label.data, error);
    text_free(&label);
    if (!ok)
        return false;
    for (size_t i = 0; ok && i < total; i++)
        ok = trade_import(bank, &parcels[i], count, receipt, error);
    return bank_end(bank, ok && !trial, NULL, error) || (ok && trial);
}

static void mention_ignored(const Parcel *parcel)
{
    Text names = {0};
    VEC_EACH(name, &parcel->ignored)
        text_addf(&names, "%s`%s`", names.length ? ", " : "", *name);
    if (names.length)
        output_notice("%s: ignored %s, which entries do not have", parcel->name, names.data);
    text_free(&names);
}

bool memory_import(Errand *errand, Error *error)
{
    const Invocation *invocation = errand->invocation;
    bool dry_run = invocation->batch.dry_run, ok = true;
    Parcel *parcels = alloc_zeroed(errand->count, sizeof *parcels);
    for (size_t i = 0; ok && i < errand->count; i++) {
        ParcelFormat format;
        ok = parcel_format(errand->operands[i], invocation->format, &format, error) &&
             parcel_read(errand->operands[i], format, &parcels[i], error);
    }
    Page page = {0};
    Receipt receipt = {.page = dry_run && !invocation->json ? &page : NULL,
                       .changes = dry_run && invocation->json ? cJSON_CreateArray() : NULL};
    ok = ok && take_in(errand->bank, parcels, errand->count, dry_run, &receipt, error);
    for (size_t i = 0; i < errand->count; i++) {
        if (ok)
            mention_ignored(&parcels[i]);
        parcel_free(&parcels[i]);
    }
    if (ok && invocation->json) {
        print_json(&receipt, dry_run);
    } else if (ok) {
        add_summary(&page, &receipt, dry_run);
        errand_print_page(errand, &page);
    }
    page_free(&page);
    cJSON_Delete(receipt.changes);
    free(parcels);
    return ok;
}

/* Only an export may be replaced, and not while it holds the only copy of somebody's typing. */
static bool check_replaceable(Bank *bank, const char *path, Error *error)
{
    Parcel parcel;
    Receipt receipt = {0};
    bool ok = (parcel_read(path, PARCEL_EITHER, &parcel, error) && parcel.exported) ||
              fail(error, "%s exists, and is not an export of a bank; choose another name", path);
    if (ok && !trade_is_untouched(&parcel) && !take_in(bank, &parcel, 1, true, &receipt, error)) {
        if (error->kind == ERROR_INPUT)
            fail(error, "%s; mend or remove that file, or choose another name", error->message);
        ok = false;
    }
    if (ok && receipt.by_hand)
        ok = fail(error,
                  "%s has been edited since it was exported; import it first, or choose "
                  "another name",
                  path);
    parcel_free(&parcel);
    return ok;
}

/* A reader sees the old file or the new, and a link to it stays a link. */
static bool replace(const char *path, mode_t mode, const Text *text, Error *error)
{
    char *target = realpath(path, NULL),
         *draft = string_format("%s.XXXXXX", target ? target : path);
    int fd = mkstemp(draft);
    bool ok = (fd >= 0 && write_all(fd, text->data, text->length) && !fchmod(fd, mode & 0777) &&
               !fsync(fd) && !rename(draft, target ? target : path)) ||
              fail_system(error, "cannot write %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    if (fd >= 0 && !ok)
        unlink(draft);
    free(draft);
    free(target);
    return ok;
}

static bool save(Bank *bank, const char *path, const Text *text, Error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return replace(path, 0600, text, error);
    if (!S_ISREG(status.st_mode) || !status.st_size)
        return textfile_write(path, text, error);
    return check_replaceable(bank, path, error) && replace(path, status.st_mode, text, error);
}

static void report_export(const Errand *errand, const char *path, size_t total)
{
    if (errand->invocation->json) {
        cJSON *json = cJSON_CreateObject();
        json_add_string(json, "file", path);
        json_add_integer(json, "exported", (int64_t)total);
        output_json(json);
        cJSON_Delete(json);
    } else {
        output_notice("wrote %zu %s to %s", total, total == 1 ? "entry" : "entries", path);
    }
}

bool memory_export(Errand *errand, Error *error)
{
    const char *path = errand->operands[0];
    ParcelFormat format;
    Text text = {0};
    size_t total = 0;
    bool ok = parcel_format(path, errand->invocation->format, &format, error) &&
              parcel_write(errand->bank, format, &text, &total, error);
    if (ok && string_equal(path, "-"))
        fputs(text_string(&text), stdout);
    else if ((ok = ok && save(errand->bank, path, &text, error)))
        report_export(errand, path, total);
    text_free(&text);
    return ok;
}
