/* Applies the shared rules of the `trap` domain. The last few steps are lifted to the core's IR and
 * folded, and the result replaces them if it is cheaper and keeps every failure. */
#include "ir/constant.h"
#include "ir/memory.h"
#include "passes/proposal.h"
#include "targets/teal/optimize/values/rewriter.h"
#include "targets/teal/optimize/values/rule_engine.h"

enum { MOST_STEPS = 7, MOST_INPUTS = 3, MOST_RULES = 8, VALUES_PER_FUNCTION = 4096 };

typedef struct {
    teal_number *number;
    ph_value *value;
    const teal_cell *cell;
    bool is_used;
} input;

typedef struct {
    teal_rewriter *r;
    teal_rule_engine *engine;
    const teal_step *root;
    ph_block *block;
    /* How many of the rewriter's last steps are lifted. Once an operand is an input, so are all
     * that lie beneath it. */
    uint32_t taken;
    input inputs[MOST_INPUTS + MOST_STEPS]; /* the top first */
    uint32_t input_count;
    /* Whether any rule could match: there is a constant, or a value comes twice. */
    bool is_promising;

    ph_proposal proposal;
    teal_step code[2 * MOST_STEPS];
    uint32_t code_count;
} expression;

static bool is_liftable(teal_op op)
{
    return teal_operator_of(op) != PH_OP_OPAQUE || op == TEAL_GT || op == TEAL_GE ||
           op == TEAL_NOT || op == TEAL_AND || op == TEAL_OR;
}

static ph_value *constant(const expression *e, uint64_t number)
{
    return ph_splat(e->engine->module, e->engine->number_type, number);
}

static ph_value *build(expression *e, ph_op op, const ph_type *type, ph_value *const *operands,
                       uint32_t count)
{
    ph_value *value = ph_new_value(e->engine->function, op, type, operands, count);
    ph_append_value(e->block, value);
    return value;
}

static bool is_truth(const ph_value *value)
{
    return value->type->kind == PH_TYPE_BOOL;
}

static ph_value *as_number(expression *e, ph_value *value)
{
    if (!is_truth(value))
        return value;
    ph_value *operands[] = {value, constant(e, 1), constant(e, 0)};
    return build(e, PH_OP_SELECT, e->engine->number_type, operands, 3);
}

static ph_value *compare(expression *e, ph_op op, ph_value *a, ph_value *b)
{
    ph_value *operands[] = {as_number(e, a), as_number(e, b)};
    return build(e, op, e->engine->module->bool_type, operands, 2);
}

static ph_value *as_truth(expression *e, ph_value *value)
{
    return is_truth(value) ? value : compare(e, PH_OP_NE, value, constant(e, 0));
}

static ph_value *apply(expression *e, teal_op op, ph_value **in)
{
    const ph_type *truth = e->engine->module->bool_type;
    switch (op) {
    case TEAL_NOT:
        return is_truth(in[0]) ? build(e, PH_OP_NOT, truth, in, 1)
                               : compare(e, PH_OP_EQ, in[0], constant(e, 0));
    case TEAL_AND:
    case TEAL_OR:
        in[0] = as_truth(e, in[0]);
        in[1] = as_truth(e, in[1]);
        return build(e, op == TEAL_AND ? PH_OP_AND : PH_OP_OR, truth, in, 2);
    case TEAL_GT:
    case TEAL_GE: return compare(e, teal_operator_of(teal_mirror_of(op)), in[1], in[0]);
    case TEAL_EQ:
    case TEAL_NE:
    case TEAL_LT:
    case TEAL_LE: return compare(e, teal_operator_of(op), in[0], in[1]);
    default: break;
    }
    uint32_t count = teal_opcodes[op].argument_count;
    in[0] = as_number(e, in[0]);
    if (count == 2)
        in[1] = as_number(e, in[1]);
    return build(e, teal_operator_of(op), e->engine->number_type, in, count);
}

static ph_value *lift_input(expression *e, const teal_cell *cell)
{
    ph_value *value = NULL;
    for (uint32_t i = 0; i < e->input_count; i++)
        if (e->inputs[i].number == cell->value)
            value = e->inputs[i].value;
    if (teal_is_known(&cell->value->facts))
        value = constant(e, cell->value->facts.low);
    e->is_promising |= value != NULL;
    if (!value)
        value = ph_new_value(e->engine->function, PH_OP_PARAMETER, e->engine->number_type, NULL, 0);
    e->inputs[e->input_count++] = (input){cell->value, value, cell, false};
    return value;
}

