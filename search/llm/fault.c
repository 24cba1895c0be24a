#include "search/llm/fault.h"

#include "search/llm/complaint.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_WAIT_MS = 120 * 1000 };

Fault fault_make(FaultKind kind, const char *format, ...)
{
    Text message = {0};
    va_list args;
    va_start(args, format);
    text_addv(&message, format, args);
    va_end(args);
    Fault fault = {.kind = kind};
    fail_system(&fault.error, "%s", text_string(&message));
    text_free(&message);
    return fault;
}

const char *fault_url_remedy(const Endpoint *endpoint)
{
    return strstr(endpoint->place, "/v1") ? "check the URL" : "try adding /v1 to the URL";
}

Fault fault_of_connection(const Endpoint *endpoint, const HttpResult *result)
{
    const char *place = endpoint->place;
    FaultKind unless_new = endpoint->has_answered ? FAULT_PASSING : FAULT_PERMANENT;
    switch (result->code) {
    case CURLE_COULDNT_CONNECT:
        if (endpoint->has_answered)
            return fault_make(FAULT_PASSING, "%s no longer takes connections; restart the server",
                              place);
        return fault_make(FAULT_PERMANENT,
                          "cannot connect to %s; start the server, or check the URL", place);
    case CURLE_OPERATION_TIMEDOUT:
        return fault_make(
            unless_new, "cannot connect to %s within %d s; check the network and the URL%s", place,
            HTTP_CONNECT_SECONDS, string_starts(place, "https:") ? ", which may want http://" : "");
    case CURLE_COULDNT_RESOLVE_HOST:
        return fault_make(unless_new, "cannot find the host of %s; check the URL and the network",
                          place);
    case CURLE_COULDNT_RESOLVE_PROXY:
        return fault_make(unless_new, "cannot find the proxy for %s; check $https_proxy", place);
    case CURLE_SSL_CONNECT_ERROR:
        return fault_make(unless_new, "cannot speak TLS with %s; it may want http://", place);
    case CURLE_PEER_FAILED_VERIFICATION:
        return fault_make(FAULT_PERMANENT,
                          "the certificate of %s is not trusted; add its authority to the system's",
                          place);
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_WEIRD_SERVER_REPLY:
        return fault_make(unless_new, "%s does not speak HTTP; check the URL and its port", place);
    case CURLE_WRITE_ERROR:
        return fault_make(FAULT_PERMANENT, "%s sent a malformed reply of over %d MiB; %s", place,
                          HTTP_MAX_BODY >> 20, fault_url_remedy(endpoint));
    default:
        return fault_make(FAULT_PASSING,
                          "lost the connection to %s (%s); check that the server is still running",
                          place, curl_easy_strerror(result->code));
    }
}

Fault fault_of_silence(const Endpoint *endpoint, int seconds)
{
    return fault_make(FAULT_PASSING,
                      "%s timed out after %d s of silence; if it is only slow, raise `set timeout`",
                      endpoint->place, seconds);
}

Fault fault_of_unknown_model(const Endpoint *endpoint)
{
    const Text *models = &endpoint->models;
    return fault_make(FAULT_PERMANENT, "%s has no model named %s; %s%s", endpoint->place,
                      endpoint_quote(endpoint, endpoint_model(endpoint)).text,
                      models->length ? "it has " : "check --model", text_string(models));
}

/* An error response under examination. */
typedef struct {
    const Endpoint *endpoint;
    Complaint complaint;
    int status; /* the truest that is known; 200 if an error came with none */
    int64_t wait_ms;
    Parameters sent;
} Case;

static Fault blame(const Case *c, FaultKind kind, const char *cause, const char *remedy)
{
    Excerpt quote = endpoint_quote(c->endpoint, text_string(&c->complaint.message));
    Text status = {0};
    if (c->status != 200)
        text_addf(&status, "HTTP %d%s", c->status, *quote.text ? ": " : "");
    Fault fault = fault_make(kind, "%s %s (%s%s); %s", c->endpoint->place, cause,
                             text_string(&status), quote.text, remedy);
    text_free(&status);
    return fault;
}

static Fault check_credentials(const Case *c)
{
    const char *place = c->endpoint->place, *home = endpoint_key_home(c->endpoint);
    if (c->status != 401 && !complaint_is(&c->complaint, NAMES("api_key_invalid")) &&
        !(c->status < 404 && complaint_says(&c->complaint, NAMES("API key"))))
        return (Fault){0};
    if (c->endpoint->key)
        return fault_make(FAULT_PERMANENT, "%s rejected the key (HTTP %d); check %s", place,
                          c->status, home);
    return fault_make(FAULT_PERMANENT, "%s wants a key (HTTP %d); put it in %s", place, c->status,
                      home);
}

