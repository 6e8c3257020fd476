/* Comparisons with 0, logic, asserts, and the conditions of exits. */
#include "targets/teal/optimize/values/rewriter.h"

enum { LONGEST_SPLIT = 32 };

static bool may_simplify(teal_rewriter *r, teal_origin source)
{
    return teal_may_rewrite(r, TEAL_PASS_SIMPLIFY, source);
}

static bool is_boolean(const teal_facts *facts)
{
    return teal_is_number_in(facts, 0, 1);
}

/* Whether `x; push; op` tests that x is not 0. */
static bool tests_nonzero(const teal_step *push, teal_op op)
{
    return (teal_pushes_number(push, 0) && (op == TEAL_NE || op == TEAL_GT)) ||
           (teal_pushes_number(push, 1) && op == TEAL_GE);
}

static bool is_neutral(teal_op op, const teal_facts *facts)
{
    return op == TEAL_AND ? teal_is_true(facts) : teal_is_false(facts);
}

/* A left operand is dropped from beneath the right one, which pays if its steps go too. So does a
 * value that was left by a short-circuit test, since threading then removes the copy. */
static bool can_drop_left(const teal_rewriter *r, const teal_cell *left)
{
    bool was_on_top_at_entry = left + 1 == r->cells.items + r->block->need;
    return teal_has_op(r->graph->program, TEAL_SWAP) && (left->is_free || was_on_top_at_entry);
}

static bool simplify_truth_once(teal_rewriter *r)
{
    const teal_step *last = teal_recent(r, 0);
    teal_origin source = last->source;
    if ((last->op == TEAL_NOT && teal_recent(r, 1)->op == TEAL_NOT) ||
        tests_nonzero(teal_recent(r, 1), last->op)) {
        if (!may_simplify(r, source))
            return false;
        teal_retract(r, 2);
        return true;
    }
    if (last->op != TEAL_AND && last->op != TEAL_OR)
        return false;
    const teal_cell *left = teal_recent_operand(r, 0, 0);
    const teal_cell *right = teal_recent_operand(r, 0, 1);
    bool drops_right = is_neutral(last->op, &right->value->facts);
    bool drops_left = is_neutral(last->op, &left->value->facts) && can_drop_left(r, left);
    if ((!drops_right && !drops_left) || !may_simplify(r, source))
        return false;
    teal_retract(r, 1);
    teal_drop(r, drops_right ? 0 : 1, source);
    return true;
}

void teal_simplify_truth(teal_rewriter *r)
{
    while (simplify_truth_once(r)) {
    }
}

static bool rewrite_comparison(teal_rewriter *r, const teal_step *step)
{
    const teal_step *last = teal_recent(r, 0);
    bool takes_boolean = is_boolean(teal_facts_at(r, 1));
    bool is_identity = takes_boolean && (tests_nonzero(last, step->op) ||
                                         (teal_pushes_number(last, 1) && step->op == TEAL_EQ));
    bool is_negation =
        (teal_pushes_number(last, 0) && (step->op == TEAL_EQ || step->op == TEAL_LE)) ||
        (teal_pushes_number(last, 1) &&
         (step->op == TEAL_LT || (takes_boolean && step->op == TEAL_NE)));
    bool has_zero_first = step->op == TEAL_EQ && teal_is_false(teal_facts_at(r, 1)) &&
                          teal_drop_saves(r, 1).cost > 0 &&
                          teal_has_op(r->graph->program, TEAL_SWAP);
    if ((!is_identity && !is_negation && !has_zero_first) || !may_simplify(r, step->source))
        return false;
    teal_drop(r, is_identity || is_negation ? 0 : 1, step->source);
    if (!is_identity)
        teal_feed_op(r, TEAL_NOT, step->source);
    return true;
}

static bool rewrite_not(teal_rewriter *r, const teal_step *step)
{
    teal_step last = *teal_recent(r, 0);
    teal_op negation = teal_negation_of(last.op);
    bool cancels = last.op == TEAL_NOT && is_boolean(&teal_recent_operand(r, 0, 0)->value->facts) &&
                   PH_LAST(r->footprints).takes_numbers;
    if ((negation == TEAL_NOTHING && !cancels) || !may_simplify(r, step->source))
        return false;
    teal_retract(r, 1);
    teal_feed_op(r, negation, last.source);
    return true;
}

static bool rewrite_logic(teal_rewriter *r, const teal_step *step)
{
    for (uint32_t depth = 0; depth < 2; depth++) {
        if (is_neutral(step->op, teal_facts_at(r, depth)) &&
            is_boolean(teal_facts_at(r, 1 - depth)) &&
            (depth == 0 || can_drop_left(r, teal_cell_at(r, 1))) && may_simplify(r, step->source)) {
            teal_drop(r, depth, step->source);
            return true;
        }
    }
    return false;
}

static bool rewrite_select(teal_rewriter *r, const teal_step *step)
{
    bool takes_second = teal_is_true(teal_facts_at(r, 0));
    if ((!takes_second && !teal_is_false(teal_facts_at(r, 0))) || teal_drop_saves(r, 0).cost <= 0 ||
        !may_simplify(r, step->source))
        return false;
    teal_drop(r, 0, step->source);
    teal_drop(r, takes_second, step->source);
    return true;
}

