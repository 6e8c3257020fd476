/* Making nodes, and putting them in the place of others. */
#include "targets/p4/rewrite/rewriter.h"

#include "base/text.h"

void p4_set_child(p4_program *program, p4_node *parent, p4_node **slot, p4_node *child)
{
    if (child != *slot && !parent->written && !(parent->flags & P4_IS_NEW))
        parent->written =
            PH_COPY_ARRAY(&program->arena, p4_node *, p4_children(parent), p4_child_count(parent));
    if (child != *slot || (child && child->flags & P4_HAS_EDITS))
        parent->flags |= P4_HAS_EDITS;
    *slot = child;
}

p4_node *p4_new_node(p4_rewriter *rewriter, const p4_node *origin, p4_node_kind kind,
                     const p4_type *type)
{
    p4_node *node = PH_NEW(&rewriter->program->arena, p4_node);
    node->kind = (uint8_t)kind;
    node->flags = P4_IS_NEW | P4_IS_EDITABLE | P4_HAS_SPAN;
    node->first = origin->first;
    node->last = origin->last;
    node->at = origin->at;
    node->type = type;
    return node;
}

p4_node *p4_new_list(p4_rewriter *rewriter, const p4_node *origin, p4_node_kind kind,
                     p4_node *const *items, uint32_t count)
{
    p4_node *list = p4_new_node(rewriter, origin, kind, NULL);
    list->items = PH_COPY_ARRAY(&rewriter->program->arena, p4_node *, items, count);
    list->count = count;
    return list;
}

static p4_node *summarized(const p4_rewriter *rewriter, p4_node *node)
{
    p4_summarize(rewriter, node);
    return node;
}

/* Longer numbers are written in hexadecimal. */
enum { MOST_DECIMAL_BITS = 64 };

/* Returns 0 if no literal near the top of the expression has a base other than ten. */
static int base_in(const p4_node *node, unsigned depth)
{
    p4_numeral numeral;
    if (node->flags & P4_IS_NEW && node->constant &&
        mpz_sizeinbase(node->constant->number, 2) > MOST_DECIMAL_BITS)
        return 0;
    if (p4_is_operation(node, P4_NODE_LITERAL, P4_NUMBER))
        return p4_read_numeral(node->name->text, &numeral) && numeral.base != 10 ? numeral.base : 0;
    if (node->kind == P4_NODE_NAME && node->declaration->kind == P4_NODE_CONSTANT)
        return depth ? base_in(node->declaration->value, depth - 1) : 0;
    int base = 0;
    for (uint32_t i = 0; depth && !base && !p4_has_items(node) && i < P4_PART_COUNT; i++)
        if (node->parts[i] && p4_is_expression(node->parts[i]))
            base = base_in(node->parts[i], depth - 1);
    return base;
}

/* `number` is not negative. */
static p4_node *new_numeral(p4_rewriter *rewriter, const p4_node *origin, const p4_type *type,
                            mpz_srcptr number, int base)
{
    ph_context *context = rewriter->program->context;
    ph_text text = {0};
    if (type->kind == P4_TYPE_BITS)
        ph_append(context, &text, "%u%c", type->size, type->is_signed ? 's' : 'w');
    ph_append(context, &text, "%s", base == 16 ? "0x" : base == 8 ? "0o" : base == 2 ? "0b" : "");
    PH_RESERVE(context, text, mpz_sizeinbase(number, base) + 2);
    mpz_get_str(text.items + text.count, -base, number);
    p4_node *node = p4_new_node(rewriter, origin, P4_NODE_LITERAL, type);
    node->op = P4_NUMBER;
    node->name = p4_intern(rewriter->program, P4_NUMBER, text.items, strlen(text.items));
    PH_RELEASE(context, text);
    return summarized(rewriter, node);
}

static p4_node *new_number(p4_rewriter *rewriter, const p4_node *origin, const p4_type *type,
                           const p4_value *value)
{
    enum { SEARCH_DEPTH = 4 };
    int base = p4_is_zero(value) ? 10 : base_in(origin, SEARCH_DEPTH);
    if (!base)
        base = mpz_sizeinbase(value->number, 2) > MOST_DECIMAL_BITS ? 16 : 10;
    mpz_t magnitude;
    mpz_roinit_n(magnitude, mpz_limbs_read(value->number), (mp_size_t)mpz_size(value->number));
    p4_node *node = new_numeral(rewriter, origin, type, magnitude, base);
    return p4_is_negative(value) ? p4_new_unary(rewriter, origin, P4_MINUS, node) : node;
}

