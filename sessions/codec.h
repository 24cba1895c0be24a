/* Events as lines of JSON. */
#pragma once

#include "search/base/json.h"
#include "search/core/event.h"

/* Adds one line, with its newline. */
void codec_write(Text *lines, const Event *event);

/* The event's strings point into `json`. This checks its form; state_check() checks its sense. */
bool codec_read(const cJSON *json, Event *event, Error *error);
