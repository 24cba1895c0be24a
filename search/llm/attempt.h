/* One exchange of a transfer: sending it, reading what comes back, and judging that.
 * libcurl's callbacks only gather bytes. Listeners are called afterwards, from here, which is why
 * they are free to send and cancel. */
#pragma once

#include "search/llm/transfer.h"

/* Does whatever is due, and reads whatever has arrived. */
void attempt_advance(Transfer *transfer);
