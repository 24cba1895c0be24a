/* The command line: its subcommands and flags, from tables that --help reads too. */
#pragma once

#include "search/engine/catalog.h"
#include "sessions/session.h"
#include "tui/preferences.h"

typedef struct Invocation Invocation;

/* Which subcommands a flag suits. */
enum {
    FOR_EXPLORE = 1,
    FOR_SOLVE = 2,
    FOR_OPEN = 4,
    FOR_SESSIONS = 8,
    FOR_EXPORT = 16,
    FOR_DOCTOR = 32,
    FOR_AUDIT = 64,
    FOR_MEMORY = 128,
    FOR_TEACH = 256,
    FOR_EVAL = 512,
    FOR_TRAIN = 1024,
};

typedef struct {
    const char *name, *usage, *help;
    unsigned bit;
    size_t least, most;                               /* operands */
    int (*run)(Invocation *invocation, Error *error); /* returns the exit status */
} Subcommand;

typedef enum {
    FLAG_STRING,     /* stores its value at `offset` */
    FLAG_SWITCH,     /* sets the bool at `offset` */
    FLAG_COUNT,      /* stores a positive int64_t there */
    FLAG_PREFERENCE, /* sets the preference of its own name */
    FLAG_OPTION,     /* sets the search option of its own name */
    FLAG_URL,
    FLAG_SHARD,
    FLAG_SET,
    FLAG_WHERE,
    FLAG_TAG,
    FLAG_CARD, /* sets the field of its own name */
    FLAG_COMMAND,
    FLAG_SCRIPT,
} FlagType;

typedef struct {
    const char *name, *value;
    unsigned suits;
    FlagType type;
    size_t offset;
    const char *help;
} Flag;

/* The first has no name, and is the one that runs if none is given. */
extern const Subcommand subcommands[];

const Subcommand *subcommand_find(const char *name, Error *error);
const Flag *flag_find(const char *name, Error *error);
void flags_write_help(Text *text);

/* A command to run at the start, or with `from_file`, a file of them. */
typedef struct {
    const char *text;
    bool from_file;
} Opening;

/* --shard. All zeros is the whole. */
typedef struct {
    size_t number, count; /* from 1 */
} Shard;

/* What a run over a whole file is told. A count of 0 is no limit. */
typedef struct {
    int64_t limit, sample, total_tokens;
    SettingList wheres;
    Shard shard;
    const char *out, *gold, *from, *compare_bank;
    bool all_steps, dry_run, list, ablations, merge;
} BatchFlags;

/* Which examples to take from searches, and how to learn from them. 0 and NULL are the defaults. */
typedef struct {
    const char *exclude, *pairing, *split;
    const char *base, *stage, *rate;
    int64_t pairs, examples, epochs, rank;
} TrainFlags;

/* Its strings point into argv, which is changed in place. */
struct Invocation {
    const Subcommand *subcommand;
    VEC(const char *) operands;
    const char *puzzle, *domain, *file, *item, *fields;
    Preferences preferences;
    VEC(const char *) urls; /* every --url, which the preferences point into */
    SettingList settings;   /* as given, not yet checked */
    Destination destination;
    VEC(Opening) openings;
    BatchFlags batch;
    TrainFlags train;
    VEC(const char *) given; /* the names of the flags */
    VEC(const char *) tags;
    Text tag_list;    /* the same, between commas */
    SettingList card; /* fields of a card, such as --kind, by their names without the dashes */
    const char *sort, *format;
    bool no_bank, learn;
    bool looks_only; /* no model is to be opened; this has no flag */
    bool check, follow, plain, json, help, version;
};

/* invocation.c. Free it even on failure. */
bool flags_parse(int argc, char **argv, Invocation *invocation, Error *error);
void invocation_free(Invocation *invocation);
