/* What instructions do to the depth of the stack, and how else they can fail. */
#ifndef PH_TARGETS_STACK_EFFECTS_H
#define PH_TARGETS_STACK_EFFECTS_H

#include "targets/stack/program.h"

/* How many items it fails without. SM_HALIBUT needs more, which only its operand tells. */
static inline uint32_t sm_items_needed(const sm_instruction *instruction)
{
    switch (instruction->op) {
    case SM_MOVE: return instruction->count + 1;
    case SM_SLIDE: return 1;
    case SM_NEED: return instruction->count;
    default: break;
    }
    uint32_t needed = sm_popped_count(instruction);
    for (unsigned n = 0; n < 2; n++)
        if (instruction->mode[n] == SM_COPIED && (uint32_t)instruction->operand[n] >= needed)
            needed = (uint32_t)instruction->operand[n] + 1;
    return needed;
}

static inline uint32_t sm_pushed_count(const sm_instruction *instruction)
{
    static const uint8_t counts[SM_OP_COUNT] = {
        [SM_PUSH] = 1,    [SM_ADD] = 1,  [SM_SUB] = 1,    [SM_MUL] = 1,
        [SM_DIV] = 1,     [SM_MOD] = 1,  [SM_DIVMOD] = 2, [SM_ADD_MOD] = 1,
        [SM_SUB_MOD] = 1, [SM_LOAD] = 1, [SM_READ] = 1,   [SM_SOFT_CALL] = 1};
    return instruction->op == SM_PUSH_MANY ? instruction->count : counts[instruction->op];
}

/* The least depth after it has run on at least `depth` items. */
static inline uint32_t sm_depth_after(const sm_instruction *instruction, uint32_t depth)
{
    if (instruction->op == SM_CALL)
        return 0;
    uint32_t needed = sm_items_needed(instruction);
    depth = depth > needed ? depth : needed;
    if (instruction->op == SM_SLIDE)
        return depth > instruction->count ? depth - instruction->count : 1;
    return depth - sm_popped_count(instruction) + sm_pushed_count(instruction);
}

static inline bool sm_is_division(const sm_instruction *instruction)
{
    return instruction->op >= SM_DIV && instruction->op <= SM_DIVMOD;
}

/* Whether it has a fault besides the lack of sm_items_needed(). Limits do not count. */
static inline bool sm_has_own_fault(const sm_instruction *instruction)
{
    if (sm_is_division(instruction))
        return instruction->mode[1] != SM_IMMEDIATE || instruction->operand[1] == 0;
    sm_op op = instruction->op;
    return op == SM_HALIBUT || op == SM_WRITE_CHAR || (op >= SM_READ && op <= SM_READ_NUMBER) ||
           sm_is_computed_jump(instruction) || op == SM_RETURN || op == SM_FAIL;
}

#endif
