/* Times one search by the wall clock: `engine PUZZLE METHOD NODES SEED [FILE]`, where FILE is the
 * session to record. It prints the nodes and the seconds, for engine.py. */
#include "tests/bench/sprint.h"

#include <stdio.h>

int main(int count, char **words)
{
    if (count < 5) {
        fputs("usage: engine PUZZLE METHOD NODES SEED [FILE]\n", stderr);
        return ERROR_INPUT;
    }
    Sprint sprint;
    sprint_begin(&sprint, (Course){words[1], words[2], words[3], words[4], words[5]});
    while (!sprint.stopped)
        sprint_receive(&sprint, NULL, NULL);
    double seconds = seconds_by(CLOCK_MONOTONIC) - sprint.began;
    printf("%zu %f\n", sprint_end(&sprint), seconds);
    return 0;
}
