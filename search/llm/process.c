#include "search/llm/process.h"

#include "search/base/clock.h"
#include "search/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define FOLDER_NAME "/prism-XXXXXX"
#define SOCKET_NAME "/server.sock"

enum { REAPING_MS = 300, NAP_MS = 2 };

/* The second rm is for a socket that was bound while the first was at work. */
static const char janitor_script[] = "trap '' HUP INT TERM; read -r _; "
                                     "command -p rm -rf \"$1\" || command -p rm -rf \"$1\"; "
                                     "kill -s KILL 0";

typedef struct {
    const char *const *argv;
    char *const *environment;
    pid_t group; /* 0 for a new one */
    int input;   /* -1 for none */
    const char *output;
} Spawn;

static void arrange_files(posix_spawn_file_actions_t *files, const Spawn *spawn)
{
    posix_spawn_file_actions_init(files);
    if (spawn->input >= 0)
        posix_spawn_file_actions_adddup2(files, spawn->input, STDIN_FILENO);
    else
        posix_spawn_file_actions_addopen(files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(files, STDOUT_FILENO, spawn->output,
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(files, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(files, STDERR_FILENO + 1);
}

static void arrange_signals(posix_spawnattr_t *attributes, const Spawn *spawn)
{
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_init(attributes);
    posix_spawnattr_setsigmask(attributes, &none);
    posix_spawnattr_setsigdefault(attributes, &all);
    posix_spawnattr_setpgroup(attributes, spawn->group);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                             POSIX_SPAWN_SETPGROUP);
}

static bool start(pid_t *pid, const Spawn *spawn, Error *error)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    arrange_files(&files, spawn);
    arrange_signals(&attributes, spawn);
    int failure = posix_spawn(pid, spawn->argv[0], &files, &attributes, (char *const *)spawn->argv,
                              spawn->environment);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    if (!failure)
        return true;
    *pid = 0;
    return fail_system(error, "cannot run %s: %s", spawn->argv[0], strerror(failure));
}

static bool make_folder(Process *process, Error *error)
{
    const char *parent = getenv("TMPDIR");
    size_t room = sizeof(struct sockaddr_un){0}.sun_path - sizeof FOLDER_NAME SOCKET_NAME;
    if (!parent || *parent != '/' || strlen(parent) > room)
        parent = "/tmp";
    char *folder = string_format("%s" FOLDER_NAME, parent);
    if (!mkdtemp(folder)) {
        fail_system(error, "cannot make a folder in %s: %s; check $TMPDIR", parent,
                    strerror(errno));
        free(folder);
        return false;
    }
    process->folder = folder;
    process->socket = string_format("%s" SOCKET_NAME, folder);
    process->log = string_format("%s/server.log", folder);
    return true;
}

bool process_open(Process *process, Error *error)
{
    *process = (Process){.lifeline = -1};
    if (!make_folder(process, error))
        return false;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_system(error, "cannot make a pipe: %s", strerror(errno));
    process->lifeline = ends[1];
    const char *argv[] = {"/bin/sh", "-c", janitor_script, "janitor", process->folder, NULL};
    Spawn janitor = {argv, (char *[]){NULL}, .input = ends[0], .output = "/dev/null"};
    bool ok = start(&process->janitor, &janitor, error);
    close(ends[0]);
    return ok;
}

static bool is_credential(const char *variable)
{
    char *name = alloc_substring(variable, strcspn(variable, "="));
    bool secret = strstr(name, "API_KEY") || string_ends(name, "_KEY") ||
                  string_ends(name, "_TOKEN") || strstr(name, "SECRET");
    free(name);
    return secret;
}

bool process_launch(Process *process, const char *const *argv, Error *error)
{
    VEC(char *) environment = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_credential(*variable))
            VEC_PUSH(&environment, *variable);
    VEC_PUSH(&environment, NULL);
    unlink(process->socket);
    Spawn child = {argv, environment.at, process->janitor, .input = -1, .output = process->log};
    bool ok = start(&process->child, &child, error);
    VEC_FREE(&environment);
    return ok;
}

bool process_survives(Process *process, int grace_ms)
{
    int64_t deadline = clock_ms() + grace_ms;
    while (process->child && waitpid(process->child, &process->status, WNOHANG) == 0) {
        if (clock_ms() >= deadline)
            return true;
        poll(NULL, 0, NAP_MS);
    }
    process->child = 0;
    return false;
}

/* The janitor goes last, so that it can finish the job should prism be killed half-way. */
void process_close(Process *process)
{
    if (!process->folder)
        return;
    if (process->child)
        kill(process->child, SIGKILL);
    process_survives(process, REAPING_MS);
    unlink(process->socket);
    unlink(process->log);
    rmdir(process->folder);
    if (process->janitor) {
        kill(-process->janitor, SIGKILL);
        while (waitpid(process->janitor, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    if (process->lifeline >= 0)
        close(process->lifeline);
    free(process->folder);
    free(process->socket);
    free(process->log);
}
