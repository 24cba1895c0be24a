#include "search/llm/endpoint_private.h"

#include "search/base/utf8.h"
#include "search/llm/http.h"
#include "search/llm/local.h"

#include <stdio.h>
#include <string.h>

/* Anything shorter is a placeholder, and blanking it would only garble words. */
enum { SHORTEST_SECRET = 4 };

static void add_secret(Endpoint *endpoint, const char *secret)
{
    if (strlen(secret) < SHORTEST_SECRET)
        return;
    Text escaped = {0};
    for (const char *at = secret; *at; at++)
        text_addf(&escaped, "%s%c", strchr("\"\\/", *at) ? "\\" : "", *at);
    VEC_PUSH(&endpoint->secrets, alloc_string(secret));
    VEC_PUSH(&endpoint->secrets, text_take(&escaped));
}

static bool set_key(Endpoint *endpoint, const char *key, Error *error)
{
    Text trimmed = {0};
    text_add(&trimmed, key ? key : "");
    text_trim(&trimmed);
    if (trimmed.length)
        endpoint->key = alloc_string(trimmed.data);
    text_free(&trimmed);
    if (!endpoint->key)
        return true;
    for (const char *at = endpoint->key; *at; at++)
        if (*at < ' ' || *at > '~')
            return fail(error, "the key holds a character that is not printable ASCII; check %s",
                        endpoint_key_home(endpoint));
    add_secret(endpoint, endpoint->key);
    return true;
}

static void drop_suffix(char *string, const char *suffix)
{
    while (string_ends(string, suffix))
        string[strlen(string) - strlen(suffix)] = '\0';
}

/* Takes a part that may be a credential out of `url`, and returns it as a new string. */
static char *take_secret_part(Endpoint *endpoint, CURLU *url, CURLUPart part, unsigned flags)
{
    char *value = http_url_part(url, part, flags);
    add_secret(endpoint, value);
    curl_url_set(url, part, NULL, 0);
    return value;
}

static char *base_of(CURLU *url)
{
    char *base = http_url_part(url, CURLUPART_URL, 0);
    drop_suffix(base, "/");
    drop_suffix(base, "/chat/completions");
    return base;
}

static void take_apart(Endpoint *endpoint, CURLU *url)
{
    char *host = http_url_part(url, CURLUPART_HOST, 0);
    endpoint->kind = dialect_of_host(host);
    free(host);

    char *query = take_secret_part(endpoint, url, CURLUPART_QUERY, 0);
    endpoint->query = string_format("%s%s", *query ? "?" : "", query);
    free(query);
    curl_url_set(url, CURLUPART_FRAGMENT, NULL, 0);
    endpoint->base = base_of(url);

    free(take_secret_part(endpoint, url, CURLUPART_PASSWORD, CURLU_URLDECODE));
    curl_url_set(url, CURLUPART_USER, NULL, 0);
    endpoint->place = base_of(url);
}

static bool set_url(Endpoint *endpoint, const char *address, Error *error)
{
    CURLU *url = curl_url();
    bool ok = (!strncasecmp(address, "http://", 7) || !strncasecmp(address, "https://", 8)) &&
              curl_url_set(url, CURLUPART_URL, address, 0) == CURLUE_OK;
    if (ok)
        take_apart(endpoint, url);
    curl_url_cleanup(url);
    if (ok)
        return true;
    bool may_hold_secret = strpbrk(address, "@?");
    return fail(error, "%s is not an http or https URL; write it like http://localhost:8080/v1",
                may_hold_secret || !*address ? "the server's address" : address);
}

Endpoint *endpoint_remote(const char *url, const char *model, ApiKey key, Error *error)
{
    Endpoint *endpoint = NEW(Endpoint);
    endpoint->model = model && *model ? alloc_string(model) : NULL;
    endpoint->key_home = string_copy(key.home);
    if (set_url(endpoint, url, error) && set_key(endpoint, key.value, error))
        return endpoint;
    endpoint_free(endpoint);
    return NULL;
}

static void swap_address(Endpoint *endpoint, Address *other)
{
    Address own = {endpoint->base, endpoint->query, endpoint->place};
    endpoint->base = other->base;
    endpoint->query = other->query;
    endpoint->place = other->place;
    *other = own;
}

bool endpoint_add_spare(Endpoint *endpoint, const char *url, Error *error)
{
    Address address = {0};
    ServerKind kind = endpoint->kind;
    swap_address(endpoint, &address);
    bool ok = set_url(endpoint, url, error);
    swap_address(endpoint, &address);
    endpoint->kind = kind;
    if (ok)
        VEC_PUSH(&endpoint->spares, address);
    return ok;
}

void endpoint_move(Endpoint *endpoint)
{
    Address address = endpoint->spares.at[0];
    VEC_REMOVE(&endpoint->spares, endpoint->spares.at);
    swap_address(endpoint, &address);
    VEC_PUSH(&endpoint->spares, address);
    endpoint->moves++;
}

Endpoint *endpoint_local(LocalServer *server)
{
    Endpoint *endpoint = NEW(Endpoint);
    endpoint->base = alloc_string("http://localhost/v1");
    endpoint->query = alloc_string("");
    endpoint->place = alloc_string(dialects[SERVER_LLAMA].name);
    endpoint->kind = SERVER_LLAMA;
    endpoint->local = server;
    endpoint->socket = alloc_string(local_socket(server));
    return endpoint;
}

