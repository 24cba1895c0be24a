/* `prism doctor`: checks the terminal, the config and the bank, then has each named model take one
 * real step, or give one real score or vector, and says what its server can do. */
#include "search/base/clock.h"
#include "search/base/path.h"
#include "search/base/words.h"
#include "search/domains/reasoning/reasoning.h"
#include "search/llm/client.h"
#include "search/prm/scorers.h"
#include "sessions/bank/bank.h"
#include "tui/launch.h"
#include "tui/output.h"
#include "tui/signals.h"
#include "tui/subcommands.h"
#include "tui/terminal.h"

#include <inttypes.h>

enum { SIGNAL_CHECK_MS = 100, QUOTE_BYTES = 200 };

static const char problem[] = "A shelf holds 3 rows of 8 jars. 5 jars are sold. How many are left?";
static const char step_to_score[] = "The shelf holds 3 * 8 = 24 jars.";

typedef struct {
    bool json;
    ErrorKind fault;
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
} Doctor;

PRINTF_LIKE(4)
static void report(Doctor *doctor, const char *check, ErrorKind fault, const char *format, ...)
{
    Text detail = {0};
    va_list args;
    va_start(args, format);
    text_addv(&detail, format, args);
    va_end(args);
    doctor->fault = MAX_OF(doctor->fault, fault);

    if (doctor->json) {
        cJSON *json = cJSON_CreateObject();
        json_add_string(json, "check", check);
        cJSON_AddBoolToObject(json, "ok", !fault);
        json_add_string(json, "detail", text_string(&detail));
        output_json(json);
        cJSON_Delete(json);
    } else {
        Page page = {0};
        page_addf(&page, STYLE_PLAIN, "%-5s %-10s %s", fault ? "FAIL" : "ok", check,
                  text_string(&detail));
        output_page(stdout, &page, false);
        page_free(&page);
    }
    text_free(&detail);
}

static void check_surroundings(Doctor *doctor, const Preferences *preferences)
{
    const char *term = getenv("TERM");
    report(doctor, "terminal", ERROR_NONE, "TERM=%s: %s, drawn in %s", term ? term : "",
           terminal_is_capable() ? "the screen works here" : "line mode only",
           launch_wants_ascii(preferences) ? "ASCII" : "UTF-8");
    Error error;
    Session *session = session_create((Destination){0}, "doctor", &error);
    char *folder = path_in(PLACE_STATE, "sessions");
    if (session)
        report(doctor, "sessions", ERROR_NONE, "recorded in %s", folder);
    else
        report(doctor, "sessions", error.kind, "%s", error.message);
    session_close(session, false);
    free(folder);
}

static void check_bank(Doctor *doctor, const Preferences *preferences)
{
    Error error;
    Census census;
    Bank *bank = preferences_open_bank(preferences, &error);
    if (bank && bank_census(bank, NULL, &census, &error))
        report(doctor, "bank", ERROR_NONE, "%" PRId64 " %s in %s", census.entries,
               census.entries == 1 ? "entry" : "entries", bank_path(bank));
    else
        report(doctor, "bank", error.kind, "%s", error.message);
    if (bank)
        bank_close(bank);
}

static bool on_grew(void *context, const ChatReply *so_far)
{
    Doctor *doctor = context;
    doctor->pieces++;
    return true;
}

static void describe_server(Doctor *doctor)
{
    const Endpoint *endpoint = doctor->endpoint;
    Text detail = {0};
    text_addf(&detail, "%s on %s", endpoint_model(endpoint), endpoint_server_name(endpoint));
    if (!string_equal(endpoint_place(endpoint), endpoint_server_name(endpoint)))
        text_addf(&detail, " at %s", endpoint_place(endpoint));
    if (endpoint_slots(endpoint))
        text_addf(&detail, "; %d slots", endpoint_slots(endpoint));
    if (endpoint_context(endpoint))
        text_addf(&detail, "; a context of %d", endpoint_context(endpoint));
    text_addf(&detail, "; prefill %s", endpoint_can_prefill(endpoint) ? "works" : "is not used");
    report(doctor, "model", ERROR_NONE, "%s", detail.data);
    text_free(&detail);
}

