/* Sparse conditional constant propagation. It assumes that blocks do not run and that values are
 * constant until it sees otherwise, which finds what is constant round a loop. It only replaces
 * values; the simplify pass then follows the branches. */
#include "ir/analysis.h"
#include "ir/constant.h"
#include "passes/pass.h"

enum { MOST_OPERANDS = 16 };

typedef struct use {
    ph_value *user;
    struct use *next;
} use;

typedef struct {
    ph_function *function;
    ph_folder folder;
    bool follows_simplify;
    /* By value: null until it is known to be computed, then a constant, and then itself. */
    ph_value **known;
    /* By value: those who saw it while it could still change. */
    use **watchers;
    /* By block, and by the block's incoming edges. */
    bool *runs;
    bool **is_taken;
    ph_blocks new_blocks;
    ph_values lowered;
} propagator;

static ph_value *known_of(const propagator *p, ph_value *value)
{
    return value->block ? p->known[value->index] : value;
}

static void watch(propagator *p, ph_value *user, uint32_t operand)
{
    ph_value *value = user->operands[operand];
    if (known_of(p, value) == value)
        return;
    use *entry = PH_RAW_ARRAY(&p->function->module->scratch, use, 1);
    *entry = (use){user, p->watchers[value->index]};
    p->watchers[value->index] = entry;
}

/* `seen` is a constant, or anything else for a value that varies. */
static void meet(propagator *p, ph_value *value, ph_value *seen)
{
    ph_value **known = &p->known[value->index];
    if (!seen || *known == seen || *known == value)
        return;
    *known = !*known && ph_is_constant(seen) && !(value->flags & PH_SEALED) ? seen : value;
    if (p->watchers[value->index])
        PH_PUSH(p->function->module->context, p->lowered, value);
}

static void take_edge(propagator *p, const ph_block *from, ph_block *to)
{
    uint32_t edge = ph_predecessor_index(to, from);
    if (p->is_taken[to->index][edge])
        return;
    p->is_taken[to->index][edge] = true;
    PH_EACH_PHI (phi, to) {
        watch(p, phi, edge);
        meet(p, phi, known_of(p, phi->operands[edge]));
    }
    if (!p->runs[to->index]) {
        p->runs[to->index] = true;
        PH_PUSH(p->function->module->context, p->new_blocks, to);
    }
}

static void visit_terminator(propagator *p, const ph_value *end)
{
    const ph_block *block = end->block;
    const ph_value *tested = block->successor_count > 1 ? known_of(p, end->operands[0]) : end;
    if (tested->op != PH_OP_CONSTANT) {
        for (uint32_t i = 0; i < block->successor_count; i++)
            take_edge(p, block, block->successors[i]);
        return;
    }
    take_edge(p, block, ph_selected_successor(block, tested));
}

/* Returns a constant, or anything else if the value varies. */
static ph_value *evaluate(propagator *p, ph_value *value)
{
    if (!ph_op_is(value->op, PH_TRAIT_PURE) || value->count > MOST_OPERANDS)
        return value;
    if (value->op == PH_OP_COPY)
        return known_of(p, value->operands[0]);
    ph_value *operands[MOST_OPERANDS];
    bool is_news = false;
    for (uint32_t i = 0; i < value->count; i++) {
        operands[i] = known_of(p, value->operands[i]);
        is_news |= operands[i] != value->operands[i];
    }
    /* With the operands that it really has, folding is the simplify pass's business. */
    if (!is_news && p->follows_simplify)
        return value;
    ph_value probe = *value;
    probe.operands = operands;
    ph_value *constant = ph_fold_to_constant(&p->folder, &probe);
    return constant ? constant : value;
}

static void visit(propagator *p, ph_value *value)
{
    if (ph_op_is(value->op, PH_TRAIT_TERMINATOR))
        visit_terminator(p, value);
    else if (p->known[value->index] != value)
        meet(p, value, evaluate(p, value));
}

static void visit_block(propagator *p, const ph_block *block)
{
    for (ph_value *value = ph_first_after_phis(block); value; value = value->next) {
        visit(p, value);
        if (p->known[value->index] != value)
            for (uint32_t i = 0; i < value->count; i++)
                watch(p, value, i);
    }
}

static void propagate(propagator *p)
{
    ph_context *context = p->function->module->context;
    PH_PUSH(context, p->new_blocks, p->function->entry);
    while (p->new_blocks.count || p->lowered.count) {
        if (!p->lowered.count) {
            visit_block(p, PH_POP(p->new_blocks));
            continue;
        }
        ph_value *value = PH_POP(p->lowered);
        for (const use *at = p->watchers[value->index]; at; at = at->next) {
            if (at->user->op == PH_OP_PHI)
                meet(p, at->user, p->known[value->index]);
            else
                visit(p, at->user);
        }
    }
    PH_RELEASE(context, p->new_blocks);
    PH_RELEASE(context, p->lowered);
}

static bool has_phi_in_loop(const ph_function *function)
{
    PH_EACH_BLOCK (block, function)
        if (block->first->op == PH_OP_PHI &&
            block->predecessors[block->predecessor_count - 1]->index >= block->index)
            return true;
    return false;
}

bool ph_propagate_constants(ph_optimizer *optimizer, ph_function *function)
{
    /* Without a loop to assume something about, the simplify pass finds all that this would. */
    bool follows_simplify = ph_is_on(optimizer, PH_PASS_SIMPLIFY);
    if (follows_simplify && !has_phi_in_loop(function))
        return false;

    ph_arena *scratch = &optimizer->module->scratch;
    propagator p = {.function = function,
                    .folder = ph_folder_for(optimizer, function),
                    .follows_simplify = follows_simplify,
                    .known = PH_NEW_ARRAY(scratch, ph_value *, function->value_limit),
                    .watchers = PH_NEW_ARRAY(scratch, use *, function->value_limit),
                    .runs = PH_NEW_ARRAY(scratch, bool, function->blocks.count),
                    .is_taken = PH_RAW_ARRAY(scratch, bool *, function->blocks.count)};
    PH_EACH_BLOCK (block, function)
        p.is_taken[block->index] = PH_NEW_ARRAY(scratch, bool, block->predecessor_count);
    propagate(&p);

    bool changed = false;
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE_SAFE (value, block) {
            ph_value *constant = p.known[value->index];
            if (constant && constant != value) {
                ph_replace(function, value, constant);
                changed = true;
            }
        }
    }
    return changed;
}
