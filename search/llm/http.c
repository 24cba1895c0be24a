#include "search/llm/http.h"

#include <arpa/inet.h>
#include <string.h>

char *http_url_part(CURLU *url, CURLUPart part, unsigned flags)
{
    char *value = NULL;
    char *copy = alloc_string(curl_url_get(url, part, &value, flags) ? "" : value);
    curl_free(value);
    return copy;
}

static bool is_this_machine(const char *address)
{
    CURLU *url = curl_url();
    curl_url_set(url, CURLUPART_URL, address, 0);
    char *host = http_url_part(url, CURLUPART_HOST, 0);
    struct in_addr number;
    bool here = inet_pton(AF_INET, host, &number) == 1
                    ? ntohl(number.s_addr) >> 24 == IN_LOOPBACKNET || number.s_addr == INADDR_ANY
                    : !strcasecmp(host, "localhost") || string_ends(host, ".localhost") ||
                          string_equal(host, "[::1]");
    free(host);
    curl_url_cleanup(url);
    return here;
}

static size_t receive(char *bytes, size_t size, size_t count, void *context)
{
    Text *received = context;
    if (received->length > HTTP_MAX_BODY)
        return CURL_WRITEFUNC_ERROR;
    text_add_bytes(received, bytes, size * count);
    return size * count;
}

static void add_header(Exchange *exchange, const char *header)
{
    exchange->headers = curl_slist_append(exchange->headers, header);
}

void http_open(Exchange *exchange, const HttpRequest *request)
{
    CURL *easy = curl_easy_init();
    if (!easy)
        abort();
    *exchange = (Exchange){.easy = easy};
    curl_easy_setopt(easy, CURLOPT_URL, request->url);
    curl_easy_setopt(easy, CURLOPT_UNIX_SOCKET_PATH, request->socket);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_USERAGENT, "prism");
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, (long)HTTP_CONNECT_SECONDS);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L); /* abandon a DNS look-up, do not await it */
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &exchange->received);
    if (is_this_machine(request->url))
        curl_easy_setopt(easy, CURLOPT_PROXY, "");
    if (request->key) {
        char *header = string_format("Authorization: Bearer %s", request->key);
        add_header(exchange, header);
        free(header);
    }
    if (request->body) {
        add_header(exchange, "Content-Type: application/json");
        add_header(exchange, "Expect:");
        curl_easy_setopt(easy, CURLOPT_COPYPOSTFIELDS, request->body);
    }
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, exchange->headers);
}

void http_close(Exchange *exchange)
{
    curl_easy_cleanup(exchange->easy);
    curl_slist_free_all(exchange->headers);
    text_free(&exchange->received);
    *exchange = (Exchange){0};
}

int http_status(const Exchange *exchange)
{
    long status = 0;
    curl_easy_getinfo(exchange->easy, CURLINFO_RESPONSE_CODE, &status);
    return (int)status;
}

static const char *header_value(const Exchange *exchange, const char *name)
{
    struct curl_header *header;
    return curl_easy_header(exchange->easy, name, 0, CURLH_HEADER, -1, &header) ? ""
                                                                                : header->value;
}

static int64_t retry_after_ms(const Exchange *exchange)
{
    double exact = strtod(header_value(exchange, "retry-after-ms"), NULL);
    if (exact >= 1)
        return (int64_t)MIN_OF(exact, INT32_MAX);
    curl_off_t seconds = 0;
    curl_easy_getinfo(exchange->easy, CURLINFO_RETRY_AFTER, &seconds);
    return seconds > 0 ? MIN_OF(seconds, INT32_MAX) * 1000 : 0;
}

HttpResult http_result(const Exchange *exchange, CURLcode code)
{
    HttpResult result = {.code = code, .status = http_status(exchange)};
    result.retry_after_ms = retry_after_ms(exchange);
    const char *advice = header_value(exchange, "x-should-retry");
    result.retry_urged = string_equal(advice, "true");
    result.retry_forbidden = string_equal(advice, "false");
    return result;
}
