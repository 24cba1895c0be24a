#include "search/core/tape.h"

#include "search/base/alloc.h"

#include <string.h>

enum { EVENT_WORDS = sizeof(Event) / sizeof(uint32_t) };

_Static_assert(EVENT_WORDS <= 32, "a mask has a bit for each word");
_Static_assert(offsetof(Event, type) == 0, "the type is the first word");

void tape_add(Tape *tape, const Event *event)
{
    tape->starts = alloc_room(tape->starts, tape->count, &tape->capacity, sizeof *tape->starts);
    tape->words = alloc_room(tape->words, tape->used + EVENT_WORDS, &tape->room, sizeof(uint32_t));
    tape->starts[tape->count++] = tape->used;

    uint32_t words[EVENT_WORDS], mask = 0, *start = &tape->words[tape->used], *end = start + 1;
    memcpy(words, event, sizeof words);
    for (int i = 0; i < EVENT_WORDS; i++) {
        *end = words[i];
        end += words[i] != 0;
        mask |= (uint32_t)(words[i] != 0) << i;
    }
    *start = mask;
    tape->used += (size_t)(end - start);
}

Event tape_at(const Tape *tape, size_t index)
{
    const uint32_t *word = &tape->words[tape->starts[index]];
    Event event;
    memset(&event, 0, sizeof event);
    for (uint32_t mask = *word++; mask; mask &= mask - 1)
        memcpy((char *)&event + (size_t)__builtin_ctz(mask) * sizeof mask, word++, sizeof mask);
    return event;
}

EventType tape_type(const Tape *tape, size_t index)
{
    const uint32_t *word = &tape->words[tape->starts[index]];
    return word[0] & 1 ? word[1] : 0;
}

void tape_free(Tape *tape)
{
    free(tape->starts);
    free(tape->words);
    *tape = (Tape){0};
}
