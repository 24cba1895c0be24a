/* The rows of a JSON file, each with the line on which it starts: the members of one array, or
 * else values that follow one another, on a line each or spread over many.
 *
 * Python's bare NaN and Infinity are read as null. An integer too long for a double is read as a
 * string, so that no digit of an id or an answer is lost. */
#pragma once

#include "search/base/json.h"

typedef struct {
    cJSON *json;
    long line;
} Row;

typedef VEC(Row) Rows;

/* Whether `text` is meant as JSON, even if it is damaged. */
bool rows_look_like_json(const char *path, const char *text);

/* Adds the rows of `text`, whose first line is number `line` of the file `path`. On failure the
 * message names the line and what was expected there. */
bool rows_parse(const char *text, const char *path, long line, Rows *rows, Error *error);

void rows_free(Rows *rows);
