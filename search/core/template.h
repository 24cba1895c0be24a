/* Prompts are named templates, which the user can print and replace. {name} marks a blank; any
 * other brace is plain text, so LaTeX needs no escaping. */
#pragma once

#include "search/base/error.h"
#include "search/base/text.h"

typedef enum {
    TEMPLATE_SYSTEM,
    TEMPLATE_FIRST_STEP,
    TEMPLATE_STEP,
    TEMPLATE_LAST_STEP,
    TEMPLATE_PREFILL,
    TEMPLATE_SOLUTION,
    TEMPLATE_CONTINUATION,
    TEMPLATE_ASK,
    TEMPLATE_ANSWER,
    TEMPLATE_REANSWER,
    TEMPLATE_REPHRASE,
    TEMPLATE_RETRIEVE,
    TEMPLATE_MOVE,
    TEMPLATE_HEURISTICS,
    TEMPLATE_FALLACIES,
    TEMPLATE_JUDGE,
    TEMPLATE_CLASSES,
    TEMPLATE_POOLING,
    TEMPLATE_VOTE,
    TEMPLATE_ARGUE,
    TEMPLATE_RULING,
    TEMPLATE_BALLOT,
    TEMPLATE_CONTRAST,
    TEMPLATE_DISTIL_HEURISTICS,
    TEMPLATE_DISTIL_FALLACIES,
    TEMPLATE_COUNT
} TemplateId;

typedef struct {
    TemplateId id;
    const char *name, *help;
    const char *needs[4]; /* the blanks that a replacement must keep */
    const char *text;
} Template;

extern const Template template_table[TEMPLATE_COUNT];

typedef struct {
    const char *name, *value;
} Blank;

const Template *template_find(const char *name, Error *error);

/* Whether `text` can stand in for a template. */
bool template_accepts(const Template *template, const char *text, Error *error);

/* Adds `text` with its blanks filled. `blanks` ends with a NULL name. */
void template_fill(Text *filled, const char *text, const Blank *blanks);
