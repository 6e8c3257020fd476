/* The memory of big numbers, which is reclaimed by marking those on the stack and in the heap. */
#ifndef PH_TARGETS_STACK_RUNTIME_BIGS_H
#define PH_TARGETS_STACK_RUNTIME_BIGS_H

#include "targets/stack/runtime/machine.h"

void sm_set_up_bigs(sm_machine *machine);
void sm_release_bigs(sm_machine *machine);
/* Frees the numbers that were kept for reuse. */
void sm_release_spare_bigs(sm_machine *machine);

/* Whether sm_collect() should come before a number of this size is made. */
bool sm_collection_is_due(const sm_machine *machine, size_t limbs);
/* Reclaims each big number that is neither in the machine nor one of `a` and `b`. */
void sm_collect(sm_machine *machine, sm_value a, sm_value b);

/* A number to compute a result of at most `limbs` into. This never collects. */
sm_big *sm_new_big(sm_machine *machine, size_t limbs);
/* The value of the latest sm_new_big(), once it is computed. */
sm_value sm_finish_big(sm_machine *machine, sm_big *big);

/* Raises SM_FAULT_MEMORY_LIMIT unless GMP can have the working memory for a number of this size,
 * since it aborts if it cannot. */
void sm_need_room_for(sm_machine *machine, size_t limbs);

/* A read-only number that lives in `view` or in the value. */
static inline mpz_srcptr sm_value_view(sm_value value, sm_view *view)
{
    if (!sm_is_small(value))
        return sm_big_of(value)->number;
    view->limb = (mp_limb_t)(value < 0 ? -sm_small_number(value) : sm_small_number(value));
    const mpz_t number = MPZ_ROINIT_N(&view->limb, (value > 0) - (value < 0));
    *view->number = *number;
    return view->number;
}

#endif
