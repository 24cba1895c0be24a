/* Reports on a search, as pages. Each comes in two sizes: BRIEF for a pane of the screen, and FULL
 * for the command of the same name. */
#pragma once

#include "render/page.h"
#include "render/sieve.h"

typedef enum { BRIEF, FULL } Size;

/* More than a pane can show, so a BRIEF list ends there. */
enum { BRIEF_ROWS = 40 };

/* report_node.c */
void report_node(Page *page, const State *state, NodeId id, bool raw, Size size);
void report_trajectory(Page *page, const State *state, NodeId id, bool raw, bool clipped);
void report_trajectory_step(Page *page, const State *state, NodeId id, bool raw, bool clipped);

/* Each scorer's opinion, and the memory entries that matched the node or were in its prompt. */
void report_influences(Page *page, const State *state, NodeId id);

/* report_compare.c: two columns within `width`. The two states may be one. */
void report_diff(Page *page, const State *const states[2], const NodeId ends[2], bool raw,
                 int width);
void report_comparison(Page *page, const State *const states[2], const char *const names[2],
                       int width);
size_t paths_shared(const State *const states[2], const NodeList paths[2]); /* the root counts */

/* report_why.c: the choice among a node and its siblings; for the root, among its children. BRIEF
 * lists at most `rows` of them. */
void report_why(Page *page, const State *state, NodeId id, Size size, int rows);
NodeId why_parent(const State *state, NodeId id);

/* report_memory.c: the entries that touched `cursor` come first, and are marked. */
void report_entries(Page *page, const State *state, Kind kind, NodeId cursor, Size size);
size_t entries_count(const State *state, Kind kind);
void report_memory(Page *page, const State *state);

/* report_annex.c. The first is a node's passages, and the checks of its answer. */
void report_annex(Page *page, const State *state, NodeId id, Size size);
void report_verdicts(Page *page, const State *state, Size size);
void report_debates(Page *page, const State *state, Size size); /* BRIEF is only the latest */
void report_prior(Page *page, const State *state, Size size);

/* report_search.c */
void report_answers(Page *page, const State *state, Size size);
void report_status(Page *page, const State *state, bool running, const char *session);
void report_outcome(Page *page, const State *state); /* one line: how it stands, and the answer */

/* A line on each thing that has been going wrong without stopping the search, if any has. */
void report_warnings(Page *page, const State *state);

void report_solution(Page *page, const State *state);

/* The whole tree, unfolded. It may be huge, so it goes straight to text. `sieve` may be NULL. */
void report_tree(Text *text, const State *state, const Sieve *sieve, bool ascii);

/* report_call.c: a request or a reply that was read back whole. */
void report_paper(Page *page, const State *state, const Event *paper);

/* Whether a call made, scored or expanded a node. */
bool call_concerns(const State *state, CallId call, NodeId id);
