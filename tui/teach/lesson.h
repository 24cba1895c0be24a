/* A lesson: a text file of commands, of which none can write a file or name a server. */
#pragma once

#include "search/base/alloc.h"
#include "search/base/error.h"
#include "search/base/text.h"

typedef struct {
    char *text;
    int number;
    size_t chapter; /* the one that it is in, from 1; 0 before the first */
} Line;

typedef struct {
    char *name;            /* its file, or a built-in one's name */
    char *title, *summary; /* its first two comments */
    VEC(Line) lines;
    size_t chapters;
} Lesson;

/* The built-in lessons' names, in the order of the course; NULL after the last. */
const char *lesson_built_in(size_t index);

/* By its name or number if it is built in, and else by its path. Of several mistakes, all but the
 * last are printed. Free it even on failure. */
bool lesson_read(Lesson *lesson, const char *name, Error *error);
void lesson_free(Lesson *lesson);

/* Opens a built-in recording, or a session beside the lesson. Returns a descriptor, or -1. */
int lesson_open_recording(const Lesson *lesson, const char *name, Error *error);
