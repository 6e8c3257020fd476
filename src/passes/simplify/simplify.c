/* One walk down the dominator tree that folds, numbers values, forwards loads and follows constant
 * branches, so that each of these sees at once what the others have done. */
#include "ir/analysis.h"
#include "ir/constant.h"
#include "ir/memory.h"
#include "passes/simplify/steps.h"
#include "passes/trace.h"

/* Rules and steps take turns on one instruction this often at most. */
enum { MOST_TURNS = 4 };
/* An instruction is folded again if it, or one less than this far below it, has changed. */
enum { REACH_OF_CHANGE = 4 };

typedef enum { UNVISITED, LIVE, DEAD } block_state;

typedef struct {
    const bool *on; /* by pass; all are off once the fuel has run out */
    ph_trace *trace;
    ph_function *function;
    ph_folder folder;
    ph_value_table numbering;
    ph_memory_walk memory;
    uint8_t *states;
    bool *live_edges; /* of the present block */
    bool changed;
} simplifier;

static void count_rewrite(simplifier *s, const ph_rule *rule, ph_pass_id step,
                          const ph_value *value)
{
    static const bool nothing[PH_PASS_COUNT] = {false};
    ph_trace_rewrite(
        s->trace,
        (ph_event){.rule = rule, .pass = step, .position = ph_position_near(s->function, value)});
    if (!ph_has_fuel(s->trace))
        s->on = nothing;
}

static bool permit(void *user, const ph_rule *rule, const ph_value *value)
{
    simplifier *s = user;
    if (!ph_has_fuel(s->trace))
        return false;
    count_rewrite(s, rule, rule ? PH_PASS_SIMPLIFY : PH_PASS_CONSTANT_FOLDING, value);
    return true;
}

/* Notes that a step has changed an instruction, or has found what is to replace it. */
static void did(simplifier *s, ph_pass_id step, const ph_value *value)
{
    s->changed = true;
    if (s->trace)
        count_rewrite(s, NULL, step, value);
}

/* Passes on what a step returned for an instruction. */
static ph_value *outcome(simplifier *s, ph_pass_id step, const ph_value *value, ph_value *result)
{
    if (result != value)
        did(s, step, value);
    return result;
}

static ph_value *numbered(simplifier *s, ph_pass_id step, ph_value *value)
{
    return s->on[step] ? outcome(s, step, value, ph_number_value(&s->numbering, value)) : value;
}

static ph_value *admit(void *user, ph_value *value)
{
    simplifier *s = user;
    ph_value *known = numbered(s, PH_PASS_VALUE_NUMBERING, value);
    if (known != value)
        ph_replace(s->function, value, known);
    return known;
}

/* Returns whether any edge that does not come from inside a loop here is live. */
static bool find_live_edges(simplifier *s, const ph_block *block)
{
    bool reachable = block == s->function->entry;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const ph_block *from = block->predecessors[i];
        s->live_edges[i] = s->states[from->index] != DEAD &&
                           (from->last->op != PH_OP_JUMP || from->successors[0] == block);
        reachable |= s->live_edges[i] && !ph_dominates(block, from);
    }
    return reachable;
}

/* The one value that a phi can have, or the phi. */
static ph_value *sole_value(const simplifier *s, ph_value *phi)
{
    ph_value *sole = NULL;
    bool may_be_undefined = false;
    for (uint32_t i = 0; i < phi->count; i++) {
        ph_value *operand = phi->operands[i];
        if (!s->live_edges[i] || operand == phi || operand == sole)
            continue;
        if (operand->op == PH_OP_UNDEF)
            may_be_undefined = true;
        else if (sole)
            return phi;
        else
            sole = operand;
    }
    if (!sole)
        return ph_undef(s->function->module, phi->type);
    if (!sole->block)
        return sole;
    /* In a loop with two entries it may lie ahead of the walk, and be replaced after its users. */
    if (sole->block == phi->block || s->states[sole->block->index] != LIVE)
        return phi;
    return !may_be_undefined || ph_dominates(sole->block, phi->block) ? sole : phi;
}

