#include "render/eval/parts.h"

#include <math.h>

static double most_of(const Scoreboard *board, Effort effort)
{
    double most = 0;
    VEC_EACH(standing, &board->standings)
        most = fmax(most, standing->means[effort]);
    return most;
}

/* Searches with no model cost only rollouts. */
Axis axis_of(const Scoreboard *board)
{
    static const double round_steps[] = {1, 2, 3, 4, 5, 6, 8, 10};
    Axis axis = most_of(board, EFFORT_COMPLETION) > 0
                    ? (Axis){EFFORT_COMPLETION, "generated tokens"}
                    : (Axis){EFFORT_ROLLOUTS, "rollouts"};
    double least = fmax(most_of(board, axis.effort) / AXIS_TICKS, 1);
    for (size_t i = 0; i < COUNT_OF(round_steps) && axis.step < least; i++)
        axis.step = round_steps[i] * pow(10, floor(log10(least)));
    return axis;
}

double axis_place(Axis axis, const Standing *standing)
{
    return fmin(standing->means[axis.effort] / (axis.step * AXIS_TICKS), 1);
}
