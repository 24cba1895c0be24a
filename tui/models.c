#include "tui/models.h"

#include "search/llm/local.h"
#include "tui/command.h"
#include "tui/signals.h"

#include <string.h>

/* The context of a local server's slots, unless the option says. */
enum { LOCAL_CONTEXT = 4096, LOCAL_MOST_SLOTS = 16 };

static const char usual_key_variable[] = "OPENAI_API_KEY";
static const LocalSize size_for_embedding = {.slots = 1, .context = 512, .embeds = true};

static const char *variable(const char *name)
{
    const char *value = name ? getenv(name) : NULL;
    return value && *value ? value : NULL;
}

/* With a URL, even `x.gguf` is a name on that server. */
static bool is_local(const Preferences *preferences)
{
    const char *model = preferences->models[ROLE_POLICY];
    return model && local_names_model(model) && !preferences->url;
}

static const char *main_url(const Preferences *preferences)
{
    if (is_local(preferences))
        return NULL;
    return preferences->url ? preferences->url : variable("OPENAI_BASE_URL");
}

bool models_are_named(const Preferences *preferences)
{
    return is_local(preferences) || main_url(preferences);
}

bool models_require(const Preferences *preferences, Error *error)
{
    const char *model = preferences->models[ROLE_POLICY];
    return models_are_named(preferences) ||
           fail(error,
                "%s Name one in any of these ways:\n"
                "  --url http://127.0.0.1:8080/v1 [--model NAME]   on an OpenAI-compatible server\n"
                "  --model FILE.gguf                               a file, which prism serves\n"
                "  --model hf:Qwen/Qwen2.5-1.5B-Instruct-GGUF      the same, downloaded first\n"
                "Or try a puzzle, which needs none: prism --puzzle \"4 9 10 13 = 24\"",
                model ? "that model needs a server." : "this problem needs a model.");
}

void models_show_progress(Meter *meter, const char *what, int64_t done, int64_t total)
{
    if (total)
        meter_show(meter, what, "%d%% of %d MB", (int)(done * 100 / total), (int)(total / 1000000));
    else
        meter_show(meter, what, "%d s", meter_seconds(meter));
}

static bool report_progress(void *context, const char *what, int64_t done, int64_t total)
{
    models_show_progress(context, what, done, total);
    return !signals_take().ending;
}

static Endpoint *open_local(LocalServer **server, const char *model, LocalSize size,
                            const Progress *progress, Error *error)
{
    Meter meter = {0};
    Progress metered = {report_progress, &meter};
    char *path = command_path(model);
    *server = local_start(path, size, progress ? progress : &metered, error);
    meter_end(&meter);
    free(path);
    return *server ? endpoint_local(*server) : NULL;
}

static LocalSize size_for_chat(const Options *options)
{
    bool thinks = options->think != THINK_OFF || options->judge_think;
    int64_t usual = LOCAL_CONTEXT + (thinks ? options->think_tokens : 0);
    return (LocalSize){(int)MIN_OF(options->parallel, LOCAL_MOST_SLOTS),
                       (int)(options->context ? options->context : usual)};
}

/* The main key goes to the main server, and to no other. Returns NULL if there is none to send. */
static const char *variable_for(const Preferences *preferences, const char *key_variable,
                                const char *url)
{
    if (key_variable || !string_equal(url, main_url(preferences)))
        return key_variable;
    const char *name = preferences->key_variables[ROLE_POLICY];
    return name ? name : usual_key_variable;
}

/* A name that no variable has is not repeated, since it may be the key itself, given by mistake. */
static char *key_home(const char *key_variable, const char *key_preference)
{
    if (variable(key_variable) || string_equal(key_variable, usual_key_variable))
        return string_format("$%s", key_variable);
    return string_format("the variable that `%s` names", key_preference);
}

/* `at` is where `given` names its server, or NULL for the main one. `key_preference` is what the
 * user would set to give it a `key_variable`. */
static Endpoint *open_remote(const Preferences *preferences, const char *given, const char *at,
                             const char *key_variable, const char *key_preference, Error *error)
{
    const char *url = at ? at + 1 : main_url(preferences);
    if (!url) {
        fail(error, "`%s` needs a server; name it as %s@URL", given, given);
        return NULL;
    }
    char *name =
        !given || at == given ? NULL : alloc_substring(given, at ? (size_t)(at - given) : SIZE_MAX);
    key_variable = variable_for(preferences, key_variable, url);
    char *home = key_home(key_variable, key_preference);
    Endpoint *endpoint = endpoint_remote(url, name, (ApiKey){variable(key_variable), home}, error);
    free(home);
    free(name);
    for (size_t i = 0; endpoint && !at && i < preferences->spare_count; i++) {
        if (!endpoint_add_spare(endpoint, preferences->spare_urls[i], error)) {
            endpoint_free(endpoint);
            endpoint = NULL;
        }
    }
    return endpoint;
}

static bool open_seat(Models *models, const Preferences *preferences, Seat seat,
                      const Options *options, Error *error)
{
    const char *given = preferences->models[seat];
    const char *at = given ? preference_find_at(given) : NULL;
    bool is_main = seat == ROLE_POLICY;
    bool local = is_main ? is_local(preferences) : !at && local_names_model(given);
    const char *key_variable = is_main ? NULL : preferences->key_variables[seat];
    models->endpoints[seat] =
        local ? open_local(&models->servers[seat], given, size_for_chat(options), NULL, error)
              : open_remote(preferences, given, at, key_variable, preference_of_key(seat), error);
    return models->endpoints[seat] != NULL;
}

