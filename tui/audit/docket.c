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

static bool filter(Docket *docket, const Invocation *invocation, Error *error)
{
    const char *path = invocation->operands.at[0];
    size_t first = 0, end = import_count(docket->file);
    if (invocation->item && !import_find(docket->file, invocation->item, &first, error))
        return false;
    end = invocation->item ? first + 1 : end;
    if (!import_item(docket->file, first)->trace)
        return fail(error, "%s holds %s, and audit takes traces; `prism open` shows a tree", path,
                    import_format(docket->file));
    VEC_EACH(where, &invocation->batch.wheres)
        if (!has_field(docket->file, where->name))
            return fail(error, "no row of %s has the field `%s` for --where", path, where->name);
    for (size_t i = first; i < end; i++) {
        const Item *item = import_item(docket->file, i);
        if (item->trace && passes(item, &invocation->batch.wheres))
            VEC_PUSH(&docket->traces, *item->trace);
    }
    return docket->traces.count || fail(error, "no trace in %s passes --where", path);
}

/* Knuth's selection sampling, which keeps the file's order. */
static void sample(Docket *docket, size_t wanted, uint64_t seed)
{
    Random random = {seed};
    size_t kept = 0, count = docket->traces.count;
    for (size_t i = 0; i < count; i++)
        if (random_below(&random, (uint32_t)(count - i)) < wanted - kept)
            docket->traces.at[kept++] = docket->traces.at[i];
    docket->traces.count = kept;
}

/* The set's gold takes the place of the file's own. */
static bool join_golds(Docket *docket, const char *path, Error *error)
{
    if (!(docket->set = golds_read(path, error)))
        return false;
    size_t missing = 0;
    VEC_EACH(trace, &docket->traces) {
        const char *gold = golds_find(docket->set, trace->problem);
        trace->gold = gold ? gold : trace->gold;
        missing += !gold;
    }
    if (missing == docket->traces.count)
        return fail(error, "%s has none of these traces' problems; they are matched by their text",
                    path);
    if (missing)
        output_notice("%s lacks the problem of %zu trace%s", path, missing, plural(missing));
    return true;
}

bool docket_make(Docket *docket, const Invocation *invocation, uint64_t seed, Error *error)
{
    const BatchFlags *batch = &invocation->batch;
    docket->file = import_read(invocation->operands.at[0], invocation->fields, error);
    if (!docket->file || !filter(docket, invocation, error))
        return false;
    if (batch->sample)
        sample(docket, (size_t)batch->sample, seed);
    if (batch->limit)
        docket->traces.count = MIN_OF(docket->traces.count, (size_t)batch->limit);
    return !batch->gold || join_golds(docket, batch->gold, error);
}

void docket_free(Docket *docket)
{
    if (docket->file)
        import_free(docket->file);
    golds_free(docket->set);
    VEC_FREE(&docket->traces);
}
