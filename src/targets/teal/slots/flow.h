/* Where one slot's value is still needed, across subroutines. It is worked out for each slot in
 * turn, backwards from the loads, so the work is as large as the answer. */
#ifndef PH_TARGETS_TEAL_SLOTS_FLOW_H
#define PH_TARGETS_TEAL_SLOTS_FLOW_H

#include "targets/teal/program.h"

typedef struct {
    uint32_t item, next;
} teal_link;

/* A list of numbers for each key. */
typedef struct {
    uint32_t *heads;
    PH_VECTOR(teal_link) links; /* the first is unused */
} teal_lists;

#define TEAL_EACH_LINK(link, lists, key)                                                           \
    for (const teal_link *(link) = &(lists).links.items[(lists).heads[key]];                       \
         (link) != (lists).links.items; (link) = &(lists).links.items[(link)->next])

teal_lists teal_new_lists(const teal_program *program, uint32_t key_count);
void teal_add_link(ph_context *context, teal_lists *lists, uint32_t key, uint32_t item);

#define TEAL_NO_ROUTINE UINT32_MAX

/* A routine is connected code from which a retsub can be reached. It goes by the index of one of
 * its instructions. */
typedef struct {
    const teal_program *program;
    uint32_t *places;
    /* By instruction. A call comes before the next instruction, and is a caller of its label. */
    teal_lists predecessors, callers;
    uint32_t *routines;
    /* By routine. */
    teal_lists exits, calls;

    /* About the present slot: the instructions after which it is needed, and the routines that
     * store to it, themselves or through calls. */
    ph_words needed_after, storing_routines;
    /* Each load and store leads by teal_root_of() to one of those that pass it a value. */
    uint32_t *webs;

    struct teal_mark *marks;
    uint32_t stamp;
    ph_words pending;
} teal_slot_flow;

teal_slot_flow teal_new_slot_flow(const teal_program *program);
/* The slot's loads and stores are the list of `key`. */
void teal_follow_slot(teal_slot_flow *flow, const teal_lists *accesses, uint32_t key);

uint32_t teal_root_of(uint32_t *parents, uint32_t item);

static inline uint32_t teal_callee_of(const teal_slot_flow *flow,
                                      const teal_instruction *instruction)
{
    return instruction->op == TEAL_CALLSUB ? flow->routines[flow->places[instruction->label]]
                                           : TEAL_NO_ROUTINE;
}

#endif
