#include "search/llm/local.h"

#include "search/base/hash.h"
#include "search/base/path.h"
#include "search/base/utf8.h"
#include "search/llm/http.h"
#include "search/llm/hub.h"
#include "search/llm/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define HUB_PREFIX "hf:"
#define NAMELESS "model.gguf"

enum { LOG_TAIL_BYTES = 16384, LOG_LINE_BYTES = 160, HEALTH_TIMEOUT_MS = 250 };
enum { DIGEST_BLOCKS = 1024, DIGEST_BLOCK_BYTES = 512 };

struct LocalServer {
    char *program, *model;
    char *alias; /* or NULL, to be known by the file's name */
    uint64_t digest;
    LocalSize size;
    Process process;
    int launches;
    Error death; /* how the last launch to end did so */
};

bool local_names_model(const char *model)
{
    const char *extension = strrchr(model, '.');
    return string_starts(model, HUB_PREFIX) || (extension && !strcasecmp(extension, ".gguf"));
}

const char *local_socket(const LocalServer *server)
{
    return server->process.socket;
}

static bool find_program(LocalServer *server, Error *error)
{
    const char *named = getenv("PRISM_LLAMA_SERVER");
    if (named && *named) {
        server->program = path_find_program(named);
        return server->program ||
               fail_system(error, "$PRISM_LLAMA_SERVER is %s, which is not a program", named);
    }
    server->program = path_find_program("llama-server");
    char *cached = path_in(PLACE_CACHE, "llama/bin/llama-server");
    if (!server->program)
        server->program = path_find_program(cached);
    free(cached);
    return server->program ||
           fail_system(error, "a local model needs llama.cpp's llama-server; `make run-llm` brings "
                              "it, or put it on $PATH or in $PRISM_LLAMA_SERVER");
}

static bool check_file(const char *model, Error *error)
{
    if (string_starts(model, HUB_PREFIX) || access(model, R_OK) == 0)
        return true;
    return fail(error, "cannot read the model %s: %s", model, strerror(errno));
}

/* Reading all of a large model would take as long as loading it. */
static uint64_t digest_of(const char *path)
{
    struct stat about;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return 0;
    off_t size = fstat(fd, &about) == 0 ? about.st_size : 0;
    uint64_t digest = (uint64_t)size;
    for (off_t i = 0; i < DIGEST_BLOCKS; i++) {
        char block[DIGEST_BLOCK_BYTES];
        ssize_t count = pread(fd, block, sizeof block, size * i / DIGEST_BLOCKS);
        digest = hash_mix(digest, hash_bytes(block, (size_t)MAX_OF(count, 0)));
    }
    close(fd);
    return digest;
}

uint64_t local_digest(const LocalServer *server)
{
    return server->digest;
}

/* Every model.gguf would look like every other, so one goes by its folder too. */
static char *alias_of(const char *path)
{
    char *whole = string_equal(basename(path), NAMELESS) ? realpath(path, NULL) : NULL;
    if (!whole)
        return NULL;
    const char *start = strrchr(whole, '/');
    while (start > whole && start[-1] != '/')
        start--;
    char *alias = alloc_string(start);
    free(whole);
    return alias;
}

static bool find_model(LocalServer *server, const char *model, const Progress *progress,
                       Error *error)
{
    server->model = string_starts(model, HUB_PREFIX)
                        ? hub_fetch(model + strlen(HUB_PREFIX), progress, error)
                        : alloc_string(model);
    if (!server->model)
        return false;
    server->alias = alias_of(server->model);
    server->digest = digest_of(server->model);
    return true;
}

static bool launch(LocalServer *server, Error *error)
{
    /* The server divides its context among its slots. */
    int slots = MAX_OF(server->size.slots, 1);
    char *parallel = string_format("%d", slots);
    char *context = string_format("%lld", (long long)slots * server->size.context);
    const char *argv[] = {server->program,
                          "--model",
                          server->model,
                          "--host",
                          local_socket(server),
                          "--parallel",
                          parallel,
                          "--ctx-size",
                          context,
                          "--no-webui",
                          NULL,
                          NULL,
                          NULL,
                          NULL};
    const char **more = argv + COUNT_OF(argv) - 4;
    if (server->size.embeds) {
        /* A text is embedded in one pass, so it must fit in one batch. */
        more[0] = "--embeddings";
        more[1] = "--ubatch-size";
        more[2] = context;
    } else if (server->alias) {
        more[0] = "--alias";
        more[1] = server->alias;
    }
    bool ok = process_launch(&server->process, argv, error);
    server->launches += ok;
    free(parallel);
    free(context);
    return ok;
}

