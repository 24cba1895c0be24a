#include "search/llm/gguf.h"

#include <fnmatch.h>
#include <string.h>

#define EXTENSION ".gguf"
#define FIVE_DIGITS "[0-9][0-9][0-9][0-9][0-9]"

enum { DESCRIPTION_BYTES = 100 };

static const char *const preferred[] = {"Q4_K_M", "Q8_0", "Q5_K_M", "Q6_K", "Q4_K_S",
                                        "Q4_0",   "F16",  "BF16",   NULL};

/* A name taken apart. A model in one file is part 1 of 1. */
typedef struct {
    int stem_length;
    int part, parts;
} Split;

static Split split_of(const char *name)
{
    int length = (int)strlen(name);
    if (fnmatch("*-" FIVE_DIGITS "-of-" FIVE_DIGITS EXTENSION, name, 0) != 0)
        return (Split){length - (int)strlen(EXTENSION), 1, 1};
    length -= (int)strlen("-00001-of-00002" EXTENSION);
    return (Split){length, (int)strtol(name + length + strlen("-"), NULL, 10),
                   (int)strtol(name + length + strlen("-00001-of-"), NULL, 10)};
}

void gguf_add(GgufFiles *files, const char *name, int64_t size)
{
    if (string_ends(name, EXTENSION) && !strcasestr(name, "mmproj") &&
        !strcasestr(basename(name), "imatrix" EXTENSION))
        VEC_PUSH(files, (GgufFile){alloc_string(name), size});
}

void gguf_free(GgufFiles *files)
{
    VEC_EACH(file, files)
        free(file->name);
    VEC_FREE(files);
}

const GgufFile *gguf_part(const GgufFiles *files, const GgufFile *first, int number)
{
    Split wanted = split_of(first->name);
    for (size_t i = 0; i < files->count; i++) {
        const GgufFile *file = &files->at[i];
        Split split = split_of(file->name);
        if (split.part == number && number <= split.parts && split.parts == wanted.parts &&
            split.stem_length == wanted.stem_length &&
            !strncmp(file->name, first->name, (size_t)split.stem_length))
            return file;
    }
    return NULL;
}

static bool starts_whole_model(const GgufFiles *files, const GgufFile *file)
{
    Split split = split_of(file->name);
    bool whole = split.part == 1 && split.parts >= 1;
    for (int number = 2; whole && number <= split.parts; number++)
        whole = gguf_part(files, file, number);
    return whole;
}

/* As a word of its own: Q6_K is not Q6_K_L, nor F16 BF16. */
static bool has_quantisation(const char *name, const char *quantisation)
{
    for (const char *at = name; (at = strcasestr(at, quantisation)); at++)
        if ((at == name || strchr("-._/", at[-1])) && strchr("-./", at[strlen(quantisation)]))
            return true;
    return false;
}

/* The shortest name wins, since longer ones are variants. */
static const GgufFile *find(const GgufFiles *files, const char *quantisation)
{
    const GgufFile *best = NULL;
    for (size_t i = 0; i < files->count; i++) {
        const GgufFile *file = &files->at[i];
        if ((!quantisation || has_quantisation(file->name, quantisation)) &&
            (!best || strlen(file->name) < strlen(best->name)) && starts_whole_model(files, file))
            best = file;
    }
    return best;
}

const GgufFile *gguf_choose(const GgufFiles *files, const char *quantisation)
{
    const GgufFile *choice = NULL;
    for (size_t i = 0; !quantisation && !choice && preferred[i]; i++)
        choice = find(files, preferred[i]);
    return choice ? choice : find(files, quantisation);
}

void gguf_describe(Text *text, const GgufFiles *files)
{
    size_t start = text->length;
    for (size_t i = 0; i < files->count; i++) {
        const GgufFile *file = &files->at[i];
        if (!starts_whole_model(files, file))
            continue;
        if (text->length - start > DESCRIPTION_BYTES) {
            text_add(text, " and more");
            return;
        }
        const char *end = file->name + split_of(file->name).stem_length, *word = end;
        while (word > file->name && !strchr("-./", word[-1]))
            word--;
        text_addf(text, "%s%.*s", text->length > start ? ", " : "", (int)(end - word), word);
    }
}

char *gguf_safe_name(const GgufFile *file)
{
    char *name = alloc_string(basename(file->name));
    for (char *at = name; *at; at++)
        if (!is_letter(*at) && !is_digit(*at) && (at == name || !strchr("-.", *at)))
            *at = '_';
    return name;
}
