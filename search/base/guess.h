/* Guessing what a mistyped name meant. */
#pragma once

#include <stddef.h>

/* Set `typed`, offer each known name, and read `best`: NULL if none is near. */
typedef struct {
    const char *typed, *best;
    size_t distance;
} Guess;

void guess_consider(Guess *guess, const char *name);
