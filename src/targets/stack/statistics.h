/* Counts instructions, and the pairs and triples that follow one another. */
#ifndef PH_TARGETS_STACK_STATISTICS_H
#define PH_TARGETS_STACK_STATISTICS_H

#include "ir/statistics.h"
#include "targets/stack/runtime/run.h"

enum { SM_LONGEST_SEQUENCE = 3 };

/* Tally n is of sequences of n + 1 instructions. Marks are not counted. */
typedef struct {
    ph_tally tallies[SM_LONGEST_SEQUENCE];
} sm_frequencies;

sm_frequencies sm_new_frequencies(ph_context *context);

/* In the code, where a sequence ends at a mark or an instruction that does not fall through.
 * `file` numbers the program, as for ph_tally_add(). */
void sm_count_static(const sm_program *program, sm_frequencies *frequencies, uint32_t file);

/* In a run, where a sequence goes on wherever control does. What ran before a failure counts. */
sm_outcome sm_count_executed(const sm_program *program, const sm_environment *environment,
                             sm_frequencies *frequencies, uint32_t file);

#endif
