/* cJSON with its sharp edges covered: limits, trailing junk, letter case, exact integers, and
 * strings that are not UTF-8. */
#pragma once

#include "search/base/error.h"
#include "search/base/text.h"

#include <cJSON.h>

enum { JSON_MAX_DEPTH = 1000, JSON_MAX_VALUES = 5000000 };

/* Parses one whole document, or returns NULL. An escaped NUL or a lone surrogate becomes U+FFFD
 * instead of ending the string or spoiling the document. */
cJSON *json_parse(const char *bytes, size_t length, Error *error);

/* Members of an object. Anything missing or of another type, `object` included, gives NULL or the
 * fallback, so that look-ups can be chained. */
const cJSON *json_member(const cJSON *object, const char *name);
const char *json_string(const cJSON *object, const char *name);
int64_t json_integer(const cJSON *object, const char *name, int64_t fallback);

/* A NULL string is added as null. With a NULL `name`, the value is appended to an array. */
void json_add_string(cJSON *parent, const char *name, const char *string);
void json_add_integer(cJSON *parent, const char *name, int64_t value);

/* Adds `json` on one line, with no newline. Characters that a terminal would obey are escaped. */
void json_print(Text *text, const cJSON *json);

/* The same for one string, with its quotes. */
void json_print_string(Text *text, const char *string);

/* Writes a document with a newline, or returns false with errno set. */
bool json_write_line(int fd, const cJSON *json);
