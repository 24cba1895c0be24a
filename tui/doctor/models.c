/* Has each named model take one real step, or give one real score or vector, and says what its
 * server can do. */
#include "tui/doctor/doctor.h"

#include "search/base/clock.h"
#include "search/base/words.h"
#include "search/domains/reasoning/reasoning.h"
#include "search/engine/catalog.h"
#include "search/engine/engine.h"
#include "search/llm/client.h"
#include "search/prm/scorers.h"
#include "tui/models.h"
#include "tui/signals.h"

#include <inttypes.h>

enum { SIGNAL_CHECK_MS = 100, QUOTE_BYTES = 200 };

static const char problem[] = "A shelf holds 3 rows of 8 jars. 5 jars are sold. How many are left?";
static const char step_to_score[] = "The shelf holds 3 * 8 = 24 jars.";

typedef struct {
    Doctor *doctor;
    State state;
    Client *client;

    /* Of the call under way. */
    Endpoint *endpoint;
    Role role;
    const Scorer *scorer; /* with ROLE_SCORER */
    bool embedding;       /* it is the embedder's, and has no role */
    bool done, failed;
    int pieces;
    int64_t began;
} Checkup;

static bool on_grew(void *context, const ChatReply *so_far)
{
    Checkup *checkup = context;
    checkup->pieces++;
    return true;
}

static void describe_server(Checkup *checkup)
{
    const Endpoint *endpoint = checkup->endpoint;
    Text detail = {0};
    text_addf(&detail, "%s on %s", endpoint_model(endpoint), endpoint_server_name(endpoint));
    if (!string_equal(endpoint_place(endpoint), endpoint_server_name(endpoint)))
        text_addf(&detail, " at %s", endpoint_place(endpoint));
    if (endpoint_slots(endpoint))
        text_addf(&detail, "; %d slots", endpoint_slots(endpoint));
    if (endpoint_context(endpoint))
        text_addf(&detail, "; a context of %d", endpoint_context(endpoint));
    text_addf(&detail, "; prefill %s", endpoint_can_prefill(endpoint) ? "works" : "is not used");
    doctor_report(checkup->doctor, "model", ERROR_NONE, "%s", detail.data);
    text_free(&detail);
}

static void describe_reply(Checkup *checkup, const ChatReply *reply)
{
    const char *refusals = endpoint_refusals(checkup->endpoint);
    doctor_report(checkup->doctor, "server", ERROR_NONE,
                  "%s; token counts %s; %s%s%s; %" PRId64 " tokens in %.1f s",
                  checkup->pieces > 1 ? "streams" : "replied in one piece",
                  reply->estimated ? "are estimated" : "are reported",
                  reply->reasoning.length ? "the model thinks" : "no thinking",
                  *refusals ? "; refuses " : "", refusals, reply->completion_tokens,
                  (double)(clock_ms() - checkup->began) / 1000);
}

static void read_step(Checkup *checkup, const ChatReply *reply)
{
    Step step = {0};
    Text quote = {0};
    Error error;
    if (reasoning_domain.read(&(Question){&checkup->state, NODE_ROOT}, reply, &step, &error)) {
        words_add_line(&quote, step.text.data, QUOTE_BYTES);
        doctor_report(checkup->doctor, "step", ERROR_NONE, "%s", quote.data);
    } else {
        doctor_report(checkup->doctor, "step", ERROR_SYSTEM, "%s", error.message);
    }
    describe_reply(checkup, reply);
    step_free(&step);
    text_free(&quote);
}

static void read_score(Checkup *checkup, const ChatReply *reply)
{
    const Scorer *scorer = checkup->scorer;
    Opinion opinion = {0};
    Error error;
    if (scorer->read_path ? !scorer->read_path(reply, &opinion.value, 1, &error)
        : scorer->hear
            ? !scorer->hear(scorer->part(&checkup->state, NODE_ROOT), reply, &opinion, &error)
            : !scorer->read(reply, &opinion, &error))
        doctor_report(checkup->doctor, "score", ERROR_SYSTEM, "%s; try another %s, or --prm arith",
                      error.message, scorer == &judge_scorer ? "--judge" : "model");
    else if (scorer->conclude)
        doctor_report(checkup->doctor, "score", ERROR_NONE, "a completion for %s ends with %s",
                      scorer->name, opinion.reason.length ? opinion.reason.data : "no answer");
    else if (scorer != &judge_scorer)
        doctor_report(checkup->doctor, "score", ERROR_NONE, "%.2f for a right step, from %s",
                      score_to_real(opinion.value), scorer->name);
    else
        doctor_report(checkup->doctor, "score", ERROR_NONE, "%.2f for a right step, %s",
                      score_to_real(opinion.value),
                      reply->alternatives.count ? "with logprobs"
                                                : "from the grade alone: no logprobs");
    text_free(&opinion.reason);
}

static void read_vector(Checkup *checkup, const ChatReply *reply)
{
    if (reply->vectors.count) /* a meeting brings none */
        doctor_report(checkup->doctor, "embed", ERROR_NONE, "%s at %s gives vectors of %zu numbers",
                      endpoint_model(checkup->endpoint), endpoint_place(checkup->endpoint),
                      reply->vectors.count);
}

