#include "search/base/path.h"

#include "search/base/text.h"

#include <errno.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *home_folder(void)
{
    const char *home = getenv("HOME");
    if (home && *home)
        return home;
    const struct passwd *user = getpwuid(getuid());
    return user ? user->pw_dir : ".";
}

char *path_in(Place place, const char *name)
{
    static const struct {
        const char *variable, *under_home;
    } places[] = {
        [PLACE_CONFIG] = {"XDG_CONFIG_HOME", ".config"},
        [PLACE_DATA] = {"XDG_DATA_HOME", ".local/share"},
        [PLACE_STATE] = {"XDG_STATE_HOME", ".local/state"},
        [PLACE_CACHE] = {"XDG_CACHE_HOME", ".cache"},
    };
    const char *base = getenv(places[place].variable);
    if (base && *base == '/')
        return string_format("%s/prism/%s", base, name);
    return string_format("%s/%s/prism/%s", home_folder(), places[place].under_home, name);
}

bool path_make_parents(const char *path, Error *error)
{
    char *folder = alloc_string(path);
    bool ok = true;
    for (char *slash = folder; ok && *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (mkdir(folder, 0700) != 0 && errno != EEXIST)
            ok = fail_system(error, "cannot make the folder %s: %s", folder, strerror(errno));
        *slash = '/';
    }
    free(folder);
    return ok;
}

bool write_all(int fd, const char *bytes, size_t length)
{
    while (length) {
        ssize_t written = write(fd, bytes, length);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return false;
        bytes += written;
        length -= (size_t)written;
    }
    return true;
}

static char *if_program(char *path)
{
    struct stat about;
    if (stat(path, &about) == 0 && S_ISREG(about.st_mode) && access(path, X_OK) == 0)
        return path;
    free(path);
    return NULL;
}

char *path_find_program(const char *name)
{
    if (strchr(name, '/'))
        return if_program(alloc_string(name));
    char *found = NULL;
    for (const char *at = getenv("PATH"); at && *at && !found;) {
        int length = (int)strcspn(at, ":");
        if (length)
            found = if_program(string_format("%.*s/%s", length, at, name));
        at += length + (at[length] == ':');
    }
    return found;
}