static void describe_reply(Doctor *doctor, const ChatReply *reply)
{
    const char *refusals = endpoint_refusals(doctor->endpoint);
    report(
        doctor, "server", ERROR_NONE, "%s; token counts %s; %s%s%s; %" PRId64 " tokens in %.1f s",
        doctor->pieces > 1 ? "streams" : "replied in one piece",
        reply->estimated ? "are estimated" : "are reported",
        reply->reasoning.length ? "the model thinks" : "no thinking", *refusals ? "; refuses " : "",
        refusals, reply->completion_tokens, (double)(clock_ms() - doctor->began) / 1000);
}

static void read_step(Doctor *doctor, const ChatReply *reply)
{
    Step step = {0};
    Text quote = {0};
    Error error;
    if (reasoning_domain.read(&(Question){&doctor->state, NODE_ROOT}, reply, &step, &error)) {
        words_add_line(&quote, step.text.data, QUOTE_BYTES);
        report(doctor, "step", ERROR_NONE, "%s", quote.data);
    } else {
        report(doctor, "step", ERROR_SYSTEM, "%s", error.message);
    }
    describe_reply(doctor, reply);
    step_free(&step);
    text_free(&quote);
}

static void read_score(Doctor *doctor, const ChatReply *reply)
{
    const Scorer *scorer = doctor->scorer;
    Opinion opinion = {0};
    Error error;
    if (scorer->read_path ? !scorer->read_path(reply, &opinion.value, 1, &error)
        : scorer->hear
            ? !scorer->hear(scorer->part(&doctor->state, NODE_ROOT), reply, &opinion, &error)
            : !scorer->read(reply, &opinion, &error))
        report(doctor, "score", ERROR_SYSTEM, "%s; try another %s, or --prm arith", error.message,
               scorer == &judge_scorer ? "--judge" : "model");
    else if (scorer->conclude)
        report(doctor, "score", ERROR_NONE, "a completion for %s ends with %s", scorer->name,
               opinion.reason.length ? opinion.reason.data : "no answer");
    else if (scorer != &judge_scorer)
        report(doctor, "score", ERROR_NONE, "%.2f for a right step, from %s",
               score_to_real(opinion.value), scorer->name);
    else
        report(doctor, "score", ERROR_NONE, "%.2f for a right step, %s",
               score_to_real(opinion.value),
               reply->alternatives.count ? "with logprobs" : "from the grade alone: no logprobs");
    text_free(&opinion.reason);
}

static void read_vector(Doctor *doctor, const ChatReply *reply)
{
    if (reply->vectors.count) /* a meeting brings none */
        report(doctor, "embed", ERROR_NONE, "%s at %s gives vectors of %zu numbers",
               endpoint_model(doctor->endpoint), endpoint_place(doctor->endpoint),
               reply->vectors.count);
}

static void on_done(void *context, const ChatReply *reply)
{
    Doctor *doctor = context;
    doctor->done = true;
    doctor->failed = reply->outcome == CHAT_FAILED || reply->outcome == CHAT_REFUSED;
    if (doctor->failed)
        report(doctor, doctor->embedding ? "embed" : "model", ERROR_SYSTEM, "%s",
               reply->error.message);
    else if (doctor->embedding)
        read_vector(doctor, reply);
    else if (doctor->role == ROLE_COUNT)
        describe_server(doctor);
    else
        (doctor->role == ROLE_SCORER ? read_score : read_step)(doctor, reply);
}

/* Makes a request in a role; or with none, meets the server. */
static bool call(Doctor *doctor, Role role, const ChatRequest *request)
{
    static const ChatListener listener = {.grew = on_grew, .done = on_done};
    ClientLimits limits = engine_client_limits(&doctor->state.options);
    doctor->role = role;
    doctor->done = false;
    doctor->pieces = 0;
    doctor->began = clock_ms();
    if (request)
        client_send(doctor->client, doctor->endpoint, request, &limits, &listener, doctor);
    else
        client_meet(doctor->client, doctor->endpoint, &limits, &listener, doctor);
    while (!doctor->done && !signals_take().ending)
        client_poll(doctor->client, SIGNAL_CHECK_MS);
    return doctor->done && !doctor->failed;
}

