#include "tests/fuzz/fuzz.h"

#include "search/base/hash.h"
#include "search/base/path.h"
#include "search/base/utf8.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool accepted(bool ok, const Error *error)
{
    HOLDS(ok || (error->kind == ERROR_INPUT && *error->message));
    return ok;
}

bool texts_equal(const Text *a, const Text *b)
{
    return a->length == b->length && !memcmp(text_string(a), text_string(b), a->length);
}

static bool is_kept_by(void (*add)(Text *text, const char *string), const char *string)
{
    Text copy = {0};
    add(&copy, string);
    bool kept = string_equal(text_string(&copy), string);
    text_free(&copy);
    return kept;
}

bool is_utf8(const char *string)
{
    return !string || is_kept_by(utf8_add_valid, string);
}

bool is_harmless(const char *string)
{
    return is_kept_by(utf8_add_sanitised, string);
}

bool prints_as_json(cJSON *json)
{
    Text printed = {0};
    json_print(&printed, json);
    cJSON *read = json_parse(printed.data, printed.length, &(Error){0});
    bool ok = read && is_harmless(printed.data);
    cJSON_Delete(read);
    cJSON_Delete(json);
    text_free(&printed);
    return ok;
}

Random random_for(const Text *input)
{
    return (Random){hash_bytes(input->data, input->length)};
}

char *first_line(const Text *input, char **rest)
{
    char *line = alloc_string(input->data);
    *rest = strchrnul(line, '\n');
    if (**rest)
        *(*rest)++ = '\0';
    return line;
}

static struct {
    char *folder;
    VEC(char *) paths;
} scratch;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    return remove(path);
}

static void remove_scratch(void)
{
    nftw(scratch.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!scratch.folder) {
        const char *parent = getenv("TMPDIR");
        scratch.folder = string_format("%s/prism-fuzz-XXXXXX", parent ? parent : "/tmp");
        HOLDS(mkdtemp(scratch.folder) && !atexit(remove_scratch));
    }
    VEC_EACH(path, &scratch.paths)
        if (string_equal(*path + strlen(scratch.folder) + 1, name))
            return *path;
    char *path = string_format("%s/%s", scratch.folder, name);
    VEC_PUSH(&scratch.paths, path);
    HOLDS(path_make_parents(path, &(Error){0}));
    return path;
}

const char *scratch_file(const char *name, const Text *bytes)
{
    const char *path = scratch_path(name);
    unlink(path);
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    HOLDS(fd >= 0 && write_all(fd, bytes->data, bytes->length));
    close(fd);
    return path;
}