p4_node *p4_new_literal(p4_rewriter *rewriter, const p4_node *origin, const p4_type *type,
                        const p4_value *value)
{
    if (p4_is_number(type))
        return new_number(rewriter, origin, type, value);
    p4_node *node = p4_new_node(rewriter, origin, P4_NODE_LITERAL, type);
    node->op = type->kind == P4_TYPE_STRING ? P4_QUOTED : p4_is_zero(value) ? P4_FALSE : P4_TRUE;
    node->name = node->op == P4_QUOTED ? (p4_symbol *)value->identity
                                       : rewriter->program->fixed_symbols[node->op];
    return summarized(rewriter, node);
}

p4_node *p4_new_unsized(p4_rewriter *rewriter, const p4_node *origin, const p4_type *type,
                        const p4_value *value)
{
    p4_node *node = p4_new_node(rewriter, origin, P4_NODE_CONVERSION, type);
    node->operand =
        new_number(rewriter, origin, p4_simple_type(rewriter->program, P4_TYPE_INT), value);
    return summarized(rewriter, node);
}

p4_node *p4_new_int(p4_rewriter *rewriter, const p4_node *origin, uint32_t number)
{
    p4_program *program = rewriter->program;
    return new_numeral(rewriter, origin, p4_simple_type(program, P4_TYPE_INT),
                       p4_small_number(program, number)->number, 10);
}

p4_node *p4_new_zero(p4_rewriter *rewriter, const p4_node *origin, const p4_type *type)
{
    return p4_new_literal(rewriter, origin, type, p4_small_number(rewriter->program, 0));
}

static p4_node *new_type_ref(p4_rewriter *rewriter, const p4_node *origin, const p4_type *type)
{
    p4_node *node = p4_new_node(rewriter, origin, P4_NODE_BASE_TYPE, type);
    if (type->declaration) {
        node->kind = P4_NODE_NAMED_TYPE;
        node->declaration = (p4_node *)type->declaration;
        node->name = type->declaration->name;
        node->flags |= node->name->is_local ? P4_IS_ABSOLUTE : 0;
    } else if (type->kind == P4_TYPE_BITS) {
        node->op = type->is_signed ? P4_INT : P4_BIT;
        node->width = p4_new_int(rewriter, origin, type->size);
    } else {
        node->op = type->kind == P4_TYPE_BOOL ? P4_BOOL : P4_ERROR;
    }
    return summarized(rewriter, node);
}

static p4_node *cast_as_it_is(p4_rewriter *rewriter, const p4_node *origin, const p4_type *type,
                              p4_node *value)
{
    p4_node *node = p4_new_node(rewriter, origin, P4_NODE_CAST, type);
    node->type_ref = new_type_ref(rewriter, origin, type);
    node->value = value;
    return summarized(rewriter, node);
}

p4_node *p4_new_enumerator(p4_rewriter *rewriter, const p4_node *origin, const p4_node *enumerator)
{
    p4_node *node = p4_new_node(rewriter, origin, P4_NODE_MEMBER, enumerator->type);
    node->operand = new_type_ref(rewriter, origin, enumerator->type);
    node->declaration = (p4_node *)enumerator;
    node->name = enumerator->name;
    node->flags |= P4_KNOWN_FLAGS;
    return summarized(rewriter, node);
}

static p4_node *new_scalar(p4_rewriter *rewriter, const p4_node *origin, const p4_type *type,
                           const p4_value *value)
{
    if (p4_is_number(type) || type->kind == P4_TYPE_BOOL || type->kind == P4_TYPE_STRING)
        return p4_new_literal(rewriter, origin, type, value);
    if (type->kind != P4_TYPE_NEW && type->kind != P4_TYPE_ENUM && type->kind != P4_TYPE_ERROR)
        return NULL;
    if (!type->element)
        return p4_new_enumerator(rewriter, origin, value->identity);
    return cast_as_it_is(rewriter, origin, type,
                         new_scalar(rewriter, origin, type->element, value));
}

