/* Whether two parts of answers are the same, where neither holds a list. */
#pragma once

#include "search/answers/number.h"
#include "search/answers/token.h"

/* A part of an answer. One with a plus-minus stands for two, one of each sign. */
typedef struct {
    Span span;
    int sign;
} Part;

/* Numbers or expressions, with or without units. */
bool same_quantity(Part a, Part b);

/* Equations, each with one equals sign, of which one is a multiple of the other. */
bool same_equation(Part a, Part b);

/* Ranges of numbers, each an interval or an inequality in one variable. */
bool same_range(Part a, Part b);
