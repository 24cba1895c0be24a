#include "tests/unit/mock_server.h"

#include <arpa/inet.h>
#include <ftw.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { KEEP_ALIVE_MS = 50 };

struct MockServer {
    VEC(MockLine) script;
    VEC(int) stalled;
    int listener;
    char *url;
    pthread_t thread;
    pthread_mutex_t lock; /* for `requests` */
    VEC(char *) requests;
};

static bool asks_for(const char *request, const char *path)
{
    const char *space = strchr(request, ' ');
    return space && string_starts(space + 1, path);
}

static bool is_whole(const char *request)
{
    const char *gap = strstr(request, "\r\n\r\n"), *length = strstr(request, "Content-Length:");
    return gap && (!length || strlen(gap + 4) >= strtoul(strchr(length, ' '), NULL, 10));
}

static char *read_request(int fd)
{
    Text request = {0};
    char bytes[4096];
    for (ssize_t got;
         !is_whole(text_string(&request)) && (got = read(fd, bytes, sizeof bytes)) > 0;)
        text_add_bytes(&request, bytes, (size_t)got);
    return text_take(&request);
}

static MockLine take_line(MockServer *server, const char *request)
{
    VEC_EACH(line, &server->script) {
        MockLine found = *line;
        if (!asks_for(request, found.path))
            continue;
        if (!found.lasts)
            VEC_REMOVE(&server->script, line);
        return found;
    }
    return (MockLine){.status = 404, .body = "404 page not found"};
}

static void say(int fd, const char *text)
{
    send(fd, text, strlen(text), MSG_NOSIGNAL);
}

static void answer(MockServer *server, int fd)
{
    char *request = read_request(fd);
    MockLine line = take_line(server, request);
    pthread_mutex_lock(&server->lock);
    VEC_PUSH(&server->requests, request);
    pthread_mutex_unlock(&server->lock);

    char *response = string_format("HTTP/1.1 %d Mock\r\nConnection: close\r\n%s\r\n%s", line.status,
                                   line.headers ? line.headers : "", line.body ? line.body : "");
    say(fd, line.status ? response : "");
    free(response);
    if (line.stalls)
        VEC_PUSH(&server->stalled, fd);
    else
        close(fd);
}

static void *serve(void *context)
{
    MockServer *server = context;
    for (;;) {
        if (poll(&(struct pollfd){server->listener, .events = POLLIN}, 1, KEEP_ALIVE_MS) == 0) {
            VEC_EACH(fd, &server->stalled)
                say(*fd, ": keep-alive\n\n");
            continue;
        }
        int fd = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC);
        if (fd < 0)
            return NULL;
        answer(server, fd);
    }
}

static MockServer *listen_at(void *address, socklen_t size, const MockLine *script)
{
    MockServer *server = NEW(MockServer);
    for (; script->path; script++)
        VEC_PUSH(&server->script, *script);
    struct sockaddr *place = address;
    server->listener = socket(place->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (bind(server->listener, place, size) || listen(server->listener, SOMAXCONN) ||
        getsockname(server->listener, place, &size) || pthread_mutex_init(&server->lock, NULL) ||
        pthread_create(&server->thread, NULL, serve, server))
        abort();
    return server;
}

MockServer *mock_start(const MockLine *script)
{
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    MockServer *server = listen_at(&address, sizeof address, script);
    server->url = string_format("http://127.0.0.1:%d", ntohs(address.sin_port));
    return server;
}

MockServer *mock_start_at(const char *socket_path, const MockLine *script)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", socket_path);
    return listen_at(&address, sizeof address, script);
}

void mock_stop(MockServer *server)
{
    if (!server)
        return;
    shutdown(server->listener, SHUT_RDWR);
    pthread_join(server->thread, NULL);
    close(server->listener);
    VEC_EACH(fd, &server->stalled)
        close(*fd);
    VEC_EACH(request, &server->requests)
        free(*request);
    VEC_FREE(&server->stalled);
    VEC_FREE(&server->requests);
    VEC_FREE(&server->script);
    pthread_mutex_destroy(&server->lock);
    free(server->url);
    free(server);
}

const char *mock_url(const MockServer *server)
{
    return server->url;
}

const char *mock_request(MockServer *server, const char *path, int number)
{
    const char *found = "";
    pthread_mutex_lock(&server->lock);
    VEC_EACH(request, &server->requests)
        if (asks_for(*request, path) && number-- == 0)
            found = *request;
    pthread_mutex_unlock(&server->lock);
    return found;
}

char *scratch_folder_new(void)
{
    char *folder = alloc_string("/tmp/prism-test-XXXXXX");
    if (!mkdtemp(folder))
        abort();
    return folder;
}

static int remove_entry(const char *path, __attribute__((unused)) const struct stat *about,
                        __attribute__((unused)) int kind, __attribute__((unused)) struct FTW *walk)
{
    return remove(path);
}

void scratch_folder_free(char *folder)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(folder);
}
