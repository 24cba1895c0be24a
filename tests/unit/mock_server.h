/* A scripted HTTP server on this machine, on a thread of its own. It takes one request for each
 * connection and answers with the first unused line of its script that matches, or with 404. */
#pragma once

#include "search/base/text.h"

typedef struct {
    const char *path;    /* how the path of the request starts; NULL ends the script */
    int status;          /* 0 sends nothing at all */
    const char *body;    /* ends where the connection does, unless `headers` give a length */
    const char *headers; /* each ending in CRLF; may be NULL */
    bool stalls;         /* the connection stays open afterwards, with comments to keep it alive */
    bool lasts;          /* the line is never used up */
} MockLine;

typedef struct MockServer MockServer;

/* Listens on a free port, or on a Unix socket. The script's strings must outlive the server. */
MockServer *mock_start(const MockLine *script);
MockServer *mock_start_at(const char *socket_path, const MockLine *script);
void mock_stop(MockServer *server);

const char *mock_url(const MockServer *server); /* "http://127.0.0.1:PORT" */

/* Request `number`, from 0, of those whose path starts with `path`: head and body. "" if none. */
const char *mock_request(MockServer *server, const char *path, int number);

/* A new empty folder, and its removal with all that is in it. */
char *scratch_folder_new(void);
void scratch_folder_free(char *folder);
