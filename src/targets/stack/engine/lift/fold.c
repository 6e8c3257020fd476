/* Builds arithmetic in the core IR, on unbounded integers, and makes terms of what the shared rules
 * leave. Whatever else a tree computes is a parameter to the rules. */
#include "targets/stack/engine/lift/lifter.h"

#include "ir/big.h"
#include "ir/constant.h"
#include "passes/own_pass.h"

/* An older result is computed again, rather than take a register for so long. */
enum { OLDEST_REUSED = 48 };

static const ph_op operators[] = {
    [SM_SUM] = PH_OP_ADD,
    [SM_DIFFERENCE] = PH_OP_SUB,
    [SM_PRODUCT] = PH_OP_MUL,
    [SM_FLOORED_QUOTIENT] = PH_OP_FLOOR_DIV,
    [SM_FLOORED_REMAINDER] = PH_OP_SMOD,
    [SM_TRUNCATED_QUOTIENT] = PH_OP_SDIV,
    [SM_TRUNCATED_REMAINDER] = PH_OP_SREM,
};

/* SM_GE and SM_GT have their operands the other way round. */
static const ph_op comparisons[] = {
    [SM_EQ] = PH_OP_EQ,  [SM_NE] = PH_OP_NE,  [SM_LT] = PH_OP_SLT,
    [SM_GE] = PH_OP_SLE, [SM_GT] = PH_OP_SLT, [SM_LE] = PH_OP_SLE,
};

static bool permit(void *user, const ph_rule *rule, const ph_value *value)
{
    const sm_lifter *lifter = user;
    return ph_permit_rule(lifter->survey->selection, rule, value->origin);
}

void sm_start_folding(sm_lifter *lifter)
{
    ph_module *module = ph_new_module(lifter->region->context);
    for (unsigned op = 0; op < PH_OP_COUNT; op++)
        module->unavailable[op] = op != PH_OP_NEG;
    for (size_t i = 0; i < PH_COUNT_OF(operators); i++)
        module->unavailable[operators[i]] = false;
    for (size_t i = 0; i < PH_COUNT_OF(comparisons); i++)
        module->unavailable[comparisons[i]] = false;
    ph_function *function = ph_new_function(module, module->void_type);
    function->entry = ph_new_block(function);
    const ph_selection *selection = lifter->survey->selection;
    lifter->integer = ph_unbounded_type(module);
    lifter->folder = (ph_folder){.function = function,
                                 .rules = selection->rule_set,
                                 .enabled = selection->rules,
                                 .evaluates_constants = true,
                                 .permit = selection->trace ? permit : NULL,
                                 .user = lifter};
}

/* If the rules looked through it, its operands would have to stay in registers beside it. That is
 * worth it only for a remainder, as it breaks up ELVM's chains of masked sums. */
void sm_share(sm_term *term)
{
    if (term->action.code == SM_DO_COMPUTE && term->action.operation != SM_FLOORED_REMAINDER &&
        term->expression && term->expression->count)
        term->expression = NULL;
}

static sm_term **term_of(sm_lifter *lifter, const ph_value *value)
{
    while (lifter->term_of_value.count <= value->index)
        PH_PUSH(lifter->region->context, lifter->term_of_value, NULL);
    return &lifter->term_of_value.items[value->index];
}

static ph_value *expression_of(sm_lifter *lifter, sm_term *term)
{
    ph_function *function = lifter->folder.function;
    if (!term->expression && sm_is_small_constant(term)) {
        term->expression =
            ph_splat(function->module, lifter->integer, (uint64_t)sm_small_number(term->value));
    } else if (!term->expression) {
        term->expression = ph_new_value(function, PH_OP_PARAMETER, lifter->integer, NULL, 0);
        *term_of(lifter, term->expression) = term;
    }
    return term->expression;
}

static ph_value *fold(sm_lifter *lifter, const sm_path *path, ph_op op, const ph_type *type,
                      sm_term *a, sm_term *b)
{
    ph_function *function = lifter->folder.function;
    ph_value *left = expression_of(lifter, a), *right = expression_of(lifter, b);
    ph_value *value = ph_new_value(function, op, type, (ph_value *[]){left, right}, 2);
    value->origin = sm_current(lifter, path)->position;
    ph_append_value(function->entry, value);
    return ph_fold(&lifter->folder, value);
}

