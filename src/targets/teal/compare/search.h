/* What the parts of the search share.
 *
 * Each run records how its values came from the scenario's facts. To take another branch, or to
 * get past a failure, the search follows that record backwards and changes a fact. */
#ifndef PH_TARGETS_TEAL_COMPARE_SEARCH_H
#define PH_TARGETS_TEAL_COMPARE_SEARCH_H

#include "targets/teal/compare/compare.h"

/* A scenario that is kept because it reached something first. */
typedef struct {
    const teal_fact *facts;
    uint32_t count;
} teal_witness;

typedef struct {
    /* The first scenario that took it, or else the first approving one. */
    const teal_witness *witness;
    bool is_approved;
    /* Whether a run that takes it may still approve. */
    bool is_hopeful;
} teal_way;

/* One of the two programs. */
typedef struct {
    const teal_program *program;
    teal_machine *machine;
    const teal_code *code;
    teal_trace trace;
    const teal_outcome *outcome;

    /* By instruction: its first in `ways`, and how often its arguments have been disturbed. */
    uint32_t *first_way, *probes;
    /* By instruction: a bit for each teal_fact_kind that it has read in an approving run. */
    uint32_t *kinds_read;
    teal_way *ways;
} teal_side;

/* A way that has been seen but not taken, or not taken to an approval. */
typedef struct {
    teal_side *side;
    uint32_t at, way;
} teal_goal;

typedef struct {
    ph_context *context;
    teal_comparison_settings settings;
    teal_comparison result;
    uint64_t random;
    /* Of all the runs so far. */
    uint64_t total_cost;
    teal_side sides[2];
    /* The programs' constants, by teal_type. */
    PH_VECTOR(teal_value) constants[2];

    /* The present scenario, with an arena that is emptied for each new one. */
    teal_scenario scenario;
    ph_arena scratch;
    /* How many more steps the present change may follow back. */
    uint32_t fuel;

    ph_arena *arena;
    PH_VECTOR(const teal_witness *) witnesses, approving;
    PH_VECTOR(teal_goal) goals;
    uint32_t next_goal;
} teal_search;

static inline uint64_t teal_random(teal_search *s)
{
    s->random += 0x9e3779b97f4a7c15U;
    return ph_hash(ph_hash(0, s->random), s->random >> 17);
}

static inline uint32_t teal_pick(teal_search *s, uint32_t count)
{
    return (uint32_t)((teal_random(s) >> 32) * count >> 32);
}

static inline bool teal_one_in(teal_search *s, uint32_t count)
{
    return teal_pick(s, count) == 0;
}

static inline teal_way *teal_way_of(const teal_side *side, uint32_t at, uint32_t way)
{
    return &side->ways[side->first_way[at] + way];
}

/* invent.c */

void teal_collect_constants(teal_search *s, const teal_program *program);
/* With the search as `user`. */
teal_inventor teal_invent;
/* Likely to matter: small, at a limit, or near one of the programs' constants. */
teal_value teal_odd_value(teal_search *s, teal_type type);

/* solve.c. Each changes the scenario so that a value of the side's last run may come out as wanted,
 * and returns false if it finds nothing to change. */

bool teal_want(teal_search *s, const teal_side *side, teal_value value, teal_value wanted);
bool teal_want_length(teal_search *s, const teal_side *side, teal_value value, uint64_t length);
bool teal_want_other(teal_search *s, const teal_side *side, teal_value value);
bool teal_want_other_type(teal_search *s, const teal_side *side, teal_value value);

/* steer.c. These change the scenario in the same way. */

bool teal_take_way(teal_search *s, const teal_side *side, const teal_decision *decision,
                   uint32_t way);
/* To get past the failure of the last run. */
bool teal_repair(teal_search *s, const teal_side *side);
/* To bring some instruction of the last run to a limit, or to make it fail. */
bool teal_probe(teal_search *s, const teal_side *side);

/* coverage.c */

void teal_open_side(teal_search *s, teal_side *side, const teal_program *program);
/* Notes what the last runs took, and returns whether any of it is new. */
bool teal_note_coverage(teal_search *s);
void teal_sum_up_coverage(const teal_side *side, teal_coverage *coverage);
const teal_witness *teal_save_scenario(teal_search *s);
/* Null for an empty one. */
void teal_load_scenario(teal_search *s, const teal_witness *witness);

/* outcomes.c */

/* Of the last runs, which have both been finished. Null if there is none. */
const char *teal_find_difference(teal_search *s);

#endif
