/* Tables of text in CSV, as spreadsheets read and save them. */
#pragma once

#include "search/base/error.h"
#include "search/base/text.h"

typedef struct {
    VEC(char *) cells; /* without the spaces round them */
    long number;       /* from 1, as a spreadsheet shows it */
    long line;         /* of the file, on which it starts */
    char separator;
} SheetRow;

/* The header, and then the rows below it that are not empty. */
typedef VEC(SheetRow) Sheet;

typedef bool HeaderTest(const SheetRow *row, const void *context);

/* The header is the first row that `is_header` accepts, with commas, semicolons or tabs between
 * its cells, or what a first line of `sep=` names. If there is none, the sheet is left empty.
 * On failure the sheet ends with the row at fault, and must still be freed. */
bool sheet_read(const char *text, HeaderTest *is_header, const void *context, Sheet *sheet,
                Error *error);
void sheet_free(Sheet *sheet);

/* Adds a cell, in quotes if it needs them. */
void sheet_add_cell(Text *text, const char *cell);

/* `string` in a form that no spreadsheet will run as a formula, or turn into a number or a date;
 * and the way back. The caller frees both. */
NEVER_NULL char *sheet_guard(const char *string);
NEVER_NULL char *sheet_unguard(const char *cell);
