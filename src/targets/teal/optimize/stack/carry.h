/* Carries a slot's value on the stack, from the stores that set it to the loads that read it. */
#ifndef PH_TARGETS_TEAL_OPTIMIZE_STACK_CARRY_H
#define PH_TARGETS_TEAL_OPTIMIZE_STACK_CARRY_H

#include "targets/teal/optimize/cost/slack.h"

/* A value is carried through no more blocks than this. */
enum { TEAL_LONGEST_CARRY = 64 };

/* A slot that nothing else uses, and that may appear only during a trial. */
#define TEAL_SPARE_SLOT UINT32_MAX

/* Edits that may have to be taken back. */
typedef struct {
    teal_graph *graph;
    teal_pass pass;
    struct teal_saved_block {
        teal_block *block;
        teal_steps steps;
        teal_price price;
        int32_t cost;
    } saved[TEAL_LONGEST_CARRY];
    uint32_t count;
} teal_trial;

/* Called before editing a block. Returns false if the trial has no room or time for it. */
bool teal_save_block(teal_trial *trial, teal_block *block);
void teal_undo_trial(teal_trial *trial);

typedef struct {
    /* Whether the slot may be read from the block's start on. Loads and stores say the same of
     * what follows them, in `ends_slot`. */
    bool (*is_live)(const void *user, const teal_block *block, teal_slot slot);
    const void *user;
    /* How many bytes the trial may add, in the hope that the scheduler wins them back. */
    int32_t allowance;
} teal_carry_request;

/* Replaces the store at that place, with the loads and other stores that go with it, by moves. It
 * ends the trial, which it keeps if that pays as a whole, and then returns true. The accounts must
 * be open. They and each block's `need` stay up to date, and TEAL_NOTHING may be left behind. */
bool teal_carry(teal_trial *trial, teal_block *block, uint32_t at,
                const teal_carry_request *request);

#endif
