/* From cards to rows. */
#include "search/cards/card_json.h"
#include "sessions/bank/store.h"

#include <string.h>
#include <sys/random.h>
#include <time.h>

uint64_t store_random(void)
{
    uint64_t value;
    if (getrandom(&value, sizeof value, 0) != sizeof value)
        sqlite3_randomness(sizeof value, &value); /* second best: a fork repeats it */
    return value;
}

void store_history_add(const Bank *bank, Card *card, const char *format, ...)
{
    Text what = {0};
    va_list args;
    va_start(args, format);
    text_addv(&what, format, args);
    va_end(args);
    VEC_PUSH(&card->history, (Change){store_random(), card_digest(card), time(NULL),
                                      string_copy(bank->author), text_take(&what)});
}

Record store_uses(Bank *bank, int64_t number)
{
    Row *row = sql_query(
        bank,
        "SELECT sum(hits), sum(on_wrong), sum(on_right), sum(prompts) FROM uses WHERE card = ?",
        INT(number));
    if (!sql_next(bank, row))
        return (Record){0};
    return (Record){0, row_integer(row, 0), row_integer(row, 1), row_integer(row, 2),
                    row_integer(row, 3)};
}

/* An image leaves out what undoing never takes back: the sources' counts, and the history, of which
 * the latest line is enough to tell whether it has grown. */
static char *image_of(Bank *bank, const Card *card)
{
    Card kept = *card;
    Record used = store_uses(bank, card->number);
    Change head = changes_head(card);
    kept.history.at = &head;
    kept.history.count = head.id != 0;
    kept.record.hits = within_limits(kept.record.hits - used.hits);
    kept.record.wrong = within_limits(kept.record.wrong - used.wrong);
    kept.record.right = within_limits(kept.record.right - used.right);
    kept.record.prompts = within_limits(kept.record.prompts - used.prompts);
    cJSON *json = cJSON_CreateObject();
    card_to_json(json, &kept, CARD_WHOLE);
    Text text = {0};
    json_print(&text, json);
    cJSON_Delete(json);
    return text_take(&text);
}

/* For a card that the batch makes, the remarks are those that it is to have if that is undone. */
static void keep_image(Bank *bank, const Stored *was, const Stored *now)
{
    if (was && sql_run(bank, "SELECT 1 FROM images WHERE batch = ? AND card = ?", INT(bank->batch),
                       INT(was->card.number)))
        return;
    Remarks remarks = was ? was->remarks : (Remarks){now->standing_if_undone};
    char *image = was ? image_of(bank, &was->card) : NULL;
    sql_run(bank, "INSERT OR FAIL INTO images VALUES (?, ?, ?, ?, ?, ?, ?)", INT(bank->batch),
            INT(now->card.number), STR(image), INT(remarks.standing), INT(remarks.heir),
            INT(remarks.rested), INT(remarks.excused));
    free(image);
}

int store_acts(const Stored *stored)
{
    if (stored->remarks.standing != STANDING_OWN || stored->card.status > STATUS_CONFIRMED)
        return ACTS_NEVER;
    return stored->card.status == STATUS_CANDIDATE ? ACTS_AS_CANDIDATE : ACTS_ALWAYS;
}

