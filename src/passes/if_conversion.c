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

/* How the conversions so far have changed a block since PH_CFG was computed. */
typedef struct {
    uint32_t predecessors_lost;
    /* Its branch became a jump, which took over this edge of the phis where it leads. */
    bool is_converted;
    uint32_t edge;
} block_change;

static uint32_t predecessors_left(const block_change *changes, const ph_block *block)
{
    return block->predecessor_count - changes[block->index].predecessors_lost;
}

/* Which of the target's phi operands the arm brings. */
static uint32_t edge_of(const block_change *changes, arm path)
{
    const block_change *end = &changes[path.end->index];
    return end->is_converted ? end->edge : ph_predecessor_index(path.target, path.end);
}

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

static bool is_in_arm(const block_change *changes, const ph_block *block, const ph_block *branch)
{
    return predecessors_left(changes, block) == 1 && !block->continue_of &&
           (!block->merge_of || block->merge_of == branch);
}

static bool follow_arm(const block_change *changes, ph_block *branch, ph_block *start,
                       unsigned *budget, arm *found)
{
    *found = (arm){start, branch, start};
    for (unsigned length = 0; is_in_arm(changes, found->target, branch); length++) {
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

static ph_value *select_for(ph_function *function, const ph_value *phi, ph_block *branch,
                            const uint32_t edges[2])
{
    ph_value *operands[] = {branch->last->operands[0], phi->operands[edges[0]],
                            phi->operands[edges[1]]};
    if (operands[1] == operands[2])
        return operands[1];
    ph_op op = ph_is_scalar(phi->type) ? PH_OP_SELECT : PH_OP_CHOOSE;
    ph_value *select = ph_emit_before(function, branch->last, op, phi->type, operands, 3);
    select->flags = phi->flags;
    return select;
}

/* The two arms' edges become one, from the branch. */
static void join_edges(ph_function *function, block_change *changes, ph_block *branch,
                       const arm arms[2])
{
    ph_block *target = arms[0].target;
    uint32_t edges[] = {edge_of(changes, arms[0]), edge_of(changes, arms[1])};
    uint32_t kept = edges[arms[1].end == branch];
    PH_EACH_PHI (phi, target) {
        ph_value *select = select_for(function, phi, branch, edges);
        if (predecessors_left(changes, target) == 2) {
            ph_replace(function, phi, select);
            continue;
        }
        select->uses++;
        phi->operands[kept] = select;
        ph_move_phi_edge(phi, kept, branch);
    }
    /* So that a branch around this one sees a straight line. */
    changes[target->index].predecessors_lost++;
    changes[branch->index].is_converted = true;
    changes[branch->index].edge = kept;
}

static bool convert(ph_function *function, block_change *changes, ph_block *branch)
{
    ph_header header = branch->header;
    if (branch->last->op != PH_OP_BRANCH || header.kind == PH_LOOP ||
        header.hint == PH_HINT_DONT_FLATTEN)
        return false;
    unsigned budget = header.hint == PH_HINT_FLATTEN ? FLATTEN_BUDGET : USUAL_BUDGET;
    arm arms[2];
    if (!follow_arm(changes, branch, branch->successors[0], &budget, &arms[0]) ||
        !follow_arm(changes, branch, branch->successors[1], &budget, &arms[1]))
        return false;
    ph_block *target = arms[0].target;
    if (target != arms[1].target || arms[0].end == arms[1].end || target->index <= branch->index ||
        !can_select_phis(function->module, target))
        return false;

    hoist(branch, arms[0]);
    hoist(branch, arms[1]);
    join_edges(function, changes, branch, arms);
    ph_end_with_jump(function, branch, target);
    ph_drop_header(function, branch);
    return true;
}

bool ph_convert_ifs(ph_optimizer *optimizer, ph_function *function)
{
    block_change *changes =
        PH_NEW_ARRAY(&optimizer->module->scratch, block_change, function->blocks.count);
    bool changed = false;
    for (uint32_t i = function->blocks.count; i--;)
        changed |= convert(function, changes, function->blocks.items[i]);
    return changed;
}
