/* A module: functions, and the types, constants and variables that they share. */
#ifndef PH_IR_MODULE_H
#define PH_IR_MODULE_H

#include "base/arena.h"
#include "base/table.h"
#include "base/vector.h"
#include "ir/value.h"

typedef PH_VECTOR(ph_value *) ph_values;

/* A place in the source program. Locations are interned. */
typedef struct ph_location {
    uint32_t line, scope; /* the target's own handles, or 0 */
    const struct ph_location *inlined_at;
} ph_location;

struct ph_module {
    ph_context *context;
    ph_arena arena;
    /* Working memory; whoever takes some gives it back. */
    ph_arena scratch;

    PH_VECTOR(ph_function *) functions;
    /* Variables that no function owns. */
    ph_values variables;

    const ph_type *void_type, *bool_type, *path_type;
    uint32_t type_count;
    ph_table numeric_types, pointer_types, constants, locations;

    /* What the target asks of the passes. */

    /* Control flow is nested, and must stay so: see ph_construct. */
    bool structured;
    uint32_t deepest_nesting;
    /* A loop that has no effect may be removed. */
    bool loops_terminate;
    /* Some variables have PH_EXACT: what is stored to them must not depend on other code. */
    bool has_invariant_outputs;
    /* Whether `choose` may be created for matrices, arrays and structs. */
    bool can_choose_aggregates;
    /* The address spaces of functions' variables, and of those that last for one run of an entry
     * point and are seen by nothing else. */
    uint32_t local_space, private_space;
    /* That of read-only buffers, which can be indexed as freely as a local variable. */
    uint32_t uniform_space;
    /* Operators that the target cannot write, and so no rewrite may create. */
    bool unavailable[PH_OP_COUNT];

    /* What the passes ask of the target. */

    bool drops_unused_globals;
};

ph_module *ph_new_module(ph_context *context);

/* A value that belongs to no function. */
ph_value *ph_new_global(ph_module *module, ph_op op, const ph_type *type);

/* Returns null if there is nothing to say. */
const ph_location *ph_intern_location(ph_module *module, ph_location location);

#endif
