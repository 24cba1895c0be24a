/* The fields of each type of event. Writing, reading, checking and keeping an event are all loops
 * over this one table. */
#pragma once

#include "search/base/arena.h"
#include "search/core/event.h"

typedef enum {
    FIELD_FLAG,   /* bool */
    FIELD_COUNT,  /* int64_t, not negative */
    FIELD_KEY,    /* uint64_t, stored as hexadecimal text */
    FIELD_CHOICE, /* an enum, stored by name */
    FIELD_SCORE,  /* from 0 to SCORE_ONE; if optional, SCORE_NONE too */
    FIELD_BIAS,   /* a Score of either sign */
    FIELD_REAL,   /* double; NAN when it is left out */
    FIELD_TEXT,
    FIELD_BULK,  /* text that stays on disk */
    FIELD_AGENT, /* uint32_t */
    FIELD_NODE,
    FIELD_ROLLOUT,
    FIELD_ENTRY,
    FIELD_CALL,
} FieldType;

typedef enum {
    FIELD_REQUIRED, /* and if an id, of something that exists */
    FIELD_OPTIONAL, /* left out when zero */
    FIELD_FRESH,    /* the next unused id of its kind */
} FieldUse;

typedef struct {
    const char *name;
    size_t offset;
    FieldType type;
    FieldUse use;
    const char *const *choices;
} Field;

typedef struct {
    const char *name;
    Field fields[18]; /* up to the first with no name */
} Schema;

extern const Schema schemas[EVENT_TYPE_COUNT];

#define FIELD_OF(Type, event, field) (*(Type *)((char *)(event) + (field)->offset))

/* Makes an event safe to keep: copies its text into `arena`, and drops what is bulky. */
void event_keep(Event *event, Arena *arena);
