/* Choosing among the GGUF files of a repository by their names, which read like
 * "folder/Model-Q4_K_M-00001-of-00002.gguf". */
#pragma once

#include "search/base/text.h"

typedef struct {
    char *name; /* may have folders in it, and is not to be trusted as a path */
    int64_t size;
} GgufFile;

typedef VEC(GgufFile) GgufFiles;

/* Adds a copy of `name`, unless it is not a language model's GGUF file. */
void gguf_add(GgufFiles *files, const char *name, int64_t size);
void gguf_free(GgufFiles *files);

/* The model with that quantisation, or a sensible one for NULL: its first part, provided that all
 * the parts are there. NULL if there is none. */
const GgufFile *gguf_choose(const GgufFiles *files, const char *quantisation);

/* Part `number`, from 1, of the model that starts with `first`; NULL if there is no such part. */
const GgufFile *gguf_part(const GgufFiles *files, const GgufFile *first, int number);

/* Adds the quantisations on offer, for a message. */
void gguf_describe(Text *text, const GgufFiles *files);

/* A new string: the last component of the name, with only harmless characters. */
char *gguf_safe_name(const GgufFile *file);