static bool check_role(Doctor *doctor, Role role)
{
    const Options *options = &doctor->state.options;
    if (!endpoint_is_met(doctor->endpoint) && !call(doctor, ROLE_COUNT, NULL))
        return false;
    ChatRequest request = {.seed = (uint32_t)options->seed};
    if (role == ROLE_POLICY || role == ROLE_VERIFIER) {
        reasoning_domain.ask(&(Question){&doctor->state, NODE_ROOT, "", false}, &request);
        request.max_tokens = (int)options->reply_tokens;
        request.think = options->think != THINK_OFF;
    } else if (role == ROLE_SCORER) {
        doctor->scorer->ask(&reasoning_domain, &doctor->state, 1, &request);
    }
    request.max_tokens += request.think ? (int)options->think_tokens : 0;
    bool ok = role == ROLE_MEMORY || call(doctor, role, &request);
    chat_request_free(&request);
    return ok;
}

static void check_roles(Doctor *doctor, Models *models, const Preferences *preferences)
{
    Error error;
    if (!models_are_named(preferences) && !preferences->models[ROLE_POLICY]) {
        report(doctor, "model", ERROR_NONE,
               "none is named, so only puzzles can run; see --url and --model");
        return;
    }
    if (!models_open(models, preferences, &doctor->state.options, &error)) {
        report(doctor, "model", error.kind, "%s", error.message);
        return;
    }
    const Endpoint *broken = NULL;
    doctor->scorer = &judge_scorer;
    for (Role role = 0; role < ROLE_COUNT && !signals_take().ending; role++) {
        doctor->endpoint = models->endpoints[role];
        if (role == ROLE_VERIFIER && !preferences->models[role])
            continue;
        if (doctor->endpoint != broken && !check_role(doctor, role))
            broken = doctor->endpoint;
    }
}

/* Those in --prm that have a seat of their own. */
static void check_scorers(Doctor *doctor, Models *models, const Preferences *preferences)
{
    Scorers scorers;
    Error error;
    scorers_parse(doctor->state.options.prm, &reasoning_domain, &scorers, &error);
    for (size_t i = 0; i < scorers.count && !signals_take().ending; i++) {
        Seat seat = (doctor->scorer = scorers.at[i])->seat;
        if (seat < ROLE_COUNT)
            continue;
        if (!models_open_seat(models, preferences, seat, &doctor->state.options, &error)) {
            report(doctor, "model", error.kind, "%s", error.message);
            continue;
        }
        doctor->endpoint = models->endpoints[seat];
        check_role(doctor, ROLE_SCORER);
    }
}

static void check_embedder(Doctor *doctor, Models *models, const Preferences *preferences)
{
    Error error;
    if (!models_open_embedder(models, preferences, &doctor->state.options, &error))
        report(doctor, "embed", error.kind, "%s", error.message);
    doctor->endpoint = models->embedder;
    doctor->embedding = true;
    ChatRequest request = {.embedding = true};
    chat_add(&request, CHAT_USER, step_to_score);
    if (doctor->endpoint && call(doctor, ROLE_COUNT, NULL))
        call(doctor, ROLE_COUNT, &request);
    chat_request_free(&request);
}

static void check_models(Doctor *doctor, const Preferences *preferences)
{
    Models models = {0};
    state_apply(&doctor->state,
                &(Event){EVENT_START, .name = reasoning_domain.name, .text = problem});
    state_apply(&doctor->state, &(Event){EVENT_NODE, .node = 1, .text = step_to_score});
    doctor->client = client_new();
    check_roles(doctor, &models, preferences);
    check_scorers(doctor, &models, preferences);
    if (!signals_take().ending)
        check_embedder(doctor, &models, preferences);
    client_free(doctor->client);
    models_close(&models);
}

int doctor_run(Invocation *invocation, Error *error)
{
    Doctor doctor = {.json = invocation->json, .state = state_new()};
    Config config;
    SettingList settings = {0};
    Error trouble;
    if (config_load(&config, &trouble))
        report(&doctor, "config", ERROR_NONE, "%s%s", config.found ? "" : "none at ", config.path);
    else
        report(&doctor, "config", trouble.kind, "%s", trouble.message);
    settings_layer(&settings, &config.settings, &reasoning_domain, NULL);
    bool ok = settings_layer(&settings, &invocation->settings, &reasoning_domain, error);
    if (ok) {
        Preferences preferences = preferences_merge(invocation->preferences, &config.preferences);
        doctor.state.options = options_for(&reasoning_domain, &settings);
        signals_install();
        check_surroundings(&doctor, &preferences);
        check_bank(&doctor, &preferences);
        check_models(&doctor, &preferences);
    }
    VEC_FREE(&settings);
    state_free(&doctor.state);
    config_free(&config);
    return ok ? (int)doctor.fault : EXIT_ON_ERROR;
}
