/* Keys that have another use in some view. They are fixed, and go before the user's bindings. */
#pragma once

#include "render/view.h"

/* A list of them ends with a NULL key. One with no command is only a hint. */
typedef struct {
    const char *key, *command;
    const char *hint, *help; /* either may be NULL */
} Overlay;

typedef struct {
    const Overlay *lists[6]; /* the first with a key decides; NULL after the last */
    const char *title;       /* of their part of the help, or NULL */
    const char *const *open; /* how the commands start whose own keys still work; NULL for all */
    bool hinted;             /* their hints take the place of the usual ones */
} Overlays;

#define OVERLAY_EACH(overlay, overlays)                                 \
    for (const Overlay *const *list = (overlays)->lists; *list; list++) \
        for (const Overlay *(overlay) = *list; (overlay)->key; (overlay)++)

/* Those in force. With `under_page`, those of the view that a page hides. */
Overlays overlays_for(const View *view, bool under_page);
