/* A selection whose arms only compute a little becomes that computation and some selects. */
#include "ir/analysis.h"
#include "ir/cfg_edit.h"
#include "passes/pass.h"

/* The most that both arms may weigh together: about eight additions, unless flattening is asked
 * for. */
enum { USUAL_BUDGET = 32, FLATTEN_BUDGET = 512 };

static bool can_speculate(const ph_value *value)
{
    return ph_op_is(value->op, PH_TRAIT_PURE) && !ph_op_is(value->op, PH_TRAIT_UNSAFE) &&
           value->op != PH_OP_ACCESS &&
           !(value->flags & (PH_SEALED | PH_NO_SIGNED_WRAP | PH_NO_UNSIGNED_WRAP));
}

static unsigned cost_of(const ph_value *value)
{
    switch (value->op) {
    case PH_OP_EXTRACT:
    case PH_OP_INSERT:
    case PH_OP_SHUFFLE:
    case PH_OP_CONSTRUCT:
    case PH_OP_BITCAST: return 1;
    default: return ph_operators[value->op].weight;
    }
}

/* Returns the block through which an arm reaches the merge block, or null if it will not do. */
static ph_block *end_of_arm(ph_block *header, ph_block *arm, unsigned *budget)
{
    ph_block *end = header;
    for (; arm != header->header.merge; end = arm, arm = arm->successors[0]) {
        if (arm->predecessor_count != 1 || ph_is_exit_target(arm) || arm->header.kind != PH_PLAIN ||
            arm->last->op != PH_OP_JUMP || *budget == 0)
            return NULL;
        for (const ph_value *value = arm->first; value != arm->last; value = value->next) {
            if (ph_op_is(value->op, PH_TRAIT_ANNOTATION))
                continue;
            if (!can_speculate(value) || cost_of(value) >= *budget)
                return NULL;
            *budget -= cost_of(value);
        }
    }
    return end;
}

static bool can_select_phis(const ph_module *module, const ph_block *merge)
{
    PH_EACH_PHI (phi, merge) {
        bool can_choose = ph_is_aggregate(phi->type) && module->can_choose_aggregates;
        if (!(ph_is_numeric(phi->type) || can_choose) || phi->type->unmergeable ||
            (phi->flags & PH_SEALED))
            return false;
    }
    return true;
}

static void hoist_arm(ph_block *header, ph_block *arm)
{
    for (; arm != header->header.merge; arm = arm->successors[0]) {
        PH_EACH_VALUE_SAFE (value, arm) {
            if (value == arm->last || ph_op_is(value->op, PH_TRAIT_ANNOTATION))
                continue;
            ph_unlink(value);
            ph_insert_before(header->last, value);
        }
    }
}

static bool convert(ph_function *function, ph_block *header)
{
    ph_block *merge = header->header.merge;
    if (header->header.kind != PH_SELECTION || header->header.hint == PH_HINT_DONT_FLATTEN ||
        !merge || merge->predecessor_count != 2 || !can_select_phis(function->module, merge))
        return false;
    unsigned budget = 1 + (header->header.hint == PH_HINT_FLATTEN ? FLATTEN_BUDGET : USUAL_BUDGET);
    const ph_block *true_end = end_of_arm(header, header->successors[0], &budget);
    const ph_block *false_end = end_of_arm(header, header->successors[1], &budget);
    if (!true_end || !false_end || true_end == false_end)
        return false;

    hoist_arm(header, header->successors[0]);
    hoist_arm(header, header->successors[1]);
    PH_EACH_PHI (phi, merge) {
        ph_value *operands[] = {header->last->operands[0], ph_phi_value_from(phi, true_end),
                                ph_phi_value_from(phi, false_end)};
        ph_op op = ph_is_scalar(phi->type) ? PH_OP_SELECT : PH_OP_CHOOSE;
        ph_value *select = ph_emit_before(function, header->last, op, phi->type, operands, 3);
        select->flags = phi->flags;
        select->origin = phi->origin;
        ph_replace(function, phi, select);
    }
    ph_end_with_jump(function, header, merge);
    header->header = (ph_header){.origin = PH_NO_POSITION};
    /* So that a selection around this one sees a straight line. */
    merge->merge_of = NULL;
    merge->predecessor_count = 1;
    return true;
}

bool ph_convert_ifs(ph_optimizer *optimizer, ph_function *function)
{
    (void)optimizer;
    bool changed = false;
    for (uint32_t i = function->blocks.count; i--;)
        changed |= convert(function, function->blocks.items[i]);
    return changed;
}
