/* A program to TEAL source. */
#ifndef PH_TARGETS_TEAL_WRITE_H
#define PH_TARGETS_TEAL_WRITE_H

#include "base/text.h"
#include "targets/teal/program.h"

typedef struct {
    ph_text text;
    /* Of each instruction, from 1. */
    uint32_t *lines;
} teal_source;

teal_source teal_write(const teal_program *program);

/* Without comments or a line's end. Its labels and slots must have names. */
void teal_append_instruction(const teal_program *program, ph_text *text,
                             const teal_instruction *instruction);

#endif
