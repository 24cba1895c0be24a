#include "search/answers/functions.h"

#include <math.h>

/* What is left of sin(pi) in floating point is less than this. */
static const double RESIDUE = 1e-14;

static double complex cleaned(double complex value)
{
    return cabs(value) < RESIDUE ? 0 : value;
}

static double complex sine(double complex x)
{
    return cleaned(csin(x));
}

static double complex cosine(double complex x)
{
    return cleaned(ccos(x));
}

static double complex one(double complex x)
{
    (void)x;
    return 1;
}

static double complex log_of_ten(double complex x)
{
    (void)x;
    return M_LN10;
}

/* Each function is a quotient of two others. */
static const struct {
    const char *names;
    double complex (*top)(double complex), (*bottom)(double complex);
} FUNCTIONS[] = {
    {"\\sin sin", sine, one},        {"\\cos cos", cosine, one},
    {"\\tan tan", sine, cosine},     {"\\cot cot", cosine, sine},
    {"\\sec", one, cosine},          {"\\csc csc", one, sine},
    {"\\arcsin arcsin", casin, one}, {"\\arccos arccos", cacos, one},
    {"\\arctan arctan", catan, one}, {"\\ln ln", clog, one},
    {"\\log log", clog, log_of_ten}, {"\\exp exp", cexp, one},
};

Number function_apply(const Token *name, Number argument)
{
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++)
        if (token_among(name, FUNCTIONS[i].names))
            return number_inexact(FUNCTIONS[i].top(argument.near) /
                                  FUNCTIONS[i].bottom(argument.near));
    return number_undefined();
}
