/* Other people's files: traces and trees, sets of problems, tables and corpora. */
#include "tests/fuzz/fuzz.h"

#include "render/report.h"
#include "search/base/path.h"
#include "search/base/utf8.h"
#include "sessions/corpus/library.h"
#include "sessions/import/follow.h"
#include "sessions/sets/set.h"
#include "sessions/sheet.h"
#include "sessions/specimen.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ITEMS = 8, PIPE_BYTES = 4096 };

static void check_grafts(const Import *import, size_t index)
{
    GraftList grafts = {0};
    uint64_t focus = import_tree(import, index, &grafts), nodes = 0;
    VEC_EACH(graft, &grafts) {
        if (graft->id == GRAFT_ROOT)
            continue;
        nodes++;
        HOLDS(graft->id == nodes && graft->parent < graft->id && *graft->text);
        HOLDS(is_utf8(graft->text) && is_utf8(graft->answer) && is_utf8(graft->reason));
    }
    HOLDS(focus <= nodes);
    grafts_free(&grafts);
}

static void check_item(const Import *import, size_t index)
{
    const Item *item = import_item(import, index);
    const Trace *trace = item->trace;
    HOLDS(*item->problem && is_utf8(item->problem) && is_utf8(item->gold) && is_utf8(item->id));
    HOLDS(!trace ||
          (trace->first_error >= TRACE_UNLABELLED && trace->first_error < (int)trace->step_count));
    size_t found;
    Error error = {0};
    if (accepted(import_find(import, item->id, &found, &error), &error)) /* ids may be shared */
        HOLDS(found < import_count(import));
    check_grafts(import, index);

    Specimen specimen;
    Text tree = {0};
    HOLDS(specimen_import(&specimen, import, index, &error));
    specimen_letter_answers(&specimen);
    report_tree(&tree, &specimen.state, NULL, false);
    HOLDS(is_harmless(text_string(&tree)));
    text_free(&tree);
    specimen_free(&specimen);
}

void fuzz_import(const Text *input)
{
    Error error = {0};
    Import *import = import_read(scratch_file("import", input), NULL, &error);
    HOLDS(!accepted(import, &error) || import_count(import));
    for (size_t i = 0; import && i < MIN_OF(import_count(import), MOST_ITEMS); i++)
        check_item(import, i);
    import_free(import);
}

static void move_string(char **to, char **from)
{
    if (*from) {
        free(*to);
        *to = *from;
        *from = NULL;
    }
}

/* `nodes` has one graft for each id from 1, with its later updates. */
static void take_grafts(Follower *follower, GraftList *nodes)
{
    GraftList grafts = {0};
    Error error = {0};
    accepted(follower_read(follower, &grafts, &error), &error);
    VEC_EACH(graft, &grafts) {
        if (graft->id == GRAFT_ROOT)
            continue;
        HOLDS(graft->parent < graft->id && graft->id <= nodes->count + (graft->text != NULL));
        HOLDS(is_utf8(graft->text) && is_utf8(graft->answer));
        if (graft->id > nodes->count)
            VEC_PUSH(nodes, (Graft){.parent = graft->parent});
        move_string(&nodes->at[graft->id - 1].text, &graft->text);
        move_string(&nodes->at[graft->id - 1].answer, &graft->answer);
    }
    grafts_free(&grafts);
}

/* The tree from a pipe that is written in pieces of up to `most` bytes. */
static Text follow(const Text *input, uint32_t most)
{
    int ends[2];
    HOLDS(pipe(ends) == 0);
    char *path = string_format("/proc/self/fd/%d", ends[0]);
    Follower *follower = follower_open(path, &(Error){0});
    HOLDS(follower);
    Random random = random_for(input);
    GraftList nodes = {0};
    for (size_t at = 0, length; at < input->length; at += length) {
        length = 1 + random_below(&random, most);
        length = MIN_OF(length, input->length - at);
        HOLDS(write_all(ends[1], input->data + at, length));
        take_grafts(follower, &nodes);
    }
    close(ends[1]);
    take_grafts(follower, &nodes);
    HOLDS(follower_fd(follower) < 0);
    follower_close(follower);
    close(ends[0]);
    free(path);
    Text told = {0};
    VEC_EACH(node, &nodes)
        text_addf(&told, "%" PRIu64 " %s = %s\n", node->parent, node->text,
                  node->answer ? node->answer : "");
    grafts_free(&nodes);
    return told;
}

