/* A private variable that only entry points use, and only to load and store, can be a local
 * variable of each. */
#include "ir/memory.h"
#include "passes/pass.h"

typedef struct {
    bool stays;
    ph_value *local;
    const ph_function *owner; /* of `local` */
} candidate;

static bool is_plain_use(const ph_value *user, uint32_t operand)
{
    return operand == 0 && !(user->flags & PH_PINNED) &&
           (user->op == PH_OP_LOAD || user->op == PH_OP_STORE || user->op == PH_OP_ACCESS ||
            user->op == PH_OP_DEBUG_DECLARE);
}

static void reject_other_uses(const ph_table *candidates, const ph_function *function)
{
    bool runs_once = ph_runs_once(function);
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE (user, block) {
            for (uint32_t i = 0; i < user->count; i++) {
                ph_value *pointer = user->operands[i];
                if (pointer->type->kind != PH_TYPE_POINTER || user->op == PH_OP_DEBUG_DECLARE ||
                    (runs_once && is_plain_use(user, i)))
                    continue;
                candidate *found = ph_table_get(candidates, (uintptr_t)ph_pointer_root(pointer));
                if (found)
                    found->stays = true;
            }
        }
    }
}

static ph_value *local_for(candidate *found, ph_function *function, const ph_value *global)
{
    if (found->owner != function) {
        found->owner = function;
        found->local = ph_new_variable(function, global->type->element);
        found->local->flags = global->flags;
        found->local->origin = global->origin;
        ph_rewrite(function, found->local, PH_OP_VARIABLE, global->operands, global->count);
    }
    return found->local;
}

static bool localize_in(const ph_table *candidates, ph_function *function)
{
    ph_module *module = function->module;
    bool changed = false;
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE_SAFE (user, block) {
            if (!is_plain_use(user, 0))
                continue;
            ph_value *pointer = user->operands[0];
            candidate *found = pointer->block ? NULL : ph_table_get(candidates, (uintptr_t)pointer);
            if (found && !found->stays) {
                /* Any other function has only a note for a debugger, of what it cannot see now. */
                if (function->is_entry_point)
                    user->operands[0] = local_for(found, function, pointer);
                else
                    ph_unlink(user);
                changed = true;
            }
            if (user->op == PH_OP_ACCESS && user->operands[0]->type->space != user->type->space)
                user->type = ph_local_pointer_type(module, user->type->element);
        }
    }
    return changed;
}

bool ph_localize_variables(ph_optimizer *optimizer)
{
    ph_module *module = optimizer->module;
    ph_table candidates = {0};
    for (uint32_t i = 0; i < module->variables.count; i++) {
        ph_value *variable = module->variables.items[i];
        if (variable->type->space == module->private_space && !(variable->flags & PH_SEALED) &&
            variable->memory == PH_MEMORY_PRIVATE)
            ph_table_add(module->context, &candidates, (uintptr_t)variable,
                         PH_NEW(&module->scratch, candidate));
    }
    if (candidates.count == 0)
        return false;

    for (uint32_t i = 0; i < module->functions.count; i++)
        reject_other_uses(&candidates, module->functions.items[i]);
    bool changed = false;
    for (uint32_t i = 0; i < module->functions.count; i++)
        changed |= localize_in(&candidates, module->functions.items[i]);
    ph_table_release(module->context, &candidates);
    return changed;
}
