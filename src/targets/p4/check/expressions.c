/* Literals, names, members and lists, and what all expressions have in common. */
#include "targets/p4/check/checker.h"

void p4_inherit_flags(p4_node *node)
{
    unsigned known = P4_KNOWN_FLAGS, effect = 0;
    for (uint32_t i = 0; i < p4_child_count(node); i++) {
        const p4_node *child = p4_child(node, i);
        if (child && !p4_is_type_ref(child)) {
            known &= child->flags;
            effect |= child->flags & P4_HAS_EFFECT;
        }
    }
    node->flags = (node->flags & ~(unsigned)(P4_KNOWN_FLAGS | P4_HAS_EFFECT)) | known | effect;
}

static const p4_type *check_literal(p4_checker *checker, const p4_node *node)
{
    if (node->op == P4_QUOTED)
        return p4_simple_type(checker->program, P4_TYPE_STRING);
    if (node->op != P4_NUMBER)
        return checker->bool_type;
    p4_numeral numeral;
    if (!p4_read_numeral(node->name->text, &numeral))
        return p4_reject(checker, node, "'%.60s' is not a number", node->name->text);
    if (!numeral.has_width)
        return checker->int_type;
    if (numeral.width < numeral.is_signed || numeral.width > P4_MOST_WIDTH)
        return p4_reject(checker, node, "a width must be from %d to %d", numeral.is_signed,
                         P4_MOST_WIDTH);
    return p4_bits_type(checker->program, (uint32_t)numeral.width, numeral.is_signed);
}

static unsigned flags_of_name(const p4_node *declaration)
{
    switch (declaration->kind) {
    case P4_NODE_CONSTANT: return P4_IS_KNOWN | (declaration->value->flags & P4_KNOWN_FLAGS);
    case P4_NODE_ENUMERATOR: return P4_KNOWN_FLAGS;
    case P4_NODE_VARIABLE: return P4_IS_WRITABLE;
    case P4_NODE_PARAMETER:
        if (declaration->op)
            return declaration->op == P4_IN ? 0 : P4_IS_WRITABLE;
        return declaration->flags & P4_IS_ACTION_DATA ? 0 : P4_IS_KNOWN;
    default: return P4_IS_KNOWN;
    }
}

static const p4_type *check_name(p4_checker *checker, p4_node *node)
{
    if (!p4_is_usable(checker, node))
        return checker->bad_type;
    if (p4_declares_type(node->declaration))
        return p4_reject(checker, node, "'%s' is a type, not a value", node->name->text);
    node->flags |= flags_of_name(node->declaration);
    return node->declaration->type;
}

static const p4_type *check_enumerator(p4_checker *checker, p4_node *node)
{
    const p4_type *type = p4_resolve_type(checker, node->operand);
    if (p4_is_bad(type))
        return type;
    if (type->kind == P4_TYPE_ENUM || type->kind == P4_TYPE_ERROR)
        node->declaration = p4_find_member(checker->program, type->declaration, node->name);
    if (!node->declaration)
        return p4_reject(checker, node, "the type '%s' has no value '%s'",
                         p4_type_name(checker, type), node->name->text);
    node->flags |= P4_KNOWN_FLAGS;
    return type;
}

/* These two return null if there is no such member. */
static const p4_type *check_array_member(p4_checker *checker, p4_node *node, const p4_type *array)
{
    if (p4_symbol_is(node->name, "size")) {
        node->flags |= P4_KNOWN_FLAGS;
        return p4_bits_type(checker->program, 32, false);
    }
    bool is_next = p4_symbol_is(node->name, "next"), is_last = p4_symbol_is(node->name, "last");
    if (!p4_is_stack(array) || !(is_next || is_last || p4_symbol_is(node->name, "lastIndex")))
        return NULL;
    if (!p4_has_kind(checker->around.component, P4_NODE_PARSER))
        return p4_reject(checker, node, "'%s' can be used only in a parser", node->name->text);
    if (!is_next && !is_last)
        return p4_bits_type(checker->program, 32, false);
    node->flags |= P4_HAS_EFFECT | (is_next ? node->operand->flags & P4_IS_WRITABLE : 0);
    return array->element;
}

static const p4_type *check_result_member(p4_checker *checker, p4_node *node, const p4_type *result)
{
    if (p4_symbol_is(node->name, "hit") || p4_symbol_is(node->name, "miss"))
        return checker->bool_type;
    if (!p4_symbol_is(node->name, "action_run"))
        return NULL;
    p4_type model = {.kind = P4_TYPE_ACTION_RUN, .declaration = result->declaration};
    return p4_intern_type(checker->program, model, node);
}

