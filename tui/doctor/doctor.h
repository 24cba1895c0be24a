/* What the files of `prism doctor` share. */
#pragma once

#include "search/core/options.h"
#include "tui/preferences.h"

typedef struct {
    bool json;
    ErrorKind fault; /* the worst so far */
} Doctor;

/* Prints the outcome of one check. */
PRINTF_LIKE(4)
void doctor_report(Doctor *doctor, const char *check, ErrorKind fault, const char *format, ...);

/* models.c */
void doctor_check_models(Doctor *doctor, const Preferences *preferences, const Options *options);
