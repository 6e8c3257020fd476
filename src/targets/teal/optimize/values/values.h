/* Value numbers. Two that are the same are equal at run time. What is known of one holds only in
 * the part of the dominator tree where it was learned, and is forgotten on the way out. */
#ifndef PH_TARGETS_TEAL_OPTIMIZE_VALUES_VALUES_H
#define PH_TARGETS_TEAL_OPTIMIZE_VALUES_VALUES_H

#include "targets/teal/optimize/graph/graph.h"
#include "targets/teal/optimize/values/facts.h"

enum { TEAL_MOST_OPERANDS = 3, TEAL_STATE_KINDS = 10, TEAL_REMEMBERED_SLOTS = 48 };

typedef struct teal_number {
    teal_facts facts;
    /* Its step has run without failing on every path to here. */
    bool is_computed;
    uint32_t id;
    /* What it is the first result of: TEAL_NOTHING if that is not known. The rest follow it. */
    uint8_t op;
    uint64_t key;
    struct teal_number *operands[TEAL_MOST_OPERANDS];
    uint32_t era;
} teal_number;

typedef struct {
    teal_slot slot;
    teal_number *value;
} teal_slot_content;

/* All that can change during a run, but for the stack. */
typedef struct {
    /* For each teal_state bit, a number that every write replaces with a higher one. */
    uint32_t eras[TEAL_STATE_KINDS];
    uint32_t slot_count;
    teal_slot_content slots[TEAL_REMEMBERED_SLOTS];
} teal_memory;

typedef struct {
    teal_number *value;
    teal_facts facts;
    bool is_computed;
} teal_lesson;

/* An era that began with a write of one global whose key is known. */
typedef struct {
    uint32_t previous;
    const teal_constant *key; /* null for any other era */
    teal_number *value;       /* null if it was deleted */
} teal_era;

typedef struct {
    teal_graph *graph;
    ph_table table;
    uint32_t count;
    teal_memory memory;
    PH_VECTOR(teal_era) eras;
    /* What was known before each thing that has been learned. */
    PH_VECTOR(teal_lesson) lessons;
} teal_numbering;

/* `count` new values in a row, of which nothing is known. */
teal_number *teal_new_numbers(teal_numbering *n, uint32_t count);
/* The results of a step other than a move, which are new unless it must give what another gave. */
teal_number *teal_number_step(teal_numbering *n, const teal_step *step,
                              teal_number *const *operands);

void teal_learn_facts(teal_numbering *n, teal_number *value, teal_facts facts);
void teal_learn_computed(teal_numbering *n, teal_number *value);
/* Learns that a value is, or is not, 0, and what follows for those that it was computed from. */
void teal_assume(teal_numbering *n, teal_number *value, bool is_true);
void teal_forget_since(teal_numbering *n, uint32_t lesson_count);

/* Starts a new era for each of the teal_state bits. */
void teal_change_state(teal_numbering *n, unsigned state);
/* Notes what a step writes. */
void teal_change_memory(teal_numbering *n, const teal_step *step, teal_number *const *operands);

#endif
