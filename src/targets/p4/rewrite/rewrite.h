/* The middle end, which replaces parts of a tree that has been checked. */
#ifndef PH_TARGETS_P4_REWRITE_REWRITE_H
#define PH_TARGETS_P4_REWRITE_REWRITE_H

#include "passes/own_pass.h"
#include "targets/p4/syntax/tree.h"

/* A rewrite that was made, and where in the text. */
typedef struct {
    uint32_t offset;
    const char *name;
} p4_rewrite_record;

typedef PH_VECTOR(p4_rewrite_record) p4_rewrite_log;

extern const ph_own_pass p4_passes[];

/* With `is_flat`, the tokens are those of one preprocessed file. */
p4_rewrite_log p4_rewrite(p4_program *program, const ph_selection *selection, bool is_flat);

/* The program's own expressions as the rules see them, in one function, for statistics. */
ph_module *p4_lift_program(p4_program *program);

#endif
