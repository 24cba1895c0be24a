/* An endpoint from the inside, for the files of this folder. */
#pragma once

#include "search/llm/dialect.h"
#include "search/llm/endpoint.h"

typedef struct {
    char *base;  /* the URL up to the path of a request, with no slash at its end */
    char *query; /* what follows that path: "" or "?..." */
    char *place;
} Address;

struct Endpoint {
    char *base, *query, *place; /* the Address in use */
    VEC(Address) spares;        /* the next first */
    size_t moves;               /* from one to the next, so far */
    char *key;                  /* or NULL */
    char *key_home;             /* likewise */
    VEC(char *) secrets;        /* every spelling of a credential that a server might echo */
    LocalServer *local;         /* or NULL */
    char *socket;               /* a local server's, or NULL */

    /* Learnt by meeting it. */
    bool met;
    ServerKind kind;
    char *model;
    Text models; /* some of those that it lists, for messages */
    int slots, context;

    /* Learnt by using it. */
    bool has_answered;
    bool flaky;         /* a retry has worked, and it has taken every connection since */
    bool thinks_anyway; /* it reasons though asked not to, so stop strings would do harm */
    int loaded_launch;  /* the last launch of `local` that was seen to be ready */
    Parameters refused;
    Text refusals;
};

/* A new string: the URL of `path`, which is under the base or, with `from_root`, beside /v1. */
char *endpoint_url(const Endpoint *endpoint, const char *path, bool from_root);

/* Takes the next spare, and puts the present address last. */
void endpoint_move(Endpoint *endpoint);

const char *endpoint_key_home(const Endpoint *endpoint);

void endpoint_refuse(Endpoint *endpoint, Parameters parameters);

/* Adds at most `limit` bytes of what the server sent, as valid UTF-8 with the secrets blanked. */
void endpoint_redact(const Endpoint *endpoint, Text *text, const char *sent, size_t limit);

/* The same on one line, short enough for a message. */
typedef struct {
    char text[144];
} Excerpt;

Excerpt endpoint_quote(const Endpoint *endpoint, const char *sent);
