/* Whole text files, as people's editors save them. */
#pragma once

#include "search/base/error.h"
#include "search/base/text.h"

/* The most bytes in a file that is read whole. */
enum { DOCUMENT_LIMIT = 256 << 20 };

/* Reads `path`, or standard input for "-", as UTF-8 with LF line ends. UTF-16, Windows-1252, a
 * byte-order mark, CRLF and CR are all converted. */
bool textfile_read(const char *path, size_t limit, Text *text, Error *error);

/* Writes a file that does not exist yet, or is empty. */
bool textfile_write(const char *path, const Text *text, Error *error);

/* Writes a file whole or not at all, in place of any of that name. */
bool textfile_replace(const char *path, const Text *text, Error *error);

/* Ends the line at `*cursor` in place and moves to the next. Returns NULL after the last. */
char *textfile_next_line(char **cursor);
