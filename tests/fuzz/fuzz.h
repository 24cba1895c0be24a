/* Fuzz targets: each hands one input to a parser, and checks what must hold of the result.
 * libfuzzer.c runs one of them under libFuzzer, and tests/unit/fuzz_test.c runs them all briefly.
 *
 * A target's own seeds are in seeds/NAME.txt, between lines of `%%`. An input that once broke it
 * belongs there. To add a target, add a function, its seeds, and a row in targets.c. */
#pragma once

#include "search/base/json.h"
#include "search/base/random.h"

/* `input->data` is never NULL. Most targets read it only as far as its first NUL. */
typedef void Fuzz(const Text *input);

typedef struct {
    const char *name;
    Fuzz *run;
    int rounds;        /* of mutation, in the brief run */
    const char *files; /* more seeds, each a whole file, as a pattern from the root; or NULL */
} Target;

extern const Target fuzz_targets[]; /* up to one with no name */

Fuzz fuzz_stream, fuzz_sieve, fuzz_server, fuzz_gguf;                    /* servers.c */
Fuzz fuzz_reply;                                                         /* replies.c */
Fuzz fuzz_session, fuzz_event, fuzz_evaluation;                          /* sessions.c */
Fuzz fuzz_import, fuzz_follow, fuzz_set, fuzz_sheet, fuzz_corpus;        /* files.c */
Fuzz fuzz_json, fuzz_answer, fuzz_arithmetic, fuzz_puzzle, fuzz_world;   /* words.c */
Fuzz fuzz_command, fuzz_condition, fuzz_config, fuzz_lesson, fuzz_flags; /* commands.c */
Fuzz fuzz_parcel, fuzz_bank, fuzz_form;                                  /* banks.c */

/* seeds.c */

typedef VEC(Text) Seeds;

Seeds seeds_read(const Target *target);
void seeds_free(Seeds *seeds);

/* One change of a kind that tends to keep a text's grammar. It may borrow from `seeds`. */
void mutate(Text *input, const Seeds *seeds, Random *random);

/* checks.c */

/* Each of the two runners defines this. It does not return. */
_Noreturn void fuzz_violated(const char *file, int line, const char *claim);

#define HOLDS(claim) ((claim) ? (void)0 : fuzz_violated(__FILE__, __LINE__, #claim))

/* For a parser's result: whether it accepted the input. If not, it must have blamed the input. */
bool accepted(bool ok, const Error *error);

bool texts_equal(const Text *a, const Text *b);
bool is_utf8(const char *string);     /* or NULL */
bool is_harmless(const char *string); /* nothing in it that a terminal would obey */

/* Whether it prints as JSON that can be read back. This deletes it. */
bool prints_as_json(cJSON *json);

/* Random numbers that depend on the input alone. */
Random random_for(const Text *input);

/* Ends the first line of a copy of the input, and points `*rest` past it. The caller frees it. */
char *first_line(const Text *input, char **rest);

/* A path in a folder that is removed at exit, and the same with `bytes` written there. Both are
 * valid until exit. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const Text *bytes);
