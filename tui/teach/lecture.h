/* A script that waits for the student, and if it is a lesson, its chapters.
 *
 * To reach a chapter, the lesson is run again from its start in a hurry: nothing is drawn, and
 * whatever was waited for is simply done. So a chapter always opens the same. */
#pragma once

#include "tui/command.h"
#include "tui/teach/lesson.h"

typedef enum {
    HOLD_NONE,
    HOLD_ENTER,
    HOLD_COMMAND, /* until the student gives `awaited` */
    HOLD_ROLLOUT, /* until one ends, however the student gets there */
    HOLD_GUESS,   /* until each level of a selection has been guessed */
    HOLD_END,
} Hold;

typedef struct {
    const Lesson *lesson; /* or NULL */
    size_t chapter;
    bool checking; /* it is run only to find its faults */
    bool touched;  /* the student has done more than press Enter since the lesson was last run */
    bool finished; /* and they have pressed Enter at its end */

    Hold hold;
    char *awaited; /* with the cursor's id in place of a dot */
    Event since;   /* the last move when the hold began */
    bool spoken;   /* a hold has passed since the last `say`, so the next starts afresh */
    bool settling; /* the script goes on once the search is at rest */
} Lecture;

void lecture_jump(App *app, size_t chapter);
void lecture_begin_chapter(App *app, const char *title);

/* Where nobody is there to act, these do it for them. */
bool lecture_wait(App *app, const char *command, Error *error);
bool lecture_ask(App *app, bool now, Error *error); /* of the next selection, or the one shown */

/* Enter: does the next thing that the hold waits for, or lets it go. */
bool lecture_go_on(App *app, Error *error);

/* Hears a command of the student's, before it runs. */
void lecture_hear(App *app, const CommandRow *row, const Args *args);

/* Lets go of a hold whose time has come. Returns whether the script may go on. */
bool lecture_allows(App *app);

bool lecture_is_hurrying(const App *app);

/* saying.c. Adds to the band, and to `said`. */
bool lecture_say(App *app, const char *text, Page *said, Error *error);
