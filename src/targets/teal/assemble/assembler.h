/* What the parts of the assembler share. */
#ifndef PH_TARGETS_TEAL_ASSEMBLE_ASSEMBLER_H
#define PH_TARGETS_TEAL_ASSEMBLE_ASSEMBLER_H

#include "targets/teal/assemble/assemble.h"

typedef struct {
    const teal_program *program;
    ph_arena *arena;

    /* The source's instructions start at `first`. There is room for one more at the end. */
    teal_instruction *code;
    uint32_t count, first;
    /* The assembler's own block of integers, if it made one. */
    teal_instruction *own_integers;

    uint32_t *pcs;
    /* The index in `code` of each label. */
    uint32_t *places;

    /* The first reason to refuse the program, if any. */
    const char *problem;
    ph_position problem_position;
} teal_assembler;

static inline void teal_refuse(teal_assembler *a, const teal_instruction *at, const char *problem)
{
    if (a->problem)
        return;
    a->problem = problem;
    a->problem_position = at->origin;
}

/* Whether the assembler chooses how to get its constant, which is of that type. */
bool teal_is_pseudo_constant(const teal_instruction *instruction, teal_type type);

static inline uint64_t teal_zigzag(int64_t number)
{
    return number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1;
}

/* Fills `code`, with a push or a reference for each pseudo-instruction. */
void teal_pool_constants(teal_assembler *a);
/* Fills `pcs` and `places`. */
void teal_lay_out(teal_assembler *a);
/* What the branch at `index` must encode to get to the label. */
int64_t teal_branch_offset(const teal_assembler *a, uint32_t index, teal_label label);

#endif
