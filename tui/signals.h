/* Signals, turned into something to poll for. The handlers write to a pipe, or stop the process. */
#pragma once

#include <stdbool.h>

typedef struct {
    bool ending;         /* any of the three signals that ask a program to end */
    bool only_interrupt; /* and that was Ctrl-C, which may just mean "pause" */
    bool suspend, resized;
} Signals;

void signals_install(void);

/* Also catches Ctrl-Z and resizing, which only the screen has to handle itself. */
void signals_install_for_screen(void);

int signals_fd(void);

/* What has arrived since the last call. */
Signals signals_take(void);

/* Forgets the last Ctrl-C, which has been dealt with. */
void signals_forgive(void);

/* Stops the process as Ctrl-Z would, and returns when it is continued. */
void signals_suspend(void);

/* If a signal asked the program to end, dies of it, so that the parent can tell. */
void signals_die_if_asked(void);

/* Dies quietly if standard output is a pipe whose reader has left, as under `head`. */
void signals_die_if_unread(void);