static void write_row(Bank *bank, const Stored *stored)
{
    const Card *card = &stored->card;
    const Record *record = &card->record;
    const Remarks *remarks = &stored->remarks;
    Marks marks = manager_marks(card);
    /* The batch orders the changes of one second. */
    int64_t changed = within_limits(changes_head(card).time) << 20 | (bank->batch & 0xFFFFF);
    /* OR FAIL spares SQLite a savepoint, at each of which the index of words would be flushed. */
    sql_run(bank,
            "INSERT OR FAIL INTO cards VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
            " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            INT(card->number), STR(card->uid), INT(card->origin), STR(card->author),
            INT(card->kind), INT(card->status), STR(card->text), STR(card->scope),
            STR(card->problem), INT(card->cue), INT(card->effect), INT(card->matcher),
            STR(card->match), INT(card->key), INT(within_limits(record->seen)),
            INT(within_limits(record->hits)), INT(within_limits(record->wrong)),
            INT(within_limits(record->right)), INT(within_limits(record->prompts)),
            INT(card->doubt), INT(card->other), INT(card->group), INT(remarks->standing),
            INT(remarks->heir), INT(remarks->rested), INT(remarks->excused),
            INT(store_acts(stored)), INT(bank_place_of(card)), INT(card_exact_key(card)),
            INT(marks.claim), INT(marks.wording), INT(marks.shape), INT(changed));
}

static void write_lists(Bank *bank, const Card *card)
{
    VEC_EACH(quote, &card->evidence)
        sql_run(bank, "INSERT OR FAIL INTO evidence VALUES (?, ?, ?, ?, ?, ?, ?)",
                INT(card->number), INT(quote - card->evidence.at), STR(quote->problem),
                STR(quote->step), STR(quote->reason), STR(quote->session), INT(quote->node));
    VEC_EACH(change, &card->history)
        sql_run(bank, "INSERT OR FAIL INTO history VALUES (?, ?, ?, ?, ?, ?, ?)", INT(card->number),
                INT(change - card->history.at), INT(change->id), INT(change->digest),
                INT(change->time), STR(change->author), STR(change->what));
    sql_run(bank, "INSERT OR IGNORE INTO fingerprints VALUES (?, ?)", INT(card_fingerprint(card)),
            INT(card->number));
}

static void write_words(Bank *bank, const Card *was, const Card *now)
{
    if (was && string_equal(was->text, now->text) && string_equal(was->match, now->match))
        return;
    if (was)
        sql_run(bank, "INSERT INTO words (words, rowid, lesson, sought) VALUES ('delete', ?, ?, ?)",
                INT(was->number), STR(was->text), STR(was->match));
    sql_run(bank, "INSERT INTO words (rowid, lesson, sought) VALUES (?, ?, ?)", INT(now->number),
            STR(now->text), STR(now->match));
}

void store_write(Bank *bank, const Stored *was, Stored *now)
{
    Card *card = &now->card;
    card->number = was ? was->card.number : bank_next_number(bank, "SELECT max(number) FROM cards");
    if (card->status != STATUS_DELETED)
        now->remarks.heir = 0;
    keep_image(bank, was, now);
    manager_before(bank, was, now);
    if (was) {
        sql_run(bank, "DELETE FROM cards WHERE number = ?", INT(card->number));
        sql_run(bank, "DELETE FROM evidence WHERE card = ?", INT(card->number));
        sql_run(bank, "DELETE FROM history WHERE card = ?", INT(card->number));
    }
    write_row(bank, now);
    write_lists(bank, card);
    write_words(bank, was ? &was->card : NULL, card);
    manager_after(bank, was, now);
}

static bool same_quote(const Quote *a, const Quote *b)
{
    return string_equal(a->step, b->step) && string_equal(a->problem, b->problem) &&
           string_equal(a->reason, b->reason) && string_equal(a->session, b->session) &&
           a->node == b->node;
}

bool store_is_same(const Stored *was, const Stored *now)
{
    const Card *a = &was->card, *b = &now->card;
    bool same = was->remarks.standing == now->remarks.standing &&
                card_digest(a) == card_digest(b) && a->origin == b->origin &&
                string_equal(a->author, b->author) &&
                memcmp(&a->record, &b->record, sizeof a->record) == 0 &&
                a->history.count == b->history.count && changes_head(a).id == changes_head(b).id &&
                a->evidence.count == b->evidence.count;
    for (size_t i = 0; same && i < a->evidence.count; i++)
        same = same_quote(&a->evidence.at[i], &b->evidence.at[i]);
    return same;
}
