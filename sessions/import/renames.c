#include "sessions/import/renames.h"

#include "search/base/text.h"

#include <string.h>

static bool refuse(const char *typed, const char *const *ours, Error *error)
{
    Text known = {0};
    text_add_choices(&known, ours);
    fail(error, "--fields has `%s`; expected FIELD=NAME, where FIELD is %s", typed,
         text_string(&known));
    text_free(&known);
    return false;
}

static const char *tidy(Text *text, const char *string)
{
    text_clear(text);
    text_add(text, string ? string : "");
    text_trim(text);
    return text_string(text);
}

bool renames_read(const char *fields, const char *const *ours, const char **theirs, Arena *arena,
                  Error *error)
{
    char *copy = alloc_string(fields ? fields : ""), *cursor = *copy ? copy : NULL, *pair;
    Text field = {0}, name = {0};
    bool ok = true;
    while (ok && (pair = strsep(&cursor, ","))) {
        int place = string_index(ours, tidy(&field, strsep(&pair, "=")));
        if (place >= 0 && *tidy(&name, pair))
            theirs[place] = arena_string(arena, text_string(&name));
        else
            ok = refuse(text_string(&field), ours, error);
    }
    text_free(&field);
    text_free(&name);
    free(copy);
    return ok;
}
