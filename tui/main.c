#include "search/base/version.h"
#include "tui/output.h"
#include "tui/signals.h"
#include "tui/subcommands.h"

#include <fcntl.h>
#include <locale.h>
#include <unistd.h>

/* If one of the first three descriptors is closed, a session file must not take its place. */
static void fill_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
            _exit(ERROR_SYSTEM);
}

static int run(Invocation *invocation, Error *error)
{
    if (invocation->version) {
        puts("prism " PRISM_VERSION);
    } else if (invocation->help) {
        Text help = {0};
        flags_write_help(&help);
        fputs(text_string(&help), stdout);
        text_free(&help);
    } else {
        return invocation->subcommand->run(invocation, error);
    }
    return EXIT_DONE;
}

int main(int argc, char **argv)
{
    /* Only the character set: numbers are read and written the same way in every locale. */
    setlocale(LC_CTYPE, "");
    fill_standard_descriptors();

    Invocation invocation;
    Error error;
    int status =
        flags_parse(argc, argv, &invocation, &error) ? run(&invocation, &error) : EXIT_ON_ERROR;
    invocation_free(&invocation);
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    signals_die_if_asked();

    if (status != EXIT_ON_ERROR && written)
        return status;
    if (status != EXIT_ON_ERROR) {
        signals_die_if_unread();
        fail_system(&error, "cannot write to standard output; is its disk full?");
    }
    output_notice("%s", error.message);
    return (int)error.kind;
}
