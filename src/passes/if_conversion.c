/* A branch whose arms only compute a little before they meet becomes that computation and some
 * selects. They may meet at the branch's own merge block, or where both break or continue to. */
#include "ir/analysis.h"
#include "ir/cfg_edit.h"
#include "passes/pass.h"

/* The most that both arms may weigh together: about eight additions, unless flattening is asked
 * for. */
enum { USUAL_BUDGET = 32, FLATTEN_BUDGET = 512, LONGEST_ARM = 16 };

/* The blocks from `start` to `end` lead straight to `target`. An empty arm ends at the branch. */
typedef struct {
    ph_block *start, *end, *target;
} arm;

static bool can_speculate(const ph_value *value)
{
    return ph_op_is(value->op, PH_TRAIT_PURE) && !ph_op_is(value->op, PH_TRAIT_UNSAFE) &&
           value->op != PH_OP_ACCESS && value->type->integers != PH_TRAPPING &&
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

static bool is_in_arm(const ph_block *block, const ph_block *branch)
{
    return block->predecessor_count == 1 && !block->continue_of &&
           (!block->merge_of || block->merge_of == branch);
}

static bool follow_arm(ph_block *branch, ph_block *start, unsigned *budget, arm *found)
{
    *found = (arm){start, branch, start};
    for (unsigned length = 0; is_in_arm(found->target, branch); length++) {
        ph_block *block = found->target;
        if (length == LONGEST_ARM || block->header.kind != PH_PLAIN ||
            block->last->op != PH_OP_JUMP)
            return false;
        for (const ph_value *value = block->first; value != block->last; value = value->next) {
            if (ph_op_is(value->op, PH_TRAIT_ANNOTATION))
                continue;
            if (!can_speculate(value) || cost_of(value) > *budget)
                return false;
            *budget -= cost_of(value);
        }
        found->end = block;
        found->target = block->successors[0];
    }
    return true;
}

static bool can_select_phis(const ph_module *module, const ph_block *target)
{
    PH_EACH_PHI (phi, target) {
        bool can_choose = ph_is_aggregate(phi->type) && module->can_choose_aggregates;
        if (!(ph_is_numeric(phi->type) || can_choose) || phi->type->unmergeable ||
            (phi->flags & PH_SEALED))
            return false;
    }
    return true;
}

static void hoist(ph_block *branch, arm path)
{
    for (ph_block *block = path.start; block != path.target; block = block->successors[0]) {
        PH_EACH_VALUE_SAFE (value, block) {
            if (value == block->last || ph_op_is(value->op, PH_TRAIT_ANNOTATION))
                continue;
            ph_unlink(value);
            ph_insert_before(branch->last, value);
        }
    }
}

static void select_for_phi(ph_function *function, ph_value *phi, ph_block *branch,
                           const arm arms[2])
{
    ph_value *operands[] = {branch->last->operands[0], ph_phi_value_from(phi, arms[0].end),
                            ph_phi_value_from(phi, arms[1].end)};
    ph_value *select = operands[1];
    if (operands[1] != operands[2]) {
        ph_op op = ph_is_scalar(phi->type) ? PH_OP_SELECT : PH_OP_CHOOSE;
        select = ph_emit_before(function, branch->last, op, phi->type, operands, 3);
        select->flags = phi->flags;
    }
    if (phi->block->predecessor_count == 2)
        ph_replace(function, phi, select);
    else
        ph_move_phi_edge(phi, arms[arms[1].end == branch].end, branch, select);
}

static bool convert(ph_function *function, ph_block *branch)
{
    ph_header header = branch->header;
    if (branch->last->op != PH_OP_BRANCH || header.kind == PH_LOOP ||
        header.hint == PH_HINT_DONT_FLATTEN)
        return false;
    unsigned budget = header.hint == PH_HINT_FLATTEN ? FLATTEN_BUDGET : USUAL_BUDGET;
    arm arms[2];
    if (!follow_arm(branch, branch->successors[0], &budget, &arms[0]) ||
        !follow_arm(branch, branch->successors[1], &budget, &arms[1]))
        return false;
    ph_block *target = arms[0].target;
    if (target != arms[1].target || arms[0].end == arms[1].end || target->index <= branch->index ||
        !can_select_phis(function->module, target))
        return false;

    hoist(branch, arms[0]);
    hoist(branch, arms[1]);
    PH_EACH_PHI (phi, target)
        select_for_phi(function, phi, branch, arms);
    ph_end_with_jump(function, branch, target);
    ph_drop_header(function, branch);
    /* So that a branch around this one sees a straight line. */
    target->predecessor_count--;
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