static const p4_type *check_member(p4_checker *checker, p4_node *node)
{
    if (p4_is_type_ref(node->operand))
        return check_enumerator(checker, node);
    const p4_type *whole = p4_check_expression(checker, node->operand), *type = NULL;
    if (p4_is_bad(whole))
        return checker->bad_type;
    node->flags |= node->operand->flags & P4_HAS_EFFECT;
    if (p4_has_fields(whole))
        node->declaration = p4_find_member(checker->program, whole->declaration, node->name);
    if (node->declaration) {
        node->flags |= node->operand->flags & (P4_KNOWN_FLAGS | P4_IS_WRITABLE);
        return whole->fields[node->declaration->ordinal];
    }
    if (whole->kind == P4_TYPE_ARRAY)
        type = check_array_member(checker, node, whole);
    else if (whole->kind == P4_TYPE_TABLE_RESULT)
        type = check_result_member(checker, node, whole);
    return type ? type
                : p4_reject(checker, node, "a value of type '%s' has no field '%s'",
                            p4_type_name(checker, whole), node->name->text);
}

static const p4_type *check_index(p4_checker *checker, p4_node *node)
{
    const p4_type *whole = p4_check_expression(checker, node->operand);
    if (p4_is_bad(p4_check_number(checker, &node->index, "an index")) || p4_is_bad(whole))
        return checker->bad_type;
    bool is_tuple = whole->kind == P4_TYPE_TUPLE;
    if (!is_tuple && whole->kind != P4_TYPE_ARRAY)
        return p4_reject(checker, node, "a value of type '%s' cannot be indexed",
                         p4_type_name(checker, whole));
    if (p4_awaits_context(whole))
        return p4_reject(checker, node->operand, "this has no type of its own; cast it");
    p4_inherit_flags(node);
    node->flags |= node->operand->flags & P4_IS_WRITABLE;
    if (!is_tuple &&
        (!(node->index->flags & P4_IS_LOCALLY_KNOWN) || checker->around.is_unevaluated))
        return whole->element;
    const p4_value *index = p4_require_value(checker, node->index, "a tuple's index");
    if (!index)
        return checker->bad_type;
    if (p4_is_negative(index) || p4_clamped(index) >= (is_tuple ? whole->count : whole->size))
        return p4_reject(checker, node->index, "this index is out of range for '%s'",
                         p4_type_name(checker, whole));
    return is_tuple ? whole->arguments[p4_clamped(index)] : whole->element;
}

static const p4_type *check_item(p4_checker *checker, p4_node *item)
{
    const p4_type *type = p4_check_expression(checker, item);
    /* An architecture decides what its own properties of a table may list. */
    if (p4_has_values(type) || checker->around.table)
        return type;
    return p4_reject(checker, item, "braces cannot hold a value of type '%s'",
                     p4_type_name(checker, type));
}

static const p4_type *check_sequence(p4_checker *checker, p4_node *node)
{
    const p4_type **types = PH_RAW_ARRAY(&checker->program->arena, const p4_type *, node->count);
    for (uint32_t i = 0; i < node->count; i++)
        types[i] = check_item(checker, node->items[i]);
    p4_type model = {.kind = P4_TYPE_TUPLE, .arguments = types, .count = node->count};
    return p4_intern_type(checker->program, model, node);
}

static const p4_type *check_record(p4_checker *checker, p4_node *node)
{
    const p4_type *type = p4_simple_type(checker->program, P4_TYPE_RECORD);
    P4_EACH (item, node) {
        if (check_item(checker, item) != item->type)
            type = checker->bad_type;
        if (item->kind == P4_NODE_NAMED_VALUE && p4_add_member(checker->program, node, item))
            return p4_reject(checker, item, "the field '%s' is given twice", item->name->text);
    }
    return type;
}

/* Those whose flags follow from their parts alone. */
static const p4_type *check_combination(p4_checker *checker, p4_node *node)
{
    switch (node->kind) {
    case P4_NODE_LITERAL: return check_literal(checker, node);
    case P4_NODE_DONT_CARE: return checker->dont_care_type;
    case P4_NODE_DEFAULT: return p4_simple_type(checker->program, P4_TYPE_DEFAULT);
    case P4_NODE_INVALID: return p4_simple_type(checker->program, P4_TYPE_INVALID);
    case P4_NODE_UNARY: return p4_check_unary(checker, node);
    case P4_NODE_CONDITIONAL: return p4_check_conditional(checker, node);
    case P4_NODE_CAST: return p4_check_cast(checker, node);
    case P4_NODE_SEQUENCE: return check_sequence(checker, node);
    case P4_NODE_RECORD: return check_record(checker, node);
    case P4_NODE_NAMED_VALUE: return p4_check_expression(checker, node->value);
    case P4_NODE_SLICE:
    case P4_NODE_SIZED_SLICE: return p4_check_slice(checker, node);
    case P4_NODE_PARENS:
        p4_check_expression(checker, node->operand);
        node->flags |= node->operand->flags & P4_IS_WRITABLE;
        return node->operand->type;
    default:
        p4_check_expression(checker, node->left);
        p4_check_expression(checker, node->right);
        return p4_type_binary(checker, node);
    }
}

