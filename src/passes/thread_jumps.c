/* Uses what earlier branches have decided: a condition is known where only one of its outcomes
 * leads, and an edge that brings a constant condition can skip the test. */
#include "ir/analysis.h"
#include "ir/cfg_edit.h"
#include "ir/constant.h"
#include "passes/pass.h"

/* A branch, and the nearest one above it that tests the same value. */
typedef struct test {
    const ph_block *block;
    const struct test *outer;
} test;

enum { MOST_TESTS = 4 };

static bool use_known_conditions(ph_function *function, const test **tests, ph_value *user)
{
    bool changed = false;
    for (uint32_t i = 0; i < user->count; i++) {
        ph_value *operand = user->operands[i];
        const test *earlier = operand->index ? tests[operand->index] : NULL;
        for (unsigned n = 0; earlier && n < MOST_TESTS; earlier = earlier->outer, n++) {
            int side = ph_side_taken(earlier->block, user->block);
            if (side >= 0) {
                ph_set_operand(user, i, ph_bool(function->module, side == 0));
                changed = true;
                break;
            }
        }
    }
    return changed;
}

static bool propagate_conditions(ph_function *function)
{
    ph_arena *scratch = &function->module->scratch;
    const test **tests = NULL;
    bool changed = false;
    for (uint32_t i = 0; i < function->tree_order.count; i++) {
        const ph_block *block = function->tree_order.items[i];
        for (ph_value *user = block->first; tests && user; user = user->next)
            if (ph_op_is(user->op, PH_TRAIT_PURE | PH_TRAIT_TERMINATOR) &&
                !(user->flags & PH_SEALED))
                changed |= use_known_conditions(function, tests, user);

        const ph_value *condition =
            block->last->op == PH_OP_BRANCH ? block->last->operands[0] : NULL;
        if (!condition || !condition->index || condition->uses < 2)
            continue;
        if (!tests)
            tests = PH_NEW_ARRAY(scratch, const test *, function->value_limit);
        const test *outer = tests[condition->index];
        while (outer && !ph_dominates(outer->block, block))
            outer = outer->outer;
        tests[condition->index] = PH_COPY_ARRAY(scratch, test, (&(test){block, outer}), 1);
    }
    return changed;
}

/* A flag that one arm of a selection sets and the other clears is the selection's condition. */
static bool recover_conditions(ph_function *function, ph_block *merge)
{
    const ph_block *branch = merge->dominator;
    if (merge->predecessor_count != 2 || branch->last->op != PH_OP_BRANCH ||
        merge->predecessors[1]->index >= merge->index)
        return false;
    int sides[2];
    for (uint32_t i = 0; i < 2; i++)
        sides[i] = merge->predecessors[i] == branch ? branch->successors[1] == merge
                                                    : ph_side_taken(branch, merge->predecessors[i]);
    if (sides[0] + sides[1] != 1)
        return false;

    bool changed = false;
    ph_module *module = function->module;
    PH_EACH_PHI (phi, merge) {
        ph_value *if_true = phi->operands[sides[0]];
        ph_value *if_false = phi->operands[sides[1]];
        if (phi->type != module->bool_type || (phi->flags & PH_SEALED) || if_true == if_false ||
            !ph_is_constant(if_true) || !ph_is_constant(if_false))
            continue;
        ph_value *condition = ph_resolve(branch->last->operands[0]);
        if (if_false->lanes[0])
            condition = ph_emit_before(function, ph_first_after_phis(merge), PH_OP_NOT, phi->type,
                                       &condition, 1);
        ph_replace(function, phi, condition);
        changed = true;
    }
    return changed;
}

/* The phi of a block that does nothing but branch on it, or null. */
static ph_value *only_tested_phi(const ph_block *block)
{
    ph_value *phi = block->first;
    if (!ph_is_open(phi, PH_OP_PHI) || phi->uses != 1 || block->header.kind != PH_PLAIN)
        return NULL;
    const ph_value *after = phi->next;
    while (ph_op_is(after->op, PH_TRAIT_ANNOTATION))
        after = after->next;
    return after->op == PH_OP_BRANCH && after->operands[0] == phi ? phi : NULL;
}

/* Whether `from`, in a selection that ends at `merge`, may itself go where that block would. */
static bool can_skip_to(const ph_block *from, const ph_block *merge, const ph_block *target)
{
    /* What `merge` dominates may use its phi, if only in an annotation. */
    return from->last->op == PH_OP_JUMP && from->header.kind == PH_PLAIN && merge->merge_of &&
           merge->merge_of->header.kind == PH_SELECTION && target->first->op != PH_OP_PHI &&
           !ph_dominates(merge, target) &&
           ((merge->breakable && target == merge->breakable->header.merge) ||
            (merge->loop && !merge->in_loop_continue &&
             (target == merge->loop->header.merge ||
              target == merge->loop->header.continue_target)));
}

static bool thread_constant_edges(ph_function *function, const ph_block *merge)
{
    const ph_value *phi = only_tested_phi(merge);
    bool changed = false;
    for (uint32_t i = 0; phi && i < phi->count; i++) {
        if (phi->operands[i]->op != PH_OP_CONSTANT)
            continue;
        ph_block *target = merge->successors[phi->operands[i]->lanes[0] ? 0 : 1];
        if (can_skip_to(merge->predecessors[i], merge, target)) {
            ph_retarget(function, merge->predecessors[i], merge, target);
            changed = true;
        }
    }
    return changed;
}

bool ph_thread_jumps(ph_optimizer *optimizer, ph_function *function)
{
    (void)optimizer;
    bool changed = propagate_conditions(function);
    PH_EACH_BLOCK (block, function)
        if (block->first->op == PH_OP_PHI)
            changed |= recover_conditions(function, block);
    /* This changes edges, so it comes after all that relies on them. */
    PH_EACH_BLOCK (block, function)
        changed |= thread_constant_edges(function, block);
    return changed;
}
