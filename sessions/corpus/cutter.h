/* Cuts prose into passages of about 300 to 700 bytes: at paragraphs, joining short ones within a
 * section, and cutting long ones between sentences. */
#pragma once

#include "search/core/corpus.h"

/* Adds the passages of `text`, which is used up. Their source is `name`, followed in Markdown by
 * the headings above them: "notes.md: Tides > Causes". */
void cutter_cut(char *text, const char *name, bool markdown, PassageList *passages);
