/* A child process with a private folder, neither of which outlives prism, however prism ends.
 *
 *     prism ──pipe──▶ janitor ┐ a process group of their own, which
 *       └───────────▶ child   ┘ the terminal's signals do not reach
 *
 * The janitor is a shell that waits for the pipe to close, then removes the folder and kills the
 * group. Unlike a parent-death signal, this does not tie the child to the thread that started it,
 * and it catches the child's own children. */
#pragma once

#include "search/base/error.h"

#include <sys/types.h>

/* All zeros is a closed process. */
typedef struct {
    char *folder;
    char *socket, *log; /* paths in the folder: one for the child to bind, and its output */
    int lifeline;       /* the pipe */
    pid_t janitor;
    pid_t child; /* 0 if none is running */
    int status;  /* of the last one to end, as from waitpid() */
} Process;

/* Makes the folder and starts the janitor. Close the process even if this fails. */
bool process_open(Process *process, Error *error);

/* Starts a child, which gets none of prism's descriptors, signal settings or keys. */
bool process_launch(Process *process, const char *const *argv, Error *error);

/* Whether the child is still running after `grace_ms`. */
bool process_survives(Process *process, int grace_ms);

void process_close(Process *process);
