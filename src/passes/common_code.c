/* What both arms of a selection do is done once: computations before the branch, and the last
 * instruction of each arm after it. Nothing moves further than that. */
#include "ir/analysis.h"
#include "ir/cfg_edit.h"
#include "ir/constant.h"
#include "ir/copy.h"
#include "ir/resources.h"
#include "passes/pass.h"
#include "passes/value_table.h"

/* How far into an arm to look, which also bounds how much longer a value lives. */
enum { WINDOW = 48 };

/* An index into shared resources may have to be the same in all invocations, and may be so only
 * inside each arm. */
static bool may_need_uniformity(ph_value *value)
{
    /* The address may have been computed before the branch. */
    if (value->op == PH_OP_LOAD && value->operands[0]->op == PH_OP_ACCESS)
        value = value->operands[0];
    if (value->op != PH_OP_ACCESS)
        return value->op == PH_OP_OPAQUE;
    ph_memory memory = ph_memory_of(value->operands[0]);
    if (memory == PH_MEMORY_PRIVATE || memory == PH_MEMORY_SHARED)
        return false;
    uint32_t end = memory == PH_MEMORY_READ_ONLY ? value->count : 2;
    for (uint32_t i = 1; i < end; i++)
        if (!ph_is_constant(value->operands[i]))
            return true;
    return ph_resource_may_vary(value);
}

static bool can_hoist(ph_value *value)
{
    if (!ph_is_repeatable(value) || (value->flags & (PH_SEALED | PH_BLOCK_BOUND)) ||
        may_need_uniformity(value))
        return false;
    for (uint32_t i = 0; i < value->count; i++)
        if (value->operands[i]->block == value->block)
            return false;
    return true;
}

/* A call may never come back, so what follows it may never run. */
static bool ends_window(const ph_value *value)
{
    return value->op == PH_OP_CALL || !value->next || (value->flags & PH_EFFECT);
}

static ph_value *find_twin(const ph_value *value, const ph_block *arm)
{
    unsigned seen = 0;
    for (ph_value *other = arm->first; seen < WINDOW && !ends_window(other); other = other->next) {
        seen += !ph_op_is(other->op, PH_TRAIT_ANNOTATION);
        if (other->op != value->op)
            continue;
        ph_resolve_operands(other);
        if (ph_same_computation(value, other))
            return other;
    }
    return NULL;
}

static bool hoist_from_arms(ph_function *function, ph_block *branch)
{
    ph_block *left = branch->successors[0];
    ph_block *right = branch->successors[1];
    if (left == right || left->predecessor_count != 1 || right->predecessor_count != 1 ||
        ph_is_exit_target(left) || ph_is_exit_target(right))
        return false;
    bool changed = false;
    unsigned seen = 0;
    PH_EACH_VALUE_SAFE (value, left) {
        if (seen == WINDOW || ends_window(value))
            break;
        ph_resolve_operands(value);
        ph_value *twin = can_hoist(value) ? find_twin(value, right) : NULL;
        if (!twin) {
            seen += !ph_op_is(value->op, PH_TRAIT_ANNOTATION);
            continue;
        }
        ph_unlink(value);
        ph_insert_before(branch->last, value);
        ph_replace(function, twin, value);
        changed = true;
    }
    return changed;
}

static ph_value *last_instruction(const ph_block *block)
{
    ph_value *value = block->last->previous;
    while (value && ph_op_is(value->op, PH_TRAIT_ANNOTATION))
        value = value->previous;
    if (value)
        ph_resolve_operands(value);
    return value;
}

/* Whether the two differ in one operand at most, which a phi could supply. */
static bool can_merge(const ph_value *a, const ph_value *b, uint32_t *differing)
{
    if (a->op != b->op || a->count != b->count || a->flags != b->flags || a->detail != b->detail ||
        a->type != b->type || (a->flags & (PH_SEALED | PH_EXACT)))
        return false;
    *differing = a->count;
    for (uint32_t i = 0; i < a->count; i++) {
        if (a->operands[i] == b->operands[i])
            continue;
        if (*differing != a->count || !ph_is_numeric(a->operands[i]->type) ||
            !ph_same_shape(a->operands[i]->type, b->operands[i]->type))
            return false;
        *differing = i;
    }
    return true;
}

