/* What a search needs of a bank. One thread at a time asks, and a call may take a while. */
#pragma once

#include "search/cards/match.h"

/* A card that was found has no evidence and no history. */
typedef struct {
    /* Adds every card in reach that matches exactly or by a rule; and with `likeness`, the likest
     * of each kind that is alike enough. A rule that gives up goes to `spent` instead, once. */
    bool (*match)(void *context, const Reach *reach, const Probe *probe, bool likeness,
                  CardList *found, CardList *spent, Error *error);

    /* Adds up to `most` cues in reach: the problem's own first, and within each sort the most
     * relevant to `text` first. If too few share a word with it, the newest make up the number. */
    bool (*cues)(void *context, const Reach *reach, const char *text, size_t most, CardList *found,
                 Error *error);

    /* Any thread may call this. It makes the call under way, if there is one, fail at once. */
    void (*interrupt)(void *context);
    void *context;
} Shelf;
