#include "tui/train/python.h"

#include "search/base/embed.h"
#include "search/base/hash.h"
#include "search/base/path.h"
#include "sessions/textfile.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

EMBED(script_launch, "search/train/python/launch.py");
EMBED(script_train, "search/train/python/train.py");
EMBED(script_job, "search/train/python/job.py");
EMBED(script_stage, "search/train/python/stage.py");
EMBED(script_report, "search/train/python/report.py");
EMBED(script_to_gguf, "search/train/python/to_gguf.py");
EMBED(script_requirements, "search/train/python/requirements.txt");

static const struct {
    const char *name, *text;
} scripts[] = {
    {"launch.py", script_launch},
    {"train.py", script_train},
    {"job.py", script_job},
    {"stage.py", script_stage},
    {"report.py", script_report},
    {"to_gguf.py", script_to_gguf},
    {"requirements.txt", script_requirements},
};

char *python_find(Error *error)
{
    const char *named = getenv("PRISM_PYTHON");
    const char *name = named && *named ? named : "python3";
    char *python = path_find_program(name);
    if (!python)
        fail_system(error,
                    "training needs Python 3.11 or later, and there is no `%s`; install it (on "
                    "Debian, python3-venv), or name one in PRISM_PYTHON",
                    name);
    return python;
}

/* Named for the scripts, so that two versions of prism can train at once. */
static char *name_folder(void)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        hash = hash_mix(hash, hash_bytes(scripts[i].text, strlen(scripts[i].text)));
    char *name = string_format("train/%016" PRIx64, hash), *folder = path_in(PLACE_CACHE, name);
    free(name);
    return folder;
}

static bool unpack(const char *folder, Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(scripts); i++) {
        char *path = string_format("%s/%s", folder, scripts[i].name);
        Text text = {0};
        text_add(&text, scripts[i].text);
        ok = path_make_parents(path, error) && textfile_replace(path, &text, error);
        text_free(&text);
        free(path);
    }
    return ok;
}

bool python_train(const char *python, const char *folder, bool json, Error *error)
{
    char *home = name_folder(), *launch = string_format("%s/%s", home, scripts[0].name);
    if (unpack(home, error)) {
        fflush(NULL);
        unsetenv("OPENAI_API_KEY");
        execl(python, python, launch, folder, json ? "json" : "text", NULL);
        fail_system(error, "cannot run %s: %s", python, strerror(errno));
    }
    free(launch);
    free(home);
    return false;
}
