/* Reading a command line by the tables of flags.c. */
#include "tui/flags.h"

#include "search/batch/eval/plan.h"
#include "search/cards/card.h"

#include <string.h>

static bool take_setting(Invocation *invocation, const char *name, char *value, Error *error)
{
    if (preference_find(name))
        return preferences_set(&invocation->preferences, name, value, error);
    VEC_PUSH(&invocation->settings, (Setting){name, value});
    return !string_equal(name, "prm") ||
           preferences_take_scorers(&invocation->preferences, value, error);
}

static bool take_pair(Invocation *invocation, const Flag *flag, char *pair, Error *error)
{
    char *equals = pair ? strchr(pair, '=') : NULL;
    if (!equals)
        return fail(error, "%s takes KEY=VALUE, such as %s, not `%s`", flag->name,
                    flag->type == FLAG_SET ? "c=0.5" : "level=5", pair);
    *equals = '\0';
    if (flag->type == FLAG_SET)
        return take_setting(invocation, pair, equals + 1, error);
    VEC_PUSH(&invocation->batch.wheres, (Setting){pair, equals + 1});
    return true;
}

/* Schedulers count from 0 or from 1, so shard 0 is shard N. */
static bool take_shard(Shard *shard, char *value, Error *error)
{
    int64_t number, count;
    char *slash = value ? strchr(value, '/') : NULL;
    if (slash)
        *slash = '\0';
    if (!slash || !string_to_integer(value, &number) || !string_to_integer(slash + 1, &count) ||
        number < 0 || number > count || count < 1 || count > MOST_SHARDS)
        return fail(error, "--shard takes I/N, such as 2/4, with I from 1 to N or from 0 to N-1");
    *shard = (Shard){(size_t)(number ? number : count), (size_t)count};
    return true;
}

static bool take(Invocation *invocation, const Flag *flag, char *value, Error *error)
{
    void *member = (char *)invocation + flag->offset;
    switch (flag->type) {
    case FLAG_SWITCH:
        *(bool *)member = true;
        return true;
    case FLAG_STRING:
        *(const char **)member = value;
        return true;
    case FLAG_COUNT:
        return (string_to_integer(value, member) && *(int64_t *)member > 0) ||
               fail(error, "%s must be a whole number from 1, not `%s`", flag->name, value);
    case FLAG_PREFERENCE:
        return preferences_set(&invocation->preferences, flag->name + 2, value, error);
    case FLAG_URL:
        VEC_PUSH(&invocation->urls, value);
        invocation->preferences.spare_urls = invocation->urls.at + 1;
        invocation->preferences.spare_count = invocation->urls.count - 1;
        return preferences_set(&invocation->preferences, "url", invocation->urls.at[0], error);
    case FLAG_SHARD:
        return take_shard(&invocation->batch.shard, value, error);
    case FLAG_OPTION:
        return take_setting(invocation, flag->name + 2, value, error);
    case FLAG_SET:
    case FLAG_WHERE:
        return take_pair(invocation, flag, value, error);
    case FLAG_TAG:
        VEC_PUSH(&invocation->tags, value);
        text_addf(&invocation->tag_list, "%s%s", invocation->tag_list.length ? "," : "", value);
        return tag_check(value, error);
    case FLAG_CARD:
        VEC_PUSH(&invocation->card, (Setting){flag->name + 2, value});
        return true;
    default:
        VEC_PUSH(&invocation->openings, (Opening){value, flag->type == FLAG_SCRIPT});
        return true;
    }
}

/* Takes the flag at argv[*at], and its value. */
static const Flag *take_flag(Invocation *invocation, char **argv, int *at, Error *error)
{
    char *name = argv[*at], *value = name[1] == '-' ? strchr(name, '=') : NULL;
    if (value)
        *value++ = '\0';
    const Flag *flag = flag_find(name, error);
    if (!flag)
        return NULL;
    if (flag->value && !value && !(value = argv[++*at]))
        fail(error, "%s needs its %s", name, flag->value);
    else if (!flag->value && value)
        fail(error, "%s takes no value", name);
    else if (take(invocation, flag, value, error))
        return flag;
    return NULL;
}

/* No problem is a single lower-case word, so such a word is a subcommand or a slip. */
static bool take_operand(Invocation *invocation, const char *word, Error *error)
{
    if (invocation->subcommand != subcommands || invocation->operands.count || !*word ||
        word[strspn(word, "abcdefghijklmnopqrstuvwxyz")]) {
        VEC_PUSH(&invocation->operands, word);
        return true;
    }
    if (string_equal(word, "help"))
        invocation->help = true;
    const Subcommand *named = subcommand_find(word, error);
    invocation->subcommand = named ? named : subcommands;
    return named || invocation->help;
}

static bool check(const Invocation *invocation, Error *error)
{
    const Subcommand *subcommand = invocation->subcommand;
    VEC_EACH(name, &invocation->given)
        if (!(flag_find(*name, error)->suits & subcommand->bit))
            return fail(error, "%s does not go with `prism %s`", *name, subcommand->name);

    size_t count = invocation->operands.count;
    if (count > subcommand->most && subcommand->bit & (FOR_EXPLORE | FOR_SOLVE))
        return fail(error, "a problem is one argument; put quotes round it");
    if (count < subcommand->least || count > subcommand->most)
        return fail(error, "usage: prism %s %s", subcommand->name, subcommand->usage);
    if (invocation->destination.path && invocation->destination.nowhere)
        return fail(error, "give --session or --no-session, not both");
    if (invocation->no_bank && (invocation->preferences.bank || invocation->learn))
        return fail(error, "give --no-bank or %s, not both",
                    invocation->learn ? "--learn" : "--bank");
    return true;
}

bool flags_parse(int argc, char **argv, Invocation *invocation, Error *error)
{
    bool flags_ended = false;
    *invocation = (Invocation){.subcommand = subcommands};
    for (int at = 1; at < argc; at++) {
        const char *word = argv[at];
        if (flags_ended) {
            VEC_PUSH(&invocation->operands, word);
        } else if (string_equal(word, "--")) {
            flags_ended = true;
        } else if (word[0] == '-' && (word[1] == '-' || is_letter(word[1]))) {
            const Flag *flag = take_flag(invocation, argv, &at, error);
            if (!flag)
                return false;
            VEC_PUSH(&invocation->given, flag->name);
        } else if (!take_operand(invocation, word, error)) {
            return false;
        }
    }
    if (invocation->tags.count)
        VEC_PUSH(&invocation->settings, (Setting){"tags", invocation->tag_list.data});
    return invocation->help || invocation->version || check(invocation, error);
}

void invocation_free(Invocation *invocation)
{
    VEC_FREE(&invocation->operands);
    VEC_FREE(&invocation->urls);
    VEC_FREE(&invocation->settings);
    VEC_FREE(&invocation->openings);
    VEC_FREE(&invocation->given);
    VEC_FREE(&invocation->tags);
    text_free(&invocation->tag_list);
    VEC_FREE(&invocation->card);
    VEC_FREE(&invocation->batch.wheres);
}
