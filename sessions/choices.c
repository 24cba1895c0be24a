#include "sessions/choices.h"

#include "sessions/import/value.h"

#include <string.h>

enum { LETTERS = 26 };

/* Takes `text`, which is NULL for an option that is blank. */
static bool add_option(Choices *choices, char *text, Error *error)
{
    if (!text)
        return fail(error, "option %c has no text; fill it in, or move the later ones up",
                    (char)('A' + choices->texts.count));
    VEC_PUSH(&choices->texts, text);
    return choices->texts.count <= LETTERS ||
           fail(error, "there are more options than letters; keep at most %d", LETTERS);
}

static void add_label(Choices *choices, char *label)
{
    VEC_PUSH(&choices->labels, label ? label : alloc_string(""));
}

/* ["x"], [{"label": "A", "text": "x"}], {"label": ["A"], "text": ["x"]} or {"A": "x"}. */
static bool read_list(const cJSON *list, Choices *choices, Error *error)
{
    const cJSON *texts = value_at(list, "text");
    for (const cJSON *label = value_head(value_at(list, "label")); label; label = label->next)
        add_label(choices, value_text(label));
    for (const cJSON *option = (texts ? texts : list)->child; option; option = option->next) {
        const cJSON *text = value_at(option, "text");
        if (option->string || text)
            add_label(choices,
                      text ? value_text(value_at(option, "label")) : alloc_string(option->string));
        if (!add_option(choices, value_text(text ? text : option), error))
            return false;
    }
    return true;
}

/* Adds the string that opens at `at`, and returns what follows it, or NULL if it never closes. */
static const char *read_quoted(const char *at, cJSON *list)
{
    Text text = {0};
    char quote = *at++;
    for (; *at && *at != quote; at++) {
        bool escaped = *at == '\\' && at[1] && strchr("\\'\"n", at[1]);
        at += escaped;
        text_add_char(&text, escaped && *at == 'n' ? '\n' : *at);
    }
    json_add_string(list, NULL, text_string(&text));
    text_free(&text);
    return *at ? at + 1 : NULL;
}

/* A list in a table's cell is JSON, or as Python prints it: ['x', 'y'], or ['x' 'y'] by NumPy. */
static cJSON *parse_list(const char *cell)
{
    cJSON *list = json_parse(cell, strlen(cell), &(Error){0});
    if (list || *cell != '[')
        return list;
    list = cJSON_CreateArray();
    const char *at = cell + 1;
    while (at && *(at += strspn(at, ", \n")) && strchr("'\"", *at))
        at = read_quoted(at, list);
    if (string_equal(at, "]"))
        return list;
    cJSON_Delete(list);
    return NULL;
}

static bool read_field(const cJSON *field, Choices *choices, Error *error)
{
    const char *cell = cJSON_GetStringValue(field);
    if (cell && !*string_skip_space(cell))
        return true;
    cJSON *parsed = cell ? parse_list(cell) : NULL;
    const cJSON *list = parsed ? parsed : field;
    bool ok = cJSON_IsArray(list) || cJSON_IsObject(list)
                  ? read_list(list, choices, error)
                  : fail(error,
                         "`%s` is not a list; write it as [\"one\", \"two\"], or give each option "
                         "a column: A, B, C",
                         field->string);
    cJSON_Delete(parsed);
    return ok;
}

static const cJSON *column_at(const cJSON *row, const char *stem, char mark)
{
    char *name = string_format("%s%c", stem, mark);
    const cJSON *cell = value_at(row, name);
    free(name);
    return cell;
}

/* Columns named by a stem and then the marks from `first` on. The last of them may be blank. */
static bool read_columns(const cJSON *row, const char *stem, char first, Choices *choices,
                         Error *error)
{
    bool gap = false;
    const cJSON *cell;
    for (char mark = first; (cell = column_at(row, stem, mark)); mark++) {
        char *text = value_text(cell);
        if (text && gap) {
            free(text);
            return add_option(choices, NULL, error);
        }
        gap = !text;
        if (text && !add_option(choices, text, error))
            return false;
    }
    return true;
}

/* A small `a` and `b` with no `c` are more likely a problem's operands. */
static const char *lettered_stem(const cJSON *row)
{
    for (const char *const *stem = NAMES("option ", "choice "); *stem; stem++)
        if (column_at(row, *stem, 'A'))
            return *stem;
    const cJSON *second = value_at(row, "B");
    return second && (strchr(second->string, 'B') || value_at(row, "C")) ? "" : NULL;
}

bool choices_read(const cJSON *row, const char *name, Choices *choices, Error *error)
{
    const cJSON *field = value_first(row, name ? NAMES(name) : NAMES("choices", "options"));
    if (field)
        return read_field(field, choices, error);
    const char *stem = name ? NULL : lettered_stem(row);
    return !stem || read_columns(row, stem, 'A', choices, error);
}

bool choices_read_wrong(const cJSON *row, Choices *choices, Error *error)
{
    return read_columns(row, "incorrect answer ", '1', choices, error) &&
           read_columns(row, "distractor", '1', choices, error);
}

void choices_add_lines(const ChoiceList *list, Text *text)
{
    for (size_t i = 0; i < list->count; i++)
        text_addf(text, "\n(%c) %s", (char)('A' + i), list->at[i]);
}

void choices_from_lines(const char *problem, ChoiceList *list)
{
    char mark[] = "\n(A) ";
    for (const char *at = strstr(problem, mark); at && mark[2] <= 'Z';) {
        const char *text = at + strlen(mark);
        mark[2]++;
        at = strstr(text, mark);
        VEC_PUSH(list, alloc_substring(text, at ? (size_t)(at - text) : strlen(text)));
    }
}

int choices_find(const ChoiceList *list, const char *text)
{
    VEC_EACH(choice, list)
        if (string_equal(*choice, text))
            return (int)(choice - list->at);
    return -1;
}

void choices_free_list(ChoiceList *list)
{
    VEC_EACH(choice, list)
        free(*choice);
    VEC_FREE(list);
}

void choices_free(Choices *choices)
{
    choices_free_list(&choices->texts);
    choices_free_list(&choices->labels);
}
