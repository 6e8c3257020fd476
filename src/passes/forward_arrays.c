/* A local variable that is stored to once, as a whole, need not be a copy: a constant becomes its
 * initializer, and what was loaded from read-only memory can be read there. */
#include "ir/analysis.h"
#include "ir/constant.h"
#include "ir/resources.h"
#include "ir/typing.h"
#include "passes/pass.h"

typedef struct {
    ph_value *store;
    bool has_other_writes, is_read_before_store;
    /* Whether some load takes more than a scalar or vector, whose type would then be another. */
    bool is_read_whole;
    ph_value *source; /* what its pointers are to be based on instead */
} variable_facts;

/* Null if the way there leads into an opaque type. */
static const ph_type *type_reached(const ph_value *access)
{
    return ph_type_reached(access->operands[0]->type->element, access->operands + 1,
                           access->count - 1);
}

static void note_use(variable_facts *facts, ph_value *user, uint32_t operand)
{
    bool is_plain = operand == 0 && !(user->flags & PH_SEALED);
    if (is_plain && user->op == PH_OP_LOAD) {
        facts->is_read_whole |= !ph_is_numeric(user->type) && user->type->kind != PH_TYPE_MATRIX;
    } else if (is_plain && user->op == PH_OP_STORE) {
        bool is_whole = user->operands[0]->op == PH_OP_VARIABLE;
        if (is_whole && user->operands[1]->op == PH_OP_UNDEF && !facts->store)
            return;
        facts->has_other_writes |= facts->store || !is_whole;
        facts->store = user;
        return;
    } else if (!is_plain || user->op != PH_OP_ACCESS || !type_reached(user)) {
        facts->has_other_writes |= user->op != PH_OP_DEBUG_DECLARE;
        return;
    }
    facts->is_read_before_store |= !facts->store || !ph_dominates(facts->store->block, user->block);
}

/* The read-only memory that a value is a copy of, or null. */
static ph_value *source_of(const variable_facts *facts, const ph_value *value)
{
    bool has_other_layout = ph_is_open(value, PH_OP_RELAYOUT);
    if (has_other_layout)
        value = value->operands[0];
    if (!ph_is_open(value, PH_OP_LOAD) || !ph_is_repeatable(value) || value->detail ||
        (value->flags & PH_NONUNIFORM) || value->type->unmergeable || facts->is_read_before_store ||
        (has_other_layout && facts->is_read_whole))
        return NULL;
    return value->operands[0];
}

/* Invocations that agree on a resource in each trip of a loop need not agree once they have left
 * it. */
static bool can_read_later(ph_function *function, ph_value *source, const ph_block *copied_in)
{
    if (!ph_resource_may_vary(source))
        return true;
    ph_require(function, PH_CONSTRUCTS);
    return source->op == PH_OP_ACCESS && !copied_in->loop && !ph_repeats(copied_in);
}

/* Variables with one constant share the first of them. */
static bool plan(ph_function *function, ph_table *by_constant, ph_value *variable,
                 variable_facts *facts)
{
    if (facts->has_other_writes || (facts->store != NULL) == (variable->count == 1))
        return false;
    ph_value *value = facts->store ? facts->store->operands[1] : variable->operands[0];
    if (!ph_is_constant(value)) {
        ph_value *source = facts->store ? source_of(facts, value) : NULL;
        if (source && source->type->space == function->module->uniform_space &&
            can_read_later(function, source, facts->store->block))
            facts->source = source;
        return facts->source != NULL;
    }
    ph_value *first = ph_table_get(by_constant, (uintptr_t)value);
    if (first && first->type == variable->type && first->flags == variable->flags) {
        facts->source = first;
        return true;
    }
    if (!first)
        ph_table_add(function->module->context, by_constant, (uintptr_t)value, variable);
    if (facts->store)
        ph_rewrite(function, variable, PH_OP_VARIABLE, &value, 1);
    return facts->store != NULL;
}

/* `facts` is not null if the user's pointer is itself a variable that is no longer stored to. */
static void redirect(ph_function *function, const variable_facts *facts, ph_value *user)
{
    if (facts && user->op == PH_OP_STORE) {
        ph_unlink(user);
        return;
    }
    if (facts && facts->source)
        user->operands[0] = facts->source;
    const ph_type *base = user->operands[0]->type;
    if (user->op == PH_OP_ACCESS && base->space != user->type->space) {
        user->type = ph_pointer_type_like(function->module, base, type_reached(user));
        user->flags |= user->operands[0]->flags & PH_NONUNIFORM;
    }
}

static bool is_memory_use(const ph_value *user)
{
    return user->op == PH_OP_LOAD || user->op == PH_OP_STORE || user->op == PH_OP_ACCESS;
}

bool ph_forward_arrays(ph_optimizer *optimizer, ph_function *function)
{
    ph_module *module = optimizer->module;
    variable_facts **facts_of = NULL;
    PH_EACH_VALUE (value, function->entry) {
        if (!ph_is_open(value, PH_OP_VARIABLE) || value->memory != PH_MEMORY_PRIVATE)
            continue;
        if (!facts_of)
            facts_of = PH_NEW_ARRAY(&module->scratch, variable_facts *, function->value_limit);
        facts_of[value->index] = PH_NEW(&module->scratch, variable_facts);
    }
    if (!facts_of)
        return false;

    PH_EACH_BLOCK (block, function)
        PH_EACH_VALUE (user, block)
            for (uint32_t i = 0; i < user->count; i++) {
                variable_facts *facts = user->operands[i]->type->kind == PH_TYPE_POINTER
                                            ? facts_of[ph_pointer_root(user->operands[i])->index]
                                            : NULL;
                if (facts)
                    note_use(facts, user, i);
            }

    bool changed = false;
    ph_table by_constant = {0};
    PH_EACH_VALUE (value, function->entry) {
        if (facts_of[value->index] && plan(function, &by_constant, value, facts_of[value->index]))
            changed = true;
        else
            facts_of[value->index] = NULL;
    }
    ph_table_release(module->context, &by_constant);

    for (uint32_t i = 0; changed && i < function->blocks.count; i++)
        PH_EACH_VALUE_SAFE (user, function->blocks.items[i])
            if (is_memory_use(user))
                redirect(function, facts_of[user->operands[0]->index], user);
    return changed;
}
