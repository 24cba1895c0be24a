/* The variants of an evaluation, from --method, --ablations, --compare-bank and --from. */
#pragma once

#include "search/base/arena.h"
#include "search/batch/eval/plan.h"
#include "sessions/bank/frozen.h"
#include "tui/config.h"
#include "tui/flags.h"

#define NO_LEADER SIZE_MAX

typedef struct {
    const char *name;
    const char *words; /* as --method has it, but for any URL; NULL for one that a flag adds */
    const char *plain; /* the same without its models; NULL if it names none */
    Options options;
    const char *models[SEAT_COUNT]; /* as it names them; NULL for the run's own */
    const Frozen *bank;             /* or NULL */
    size_t leader; /* the variant whose tokens it may spend on each problem; or NO_LEADER */
} Variant;

typedef struct {
    Arena arena;
    VEC(Variant) variants;
    VEC(Pair) pairs;
} Lineup;

/* The banks of a comparison; or only the first, or neither, where there is none. */
enum { BANK_SUBJECT, BANK_BASELINE, BANK_COUNT };

/* Free the lineup even on failure. */
bool lineup_make(Lineup *lineup, const Invocation *invocation, const Config *config,
                 const Domain *domain, const Frozen banks[BANK_COUNT], Error *error);
void lineup_free(Lineup *lineup);

/* The seat from which a variant has this one's model. */
Seat variant_source(const Variant *variant, const Preferences *preferences, Seat seat);

/* The last value that the command line, or else the config, gives an option; or `otherwise`. */
int64_t lineup_shared_integer(const Invocation *invocation, const Config *config, const char *name,
                              int64_t otherwise);
