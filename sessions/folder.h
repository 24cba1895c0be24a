/* The folder where sessions are recorded unless the user says otherwise. */
#pragma once

#include "search/base/error.h"

#include <stdint.h>
#include <time.h>

typedef struct {
    char *path;
    struct timespec changed;
    int64_t size;
} Saved;

typedef VEC(Saved) SavedList;

/* Makes a file named for the time and the problem. Returns its descriptor, or -1. */
int folder_create(const char *problem, char **path, Error *error);

/* The sessions there, the last changed first. */
SavedList folder_list(void);
SavedList folder_list_at(const char *folder); /* the same for any other */
void saved_list_free(SavedList *list);
