#include "targets/p4/syntax/tree.h"

p4_binding p4_operator_binding(p4_token_kind op)
{
    switch (op) {
    case P4_LOGICAL_OR: return P4_BINDS_LOGICAL_OR;
    case P4_LOGICAL_AND: return P4_BINDS_LOGICAL_AND;
    case P4_EQUAL:
    case P4_UNEQUAL: return P4_BINDS_EQUALITY;
    case P4_LESS:
    case P4_GREATER:
    case P4_AT_MOST:
    case P4_AT_LEAST: return P4_BINDS_ORDER;
    case P4_OR: return P4_BINDS_OR;
    case P4_XOR: return P4_BINDS_XOR;
    case P4_AND: return P4_BINDS_AND;
    case P4_SHIFT_LEFT:
    case P4_SHIFT_RIGHT: return P4_BINDS_SHIFT;
    case P4_CONCATENATE:
    case P4_PLUS:
    case P4_MINUS:
    case P4_CLAMPED_PLUS:
    case P4_CLAMPED_MINUS: return P4_BINDS_SUM;
    case P4_TIMES:
    case P4_DIVIDE:
    case P4_MODULO: return P4_BINDS_PRODUCT;
    default: return P4_BINDS_NOTHING;
    }
}

typedef struct {
    const p4_node *owner;
    p4_node *member;
} membership;

static uint64_t member_key(const p4_node *owner, const p4_symbol *name)
{
    return ph_hash_pointer(ph_hash_pointer(0, owner), name);
}

static membership *find_membership(const p4_program *program, const p4_node *owner,
                                   const p4_symbol *name)
{
    PH_EACH_MATCH (slot, &program->members, member_key(owner, name)) {
        membership *found = slot->item;
        if (found->owner == owner && found->member->name == name)
            return found;
    }
    return NULL;
}

p4_node *p4_find_member(const p4_program *program, const p4_node *owner, const p4_symbol *name)
{
    const membership *found = find_membership(program, owner, name);
    return found ? found->member : NULL;
}

p4_node *p4_add_member(p4_program *program, const p4_node *owner, p4_node *member)
{
    membership *found = find_membership(program, owner, member->name);
    if (!found) {
        found = PH_NEW(&program->arena, membership);
        found->owner = owner;
        ph_table_add(program->context, &program->members, member_key(owner, member->name), found);
    }
    p4_node *previous = found->member;
    found->member = member;
    return previous;
}

const p4_node *p4_find_annotation(const p4_node *node, const char *name)
{
    P4_EACH (annotation, node->annotations)
        if (p4_symbol_is(annotation->name, name))
            return annotation;
    return NULL;
}

void p4_error(p4_program *program, const p4_node *node, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    p4_error_list(program, p4_position(program, node), format, values);
    va_end(values);
}
