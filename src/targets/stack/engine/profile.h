/* What the program was seen to do while it was not running as compiled code. The compiler assumes
 * that it goes on so, and guards each assumption. */
#ifndef PH_TARGETS_STACK_ENGINE_PROFILE_H
#define PH_TARGETS_STACK_ENGINE_PROFILE_H

#include "base/arena.h"
#include "targets/stack/engine/range.h"
#include "targets/stack/runtime/machine.h"

typedef struct {
    sm_value value;
    uint32_t count;
} sm_case;

/* The notes on one instruction. */
typedef struct {
    /* Those that it took from the stack. */
    sm_range addresses;
    /* Where a return or a computed jump went, or what a jump into a search looked for. */
    sm_case *cases;
    uint32_t case_count, case_capacity;
    /* It met a big number, or made one. */
    bool is_wide;
    /* A slide that found too few items. */
    bool fell_short;
    /* A jump into a binary search for the top item, which is how ELVM jumps to a register. */
    bool enters_search;
} sm_site;

typedef struct {
    const sm_program *program;
    ph_arena arena;
    /* For each instruction. Most have no site. */
    uint32_t *counts;
    sm_site **sites;
    /* Every value that the heap has held. */
    sm_range stored;
    bool has_wide_sites;
    /* What compiled code once took for constant, wrongly: cells by address, and the stacks. */
    ph_table varying_cells;
    bool items_vary, depths_vary;
} sm_profile;

/* Returns false if there is no memory for it. It must be released in either case. */
bool sm_start_profile(sm_profile *profile, const sm_program *program);
void sm_release_profile(sm_profile *profile);

/* Like sm_step(), and takes notes. */
uint32_t sm_step_and_observe(sm_profile *profile, sm_machine *machine, uint32_t index);

static inline void sm_note_stored(sm_profile *profile, sm_value value)
{
    profile->stored = sm_hull(profile->stored, sm_range_of(value));
}

void sm_note_wide(sm_profile *profile, uint32_t index);
void sm_note_varying_cell(sm_profile *profile, int64_t address);
bool sm_cell_varies(const sm_profile *profile, int64_t address);

/* An instruction without notes has an empty site. */
const sm_site *sm_site_at(const sm_profile *profile, uint32_t index);

/* Whether operand a is the address of a cell. */
static inline bool sm_takes_address(sm_op op)
{
    return op == SM_LOAD || op == SM_STORE || op == SM_READ_CHAR || op == SM_READ_NUMBER;
}

/* Which operand of a computed jump is the line. */
static inline unsigned sm_line_operand(sm_op op)
{
    return op == SM_TRANSFER;
}

/* How deep a popped or copied operand lies before its instruction runs. */
static inline uint32_t sm_operand_depth(const sm_instruction *instruction, unsigned n)
{
    if (instruction->mode[n] == SM_COPIED)
        return (uint32_t)instruction->operand[n];
    return n == 0 && instruction->mode[1] == SM_POPPED;
}

#endif
