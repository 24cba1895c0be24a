#include "sessions/run_folder.h"

#include "search/base/hash.h"
#include "search/base/path.h"
#include "sessions/lines.h"
#include "sessions/textfile.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define PLAN_FILE "run.json"
#define RESULTS_FILE "results.jsonl"

enum { MOST_NAME_BYTES = 200 };

struct RunFolder {
    char *path, *results_path;
    int results;
};

static bool holds(const char *path, const char *name)
{
    char *file = string_format("%s/%s", path, name);
    bool found = access(file, F_OK) == 0;
    free(file);
    return found;
}

bool run_folder_exists(const char *path)
{
    return holds(path, PLAN_FILE);
}

/* A name that loses anything but a : or an @ gains a hash, so that no two share their sessions. */
char *run_folder_session(const char *path, const char *variant, size_t position)
{
    Text file = {0};
    size_t length = strlen(variant);
    bool spoilt = length > MOST_NAME_BYTES;
    text_addf(&file, "%s%ssessions/", path, string_ends(path, "/") ? "" : "/");
    for (const char *at = variant; at < variant + MIN_OF(length, MOST_NAME_BYTES); at++) {
        bool safe = is_letter(*at) || is_digit(*at) || (at > variant && strchr("=+-.", *at));
        text_add_bytes(&file, safe ? at : "_", 1);
        spoilt |= !safe && !strchr(":@", *at);
    }
    if (spoilt)
        text_addf(&file, "-%08" PRIx32, (uint32_t)hash_bytes(variant, length));
    text_addf(&file, "/%zu.jsonl", position);
    return text_take(&file);
}

static bool absorb_plan(const char *path, Plan *plan, Error *error)
{
    char *file = string_format("%s/" PLAN_FILE, path);
    Text text = {0};
    Plan stored = {0};
    cJSON *json = NULL;
    bool ok = textfile_read(file, DOCUMENT_LIMIT, &text, error);
    if (ok && !((json = json_parse(text_string(&text), text.length, error)) &&
                plan_from_json(&stored, json, error)))
        ok = fail(error, "cannot use %s: %s", file, error->message);
    if (ok && !plan_absorb(plan, &stored, error))
        ok = fail(error, "%s is of another evaluation: %s; name another folder", path,
                  error->message);
    plan_free(&stored);
    cJSON_Delete(json);
    text_free(&text);
    free(file);
    return ok;
}

/* The folder may have moved since the line was written. */
static bool take_line(const char *path, const Text *line, Outcomes *outcomes, Error *error)
{
    cJSON *json = json_parse(text_string(line), line->length, error);
    const char *variant = json_string(json, "variant");
    if (variant && !json_member(json, "session"))
        json_add_string(json, "session", NULL);
    if (variant) {
        char *session =
            run_folder_session(path, variant, (size_t)json_integer(json, "position", 0));
        cJSON_ReplaceItemInObjectCaseSensitive(json, "session", cJSON_CreateString(session));
        free(session);
    }
    return outcomes_add(outcomes, json, error);
}

/* `*whole` is where a last line that a kill left unfinished begins, or -1. */
static bool read_results(const char *path, int fd, Outcomes *outcomes, int64_t *whole, Error *error)
{
    Lines lines = {fd};
    LineResult result;
    while ((result = lines_next(&lines, error)) == LINE_READ &&
           (!*string_skip_space(text_string(&lines.line)) ||
            take_line(path, &lines.line, outcomes, error)))
        continue;
    *whole = result == LINE_TORN ? lines.offset : -1;
    bool ok = result == LINE_END || result == LINE_TORN ||
              fail(error, "%s/" RESULTS_FILE ":%ld: %s; delete that line, and run again", path,
                   lines.number, error->message);
    lines_free(&lines);
    return ok;
}

bool run_folder_read(const char *path, Plan *plan, Outcomes *outcomes, Error *error)
{
    if (!run_folder_exists(path))
        return fail(error, "%s is no folder of `prism eval --out`: it has no " PLAN_FILE, path);
    if (!absorb_plan(path, plan, error))
        return false;
    int64_t whole;
    char *file = string_format("%s/" RESULTS_FILE, path);
    int fd = open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool ok = fd >= 0 ? read_results(path, fd, outcomes, &whole, error)
                      : errno == ENOENT || fail(error, "cannot read %s: %s", file, strerror(errno));
    if (fd >= 0)
        close(fd);
    free(file);
    return ok;
}

bool run_folder_put(const RunFolder *folder, const char *name, const Text *text, Error *error)
{
    char *file = string_format("%s/%s", folder->path, name);
    bool ok = textfile_replace(file, text, error);
    free(file);
    return ok;
}

static bool store_plan(const RunFolder *folder, const Plan *plan, Error *error)
{
    Plan all = {0};
    Text text = {0};
    bool ok = plan_absorb(&all, plan, error) &&
              (!run_folder_exists(folder->path) || absorb_plan(folder->path, &all, error));
    if (ok) {
        cJSON *json = plan_to_json(&all);
        json_print(&text, json);
        text_add_char(&text, '\n');
        cJSON_Delete(json);
        ok = run_folder_put(folder, PLAN_FILE, &text, error);
    }
    text_free(&text);
    plan_free(&all);
    return ok;
}

static bool take_results(RunFolder *folder, Error *error)
{
    const char *file = folder->results_path;
    if (!path_make_parents(file, error))
        return false;
    folder->results = open(file, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (folder->results < 0)
        return fail_system(error, "cannot write %s: %s", file, strerror(errno));
    if (flock(folder->results, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return fail(error,
                    "another run is using %s; wait for it, or give each shard its own folder",
                    folder->path);
    return run_folder_exists(folder->path) || lseek(folder->results, 0, SEEK_END) == 0 ||
           fail(error, "%s was not made by `prism eval`; name another folder", file);
}

RunFolder *run_folder_open(const char *path, const Plan *plan, Outcomes *outcomes, Error *error)
{
    RunFolder *folder = NEW(RunFolder);
    *folder = (RunFolder){alloc_string(path), string_format("%s/" RESULTS_FILE, path), -1};
    int64_t whole;
    if (take_results(folder, error) && store_plan(folder, plan, error) &&
        read_results(path, folder->results, outcomes, &whole, error) &&
        (whole < 0 || ftruncate(folder->results, whole) == 0 ||
         fail_system(error, "cannot mend %s: %s", folder->results_path, strerror(errno))))
        return folder;
    run_folder_close(folder);
    return NULL;
}

bool run_folder_add(RunFolder *folder, const cJSON *result, Error *error)
{
    return json_write_line(folder->results, result) ||
           fail_system(error, "cannot write %s: %s", folder->results_path, strerror(errno));
}

void run_folder_close(RunFolder *folder)
{
    if (!folder)
        return;
    if (folder->results >= 0)
        close(folder->results);
    free(folder->path);
    free(folder->results_path);
    free(folder);
}
