#pragma once

#include "search/core/trace.h"

/* The answer that a trace's file gives it, or else the one that its steps end in; or NULL. The
 * caller frees it. */
char *trace_answer(const Trace *trace);
