/* Events in order, kept small. An event uses few of its members, so each is stored as a mask of
 * which of its words are not zero, and then those words. */
#pragma once

#include "search/core/event.h"

#include <stddef.h>

/* All zeros is an empty tape. */
typedef struct {
    size_t *starts; /* of each event, in `words` */
    size_t count, capacity;
    uint32_t *words;
    size_t used, room;
} Tape;

void tape_add(Tape *tape, const Event *event);
Event tape_at(const Tape *tape, size_t index);
EventType tape_type(const Tape *tape, size_t index); /* quicker, for a search */
void tape_free(Tape *tape);
