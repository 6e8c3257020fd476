/* Local variables, cut up as far as the code that uses them does.
 *
 * Each variable is a tree with a node for each constant path that some pointer takes into it, so a
 * huge array of which one element is used has two nodes. A node that is indexed dynamically, or
 * whose address escapes, stays in memory with all below it. Vectors are leaves. */
#ifndef PH_PASSES_SSA_PARTS_H
#define PH_PASSES_SSA_PARTS_H

#include "ir/function.h"

enum { PH_DEEPEST_PART = 32 };

typedef struct ph_block_list {
    ph_block *block;
    struct ph_block_list *next;
} ph_block_list;

/* The loads and stores of a whole part. */
typedef struct {
    /* The first of them in `tree_order`, counted from 1; 0 if there are none. */
    uint32_t first_serial;
    bool first_overwrites;
    bool is_loaded;
    ph_block *first_block, *last_block;
    uint32_t latest_load; /* the highest index of a block with a load */
} ph_accesses;

typedef struct ph_part {
    const ph_type *type;
    struct ph_part *root, *parent, *first_child, *next_sibling;
    uint32_t index_in_parent, child_count, depth;
    ph_value *variable; /* of a root, or the new one of a part that stays in memory */

    ph_accesses accesses;
    ph_block_list *stored_in;
    /* For the cost: how often all of the part must be taken apart or put together. */
    uint32_t whole_moves, stores_at_last_load;
    uint32_t store_count, access_count; /* of a root and all below it */

    bool in_memory;
    bool has_memory_below;
    bool is_needed; /* something may read it */

    /* While renaming. `base` is the part's value but for its children; `whole` is its value with
     * them, if that has been put together since they changed. */
    ph_value *base, *whole;
    const ph_value *declaration; /* of a root, for debug information */
} ph_part;

typedef struct ph_pending_phi {
    ph_part *part;
    ph_value *phi;
    struct ph_pending_phi *next;
} ph_pending_phi;

typedef struct {
    ph_function *function;
    /* For each pointer into a variable, the deepest part that it is in. */
    ph_part **part_of;
    uint32_t value_limit;
    ph_part **roots;
    uint32_t root_count;
    /* For each block. */
    ph_pending_phi **phis;
} ph_promotion;

static inline ph_part *ph_part_behind(const ph_promotion *promotion, const ph_value *pointer)
{
    return pointer->index < promotion->value_limit ? promotion->part_of[pointer->index] : NULL;
}

/* How many of the pointer's indices go on into its part. */
static inline uint32_t ph_indices_inside(const ph_value *pointer, const ph_part *part)
{
    return pointer->op == PH_OP_ACCESS ? pointer->count - 1 - part->depth : 0;
}

/* Whether the part has a `base`, which it lacks if its children are all of it. */
static inline bool ph_has_base(const ph_part *part)
{
    return part->child_count == 0 || part->child_count < part->type->count ||
           part->child_count > PH_MOST_OPERANDS;
}

/* The three steps. The first returns whether it changed any instruction. */
bool ph_find_parts(ph_promotion *promotion, bool split_aggregates);
void ph_place_phis(ph_promotion *promotion);
void ph_rename_parts(ph_promotion *promotion);

#endif
