/* A search as one web page that needs no other file. Its sources are in render/web/. */
#pragma once

#include "search/core/history.h"

/* `state` is what `history` gave at some position, and the page's timeline ends there. */
void html_write(Text *text, const State *state, const History *history);
