/* The tables of a bank, at BANK_VERSION. */
#pragma once

#include "sessions/bank/bank.h"

enum { BANK_APPLICATION_ID = 0x5052534D }; /* "PRSM" */

/* How a row of `cards` belongs to the bank. The first two are listed and found by uid. */
typedef enum {
    STANDING_OWN,
    STANDING_UNMADE,    /* its making was undone, so no fingerprint leads to it */
    STANDING_WITHDRAWN, /* the same, but it was another bank's card, so its end is not traded */
    STANDING_RIVAL,     /* waiting in the queue */
    STANDING_SETTLED,   /* a rival no more; kept so that it is known if it comes again */
} Standing;

/* NULL after the last. */
extern const char *const schema_statements[];
