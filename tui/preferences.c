#include "tui/preferences.h"

#include "search/base/text.h"
#include "search/llm/local.h"

#define AT(member) offsetof(Preferences, member)

const Preference preference_table[] = {
    {"url", AT(url), "as --url"},
    {"model", AT(models[ROLE_POLICY]), "as --model"},
    {"judge", AT(models[ROLE_SCORER]), "as --judge"},
    {"manager", AT(models[ROLE_MEMORY]), "as --manager"},
    {"key-variable", AT(key_variables[ROLE_POLICY]), "the variable with the key; OPENAI_API_KEY"},
    {"judge-key-variable", AT(key_variables[ROLE_SCORER]), "the variable with the judge's key"},
    {"manager-key-variable", AT(key_variables[ROLE_MEMORY]), "the variable with the manager's key"},
    {"color", AT(colour), "on or off; by default on, unless NO_COLOR is set"},
    {"ascii", AT(ascii), "on or off, as --ascii"},
};

const Preference *preference_find(const char *name)
{
    for (size_t i = 0; i < PREFERENCE_COUNT; i++)
        if (string_equal(preference_table[i].name, name))
            return &preference_table[i];
    return NULL;
}

bool preferences_set(Preferences *preferences, const char *name, const char *value, Error *error)
{
    size_t offset = preference_find(name)->offset;
    bool on = string_equal(value, "on");
    if ((offset == AT(colour) || offset == AT(ascii)) && !on && !string_equal(value, "off"))
        return fail(error, "%s must be off or on, not `%s`", name, value);
    if (!*value)
        return fail(error, "%s needs a value", name);
    if (offset == AT(ascii))
        preferences->ascii = on;
    else
        *(const char **)((char *)preferences + offset) = value;
    return true;
}

static const char *either(const char *first, const char *second)
{
    return first ? first : second;
}

Preferences preferences_merge(Preferences over, const Preferences *under)
{
    /* A model and its server go together: naming one sets aside a partner that cannot suit it. */
    const char *model = over.models[ROLE_POLICY], *other = under->models[ROLE_POLICY];
    bool other_server = over.url && !string_equal(over.url, under->url) &&
                        (under->url || (other && local_names_model(other)));
    if (!(model && local_names_model(model)))
        over.url = either(over.url, under->url);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        if (role != ROLE_POLICY || !other_server)
            over.models[role] = either(over.models[role], under->models[role]);
        over.key_variables[role] = either(over.key_variables[role], under->key_variables[role]);
    }
    over.colour = either(over.colour, under->colour);
    over.ascii |= under->ascii;
    return over;
}
