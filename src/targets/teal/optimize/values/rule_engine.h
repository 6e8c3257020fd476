/* What applying the core's proven rules takes. One serves every attempt on a program. */
#ifndef PH_TARGETS_TEAL_OPTIMIZE_VALUES_RULE_ENGINE_H
#define PH_TARGETS_TEAL_OPTIMIZE_VALUES_RULE_ENGINE_H

#include "ir/function.h"
#include "rules/window_match.h"
#include "targets/teal/optimize/graph/graph.h"

typedef struct teal_rule_engine {
    ph_module *module;
    const ph_type *number_type;
    /* Where expressions are built. It is replaced now and then, to give their memory back. */
    ph_function *function;
    ph_window_matcher windows;
} teal_rule_engine;

teal_rule_engine teal_new_rule_engine(ph_context *context, const ph_selection *selection);

/* The core's operator for an opcode on numbers, or PH_OP_OPAQUE. `>` and `>=` have none. */
ph_op teal_operator_of(teal_op op);
/* The reverse, or TEAL_NOTHING. */
teal_op teal_opcode_of(ph_op op);

#endif
