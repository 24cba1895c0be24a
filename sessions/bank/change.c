/* Storing, proposing and merging cards. Each checks all that the user can get wrong before it
 * writes anything, so a batch may go on after a refusal. */
#include "sessions/bank/store.h"

#include <inttypes.h>

enum { UID_LENGTH = 16 };

bool change_enter(Bank *bank, Error *error)
{
    if (!bank->batch)
        return fail(error, "no change to the bank %s is under way", bank->path);
    return bank_enter(bank, error);
}

bool change_read(Bank *bank, int64_t number, Stored *stored, Error *error)
{
    if (!store_need(bank, number, stored, error))
        return false;
    if (stored->remarks.standing < STANDING_RIVAL)
        return true;
    card_free(&stored->card);
    return fail(error,
                "entry %" PRId64 " is only an imported version of another; it can be accepted or "
                "rejected, but not changed",
                number);
}

Stored stored_copy(const Stored *stored)
{
    return (Stored){card_copy(&stored->card), stored->remarks};
}

/* With a letter first and no vowel, it is no number, date or word to a spreadsheet or a reader. */
static char *new_uid(void)
{
    static const char signs[] = "bcdfghjkmnpqrstvwxyz0123456789";
    char *uid = alloc_zeroed(UID_LENGTH + 1, 1);
    uint64_t bits = 0;
    for (int i = 0; i < UID_LENGTH; i++) {
        uint64_t choices = i ? sizeof signs - 1 : 20;
        bits = i % 8 ? bits : store_random();
        uid[i] = signs[bits % choices];
        bits /= choices;
    }
    return uid;
}

static void put_over(Bank *bank, const Stored *was, Card *card, const char *what)
{
    if (!string_equal(card->uid, was->card.uid)) {
        free(card->uid);
        card->uid = alloc_string(was->card.uid);
    }
    bool changed = card_digest(card) != card_digest(&was->card);
    if (what)
        changes_take(card, &was->card);
    if (what && changed)
        store_history_add(bank, card, "%s", what);
    Stored now = {*card, was->remarks};
    if (changed)
        now.remarks.rested = now.remarks.excused = 0;
    if (card->status != STATUS_DELETED || now.remarks.standing == STANDING_WITHDRAWN)
        now.remarks.standing = STANDING_OWN;
    if (!store_is_same(was, &now)) {
        store_write(bank, was, &now);
        rivals_retire(bank, &now.card);
    }
    *card = now.card;
}

static bool put_new(Bank *bank, Card *card, const char *what, Error *error)
{
    Stored was = {0};
    int64_t twin = sql_run(bank, "SELECT number FROM cards WHERE uid = ? AND standing < ?",
                           STR(card->uid), INT(STANDING_RIVAL));
    bool again = twin && store_read(bank, twin, &was);
    if (again && was.remarks.standing != STANDING_WITHDRAWN) {
        card_free(&was.card);
        return fail(error, "entry %" PRId64 " already has the uid %s", twin, card->uid);
    }
    Stored now = {*card, .standing_if_undone = card->uid ? STANDING_WITHDRAWN : STANDING_UNMADE};
    if (!card->uid)
        now.card.uid = new_uid();
    if (!card->author && what)
        now.card.author = string_copy(bank->author);
    if (what && changes_head(card).digest != card_digest(card))
        store_history_add(bank, &now.card, "%s", what);
    store_write(bank, again ? &was : NULL, &now);
    card_free(&was.card);
    *card = now.card;
    return true;
}

static bool put(Bank *bank, Card *card, const char *what, Error *error)
{
    if (!card->number && card->doubt == DOUBT_RIVAL)
        return rival_put(bank, card, error);
    if (!card->number)
        return put_new(bank, card, what, error);
    Stored was;
    if (!change_read(bank, card->number, &was, error))
        return false;
    put_over(bank, &was, card, what);
    card_free(&was.card);
    return true;
}

bool bank_put(Bank *bank, Card *card, const char *what, Error *error)
{
    if (!card_check(card, error) || !change_enter(bank, error))
        return false;
    bool ok = put(bank, card, what, error);
    return bank_leave(bank, error) && ok;
}

static Proposal add_evidence(Bank *bank, int64_t number, const Card *card)
{
    Stored was;
    if (!store_read(bank, number, &was))
        return PROPOSAL_REFUSED;
    Stored now = stored_copy(&was);
    VEC_EACH(quote, &card->evidence)
        now.card.record.seen += card_quote(&now.card, quote);
    if (now.card.evidence.count > was.card.evidence.count)
        store_write(bank, &was, &now);
    Proposal outcome = was.card.status > STATUS_MUTED ? PROPOSAL_REFUSED : PROPOSAL_KNOWN;
    card_free(&was.card);
    card_free(&now.card);
    return outcome;
}