static void on_done(void *context, const ChatReply *reply)
{
    Checkup *checkup = context;
    checkup->done = true;
    checkup->failed = reply->outcome == CHAT_FAILED || reply->outcome == CHAT_REFUSED;
    if (checkup->failed)
        doctor_report(checkup->doctor, checkup->embedding ? "embed" : "model", ERROR_SYSTEM, "%s",
                      reply->error.message);
    else if (checkup->embedding)
        read_vector(checkup, reply);
    else if (checkup->role == ROLE_COUNT)
        describe_server(checkup);
    else
        (checkup->role == ROLE_SCORER ? read_score : read_step)(checkup, reply);
}

/* Makes a request in a role; or with none, meets the server. */
static bool call(Checkup *checkup, Role role, const ChatRequest *request)
{
    static const ChatListener listener = {.grew = on_grew, .done = on_done};
    ClientLimits limits = engine_client_limits(&checkup->state.options);
    checkup->role = role;
    checkup->done = false;
    checkup->pieces = 0;
    checkup->began = clock_ms();
    if (request)
        client_send(checkup->client, checkup->endpoint, request, &limits, &listener, checkup);
    else
        client_meet(checkup->client, checkup->endpoint, &limits, &listener, checkup);
    while (!checkup->done && !signals_take().ending)
        client_poll(checkup->client, SIGNAL_CHECK_MS);
    return checkup->done && !checkup->failed;
}

static bool check_role(Checkup *checkup, Role role)
{
    const Options *options = &checkup->state.options;
    if (!endpoint_is_met(checkup->endpoint) && !call(checkup, ROLE_COUNT, NULL))
        return false;
    ChatRequest request = {.seed = (uint32_t)options->seed};
    if (role == ROLE_POLICY || role == ROLE_VERIFIER) {
        reasoning_domain.ask(&(Question){&checkup->state, NODE_ROOT, "", false}, &request);
        request.max_tokens = (int)options->reply_tokens;
        request.think = options->think != THINK_OFF;
    } else if (role == ROLE_SCORER) {
        checkup->scorer->ask(&reasoning_domain, &checkup->state, 1, &request);
    }
    request.max_tokens += request.think ? (int)options->think_tokens : 0;
    bool ok = role == ROLE_MEMORY || call(checkup, role, &request);
    chat_request_free(&request);
    return ok;
}

static void check_roles(Checkup *checkup, Models *models, const Preferences *preferences)
{
    Error error;
    if (!models_are_named(preferences) && !preferences->models[ROLE_POLICY]) {
        doctor_report(checkup->doctor, "model", ERROR_NONE,
                      "none is named, so only puzzles can run; see --url and --model");
        return;
    }
    if (!models_open(models, preferences, &checkup->state.options, &error)) {
        doctor_report(checkup->doctor, "model", error.kind, "%s", error.message);
        return;
    }
    const Endpoint *broken = NULL;
    checkup->scorer = &judge_scorer;
    for (Role role = 0; role < ROLE_COUNT && !signals_take().ending; role++) {
        checkup->endpoint = models->endpoints[role];
        if (role == ROLE_VERIFIER && !preferences->models[role])
            continue;
        if (checkup->endpoint != broken && !check_role(checkup, role))
            broken = checkup->endpoint;
    }
}

/* Those in --prm that have a seat of their own. */
static void check_scorers(Checkup *checkup, Models *models, const Preferences *preferences)
{
    Scorers scorers;
    Error error;
    scorers_parse(checkup->state.options.prm, &reasoning_domain, &scorers, &error);
    for (size_t i = 0; i < scorers.count && !signals_take().ending; i++) {
        Seat seat = (checkup->scorer = scorers.at[i])->seat;
        if (seat < ROLE_COUNT)
            continue;
        if (!models_open_seat(models, preferences, seat, &checkup->state.options, &error)) {
            doctor_report(checkup->doctor, "model", error.kind, "%s", error.message);
            continue;
        }
        checkup->endpoint = models->endpoints[seat];
        check_role(checkup, ROLE_SCORER);
    }
}

static void check_embedder(Checkup *checkup, Models *models, const Preferences *preferences)
{
    Error error;
    if (!models_open_embedder(models, preferences, &checkup->state.options, &error))
        doctor_report(checkup->doctor, "embed", error.kind, "%s", error.message);
    checkup->endpoint = models->embedder;
    checkup->embedding = true;
    ChatRequest request = {.embedding = true};
    chat_add(&request, CHAT_USER, step_to_score);
    if (checkup->endpoint && call(checkup, ROLE_COUNT, NULL))
        call(checkup, ROLE_COUNT, &request);
    chat_request_free(&request);
}

void doctor_check_models(Doctor *doctor, const Preferences *preferences, const Options *options)
{
    Checkup checkup = {doctor, state_new(), client_new()};
    Models models = {0};
    checkup.state.options = *options;
    state_apply(&checkup.state,
                &(Event){EVENT_START, .name = reasoning_domain.name, .text = problem});
    state_apply(&checkup.state, &(Event){EVENT_NODE, .node = 1, .text = step_to_score});
    check_roles(&checkup, &models, preferences);
    check_scorers(&checkup, &models, preferences);
    if (!signals_take().ending)
        check_embedder(&checkup, &models, preferences);
    client_free(checkup.client);
    models_close(&models);
    state_free(&checkup.state);
}
