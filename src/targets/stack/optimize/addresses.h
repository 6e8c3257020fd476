/* Tells ETA's addresses from its numbers, by finding where each literal can end up. */
#ifndef PH_TARGETS_STACK_OPTIMIZE_ADDRESSES_H
#define PH_TARGETS_STACK_OPTIMIZE_ADDRESSES_H

#include "base/arena.h"
#include "targets/stack/program.h"

enum { SM_USED_AS_ADDRESS = 1, SM_USED_AS_NUMBER = 2, SM_USED_AS_CONDITION = 4 };

#define SM_SEVERAL_LINES (SM_NOWHERE - 1)

typedef struct {
    /* Null on success. Otherwise it says why nothing is known, at `position`. */
    const char *obstacle;
    ph_position position;

    /* For each instruction that pushes a constant, the bits of what it is used as. */
    uint8_t *uses;
    /* For each computed jump, the line that it goes to: SM_NOWHERE if it is never taken, and
     * SM_SEVERAL_LINES if there are several, or one that does not exist. */
    sm_label *targets;
    /* For each line, whether a jump of the last kind goes there. */
    bool *is_shared_target;
    bool may_miss_line, may_underflow;
} sm_addresses;

/* The effort to spend when nothing is waiting to run. */
static inline uint64_t sm_full_effort(const sm_program *program)
{
    return (1 << 20) + 8 * (uint64_t)program->code.count;
}

/* The code must not be fused. `effort` bounds the work. */
sm_addresses sm_find_addresses(const sm_program *program, ph_arena *arena, uint64_t effort);

#endif
