#include "ir/memory.h"

#include "ir/big.h"
#include "ir/resources.h"

/* Longer chains stay apart, so that combining a chain of chains is not quadratic. */
enum { MOST_INDICES = 64 };

bool ph_is_repeatable(const ph_value *value)
{
    if (value->flags & (PH_READS | PH_WRITES | PH_EFFECT | PH_PINNED))
        return false;
    if (value->op == PH_OP_LOAD)
        return ph_memory_of(value->operands[0]) == PH_MEMORY_READ_ONLY;
    return value->op == PH_OP_OPAQUE || ph_op_is(value->op, PH_TRAIT_PURE);
}

static bool roots_may_overlap(const ph_value *a, const ph_value *b)
{
    bool a_is_private = ph_memory_of_root(a) == PH_MEMORY_PRIVATE;
    bool b_is_private = ph_memory_of_root(b) == PH_MEMORY_PRIVATE;
    if (!a_is_private || !b_is_private)
        return a_is_private == b_is_private;
    if (a->type->space != b->type->space || (a->op == PH_OP_VARIABLE && b->op == PH_OP_VARIABLE))
        return false;
    /* A caller cannot pass a pointer to its callee's variables. */
    return !(ph_is_local_variable(a) && b->op == PH_OP_PARAMETER) &&
           !(ph_is_local_variable(b) && a->op == PH_OP_PARAMETER);
}

/* Whether two accesses into one object part ways at constant indices. */
static bool indices_differ(const ph_value *a, const ph_value *b)
{
    for (uint32_t i = 1; i < a->count && i < b->count; i++) {
        const ph_value *left = ph_resolve(a->operands[i]);
        const ph_value *right = ph_resolve(b->operands[i]);
        if (left == right)
            continue;
        return left->op == PH_OP_CONSTANT && right->op == PH_OP_CONSTANT &&
               left->type == right->type;
    }
    return false;
}

static bool are_in_same_resource(const ph_value *a, const ph_value *b, const ph_value *root)
{
    uint32_t dimensions = ph_resource_dimensions(root);
    for (uint32_t i = 1; i <= dimensions; i++)
        if (!ph_picks_resource(a, root, i) || !ph_picks_resource(b, root, i) ||
            a->operands[i] != b->operands[i])
            return false;
    return true;
}

bool ph_may_overlap(ph_value *a, ph_value *b)
{
    const ph_value *a_root = ph_pointer_root(a);
    const ph_value *b_root = ph_pointer_root(b);
    if (a_root != b_root)
        return roots_may_overlap(a_root, b_root);
    /* The elements of an array of buffers may be one buffer, seen at different offsets. */
    if (ph_memory_of_root(a_root) != PH_MEMORY_PRIVATE && !are_in_same_resource(a, b, a_root))
        return true;
    return a->op != PH_OP_ACCESS || b->op != PH_OP_ACCESS ||
           ph_resolve(a->operands[0]) != ph_resolve(b->operands[0]) || !indices_differ(a, b);
}

bool ph_combine_access(ph_function *function, ph_value *access)
{
    const ph_value *inner = access->operands[0];
    if (!ph_is_open(access, PH_OP_ACCESS) || !ph_is_open(inner, PH_OP_ACCESS) ||
        inner->count + access->count > MOST_INDICES)
        return false;

    ph_value *operands[MOST_INDICES];
    uint32_t count = 0;
    for (uint32_t i = 0; i < inner->count; i++)
        operands[count++] = ph_resolve(inner->operands[i]);
    for (uint32_t i = 1; i < access->count; i++)
        operands[count++] = access->operands[i];
    const void *detail = access->detail == inner->detail ? access->detail : NULL;
    ph_rewrite(function, access, PH_OP_ACCESS, operands, count);
    access->detail = detail;
    access->flags |= inner->flags & PH_RESTRICTIONS;
    return true;
}

bool ph_may_fail(const ph_value *value)
{
    bool traps = value->type->integers == PH_TRAPPING;
    if ((!traps && value->type->integers != PH_UNBOUNDED) || value->flags & PH_FAILURE_COVERED)
        return false;
    if (value->op >= PH_OP_ADD && value->op <= PH_OP_NEG)
        return traps;
    bool divides = value->op >= PH_OP_UDIV && value->op <= PH_OP_FLOOR_DIV;
    if (!divides && !ph_op_is(value->op, PH_TRAIT_SHIFT))
        return false;
    const ph_value *second = ph_resolve(value->operands[1]);
    if (second->op != PH_OP_CONSTANT)
        return true;
    mpz_t view;
    mpz_srcptr number = ph_integer_of(view, second);
    return divides ? mpz_sgn(number) == 0 : mpz_sgn(number) < 0 || mpz_cmp_ui(number, 64) >= 0;
}