typedef struct {
    ph_function *function;
    ph_block *merge;
    ph_value *place; /* the first instruction after its phis */
} sinker;

/* Moves `a` to the merge block, where it also stands for `b`. */
static void sink(sinker *s, ph_value *a, ph_value *b, uint32_t differing)
{
    ph_block *merge = s->merge;
    if (differing < a->count) {
        ph_value *phi = ph_new_phi(s->function, merge, a->operands[differing]->type, 2);
        ph_value *incoming[] = {a->operands[differing], b->operands[differing],
                                merge->predecessors[0]->last, merge->predecessors[1]->last};
        memcpy(phi->operands, incoming, sizeof incoming);
        /* The sign of a relaxed integer says how its 16 bits are extended. */
        if (incoming[0]->type == incoming[1]->type)
            phi->flags = incoming[0]->flags & incoming[1]->flags & PH_RELAXED;
        phi->uses = 1;
        a->operands[differing] = phi;
    }
    ph_unlink(a);
    ph_unlink(b);
    ph_insert_before(s->place, a);
    s->place = a;
}

static bool sink_store(sinker *s)
{
    ph_value *a = last_instruction(s->merge->predecessors[0]);
    ph_value *b = last_instruction(s->merge->predecessors[1]);
    uint32_t differing = 0;
    if (!a || !b || a->op != PH_OP_STORE || !can_merge(a, b, &differing) ||
        ph_memory_of(a->operands[0]) == PH_MEMORY_VOLATILE || ph_resource_may_vary(a->operands[0]))
        return false;
    sink(s, a, b, differing);
    return true;
}

/* Annotations may still refer to either operand, so the phi's place is taken by a copy. */
static bool sink_phi_operands(sinker *s, ph_value *phi)
{
    ph_function *function = s->function;
    const ph_block *merge = s->merge;
    ph_resolve_operands(phi);
    ph_value *a = phi->operands[0];
    ph_value *b = phi->operands[1];
    uint32_t differing = 0;
    /* A constant divisor or shift count is worth more than an instruction. */
    if (a->block != merge->predecessors[0] || b->block != merge->predecessors[1] || a->uses != 1 ||
        b->uses != 1 || !ph_op_is(a->op, PH_TRAIT_PURE) || (phi->flags & PH_SEALED) ||
        ph_op_is(a->op, PH_TRAIT_UNSAFE | PH_TRAIT_SHIFT) || a->op == PH_OP_ACCESS)
        return false;
    ph_resolve_operands(a);
    ph_resolve_operands(b);
    if (!can_merge(a, b, &differing) ||
        (differing < a->count && a->operands[differing]->type->lanes > a->type->lanes))
        return false;

    ph_value *copies[] = {ph_duplicate(function, a), ph_duplicate(function, b)};
    ph_insert_before(a, copies[0]);
    ph_insert_before(b, copies[1]);
    sink(s, copies[0], copies[1], differing);
    ph_replace(function, phi, copies[0]);
    return true;
}

static bool sink_from_arms(ph_function *function, ph_block *merge)
{
    if (merge->predecessor_count != 2)
        return false;
    for (uint32_t i = 0; i < 2; i++)
        if (merge->predecessors[i]->last->op != PH_OP_JUMP)
            return false;
    sinker s = {function, merge, ph_first_after_phis(merge)};
    bool changed = false;
    while (sink_store(&s))
        changed = true;
    /* A new phi goes first, and may be undone in its turn. */
    for (ph_value *phi = merge->first; phi->op == PH_OP_PHI;) {
        ph_value *next = phi->next;
        if (!sink_phi_operands(&s, phi)) {
            phi = next;
            continue;
        }
        changed = true;
        while (merge->first != next && merge->first->op == PH_OP_PHI &&
               sink_phi_operands(&s, merge->first))
            continue;
        phi = next;
    }
    return changed;
}

bool ph_merge_common_code(ph_optimizer *optimizer, ph_function *function)
{
    (void)optimizer;
    bool changed = false;
    for (uint32_t i = function->blocks.count; i--;) {
        ph_block *branch = function->blocks.items[i];
        if (branch->header.kind != PH_SELECTION)
            continue;
        changed |= hoist_from_arms(function, branch);
        if (branch->header.merge)
            changed |= sink_from_arms(function, branch->header.merge);
    }
    return changed;
}
