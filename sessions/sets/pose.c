/* From a row of a set to the problem that a model is given. */
#include "sessions/sets/inside.h"

#include "search/base/hash.h"
#include "search/base/random.h"
#include "sessions/import/value.h"

char *set_own_id(const SetReader *reader, const cJSON *row)
{
    const char *name = reader->names[SET_ID];
    return name ? value_text(value_at(row, name)) : value_id(row);
}

char *set_row_id(const SetReader *reader, const Rows *rows, size_t position)
{
    char *id = set_own_id(reader, rows->at[position].json);
    return id ? id : string_format("%zu", position);
}

static bool lacks_problem(const SetReader *reader, const cJSON *row, Error *error)
{
    if (!cJSON_IsObject(row))
        return fail(error,
                    "expected an object such as {\"problem\": \"...\", \"answer\": \"...\"}");
    const char *named = reader->names[reader->names[SET_PUZZLE] ? SET_PUZZLE : SET_PROBLEM];
    if (named)
        return fail(error, "this row has no text in `%s`; fill it in, or remove the row", named);
    return fail(error, "this row has no `problem`, `question`, `claim` or `puzzle` text; fill it "
                       "in, or name its field with --fields problem=NAME");
}

/* Returns the place that the last option is shuffled to. */
static int shuffle(ChoiceList *options, Random random)
{
    size_t place = 0;
    for (size_t i = 1; i < options->count; i++) {
        place = random_below(&random, (uint32_t)i + 1);
        char *moved = options->at[place];
        options->at[place] = options->at[i];
        options->at[i] = moved;
    }
    return (int)place;
}

/* The one case in which a gold is read for a problem. The order depends on the row's id, and not
 * on its place, so that a part of a set asks what the whole did. */
static bool mix_options(const SetReader *reader, const Rows *rows, size_t position, Posed *posed,
                        Error *error)
{
    const cJSON *row = rows->at[position].json;
    if (!choices_read_wrong(row, &posed->choices, error))
        return false;
    if (!posed->choices.texts.count)
        return true;
    char *right = value_text(set_gold_field(reader, row, &(Posed){0}));
    if (!right)
        return fail(error, "this row has wrong options but no right one; fill in `Correct Answer`");
    VEC_PUSH(&posed->choices.texts, right);
    char *id = set_row_id(reader, rows, position);
    posed->right = shuffle(&posed->choices.texts, (Random){reader->seed, hash_string(id)});
    free(id);
    return true;
}

/* StrategyQA is known by its other fields, since the type of a gold would be a hint. */
static bool wants_yes_or_no(const cJSON *row)
{
    return (value_at(row, "decomposition") && value_at(row, "facts")) ||
           (value_at(row, "term") && value_at(row, "qid"));
}

static bool add_options(const SetReader *reader, const Rows *rows, size_t position, Text *text,
                        Posed *posed, Error *error)
{
    const cJSON *row = rows->at[position].json;
    const ChoiceList *options = &posed->choices.texts;
    if (!choices_read(row, reader->names[SET_CHOICES], &posed->choices, error) ||
        (!options->count && !mix_options(reader, rows, position, posed, error)))
        return false;
    choices_add_lines(options, text);
    if (!options->count && wants_yes_or_no(row))
        text_add(text, "\n\nAnswer \"yes\" or \"no\".");
    return true;
}

bool set_pose(const SetReader *reader, const Rows *rows, size_t position, Problem *problem,
              Posed *posed, Error *error)
{
    const cJSON *row = rows->at[position].json;
    *posed = (Posed){.right = -1};
    posed->kind =
        problem_state(row, reader->names[SET_PROBLEM], reader->names[SET_PUZZLE], problem);
    if (!posed->kind)
        return lacks_problem(reader, row, error);
    if (posed->kind == PROBLEM_QUESTION &&
        !add_options(reader, rows, position, &problem->text, posed, error))
        return false;
    return problem->text.length <= TEXT_LIMIT ||
           fail(error,
                "the problem is longer than the limit of %d MiB; shorten it, or remove the row",
                TEXT_LIMIT >> 20);
}
