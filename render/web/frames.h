/* The web page's timeline. The history is replayed here, and the page is told only what changed,
 * so that it knows none of the search's rules. There is a frame for the start, and for the end of
 * each rollout and each edit:
 *
 *   rollout   the one that ended; or
 *   edit      the user's command, with `verb` edit, undo or redo
 *   notes     how many notes there were
 *   best      the node at the end of the best line
 *   nodes     [id, N, Q, PRM, mark, pruned, closure] for each that is new or changed
 *   entries   [id, live, hits, prompts] likewise
 *   answers   the tally, if it changed
 *   marks     [type, node] for each since the frame before
 */
#pragma once

#include "search/core/history.h"

/* Adds a JSON array of frames, the last of which shows `state`. */
void frames_write(Text *text, const State *state, const History *history);
