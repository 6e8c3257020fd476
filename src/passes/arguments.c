/* Changes the parameters of functions whose every call is known.
 *
 * Front ends pass each argument through a variable of the caller's. If the callee only reads it, or
 * the caller never looks at it again, its value will do. */
#include "ir/analysis.h"
#include "ir/constant.h"
#include "ir/memory.h"
#include "passes/pass.h"

typedef struct {
    /* In the callee. */
    bool is_written, escapes;
    /* At the calls. */
    ph_value *common; /* the global that every call so far passes */
    bool varies, may_be_shared, may_be_read_after;
} parameter_facts;

typedef enum { KEEP, DROP, PASS_VALUE } change;

typedef struct {
    ph_module *module;
    /* By function, then by parameter; null for a function that must stay as it is. */
    parameter_facts **facts;
    uint8_t **changes;
} analysis;

static bool can_change(const ph_function *function)
{
    return function->entry && !function->is_exported && !function->has_pins &&
           !function->is_recursive && function->parameter_count;
}

static void note_uses_in_callee(const ph_function *function, parameter_facts *facts)
{
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE (user, block) {
            for (uint32_t i = 0; i < user->count; i++) {
                const ph_value *root = user->operands[i]->type->kind == PH_TYPE_POINTER
                                           ? ph_pointer_root(user->operands[i])
                                           : NULL;
                if (!root || root->op != PH_OP_PARAMETER)
                    continue;
                /* Parameters are numbered first. */
                parameter_facts *of = &facts[root->index - 1];
                bool is_plain =
                    i == 0 && (user->op == PH_OP_LOAD || user->op == PH_OP_ACCESS ||
                               user->op == PH_OP_STORE || user->op == PH_OP_DEBUG_DECLARE);
                of->is_written |= user->op == PH_OP_STORE || user->op == PH_OP_CALL;
                of->escapes |= !is_plain && user->op != PH_OP_CALL;
            }
        }
    }
}

/* Whether the variable is filled just before the call, and has no other use. */
static bool is_temporary(const ph_value *variable, const ph_value *call)
{
    enum { FARTHEST_STORE = 64 };
    uint32_t stores = 0;
    unsigned distance = 0;
    for (const ph_value *value = call->previous; value && distance < FARTHEST_STORE;
         value = value->previous) {
        stores += value->op == PH_OP_STORE && value->operands[0] == variable;
        distance += !ph_op_is(value->op, PH_TRAIT_ANNOTATION);
    }
    return stores > 0 && variable->uses == stores + 1;
}

static bool is_passed_once(const ph_value *call, uint32_t argument)
{
    for (uint32_t i = 0; i < call->count; i++)
        if (i != argument && call->operands[i]->type->kind == PH_TYPE_POINTER &&
            ph_may_overlap(call->operands[i], call->operands[argument]))
            return false;
    return true;
}

static void note_call(const ph_module *module, const ph_value *call, parameter_facts *facts)
{
    for (uint32_t i = 0; i < call->count; i++) {
        ph_value *argument = call->operands[i];
        parameter_facts *of = &facts[i];
        bool is_fixed = ph_is_constant(argument) || argument->op == PH_OP_UNDEF;
        of->varies |= !is_fixed || (of->common && of->common != argument);
        of->common = argument;
        /* In unstructured code, the variable's address may have been stored somewhere. */
        bool is_own = module->structured && ph_is_local_variable(argument) &&
                      argument->memory == PH_MEMORY_PRIVATE && !(argument->flags & PH_SEALED) &&
                      is_passed_once(call, i);
        of->may_be_shared |= !is_own;
        of->may_be_read_after |= !is_own || !is_temporary(argument, call);
    }
}

static change choose_change(const ph_value *parameter, const parameter_facts *facts)
{
    if ((parameter->flags & (PH_SEALED | PH_NONUNIFORM)) || !facts->common)
        return KEEP;
    if (parameter->uses == 0 || !facts->varies)
        return DROP;
    const ph_type *pointee = parameter->type->element;
    bool is_small = ph_is_numeric(pointee) || pointee->kind == PH_TYPE_MATRIX ||
                    (pointee->kind == PH_TYPE_STRUCT && !pointee->unmergeable);
    return parameter->type->kind == PH_TYPE_POINTER && is_small && !facts->escapes &&
                   !facts->may_be_shared && !(facts->is_written && facts->may_be_read_after)
               ? PASS_VALUE
               : KEEP;
}

