/* Implicit and explicit casts, and the expressions that take their type from their context. */
#include "targets/p4/check/checker.h"

static void convert(p4_checker *checker, p4_node **slot, const p4_type *type)
{
    p4_node *operand = *slot, *node = PH_NEW(&checker->program->arena, p4_node);
    *node = (p4_node){.kind = P4_NODE_CONVERSION,
                      .first = operand->first,
                      .last = operand->last,
                      .at = operand->at,
                      .type = type};
    node->operand = operand;
    p4_inherit_flags(node);
    *slot = node;
}

const p4_type *p4_decay(p4_checker *checker, p4_node **slot)
{
    const p4_type *type = p4_decayed((*slot)->type);
    if (type != (*slot)->type)
        convert(checker, slot, type);
    return type;
}

static bool mismatch(p4_checker *checker, const p4_node *node, const p4_type *wanted)
{
    p4_reject(checker, node, "expected a value of type '%s', but this has type '%s'",
              p4_type_name(checker, wanted), p4_type_name(checker, node->type));
    return false;
}

bool p4_needs_context(const p4_node *node)
{
    node = p4_without_parens(node);
    if (node->kind == P4_NODE_CONDITIONAL)
        return p4_needs_context(node->then) && p4_needs_context(node->otherwise);
    return node->kind == P4_NODE_SEQUENCE || node->kind == P4_NODE_RECORD ||
           node->kind == P4_NODE_DEFAULT || node->kind == P4_NODE_INVALID;
}

bool p4_awaits_context(const p4_type *type)
{
    for (uint32_t i = 0;
         type->kind == P4_TYPE_TUPLE && type->traits & P4_HAS_UNSETTLED && i < type->count; i++)
        if (p4_awaits_context(type->arguments[i]))
            return true;
    return type->kind >= P4_TYPE_RECORD;
}

/* Returns false if the three dots are anywhere but last. */
static bool count_given(p4_checker *checker, const p4_node *list, uint32_t *count)
{
    *count = list->count - (list->count && list->items[list->count - 1]->kind == P4_NODE_DEFAULT);
    for (uint32_t i = 0; i < *count; i++) {
        if (list->items[i]->kind == P4_NODE_DEFAULT) {
            p4_reject(checker, list->items[i], "'...' must come last");
            return false;
        }
    }
    return true;
}

/* For the parts from `first` on. No other aggregate than a tuple may hold what has none. */
static bool has_default_value(const p4_type *type, uint32_t first)
{
    for (uint32_t i = first; type->kind == P4_TYPE_TUPLE && i < type->count; i++)
        if (!has_default_value(type->arguments[i], 0))
            return false;
    return type->kind != P4_TYPE_MATCH_KIND && type->kind != P4_TYPE_VOID &&
           type->kind != P4_TYPE_LIST && !p4_is_object(type);
}

static bool check_default(p4_checker *checker, const p4_node *dots, const p4_type *type,
                          uint32_t first)
{
    if (has_default_value(type, first))
        return true;
    p4_reject(checker, dots, "'%s' has no default value for '...' to stand for",
              p4_type_name(checker, type));
    return false;
}

static bool check_count(p4_checker *checker, const p4_node *list, const p4_type *type,
                        uint32_t given)
{
    uint32_t wanted = type->kind == P4_TYPE_LIST    ? given
                      : type->kind == P4_TYPE_ARRAY ? type->size
                      : type->kind == P4_TYPE_TUPLE ? type->count
                                                    : type->declaration->members->count;
    if (given == wanted || (given < wanted && given < list->count))
        return true;
    p4_reject(checker, list, "'%s' needs %u value%s, not %u", p4_type_name(checker, type), wanted,
              wanted == 1 ? "" : "s", given);
    return false;
}

static bool coerce_sequence(p4_checker *checker, p4_node *node, const p4_type *type)
{
    if (type->kind != P4_TYPE_STRUCT && type->kind != P4_TYPE_HEADER &&
        type->kind != P4_TYPE_TUPLE && type->kind != P4_TYPE_ARRAY && type->kind != P4_TYPE_LIST)
        return mismatch(checker, node, type);
    uint32_t given;
    if (!count_given(checker, node, &given) || !check_count(checker, node, type, given))
        return false;
    if (type->kind == P4_TYPE_LIST && given < node->count) {
        p4_reject(checker, node->items[given], "a list has no length for '...' to fill");
        return false;
    }
    bool fits = given == node->count || check_default(checker, node->items[given], type, given);
    for (uint32_t i = 0; i < given; i++)
        fits &= p4_coerce_loosely(checker, &node->items[i],
                                  type->fields    ? type->fields[i]
                                  : type->element ? type->element
                                                  : type->arguments[i]);
    return fits;
}

