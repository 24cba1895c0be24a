/* The weights of Countdown's scorer. `make weights` writes this file. */
#pragma once

#include "search/domains/countdown/ordinal.h"

/* clang-format off */
static const Weights trained_weights = {
    .features = {
         0.99, /* makes a factor of the target */
         0.35, /* keeps a factor of the target */
         0.50, /* makes a multiple of the target */
         1.42, /* comes near the target */
        -1.76, /* makes a fraction */
        -3.06, /* keeps a fraction */
        -1.42, /* makes zero */
        -0.87, /* goes far past the target */
        -1.76, /* leaves too little to reach the target */
         0.59, /* sets up a product near the target */
    },
    .progress = 9.74,
    .cuts = {0.33, 4.21, 5.08, 9.71},
};
/* clang-format on */
