/* The managed server. This program plays llama-server too, when it is run with arguments. */
#include "tests/unit/unit.h"

#include "search/llm/local.h"
#include "tests/unit/llm_talk.h"
#include "tests/unit/mock_server.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STRAY_FD = 99 };

static const LocalSize size = {.slots = 3, .context = 100};

static const char *option(char **argv, const char *name)
{
    return argv[string_index((const char *const *)argv, name) + 1];
}

static bool inherited_nothing(void)
{
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    return !getenv("OPENAI_API_KEY") && fcntl(STRAY_FD, F_GETFD) < 0 &&
           !sigismember(&blocked, SIGUSR1) && getpgrp() != getpgid(getppid());
}

/* Its first reply is its process id, and never ends. */
static int play_server(char **argv)
{
    if (!inherited_nothing() || !string_equal(option(argv, "--ctx-size"), "300"))
        return 2;
    if (string_ends(option(argv, "--model"), "/null")) {
        fputs("0.00.1 I starting\n0.00.2 E invalid magic\n0.00.3 E exiting\n", stderr);
        return 1;
    }
    char *id = string_format(SAY("%d."), getpid());
    mock_start_at(option(argv, "--host"),
                  (const MockLine[]){{"/health", .status = 503},
                                     {"/health", 200, .lasts = true},
                                     {"/v1/models", 200, .body = MODEL_LIST("m", "llamacpp")},
                                     {"/v1/chat", 200, id, .stalls = true, .lasts = true},
                                     {0}});
    for (;;)
        pause();
}

static int set_stage(void **fixture)
{
    char *self = realpath("/proc/self/exe", NULL);
    setenv("PRISM_LLAMA_SERVER", self ? self : "", true);
    free(self);
    *fixture = scratch_folder_new();
    return setenv("TMPDIR", *fixture, true);
}

static int clear_stage(void **fixture)
{
    int left_behind = rmdir(*fixture);
    scratch_folder_free(*fixture);
    return left_behind;
}

static LocalServer *start(void)
{
    Error error;
    LocalServer *server = local_start("/dev/zero", size, NULL, &error);
    if (!server)
        fail_msg("%s", error.message);
    return server;
}

static pid_t ask_for_id(Client *client, Endpoint *endpoint, const ClientLimits *limits)
{
    Notes notes = {.cut_at = "."};
    client_send(client, endpoint, &(ChatRequest){0}, limits, &note_taker, &notes);
    poll_until(client, &notes.done);
    pid_t id = (pid_t)strtol(text_string(&notes.reply.content), NULL, 10);
    chat_reply_free(&notes.reply);
    assert_true(id > 1);
    return id;
}

TEST(a_failure_to_load_quotes_the_log)
{
    Error error;
    assert_null(local_start("/dev/null", size, NULL, &error));
    assert_contains(error.message, "status 1: invalid magic");
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
}

TEST(a_dead_server_fails_its_requests_and_is_started_again)
{
    LocalServer *server = start();
    Endpoint *endpoint = endpoint_local(server);
    Client *client = client_new();
    ClientLimits limits = {.timeout = 60, .retries = 2};
    Notes meeting = {0}, doomed = {0};
    client_meet(client, endpoint, &limits, &note_taker, &meeting);
    poll_until(client, &meeting.done);
    assert_string_equal(endpoint_model(endpoint), "m");

    pid_t first = ask_for_id(client, endpoint, &limits);
    client_send(client, endpoint, &(ChatRequest){0}, &limits, &note_taker, &doomed);
    poll_until(client, &doomed.grew);
    kill(first, SIGKILL);
    poll_until(client, &doomed.done);
    assert_int_equal(doomed.reply.outcome, CHAT_FAILED);
    assert_contains(doomed.reply.error.message, "llama-server died (signal 9");
    assert_int_not_equal(ask_for_id(client, endpoint, &limits), first);

    chat_reply_free(&meeting.reply);
    chat_reply_free(&doomed.reply);
    client_free(client);
    endpoint_free(endpoint);
    local_stop(server);
}

TEST(what_is_missing_is_named)
{
    Error error;
    assert_true(local_names_model("a/b.GGUF") && local_names_model("hf:o/r"));
    assert_false(local_names_model("qwen2.5:7b"));
    assert_null(local_start("absent.gguf", size, NULL, &error));
    assert_contains(error.message, "absent.gguf");
    unsetenv("PRISM_LLAMA_SERVER");
    setenv("PATH", *fixture, true);
    setenv("XDG_CACHE_HOME", *fixture, true);
    assert_null(local_start("/dev/null", size, NULL, &error));
    assert_contains(error.message, "make run-llm");
}

TEST(a_long_temporary_path_is_passed_over)
{
    char *deep = string_format("%s/%0120d", (char *)*fixture, 0);
    setenv("TMPDIR", deep, true);
    free(deep);
    local_stop(start());
}

TEST(nothing_outlives_a_killed_prism)
{
    assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    pid_t prism = fork();
    if (!prism) {
        if (local_start("/dev/zero", size, NULL, &(Error){0}))
            raise(SIGKILL);
        _exit(1);
    }
    int status;
    waitpid(prism, &status, 0);
    assert_true(WIFSIGNALED(status));
    while (wait(NULL) > 0)
        continue;
}

#define ON_STAGE(test) cmocka_unit_test_setup_teardown(test, set_stage, clear_stage)

int main(int argc, char **argv)
{
    if (argc > 1)
        return play_server(argv);
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    setenv("OPENAI_API_KEY", "sk-secret", true);
    dup2(STDERR_FILENO, STRAY_FD);

    const struct CMUnitTest tests[] = {
        ON_STAGE(a_failure_to_load_quotes_the_log),
        ON_STAGE(a_dead_server_fails_its_requests_and_is_started_again),
        ON_STAGE(what_is_missing_is_named),
        ON_STAGE(a_long_temporary_path_is_passed_over),
        ON_STAGE(nothing_outlives_a_killed_prism),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
