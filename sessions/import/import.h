/* Other tools' traces and trees. A file is a list of items: one for each solution or tree.
 * The format is told from the contents, and what the file does not say is left unknown. */
#pragma once

#include "search/base/json.h"
#include "search/core/graft.h"
#include "search/core/trace.h"

typedef struct Import Import;

typedef struct {
    const char *id; /* the file's own if it has one, and else its row's position from 0 */
    const char *problem;
    const char *gold;    /* or NULL */
    const char *summary; /* for a list: "5 steps, step 3 wrong", "143 nodes" */
    const cJSON *row;    /* as it was in the file, for --where; NULL for plain text */
    const Trace *trace;  /* NULL for a tree */
    bool sequel;         /* it is part of an earlier item's import_tree() */
} Item;

/* `path` may be a file, a folder or "-". `fields` is NULL, or the file's names for ours, as in
 * "problem=query,steps=chain,gold=target". Returns NULL with the line and what was expected. */
Import *import_read(const char *path, const char *fields, Error *error);
void import_free(Import *import);

const char *import_format(const Import *import); /* "ProcessBench traces", "an rStar run" */
size_t import_count(const Import *import);       /* at least 1 */
const Item *import_item(const Import *import, size_t index);

/* Whether all its items are about one problem, so that there is nothing to choose. */
bool import_has_one_problem(const Import *import);

/* The item with that id or, failing that, the first of the row at that position. */
bool import_find(const Import *import, const char *name, size_t *index, Error *error);

/* The tree of an item's problem: its own, or all the file's solutions to that problem, merged where
 * they start alike. Returns the id of the item's first wrong step if one is labelled, or else of
 * its last step; for a tree, GRAFT_ROOT. */
uint64_t import_tree(const Import *import, size_t index, GraftList *grafts);
