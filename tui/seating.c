#include "tui/seating.h"

#include "search/base/clock.h"
#include "tui/app.h"
#include "tui/signals.h"

#include <string.h>

/* A server that answers sooner than this is not worth a word. */
enum { QUIET_MS = 300 };

typedef struct {
    App *app;
    Meter meter;
    int64_t since;
} Wait;

static bool report_wait(void *context, const char *what, int64_t done, int64_t total)
{
    Wait *wait = context;
    App *app = wait->app;
    app_listen(app);
    if (!app->front->show_wait) {
        models_show_progress(&wait->meter, what, done, total);
        return !signals_take().ending;
    }
    char *line = total ? string_format("%s: %d%%", what, (int)(done * 100 / total))
                       : string_format("%s: %d s", what, (int)((clock_ms() - wait->since) / 1000));
    bool goes_on = app->front->show_wait(app, line);
    free(line);
    return goes_on;
}

typedef struct {
    bool over;
    Error fault;
} Meeting;

static void on_met(void *context, const ChatReply *reply)
{
    *(Meeting *)context = (Meeting){true, reply->error};
}

/* There is one try, since the user is waiting and the old model is still there. */
static bool meet(Endpoint *endpoint, const Invitation *invitation, Error *error)
{
    static const ChatListener listener = {.done = on_met};
    ClientLimits limits = engine_client_limits(invitation->options);
    limits.retries = 0;
    Meeting meeting = {0};
    Client *client = client_new();
    char *what = string_format("connecting to %s", endpoint_place(endpoint));
    client_meet(client, endpoint, &limits, &listener, &meeting);
    for (int64_t due = clock_ms() + QUIET_MS; !meeting.over;) {
        if (clock_ms() >= due && !progress_report(invitation->progress, what, 0, 0, &meeting.fault))
            break;
        client_poll(client, PROGRESS_INTERVAL_MS);
    }
    client_free(client);
    free(what);
    *error = meeting.fault;
    return endpoint_is_met(endpoint);
}

static const char *given_for(const App *app, Seat seat)
{
    return app->seating.given[seat] ? app->seating.given[seat] : app->preferences.models[seat];
}

/* The seat from which this one has its model, once `named` has one of its own. */
static Seat source_of(const App *app, Seat seat, Seat named)
{
    const char *given[SEAT_COUNT];
    for (Seat each = 0; each < SEAT_COUNT; each++)
        given[each] = each == named ? "" : given_for(app, each);
    return models_source(given, seat);
}

static bool follows(const App *app, Seat seat, Seat leader)
{
    return source_of(app, seat, leader) == leader;
}

/* A file that another seat has is not loaded twice. The seat's own is, as it may have changed. */
static Endpoint *find_served(const App *app, const Invitation *invitation)
{
    if (string_equal(given_for(app, invitation->seat), invitation->given))
        return NULL;
    for (Seat seat = 0; seat < SEAT_COUNT; seat++) {
        Endpoint *endpoint = app->models.endpoints[seat];
        if (endpoint && endpoint_digest(endpoint) &&
            string_equal(given_for(app, seat), invitation->given))
            return endpoint;
    }
    return NULL;
}

static bool invite(App *app, Seat seat, const char *given, Guest *guest, Error *error)
{
    Wait wait = {app, .since = clock_ms()};
    Options options = app->live.options;
    Invitation invitation = {seat, given, &options, app->seating.key_variables[seat],
                             &(Progress){report_wait, &wait}};
    *guest = (Guest){find_served(app, &invitation)};
    if (guest->endpoint)
        return true;
    bool ok = guest_open(guest, &app->preferences, &invitation, error) &&
              meet(guest->endpoint, &invitation, error);
    meter_end(&wait.meter);
    if (!ok)
        guest_close(guest);
    return ok;
}

/* A server goes with its endpoint: to another seat that has it, or else out. */
static void vacate(App *app, Seat seat)
{
    Models *models = &app->models;
    Guest guest = {models->endpoints[seat], models->servers[seat]};
    models->endpoints[seat] = NULL;
    models->servers[seat] = NULL;
    if (!guest.endpoint)
        return;
    for (Seat other = 0; other < SEAT_COUNT; other++) {
        if (models->endpoints[other] == guest.endpoint) {
            models->servers[other] = guest.server ? guest.server : models->servers[other];
            return;
        }
    }
    VEC_PUSH(&app->seating.leavers, (Leaver){guest});
}

static void seat_guest(App *app, Seat leader, const char *given, Guest guest)
{
    Seating *seating = &app->seating;
    for (Seat seat = 0; seat < SEAT_COUNT; seat++) {
        if (follows(app, seat, leader)) {
            vacate(app, seat);
            app->models.endpoints[seat] = guest.endpoint;
        }
    }
    if (guest.server)
        app->models.servers[leader] = guest.server;
    free(seating->given[leader]);
    seating->given[leader] = alloc_string(given);
    free(seating->key_variables[leader]);
    seating->key_variables[leader] = NULL;
}