static ph_value *receive_value(ph_function *function, ph_value *pointer)
{
    const ph_type *type = pointer->type->element;
    ph_value *parameter = ph_new_value(function, PH_OP_PARAMETER, type, NULL, 0);
    parameter->flags = pointer->flags;
    parameter->origin = pointer->origin;
    ph_value *place = function->entry->first;
    ph_value *variable = ph_new_variable(function, type);
    variable->type = pointer->type;
    variable->flags = pointer->flags;
    ph_emit_before(function, place, PH_OP_STORE, function->module->void_type,
                   (ph_value *[]){variable, parameter}, 2);
    ph_replace(function, pointer, variable);
    return parameter;
}

static void change_callee(ph_function *function, const parameter_facts *facts,
                          const uint8_t *changes)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        ph_value *parameter = function->parameters[i];
        if (changes[i] == DROP)
            ph_replace(function, parameter,
                       facts[i].varies ? ph_undef(function->module, parameter->type)
                                       : facts[i].common);
        else
            function->parameters[count++] =
                changes[i] == KEEP ? parameter : receive_value(function, parameter);
    }
    function->parameter_count = count;
    function->has_new_parameters = true;
}

static void change_call(ph_function *caller, ph_value *call, const uint8_t *changes)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < call->count; i++) {
        ph_value *argument = call->operands[i];
        if (changes[i] == PASS_VALUE)
            argument =
                ph_emit_before(caller, call, PH_OP_LOAD, argument->type->element, &argument, 1);
        if (changes[i] != DROP)
            call->operands[count++] = argument;
    }
    call->count = count;
}

static void visit_calls(analysis *a, bool applies_changes)
{
    for (uint32_t i = 0; i < a->module->functions.count; i++) {
        ph_function *caller = a->module->functions.items[i];
        PH_EACH_BLOCK (block, caller) {
            PH_EACH_VALUE (call, block) {
                uint32_t callee = call->op == PH_OP_CALL ? call->callee->index : 0;
                if (call->op != PH_OP_CALL || !a->facts[callee])
                    continue;
                if (applies_changes)
                    change_call(caller, call, a->changes[callee]);
                else if (call->flags & PH_PINNED)
                    a->facts[callee] = NULL;
                else
                    note_call(a->module, call, a->facts[callee]);
            }
        }
    }
}

/* Returns whether the function has any change. */
static bool plan_changes(analysis *a, const ph_function *function)
{
    uint8_t *changes = PH_RAW_ARRAY(&a->module->scratch, uint8_t, function->parameter_count);
    bool any = false;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        changes[i] = (uint8_t)choose_change(function->parameters[i], &a->facts[function->index][i]);
        any |= changes[i] != KEEP;
    }
    a->changes[function->index] = changes;
    return any;
}

bool ph_simplify_arguments(ph_optimizer *optimizer)
{
    enum { MOST_PARAMETERS = 255 };
    ph_module *module = optimizer->module;
    uint32_t count = module->functions.count;
    analysis a = {module, PH_NEW_ARRAY(&module->scratch, parameter_facts *, count),
                  PH_NEW_ARRAY(&module->scratch, uint8_t *, count)};
    for (uint32_t i = 0; i < count; i++) {
        ph_function *function = module->functions.items[i];
        if (function->entry)
            ph_count_uses(function);
        if (can_change(function) && function->parameter_count <= MOST_PARAMETERS) {
            a.facts[i] = PH_NEW_ARRAY(&module->scratch, parameter_facts, function->parameter_count);
            note_uses_in_callee(function, a.facts[i]);
        }
    }
    visit_calls(&a, false);

    bool changed = false;
    for (uint32_t i = 0; i < count; i++) {
        if (a.facts[i] && plan_changes(&a, module->functions.items[i]))
            changed = true;
        else
            a.facts[i] = NULL;
    }
    visit_calls(&a, true);
    for (uint32_t i = 0; i < count; i++)
        if (a.facts[i])
            change_callee(module->functions.items[i], a.facts[i], a.changes[i]);
    return changed;
}
