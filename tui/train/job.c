#include "tui/train/job.h"

#include "search/base/hash.h"
#include "search/base/path.h"
#include "sessions/textfile.h"
#include "tui/output.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define JOB_FILE "job.json"
#define JOB_DRAFT ".job.json.part"
#define REPORT_FILE "report.json"

static cJSON *describe(const TrainingJob *job)
{
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "format", "prism-training");
    json_add_integer(json, "version", 1);
    json_add_string(json, "goal", aim_names[job->aim]);
    json_add_string(json, "base", job->base);
    cJSON *stages = cJSON_AddArrayToObject(json, "stages");
    uint64_t hash = 0;
    for (Form form = 0; form < FORM_COUNT; form++) {
        const Text *examples = &job->examples[form];
        if (examples->length)
            json_add_string(stages, NULL, form_names[form]);
        hash = hash_mix(hash, hash_bytes(text_string(examples), examples->length));
    }
    json_add_integer(json, "epochs", job->epochs);
    json_add_integer(json, "rank", job->rank);
    json_add_integer(json, "seed", job->seed);
    cJSON_AddItemToObject(json, "rate",
                          job->rate > 0 ? cJSON_CreateNumber(job->rate) : cJSON_CreateNull());
    char *digest = string_format("%016" PRIx64, hash);
    json_add_string(json, "examples", digest);
    free(digest);
    return json;
}

static Text print(const TrainingJob *job)
{
    Text text = {0};
    cJSON *json = describe(job);
    json_print(&text, json);
    text_add_char(&text, '\n');
    cJSON_Delete(json);
    return text;
}

char *job_usual_folder(const TrainingJob *job)
{
    Text text = print(job);
    char *name = string_format("models/%s-%08" PRIx32, aim_names[job->aim],
                               (uint32_t)hash_bytes(text.data, text.length));
    char *folder = path_in(PLACE_DATA, name);
    free(name);
    text_free(&text);
    return folder;
}

static bool put(const char *folder, const char *name, const Text *text, Error *error)
{
    char *path = string_format("%s/%s", folder, name);
    bool ok = path_make_parents(path, error) && textfile_replace(path, text, error);
    free(path);
    return ok;
}

static bool is_empty(const char *folder)
{
    DIR *entries = opendir(folder);
    bool empty = entries != NULL;
    for (const struct dirent *entry; empty && (entry = readdir(entries));)
        empty = string_equal(entry->d_name, ".") || string_equal(entry->d_name, "..");
    if (entries)
        closedir(entries);
    return empty;
}

/* The draft marks the folder as ours, should the start be cut short. */
static bool begin(const TrainingJob *job, const char *folder, int fd, Error *error)
{
    Text text = print(job);
    bool ok = (faccessat(fd, JOB_DRAFT, F_OK, 0) == 0 || is_empty(folder) ||
               fail(error, "%s has other files in it; give --out a new folder", folder)) &&
              put(folder, JOB_DRAFT, &text, error);
    text_free(&text);
    for (Form form = 0; ok && form < FORM_COUNT; form++) {
        char *name = string_format("data/%s.jsonl", form_names[form]);
        ok = !job->examples[form].length || put(folder, name, &job->examples[form], error);
        free(name);
    }
    return ok && (renameat(fd, JOB_DRAFT, fd, JOB_FILE) == 0 ||
                  fail_system(error, "cannot write in %s: %s", folder, strerror(errno)));
}

/* Searches saved since an interruption must not stand in the way of going on. */
static bool check_same(const cJSON *asked, const cJSON *begun, const char *folder, bool finished,
                       Error *error)
{
    for (const cJSON *field = asked->child; field; field = field->next) {
        if (cJSON_Compare(field, json_member(begun, field->string), true))
            continue;
        if (finished || !string_equal(field->string, "examples"))
            return fail(error,
                        "%s holds a job that differs in its %s; ask for the same, or give "
                        "--out a new folder",
                        folder, field->string);
        output_notice("the examples have changed; going on with those that %s began with", folder);
    }
    return true;
}

static bool take_up(const TrainingJob *job, const char *folder, const char *file, bool finished,
                    Error *error)
{
    Text text = print(job);
    cJSON *asked = json_parse(text.data, text.length, error), *begun = NULL;
    text_clear(&text);
    bool ok = asked && textfile_read(file, TEXT_LIMIT, &text, error) &&
              ((begun = json_parse(text_string(&text), text.length, error)) ||
               fail(error, "cannot use %s: %s", file, error->message)) &&
              check_same(asked, begun, folder, finished, error);
    cJSON_Delete(begun);
    cJSON_Delete(asked);
    text_free(&text);
    return ok;
}

/* The descriptor is left open for the trainer to inherit. */
static bool lock(const char *folder, int *fd, Error *error)
{
    if ((*fd = open(folder, O_RDONLY | O_DIRECTORY)) < 0)
        return fail(error, "cannot use %s as a folder: %s", folder, strerror(errno));
    return flock(*fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           fail(error, "another prism is training in %s", folder);
}

bool job_settle(const TrainingJob *job, const char *folder, Error *error)
{
    int fd;
    char *file = string_format("%s/" JOB_FILE, folder);
    bool ok = path_make_parents(file, error) && lock(folder, &fd, error) &&
              (access(file, F_OK) == 0
                   ? take_up(job, folder, file, faccessat(fd, REPORT_FILE, F_OK, 0) == 0, error)
                   : begin(job, folder, fd, error));
    free(file);
    return ok;
}

void job_free(TrainingJob *job)
{
    for (Form form = 0; form < FORM_COUNT; form++)
        text_free(&job->examples[form]);
}
