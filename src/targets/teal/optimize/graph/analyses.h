/* Making the graph, and finding out the facts that its structs have room for. */
#ifndef PH_TARGETS_TEAL_OPTIMIZE_GRAPH_ANALYSES_H
#define PH_TARGETS_TEAL_OPTIMIZE_GRAPH_ANALYSES_H

#include "targets/teal/assemble/assemble.h"
#include "targets/teal/optimize/graph/graph.h"

/* Makes the routines of the code that the program assembles to. A block that several share is
 * copied for each. */
void teal_lift(teal_graph *graph, const teal_assembly *assembly);

void teal_order(teal_graph *graph);
/* Includes teal_order(). */
void teal_survey(teal_graph *graph);
/* Returns the routine's blocks in a preorder of their tree, in which only back edges go back. */
teal_block **teal_find_dominators(teal_graph *graph, teal_routine *routine);

/* The heights of the stack on entry to a block, counted from where its routine's call left it. */
typedef struct {
    int32_t lowest, highest;
} teal_heights;

/* The highest, where a loop keeps adding values. */
enum { TEAL_ANY_HEIGHT = INT32_MAX / 2 };

/* Fills `heights` at the indices of the routine's blocks. Those that lie behind a call of a routine
 * that is not `is_known`, by its number, get a lowest above their highest. It may be null. */
void teal_find_heights(teal_graph *graph, const teal_routine *routine, const bool *is_known,
                       teal_heights *heights);
int32_t teal_height_change(const teal_step *steps, uint32_t count);

/* Says what each routine takes and gives. Closes an open end. */
void teal_find_signatures(teal_graph *graph);
/* In place of that, for a program whose stack cannot be followed. */
void teal_freeze_routines(teal_graph *graph);
/* Whether the stack stays within its limit, leaving aside what recursion and loops add. */
bool teal_stack_fits(teal_graph *graph);
void teal_find_open_ends(teal_graph *graph);
/* Marks the routines that call, or are called by, one whose stack has no bound. */
void teal_find_tight_routines(teal_graph *graph);

/* Rewrites frame slots as depths, and freezes each routine in which that cannot be done. */
void teal_remove_frames(teal_graph *graph);

#endif