static bool coerce_record(p4_checker *checker, p4_node *node, const p4_type *type)
{
    if (type->kind != P4_TYPE_STRUCT && type->kind != P4_TYPE_HEADER)
        return mismatch(checker, node, type);
    uint32_t given;
    if (!count_given(checker, node, &given))
        return false;
    bool fits = true;
    for (uint32_t i = 0; i < given; i++) {
        p4_node *item = node->items[i];
        item->declaration = p4_find_member(checker->program, type->declaration, item->name);
        if (!item->declaration) {
            p4_reject(checker, item, "'%s' has no field '%s'", p4_type_name(checker, type),
                      item->name->text);
            return false;
        }
        fits &= p4_coerce(checker, &item->value, type->fields[item->declaration->ordinal]);
    }
    return check_count(checker, node, type, given) && fits;
}

static bool give_context(p4_checker *checker, p4_node *node, const p4_type *type)
{
    bool fits;
    switch (node->kind) {
    case P4_NODE_PARENS: fits = give_context(checker, node->operand, type); break;
    case P4_NODE_SEQUENCE: fits = coerce_sequence(checker, node, type); break;
    case P4_NODE_RECORD: fits = coerce_record(checker, node, type); break;
    case P4_NODE_DEFAULT: fits = check_default(checker, node, type, 0); break;
    case P4_NODE_INVALID: fits = p4_has_validity(type) || mismatch(checker, node, type); break;
    default:
        fits =
            give_context(checker, node->then, type) && give_context(checker, node->otherwise, type);
    }
    node->type = type;
    node->constant = NULL;
    node->flags &= ~(uint32_t)P4_IS_EVALUATED;
    return fits;
}

/* As p4c does, this lets an `int` become a `type` that is made from a fixed-width one. */
static bool converts_implicitly(const p4_type *from, const p4_type *to)
{
    if (from->kind == P4_TYPE_INT)
        return to->kind != P4_TYPE_ENUM && p4_representation(to)->kind == P4_TYPE_BITS;
    return p4_decayed(from) == to;
}

bool p4_is_coercible(p4_checker *checker, const p4_type *from, const p4_type *to)
{
    return converts_implicitly(from, to) || p4_conforms(checker, to, from);
}

static bool try_to_coerce(p4_checker *checker, p4_node **slot, const p4_type *type)
{
    const p4_type *given = (*slot)->type;
    if (given == type || type->kind == P4_TYPE_DONT_CARE)
        return true;
    if (p4_is_bad(given) || p4_is_bad(type))
        return false;
    if (p4_needs_context(*slot))
        return give_context(checker, *slot, type);
    if (!converts_implicitly(given, type))
        return p4_conforms(checker, type, given) || mismatch(checker, *slot, type);
    convert(checker, slot, type);
    return true;
}

bool p4_coerce(p4_checker *checker, p4_node **slot, const p4_type *type)
{
    bool fits = try_to_coerce(checker, slot, type);
    if (!fits) {
        (*slot)->flags |= P4_IS_EVALUATED;
        (*slot)->constant = NULL;
    }
    return fits;
}

bool p4_coerce_loosely(p4_checker *checker, p4_node **slot, const p4_type *type)
{
    if (type->kind != P4_TYPE_INT || p4_decayed((*slot)->type)->kind != P4_TYPE_BITS)
        return p4_coerce(checker, slot, type);
    convert(checker, slot, type);
    return true;
}

void p4_check_as(p4_checker *checker, p4_node **slot, const p4_type *type)
{
    p4_check_expression(checker, *slot);
    p4_coerce(checker, slot, type);
}

static const p4_type *differ(p4_checker *checker, const p4_node *node, const p4_node *left,
                             const p4_node *right)
{
    return p4_reject(checker, node, "the operands have different types, '%s' and '%s'",
                     p4_type_name(checker, left->type), p4_type_name(checker, right->type));
}

static const p4_type *balance_sequences(p4_checker *checker, const p4_node *node, p4_node *left,
                                        p4_node *right)
{
    const p4_type **types = PH_RAW_ARRAY(&checker->program->arena, const p4_type *, left->count);
    for (uint32_t i = 0; i < left->count; i++)
        types[i] = p4_balance(checker, node, &left->items[i], &right->items[i]);
    p4_type model = {.kind = P4_TYPE_TUPLE, .arguments = types, .count = left->count};
    return left->type = right->type = p4_intern_type(checker->program, model, node);
}

