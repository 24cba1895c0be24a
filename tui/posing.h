/* From the command line to a problem in a domain, and the passages that go with it. */
#pragma once

#include "sessions/corpus/library.h"
#include "sessions/problem.h"
#include "tui/flags.h"

/* Hard enough that both memories fill, and easy enough to watch to its end. */
#define FIRST_PUZZLE "4 7 9 11 = 24"

const Domain *posing_domain(const Invocation *invocation, const Problem *problem, Error *error);

/* Reads the problem, and leaves it as its domain poses it. Returns the domain, or NULL. */
const Domain *posing_read(const Invocation *invocation, Problem *problem, Error *error);

/* Indexes a problem's evidence and the corpus at `path`, which may be NULL. `*library` stays NULL
 * if there is neither. Free it even on failure. */
bool posing_index(const PassageList *evidence, const char *path, Library **library, Error *error);

/* The evidence that a session recorded with its problem. Free only the list: the text is lent. */
PassageList posing_evidence(const State *state);

bool posing_used_corpus(const State *state); /* it has a passage that is not of that evidence */
