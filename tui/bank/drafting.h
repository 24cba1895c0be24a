/* The form in which an entry is written or changed. While it is open, it takes every key. */
#pragma once

#include "render/draft.h"
#include "search/cards/card.h"
#include "tui/command.h"
#include "tui/terminal.h"

typedef struct {
    Card card;   /* with the number 0, a new one */
    bool banked; /* it is the bank's, and not the search's */
    NodeId node; /* the step that it is about, or the root */

    /* What each choice of three of the boxes stands for. The scope "" is this search alone. */
    VEC(Matcher) matchers;
    VEC(char *) counts; /* beside each matcher: how many steps it would take in */
    VEC(char *) scopes;
    size_t scope;
    char *typed[MATCHER_REGEX + 1]; /* what was last typed for each matcher */
    uint64_t keys[MATCHER_REGEX + 1];
    char *lesson;
} Drafting;

/* Takes over `card`. */
void drafting_open(App *app, Card card, bool banked, NodeId node, BoxId focus);
bool drafting_save(App *app, Result *result, Error *error);
void drafting_close(App *app);

/* Brings the view's boxes and preview up to date with the card. */
void drafting_show(App *app);

/* drafting_keys.c */
void drafting_press(App *app, const Input *input);
void drafting_focus(App *app, BoxId id);