/* A line of the log without its time and level, as in "0.00.426.359 E ". */
static const char *log_message(const char *line)
{
    const char *level = line + strspn(line, "0123456789.");
    bool stamped = level > line && level[0] == ' ' && level[1] && level[2] == ' ';
    return stamped ? level + 3 : line;
}

static bool tells_of_trouble(const char *line)
{
    const char *message = log_message(line);
    if (message != line)
        return message[-2] == 'E';
    return strcasestr(line, "error") || strcasestr(line, "failed");
}

/* The first trouble near the end of the log, since later lines only pass it on; failing that, its
 * last line if `or_last`. The caller frees it. */
static char *telling_line(const char *path, bool or_last)
{
    Text telling = {0};
    FILE *log = fopen(path, "re");
    if (!log)
        return text_take(&telling);
    fseek(log, -LOG_TAIL_BYTES, SEEK_END);
    char *line = NULL;
    size_t capacity = 0;
    for (bool found = false; !found && getline(&line, &capacity, log) > 0;) {
        found = tells_of_trouble(line);
        if (found || (or_last && *string_skip_space(line))) {
            text_clear(&telling);
            utf8_add_sanitised(&telling, log_message(line));
        }
    }
    free(line);
    fclose(log);
    text_truncate(&telling, utf8_prefix(text_string(&telling), LOG_LINE_BYTES));
    text_trim(&telling);
    return text_take(&telling);
}

static char *cause_of_death(const Process *process)
{
    int status = process->status, signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (signal == SIGKILL)
        return alloc_string("killed, perhaps for want of memory");
    if (signal == SIGILL)
        return alloc_string("it may have been built for another processor");
    return telling_line(process->log, WIFEXITED(status) && status);
}

static void record_death(LocalServer *server)
{
    int status = server->process.status;
    char *how = WIFSIGNALED(status) ? string_format("signal %d", WTERMSIG(status))
                                    : string_format("status %d", WEXITSTATUS(status));
    char *why = cause_of_death(&server->process);
    fail_system(&server->death, "llama-server died (%s%s%s)", how, *why ? ": " : "", why);
    free(how);
    free(why);
}

static bool is_running(LocalServer *server, int grace_ms)
{
    if (server->process.child && !process_survives(&server->process, grace_ms))
        record_death(server);
    return server->process.child;
}

bool local_survives(LocalServer *server, int launch, int grace_ms, Error *error)
{
    if (launch == server->launches && is_running(server, grace_ms))
        return true;
    *error = server->death;
    return false;
}

int local_revive(LocalServer *server, Error *error)
{
    return is_running(server, 0) || launch(server, error) ? server->launches : 0;
}

static bool is_healthy(const LocalServer *server)
{
    Exchange exchange;
    http_open(&exchange, &(HttpRequest){"http://localhost/health", .socket = local_socket(server)});
    curl_easy_setopt(exchange.easy, CURLOPT_TIMEOUT_MS, (long)HEALTH_TIMEOUT_MS);
    bool healthy = curl_easy_perform(exchange.easy) == CURLE_OK && http_status(&exchange) == 200;
    http_close(&exchange);
    return healthy;
}

static bool await_loading(LocalServer *server, const Progress *progress, Error *error)
{
    const char *name = server->alias ? server->alias : basename(server->model);
    char *what = string_format("loading %s", name);
    bool ok;
    while ((ok = progress_report(progress, what, 0, 0, error)) && !is_healthy(server)) {
        if (!is_running(server, PROGRESS_INTERVAL_MS)) {
            ok = fail_system(error, "cannot load %s: %s", name, server->death.message);
            break;
        }
    }
    free(what);
    return ok;
}

LocalServer *local_start(const char *model, LocalSize size, const Progress *progress, Error *error)
{
    LocalServer *server = NEW(LocalServer);
    server->size = size;
    if (check_file(model, error) && find_program(server, error) &&
        find_model(server, model, progress, error) && process_open(&server->process, error) &&
        launch(server, error) && await_loading(server, progress, error))
        return server;
    local_stop(server);
    return NULL;
}

void local_stop(LocalServer *server)
{
    if (!server)
        return;
    process_close(&server->process);
    free(server->program);
    free(server->model);
    free(server->alias);
    free(server);
}
