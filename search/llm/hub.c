#include "search/llm/hub.h"

#include "search/base/json.h"
#include "search/base/path.h"
#include "search/llm/download.h"
#include "search/llm/gguf.h"

#include <dirent.h>
#include <string.h>

typedef struct {
    char *repository;
    const char *quantisation; /* or NULL */
    char *folder;             /* in the cache */
    char *address;            /* of the hub */
    const char *token;
    const Progress *progress;
} Hub;

static const char *setting(const char *variable, const char *fallback)
{
    const char *value = getenv(variable);
    return value && *value ? value : fallback;
}

/* Steps over a name that is safe in both a URL and a path; NULL if there is none. */
static const char *skip_word(const char *at)
{
    if (!is_letter(*at) && !is_digit(*at))
        return NULL;
    while (is_letter(*at) || is_digit(*at) || *at == '-' || *at == '_' || *at == '.')
        at++;
    return at;
}

static bool is_well_formed(const char *name)
{
    const char *at = skip_word(name);
    at = at && *at == '/' ? skip_word(at + 1) : NULL;
    if (at && *at == ':')
        at = skip_word(at + 1);
    return at && !*at;
}

static char *cached_path(const Hub *hub, const GgufFile *file)
{
    char *name = gguf_safe_name(file), *path = string_format("%s/%s", hub->folder, name);
    free(name);
    return path;
}

static char *find_in_cache(const Hub *hub)
{
    DIR *folder = opendir(hub->folder);
    if (!folder)
        return NULL;
    GgufFiles files = {0};
    for (const struct dirent *entry; (entry = readdir(folder));)
        gguf_add(&files, entry->d_name, 0);
    closedir(folder);
    const GgufFile *first = gguf_choose(&files, hub->quantisation);
    char *path = first ? string_format("%s/%s", hub->folder, first->name) : NULL;
    gguf_free(&files);
    return path;
}

/* Adds the remedy to the error of a download that failed. */
static bool advise(const Hub *hub, const Download *download, Error *error)
{
    if (error->kind != ERROR_SYSTEM)
        return false;
    bool denied = download->status == 401 || download->status == 403 || download->status == 404;
    const char *host = strrchr(hub->address, '@');
    return fail_system(error, "%s: %s; %s", host ? host + 1 : hub->address, error->message,
                       denied ? "check the name, and $HF_TOKEN if the model is gated or private"
                              : "try again, which keeps what has been downloaded");
}

static bool read_listing(const Hub *hub, const Text *listing, GgufFiles *files, Error *error)
{
    cJSON *json = json_parse(text_string(listing), listing->length, error);
    bool ok = cJSON_IsArray(json);
    const cJSON *entry;
    cJSON_ArrayForEach(entry, json) {
        const char *name = json_string(entry, "path");
        int64_t size = json_integer(entry, "size", 0);
        if (name && size > 0)
            gguf_add(files, name, size);
    }
    cJSON_Delete(json);
    return ok || fail_system(error,
                             "the hub's list of the files of %s is malformed; "
                             "check $HF_ENDPOINT",
                             hub->repository);
}

static bool list_files(const Hub *hub, GgufFiles *files, Error *error)
{
    char *url =
        string_format("%s/api/models/%s/tree/main?recursive=true", hub->address, hub->repository);
    char *what = string_format("looking up %s", hub->repository);
    Download download = {url, hub->token, what, .progress = hub->progress};
    Text listing = {0};
    bool ok = download_text(&download, &listing, error) ? read_listing(hub, &listing, files, error)
                                                        : advise(hub, &download, error);
    text_free(&listing);
    free(url);
    free(what);
    return ok;
}

static char *file_url(const Hub *hub, const GgufFile *file)
{
    Text url = {0};
    text_addf(&url, "%s/%s/resolve/main/", hub->address, hub->repository);
    bool climbs = strstr(file->name, "..");
    for (const char *at = file->name; *at; at++) {
        if (is_letter(*at) || is_digit(*at) || strchr(climbs ? "-_." : "-_./", *at))
            text_add_char(&url, *at);
        else
            text_addf(&url, "%%%02X", (unsigned char)*at);
    }
    return text_take(&url);
}

static bool fetch_file(const Hub *hub, const GgufFile *file, Error *error)
{
    char *url = file_url(hub, file), *path = cached_path(hub, file);
    char *what = string_format("downloading %s", basename(path));
    Download download = {url, hub->token, what, .progress = hub->progress};
    bool ok = download_file(&download, path, file->size, error) || advise(hub, &download, error);
    free(url);
    free(path);
    free(what);
    return ok;
}

static void explain_absence(const Hub *hub, const GgufFiles *files, Error *error)
{
    Text offer = {0};
    gguf_describe(&offer, files);
    if (offer.length && hub->quantisation)
        fail(error, "%s has no %s; it has %s", hub->repository, hub->quantisation, offer.data);
    else
        fail(error,
             "%s holds no GGUF model; look for a repository whose name "
             "ends in -GGUF",
             hub->repository);
    text_free(&offer);
}

static char *fetch_model(const Hub *hub, const GgufFiles *files, Error *error)
{
    const GgufFile *first = gguf_choose(files, hub->quantisation), *part;
    if (!first) {
        explain_absence(hub, files, error);
        return NULL;
    }
    for (int number = 1; (part = gguf_part(files, first, number)); number++)
        if (!fetch_file(hub, part, error))
            return NULL;
    return cached_path(hub, first);
}

static Hub hub_open(const char *name, const Progress *progress)
{
    size_t length = strcspn(name, ":");
    Hub hub = {.repository = alloc_substring(name, length),
               .quantisation = name[length] ? name + length + 1 : NULL,
               .address = alloc_string(setting("HF_ENDPOINT", "https://huggingface.co")),
               .token = setting("HF_TOKEN", NULL),
               .progress = progress};
    if (string_ends(hub.address, "/"))
        hub.address[strlen(hub.address) - 1] = '\0';
    char *within = string_format("models/%s", hub.repository);
    hub.folder = path_in(PLACE_CACHE, within);
    free(within);
    return hub;
}

char *hub_fetch(const char *name, const Progress *progress, Error *error)
{
    if (!is_well_formed(name)) {
        fail(error, "hf:%s names no model; write hf:OWNER/REPO or hf:OWNER/REPO:Q4_K_M", name);
        return NULL;
    }
    Hub hub = hub_open(name, progress);
    GgufFiles files = {0};
    char *path = find_in_cache(&hub);
    if (!path && list_files(&hub, &files, error))
        path = fetch_model(&hub, &files, error);
    gguf_free(&files);
    free(hub.repository);
    free(hub.folder);
    free(hub.address);
    return path;
}
