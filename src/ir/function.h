/* Functions, their blocks, and the edits that passes make to them. */
#ifndef PH_IR_FUNCTION_H
#define PH_IR_FUNCTION_H

#include "ir/module.h"

/* What a block heads in structured control flow. A construct is left only through its merge block,
 * a break or continue of the innermost loop, a break of the innermost switch, or a return.
 *
 * Unreachable blocks do not exist, so `merge` and `continue_target` may be null. A loop without a
 * continue target runs once, as does a switch that ends in a jump: both are only something to
 * break out of. A loop that repeats starts at the top of its header, and its header is no merge
 * block or continue target; every other construct starts at its header's terminator. */
typedef enum { PH_PLAIN, PH_SELECTION, PH_SWITCH, PH_LOOP } ph_construct;

typedef enum {
    PH_HINT_NONE,
    PH_HINT_UNROLL,
    PH_HINT_FLATTEN,
    PH_HINT_DONT_FLATTEN,
    PH_HINT_OTHER, /* means something to the target alone */
} ph_hint;

typedef struct {
    uint8_t kind; /* a ph_construct */
    uint8_t hint;
    /* Where the input declared it. */
    ph_position origin;
    ph_block *merge, *continue_target;
} ph_header;

struct ph_block {
    /* Phis first, and a terminator last. */
    ph_value *first, *last;
    /* A block may be named more than once. */
    ph_block **successors;
    ph_block *few_successors[2]; /* where they are kept, unless there are more */
    uint32_t successor_count;
    ph_position origin;
    ph_header header;
    /* Below the function's `block_limit`, for side tables. With PH_CFG, its place in `blocks`. */
    uint32_t index;

    /* With PH_CFG. Each predecessor is named once, in the order of `blocks`. */
    uint32_t predecessor_count;
    ph_block **predecessors;
    ph_block *merge_of, *continue_of;
    uint32_t visit_stamp;

    /* With PH_DOMINATORS. The block dominates those at `tree_start` to `tree_end - 1` of the
     * function's `tree_order`. */
    uint32_t tree_start, tree_end;
    ph_block *dominator;

    /* With PH_CONSTRUCTS. A header is not inside its own construct here. */
    ph_block *parent;      /* the header of the innermost construct around it */
    ph_block *loop;        /* the same, among loops */
    ph_block *breakable;   /* the same, among loops and switches */
    bool in_continue;      /* part of the continue construct of any loop around it */
    bool in_loop_continue; /* part of that of `loop` */
    uint32_t nesting;      /* how many constructs are around it */
};

typedef PH_VECTOR(ph_block *) ph_blocks;

/* Facts about a function that are computed on demand: see ph_require(). */
typedef enum {
    /* `blocks` holds just the reachable blocks, in reverse postorder, with each construct in one
     * piece. Predecessors are known, and a phi's n-th value is for the n-th of them. */
    PH_CFG = 1 << 0,
    PH_DOMINATORS = 1 << 1,
    PH_CONSTRUCTS = 1 << 2,
    PH_USES = 1 << 3,
    PH_CONTROL_FLOW = PH_CFG | PH_DOMINATORS | PH_CONSTRUCTS,
} ph_analysis;

struct ph_function {
    ph_module *module;
    /* Blocks lie together, since many walks look at nothing else. */
    ph_arena arena, block_arena;
    const ph_type *return_type;
    ph_value **parameters;
    uint32_t parameter_count;
    /* Null if the body is elsewhere, or is left to the target. Variables are defined here. */
    ph_block *entry;
    /* Every block that was created and is not yet known to be unreachable. */
    ph_blocks blocks;
    /* With PH_DOMINATORS: a preorder of the dominator tree in which only back edges go back. */
    ph_blocks tree_order;
    ph_blocks predecessor_pool;
    uint32_t value_limit, block_limit; /* sizes for side tables */
    uint32_t visit_stamp;
    unsigned valid; /* ph_analysis bits */
    /* Some operand may refer to a replaced value. */
    bool has_forwards;

    uint32_t index; /* in the module's `functions` */
    ph_position origin;
    bool is_entry_point;
    bool is_exported; /* entry points, and whatever else may be called from outside */
    bool dont_inline;
    /* It holds something unfamiliar, so its instructions are not to be copied. */
    bool has_pins;
    bool has_new_parameters;
    bool is_removed;
    /* From ph_walk_call_graph(). The inliner keeps the count from falling below the truth. */
    bool is_recursive;
    uint32_t call_count;
};

/* Instructions lie in memory in nearly the order of their list. A walk over a function that is too
 * large for the cache would otherwise wait for each in turn. */
