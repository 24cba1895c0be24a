#include "tui/models.h"

#include "search/llm/local.h"
#include "tui/output.h"
#include "tui/signals.h"

#include <string.h>

/* The context of a local server's slots, unless the option says. */
enum { LOCAL_CONTEXT = 4096, LOCAL_MOST_SLOTS = 16 };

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

static bool report_progress(void *context, const char *what, int64_t done, int64_t total)
{
    Meter *meter = context;
    if (total)
        meter_show(meter, what, "%d%% of %d MB", (int)(done * 100 / total), (int)(total / 1000000));
    else
        meter_show(meter, what, "%d s", meter_seconds(meter));
    return !signals_take().ending;
}

static bool open_local(Models *models, Role role, const char *model, const Options *options,
                       Error *error)
{
    Meter meter = {0};
    bool thinks = options->think != THINK_OFF || options->judge_think;
    int64_t usual = LOCAL_CONTEXT + (thinks ? options->think_tokens : 0);
    LocalSize size = {(int)MIN_OF(options->parallel, LOCAL_MOST_SLOTS),
                      (int)(options->context ? options->context : usual)};
    models->servers[role] = local_start(model, size, &(Progress){report_progress, &meter}, error);
    meter_end(&meter);
    if (models->servers[role])
        models->endpoints[role] = endpoint_local(models->servers[role]);
    return models->servers[role] != NULL;
}

/* The main key goes to the main server, and to no other. */
static const char *key_for(const Preferences *preferences, Role role, const char *url)
{
    if (preferences->key_variables[role])
        return variable(preferences->key_variables[role]);
    if (!string_equal(url, main_url(preferences)))
        return NULL;
    const char *name = preferences->key_variables[ROLE_POLICY];
    return variable(name ? name : "OPENAI_API_KEY");
}

/* NAME, NAME@URL or @URL. A name may hold an @ of its own, so the one before the scheme counts. */
static bool open_role(Models *models, const Preferences *preferences, Role role,
                      const Options *options, Error *error)
{
    const char *given = preferences->models[role];
    const char *at = given && role != ROLE_POLICY ? strstr(given, "@http") : NULL;
    const char *url = at ? at + 1 : main_url(preferences);
    if (role == ROLE_POLICY ? is_local(preferences) : !at && local_names_model(given))
        return open_local(models, role, given, options, error);
    if (!url)
        return fail(error, "`%s` needs a server; name it as %s@URL", given, given);

    char *name =
        !given || at == given ? NULL : alloc_substring(given, at ? (size_t)(at - given) : SIZE_MAX);
    models->endpoints[role] = endpoint_remote(url, name, key_for(preferences, role, url), error);
    free(name);
    return models->endpoints[role] != NULL;
}

bool models_open(Models *models, const Preferences *preferences, const Options *options,
                 Error *error)
{
    for (Role role = 0; role < ROLE_COUNT; role++) {
        /* The judge defaults to the main model, and the manager to the judge. */
        const char *given = preferences->models[role];
        Endpoint **endpoint = &models->endpoints[role];
        for (Role earlier = 0; earlier < role; earlier++)
            if (!given || string_equal(given, preferences->models[earlier]))
                *endpoint = models->endpoints[earlier];
        if (!*endpoint && !open_role(models, preferences, role, options, error))
            return false;
    }
    return true;
}

void models_close(Models *models)
{
    for (int role = ROLE_COUNT - 1; role >= 0; role--) {
        bool shared = false;
        for (int earlier = 0; earlier < role; earlier++)
            shared |= models->endpoints[earlier] == models->endpoints[role];
        if (models->endpoints[role] && !shared)
            endpoint_free(models->endpoints[role]);
        if (models->servers[role])
            local_stop(models->servers[role]);
    }
    *models = (Models){0};
}
