/* The folder of --out.
 *
 *   settings.json   all that the replies depend on; a run with other settings is refused
 *   replies.jsonl   each reply, added as it comes
 *   results.jsonl   what --json prints, written afresh by each run
 *
 * To resume is simply to audit again, with the replies at hand. So a trace that was half done
 * loses nothing, and a later run may take more of the file, or another threshold. */
#include "tui/audit/audit.h"

#include "search/base/map.h"
#include "search/base/path.h"
#include "sessions/lines.h"
#include "sessions/textfile.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

struct AuditFolder {
    char *settings_path, *replies_path, *results_path;
    int replies, results;
    VEC(int64_t) offsets; /* of the replies of earlier runs */
    Map places;           /* from a key to its place among those, from 1 */
    Error trouble;
};

static bool append(int fd, const char *path, const cJSON *json, Error *error)
{
    return json_write_line(fd, json) ||
           fail_system(error, "cannot write %s: %s", path, strerror(errno));
}

static bool keep(void *context, uint64_t key, const ChatReply *reply, Error *error)
{
    const AuditFolder *folder = context;
    cJSON *json = cJSON_CreateObject();
    char *digits = string_format("%016" PRIx64, key);
    json_add_string(json, "key", digits);
    json_add_string(json, "content", text_string(&reply->content));
    json_add_string(json, "reasoning", reply->reasoning.data);
    cJSON_AddBoolToObject(json, "truncated", reply->outcome == CHAT_TRUNCATED);
    json_add_integer(json, "tokens", reply->completion_tokens);
    cJSON *odds = cJSON_AddObjectToObject(json, "odds"),
          *rows = cJSON_AddArrayToObject(json, "rows");
    VEC_EACH(alternative, &reply->alternatives)
        cJSON_AddNumberToObject(odds, alternative->token, alternative->probability);
    VEC_EACH(row, &reply->rows)
        cJSON_AddItemToArray(rows, cJSON_CreateDoubleArray(row->values, COUNT_OF(row->values)));
    bool ok = append(folder->replies, folder->replies_path, json, error);
    cJSON_Delete(json);
    free(digits);
    return ok;
}

static void decode(const cJSON *json, ChatReply *reply)
{
    const char *reasoning = json_string(json, "reasoning");
    const cJSON *item, *odds = json_member(json, "odds"), *rows = json_member(json, "rows");
    text_add(&reply->content, json_string(json, "content"));
    text_add(&reply->reasoning, reasoning ? reasoning : "");
    reply->outcome = cJSON_IsTrue(json_member(json, "truncated")) ? CHAT_TRUNCATED : CHAT_STOPPED;
    reply->completion_tokens = MIN_OF(MAX_OF(json_integer(json, "tokens", 0), 0), INT32_MAX);
    cJSON_ArrayForEach(item, odds)
        if (item->string && item->valuedouble >= 0 && item->valuedouble <= 1)
            VEC_PUSH(&reply->alternatives,
                     (ChatAlternative){alloc_string(item->string), item->valuedouble});
    cJSON_ArrayForEach(item, rows)
        VEC_PUSH(&reply->rows, (ChatRow){{cJSON_GetNumberValue(cJSON_GetArrayItem(item, 0)),
                                          cJSON_GetNumberValue(cJSON_GetArrayItem(item, 1))}});
}

/* The line that was just read, or NULL if it is no reply. */
static cJSON *parse_reply(const Lines *lines)
{
    Error ignored;
    cJSON *json = json_parse(text_string(&lines->line), lines->line.length, &ignored);
    if (json_string(json, "key") && json_string(json, "content"))
        return json;
    cJSON_Delete(json);
    return NULL;
}

static bool recall(void *context, uint64_t key, ChatReply *reply)
{
    const AuditFolder *folder = context;
    uint32_t place = map_get(&folder->places, key);
    if (!place)
        return false;
    Lines lines = {folder->replies, folder->offsets.at[place - 1]};
    Error ignored;
    cJSON *json = lines_next(&lines, &ignored) == LINE_READ ? parse_reply(&lines) : NULL;
    bool found = json != NULL;
    if (found)
        decode(json, reply);
    cJSON_Delete(json);
    lines_free(&lines);
    return found;
}

