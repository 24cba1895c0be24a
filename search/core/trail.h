/* What a tree was at some moment, as the difference from what it has become. A tree mostly grows,
 * so that is its size then, and the old value of each item that has been overwritten since. */
#pragma once

#include "search/base/map.h"
#include "search/core/tree.h"

#define OLD(Type)       \
    struct {            \
        uint32_t index; \
        Type was;       \
    }

typedef OLD(Node) OldNode;
typedef OLD(Note) OldNote;
typedef OLD(Figures) OldGiven;

typedef struct Trail {
    Tree was; /* of its arrays, only the counts hold */
    VEC(OldNode) nodes;
    VEC(OldNote) notes;
    VEC(OldGiven) givens;
    Map kept; /* which nodes are here */
} Trail;

Trail trail_begin(const Tree *tree);

/* Each comes before a change to that item. The tree's own `trail` takes note, if it has one. */
void trail_keep_node(const Tree *tree, NodeId id);
void trail_keep_note(const Tree *tree, uint32_t index);
void trail_keep_given(const Tree *tree, uint32_t index);

void trail_end(Trail *trail);

/* Takes a tree back to the trail's beginning, from any moment between then and its end. */
void trail_follow_back(const Trail *trail, Tree *tree);

void trail_free(Trail *trail);
