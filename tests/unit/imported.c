#include "tests/unit/unit.h"

#include "search/base/path.h"
#include "tests/unit/imported.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

Import *imported_bytes(const char *bytes, size_t length, const char *fields, Error *error)
{
    int fd = memfd_create("import", MFD_CLOEXEC);
    assert_true(write_all(fd, bytes, length));
    char *path = string_format("/dev/fd/%d", fd);
    Import *import = import_read(path, fields, error);
    free(path);
    close(fd);
    return import;
}

static Import *required(Import *import, const Error *error)
{
    if (import)
        return import;
    fail_msg("%s", error->message);
    abort();
}

Import *imported_text(const char *text, const char *fields)
{
    Error error;
    return required(imported_bytes(text, strlen(text), fields, &error), &error);
}

Import *imported_file(const char *path)
{
    Error error;
    return required(import_read(path, NULL, &error), &error);
}

void assert_refused(const char *text, const char *complaint)
{
    Error error;
    if (imported_bytes(text, strlen(text), NULL, &error))
        fail_msg("\"%.200s\" was read", text);
    assert_contains(error.message, complaint);
}

static void describe(Text *text, const Graft *graft)
{
    text_addf(text, "%" PRIu64 "<%" PRIu64, graft->id, graft->parent);
    if (graft->text)
        text_addf(text, " %s", graft->text);
    if (graft->answer)
        text_addf(text, " =%s", graft->answer);
    if (graft->samples > 1)
        text_addf(text, " x%" PRIu32, graft->samples);
    if (graft->has_visits)
        text_addf(text, " n%" PRId64, graft->visits);
    if (graft->has_value)
        text_addf(text, " v%g", graft->value);
    if (graft->has_score)
        text_addf(text, " s%g", graft->score);
    if (graft->label)
        text_addf(text, " %s", label_names[graft->label]);
    if (graft->reason)
        text_addf(text, " (%s)", graft->reason);
    text_add_char(text, '\n');
}

void assert_grafts(GraftList *grafts, const char *expected)
{
    Text text = {0};
    VEC_EACH(graft, grafts)
        describe(&text, graft);
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
    grafts_free(grafts);
}

uint64_t assert_tree(const Import *import, size_t index, const char *expected)
{
    GraftList grafts = {0};
    uint64_t focus = import_tree(import, index, &grafts);
    assert_grafts(&grafts, expected);
    return focus;
}
