/* --learn. Candidates wait in memory until the end, so that they are one batch, and so that no
 * other process is kept from the bank while the models think. */
#include "tui/audit/audit.h"

#include "search/base/map.h"
#include "search/batch/harvest.h"
#include "tui/output.h"

void harvest_add(Harvest *harvest, const Finding *finding)
{
    Card card;
    Error error;
    if (!harvest_fallacy(finding, harvest->tag, &card))
        return;
    if (card_check(&card, &error)) {
        VEC_PUSH(&harvest->cards, card);
        harvest->labelled += finding->trace->first_error >= 0;
    } else {
        output_notice("nothing is learnt from trace %s: %s", finding->trace->id, error.message);
        card_free(&card);
    }
}

/* What proposing would come to. `met` holds the fingerprints of the new cards before this one. */
static bool foresee(Bank *bank, const Card *card, Map *met, Proposal *outcome, Error *error)
{
    uint64_t fingerprint = card_fingerprint(card);
    int64_t number;
    Card known = {0};
    if (!bank_find_fingerprint(bank, fingerprint, &number, error) ||
        (number && !bank_get(bank, number, &known, error)))
        return false;
    if (known.status == STATUS_REJECTED || known.status == STATUS_DELETED)
        *outcome = PROPOSAL_REFUSED;
    else
        *outcome = number || map_get(met, fingerprint) ? PROPOSAL_KNOWN : PROPOSAL_NEW;
    map_put(met, fingerprint, 1);
    card_free(&known);
    return true;
}

static bool propose_all(Harvest *harvest, bool dry_run, Error *error)
{
    Map met = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < harvest->cards.count; i++) {
        const Card *card = &harvest->cards.at[i];
        Proposal outcome;
        ok = dry_run ? foresee(harvest->bank, card, &met, &outcome, error)
                     : bank_propose(harvest->bank, card, &outcome, error);
        if (ok)
            harvest->outcomes[outcome]++;
    }
    map_free(&met);
    return ok;
}

bool harvest_store(Harvest *harvest, const char *path, bool dry_run, Error *error)
{
    if (dry_run || !harvest->cards.count)
        return harvest->counted = propose_all(harvest, true, error);
    char *label = string_format("audit --learn %s", path);
    harvest->counted = bank_begin(harvest->bank, label, error) &&
                       bank_end(harvest->bank, propose_all(harvest, false, error), NULL, error);
    free(label);
    return harvest->counted;
}

void harvest_free(Harvest *harvest)
{
    if (harvest->bank)
        bank_close(harvest->bank);
    cards_free(&harvest->cards);
}
