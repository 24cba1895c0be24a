/* All the targets in one program for libFuzzer, to be run from the root of the checkout:
 *
 *     libfuzzer                                 lists them
 *     libfuzzer --target=NAME [--seed=FOLDER]   runs one; first writes its seeds in that folder
 *
 * libFuzzer ignores flags that start with two dashes, and reads the rest. */
#include "tests/fuzz/fuzz.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const char *bytes, size_t length);
size_t LLVMFuzzerCustomMutator(char *bytes, size_t length, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(char *bytes, size_t length, size_t room);

static const Target *target;
static Seeds seeds;

void fuzz_violated(const char *file, int line, const char *claim)
{
    dprintf(2, "%s:%d: this does not hold: %s\n", file, line, claim);
    abort();
}

static const char *flag(char **argv, const char *name)
{
    for (; *argv; argv++)
        if (string_starts(*argv, name))
            return *argv + strlen(name);
    return NULL;
}

static void write_seeds(const char *folder)
{
    VEC_EACH(seed, &seeds) {
        char *path = string_format("%s/seed-%td", folder, seed - seeds.at);
        FILE *file = fopen(path, "w");
        HOLDS(file && fwrite(seed->data, 1, seed->length, file) == seed->length && !fclose(file));
        free(path);
    }
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    const char *name = flag(*argv, "--target="), *folder = flag(*argv, "--seed=");
    for (target = fuzz_targets; target->name && !string_equal(target->name, name); target++)
        continue;
    if (!target->name) {
        for (target = fuzz_targets; target->name; target++)
            puts(target->name);
        exit(*argc > 1 ? ERROR_INPUT : 0);
    }
    setlocale(LC_CTYPE, "C.UTF-8");
    seeds = seeds_read(target);
    if (folder)
        write_seeds(folder);
    return 0;
}

/* With no room to spare, so that a read past the end is caught. */
static Text text_of(const char *bytes, size_t length)
{
    return (Text){memcpy(alloc_zeroed(length + 1, 1), bytes, length), length, length + 1};
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t length)
{
    Text input = text_of(bytes, length);
    target->run(&input);
    text_free(&input);
    return 0;
}

size_t LLVMFuzzerCustomMutator(char *bytes, size_t length, size_t room, unsigned seed)
{
    Random random = {seed};
    if (random_below(&random, 2))
        return LLVMFuzzerMutate(bytes, length, room);
    Text input = text_of(bytes, length);
    mutate(&input, &seeds, &random);
    length = MIN_OF(input.length, room);
    memcpy(bytes, input.data, length);
    text_free(&input);
    return length;
}
