/* Importing: the rule by which another bank's version of a card meets ours. */
#pragma once

#include "sessions/bank/parcel.h"

typedef enum {
    TRADE_ADDED,
    TRADE_UPDATED,
    TRADE_DELETED,
    TRADE_UNCHANGED,
    TRADE_CONFLICT, /* their version now waits in the review queue */
    TRADE_OUTCOMES
} TradeOutcome;

/* What became of one row. */
typedef struct {
    TradeOutcome outcome;
    const Card *before; /* ours; NULL if we had none */
    const Card *after;  /* what was stored, or would have been */
    bool older;         /* ours is a later version, and says something else */
    bool by_hand;       /* the row is not as prism exported it */
} Trade;

typedef void TradeWatcher(void *context, const Trade *trade);

/* Whether every row is just as prism exported it. */
bool trade_is_untouched(const Parcel *parcel);

/* Takes in each row, within a batch, which the caller drops if this fails or is only a trial. */
bool trade_import(Bank *bank, const Parcel *parcel, TradeWatcher *watch, void *context,
                  Error *error);
