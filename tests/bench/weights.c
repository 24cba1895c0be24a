/* Trains Countdown's scorer, and writes its weights as a header. */
#include "search/base/path.h"
#include "search/train/countdown/stages.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { HELD_OUT_PUZZLES = 300 };

static bool replace(const char *path, const Text *text, Error *error)
{
    char *draft = string_format("%s.%d", path, (int)getpid());
    int fd = open(draft, O_WRONLY | O_CREAT | O_EXCL, 0666);
    bool ok = (fd >= 0 && write_all(fd, text->data, text->length) && !fsync(fd) &&
               !rename(draft, path)) ||
              fail_system(error, "cannot write %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    if (fd >= 0 && !ok)
        unlink(draft);
    free(draft);
    return ok;
}

static void print_row(const char *stage, Accuracy accuracy)
{
    printf("%-20s %5.1f%% %6.1f%%\n", stage, 100 * accuracy.pairs, 100 * accuracy.grades);
}

static bool train(const char *path, Error *error)
{
    Schooling schooling;
    if (!stages_run(&schooling, HELD_OUT_PUZZLES, error))
        return false;
    printf("%zu pairs to train on, and %zu held out\n", schooling.pairs, schooling.held_out_pairs);
    printf("%-20s %6s %7s\n", "held-out accuracy", "pairs", "classes");
    print_row("untrained", schooling.untrained);
    print_row("after DPO", schooling.preferred);
    print_row("after cross-entropy", schooling.classified);

    Text header = {0};
    stages_add_header(&header, &schooling.weights);
    bool ok = replace(path, &header, error);
    text_free(&header);
    return ok;
}

int main(int count, char **arguments)
{
    Error error;
    if (count == 2 ? train(arguments[1], &error) : fail(&error, "usage: weights HEADER"))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return (int)error.kind;
}
