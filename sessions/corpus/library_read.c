/* From files and folders to passages. A source names a file only from the given path down, since it
 * is saved in sessions, which people share. */
#include "sessions/corpus/library.h"

#include "search/base/hash.h"
#include "search/base/map.h"
#include "search/base/words.h"
#include "sessions/corpus/cutter.h"
#include "sessions/import/rows.h"
#include "sessions/import/value.h"
#include "sessions/textfile.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { TITLE_BYTES = 120 };

typedef enum { FILE_OTHER, FILE_TEXT, FILE_MARKDOWN, FILE_JSON } FileType;

typedef struct {
    Library *library;
    size_t passages; /* met so far, even if the library had them */
    Map visited;     /* files and folders, to which links may lead again */
} Reader;

static FileType type_of(const char *name)
{
    static const struct {
        const char *ending;
        FileType type;
    } types[] = {
        {".txt", FILE_TEXT},  {".md", FILE_MARKDOWN}, {".markdown", FILE_MARKDOWN},
        {".json", FILE_JSON}, {".jsonl", FILE_JSON},
    };
    const char *ending = strrchr(name, '.');
    for (size_t i = 0; ending && i < COUNT_OF(types); i++)
        if (!strcasecmp(ending, types[i].ending))
            return types[i].type;
    return FILE_OTHER;
}

/* Only a title follows ": ", since an id is no word to be found by. */
static char *row_source(const Row *row, const char *name)
{
    char *title = value_text(value_at(row->json, "title"));
    char *label = title ? title : value_id(row->json);
    if (!label)
        return string_format("%s:%ld", name, row->line);
    Text source = {0};
    text_addf(&source, "%s%s", name, title ? ": " : " #");
    words_add_line(&source, label, TITLE_BYTES);
    free(label);
    return text_take(&source);
}

/* NULL if it has none. Tables export an empty cell as null, so that is taken for blank. */
static const char *row_text(const cJSON *row)
{
    const char *const *fields = NAMES("text", "contents", "content", "passage", "body");
    const cJSON *text = cJSON_IsString(row) ? row : value_first(row, fields);
    for (; !text && *fields; fields++)
        if (value_at(row, *fields))
            return "";
    return cJSON_GetStringValue(text);
}

static bool take_row(const Row *row, const char *path, const char *name, PassageList *passages,
                     Error *error)
{
    const char *text = row_text(row->json);
    if (!text)
        return fail(error,
                    "%s:%ld: this row has no passage; expected a string in `text`, `contents`, "
                    "`content`, `passage` or `body`",
                    path, row->line);
    if (strlen(text) > TEXT_LIMIT)
        return fail(error, "%s:%ld: this passage is longer than the limit of %d MiB; cut it up",
                    path, row->line, TEXT_LIMIT >> 20);
    if (*string_skip_space(text))
        VEC_PUSH(passages, (Passage){row_source(row, name), alloc_string(text)});
    return true;
}

static bool take_rows(const char *text, const char *path, const char *name, PassageList *passages,
                      Error *error)
{
    Rows rows = {0};
    bool ok = rows_parse(text, path, 1, &rows, error);
    VEC_EACH(row, &rows)
        ok = ok && take_row(row, path, name, passages, error);
    rows_free(&rows);
    return ok;
}

static bool read_file(Reader *reader, const char *path, const char *name, Error *error)
{
    Text file = {0};
    PassageList passages = {0};
    FileType type = type_of(name);
    bool ok = textfile_read(path, DOCUMENT_LIMIT, &file, error);
    const char *text = text_string(&file);
    if (ok && (type == FILE_JSON || (type != FILE_MARKDOWN && rows_look_like_json(path, text))))
        ok = take_rows(text, path, name, &passages, error);
    else if (ok && file.length)
        cutter_cut(file.data, name, type == FILE_MARKDOWN, &passages);
    text_free(&file);
    VEC_EACH(passage, &passages)
        ok = ok && library_add(reader->library, passage->source, passage->text, error);
    reader->passages += passages.count;
    passages_free(&passages);
    return ok;
}

static bool is_new(Reader *reader, const struct stat *status)
{
    uint64_t key = hash_mix(hash_mix(0, status->st_dev), status->st_ino);
    bool seen = map_get(&reader->visited, key);
    map_put(&reader->visited, key, true);
    return !seen;
}

static bool visit(Reader *reader, FTS *walk, FTSENT *entry, const char *folder, Error *error)
{
    int type = entry->fts_info;
    bool hidden = entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.';
    if (hidden || (type == FTS_D && !is_new(reader, entry->fts_statp))) {
        fts_set(walk, entry, FTS_SKIP);
        return true;
    }
    bool wanted = type_of(entry->fts_name) != FILE_OTHER;
    bool lost = type == FTS_NS || type == FTS_SLNONE;
    if (type == FTS_DNR || type == FTS_ERR || (lost && wanted))
        return fail(error, "cannot read %s: %s", entry->fts_path,
                    strerror(entry->fts_errno ? entry->fts_errno : ENOENT));
    if (type != FTS_F || !wanted || !is_new(reader, entry->fts_statp))
        return true;
    const char *below = entry->fts_path + strlen(folder);
    return read_file(reader, entry->fts_path, below + strspn(below, "/"), error);
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool read_folder(Reader *reader, const char *folder, Error *error)
{
    char *roots[] = {(char *)folder, NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    if (!walk)
        return fail(error, "cannot read %s: %s", folder, strerror(errno));
    bool ok = true;
    for (FTSENT *entry; ok && (entry = fts_read(walk));)
        ok = visit(reader, walk, entry, folder, error);
    fts_close(walk);
    map_free(&reader->visited);
    return ok && (reader->passages ||
                  fail(error, "%s holds no passages in .txt, .md, .markdown, .jsonl or .json files",
                       folder));
}

bool library_read(Library *library, const char *path, Error *error)
{
    Reader reader = {library};
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return read_folder(&reader, path, error);
    const char *slash = strrchr(path, '/');
    return read_file(&reader, path, slash ? slash + 1 : path, error) &&
           (reader.passages || fail(error, "%s holds no passages", path));
}
