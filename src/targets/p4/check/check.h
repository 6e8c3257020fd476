/* Names and types. */
#ifndef PH_TARGETS_P4_CHECK_CHECK_H
#define PH_TARGETS_P4_CHECK_CHECK_H

#include "targets/p4/syntax/tree.h"

/* Gives each expression and declaration its type, and fails if there is any error. All that it
 * changes in the tree's shape is to add a P4_NODE_CONVERSION for each implicit cast. */
void p4_check(p4_program *program);

/* Whether two expressions are written alike, but for parentheses and the spelling of numbers. */
bool p4_same_expression(p4_program *program, p4_node *a, p4_node *b);

#endif
