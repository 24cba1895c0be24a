/* One HTTP exchange, with the settings that all of prism's share: http and https only, no
 * redirects, no proxy for this machine, and nothing that can hold up closing it. */
#pragma once

#include "search/base/text.h"

#include <curl/curl.h>

/* The most of a response that is kept in memory unread. */
enum { HTTP_MAX_BODY = 32 << 20 };

enum { HTTP_CONNECT_SECONDS = 15 };

typedef struct {
    const char *url;
    const char *socket; /* a Unix socket to use in place of the URL's host, or NULL */
    const char *key;    /* a bearer token, or NULL */
    const char *body;   /* JSON to post, or NULL to get */
} HttpRequest;

/* All zeros is a closed exchange. An open one must not move. */
typedef struct {
    CURL *easy;
    struct curl_slist *headers;
    Text received;
} Exchange;

typedef struct {
    CURLcode code;
    int status;             /* 0 if no response began */
    int64_t retry_after_ms; /* 0 if the server did not say */
    bool retry_urged, retry_forbidden;
} HttpResult;

/* Copies what it needs of `request`. The caller performs the handle. */
void http_open(Exchange *exchange, const HttpRequest *request);
void http_close(Exchange *exchange);

int http_status(const Exchange *exchange);

/* The outcome of an exchange that libcurl ended with `code`. */
HttpResult http_result(const Exchange *exchange, CURLcode code);

/* A part of a parsed URL as a new string; "" if it has none. */
char *http_url_part(CURLU *url, CURLUPart part, unsigned flags);
