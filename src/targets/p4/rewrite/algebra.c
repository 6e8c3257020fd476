/* Tries the shared rules on one operator, and keeps what they give if it is cheaper in P4. */
#include "targets/p4/rewrite/algebra.h"

#include "ir/module.h"
#include "passes/proposal.h"

enum { MOST_ATTEMPTS = 4 };

p4_algebra *p4_start_algebra(p4_rewriter *rewriter)
{
    p4_algebra *algebra = PH_NEW(&rewriter->program->arena, p4_algebra);
    algebra->rewriter = rewriter;
    algebra->module = ph_new_module(rewriter->program->context);
    algebra->function = ph_new_function(algebra->module, algebra->module->void_type);
    algebra->function->entry = algebra->block = ph_new_block(algebra->function);
    for (ph_op op = 0; op < PH_OP_COUNT; op++)
        algebra->module->unavailable[op] = !p4_can_lower(op);
    return algebra;
}

static p4_algebra *algebra_of(p4_rewriter *rewriter)
{
    const ph_selection *selection = rewriter->selection;
    if (!rewriter->algebra) {
        rewriter->algebra = p4_start_algebra(rewriter);
        rewriter->algebra->enabled = PH_COPY_ARRAY(
            &rewriter->program->arena, bool, selection->rules, selection->rule_set->rule_count);
    }
    return rewriter->algebra;
}

static bool is_a_part(const p4_algebra *algebra, const ph_value *value)
{
    for (uint32_t i = 0; i < algebra->parts.count; i++)
        if (algebra->parts.items[i].value == value)
            return true;
    return false;
}

/* Returns null if no rule applies, or if the result cannot be written. */
static p4_node *fold(p4_algebra *algebra, ph_proposal *proposal)
{
    ph_arena_mark mark = ph_arena_save(&algebra->function->arena);
    ph_folder folder = ph_start_proposal(proposal, PH_LONGEST_PROPOSAL,
                                         algebra->rewriter->selection, algebra->function);
    folder.enabled = algebra->enabled;
    folder.evaluates_constants = algebra->rewriter->is_on[P4_PASS_CONSTANT_FOLDING];
    /* A cast that only changes the sign is no instruction. */
    ph_value *value = p4_lift(algebra);
    if (!is_a_part(algebra, value))
        value = ph_fold(&folder, value);
    p4_node *result = proposal->count ? p4_lower(algebra, value) : NULL;
    algebra->block->first = algebra->block->last = NULL;
    ph_arena_restore(&algebra->function->arena, mark);
    return result;
}

static bool permit_all(p4_rewriter *rewriter, const ph_proposal *proposal, const p4_node *node)
{
    if (!ph_permit_proposal(rewriter->selection, proposal, p4_position(rewriter->program, node)))
        return false;
    for (uint32_t i = 0; i < proposal->count; i++)
        p4_log(rewriter,
               proposal->rules[i] ? proposal->rules[i]->name
                                  : p4_passes[P4_PASS_CONSTANT_FOLDING].name,
               node);
    return true;
}

static const ph_rule *last_rule(const ph_proposal *proposal)
{
    for (uint32_t i = proposal->count; i--;)
        if (proposal->rules[i])
            return proposal->rules[i];
    return NULL;
}

p4_node *p4_apply_rules(p4_rewriter *rewriter, p4_node *node, p4_place place)
{
    if (place.is_written || node->flags & P4_IS_FOLDABLE || !p4_is_liftable(rewriter, node))
        return NULL;
    p4_algebra *algebra = algebra_of(rewriter);
    algebra->root = node;

    /* A rule whose result will not do may hide another, so it is put aside for the next try. */
    ptrdiff_t put_aside[MOST_ATTEMPTS];
    uint32_t attempts = 0;
    p4_node *result = NULL;
    while (attempts < MOST_ATTEMPTS) {
        ph_proposal proposal;
        p4_node *folded = fold(algebra, &proposal);
        if (folded && folded->cost < node->cost && p4_fits_place(node, folded, place)) {
            result = permit_all(rewriter, &proposal, node) ? folded : NULL;
            break;
        }
        const ph_rule *rule = last_rule(&proposal);
        if (!rule)
            break;
        put_aside[attempts] = rule - rewriter->selection->rule_set->rules;
        algebra->enabled[put_aside[attempts++]] = false;
    }
    while (attempts)
        algebra->enabled[put_aside[--attempts]] = true;
    return result;
}