static ph_value *lift(expression *e, const teal_cell *cell);

/* Operands are lifted from the top down, as the steps that pushed them are met. If there is only
 * one, it is both the first and the last. */
static ph_value *lift_operation(expression *e, teal_op op, const teal_cell *first,
                                const teal_cell *last)
{
    ph_value *in[2];
    in[1] = lift(e, last);
    in[0] = first == last ? in[1] : lift(e, first);
    return apply(e, op, in);
}

static ph_value *lift(expression *e, const teal_cell *cell)
{
    const teal_rewriter *r = e->r;
    uint32_t back = e->taken;
    const teal_step *step = teal_recent(r, back);
    bool is_number = step->op == TEAL_INT && teal_is_literal(step);
    if (e->input_count || back == MOST_STEPS ||
        !(is_number ||
          (is_liftable(step->op) && r->footprints.items[r->steps.count - 1 - back].takes_numbers)))
        return lift_input(e, cell);
    e->taken++;
    if (is_number) {
        e->is_promising = true;
        return constant(e, step->constant->number);
    }
    bool is_binary = teal_opcodes[step->op].argument_count == 2;
    ph_value *value = lift_operation(e, step->op, teal_recent_operand(r, back, 0),
                                     teal_recent_operand(r, back, is_binary));
    if (step->is_safe)
        value->flags |= PH_FAILURE_COVERED;
    return value;
}

/* Of the deepest input in it, counting from the top. Constants have 0. */
static uint32_t depth_of(const expression *e, const ph_value *value)
{
    uint32_t depth = 0;
    for (uint32_t i = 0; value->op == PH_OP_PARAMETER && i < e->input_count; i++)
        if (e->inputs[i].value == value)
            depth = i + 1;
    for (uint32_t i = 0; value->block && i < value->count; i++) {
        uint32_t operand = depth_of(e, value->operands[i]);
        depth = operand > depth ? operand : depth;
    }
    return depth;
}

static bool add_code(expression *e, teal_step step)
{
    if (e->code_count == PH_COUNT_OF(e->code))
        return false;
    e->code[e->code_count++] = step;
    return true;
}

static bool add_op(expression *e, teal_op op)
{
    return op != TEAL_NOTHING && add_code(e, teal_make_step(op, e->root->source));
}

/* Inputs are already on the stack, so they must be needed first, and in order. */
static bool lower_input(expression *e, const ph_value *value)
{
    uint32_t above = 0;
    while (above < e->input_count && !e->inputs[above].is_used)
        above++;
    while (e->code_count == 0 && above--) {
        if (e->inputs[above].value == value) {
            e->inputs[above].is_used = true;
            return true;
        }
    }
    return false;
}

static bool is_constant(const ph_value *value, uint64_t number)
{
    return value->op == PH_OP_CONSTANT && value->lanes[0] == number;
}

static teal_op opcode_for(const ph_value *value)
{
    if (!is_truth(value))
        return teal_opcode_of(value->op);
    switch (value->op) {
    case PH_OP_NOT: return TEAL_NOT;
    case PH_OP_AND: return TEAL_AND;
    case PH_OP_OR: return TEAL_OR;
    default: return teal_opcode_of(value->op);
    }
}

static bool lower(expression *e, ph_value *value)
{
    if (value->op == PH_OP_CONSTANT)
        return add_code(
            e, teal_make_push(teal_uint(e->r->graph->program, value->lanes[0]), e->root->source));
    if (value->op == PH_OP_PARAMETER)
        return lower_input(e, value);
    /* It will run, so its failure is not lost. */
    value->flags |= PH_FAILURE_COVERED;
    ph_value *const *in = value->operands;
    if (value->op == PH_OP_SELECT) {
        bool is_same = is_constant(in[1], 1) && is_constant(in[2], 0);
        bool is_opposite = is_constant(in[1], 0) && is_constant(in[2], 1);
        return (is_same || is_opposite) && lower(e, in[0]) && (is_same || add_op(e, TEAL_NOT));
    }
    teal_op op = opcode_for(value);
    if (value->count != 2)
        return value->count == 1 && lower(e, in[0]) && add_op(e, op);
    bool swaps = teal_mirror_of(op) != TEAL_NOTHING && depth_of(e, in[1]) > depth_of(e, in[0]);
    if (op == TEAL_EQ && is_constant(in[!swaps], 0))
        return lower(e, in[swaps]) && add_op(e, TEAL_NOT);
    return lower(e, in[swaps]) && lower(e, in[!swaps]) &&
           add_op(e, swaps ? teal_mirror_of(op) : op);
}