/* Whose model a seat has if it is given none. */
static const Seat stand_ins[SEAT_COUNT] = {
    [ROLE_SCORER] = ROLE_POLICY,    [ROLE_MEMORY] = ROLE_SCORER, [SEAT_POOLING] = ROLE_SCORER,
    [SEAT_PLUSMINUS] = ROLE_SCORER, [SEAT_VOTE] = ROLE_POLICY,   [SEAT_CLASSES] = ROLE_SCORER,
    [ROLE_VERIFIER] = ROLE_POLICY,
};

Seat models_source(const char *const given[SEAT_COUNT], Seat seat)
{
    while (seat != ROLE_POLICY && !given[seat])
        seat = stand_ins[seat];
    return seat;
}

/* The first of the seats that share this one's model. */
static Seat holder_of(const Preferences *preferences, Seat seat)
{
    seat = models_source(preferences->models, seat);
    Seat first = 0;
    while (!string_equal(preferences->models[first], preferences->models[seat]))
        first++;
    return first;
}

bool models_lack(const Preferences *preferences, Seat seat)
{
    return holder_of(preferences, seat) == ROLE_POLICY && !models_are_named(preferences);
}

bool models_open_seat(Models *models, const Preferences *preferences, Seat seat,
                      const Options *options, Error *error)
{
    Seat holder = holder_of(preferences, seat);
    if (models_lack(preferences, seat))
        return models_require(preferences, error);
    if (!models->endpoints[holder] && !open_seat(models, preferences, holder, options, error))
        return false;
    models->endpoints[seat] = models->endpoints[holder];
    return true;
}

bool models_open(Models *models, const Preferences *preferences, const Options *options,
                 Error *error)
{
    for (Seat seat = 0; seat < SEAT_COUNT; seat++)
        if (!models_open_seat(models, preferences, seat, options, error))
            return false;
    return true;
}

void models_share_local(Models *models, const Models *owner)
{
    for (Seat seat = 0; seat < SEAT_COUNT; seat++)
        if (owner->servers[seat] && !models->endpoints[seat])
            models->endpoints[seat] = endpoint_local(owner->servers[seat]);
}

bool models_open_embedder(Models *models, const Preferences *preferences, const Options *options,
                          Error *error)
{
    const char *given = preferences->embedder;
    if (!given || models->embedder)
        return true;
    const char *at = preference_find_at(given);
    models->embedder =
        !at && local_names_model(given)
            ? open_local(&models->embedder_server, given, size_for_embedding, NULL, error)
            : open_remote(preferences, given, at, preferences->embedder_key_variable,
                          "embed-key-variable", error);
    return models->embedder != NULL;
}

/* A key stays with the server that it was given for, whichever seat that was. */
static const char *key_variable_of(const Preferences *preferences, Seat seat, const char *url)
{
    for (Seat i = 0; i < SEAT_COUNT; i++) {
        Seat other = (seat + i) % SEAT_COUNT;
        const char *given = preferences->models[other];
        const char *at = given && other != ROLE_POLICY ? preference_find_at(given) : NULL;
        bool is_main = string_equal(url, main_url(preferences));
        if (preferences->key_variables[other] &&
            (at && !is_main ? string_equal(at + 1, url) : !at && is_main && other == seat))
            return preferences->key_variables[other];
    }
    return NULL;
}

bool guest_is_local(const char *given)
{
    return !preference_find_at(given) && local_names_model(given);
}

bool guest_open(Guest *guest, const Preferences *preferences, const Invitation *invitation,
                Error *error)
{
    const char *given = invitation->given, *at = preference_find_at(given);
    Preferences servers = *preferences;
    servers.models[ROLE_POLICY] = NULL; /* a local one would hide $OPENAI_BASE_URL */
    const char *key_variable =
        invitation->key_variable
            ? invitation->key_variable
            : key_variable_of(&servers, invitation->seat, at ? at + 1 : main_url(&servers));
    *guest = (Guest){0};
    guest->endpoint = guest_is_local(given)
                          ? open_local(&guest->server, given, size_for_chat(invitation->options),
                                       invitation->progress, error)
                          : open_remote(&servers, given, at, key_variable,
                                        preference_of_key(invitation->seat), error);
    return guest->endpoint != NULL;
}

void guest_close(Guest *guest)
{
    endpoint_free(guest->endpoint);
    local_stop(guest->server);
    *guest = (Guest){0};
}

void models_close(Models *models)
{
    if (models->embedder)
        endpoint_free(models->embedder);
    local_stop(models->embedder_server);
    for (int seat = SEAT_COUNT - 1; seat >= 0; seat--) {
        bool shared = false;
        for (int earlier = 0; earlier < seat; earlier++)
            shared |= models->endpoints[earlier] == models->endpoints[seat];
        if (models->endpoints[seat] && !shared)
            endpoint_free(models->endpoints[seat]);
        if (models->servers[seat])
            local_stop(models->servers[seat]);
    }
    *models = (Models){0};
}
