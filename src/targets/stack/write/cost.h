/* What an instruction costs when it is written in the program's own language. */
#ifndef PH_TARGETS_STACK_WRITE_COST_H
#define PH_TARGETS_STACK_WRITE_COST_H

#include "targets/stack/program.h"

typedef struct {
    uint64_t steps, bytes;
} sm_cost;

/* More than any window of instructions that can be written. */
#define SM_UNWRITABLE ((sm_cost){UINT32_MAX, (uint64_t)UINT32_MAX << 8})

sm_cost sm_whitespace_cost(const sm_program *program, const sm_instruction *instruction);
sm_cost sm_eta_cost(const sm_program *program, const sm_instruction *instruction);

static inline sm_cost sm_cost_in_source(const sm_program *program,
                                        const sm_instruction *instruction)
{
    return (program->language == SM_ETA ? sm_eta_cost : sm_whitespace_cost)(program, instruction);
}

#endif