static sm_term *emit_arithmetic(sm_lifter *lifter, sm_path *path, sm_operation operation,
                                sm_term *a, sm_term *b)
{
    bool commutes = operation == SM_SUM || operation == SM_PRODUCT;
    if (commutes && sm_is_constant_term(a) && !sm_is_constant_term(b))
        return emit_arithmetic(lifter, path, operation, b, a);
    uint64_t hash = ph_hash(ph_hash(operation, (uint64_t)a->value), (uint64_t)b->value);
    sm_term **recent = &lifter->recent[hash % SM_RECENT_TERMS], *term = *recent;
    if (term && term->action.operation == operation && term->a == a && term->b == b &&
        term->block->is_open && lifter->region->terms.count - term->value < OLDEST_REUSED)
        return term;

    sm_action action = {.code = SM_DO_COMPUTE, .operation = (uint8_t)operation, .is_blamed = true};
    term = *recent = sm_emit(lifter, path, action, a, b);
    term->is_small = true;
    if (operation != SM_FLOORED_REMAINDER && operation != SM_TRUNCATED_REMAINDER)
        term->exit = sm_save_state(lifter, path);
    return term;
}

static sm_term *lower_constant(sm_region *region, const ph_value *constant)
{
    int64_t number = (int64_t)constant->lanes[0];
    bool is_small = ph_fits_word(constant) && number >= SM_MIN_SMALL && number <= SM_MAX_SMALL;
    return is_small ? sm_number_term(region, number) : NULL;
}

/* Returns null if the rules have made a big constant. It goes only as deep as their results. */
static sm_term *lower(sm_lifter *lifter, sm_path *path, ph_value *value)
{
    if (value->op == PH_OP_CONSTANT)
        return lower_constant(lifter->region, value);
    if (*term_of(lifter, value))
        return *term_of(lifter, value);
    bool negates = value->op == PH_OP_NEG;
    sm_operation operation = SM_SUM;
    while (operators[operation] != (negates ? PH_OP_SUB : value->op))
        operation++;
    sm_term *a =
        negates ? sm_number_term(lifter->region, 0) : lower(lifter, path, value->operands[0]);
    sm_term *b = lower(lifter, path, value->operands[!negates]);
    if (!a || !b)
        return NULL;
    sm_term *term = *term_of(lifter, value) = emit_arithmetic(lifter, path, operation, a, b);
    term->expression = value;
    return term;
}

sm_term *sm_compute_term(sm_lifter *lifter, sm_path *path, sm_operation operation, sm_term *a,
                         sm_term *b)
{
    sm_term *folded =
        lower(lifter, path, fold(lifter, path, operators[operation], lifter->integer, a, b));
    return folded ? folded : emit_arithmetic(lifter, path, operation, a, b);
}

sm_test sm_simplify_test(sm_lifter *lifter, sm_path *path, sm_test test)
{
    if (test.condition == SM_GE || test.condition == SM_GT)
        test = (sm_test){sm_mirror(test.condition), test.b, test.a};
    ph_value *truth = fold(lifter, path, comparisons[test.condition],
                           lifter->folder.function->module->bool_type, test.a, test.b);
    if (truth->op == PH_OP_CONSTANT) {
        sm_term *zero = sm_number_term(lifter->region, 0);
        return (sm_test){truth->lanes[0] ? SM_EQ : SM_NE, zero, zero};
    }
    sm_test folded = {truth->op == PH_OP_EQ    ? SM_EQ
                      : truth->op == PH_OP_NE  ? SM_NE
                      : truth->op == PH_OP_SLT ? SM_LT
                                               : SM_LE,
                      NULL, NULL};
    folded.a = lower(lifter, path, truth->operands[0]);
    folded.b = lower(lifter, path, truth->operands[1]);
    return folded.a && folded.b ? folded : test;
}