/* The words for a spent quota and for a brief limit can be the same, so only a label tells them
 * apart, or a time of day in place of a wait. */
static Fault check_limits(const Case *c)
{
    bool dated = c->status == 429 && complaint_says(&c->complaint, NAMES("quota")) &&
                 complaint_says(&c->complaint, NAMES("reset at", "resets at"));
    if (complaint_is(&c->complaint, NAMES("insufficient_quota", "PerDay")) ||
        ((c->status == 402 || dated) && !c->wait_ms))
        return blame(c, FAULT_PERMANENT, "says the quota is spent", "add credit or wait for it");
    if (c->wait_ms > LONGEST_WAIT_MS) {
        char *cause = string_format("asks for a wait of %" PRId64 " minutes", c->wait_ms / 60000);
        Fault fault = blame(c, FAULT_PERMANENT, cause, "continue then");
        free(cause);
        return fault;
    }
    if (c->status == 429 || c->status == 402)
        return blame(c, FAULT_PASSING, "is limiting the rate", "send fewer requests at once");
    return (Fault){0};
}

static Fault check_prompt(const Case *c)
{
    const Complaint *complaint = &c->complaint;
    if (c->status == 500 && complaint_says(complaint, NAMES("context size has been exceeded")))
        return blame(c, FAULT_CROWDED, "ran out of the context that its requests share",
                     "give it a larger -c");
    if (c->status == 413 || complaint_is(complaint, NAMES("context_size", "context_length")) ||
        complaint_says(complaint,
                       NAMES("context size", "context length", "context window",
                             "maximum model length", "prompt is too long",
                             "maximum number of tokens allowed", "too large to process")))
        return blame(c, FAULT_REFUSED, "has too small a context for the request",
                     "give the model a larger one");
    if (complaint_is(complaint, NAMES("content_filter", "content_policy", "moderation")))
        return blame(c, FAULT_REFUSED, "filtered the request", "reword the problem");
    /* llama-server's 500 for text that it cannot encode or parse, which a retry would repeat. */
    if (c->status == 500 &&
        complaint_says(complaint, NAMES("json.exception", "Failed to parse input", "UTF-8")))
        return blame(c, FAULT_REFUSED, "could not handle the text", "try another seed");
    return (Fault){0};
}

static Fault check_parameters(const Case *c)
{
    if (c->status != 400 && c->status != 403 && c->status != 422)
        return (Fault){0};
    /* The limit on tokens may be renamed, once, but never dropped. */
    Parameters limits = PARAMETER_MAX_TOKENS | PARAMETER_MAX_COMPLETION_TOKENS;
    bool renamed = c->endpoint->refused & limits & ~c->sent;
    bool excessive = complaint_says(&c->complaint, NAMES("too large", "range", "less than"));
    const Text *blamed = &c->complaint.parameter;
    Parameters named =
        parameter_mentioned(text_string(blamed->length ? blamed : &c->complaint.message), c->sent);
    if (!named || (named & limits && (renamed || excessive)))
        return (Fault){0};
    Fault fault = blame(c, FAULT_PARAMETER, "refused a parameter", "going on without it");
    fault.parameter = named;
    return fault;
}

static Fault check_address(const Case *c)
{
    const Complaint *complaint = &c->complaint;
    if (complaint_is(complaint, NAMES("model_not_found")) ||
        (c->status < 500 && complaint_says(complaint, NAMES("model")) &&
         complaint_says(complaint, NAMES("not found", "not exist", "not a valid model"))))
        return fault_of_unknown_model(c->endpoint);
    if (c->status / 100 == 3)
        return fault_make(FAULT_PERMANENT, "%s redirects elsewhere (HTTP %d); give the final URL",
                          c->endpoint->place, c->status);
    bool absent = c->status == 404 || c->status == 405 ||
                  complaint_says(complaint, NAMES("Unexpected endpoint"));
    if (absent && c->sent == PARAMETER_POOLING)
        return blame(c, FAULT_PERMANENT, "offers no /pooling",
                     "name a reward model on vLLM, as --prm pooling=NAME@URL");
    if (c->sent == PARAMETER_EMBEDDING &&
        (absent || c->status == 501 || complaint_says(complaint, NAMES("Pooling type"))))
        return blame(c, FAULT_PERMANENT, "offers no embeddings",
                     "name an embedding model, as --embed NAME@URL or --embed FILE.gguf");
    if (absent)
        return blame(c, FAULT_PERMANENT, "offers no chat API", fault_url_remedy(c->endpoint));
    return (Fault){0};
}

