#include "sessions/problem.h"

#include "search/base/words.h"
#include "sessions/choices.h"
#include "sessions/import/value.h"

#include <string.h>

enum { HEADING_BYTES = 120 };

void problem_free(Problem *problem)
{
    text_free(&problem->text);
    passages_free(&problem->evidence);
}

/* The first of these fields that is a string and not blank. */
static const char *string_field(const cJSON *row, const char *const *names)
{
    for (; *names; names++) {
        const char *string = cJSON_GetStringValue(value_at(row, *names));
        if (string && *string_skip_space(string))
            return string;
    }
    return NULL;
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
static const char *find_claim(const cJSON *row, const Problem *problem)
{
    return string_field(row, problem->evidence.count ? NAMES("claim", "text") : NAMES("claim"));
}

static ProblemKind add_claim(const cJSON *row, const char *claim, Problem *problem)
{
    char *subject = value_text(value_at(row, "wikipedia_page"));
    text_addf(&problem->text,
              "Is this claim true or false? Answer \"true\" or \"false\".\n\nClaim%s%s: %s",
              subject ? " about " : "", subject ? subject : "", claim);
    free(subject);
    return PROBLEM_CLAIM;
}

static ProblemKind add_puzzle(const char *numbers, const cJSON *target, Problem *problem)
{
    char *goal = value_text(target);
    text_addf(&problem->text, "%s%s%s", numbers, goal ? " = " : "", goal ? goal : "");
    free(goal);
    problem->puzzle = true;
    return PROBLEM_PUZZLE;
}

/* An item that is no number is kept as a question mark, for the puzzle's reader to refuse. */
static ProblemKind add_listed_puzzle(const cJSON *list, const cJSON *target, Problem *problem)
{
    for (const cJSON *item = value_head(list); item; item = item->next) {
        char *number = value_text(item);
        text_addf(&problem->text, "%s%s", number ? number : "?", item->next ? " " : "");
        free(number);
    }
    return add_puzzle("", target, problem);
}

static ProblemKind add_question(const cJSON *row, const char *question, Problem *problem)
{
    const char *body = string_field(row, NAMES("body"));
    if (body && body != question)
        text_addf(&problem->text, "%s%s ", body, strchr(".!?,", body[strlen(body) - 1]) ? "" : ".");
    text_add(&problem->text, question);
    return PROBLEM_QUESTION;
}

static bool is_numbers(const char *text)
{
    return !text[strspn(text, "0123456789, ")];
}

ProblemKind problem_state(const cJSON *row, const char *text_name, const char *puzzle_name,
                          Problem *problem)
{
    const char *const *texts = NAMES("problem", "question", "prompt", "input", "query");
    const char *const *puzzles = NAMES("puzzle", "puzzles");
    bool named = text_name || puzzle_name;
    const char *text = string_field(row, named ? NAMES(text_name) : texts);
    const char *puzzle = string_field(row, named ? NAMES(puzzle_name) : puzzles);
    const cJSON *output = value_first(row, NAMES("output"));
    const cJSON *list = value_first(row, NAMES("nums", "numbers"));
    add_evidence(row, &problem->evidence);
    const char *claim = find_claim(row, problem);
    /* A claim may list the numbers that it mentions. A mere `text` may be a puzzle's story. */
    if (claim && (text ? text == claim : !named) && (!puzzle || string_field(row, NAMES("claim"))))
        return add_claim(row, claim, problem);
    if (puzzle)
        return add_puzzle(puzzle,
                          is_numbers(puzzle) ? value_first(row, NAMES("target", "output")) : NULL,
                          problem);
    if (!text && !named && value_head(list))
        return add_listed_puzzle(list, value_first(row, NAMES("target")), problem);
    if (text && output && is_numbers(text))
        return add_puzzle(text, output, problem);
    return text ? add_question(row, text, problem) : PROBLEM_NONE;
}

bool problem_from_row(const cJSON *row, Problem *problem)
{
    ProblemKind kind = problem_state(row, NULL, NULL, problem);
    Choices choices = {0};
    if (kind == PROBLEM_QUESTION && choices_read(row, NULL, &choices, &(Error){0}))
        choices_add_lines(&choices.texts, &problem->text);
    choices_free(&choices);
    return kind != PROBLEM_NONE;
}