p4_node *p4_new_constant(p4_rewriter *rewriter, const p4_node *origin, const p4_type *type,
                         const p4_value *value)
{
    enum { MOST_FIELDS = 8 };
    if (!type->fields)
        return new_scalar(rewriter, origin, type, value);
    const p4_node *members = type->declaration->members;
    /* The widths of the fields might be those of one configuration. */
    if (!rewriter->is_flat || type->count || !value->count || value->count != members->count ||
        value->count > MOST_FIELDS)
        return NULL;
    p4_node *fields[MOST_FIELDS];
    for (uint32_t i = 0; i < value->count; i++) {
        fields[i] = p4_new_node(rewriter, origin, P4_NODE_NAMED_VALUE, type->fields[i]);
        fields[i]->declaration = members->items[i];
        fields[i]->name = members->items[i]->name;
        if (!(fields[i]->value = new_scalar(rewriter, origin, type->fields[i], value->items[i])))
            return NULL;
        p4_summarize(rewriter, fields[i]);
    }
    p4_node *record = p4_new_list(rewriter, origin, P4_NODE_RECORD, fields, value->count);
    record->type = type;
    return cast_as_it_is(rewriter, origin, type, summarized(rewriter, record));
}

p4_node *p4_with_own_type(p4_rewriter *rewriter, p4_node *node)
{
    if (node->kind != P4_NODE_CONVERSION)
        return p4_needs_context(node) || node->type->kind == P4_TYPE_DONT_CARE ? NULL : node;
    if (node->type->kind != P4_TYPE_BITS)
        return NULL;
    const p4_value *value = p4_literal_value(rewriter, node);
    return value ? p4_new_literal(rewriter, node, node->type, value)
                 : cast_as_it_is(rewriter, node, node->type, node->operand);
}

p4_node *p4_new_cast(p4_rewriter *rewriter, const p4_node *origin, const p4_type *type,
                     p4_node *value)
{
    return cast_as_it_is(rewriter, origin, type, p4_with_own_type(rewriter, value));
}

p4_node *p4_new_unary(p4_rewriter *rewriter, const p4_node *origin, p4_token_kind op,
                      p4_node *operand)
{
    p4_node *node = p4_new_node(rewriter, origin, P4_NODE_UNARY, operand->type);
    node->op = (uint8_t)op;
    node->operand = p4_with_own_type(rewriter, operand);
    return summarized(rewriter, node);
}

p4_node *p4_new_binary(p4_rewriter *rewriter, const p4_node *origin, p4_token_kind op,
                       p4_node *left, p4_node *right)
{
    p4_program *program = rewriter->program;
    p4_binding binding = p4_operator_binding(op);
    const p4_type *type =
        binding <= P4_BINDS_ORDER ? p4_simple_type(program, P4_TYPE_BOOL)
        : op == P4_CONCATENATE
            ? p4_bits_type(program, left->type->size + right->type->size, left->type->is_signed)
            : left->type;
    p4_node *node = p4_new_node(rewriter, origin, P4_NODE_BINARY, type);
    node->op = (uint8_t)op;
    bool left_stands_alone =
        op == P4_CONCATENATE || binding == P4_BINDS_SHIFT || right->kind == P4_NODE_CONVERSION;
    node->left = left_stands_alone ? p4_with_own_type(rewriter, left) : left;
    node->right = op == P4_CONCATENATE ? p4_with_own_type(rewriter, right) : right;
    return summarized(rewriter, node);
}

p4_node *p4_new_slice(p4_rewriter *rewriter, const p4_node *origin, p4_node *operand, uint32_t high,
                      uint32_t low)
{
    p4_node *node = p4_new_node(rewriter, origin, P4_NODE_SLICE,
                                p4_bits_type(rewriter->program, high - low + 1, false));
    node->operand = p4_with_own_type(rewriter, operand);
    node->high = p4_new_int(rewriter, origin, high);
    node->low = p4_new_int(rewriter, origin, low);
    node->flags |= node->operand->flags & P4_IS_WRITABLE;
    return summarized(rewriter, node);
}
