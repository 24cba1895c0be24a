#include "sessions/folder.h"

#include "search/base/path.h"
#include "search/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum { STEM_BYTES = 48 };

static void add_stem(Text *stem, const char *problem)
{
    char stamp[32];
    struct tm local;
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S-", localtime_r(&now, &local));
    text_addf(stem, "sessions/%s", stamp);
    for (; *problem && stem->length < STEM_BYTES; problem++) {
        if (is_letter(*problem) || is_digit(*problem))
            text_add_char(stem, to_lower(*problem));
        else if (!string_ends(stem->data, "-"))
            text_add_char(stem, '-');
    }
    text_truncate(stem, stem->length - string_ends(stem->data, "-"));
}

int folder_create(const char *problem, char **path, Error *error)
{
    Text stem = {0};
    add_stem(&stem, problem);
    char *base = path_in(PLACE_STATE, stem.data);
    text_free(&stem);

    int fd = -1;
    bool again = path_make_parents(base, error);
    for (int copy = 1; again; copy++) {
        free(*path);
        *path =
            copy > 1 ? string_format("%s.%d.jsonl", base, copy) : string_format("%s.jsonl", base);
        fd = open(*path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        again = fd < 0 && errno == EEXIST;
        if (fd < 0)
            fail_system(error, "cannot write %s: %s", *path, strerror(errno));
    }
    free(base);
    if (fd < 0)
        fail_system(error,
                    "%s; record elsewhere with --session FILE, or not at all with "
                    "--no-session",
                    error->message);
    return fd;
}

static int compare_saved(const void *left, const void *right)
{
    const Saved *a = left, *b = right;
    if (a->changed.tv_sec != b->changed.tv_sec)
        return a->changed.tv_sec > b->changed.tv_sec ? -1 : 1;
    if (a->changed.tv_nsec != b->changed.tv_nsec)
        return a->changed.tv_nsec > b->changed.tv_nsec ? -1 : 1;
    return strcmp(b->path, a->path);
}

SavedList folder_list_at(const char *folder)
{
    SavedList list = {0};
    DIR *entries = opendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        struct stat status;
        if (string_ends(entry->d_name, ".jsonl") &&
            fstatat(dirfd(entries), entry->d_name, &status, 0) == 0 && S_ISREG(status.st_mode) &&
            status.st_size)
            VEC_PUSH(&list, (Saved){string_format("%s/%s", folder, entry->d_name), status.st_mtim,
                                    status.st_size});
    }
    if (entries)
        closedir(entries);
    if (list.count)
        qsort(list.at, list.count, sizeof *list.at, compare_saved);
    return list;
}

SavedList folder_list(void)
{
    char *folder = path_in(PLACE_STATE, "sessions");
    SavedList list = folder_list_at(folder);
    free(folder);
    return list;
}

void saved_list_free(SavedList *list)
{
    VEC_EACH(saved, list)
        free(saved->path);
    VEC_FREE(list);
}
