#include "search/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(Error *error, ErrorKind kind, const char *format, ...)
{
    Error made = {.kind = kind};
    va_list args;
    va_start(args, format);
    int length = vsnprintf(made.message, sizeof made.message, format, args);
    va_end(args);

    if (length >= (int)sizeof made.message) {
        char *cut = made.message + sizeof made.message - sizeof "...";
        while (cut > made.message && (*cut & 0xC0) == 0x80)
            cut--;
        memcpy(cut, "...", sizeof "...");
    }
    *error = made;
}