static bool index_reply(AuditFolder *folder, const Lines *lines, Error *error)
{
    cJSON *json = parse_reply(lines);
    if (!json)
        return fail(error, "%s:%ld: expected a reply; delete that line, and its call is made again",
                    folder->replies_path, lines->number);
    VEC_PUSH(&folder->offsets, lines->offset);
    map_put(&folder->places, strtoull(json_string(json, "key"), NULL, 16),
            (uint32_t)folder->offsets.count);
    cJSON_Delete(json);
    return true;
}

/* A last line that a kill left unfinished is dropped. */
static bool index_replies(AuditFolder *folder, Error *error)
{
    Lines lines = {folder->replies};
    LineResult result;
    while ((result = lines_next(&lines, error)) == LINE_READ && index_reply(folder, &lines, error))
        continue;
    bool ok = result == LINE_END || result == LINE_TORN;
    if (result == LINE_TORN && ftruncate(folder->replies, lines.offset) != 0)
        ok = fail_system(error, "cannot mend %s: %s", folder->replies_path, strerror(errno));
    lines_free(&lines);
    return ok;
}

static bool compare_settings(const char *path, const cJSON *old, const cJSON *settings,
                             Error *error)
{
    const cJSON *setting;
    if (!json_string(old, settings->child->string))
        return fail(error, "%s was not made by an audit; name another folder", path);
    cJSON_ArrayForEach(setting, settings) {
        const char *was = json_string(old, setting->string);
        if (!string_equal(was, setting->valuestring))
            return fail(error,
                        "%s was made with other settings: %s was %s, and is now %s; name another "
                        "folder",
                        path, setting->string, was ? was : "not set", setting->valuestring);
    }
    return true;
}

static bool settle(const AuditFolder *folder, const char *path, const cJSON *settings, Error *error)
{
    Text text = {0};
    bool ok;
    if (access(folder->settings_path, F_OK) == 0) {
        ok = textfile_read(folder->settings_path, TEXT_LIMIT, &text, error);
        cJSON *old = ok ? json_parse(text_string(&text), text.length, error) : NULL;
        ok = ok && compare_settings(path, old, settings, error);
        cJSON_Delete(old);
    } else if (access(folder->results_path, F_OK) == 0 || access(folder->replies_path, F_OK) == 0) {
        ok = compare_settings(path, NULL, settings, error);
    } else {
        json_print(&text, settings);
        text_add_char(&text, '\n');
        ok = path_make_parents(folder->settings_path, error) &&
             textfile_write(folder->settings_path, &text, error);
    }
    text_free(&text);
    return ok;
}

static bool open_file(int *fd, const char *path, int flags, Error *error)
{
    *fd = open(path, flags | O_CREAT | O_CLOEXEC, 0600);
    return *fd >= 0 || fail_system(error, "cannot open %s: %s", path, strerror(errno));
}

AuditFolder *audit_folder_open(const char *path, const cJSON *settings, Error *error)
{
    AuditFolder *folder = NEW(AuditFolder);
    *folder = (AuditFolder){string_format("%s/settings.json", path),
                            string_format("%s/replies.jsonl", path),
                            string_format("%s/results.jsonl", path), -1, -1};
    if (settle(folder, path, settings, error) &&
        open_file(&folder->replies, folder->replies_path, O_RDWR | O_APPEND, error) &&
        (flock(folder->replies, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
         fail(error, "another audit is using %s; wait for it, or name another folder", path)) &&
        index_replies(folder, error) &&
        open_file(&folder->results, folder->results_path, O_WRONLY | O_TRUNC, error))
        return folder;
    audit_folder_close(folder, error);
    return NULL;
}

Archive audit_folder_archive(AuditFolder *folder)
{
    return (Archive){recall, keep, folder};
}

void audit_folder_add_result(AuditFolder *folder, const cJSON *result)
{
    if (!folder->trouble.kind)
        append(folder->results, folder->results_path, result, &folder->trouble);
}

bool audit_folder_close(AuditFolder *folder, Error *error)
{
    bool ok = !folder->trouble.kind;
    if (!ok)
        *error = folder->trouble;
    if (folder->replies >= 0)
        close(folder->replies);
    if (folder->results >= 0)
        close(folder->results);
    free(folder->settings_path);
    free(folder->replies_path);
    free(folder->results_path);
    VEC_FREE(&folder->offsets);
    map_free(&folder->places);
    free(folder);
    return ok;
}
