#include "tui/preferences.h"

#include "search/base/path.h"
#include "search/base/text.h"
#include "search/llm/local.h"
#include "sessions/bank/bank.h"
#include "tui/command.h"

#include <langinfo.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#define AT(member) offsetof(Preferences, member)

const Preference preference_table[] = {
    {"url", AT(url), "as --url"},
    {"model", AT(models[ROLE_POLICY]), "as --model"},
    {"judge", AT(models[ROLE_SCORER]), "as --judge"},
    {"manager", AT(models[ROLE_MEMORY]), "as --manager"},
    {"verifier", AT(models[ROLE_VERIFIER]), "as --verifier"},
    {"corpus", AT(corpus), "as --corpus"},
    {"classes", AT(models[SEAT_CLASSES]), "that scorer's NAME[@URL] or file; by default the judge"},
    {"pooling", AT(models[SEAT_POOLING]), "that scorer's NAME[@URL]; by default the judge"},
    {"plusminus", AT(models[SEAT_PLUSMINUS]), "that scorer's NAME[@URL]; by default the judge"},
    {"vote", AT(models[SEAT_VOTE]), "that scorer's NAME[@URL]; by default the main model"},
    {"embed", AT(embedder), "as --embed"},
    {"key-variable", AT(key_variables[ROLE_POLICY]), "the variable with the key; OPENAI_API_KEY"},
    {"judge-key-variable", AT(key_variables[ROLE_SCORER]), "the variable with the judge's key"},
    {"manager-key-variable", AT(key_variables[ROLE_MEMORY]), "the variable with the manager's key"},
    {"verifier-key-variable", AT(key_variables[ROLE_VERIFIER]), "the same for the verifier"},
    {"pooling-key-variable", AT(key_variables[SEAT_POOLING]), "the variable with that model's key"},
    {"plusminus-key-variable", AT(key_variables[SEAT_PLUSMINUS]), "the same for plusminus"},
    {"classes-key-variable", AT(key_variables[SEAT_CLASSES]), "the same for classes"},
    {"vote-key-variable", AT(key_variables[SEAT_VOTE]), "the same for vote"},
    {"embed-key-variable", AT(embedder_key_variable), "the same for the embedding model"},
    {"bank", AT(bank), "as --bank"},
    {"author", AT(author), "as --author; by default your login name"},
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

static Seat seat_within(const char *name, size_t array)
{
    const Preference *preference = preference_find(name);
    if (!preference || preference->offset < array)
        return SEAT_COUNT;
    return (Seat)MIN_OF((preference->offset - array) / sizeof(const char *), SEAT_COUNT);
}

Seat preference_seat(const char *name)
{
    return seat_within(name, AT(models));
}

Seat preference_key_seat(const char *name)
{
    return seat_within(name, AT(key_variables));
}

static const char *name_within(size_t array, Seat seat)
{
    const Preference *preference = preference_table;
    while (seat_within(preference->name, array) != seat)
        preference++;
    return preference->name;
}

const char *preference_of_seat(Seat seat)
{
    return name_within(AT(models), seat);
}

const char *preference_of_key(Seat seat)
{
    return name_within(AT(key_variables), seat);
}

const char *preference_find_at(const char *given)
{
    return strstr(given, "@http");
}

bool preferences_set(Preferences *preferences, const char *name, const char *value, Error *error)
{
    size_t offset = preference_find(name)->offset;
    bool on = string_equal(value, "on");
    if ((offset == AT(colour) || offset == AT(ascii)) && !on && !string_equal(value, "off"))
        return fail(error, "%s must be off or on, not `%s`", name, value);
    if (!*value)
        return fail(error, "%s needs a value", name);
    if (offset == AT(models[ROLE_POLICY]) && !preferences->url && preference_find_at(value))
        preferences->url = preference_find_at(value) + 1;
    if (offset == AT(ascii))
        preferences->ascii = on;
    else
        *(const char **)((char *)preferences + offset) = value;
    return true;
}

bool preferences_take_scorers(Preferences *preferences, char *list, Error *error)
{
    static const char *const seated[] = {"judge", "classes", "pooling", "plusminus", "vote", NULL};
    for (char *equals; (equals = strchr(list, '='));) {
        char *start = equals;
        while (start > list && !strchr(", ", start[-1]))
            start--;
        char *name = alloc_substring(start, (size_t)(equals - start));
        char *model = alloc_substring(equals + 1, strcspn(equals + 1, ","));
        /* "a=MODEL,b" becomes "a,b\0MODEL", which is just as long. */
        char *rest = equals + 1 + strlen(model);
        size_t rest_size = strlen(rest) + 1;
        memmove(equals, rest, rest_size);
        const char *kept = memcpy(equals + rest_size, model, strlen(model) + 1);
        bool ok =
            string_index(seated, name) >= 0
                ? preferences_set(preferences, name, kept, error)
                : fail(error, "`%s` takes no model; judge, classes, pooling, plusminus and vote do",
                       name);
        free(name);
        free(model);
        if (!ok)
            return false;
    }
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
    for (Seat seat = 0; seat < SEAT_COUNT; seat++) {
        if (seat != ROLE_POLICY || !other_server)
            over.models[seat] = either(over.models[seat], under->models[seat]);
        over.key_variables[seat] = either(over.key_variables[seat], under->key_variables[seat]);
    }
    over.embedder = either(over.embedder, under->embedder);
    over.embedder_key_variable = either(over.embedder_key_variable, under->embedder_key_variable);
    over.bank = either(over.bank, under->bank);
    over.corpus = either(over.corpus, under->corpus);
    over.author = either(over.author, under->author);
    over.colour = either(over.colour, under->colour);
    over.ascii |= under->ascii;
    return over;
}

bool preferences_want_ascii(const Preferences *preferences)
{
    return preferences->ascii || !string_equal(nl_langinfo(CODESET), "UTF-8");
}

Bank *preferences_open_bank(const Preferences *preferences, Error *error)
{
    const struct passwd *user = getpwuid(getuid());
    char *path =
        preferences->bank ? command_path(preferences->bank) : path_in(PLACE_DATA, "bank.db");
    Bank *bank = bank_open(path, either(preferences->author, user ? user->pw_name : NULL), error);
    free(path);
    return bank;
}