static bool add_candidate(Bank *bank, const Card *card, Error *error)
{
    Card candidate = card_copy(card);
    free(candidate.uid);
    candidate.uid = NULL;
    candidate.status = STATUS_CANDIDATE;
    candidate.record.seen = MAX_OF(card->record.seen, MAX_OF((int64_t)card->evidence.count, 1));
    bool ok = card_check(&candidate, error) && put_new(bank, &candidate, "proposed", error);
    card_free(&candidate);
    return ok;
}

bool bank_propose(Bank *bank, const Card *card, Proposal *outcome, Error *error)
{
    if (!change_enter(bank, error))
        return false;
    int64_t known;
    *outcome = PROPOSAL_NEW;
    bool ok = bank_find_fingerprint(bank, card_fingerprint(card), &known, error);
    if (ok && known)
        *outcome = add_evidence(bank, known, card);
    else if (ok)
        ok = add_candidate(bank, card, error);
    return bank_leave(bank, error) && ok;
}

/* Whether `first` matches and prunes wherever `other` did. */
static bool prunes_for(const Card *first, const Card *other)
{
    return first->effect == EFFECT_PRUNE && first->status == STATUS_CONFIRMED &&
           manager_marks(first).claim == manager_marks(other).claim &&
           (bank_place_of(first) == bank_place_of(other) || string_equal(first->scope, SCOPE_ALL));
}

static bool may_take_in(const Card *first, const Card *other, Error *error)
{
    if (other->status > STATUS_MUTED)
        return fail(error, "entry %" PRId64 " is %s, so it cannot be merged", other->number,
                    status_names[other->status]);
    if (other->kind != first->kind)
        return fail(error,
                    "entry %" PRId64 " is a %s and entry %" PRId64 " a %s; only entries of one "
                    "kind can be merged",
                    first->number, kind_names[first->kind], other->number, kind_names[other->kind]);
    if (other == first || other->status != STATUS_CONFIRMED)
        return true; /* it does nothing that could be lost */
    bool elsewhere = card_exact_key(other) && card_exact_key(other) != card_exact_key(first) &&
                     problem_key(other->problem) != problem_key(first->problem);
    if ((other->effect == EFFECT_PRUNE && !prunes_for(first, other)) || elsewhere)
        return fail(error,
                    "entry %" PRId64 " %s steps that entry %" PRId64 " would not; name it first, "
                    "or mute it before merging",
                    other->number, other->effect == EFFECT_PRUNE ? "prunes" : "matches",
                    first->number);
    return true;
}

typedef VEC(Stored) StoredList;

static bool gather(Bank *bank, const NumberList *numbers, StoredList *parts, Error *error)
{
    VEC_EACH(number, numbers) {
        VEC_EACH(part, parts)
            if (part->card.number == *number)
                return fail(error, "entry %" PRId64 " is named twice", *number);
        Stored part;
        if (!change_read(bank, *number, &part, error))
            return false;
        VEC_PUSH(parts, part);
    }
    VEC_EACH(part, parts)
        if (!may_take_in(&parts->at[0].card, &part->card, error))
            return false;
    return parts->count > 1 || fail(error, "a merge needs two entries or more");
}

static void merge(Bank *bank, const StoredList *parts)
{
    Stored first = stored_copy(&parts->at[0]);
    for (size_t i = 1; i < parts->count; i++) {
        Stored other = stored_copy(&parts->at[i]);
        card_absorb(&first.card, &other.card);
        store_history_add(bank, &first.card, "took in %s", other.card.uid);
        other.card.status = STATUS_DELETED;
        other.remarks.heir = first.card.number;
        store_history_add(bank, &other.card, "merged into %s", first.card.uid);
        store_write(bank, &parts->at[i], &other);
        card_free(&other.card);
    }
    store_write(bank, &parts->at[0], &first);
    card_free(&first.card);
}

bool bank_merge(Bank *bank, const NumberList *numbers, Error *error)
{
    if (!change_enter(bank, error))
        return false;
    StoredList parts = {0};
    bool ok = gather(bank, numbers, &parts, error);
    if (ok)
        merge(bank, &parts);
    VEC_EACH(part, &parts)
        card_free(&part->card);
    VEC_FREE(&parts);
    return bank_leave(bank, error) && ok;
}
