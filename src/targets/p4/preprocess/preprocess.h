/* The C preprocessor, as far as P4 programs use it. */
#ifndef PH_TARGETS_P4_PREPROCESS_PREPROCESS_H
#define PH_TARGETS_P4_PREPROCESS_PREPROCESS_H

#include "targets/p4/options.h"
#include "targets/p4/program.h"

/* Makes the program's tokens from its first file. */
void p4_preprocess(p4_program *program, const p4_options *options);

#endif
