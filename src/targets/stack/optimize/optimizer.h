/* What the passes share. Each pass leaves the program's `places` right. */
#ifndef PH_TARGETS_STACK_OPTIMIZE_OPTIMIZER_H
#define PH_TARGETS_STACK_OPTIMIZE_OPTIMIZER_H

#include "targets/stack/effects.h"
#include "targets/stack/optimize/optimize.h"

typedef enum {
#define PASS(id, ...) SM_PASS_##id,
#include "targets/stack/optimize/passes.def"
#undef PASS
    SM_PASS_COUNT
} sm_pass;

typedef struct {
    uint32_t before, order;
    sm_instruction instruction;
} sm_insertion;

typedef struct {
    sm_program *program;
    ph_context *context;
    const ph_selection *selection;
    sm_goal goal;
    bool is_on[SM_PASS_COUNT];
    uint64_t rewrites;
    /* Given back after each pass. */
    ph_arena scratch;
    /* For each line, whether a computed jump may go there. Null if that is true of all. */
    bool *is_line_target;
    /* For the rules. Null until one is tried. */
    struct sm_core *core;

    PH_VECTOR(sm_insertion) insertions;
    bool has_removals;
} sm_optimizer;

/* Asks just before a rewrite whether it may be made. */
static inline bool sm_permit(sm_optimizer *optimizer, sm_pass pass, ph_position position)
{
    if (!optimizer->is_on[pass] || !ph_permit_own(optimizer->selection, &sm_passes[pass], position))
        return false;
    optimizer->rewrites++;
    return true;
}

static inline bool sm_may_compute_jump_to(const sm_optimizer *optimizer, sm_label label)
{
    return label < optimizer->program->line_labels &&
           (!optimizer->is_line_target || optimizer->is_line_target[label]);
}

/* Compares two runs of instructions by the goal's costs. */
typedef enum { SM_WORSE, SM_AS_GOOD, SM_BETTER } sm_verdict;
sm_verdict sm_judge(const sm_optimizer *optimizer, const sm_instruction *proposed,
                    uint32_t proposed_count, const sm_instruction *present, uint32_t present_count);

/* Edits that leave every index as it is until sm_finish_edits(). A removed instruction is meanwhile
 * a check that no items are needed. Insertions at one place keep their order. */
void sm_remove(sm_optimizer *optimizer, uint32_t at);
void sm_insert(sm_optimizer *optimizer, uint32_t before, sm_instruction instruction);
/* A new label for the instruction at `at`. */
sm_label sm_insert_label(sm_optimizer *optimizer, uint32_t at);
void sm_finish_edits(sm_optimizer *optimizer);

static inline bool sm_is_removed(const sm_instruction *instruction)
{
    return instruction->op == SM_NEED && instruction->count == 0;
}

/* Building instructions. */

static inline sm_instruction sm_push_of(sm_mode mode, int32_t operand, ph_position position)
{
    return (sm_instruction){SM_PUSH, .mode = {(uint8_t)mode}, .operand = {operand},
                            .position = position};
}

static inline sm_instruction sm_unary(sm_op op, ph_position position)
{
    return (sm_instruction){(uint8_t)op, .mode = {SM_POPPED}, .position = position};
}

static inline sm_instruction sm_binary(sm_op op, ph_position position)
{
    return (sm_instruction){(uint8_t)op, .mode = {SM_POPPED, SM_POPPED}, .position = position};
}

static inline sm_instruction sm_counted(sm_op op, uint32_t count, ph_position position)
{
    return (sm_instruction){(uint8_t)op, .count = count, .position = position};
}

static inline sm_instruction sm_jump_to(sm_label label, ph_position position)
{
    return (sm_instruction){SM_JUMP, .label = label, .position = position};
}

/* Pops an item and compares it with 0. */
static inline sm_instruction sm_branch_to(sm_label label, sm_condition condition,
                                          ph_position position)
{
    return (sm_instruction){SM_BRANCH, (uint8_t)condition, .mode = {SM_POPPED, SM_IMMEDIATE},
                            .label = label, .position = position};
}

static inline bool sm_is_swap(const sm_instruction *instruction)
{
    return instruction->op == SM_MOVE && instruction->count == 1;
}

/* The passes. Until sm_fuse(), operands are as the readers leave them: only a push has one that is
 * not popped, and a branch compares with 0. */

void sm_simplify_locally(sm_optimizer *optimizer);
void sm_propagate_constants(sm_optimizer *optimizer);
void sm_simplify_jumps(sm_optimizer *optimizer);
void sm_remove_unreachable(sm_optimizer *optimizer);
void sm_resolve_addresses(sm_optimizer *optimizer);
void sm_multiply_loops(sm_optimizer *optimizer);
void sm_fuse(sm_optimizer *optimizer);
void sm_merge_constants(sm_optimizer *optimizer);

#endif
