/* Rules about windows of stack code, such as `[swap; swap] => [] if depth >= 2`.
 *
 * A side's instructions are its nodes of kind PH_NODE_STACK, and those of kind PH_NODE_INSTRUCTION,
 * which list no operands because they pop them. The operand of a push is the value. The guard is a
 * literal: the least depth. */
#ifndef PH_RULES_WINDOW_H
#define PH_RULES_WINDOW_H

#include "rules/rule_set.h"

/* Those from PH_STACK_DIG on have their N in `literal`. */
typedef enum {
    PH_STACK_PUSH,
    PH_STACK_POP,
    PH_STACK_DUP,
    PH_STACK_SWAP,
    PH_STACK_DIG,
    PH_STACK_COVER,
    PH_STACK_UNCOVER,
    PH_STACK_BURY,
    PH_STACK_OP_COUNT
} ph_stack_op;

enum { PH_MAX_STACK_NUMBER = 255 };

static inline bool ph_is_window_rule(const ph_rule *rule)
{
    return rule->result == PH_NO_NODE;
}

static inline bool ph_is_window_instruction(const ph_rule_node *node)
{
    return node->kind == PH_NODE_STACK || node->kind == PH_NODE_INSTRUCTION;
}

#endif
