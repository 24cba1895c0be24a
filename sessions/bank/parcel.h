/* A parcel is a file of cards that people trade, in JSON Lines or CSV. prism-bank(5) describes
 * both. A row may have been written or changed by hand, so it need not be a whole card. */
#pragma once

#include "search/base/json.h"
#include "sessions/bank/bank.h"

/* The last is only for reading, and goes by the first character. */
typedef enum { PARCEL_JSONL, PARCEL_CSV, PARCEL_TSV, PARCEL_EITHER } ParcelFormat;

/* By `name`, or if that is NULL, by the extension. "-" is PARCEL_EITHER. */
bool parcel_format(const char *path, const char *name, ParcelFormat *format, Error *error);

typedef struct {
    const char *name;
    enum { CELL_TEXT, CELL_COUNT, CELL_LIST } type;
} ParcelColumn;

/* In the order of a CSV file, where what people read and edit comes first. */
enum { PARCEL_COLUMNS = 20 };
extern const ParcelColumn parcel_columns[PARCEL_COLUMNS];

typedef struct {
    cJSON *json; /* as card_from_json() reads it; an empty cell is null */
    long number;
} ParcelRow;

typedef struct {
    const char *name; /* for messages */
    const char *unit; /* what a row's number counts */
    VEC(ParcelRow) rows;
    VEC(char *) ignored; /* the names of columns that mean nothing here */
    bool exported;       /* it has a history, or a column for it */
} Parcel;

/* `path` must outlive the parcel. Free it even on failure. */
bool parcel_read(const char *path, ParcelFormat format, Parcel *parcel, Error *error);
void parcel_free(Parcel *parcel);

/* Puts the row's place before the message in `error`, and returns false. */
bool parcel_blame(const Parcel *parcel, long number, Error *error);

/* Adds every card of a bank but its rivals, in the order of their uids. */
bool parcel_write(Bank *bank, ParcelFormat format, Text *text, size_t *count, Error *error);
