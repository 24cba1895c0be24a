/* The report of an evaluation: as a page, as JSON and as HTML. */
#pragma once

#include "render/page.h"
#include "search/batch/eval/scoreboard.h"

void eval_page(Page *page, const Scoreboard *board);
void eval_html(Text *html, const Scoreboard *board);

/* {"summary": ...}, which the caller deletes. Scripts depend on its names. */
cJSON *eval_summary_json(const Scoreboard *board);

/* "wrong: 17, not 18". */
void eval_add_verdict(Text *text, const Outcome *outcome);

/* Those of the board with the worst first, in an array that the caller frees. */
const Outcome **eval_worst_first(const Scoreboard *board);
