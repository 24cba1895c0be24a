#include "sessions/problem.h"

#include "search/base/words.h"
#include "sessions/import/rows.h"
#include "sessions/import/value.h"
#include "sessions/replay.h"
#include "sessions/textfile.h"

#include <string.h>

enum { HEADING_BYTES = 120 };

void problem_free(Problem *problem)
{
    text_free(&problem->text);
    passages_free(&problem->evidence);
}

static const char *string_field(const cJSON *row, const char *name)
{
    return cJSON_GetStringValue(value_at(row, name));
}

static void add_choices(const cJSON *row, Text *text)
{
    const cJSON *choices = value_first(row, NAMES("choices", "options")), *choice;
    char letter = 'A';
    cJSON_ArrayForEach(choice, choices)
        if (cJSON_IsString(choice) && letter <= 'Z')
            text_addf(text, "\n(%c) %s", letter++, choice->valuestring);
}

static void add_passage(const cJSON *item, PassageList *evidence)
{
    const cJSON *said = cJSON_IsObject(item) ? value_at(item, "text") : item;
    char *text = cJSON_IsString(said) ? value_text(said) : NULL;
    if (!text)
        return;
    char *heading = value_text(value_first(item, NAMES("section_header", "title")));
    Text source = {0};
    text_addf(&source, "evidence %zu%s", evidence->count + 1, heading ? ": " : "");
    words_add_line(&source, heading ? heading : "", HEADING_BYTES);
    VEC_PUSH(evidence, (Passage){text_take(&source), text});
    free(heading);
}

/* The first field that holds any text is taken: some sets keep only references in `evidence`. */
static void add_evidence(const cJSON *row, PassageList *evidence)
{
    const char *const *name =
        NAMES("retrieved_evidence", "evidence", "passages", "context", "contexts", "facts");
    for (; *name && !evidence->count; name++) {
        const cJSON *field = value_at(row, *name);
        add_passage(field, evidence);
        for (const cJSON *item = value_head(field); item; item = item->next)
            add_passage(item, evidence);
    }
}

/* Too many rows have a `text` for it to be taken as a claim without evidence beside it. */
static bool add_claim(const cJSON *row, Problem *problem)
{
    const char *claim = string_field(row, "claim");
    if (!claim && problem->evidence.count)
        claim = string_field(row, "text");
    if (!claim || !*string_skip_space(claim))
        return false;
    char *subject = value_text(value_at(row, "wikipedia_page"));
    text_addf(&problem->text,
              "Is this claim true or false? Answer \"true\" or \"false\".\n\nClaim%s%s: %s",
              subject ? " about " : "", subject ? subject : "", claim);
    free(subject);
    return true;
}

bool problem_from_row(const cJSON *row, Problem *problem)
{
    const char *puzzle = string_field(row, "puzzle"), *body = string_field(row, "body");
    const char *text = cJSON_GetStringValue(
        value_first(row, NAMES("problem", "question", "prompt", "input", "query")));
    const char *target = string_field(row, "output");
    add_evidence(row, &problem->evidence);
    if (puzzle) {
        text_add(&problem->text, puzzle);
        problem->puzzle = true;
    } else if (text && target && !text[strspn(text, "0123456789, ")]) {
        text_addf(&problem->text, "%s = %s", text, target);
        problem->puzzle = true;
    } else if (text) {
        if (body && *body)
            text_addf(&problem->text, "%s%s ", body,
                      strchr(".!?,", body[strlen(body) - 1]) ? "" : ".");
        text_add(&problem->text, text);
        add_choices(row, &problem->text);
    }
    return puzzle || text || add_claim(row, problem);
}

static bool has_id(const cJSON *row, const char *item)
{
    char *id = value_id(row);
    bool same = string_equal(id, item);
    free(id);
    return same;
}

static const Row *choose_row(const Rows *rows, const char *path, const char *item, Error *error)
{
    size_t count = rows->count;
    int64_t position = 0;
    VEC_EACH(row, rows)
        if (item && has_id(row->json, item))
            return row;
    if (!count)
        fail(error, "%s holds no problems", path);
    else if (!item && count > 1)
        fail(error, "%s holds %zu problems; choose one with --item, by id or from 0 to %zu", path,
             count, count - 1);
    else if (item && (!string_to_integer(item, &position) || (uint64_t)position >= count))
        fail(error, "%s has no item `%s`; give an id, or a position from 0 to %zu", path, item,
             count - 1);
    else
        return &rows->at[position];
    return NULL;
}

static bool read_set(const char *text, const char *path, const char *item, Problem *problem,
                     Error *error)
{
    Rows rows = {0};
    bool ok = rows_parse(text, path, 1, &rows, error);
    if (ok && rows.count && string_equal(json_string(rows.at->json, "format"), SESSION_FORMAT))
        ok = fail(error, "%s is a session; `prism open %s` opens it", path, path);
    const Row *row = ok ? choose_row(&rows, path, item, error) : NULL;
    ok = row &&
         (problem_from_row(row->json, problem) ||
          fail(error, "%s:%ld: item %s has no `problem`, `question`, `claim` or `puzzle` text",
               path, row->line, item ? item : "0"));
    rows_free(&rows);
    return ok;
}

bool problem_read(const char *path, const char *item, Problem *problem, Error *error)
{
    Text file = {0};
    bool ok = textfile_read(path, DOCUMENT_LIMIT, &file, error);
    if (ok && rows_look_like_json(path, text_string(&file)))
        ok = read_set(text_string(&file), path, item, problem, error);
    else if (ok && (item || string_ends(path, ".csv")))
        ok = fail(error, "%s is not a set that prism reads; use JSON Lines or a JSON array", path);
    else if (ok)
        text_add(&problem->text, text_string(&file));
    text_free(&file);
    return ok;
}
