/* Bytecode, exactly as go-algorand's assembler makes it, with its constant blocks. */
#ifndef PH_TARGETS_TEAL_ASSEMBLE_ASSEMBLE_H
#define PH_TARGETS_TEAL_ASSEMBLE_ASSEMBLE_H

#include "targets/teal/program.h"

typedef struct {
    /* What runs: the source's code, with a push or a reference for each `int` and `byte`, between
     * any blocks that the assembler adds. */
    teal_code code;
    /* Of each of those instructions, and then of the end. */
    uint32_t *pcs;
    /* The index in `code` of the source's first instruction. */
    uint32_t first;
    ph_bytes bytecode;
} teal_assembly;

/* Fails on what the assembler would refuse. A template counts as 0 or the empty string, apart from
 * every other constant, and a named slot as slot 0. */
teal_assembly teal_assemble(const teal_program *program);

/* The size of that bytecode without any salt, or TEAL_UNASSEMBLABLE. It reports nothing and keeps
 * no memory. */
#define TEAL_UNASSEMBLABLE UINT32_MAX
uint32_t teal_measure(const teal_program *program);

/* Makes every constant of the type a TEAL_INT or TEAL_BYTE, splitting pushints or pushbytess, and
 * drops its block. Returns false and changes nothing if some intc or bytec might find another
 * block in force, or none, or no such entry; or if `addr` names a template, which no block or push
 * can then hold. */
bool teal_unpool_constants(teal_program *program, teal_type type);

#endif
