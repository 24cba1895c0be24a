/* Someone else's search, as it appends lines of {"id", "parent", "text"} to a file or a pipe, with
 * optional `score`, `visits`, `value` and `answer`. The first with no parent is the problem. */
#pragma once

#include "search/base/error.h"
#include "search/core/graft.h"

typedef struct Follower Follower;

/* `path` may be "-". Returns NULL on failure. */
Follower *follower_open(const char *path, Error *error);
void follower_close(Follower *follower);

/* Readable when there may be more to read, and quiet otherwise; -1 once a pipe has ended. */
int follower_fd(const Follower *follower);

/* Adds the whole lines that have arrived, without waiting. A bad line is passed over: the rest are
 * still added, and the result is false, with the first such line named. */
bool follower_read(Follower *follower, GraftList *grafts, Error *error);

/* NULL until the root's line has been read. */
const char *follower_problem(const Follower *follower);
