/* rStar writes three files for each question into answer_sheets/: the question and its gold, the
 * path to every solution, and the path of every rollout. The tree is what the paths share. */
#include "search/answers/answer.h"
#include "sessions/import/formats.h"
#include "sessions/import/merge.h"
#include "sessions/textfile.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum { SHEET_ANSWER, SHEET_FINAL, SHEET_ROLLOUTS, SHEET_COUNT } Sheet;

static const char *const sheet_endings[SHEET_COUNT] = {
    " - Answer.json",
    " - Final Solutions.json",
    " - Rollout Solutions.json",
};

static void add_step(GraftList *path, char *text, const cJSON *answered)
{
    Graft step = {0};
    step.text = text;
    step.has_score = value_number(value_at(answered, "value"), &step.score);
    if (text)
        VEC_PUSH(path, step);
}

/* The search may begin by putting the question in other words, and that too is a step. */
static void read_path(const cJSON *trace, const char *problem, GraftList *path)
{
    for (const cJSON *entry = trace->child; entry; entry = entry->next) {
        char *question = value_text(value_at(entry, "user_question"));
        if (question && !string_equal(question, problem))
            add_step(path, question, NULL);
        else
            free(question);

        const char *subquestion = json_string(entry, "subquestion");
        const cJSON *subanswer = value_at(entry, "subanswer");
        const char *reply = json_string(subanswer, "text");
        if (subquestion)
            add_step(path, string_format("%s\n%s", subquestion, reply ? reply : ""), subanswer);

        const cJSON *thoughts = value_at(entry, "ost_step"), *thought;
        cJSON_ArrayForEach(thought, thoughts)
            add_step(path, value_text(thought), NULL);

        const cJSON *direct = value_at(entry, "direct_answer");
        add_step(path, value_text(value_at(direct, "text")), direct);
    }
}

/* A rollout may stop short of a solution, and one that does not is among the solutions already. */
static void merge_path(Merger *merger, GraftList *path, bool solution)
{
    uint64_t parent = GRAFT_ROOT;
    VEC_EACH(step, path) {
        bool last = step == &path->at[path->count - 1];
        if (last) {
            step->answer = answer_in(step->text, solution ? answer_extract : answer_declared);
            step->samples = solution;
        }
        parent = merger_add(merger, parent, step, last && (solution || step->answer))->id;
    }
}

/* Without the answer sheet, the question is the first that has not been put in other words. */
static const char *find_question(Intake *intake, size_t first)
{
    const cJSON *found = NULL;
    for (size_t i = first; i < intake->rows.count; i++) {
        const cJSON *question = value_at(intake->rows.at[i].json, "trace.0.user_question");
        if (!cJSON_IsString(question))
            continue;
        found = question;
        if (!string_starts(question->valuestring, "Given a list of conditions"))
            break;
    }
    return intake_keep(intake, value_text(found));
}

/* Merges the paths in the rows from `first` on. */
static bool add_paths(Intake *intake, Draft *draft, Merger *merger, size_t first, bool solutions,
                      Error *error)
{
    if (!draft->item.problem)
        draft->item.problem = find_question(intake, first);
    for (size_t i = first; i < intake->rows.count; i++) {
        const cJSON *trace = value_at(intake->rows.at[i].json, "trace");
        intake->line = intake->rows.at[i].line;
        if (!json_member(trace, "0"))
            return fail(error, "expected a `trace` with the entries \"0\", \"1\"...");
        GraftList path = {0};
        read_path(trace, draft->item.problem, &path);
        merge_path(merger, &path, solutions);
        grafts_free(&path);
    }
    return true;
}

bool read_rstar_paths(Intake *intake, Error *error)
{
    Draft *draft = intake_begin_tree(intake);
    Merger merger = {.grafts = &draft->grafts};
    bool ok = add_paths(intake, draft, &merger, 0, false, error);
    merger_free(&merger);
    return ok;
}

/* Adds the rows of a sheet, if there is one. */
static bool load_sheet(Intake *intake, const char *path, Error *error)
{
    if (access(path, F_OK) != 0)
        return true;
    Text text = {0};
    bool ok = textfile_read(path, DOCUMENT_LIMIT, &text, error) &&
              rows_parse(text_string(&text), path, 1, &intake->rows, error);
    text_free(&text);
    return ok;
}

/* `stem` is the path of a question's sheets without their endings. */
static bool read_question(Intake *intake, const char *stem, Error *error)
{
    Draft *draft = NULL;
    Merger merger = {0};
    bool ok = true;
    for (Sheet sheet = 0; ok && sheet < SHEET_COUNT; sheet++) {
        char *path = string_format("%s%s", stem, sheet_endings[sheet]);
        size_t first = intake->rows.count;
        ok = load_sheet(intake, path, error);
        if (sheet == SHEET_ANSWER) {
            intake->row = intake->rows.count > first ? intake->rows.at[first].json : NULL;
            draft = intake_begin_tree(intake);
            merger.grafts = &draft->grafts;
        } else if (ok && !add_paths(intake, draft, &merger, first, sheet == SHEET_FINAL, error)) {
            ok = fail(error, "%s:%ld: %s", path, intake->line, error->message);
        }
        free(path);
    }
    merger_free(&merger);
    ok = ok && (intake_complete(intake, error) || fail(error, "%s: %s", stem, error->message));
    intake->position++;
    return ok;
}

/* The length of a sheet's name without its ending, or 0 if it is no sheet. */
static size_t stem_length(const char *name)
{
    for (Sheet sheet = 0; sheet < SHEET_COUNT; sheet++)
        if (string_ends(name, sheet_endings[sheet]))
            return strlen(name) - strlen(sheet_endings[sheet]);
    return 0;
}

static int is_sheet(const struct dirent *entry)
{
    return stem_length(entry->d_name) > 0;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool read_folder(Intake *intake, const char *folder, Error *error)
{
    struct dirent **sheets = NULL;
    int count = scandir(folder, &sheets, is_sheet, versionsort);
    bool ok = count > 0 || fail(error,
                                "%s is a folder; expected a file, or an rStar run with "
                                "`answer_sheets/Question 0000 - Final Solutions.json`",
                                intake->path);
    char *previous = NULL;
    for (int i = 0; i < count; i++) {
        const char *name = sheets[i]->d_name;
        char *stem = string_format("%s/%.*s", folder, (int)stem_length(name), name);
        ok = ok && (string_equal(stem, previous) || read_question(intake, stem, error));
        free(previous);
        previous = stem;
        free(sheets[i]);
    }
    free(previous);
    free((void *)sheets);
    return ok;
}

bool is_rstar_run(const char *path)
{
    return !string_equal(path, "-") &&
           (is_folder(path) || (stem_length(path) && access(path, F_OK) == 0));
}

bool read_rstar_run(Intake *intake, Error *error)
{
    const char *path = intake->path;
    bool folder = is_folder(path);
    char *place =
        folder ? string_format("%s/answer_sheets", path) : alloc_substring(path, stem_length(path));
    bool ok = folder ? read_folder(intake, is_folder(place) ? place : path, error)
                     : read_question(intake, place, error);
    free(place);
    return ok;
}
