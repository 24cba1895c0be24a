#include "tui/config.h"

#include "search/base/path.h"
#include "search/domains/reasoning/reasoning.h"
#include "sessions/textfile.h"
#include "tui/command.h"

#include <unistd.h>

static bool take_setting(Config *config, const char *name, char *value, Error *error)
{
    Setting setting = {name, value};
    if (string_equal(name, "prm") && !preferences_take_scorers(&config->preferences, value, error))
        return false;
    if (preference_find(setting.name))
        return preferences_set(&config->preferences, setting.name, setting.value, error);
    SettingList scratch = {0};
    bool ok = settings_add(&scratch, NULL, setting, error);
    VEC_FREE(&scratch);
    if (ok)
        VEC_PUSH(&config->settings, setting);
    return ok;
}

static bool take_line(Config *config, char *line, Error *error)
{
    if (line_is_blank(line))
        return true;
    const char *verb = line_take_word(&line);
    bool sets = string_equal(verb, "set");
    const char *name = sets ? line_take_name(&line) : line_take_word(&line);
    char *rest = line_take_rest(&line);
    if (!sets && !string_equal(verb, "bind"))
        return fail(error, "the config file takes only `set` and `bind`, not `%s`", verb);
    if (!*rest)
        return fail(error, "usage: %s", sets ? "set KEY VALUE" : "bind KEY COMMAND");
    if (sets)
        return take_setting(config, name, rest, error);
    return keymap_bind(&config->keymap, name, rest, error);
}

bool config_load(Config *config, Error *error)
{
    *config = (Config){.path = path_in(PLACE_CONFIG, "config"), .keymap = keymap_default()};
    config->found = access(config->path, F_OK) == 0;
    if (config->found && !textfile_read(config->path, TEXT_LIMIT, &config->text, error))
        return false;
    char *cursor = config->text.data, *line;
    for (int number = 1; (line = textfile_next_line(&cursor)); number++)
        if (!take_line(config, line, error))
            return fail(error, "%s:%d: %s", config->path, number, error->message);
    return true;
}

void config_free(Config *config)
{
    free(config->path);
    text_free(&config->text);
    VEC_FREE(&config->settings);
    keymap_free(&config->keymap);
}

bool config_wants_ascii(const Preferences *given)
{
    Config config;
    Error ignored;
    config_load(&config, &ignored);
    bool ascii = config.preferences.ascii || preferences_want_ascii(given);
    config_free(&config);
    return ascii;
}

bool settings_layer(SettingList *settings, const SettingList *given, const Domain *domain,
                    Error *error)
{
    Error ignored;
    for (int methods = 1; methods >= 0; methods--)
        VEC_EACH(setting, given)
            if (string_equal(setting->name, "method") == methods &&
                !settings_add(settings, domain, *setting, error ? error : &ignored) && error)
                return false;
    return true;
}

bool config_options(const Config *config, const SettingList *given, Options *options, Error *error)
{
    SettingList settings = {0};
    settings_layer(&settings, &config->settings, &reasoning_domain, NULL);
    bool ok = settings_layer(&settings, given, &reasoning_domain, error);
    *options = options_for(&reasoning_domain, &settings);
    VEC_FREE(&settings);
    return ok;
}