static bool keeps_failures(const expression *e, const ph_value *root)
{
    for (const ph_value *value = e->block->first; value; value = value->next)
        if (value != root && ph_may_fail(value))
            return false;
    return true;
}

static bool is_cheaper(const expression *e)
{
    const teal_rewriter *r = e->r;
    teal_price before =
        teal_add_prices(teal_price_of(r->graph, e->root, 1),
                        e->taken ? teal_price_of(r->graph, teal_recent(r, e->taken - 1), e->taken)
                                 : (teal_price){0});
    teal_price after = teal_price_of(r->graph, e->code, e->code_count);
    for (uint32_t i = 0, depth = 0; i < e->input_count; i++) {
        const teal_cell *cell = e->inputs[i].cell;
        teal_step drop[] = {teal_make_move(TEAL_UNCOVER, depth, e->root->source),
                            teal_make_step(TEAL_POP, e->root->source)};
        teal_price dropping = teal_price_of(r->graph, drop, 2);
        if (e->inputs[i].is_used)
            depth++;
        else if (cell->is_free && dropping.bytes < TEAL_UNWRITABLE)
            before = teal_add_prices(before, teal_price_of(r->graph, r->steps.items + cell->start,
                                                           cell->end - cell->start));
        else
            after = teal_add_prices(after, dropping);
    }
    bool may_raise_stack = r->block->routine->is_tight && e->code_count > 1;
    return !may_raise_stack && teal_is_better(r->graph, after, before);
}

static bool replace(expression *e)
{
    teal_rewriter *r = e->r;
    if (!ph_permit_proposal(r->graph->selection, &e->proposal, teal_position_of(e->root->source)))
        return false;
    r->changed = true;
    teal_retract(r, e->taken);
    for (uint32_t i = 0, depth = 0; i < e->input_count; i++) {
        if (e->inputs[i].is_used)
            depth++;
        else
            teal_drop(r, depth, e->root->source);
    }
    for (uint32_t i = 0; i < e->code_count; i++)
        teal_feed(r, e->code[i]);
    return true;
}

static ph_block *new_block(teal_rule_engine *engine)
{
    if (engine->function && engine->function->value_limit > VALUES_PER_FUNCTION) {
        ph_remove_function(engine->function);
        engine->function = NULL;
    }
    if (!engine->function)
        engine->function = ph_new_function(engine->module, engine->module->void_type);
    return ph_new_block(engine->function);
}

bool teal_rewrite_by_rules(teal_rewriter *r, const teal_step *step)
{
    if (!is_liftable(step->op))
        return false;
    uint32_t count = teal_opcodes[step->op].argument_count;
    for (uint32_t depth = 0; depth < count; depth++)
        if (teal_facts_at(r, depth)->kind != TEAL_IS_NUMBER)
            return false;
    expression e = {.r = r, .engine = r->rules, .root = step, .block = new_block(r->rules)};
    ph_value *root = lift_operation(&e, step->op, teal_cell_at(r, count - 1), teal_cell_at(r, 0));
    if (e.input_count > MOST_INPUTS || (!e.is_promising && e.taken == 0))
        return false;
    root->uses = 1;
    ph_folder folder =
        ph_start_proposal(&e.proposal, MOST_RULES, r->graph->selection, e.engine->function);
    folder.evaluates_constants = r->graph->is_on[TEAL_PASS_FOLDING];
    folder.merges_failures = true;
    ph_value *result = ph_fold(&folder, root);
    return e.proposal.count && lower(&e, result) && keeps_failures(&e, root) && is_cheaper(&e) &&
           replace(&e);
}
