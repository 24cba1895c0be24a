/* Each target of tests/fuzz, on its seeds and on a fixed series of changes to them. */
#include "tests/unit/unit.h"

#include "tests/fuzz/fuzz.h"

#include <locale.h>

enum { MOST_CHANGES = 3, LONGEST_MUTANT = 16 << 10, SHOWN_BYTES = 900, SANITIZED_SHARE = 4 };

static const Text *current;

void fuzz_violated(const char *file, int line, const char *claim)
{
    print_error("%s:%d: this does not hold: %s\n", file, line, claim);
    fail_msg("The input starts:\n%.*s", SHOWN_BYTES, current ? current->data : "");
    abort();
}

static void try(const Target *target, const Text *input)
{
    current = input;
    target->run(input);
    current = NULL;
}

static void holds_for_seeds_and_mutants(void **fixture)
{
    const Target *target = *fixture;
    int rounds = target->rounds / (is_sanitized() ? SANITIZED_SHARE : 1);
    Seeds seeds = seeds_read(target);
    assert_true(seeds.count > 0);
    VEC_EACH(seed, &seeds)
        try(target, seed);
    for (int round = 0; seeds.count && round < rounds; round++) {
        Random random = {.seed = 1, .stream = (uint64_t)round};
        const Text *seed = &seeds.at[(size_t)round % seeds.count];
        Text input = {0};
        text_add_bytes(&input, seed->data, MIN_OF(seed->length, LONGEST_MUTANT));
        for (uint32_t left = 1 + random_below(&random, MOST_CHANGES); left; left--)
            mutate(&input, &seeds, &random);
        try(target, &input);
        text_free(&input);
    }
    seeds_free(&seeds);
}

int main(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    VEC(struct CMUnitTest) tests = {0};
    for (const Target *target = fuzz_targets; target->name; target++)
        VEC_PUSH(&tests, (struct CMUnitTest){target->name, holds_for_seeds_and_mutants,
                                             .initial_state = (void *)target});
    int failed = _cmocka_run_group_tests("fuzz", tests.at, tests.count, NULL, NULL);
    VEC_FREE(&tests);
    return failed;
}
