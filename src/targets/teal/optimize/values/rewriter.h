/* Rewrites one block from the top down. Each step is fed in turn, and a rewrite takes the last few
 * steps back and feeds others, so its result is simplified again. Taking a step back also forgets
 * what it showed, which keeps a check from being dropped on its own evidence. */
#ifndef PH_TARGETS_TEAL_OPTIMIZE_VALUES_REWRITER_H
#define PH_TARGETS_TEAL_OPTIMIZE_VALUES_REWRITER_H

#include "targets/teal/optimize/cost/price.h"
#include "targets/teal/optimize/values/values.h"

/* One place on the stack. */
typedef struct {
    teal_number *value;
    /* If `end` is not 0, the steps from `start` to before it push this and take nothing. */
    uint32_t start, end;
    /* Those steps may simply go. So a pop of it will cost nothing, wherever it is by then. */
    bool is_free;
} teal_cell;

/* What it takes to undo a step. */
typedef struct {
    uint32_t lesson_count;
    uint32_t operands[TEAL_MOST_OPERANDS]; /* cells */
    bool takes_numbers;                    /* known ones, before it ran */
} teal_footprint;

/* The facts that hold at every call, or at every retsub. */
typedef struct {
    teal_facts *arguments, *results; /* null until there is one */
    bool is_done;
} teal_summary;

typedef struct teal_rule_engine teal_rule_engine;

typedef struct {
    teal_graph *graph;
    teal_rule_engine *rules;
    teal_numbering numbering;
    teal_summary *summaries; /* by a routine's number */

    teal_block *block;
    /* The block's steps that have not been fed yet. A rewrite may skip some. */
    const teal_step *upcoming, *end;
    teal_steps steps;
    PH_VECTOR(teal_footprint) footprints;
    PH_VECTOR(teal_cell) cells;
    ph_words stack; /* cells */
    /* Of rewrites within rewrites. */
    unsigned nesting;
    bool has_failed;
    teal_origin failure;
    bool changed;
} teal_rewriter;

void teal_start_block(teal_rewriter *r, teal_block *block);
void teal_push_value(teal_rewriter *r, teal_number *value);

void teal_feed(teal_rewriter *r, teal_step step);
void teal_feed_op(teal_rewriter *r, teal_op op, teal_origin source);
/* Takes back steps, which must be digs or have no more operands than a footprint holds. */
void teal_retract(teal_rewriter *r, uint32_t count);
/* Gets rid of the value at that depth, and where it can, of what computed it. */
void teal_drop(teal_rewriter *r, uint32_t depth, teal_origin source);
/* What dropping it would save, which is negative if it would need a pop. */
teal_price teal_drop_saves(const teal_rewriter *r, uint32_t depth);
bool teal_may_rewrite(teal_rewriter *r, teal_pass pass, teal_origin source);

static inline teal_cell *teal_cell_at(const teal_rewriter *r, uint32_t depth)
{
    return &r->cells.items[r->stack.items[r->stack.count - 1 - depth]];
}

static inline const teal_facts *teal_facts_at(const teal_rewriter *r, uint32_t depth)
{
    return &teal_cell_at(r, depth)->value->facts;
}

/* The step that many before the last. It is TEAL_NOTHING before the block's start. */
const teal_step *teal_recent(const teal_rewriter *r, uint32_t back);
const teal_cell *teal_recent_operand(const teal_rewriter *r, uint32_t back, unsigned n);

/* The rewrites. Each returns whether it has dealt with the step that is being fed. */
bool teal_rewrite_condition(teal_rewriter *r, const teal_step *step);
bool teal_rewrite_idiom(teal_rewriter *r, const teal_step *step);
bool teal_rewrite_by_rules(teal_rewriter *r, const teal_step *step);
/* Simplifies the value on top, of which only its type and whether it is 0 matter. */
void teal_simplify_truth(teal_rewriter *r);
/* Called once all of the block's steps are fed. */
void teal_rewrite_exit(teal_rewriter *r);

#endif