/* As it was given, but for the URL, which may hold a secret. */
static void add_name(const App *app, Seat seat, Text *text)
{
    const char *given = given_for(app, source_of(app, seat, ROLE_POLICY));
    const char *at = given ? preference_find_at(given) : NULL;
    if (!app->models.endpoints[seat])
        text_add(text, "none");
    else if (!given || at == given)
        text_add(text, "the server's only one");
    else
        text_add_bytes(text, given, at ? (size_t)(at - given) : strlen(given));
}

static void tell_of_followers(const App *app, Seat leader, const Domain *domain, Page *page)
{
    bool used = false;
    const char *lead = ", also as ";
    for (Seat seat = 0; seat < SEAT_COUNT; seat++) {
        if (!follows(app, seat, leader) || !options_use_seat(&app->live.options, domain, seat))
            continue;
        used = true;
        if (seat != leader) {
            page_addf(page, STYLE_PLAIN, "%s%s", lead, preference_of_seat(seat));
            lead = " and ";
        }
    }
    if (used)
        return;
    if (leader == ROLE_MEMORY || leader == ROLE_VERIFIER)
        page_add(page, STYLE_PLAIN, ", which this method does not ask");
    else
        page_addf(page, STYLE_PLAIN, "; `set prm %s` scores with it", preference_of_seat(leader));
}

static void tell(Result *result, const char *name, const char *value)
{
    page_addf(&result->page, STYLE_PLAIN, "%s is %s", name, value);
    if (result->json)
        json_add_string(result->json, name, value);
}

static bool switch_to(App *app, Seat seat, const char *given, Result *result, Error *error)
{
    const char *name = preference_of_seat(seat);
    const Domain *domain = engine_domain(app->engine);
    if (!domain->ask)
        return fail(error,
                    "no model plays this search; a puzzle has one if it starts with --model");
    Guest guest;
    if (!invite(app, seat, given, &guest, error)) {
        error_set(error, error->kind, "%s; `%s` stays as it was", error->message, name);
        return false;
    }
    /* An endpoint that is shared is the engine's already, and not to be read. */
    tell(result, name, guest_is_local(given) ? given : endpoint_model(guest.endpoint));
    seat_guest(app, seat, given, guest);
    tell_of_followers(app, seat, domain, &result->page);
    Command command = {.type = COMMAND_SEAT};
    memcpy(command.endpoints, app->models.endpoints, sizeof command.endpoints);
    return app_ask(app, command, error);
}

bool seating_takes(const char *name)
{
    return preference_seat(name) < SEAT_COUNT || preference_key_seat(name) < SEAT_COUNT;
}

static bool set_key_variable(App *app, const char *name, const char *value, Result *result,
                             Error *error)
{
    Seat seat = preference_key_seat(name);
    if (!value || !getenv(value))
        return fail(error, "%s takes the name of a variable that is set, and never the key", name);
    free(app->seating.key_variables[seat]);
    app->seating.key_variables[seat] = alloc_string(value);
    page_addf(&result->page, STYLE_PLAIN, "the server of the next `set %s` gets the key in $%s",
              preference_of_seat(seat), value);
    return true;
}

bool seating_set(App *app, const char *name, const char *value, Result *result, Error *error)
{
    Seat seat = preference_seat(name);
    if (app->lecture.lesson)
        return fail(error, "a lesson has no model");
    if (seat == SEAT_COUNT)
        return set_key_variable(app, name, value, result, error);
    if (value)
        return switch_to(app, seat, value, result, error);
    Text model = {0};
    add_name(app, seat, &model);
    tell(result, name, text_string(&model));
    text_free(&model);
    return true;
}

static bool is_answering(const App *app, const Leaver *leaver)
{
    VEC_EACH(pending, &app->view.pending)
        if (pending->call <= leaver->last_call)
            return true;
    return false;
}

void seating_tidy(App *app)
{
    for (size_t i = app->seating.leavers.count; i--;) {
        Leaver *leaver = &app->seating.leavers.at[i];
        if (!leaver->released)
            leaver->last_call = (CallId)app->live.ledger.calls.count;
        leaver->released = true;
        if (!is_answering(app, leaver)) {
            guest_close(&leaver->guest);
            VEC_REMOVE(&app->seating.leavers, leaver);
        }
    }
}

void seating_free(Seating *seating)
{
    VEC_EACH(leaver, &seating->leavers)
        guest_close(&leaver->guest);
    VEC_FREE(&seating->leavers);
    for (Seat seat = 0; seat < SEAT_COUNT; seat++) {
        free(seating->given[seat]);
        free(seating->key_variables[seat]);
    }
}
