/* A new version of a loop nest. A strategy edits copies of the nest's blocks and adds code to its
 * edges, with virtual registers. The draft is then laid out, rid of what has become dead, given
 * real registers and priced; only then is it put in the function, or dropped. */
#ifndef PH_TARGETS_RISCV_ADDRESSES_DRAFT_H
#define PH_TARGETS_RISCV_ADDRESSES_DRAFT_H

#include "ir/induction.h"
#include "targets/riscv/analysis/lift.h"
#include "targets/riscv/passes.h"

#include <assert.h>

/* A function, as it was before any of its loops was rewritten. */
typedef struct {
    rv_optimizer *optimizer;
    rv_function *function;
    ph_arena *arena;
    rv_flow flow;
    const rv_registers *live_out, *live_in;
    rv_lifted lifted;
    /* For a nest, and for a part of it. */
    struct ph_known_form *forms[2];
    /* By a block of the flow: the label by which drafts leave to it, or null. */
    rv_symbol **labels;
    /* By a block's index: the callee-saved registers that are in the frame at its end. */
    rv_registers *saved;
} rv_site;

typedef struct rv_link {
    rv_instruction instruction;
    struct rv_link *next;
} rv_link;

typedef struct {
    rv_link *first, *last;
} rv_sequence;

typedef struct {
    const ph_block *block;
    const rv_block *source;
    const ph_loop *loop;
    /* A copy of the source's, labels and all. */
    rv_instruction *code;
    uint32_t count, weight;
    rv_symbol *label;
    /* By RV_TAKEN and RV_NEXT. */
    rv_sequence on_edge[2];
    /* Its loop's steps come just before its terminator, or have been made on the way to it. */
    bool makes_steps, follows_steps;
} rv_draft_block;

typedef struct {
    rv_sequence on_entry, steps;
    uint32_t weight, entry_weight;
} rv_draft_loop;

typedef struct rv_draft {
    rv_site *site;
    const ph_loop *root;
    /* The one block from which the nest is entered. */
    const ph_block *entrance;
    /* By their places in the forest, less the root's. */
    rv_draft_block *blocks;
    rv_draft_loop *loops;
    uint32_t block_count, loop_count;
    /* It branches to `fallback`, the original nest. If that is null, the original is deleted. */
    rv_sequence guard;
    rv_symbol *entry_label, *fallback;
    rv_register next_virtual;
    /* Why it cannot be used, or null. */
    const char *failure;

    rv_pass strategy;
    /* It leaves an unsigned index in an inner loop, which might do better alone. */
    bool is_partial;

    /* Once it is finished. */
    rv_code code;
    uint64_t saving;
    struct rv_draft *next;
} rv_draft;

/* draft.c. Its `failure` says if the nest is not one that can be copied. */
rv_draft *rv_start_draft(rv_site *site, const ph_loop *root);
/* How often a loop is thought to go round, if nothing is known of it. */
uint32_t rv_assumed_trips(const ph_loop *loop);
/* `trips` is by loop; null or 0 where it is not known. */
void rv_weigh_draft(rv_draft *draft, const uint32_t *trips);
rv_register rv_new_virtual(rv_draft *draft);
void rv_append(rv_draft *draft, rv_sequence *sequence, rv_instruction instruction);
/* Appends an instruction that computes `rd`, which it returns. */
rv_register rv_compute(rv_draft *draft, rv_sequence *sequence, rv_op op, rv_register rd,
                       rv_register rs1, rv_register rs2, int64_t immediate);
void rv_fail_draft(rv_draft *draft, const char *reason);

/* The block that an edge leads to, or null if there is no such edge. */
static inline const ph_block *rv_edge_target(const rv_draft *draft, const rv_draft_block *from,
                                             int side)
{
    uint32_t successor = from->source->successors[side];
    return successor == RV_NO_BLOCK ? NULL : draft->site->lifted.blocks[successor];
}

static inline bool rv_is_in(const rv_draft *draft, const ph_loop *loop, const ph_block *block)
{
    return block && ph_loop_has(&draft->site->lifted.forest, loop, block);
}

static inline rv_draft_block *rv_draft_block_of(const rv_draft *draft, const ph_block *block)
{
    assert(draft->root);
    return &draft->blocks[draft->site->lifted.forest.places[block->index] - draft->root->first];
}

static inline rv_draft_loop *rv_draft_loop_of(const rv_draft *draft, const ph_loop *loop)
{
    assert(loop);
    return &draft->loops[loop->index - draft->root->index];
}

/* The outermost loop of the nest that an edge leaves, or null. */
const ph_loop *rv_loop_left(const rv_draft *draft, const rv_draft_block *from, const ph_block *to);

/* candidates.c. Whether a value is an address with a zero-extended 32-bit index. */
bool rv_is_unsigned_address(const ph_value *value);
bool rv_has_unsigned_address(const rv_site *site, const ph_loop *loop);
/* Whether an earlier run kept the loop for when a guard fails. */
bool rv_is_fallback(const rv_site *site, const ph_loop *loop);

/* plan.c, parts.c and split.c. Each sets `strategy`. Parts are loops no higher than `height`. */
void rv_draft_pointers(rv_draft *draft);
void rv_draft_parts(rv_draft *draft, uint32_t height);
void rv_draft_split(rv_draft *draft);

/* layout.c: replaces what `code` holds. */
void rv_lay_out(rv_draft *draft, rv_code *code);
/* assign.c: removes dead code and chooses registers. Returns false if too few are free. */
bool rv_assign_registers(const rv_draft *draft, rv_code *code);
/* temporaries.c: frees some registers for a second try. The code must have no dead instruction. */
void rv_gather_temporaries(rv_draft *draft, rv_code *code);
/* price.c: runs those three, and sets `code` and `saving`, or `failure` and returns false. */
bool rv_finish_draft(rv_draft *draft);
/* entrances.c. If the first returns true the site is out of date, and the second must be called
 * once the drafts are installed. */
bool rv_add_entrances(rv_site *site);
void rv_settle_entrances(rv_site *site, const rv_draft *drafts);
/* install.c: no two of the list may overlap. */
void rv_install_drafts(rv_site *site, rv_draft *drafts);

#endif