static ph_value *fold(simplifier *s, ph_value *value)
{
    for (unsigned turn = 0; turn < MOST_TURNS; turn++) {
        ph_value *result = ph_fold(&s->folder, value);
        bool rewritten = false;
        if (result == value && s->on[PH_PASS_COPY_PROPAGATION])
            result = outcome(s, PH_PASS_COPY_PROPAGATION, value, ph_fold_move(s->function, value));
        if (result == value && s->on[PH_PASS_COMBINE_LANES])
            result = outcome(s, PH_PASS_COMBINE_LANES, value,
                             ph_combine_parts(s->function, value, &rewritten));
        if (!rewritten)
            return result;
        did(s, PH_PASS_COMBINE_LANES, value);
    }
    return value;
}

static bool is_near_change(ph_value *value)
{
    uint8_t stir = value->is_settled ? 0 : REACH_OF_CHANGE;
    for (uint32_t i = 0; i < value->count; i++)
        if (value->operands[i]->stir > stir + 1)
            stir = value->operands[i]->stir - 1;
    value->stir = stir;
    return stir > 0;
}

static ph_value *simplified(simplifier *s, ph_value *value)
{
    ph_value *result = value;
    if (value->op == PH_OP_PHI) {
        if (s->on[PH_PASS_COPY_PROPAGATION])
            result = outcome(s, PH_PASS_COPY_PROPAGATION, value, sole_value(s, value));
    } else if (value->op == PH_OP_ACCESS) {
        if (s->on[PH_PASS_COMBINE_ACCESSES] && ph_combine_access(s->function, value))
            did(s, PH_PASS_COMBINE_ACCESSES, value);
    } else if (ph_op_is(value->op, PH_TRAIT_PURE)) {
        if (is_near_change(value))
            result = fold(s, value);
        if (!value->is_settled)
            value->stir = REACH_OF_CHANGE;
        value->is_settled = true;
    } else if (!ph_is_repeatable(value)) {
        return value;
    }
    ph_pass_id step = value->op == PH_OP_LOAD ? PH_PASS_REDUNDANT_LOADS : PH_PASS_VALUE_NUMBERING;
    return result == value ? numbered(s, step, value) : result;
}

static void simplify_block(simplifier *s, ph_block *block)
{
    if (s->on[PH_PASS_REDUNDANT_LOADS])
        ph_memory_enter(&s->memory, block, s->live_edges);
    PH_EACH_VALUE_SAFE (value, block) {
        ph_resolve_operands(value);
        ph_value *result = value;
        if (!ph_op_is(value->op, PH_TRAIT_PURE) && s->on[PH_PASS_REDUNDANT_LOADS])
            result = outcome(s, PH_PASS_REDUNDANT_LOADS, value, ph_memory_step(&s->memory, value));
        if (result == value && !(value->flags & PH_SEALED))
            result = simplified(s, value);
        if (result != value)
            ph_replace(s->function, value, result);
    }
    if (s->on[PH_PASS_REDUNDANT_LOADS])
        ph_memory_leave(&s->memory, block);
    if (s->on[PH_PASS_DEAD_BRANCHES] && ph_fold_terminator(s->function, block))
        did(s, PH_PASS_DEAD_BRANCHES, block->last);
}

bool ph_simplify(ph_optimizer *optimizer, ph_function *function)
{
    ph_arena *scratch = &optimizer->module->scratch;
    simplifier s = {.on = optimizer->selection->passes,
                    .trace = optimizer->selection->trace,
                    .function = function,
                    .folder = ph_folder_for(optimizer, function),
                    .numbering = ph_new_value_table(function),
                    .memory = ph_start_memory_walk(function),
                    .states = PH_NEW_ARRAY(scratch, uint8_t, function->blocks.count),
                    .live_edges = PH_RAW_ARRAY(scratch, bool, function->blocks.count)};
    s.folder.admit = admit;
    s.folder.permit = s.trace ? permit : NULL;
    s.folder.user = &s;

    for (uint32_t i = 0; i < function->tree_order.count; i++) {
        ph_block *block = function->tree_order.items[i];
        bool is_live = find_live_edges(&s, block) &&
                       (!block->dominator || s.states[block->dominator->index] == LIVE);
        s.states[block->index] = is_live ? LIVE : DEAD;
        if (is_live)
            simplify_block(&s, block);
    }
    ph_end_memory_walk(&s.memory);
    ph_resolve_phis(function);
    return s.changed || s.folder.rewrites;
}
