/* Values in other people's rows, where a number may be quoted and a name may be in capitals.
 * Everything here accepts NULL for a value that is missing. */
#pragma once

#include "search/base/json.h"

/* The member with that name, whatever its letter case and padding, and with a space for an
 * underscore or the reverse; "a.b" reaches into a member. */
const cJSON *value_at(const cJSON *row, const char *name);

/* The first of these members that is neither missing nor null. */
const cJSON *value_first(const cJSON *row, const char *const *names);

/* The first item of an array; NULL if it is empty, or no array. */
const cJSON *value_head(const cJSON *list);

/* A string without the space around it, a number in digits, or "yes" or "no". The caller frees it.
 * Anything else, and a blank string, gives NULL. */
char *value_text(const cJSON *value);

/* Whether it is a finite number; a whole one; a whole one that is not negative. */
bool value_number(const cJSON *value, double *number);
bool value_integer(const cJSON *value, int64_t *integer);
bool value_count(const cJSON *value, int64_t *count);

/* The row's own id, which the caller frees, or NULL. */
char *value_id(const cJSON *row);

/* Whether a value is what `--where KEY=VALUE` wants, in any letter case and any spelling of a
 * number. A number also finds itself after one word, as 5 finds "Level 5". */
bool value_matches(const cJSON *value, const char *wanted);