static const p4_type *balance_records(p4_checker *checker, const p4_node *node, p4_node *left,
                                      p4_node *right)
{
    P4_EACH (item, left) {
        p4_node *other = item->kind == P4_NODE_NAMED_VALUE
                             ? p4_find_member(checker->program, right, item->name)
                             : NULL;
        if (!other)
            return p4_reject(checker, item, "the other operand has no such field");
        if (p4_balance(checker, node, &item->value, &other->value)->kind == P4_TYPE_INT)
            return p4_reject(checker, item, "a field of a struct cannot have type 'int'");
    }
    return left->type;
}

static const p4_type *balance_untyped(p4_checker *checker, const p4_node *node, p4_node *left,
                                      p4_node *right)
{
    if (left->kind == right->kind && p4_has_items(left) && left->count == right->count)
        return left->kind == P4_NODE_SEQUENCE ? balance_sequences(checker, node, left, right)
                                              : balance_records(checker, node, left, right);
    return p4_reject(checker, node, "neither operand has a type of its own; cast one of them");
}

const p4_type *p4_balance(p4_checker *checker, const p4_node *node, p4_node **left, p4_node **right)
{
    const p4_type *a = (*left)->type, *b = (*right)->type;
    if (p4_is_bad(a) || p4_is_bad(b))
        return checker->bad_type;
    if (a == b && !p4_awaits_context(a))
        return a;
    bool left_needs = p4_needs_context(*left) || a->kind == P4_TYPE_DONT_CARE;
    bool right_needs = p4_needs_context(*right) || b->kind == P4_TYPE_DONT_CARE;
    if (left_needs && right_needs)
        return balance_untyped(checker, node, p4_without_parens(*left), p4_without_parens(*right));
    if (left_needs || right_needs) {
        const p4_type *type = left_needs ? b : a;
        return p4_coerce(checker, left_needs ? left : right, type) ? type : checker->bad_type;
    }
    const p4_type *common = p4_decayed(a->kind == P4_TYPE_INT ? b : a);
    if (!converts_implicitly(a, common) || !converts_implicitly(b, common))
        return differ(checker, node, *left, *right);
    p4_coerce(checker, left, common);
    p4_coerce(checker, right, common);
    return common;
}

static bool is_castable(const p4_type *from, const p4_type *to)
{
    if (from == to)
        return !p4_is_object(to) && to->kind != P4_TYPE_VOID;
    if (from->kind == P4_TYPE_NEW && from->element == to)
        return true;
    if (to->kind == P4_TYPE_NEW)
        return from->kind == P4_TYPE_INT
                   ? is_castable(from, p4_representation(to))
                   : from == to->element ||
                         (from->kind != P4_TYPE_NEW && to->element->kind != P4_TYPE_NEW &&
                          is_castable(from, to->element));
    from = p4_decayed(from);
    if (to->kind == P4_TYPE_ENUM)
        return to->element && (from == to->element || from->kind == P4_TYPE_INT);
    if (from->kind == P4_TYPE_INT)
        return to->kind == P4_TYPE_BITS || to->kind == P4_TYPE_BOOL;
    if (from->kind == P4_TYPE_BOOL)
        return p4_is_unsigned(to) && to->size == 1;
    if (from->kind != P4_TYPE_BITS)
        return false;
    if (to->kind == P4_TYPE_BOOL)
        return !from->is_signed && from->size == 1;
    return to->kind == P4_TYPE_INT ||
           (to->kind == P4_TYPE_BITS &&
            (to->size == from->size || to->is_signed == from->is_signed));
}

const p4_type *p4_check_cast(p4_checker *checker, p4_node *node)
{
    const p4_type *to = p4_resolve_type(checker, node->type_ref);
    const p4_type *from = p4_check_expression(checker, node->value);
    if (p4_is_bad(to) || p4_is_bad(from))
        return checker->bad_type;
    if (p4_needs_context(node->value) || from->kind == P4_TYPE_DONT_CARE)
        return p4_coerce(checker, &node->value, to) ? to : checker->bad_type;
    if (!is_castable(from, to))
        return p4_reject(checker, node, "a value of type '%s' cannot be cast to '%s'",
                         p4_type_name(checker, from), p4_type_name(checker, to));
    if (from->kind == P4_TYPE_INT && p4_representation(to)->kind == P4_TYPE_BOOL) {
        const p4_value *value = p4_evaluate(checker->program, node->value);
        if (value && (p4_is_negative(value) || p4_clamped(value) > 1))
            return p4_reject(checker, node, "only 0 and 1 can be cast to 'bool'");
    }
    return to;
}
