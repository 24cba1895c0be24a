/* Which of a file's traces to audit: --item or --where, then --sample, then --limit. */
#include "tui/audit/audit.h"

#include "search/base/random.h"
#include "sessions/import/value.h"
#include "tui/output.h"

static bool passes(const Item *item, const SettingList *wheres)
{
    VEC_EACH(where, wheres)
        if (!value_matches(value_at(item->row, where->name), where->value))
            return false;
    return true;
}

static bool has_field(const Import *file, const char *name)
{
    for (size_t i = 0; i < import_count(file); i++)
        if (value_at(import_item(file, i)->row, name))
            return true;
    return false;
}

static bool filter(Choice *choice, const Invocation *invocation, Error *error)
{
    const char *path = invocation->operands.at[0];
    size_t first = 0, end = import_count(choice->file);
    if (invocation->item && !import_find(choice->file, invocation->item, &first, error))
        return false;
    end = invocation->item ? first + 1 : end;
    if (!import_item(choice->file, first)->trace)
        return fail(error, "%s holds %s, and audit takes traces; `prism open` shows a tree", path,
                    import_format(choice->file));
    VEC_EACH(where, &invocation->batch.wheres)
        if (!has_field(choice->file, where->name))
            return fail(error, "no row of %s has the field `%s` for --where", path, where->name);
    for (size_t i = first; i < end; i++) {
        const Item *item = import_item(choice->file, i);
        if (item->trace && passes(item, &invocation->batch.wheres))
            VEC_PUSH(&choice->traces, *item->trace);
    }
    return choice->traces.count || fail(error, "no trace in %s passes --where", path);
}

/* Knuth's selection sampling, which keeps the file's order. */
static void sample(Choice *choice, size_t wanted, uint64_t seed)
{
    Random random = {seed};
    size_t kept = 0, count = choice->traces.count;
    for (size_t i = 0; i < count; i++)
        if (random_below(&random, (uint32_t)(count - i)) < wanted - kept)
            choice->traces.at[kept++] = choice->traces.at[i];
    choice->traces.count = kept;
}

/* The set's gold takes the place of the file's own. */
static bool join_golds(Choice *choice, const char *path, Error *error)
{
    if (!(choice->set = golds_read(path, error)))
        return false;
    size_t missing = 0;
    VEC_EACH(trace, &choice->traces) {
        const char *gold = golds_find(choice->set, trace->problem);
        trace->gold = gold ? gold : trace->gold;
        missing += !gold;
    }
    if (missing == choice->traces.count)
        return fail(error, "%s has none of these traces' problems; they are matched by their text",
                    path);
    if (missing)
        output_notice("%s lacks the problem of %zu trace%s", path, missing, plural(missing));
    return true;
}

bool choice_make(Choice *choice, const Invocation *invocation, uint64_t seed, Error *error)
{
    const BatchFlags *batch = &invocation->batch;
    choice->file = import_read(invocation->operands.at[0], invocation->fields, error);
    if (!choice->file || !filter(choice, invocation, error))
        return false;
    if (batch->sample)
        sample(choice, (size_t)batch->sample, seed);
    if (batch->limit)
        choice->traces.count = MIN_OF(choice->traces.count, (size_t)batch->limit);
    return !batch->gold || join_golds(choice, batch->gold, error);
}

void choice_free(Choice *choice)
{
    if (choice->file)
        import_free(choice->file);
    golds_free(choice->set);
    VEC_FREE(&choice->traces);
}
