/* Where the panes go.
 *
 *        wide                          narrow
 *   status                        status
 *   outline     | step            outline
 *               | why             one pane, chosen by Tab
 *   trajectory  | heuristics      heuristics | fallacies
 *   events      | fallacies       hints
 *               | answers         message
 *   hints, message
 */
#pragma once

#include "render/grid.h"
#include "render/view.h"

/* Each pane has a rule, with its title, on the row above it. One of no height is not shown. */
typedef struct {
    Rect outline, tabs[TAB_COUNT], memories[KIND_COUNT];
    Rect chart;  /* a world: in the step's place, or if narrow, beside the outline */
    int divider; /* the column between the two sides; 0 if there is one side */
} Layout;

Layout layout_of(const View *view);

/* The row under all that the view draws: a lesson's band comes between there and the footer. */
int layout_bottom(const View *view);

/* Whether the panes share one place, so that Tab goes between them. */
bool layout_has_tabs(const View *view);