static inline bool ph_prefetch_near(const void *place, int direction)
{
    enum { DISTANCE = 2048, CACHE_LINE = 64 };
    uintptr_t ahead = (uintptr_t)place + (uintptr_t)((intptr_t)direction * DISTANCE);
    /* NOLINTBEGIN(performance-no-int-to-ptr): it may lie outside the arena, and is never read */
    __builtin_prefetch((const void *)ahead);
    __builtin_prefetch((const void *)(ahead + CACHE_LINE));
    /* NOLINTEND(performance-no-int-to-ptr) */
    return true;
}

#define PH_EACH_BLOCK(block, function)                                                             \
    for (ph_block * (block), **block##_at = (function)->blocks.items;                              \
         block##_at && block##_at != (function)->blocks.items + (function)->blocks.count &&        \
         ((block) = *block##_at) && ph_prefetch_near(block, 1);                                    \
         block##_at++)
#define PH_EACH_VALUE(value, block)                                                                \
    for (ph_value * (value) = (block)->first; (value) && ph_prefetch_near(value, 1);               \
         (value) = (value)->next)
/* These two let the body remove the value that it is given. */
#define PH_EACH_VALUE_SAFE(value, block)                                                           \
    for (ph_value * (value) = (block)->first, *value##_next;                                       \
         (value) && (value##_next = (value)->next, ph_prefetch_near(value, 1));                    \
         (value) = value##_next)
#define PH_EACH_VALUE_REVERSE(value, block)                                                        \
    for (ph_value * (value) = (block)->last, *value##_next;                                        \
         (value) && (value##_next = (value)->previous, ph_prefetch_near(value, -1));               \
         (value) = value##_next)
#define PH_EACH_PHI(phi, block)                                                                    \
    for (ph_value * (phi) = (block)->first, *phi##_next;                                           \
         (phi) && (phi)->op == PH_OP_PHI && (phi##_next = (phi)->next, true); (phi) = phi##_next)

ph_function *ph_new_function(ph_module *module, const ph_type *return_type);
/* Frees the body. Nothing may call the function any more. */
void ph_remove_function(ph_function *function);

/* This adds to `blocks`, so it must not be called inside PH_EACH_BLOCK. */
ph_block *ph_new_block(ph_function *function);

/* An instruction that is in no block yet. If `operands` is null, the caller fills them in. */
ph_value *ph_new_value(ph_function *function, ph_op op, const ph_type *type,
                       ph_value *const *operands, uint32_t count);
/* A phi at the start of a block, whose values and edges the caller fills in. */
ph_value *ph_new_phi(ph_function *function, ph_block *block, const ph_type *type, uint32_t count);
/* A variable of the function, at the start of its entry block. */
ph_value *ph_new_variable(ph_function *function, const ph_type *pointee);
/* A new instruction just before `place`, with its location. */
ph_value *ph_emit_before(ph_function *function, ph_value *place, ph_op op, const ph_type *type,
                         ph_value *const *operands, uint32_t count);

void ph_append_value(ph_block *block, ph_value *value);
void ph_prepend_value(ph_block *block, ph_value *value);
void ph_insert_before(ph_value *place, ph_value *value);
/* Takes an instruction out of its block. */
void ph_unlink(ph_value *value);

/* Changes an instruction in place. `operands` may be its own, and the detail is cleared. */
void ph_rewrite(ph_function *function, ph_value *value, ph_op op, ph_value *const *operands,
                uint32_t count);
/* Removes an instruction, and makes its users use `replacement` from their next ph_resolve() on. */
void ph_replace(ph_function *function, ph_value *value, ph_value *replacement);
/* Resolves every operand in the function, if any needs it. */
void ph_resolve_all(ph_function *function);
/* The same, after a walk in dominator order that has resolved all but what phis look ahead to. */
void ph_resolve_phis(ph_function *function);

/* An entry point that nothing calls. */
static inline bool ph_runs_once(const ph_function *function)
{
    return function->is_entry_point && function->call_count == 0;
}

static inline bool ph_repeats(const ph_block *block)
{
    return block->header.continue_target != NULL;
}

/* Whether a branch to the block leaves a construct. Needs PH_CFG. */
static inline bool ph_is_exit_target(const ph_block *block)
{
    return block->merge_of || block->continue_of;
}

/* Where a block's branch or switch goes when what it tests is this constant. */
ph_block *ph_selected_successor(const ph_block *block, const ph_value *constant);

/* The first instruction that is not a phi. */
ph_value *ph_first_after_phis(const ph_block *block);

#endif
