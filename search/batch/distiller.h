/* The manager across problems: a model writes one general lesson for a group of cards. */
#pragma once

#include "search/base/map.h"
#include "search/batch/kindred.h"
#include "search/core/options.h"
#include "search/llm/client.h"

/* Adds to `taught` the steps that a lesson quotes. A group with any of them has had its lesson. */
void distiller_note_lesson(Map *taught, const Card *lesson);
bool distiller_has_taught(const Map *taught, const Kindred *group);

typedef struct {
    Client *client;
    Endpoint *endpoint;
    const Options *options;
    bool (*proceed)(void *context); /* asked while a call is awaited; false gives it up */
    void *context;

    int64_t calls, prompt_tokens, completion_tokens; /* so far */
} Distiller;

typedef enum {
    DISTILLED,
    DISTIL_REFUSED, /* two tries gave no general lesson; the error says why */
    DISTIL_FAILED,  /* the server cannot be used; likewise */
    DISTIL_STOPPED,
} Distilling;

/* With DISTILLED, `lesson` is a candidate cue for all problems, which quotes the group's steps. */
Distilling distiller_run(Distiller *distiller, const Kindred *group, Card *lesson, Error *error);
