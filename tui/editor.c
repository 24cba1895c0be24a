#include "tui/editor.h"

#include "search/base/path.h"
#include "sessions/bank/form.h"
#include "sessions/textfile.h"
#include "tui/output.h"
#include "tui/signals.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

const char *editor_name(void)
{
    const char *name = getenv("VISUAL");
    name = name && *name ? name : getenv("EDITOR");
    return name && *name ? name : NULL;
}

/* The name may carry arguments, as in "code --wait", so a shell reads it. */
static bool run_on(char *path, Error *error)
{
    char *script = string_format("%s \"$1\"", editor_name());
    posix_spawnattr_t attributes;
    sigset_t ignored;
    sigemptyset(&ignored);
    sigaddset(&ignored, SIGPIPE);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    pid_t child;
    int status = -1;
    if (!posix_spawn(&child, "/bin/sh", NULL, &attributes,
                     (char *[]){"sh", "-c", script, "sh", path, NULL}, environ))
        while (waitpid(child, &status, 0) < 0 && errno == EINTR)
            continue;
    posix_spawnattr_destroy(&attributes);
    free(script);
    /* A Ctrl-C in the editor was meant for the editor. */
    if (signals_take().only_interrupt)
        signals_forgive();
    return status == 0 || fail(error, "`%s` failed, so nothing was changed", editor_name());
}

bool editor_run(const char *initial, Text *edited, Error *error)
{
    const char *folder = getenv("TMPDIR");
    char *path = string_format("%s/prism-step-XXXXXX.txt", folder && *folder ? folder : "/tmp");
    int fd = mkstemps(path, (int)strlen(".txt"));
    bool ok = (fd >= 0 && write_all(fd, initial, strlen(initial)) &&
               write_all(fd, "\n", *initial != 0)) ||
              fail_system(error, "cannot write %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    ok = ok && run_on(path, error) && textfile_read(path, TEXT_LIMIT, edited, error);
    if (fd >= 0)
        unlink(path);
    free(path);
    text_trim(edited);
    return ok;
}

void editor_rescue(const Text *form, Error *error)
{
    char *name = string_format("drafts/entry-%jd-%d.txt", (intmax_t)time(NULL), getpid());
    char *path = path_in(PLACE_STATE, name);
    Error lesser;
    if (path_make_parents(path, &lesser) && textfile_write(path, form, &lesser))
        error_set(error, error->kind, "%s; what you typed is in %s", error->message, path);
    else
        output_notice("what you typed:\n%s", text_string(form));
    free(path);
    free(name);
}

bool editor_fill_form(const Card *card, Text *form, Error *error)
{
    Text shown = {0}, typed = {0};
    Card trial = card_copy(card);
    form_write(&shown, card);
    bool ok = false, again = true;
    for (; again && editor_run(shown.data, &typed, error); text_clear(&typed)) {
        text_clear(form);
        text_addf(form, "%s\n", text_string(&typed));
        ok = form_read(form->data, &trial, error);
        text_trim(&shown);
        again = !ok && isatty(STDIN_FILENO) && !string_equal(shown.data, typed.data);
        text_clear(&shown);
        if (again) /* in place of the first comment, so that the lines keep their numbers */
            text_addf(&shown, "# %s\n%s", error->message,
                      *form->data == '#' ? strchr(form->data, '\n') + 1 : form->data);
    }
    text_free(&typed);
    text_free(&shown);
    card_free(&trial);
    return ok;
}