static Fault blame_key(const Case *c)
{
    char *remedy = string_format("check %s", endpoint_key_home(c->endpoint));
    Fault fault = blame(c, FAULT_PERMANENT, "denied access", remedy);
    free(remedy);
    return fault;
}

static Fault check_status(const Case *c)
{
    if (c->status == 503 && complaint_says(&c->complaint, NAMES("Loading model")))
        return fault_make(FAULT_LOADING,
                          "%s is still loading its model; wait, or raise `set timeout`",
                          c->endpoint->place);
    if (c->status == 403)
        return blame_key(c);
    bool passing = c->status == 200 || c->status == 408 || c->status == 409 ||
                   (c->status >= 500 && c->status != 501);
    if (passing)
        return blame(c, FAULT_PASSING, "failed", "see the server's log, or try later");
    return blame(c, FAULT_PERMANENT, "rejected the request", "check the model and its options");
}

Fault fault_of_complaint(const Endpoint *endpoint, const HttpResult *result, const char *body,
                         Parameters sent)
{
    static Fault (*const checks[])(const Case *) = {
        check_credentials, check_limits,     check_prompt,
        check_address,     check_parameters, check_status,
    };
    Case c = {endpoint, complaint_read(body), result->status, result->retry_after_ms, sent};
    if (c.status == 200 && c.complaint.status)
        c.status = c.complaint.status;
    c.wait_ms = MAX_OF(c.wait_ms, c.complaint.delay_ms);

    Fault fault = {0};
    for (size_t i = 0; i < COUNT_OF(checks) && !fault.kind; i++)
        fault = checks[i](&c);
    complaint_free(&c.complaint);

    fault.wait_ms = c.wait_ms;
    if (fault.kind == FAULT_PASSING && result->retry_forbidden)
        fault.kind = FAULT_PERMANENT;
    if (fault.kind == FAULT_PERMANENT && result->retry_urged && c.wait_ms <= LONGEST_WAIT_MS)
        fault.kind = FAULT_PASSING;
    return fault;
}

static Fault fault_of_finish(const Endpoint *endpoint, const char *reason, ChatOutcome *outcome)
{
    if (string_index(NAMES("stop", "eos", "eos_token", "end_turn", "stop_sequence"), reason) >= 0)
        *outcome = CHAT_STOPPED;
    else if (string_index(NAMES("length", "max_tokens", "model_length"), reason) >= 0)
        *outcome = CHAT_TRUNCATED;
    else if (string_starts(reason, "content_filter") || string_equal(reason, "refusal"))
        return fault_make(FAULT_REFUSED, "%s filtered the reply; reword the problem",
                          endpoint->place);
    else
        return fault_make(FAULT_PASSING, "%s gave up on the reply (%s); see the server's log",
                          endpoint->place, endpoint_quote(endpoint, reason).text);
    return (Fault){0};
}

Fault fault_of_reply(const Endpoint *endpoint, const Reader *reader, Parameters sent,
                     ChatOutcome *outcome)
{
    const char *place = endpoint->place, *evidence = text_string(&reader->evidence);
    if (reader->state == READER_COMPLAINT)
        return fault_of_complaint(endpoint, &(HttpResult){.status = 200}, evidence, sent);
    if (reader->state == READER_GARBLED && reader->events)
        return fault_make(FAULT_PASSING, "%s sent a malformed reply (%s); see the server's log",
                          place, endpoint_quote(endpoint, evidence).text);
    if (reader->finish_reason.length)
        return fault_of_finish(endpoint, reader->finish_reason.data, outcome);
    if (reader->events || reader->body == BODY_UNKNOWN)
        return fault_make(FAULT_PASSING, "%s ended its reply unfinished; see the server's log",
                          place);
    return fault_make(*evidence == '<' ? FAULT_PERMANENT : FAULT_PASSING,
                      "%s sent a malformed reply that is no %s; %s", place,
                      sent == PARAMETER_POOLING     ? "list of scores"
                      : sent == PARAMETER_EMBEDDING ? "list of embeddings"
                                                    : "chat completion",
                      fault_url_remedy(endpoint));
}