const p4_type *p4_check_expression(p4_checker *checker, p4_node *node)
{
    switch (node->kind) {
    case P4_NODE_NAME: node->type = check_name(checker, node); break;
    case P4_NODE_MEMBER: node->type = check_member(checker, node); break;
    case P4_NODE_INDEX: node->type = check_index(checker, node); break;
    case P4_NODE_CALL: node->type = p4_check_call(checker, node); break;
    case P4_NODE_CONSTRUCTION: node->type = p4_check_construction(checker, node); break;
    case P4_NODE_THIS:
        node->type =
            checker->around.instance
                ? p4_innermost_element(checker->around.instance->type)
                : p4_reject(checker, node, "'this' can be used only in an abstract method");
        break;
    default: node->type = check_combination(checker, node); p4_inherit_flags(node);
    }
    /* Nothing wrong is evaluated, and nothing more is said about it. */
    if (p4_is_bad(node->type))
        node->flags |= P4_KNOWN_FLAGS | P4_IS_WRITABLE | P4_IS_EVALUATED;
    return node->type;
}

const p4_type *p4_check_number(p4_checker *checker, p4_node **slot, const char *role)
{
    p4_check_expression(checker, *slot);
    const p4_type *type = p4_decay(checker, slot);
    if (p4_is_number(type) || p4_is_bad(type))
        return type;
    return p4_reject(checker, *slot, "%s must be an integer, but this has type '%s'", role,
                     p4_type_name(checker, type));
}

const p4_value *p4_require_value(p4_checker *checker, p4_node *node, const char *role)
{
    const p4_value *value = p4_evaluate(checker->program, node);
    if (!(node->flags & P4_IS_LOCALLY_KNOWN))
        p4_reject(checker, node, "%s must be known at compile time%s", role,
                  node->flags & P4_IS_KNOWN ? ", and not depend on a parameter" : "");
    else if (!value && !checker->program->context->error_count)
        p4_reject(checker, node, "this cannot be computed; numbers have at most %d bits",
                  P4_MOST_INT_BITS);
    return value;
}

bool p4_check_size(p4_checker *checker, p4_node **slot, const char *role, uint32_t least,
                   uint32_t most, uint32_t *size)
{
    if (p4_is_bad(p4_check_number(checker, slot, role)))
        return false;
    const p4_value *value = p4_require_value(checker, *slot, role);
    if (!value)
        return false;
    if (p4_is_negative(value) || p4_clamped(value) < least || p4_clamped(value) > most) {
        p4_reject(checker, *slot, "%s must be from %u to %u", role, least, most);
        return false;
    }
    *size = p4_clamped(value);
    return true;
}

void p4_check_count(p4_checker *checker, p4_node **slot, const char *role, bool may_be_zero)
{
    p4_check_number(checker, slot, role);
    p4_require_known(checker, *slot, role);
    const p4_value *value = p4_evaluate(checker->program, *slot);
    if (value && (p4_is_negative(value) || (p4_is_zero(value) && !may_be_zero)))
        p4_reject(checker, *slot, "%s must be at least %d", role, !may_be_zero);
}

void p4_require_known(p4_checker *checker, const p4_node *node, const char *role)
{
    if (!(node->flags & P4_IS_KNOWN))
        p4_reject(checker, node, "%s must be known at compile time", role);
}

void p4_require_writable(p4_checker *checker, const p4_node *node)
{
    if (node->flags & P4_IS_WRITABLE)
        return;
    const p4_node *root = p4_without_parens(node);
    while (root->kind >= P4_NODE_MEMBER && root->kind <= P4_NODE_SIZED_SLICE)
        root = p4_without_parens(root->operand);
    if (root->kind == P4_NODE_NAME && !(root->flags & P4_IS_WRITABLE))
        p4_reject(checker, root, "'%s' is read-only", root->name->text);
    else
        p4_reject(checker, node, "this is not an l-value, so it cannot be written");
}

bool p4_same_expression(p4_program *program, p4_node *a, p4_node *b)
{
    a = p4_bare(a);
    b = p4_bare(b);
    if (p4_is_type_ref(a) || p4_is_type_ref(b))
        return a->type == b->type;
    if (a->kind == P4_NODE_LITERAL && b->kind == P4_NODE_LITERAL)
        return a->op == b->op && p4_evaluate(program, a) == p4_evaluate(program, b);
    if (a->kind != b->kind || a->op != b->op || a->name != b->name ||
        a->declaration != b->declaration || p4_child_count(a) != p4_child_count(b))
        return false;
    for (uint32_t i = 0; i < p4_child_count(a); i++) {
        p4_node *left = p4_child(a, i), *right = p4_child(b, i);
        if (left && left->kind == P4_NODE_NAMED_VALUE)
            right = p4_find_member(program, b, left->name);
        if (left && right ? !p4_same_expression(program, left, right) : left != right)
            return false;
    }
    return true;
}