Endpoint *endpoint_copy(const Endpoint *endpoint)
{
    Endpoint *copy = NEW(Endpoint);
    *copy = (Endpoint){.base = alloc_string(endpoint->base),
                       .query = alloc_string(endpoint->query),
                       .place = alloc_string(endpoint->place),
                       .key = string_copy(endpoint->key),
                       .key_home = string_copy(endpoint->key_home),
                       .socket = string_copy(endpoint->socket),
                       .met = endpoint->met,
                       .kind = endpoint->kind,
                       .model = string_copy(endpoint->model),
                       .slots = endpoint->slots,
                       .context = endpoint->context,
                       .has_answered = endpoint->has_answered,
                       .thinks_anyway = endpoint->thinks_anyway};
    VEC_EACH(secret, &endpoint->secrets)
        VEC_PUSH(&copy->secrets, alloc_string(*secret));
    text_add(&copy->models, text_string(&endpoint->models));
    endpoint_refuse(copy, endpoint->refused);
    return copy;
}

void endpoint_free(Endpoint *endpoint)
{
    if (!endpoint)
        return;
    VEC_EACH(secret, &endpoint->secrets)
        free(*secret);
    VEC_FREE(&endpoint->secrets);
    VEC_EACH(spare, &endpoint->spares) {
        free(spare->base);
        free(spare->query);
        free(spare->place);
    }
    VEC_FREE(&endpoint->spares);
    free(endpoint->base);
    free(endpoint->query);
    free(endpoint->place);
    free(endpoint->key);
    free(endpoint->key_home);
    free(endpoint->socket);
    free(endpoint->model);
    text_free(&endpoint->models);
    text_free(&endpoint->refusals);
    free(endpoint);
}

const char *endpoint_place(const Endpoint *endpoint)
{
    return endpoint->place;
}

const char *endpoint_key_home(const Endpoint *endpoint)
{
    return endpoint->key_home ? endpoint->key_home : "the key's variable";
}

uint64_t endpoint_digest(const Endpoint *endpoint)
{
    return endpoint->local ? local_digest(endpoint->local) : 0;
}

bool endpoint_is_met(const Endpoint *endpoint)
{
    return endpoint->met;
}

const char *endpoint_model(const Endpoint *endpoint)
{
    return endpoint->model ? endpoint->model : "";
}

const char *endpoint_server_name(const Endpoint *endpoint)
{
    return dialects[endpoint->kind].name;
}

int endpoint_slots(const Endpoint *endpoint)
{
    return endpoint->slots;
}

int endpoint_context(const Endpoint *endpoint)
{
    return endpoint->context;
}

bool endpoint_can_prefill(const Endpoint *endpoint)
{
    PrefillStyle style = dialects[endpoint->kind].prefill;
    return style == PREFILL_PREFIX ? string_ends(endpoint->base, "/beta") : style != PREFILL_NONE;
}

const char *endpoint_refusals(const Endpoint *endpoint)
{
    return text_string(&endpoint->refusals);
}

char *endpoint_url(const Endpoint *endpoint, const char *path, bool from_root)
{
    size_t length = strlen(endpoint->base);
    if (from_root && string_ends(endpoint->base, "/v1"))
        length -= strlen("/v1");
    return string_format("%.*s%s%s", (int)length, endpoint->base, path, endpoint->query);
}

void endpoint_refuse(Endpoint *endpoint, Parameters parameters)
{
    endpoint->refused |= parameters;
    text_clear(&endpoint->refusals);
    parameters_describe(&endpoint->refusals, endpoint->refused);
}

/* The length of the secret that starts at `text`, be it whole or cut off by the end; or 0. */
static size_t secret_at(const Endpoint *endpoint, const char *text)
{
    for (size_t i = 0; i < endpoint->secrets.count; i++) {
        const char *secret = endpoint->secrets.at[i];
        size_t length = strnlen(text, strlen(secret));
        if (length >= SHORTEST_SECRET && !strncmp(text, secret, length))
            return length;
    }
    return 0;
}

void endpoint_redact(const Endpoint *endpoint, Text *text, const char *sent, size_t limit)
{
    size_t end = text->length + limit;
    while (*sent && text->length < end) {
        size_t secret = secret_at(endpoint, sent);
        sent += secret;
        if (secret)
            text_add(text, "***");
        else
            utf8_add(text, utf8_next(&sent));
    }
    text_truncate(text, utf8_prefix(text_string(text), end));
}

Excerpt endpoint_quote(const Endpoint *endpoint, const char *sent)
{
    Excerpt quote;
    Text safe = {0}, line = {0};
    endpoint_redact(endpoint, &safe, sent, 4 * sizeof quote.text);
    for (const char *at = string_skip_space(text_string(&safe)); *at; at++)
        if (!is_space(*at) || (at[1] && !is_space(at[1])))
            text_add_char(&line, is_space(*at) ? ' ' : *at);
    if (string_ends(text_string(&line), "."))
        text_truncate(&line, line.length - 1);

    size_t kept = utf8_prefix(text_string(&line), sizeof quote.text - sizeof "...");
    snprintf(quote.text, sizeof quote.text, "%.*s%s", (int)kept, text_string(&line),
             kept < line.length ? "..." : "");
    text_free(&safe);
    text_free(&line);
    return quote;
}
