/* Printing, when there is no screen. Results go to standard output, and errors and progress to
 * standard error. All of it is sanitised. */
#pragma once

#include "render/page.h"
#include "search/base/json.h"

#include <stdio.h>

void output_page(FILE *stream, const Page *page, bool ascii);
PRINTF_LIKE(1) void output_line(const char *format, ...);
void output_json(const cJSON *json);

/* "prism: " and a line, on standard error. */
PRINTF_LIKE(1) void output_notice(const char *format, ...);

/* Progress. On a terminal it is one line that changes; elsewhere, a line for each `what`. */
typedef struct {
    char *what;
    int64_t since;
    int64_t logged; /* by meter_log() */
} Meter;

PRINTF_LIKE(3) void meter_show(Meter *meter, const char *what, const char *format, ...);

/* For a long run: where that line cannot be redrawn, it is printed every `log_ms`. */
void meter_log(Meter *meter, const char *what, const char *line, int64_t log_ms);

int meter_seconds(const Meter *meter);
void meter_hide(const Meter *meter); /* until it is next shown, so that something can be printed */
void meter_end(Meter *meter);
