/* P4-16's grammar. */
#ifndef PH_TARGETS_P4_SYNTAX_PARSE_H
#define PH_TARGETS_P4_SYNTAX_PARSE_H

#include "targets/p4/program.h"

/* Makes the program's tree from its tokens, and fails if there is any error of syntax. Since the
 * grammar depends on which names are types, this also finds the declaration of each name. */
void p4_parse(p4_program *program);

#endif
