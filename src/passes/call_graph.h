/* Which functions call which. */
#ifndef PH_PASSES_CALL_GRAPH_H
#define PH_PASSES_CALL_GRAPH_H

#include "ir/function.h"

typedef struct {
    ph_function **items;
    uint32_t count;
} ph_function_order;

/* Lists the functions that can run, callees first, in the module's scratch arena. Sets every
 * function's `call_count`, and `is_recursive` on at least one function of each cycle. */
ph_function_order ph_walk_call_graph(ph_module *module);

#endif