void fuzz_follow(const Text *input)
{
    Text coarse = follow(input, PIPE_BYTES), fine = follow(input, 60);
    HOLDS(texts_equal(&coarse, &fine));
    text_free(&coarse);
    text_free(&fine);
}

static void check_problem(const SetItem *item)
{
    const Text *text = &item->problem.text;
    HOLDS(text->length && is_utf8(text->data) && is_utf8(item->id) && is_utf8(item->gold));
    if (!item->gold)
        return;
    char *label = set_item_label(item, item->gold);
    HOLDS(is_utf8(label));
    free(label);
}

/* Skimming a set that has no bad row gives the same problems. */
void fuzz_set(const Text *input)
{
    const char *path = scratch_file("set", input);
    ProblemSet set = {0}, skimmed = {0};
    Problem first = {0};
    Error error = {0};
    bool whole = accepted(set_read(path, NULL, 1, &set, &error), &error);
    accepted(set_skim(path, &skimmed, &error), &error);
    HOLDS(!whole || (set.items.count && set.items.count == skimmed.items.count));
    for (size_t i = 0; whole && i < set.items.count; i++) {
        check_problem(&set.items.at[i]);
        HOLDS(texts_equal(&set.items.at[i].problem.text, &skimmed.items.at[i].problem.text));
    }
    HOLDS(accepted(problem_read(path, "0", NULL, &first, &error), &error) || !whole);
    problem_free(&first);
    set_free(&skimmed);
    set_free(&set);
}

static bool starts_with_id(const SheetRow *row, const void *context)
{
    return row->cells.count > 1 && string_equal(row->cells.at[0], "id");
}

/* Any text survives being a cell, and no spreadsheet would run that cell. */
static void check_as_cell(const char *string)
{
    char *guarded = sheet_guard(string);
    HOLDS(!*guarded || !strchr("=+-@", *guarded));
    Text table = {0};
    text_add(&table, "id,text,more\n1,");
    sheet_add_cell(&table, guarded);
    text_add(&table, ",2\n");
    Sheet sheet = {0};
    HOLDS(sheet_read(table.data, starts_with_id, NULL, &sheet, &(Error){0}));
    HOLDS(sheet.count == 2 && sheet.at[1].cells.count == 3);
    char *back = sheet_unguard(sheet.at[1].cells.at[1]);
    HOLDS(string_equal(back, string));
    free(back);
    sheet_free(&sheet);
    text_free(&table);
    free(guarded);
}

void fuzz_sheet(const Text *input)
{
    Text text = {0};
    Sheet sheet = {0};
    Error error = {0};
    utf8_add_valid(&text, input->data);
    HOLDS(accepted(sheet_read(text_string(&text), starts_with_id, NULL, &sheet, &error), &error) ||
          sheet.count);
    VEC_EACH(row, &sheet) {
        HOLDS(row == sheet.at || row->number > row[-1].number);
        VEC_EACH(cell, &row->cells)
            free(sheet_unguard(*cell));
    }
    check_as_cell(text_string(&text));
    sheet_free(&sheet);
    text_free(&text);
}

/* The input is also the query. */
void fuzz_corpus(const Text *input)
{
    Error error = {0};
    Library *library = library_new(&error);
    PassageList found = {0};
    const char *path = scratch_file(*input->data == '{' ? "corpus.jsonl" : "corpus.md", input);
    bool read = accepted(library_read(library, path, &error), &error);
    Corpus corpus = library_corpus(library);
    HOLDS(!read || corpus.search(corpus.context, input->data, MOST_ITEMS, &found, &error));
    HOLDS(found.count <= MOST_ITEMS);
    VEC_EACH(passage, &found)
        HOLDS(*passage->text && is_utf8(passage->text) && is_utf8(passage->source));
    passages_free(&found);
    library_free(library);
}