/* Copies the steps of the right operand as they would be with the left one gone from beneath. */
static bool copy_without_left(const teal_rewriter *r, const teal_cell *right, teal_step *steps)
{
    uint32_t height = 0;
    for (uint32_t i = 0; i < right->end - right->start; i++) {
        steps[i] = r->steps.items[right->start + i];
        if (steps[i].op == TEAL_DIG && steps[i].depth == height)
            return false;
        if (steps[i].op == TEAL_DIG && steps[i].depth > height)
            steps[i].depth--;
        teal_stack_use use = teal_step_use(&steps[i]);
        height += use.gives - use.takes;
    }
    return true;
}

/* `a; b; &&; assert` is as long as `a; assert; b; assert`, in which `a` is a test too. */
static bool split_assert(teal_rewriter *r, const teal_step *step)
{
    if (teal_recent(r, 0)->op != TEAL_AND)
        return false;
    teal_cell right = *teal_recent_operand(r, 0, 1);
    uint32_t count = right.end - right.start;
    teal_step steps[LONGEST_SPLIT];
    if (!right.end || right.end + 1 != r->steps.count || count > LONGEST_SPLIT ||
        !copy_without_left(r, &right, steps) || !may_simplify(r, step->source))
        return false;
    teal_retract(r, count + 1);
    teal_feed(r, *step);
    for (uint32_t i = 0; i < count; i++)
        teal_feed(r, steps[i]);
    teal_feed(r, *step);
    return true;
}

static bool rewrite_assert(teal_rewriter *r, const teal_step *step)
{
    if (!teal_is_true(teal_facts_at(r, 0)))
        return split_assert(r, step);
    if (!teal_may_rewrite(r, TEAL_PASS_DEAD_BRANCHES, step->source))
        return false;
    teal_drop(r, 0, step->source);
    return true;
}

bool teal_rewrite_condition(teal_rewriter *r, const teal_step *step)
{
    switch (step->op) {
    case TEAL_EQ:
    case TEAL_NE:
    case TEAL_LT:
    case TEAL_LE:
    case TEAL_GT:
    case TEAL_GE: return rewrite_comparison(r, step);
    case TEAL_NOT: return rewrite_not(r, step);
    case TEAL_AND:
    case TEAL_OR: return rewrite_logic(r, step);
    case TEAL_SELECT: return rewrite_select(r, step);
    case TEAL_ASSERT: return rewrite_assert(r, step);
    default: return false;
    }
}

static void decide_exit(teal_rewriter *r, uint32_t edge)
{
    if (!teal_may_rewrite(r, TEAL_PASS_DEAD_BRANCHES, r->block->exit_source))
        return;
    teal_drop(r, 0, r->block->exit_source);
    teal_keep_edge(r->graph, r->block, edge);
}

static void rewrite_branch(teal_rewriter *r)
{
    teal_block *block = r->block;
    teal_simplify_truth(r);
    while (teal_recent(r, 0)->op == TEAL_NOT && teal_has_op(r->graph->program, TEAL_BZ) &&
           may_simplify(r, block->exit_source)) {
        teal_retract(r, 1);
        teal_edge zero = block->edges[0];
        block->edges[0] = block->edges[1];
        block->edges[1] = zero;
        teal_simplify_truth(r);
    }
    const teal_facts *condition = teal_facts_at(r, 0);
    if (teal_is_true(condition) || teal_is_false(condition))
        decide_exit(r, teal_is_true(condition));
}

static void rewrite_switch(teal_rewriter *r)
{
    const teal_facts *index = teal_facts_at(r, 0);
    uint32_t cases = r->block->edge_count - 1;
    if (teal_is_number_in(index, cases, UINT64_MAX))
        decide_exit(r, 0);
    else if (index->kind == TEAL_IS_NUMBER && teal_is_known(index))
        decide_exit(r, (uint32_t)index->low + 1);
}

/* `assert; int 1; return` is `return`, unless a comment needs the assert. */
static void rewrite_return(teal_rewriter *r)
{
    teal_origin source = r->block->exit_source;
    teal_simplify_truth(r);
    const teal_step *check = teal_recent(r, 1);
    if (teal_is_false(teal_facts_at(r, 0)) || teal_facts_at(r, 0)->kind == TEAL_IS_STRING) {
        if (teal_may_rewrite(r, TEAL_PASS_ASSERTS, source)) {
            r->has_failed = true;
            r->failure = source;
        }
    } else if (teal_is_true(teal_facts_at(r, 0)) && teal_is_push(teal_recent(r, 0)) &&
               check->op == TEAL_ASSERT && !teal_comment_of(check->source) &&
               teal_may_rewrite(r, TEAL_PASS_ASSERTS, source)) {
        teal_retract(r, 2);
    }
}

void teal_rewrite_exit(teal_rewriter *r)
{
    if (r->has_failed)
        return;
    switch (r->block->exit) {
    case TEAL_EXIT_BRANCH: rewrite_branch(r); break;
    case TEAL_EXIT_SWITCH: rewrite_switch(r); break;
    case TEAL_EXIT_RETURN: rewrite_return(r); break;
    default: break;
    }
}
