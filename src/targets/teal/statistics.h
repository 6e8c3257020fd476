/* Counts what programs are made of, to show which rewrites would be worth writing. */
#ifndef PH_TARGETS_TEAL_STATISTICS_H
#define PH_TARGETS_TEAL_STATISTICS_H

#include "ir/statistics.h"
#include "targets/teal/program.h"

/* Pairs and triples are instructions in a row, and shapes are computations two levels deep, such as
 * `==(btoi(x), #)`. Every way to get a constant counts as `int` or `byte`. */
void teal_add_statistics(ph_statistics *statistics, const teal_program *program);

#endif
