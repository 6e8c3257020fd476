/* Looks for a scenario in which two programs behave differently. */
#ifndef PH_TARGETS_TEAL_COMPARE_COMPARE_H
#define PH_TARGETS_TEAL_COMPARE_COMPARE_H

#include "base/text.h"
#include "targets/teal/eval/run.h"

typedef struct {
    uint64_t scenario_count; /* 0 to go by the programs' size */
    uint64_t seed;
    /* It is a difference if the second approves at a higher cost than the first, or has spent more
     * by some inner call. */
    bool checks_cost;
    /* Those whose final values must agree. */
    teal_slot_set slots;
} teal_comparison_settings;

/* A branch is one way out of a bz, bnz, switch or match. */
typedef struct {
    uint32_t branches, reached;
    /* The branches that do not lead straight to rejection, and those that an approving run took. */
    uint32_t hopeful, approved;
    /* The asserts, and those that were seen both to hold and to fail. */
    uint32_t asserts, asserts_tried;
    /* Over the approving runs. */
    uint64_t dearest_cost;
    uint32_t greatest_height;
    /* An instruction that keeps the program from counting as checked, or null. */
    const teal_instruction *obstacle;
} teal_coverage;

typedef struct {
    uint64_t scenarios, approved;
    /* Those in which a run could not be finished, so that nothing was compared. */
    uint64_t undecided;
    teal_coverage coverage[2];

    /* Null if there is none. The rest is then unset. */
    const char *difference;
    /* With only the facts that the runs asked for. */
    teal_scenario *scenario;
    uint64_t budget;
    const teal_outcome *outcomes[2];
    /* Where each that did not approve stopped. */
    ph_position stops[2];
} teal_comparison;

/* The programs get one mode, if either has none. The result belongs to the second's context. */
teal_comparison teal_compare(teal_program *first, teal_program *second,
                             teal_comparison_settings settings);

#endif
