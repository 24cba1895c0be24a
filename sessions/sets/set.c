#include "sessions/sets/inside.h"

#include "sessions/import/renames.h"
#include "sessions/import/value.h"
#include "sessions/textfile.h"

static const char *const field_names[SET_FIELDS + 1] = {
    "id", "problem", "gold", "answer", "choices", "puzzle",
};

bool set_take_fields(SetReader *reader, const char *fields, Error *error)
{
    bool ok = renames_read(fields, field_names, reader->names, &reader->arena, error);
    if (!reader->names[SET_GOLD])
        reader->names[SET_GOLD] = reader->names[SET_ANSWER];
    return ok;
}

static bool any_has(const Rows *rows, const char *name)
{
    VEC_EACH(row, rows)
        if (value_at(row->json, name))
            return true;
    return false;
}

bool set_check_names(const SetReader *reader, const Rows *rows, Error *error)
{
    for (SetField field = 0; field < SET_FIELDS; field++)
        if (reader->names[field] && !any_has(rows, reader->names[field]))
            return fail(error, "no row of %s has the field `%s`, which --fields names",
                        reader->path, reader->names[field]);
    return true;
}

static void item_free(SetItem *item)
{
    free(item->id);
    free(item->gold);
    problem_free(&item->problem);
    choices_free_list(&item->choices);
}

static bool add_item(SetReader *reader, ProblemSet *set, size_t position, Error *error)
{
    const Row *row = &set->rows.at[position];
    SetItem item = {set_row_id(reader, &set->rows, position), row->line, .row = row->json};
    Posed posed;
    bool ok = set_pose(reader, &set->rows, position, &item.problem, &posed, error) &&
              set_grade(reader, &posed, set->items.count, &item, error);
    item.choices = posed.choices.texts;
    choices_free_list(&posed.choices.labels);
    if (ok)
        VEC_PUSH(&set->items, item);
    else
        item_free(&item);
    return ok;
}

static bool add_items(SetReader *reader, ProblemSet *set, Error *error)
{
    for (size_t i = 0; i < set->rows.count; i++)
        if (!add_item(reader, set, i, error) && !reader->lenient)
            return fail(error, "%s:%ld: %s", reader->path, set->rows.at[i].line, error->message);
    VEC_EACH(ambiguity, &reader->ambiguities) {
        SetItem *item = &set->items.at[ambiguity->item];
        if (!set_settle(reader, ambiguity, item, error) && !reader->lenient)
            return fail(error, "%s:%ld: %s", reader->path, item->line, error->message);
    }
    return true;
}

static bool read_set(SetReader reader, const char *fields, ProblemSet *set, Error *error)
{
    Text file = {0};
    bool ok = set_take_fields(&reader, fields, error) &&
              textfile_read(reader.path, DOCUMENT_LIMIT, &file, error) &&
              set_rows_parse(&reader, text_string(&file), &set->rows, error) &&
              set_check_names(&reader, &set->rows, error) && add_items(&reader, set, error);
    text_free(&file);
    VEC_FREE(&reader.ambiguities);
    arena_free(&reader.arena);
    return ok;
}

bool set_read(const char *path, const char *fields, uint64_t seed, ProblemSet *set, Error *error)
{
    return read_set((SetReader){path, .seed = seed}, fields, set, error);
}

bool set_skim(const char *path, ProblemSet *set, Error *error)
{
    return read_set((SetReader){path, .seed = USUAL_SEED, .lenient = true}, NULL, set, error);
}

void set_free(ProblemSet *set)
{
    VEC_EACH(item, &set->items)
        item_free(item);
    VEC_FREE(&set->items);
    rows_free(&set->rows);
}
