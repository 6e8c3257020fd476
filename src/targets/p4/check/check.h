/* Names and types. */
#ifndef PH_TARGETS_P4_CHECK_CHECK_H
#define PH_TARGETS_P4_CHECK_CHECK_H

#include "targets/p4/syntax/tree.h"

/* Gives each expression and declaration its type, and fails if there is any error. All that it
 * changes in the tree's shape is to add a P4_NODE_CONVERSION for each implicit cast. */
void p4_check(p4_program *program);

/* Takes whether it is known, and whether it has an effect, from the expressions in it. */
void p4_inherit_flags(p4_node *node);

/* Whether it takes its type from where it is used, as values in braces do. */
bool p4_needs_context(const p4_node *node);

/* The argument for a parameter, or null. */
p4_node *p4_argument_for(const p4_program *program, const p4_node *arguments,
                         const p4_node *parameter);
/* The direction of the parameter for the n-th argument, or 0. A built-in has null `parameters`. */
p4_token_kind p4_direction_of(const p4_program *program, const p4_node *parameters,
                              const p4_node *arguments, uint32_t n);

#endif
