/* A phi may not carry a resource. One whose values are all made in the same way becomes one such
 * instruction on phis of the operands, and one of aggregates becomes a phi for each part. What
 * remains in the end are phis of indices, or of different variables, for which there is no cure. */
#include "ir/constant.h"
#include "ir/copy.h"
#include "ir/memory.h"
#include "ir/typing.h"
#include "targets/spirv/legalize/legalize.h"

enum { MOST_PARTS = 256, MOST_SWEEPS = 64 };

typedef struct {
    /* What every value that reaches the phi is like; null while only undefined ones do. */
    ph_value *model;
    bool is_mixed;
    ph_value *replacement;
} verdict;

static bool can_sink(const ph_value *value)
{
    return value->block &&
           (value->op == PH_OP_ACCESS || value->op == PH_OP_LOAD || value->op == PH_OP_COPY ||
            value->op == PH_OP_OPAQUE) &&
           ph_is_repeatable(value);
}

/* Whether the operand says which member of a struct to take, and so must be a constant. */
static bool is_member_index(const ph_value *value, uint32_t operand)
{
    if (value->op != PH_OP_ACCESS || operand == 0)
        return false;
    const ph_type *type =
        ph_type_reached(value->operands[0]->type->element, value->operands + 1, operand - 1);
    return type && type->kind == PH_TYPE_STRUCT;
}

static bool is_fixed(const ph_value *value, uint32_t operand)
{
    return is_member_index(value, operand) || value->operands[operand]->type->kind == PH_TYPE_VOID;
}

static bool are_alike(const ph_value *a, const ph_value *b)
{
    if (a == b)
        return true;
    if (!can_sink(a) || !can_sink(b) || a->op != b->op || a->count != b->count ||
        a->detail != b->detail)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!ph_same_shape(a->operands[i]->type, b->operands[i]->type) ||
            (is_fixed(a, i) && a->operands[i] != b->operands[i]))
            return false;
    return true;
}

static bool meet(verdict *verdicts, const ph_value *phi)
{
    verdict *own = &verdicts[phi->index];
    verdict before = *own;
    for (uint32_t i = 0; i < phi->count && !own->is_mixed; i++) {
        ph_value *value = phi->operands[i];
        if (value->op == PH_OP_PHI) {
            own->is_mixed = verdicts[value->index].is_mixed;
            value = verdicts[value->index].model;
        }
        if (!value || value->op == PH_OP_UNDEF)
            continue;
        own->model = own->model ? own->model : value;
        own->is_mixed |= !are_alike(own->model, value) ||
                         (value->block && value->op != PH_OP_VARIABLE && !can_sink(value));
    }
    return own->model != before.model || own->is_mixed != before.is_mixed;
}

static bool settle(verdict *verdicts, ph_values phis)
{
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        bool changed = false;
        for (uint32_t i = 0; i < phis.count; i++)
            changed |= meet(verdicts, phis.items[i]);
        if (!changed)
            return true;
    }
    return false;
}

/* Makes the instruction and its phis, whose values are left for fill_operands(). */
static ph_value *sink(ph_function *function, const ph_value *phi, ph_value *model)
{
    if (!model || !can_sink(model))
        return model ? model : ph_undef(function->module, phi->type);
    ph_value *sunk = ph_duplicate(function, model);
    for (uint32_t n = 0; n < sunk->count; n++)
        if (!is_fixed(model, n))
            sunk->operands[n] =
                ph_new_phi(function, phi->block, model->operands[n]->type, phi->count);
    ph_insert_before(ph_first_after_phis(phi->block), sunk);
    return sunk;
}

static void fill_operands(ph_function *function, const verdict *verdicts, const ph_value *phi)
{
    ph_value *sunk = verdicts[phi->index].replacement;
    for (uint32_t n = 0; n < sunk->count; n++) {
        ph_value *joined = sunk->operands[n];
        for (uint32_t i = 0; joined->op == PH_OP_PHI && i < phi->count; i++) {
            const ph_value *value = phi->operands[i];
            if (value->op == PH_OP_PHI)
                value = verdicts[value->index].replacement;
            joined->operands[i] = value->op == PH_OP_UNDEF
                                      ? ph_undef(function->module, joined->type)
                                      : value->operands[n];
            joined->operands[phi->count + i] = ph_phi_edge(phi, i);
            sunk->flags |= value->flags & PH_NONUNIFORM;
        }
    }
}

static void split(ph_function *function, ph_value *phi)
{
    ph_module *module = function->module;
    ph_value *parts[MOST_PARTS];
    for (uint32_t n = 0; n < phi->type->count; n++) {
        const ph_type *type = ph_part_type(phi->type, n);
        parts[n] = ph_new_phi(function, phi->block, type, phi->count);
        for (uint32_t i = 0; i < phi->count; i++) {
            ph_value *operands[] = {phi->operands[i], ph_path_value(module, &n, 1)};
            parts[n]->operands[phi->count + i] = ph_phi_edge(phi, i);
            parts[n]->operands[i] =
                ph_emit_before(function, ph_phi_edge(phi, i), PH_OP_EXTRACT, type, operands, 2);
        }
    }
    ph_replace(function, phi,
               ph_emit_before(function, ph_first_after_phis(phi->block), PH_OP_CONSTRUCT, phi->type,
                              parts, phi->type->count));
}

bool spv_dissolve_resource_phis(spv_legalizer *l, ph_function *function)
{
    ph_values phis = {0};
    PH_EACH_BLOCK (block, function)
        PH_EACH_PHI (phi, block)
            if (spv_holds_resource(l, phi->type))
                PH_PUSH(l->module->context, phis, phi);
    verdict *verdicts = PH_NEW_ARRAY(&l->module->scratch, verdict, function->value_limit);
    if (!settle(verdicts, phis))
        phis.count = 0;

    for (uint32_t i = 0; i < phis.count; i++) {
        verdict *own = &verdicts[phis.items[i]->index];
        own->replacement = own->is_mixed ? NULL : sink(function, phis.items[i], own->model);
    }
    for (uint32_t i = 0; i < phis.count; i++) {
        const verdict *own = &verdicts[phis.items[i]->index];
        if (own->replacement && own->model && can_sink(own->model))
            fill_operands(function, verdicts, phis.items[i]);
    }
    bool changed = false;
    for (uint32_t i = 0; i < phis.count; i++) {
        ph_value *phi = phis.items[i];
        if (verdicts[phi->index].replacement)
            ph_replace(function, phi, verdicts[phi->index].replacement);
        else if (ph_is_aggregate(phi->type) && phi->type->count && phi->type->count <= MOST_PARTS)
            split(function, phi);
        changed |= phi->op == PH_OP_FORWARD;
    }
    PH_RELEASE(l->module->context, phis);
    return changed;
}
