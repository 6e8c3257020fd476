/* Transitions, and the keysets of select cases and table entries. */
#include "targets/p4/check/checker.h"

bool p4_is_matchable(const p4_type *type)
{
    p4_type_kind kind = p4_representation(type)->kind;
    return p4_is_bad(type) || kind == P4_TYPE_BITS || kind == P4_TYPE_BOOL ||
           kind == P4_TYPE_ENUM || kind == P4_TYPE_ERROR;
}

static void check_key_value(p4_checker *checker, p4_node **slot, const p4_type *key)
{
    p4_coerce(checker, slot, (*slot)->type == key ? key : p4_decayed(key));
    if ((*slot)->flags & P4_HAS_EFFECT && !((*slot)->flags & P4_IS_KNOWN))
        p4_reject(checker, *slot, "a keyset cannot have a call in it");
    else if (checker->around.table)
        p4_require_known(checker, *slot, "an entry's key");
}

static void check_set_bound(p4_checker *checker, p4_node **slot, const p4_type *key)
{
    p4_check_expression(checker, *slot);
    check_key_value(checker, slot, key);
    if (!checker->around.table)
        p4_require_known(checker, *slot, "a mask or a range");
}

/* The fields of a value set's element, and theirs in turn, stand for keys in order. */
static bool take_keys(p4_checker *checker, const p4_type *type, const p4_type *const **keys,
                      uint32_t *count)
{
    if (*count && p4_conforms(checker, p4_decayed(**keys), p4_decayed(type))) {
        ++*keys;
        --*count;
        return true;
    }
    const p4_type *const *parts = type->fields ? type->fields : type->arguments;
    uint32_t part_count = type->fields ? type->declaration->members->count : type->count;
    for (uint32_t i = 0; i < part_count; i++)
        if (!take_keys(checker, parts[i], keys, count))
            return false;
    return part_count;
}

static void check_value_set(p4_checker *checker, const p4_node *set, const p4_type *const *keys,
                            uint32_t count)
{
    if (!take_keys(checker, set->type->element, &keys, &count) || count)
        p4_reject(checker, set, "a '%s' does not match the keys", p4_type_name(checker, set->type));
}

static bool is_value_set(const p4_node *label)
{
    label = p4_without_parens(label);
    return label->kind == P4_NODE_NAME && p4_has_kind(label->declaration, P4_NODE_VALUE_SET);
}

static void check_simple(p4_checker *checker, p4_node **slot, const p4_type *key)
{
    p4_node *node = *slot;
    if (node->kind == P4_NODE_DONT_CARE)
        return;
    if (is_value_set(node)) {
        if (!p4_is_bad(p4_check_expression(checker, node)))
            check_value_set(checker, node, &key, 1);
    } else if (p4_is_mask_or_range(node)) {
        if (p4_representation(key)->kind != P4_TYPE_BITS && !p4_is_bad(key))
            p4_reject(checker, node, "'%s' is not defined for values of type '%s'",
                      p4_spelling(node->op), p4_type_name(checker, key));
        check_set_bound(checker, &node->left, key);
        check_set_bound(checker, &node->right, key);
    } else {
        p4_check_expression(checker, node);
        check_key_value(checker, slot, key);
    }
}

void p4_check_keyset(p4_checker *checker, p4_node **slot, const p4_type *const *keys,
                     uint32_t count)
{
    p4_node *node = *slot;
    /* `select({a, b})` is `select(a, b)`, and braces may stand for a keyset's parentheses. */
    bool is_one_tuple = count == 1 && keys[0]->kind == P4_TYPE_TUPLE;
    if (node->kind == P4_NODE_KEYSET && node->count == 1) {
        p4_check_keyset(checker, &node->items[0], keys, count);
    } else if (node->kind == P4_NODE_KEYSET && is_one_tuple) {
        p4_check_keyset(checker, slot, keys[0]->arguments, keys[0]->count);
    } else if (node->kind == P4_NODE_KEYSET || (node->kind == P4_NODE_SEQUENCE && !is_one_tuple)) {
        if (node->count != count)
            p4_reject(checker, node, "this keyset has %u value%s, but there %s %u key%s",
                      node->count, node->count == 1 ? "" : "s", count == 1 ? "is" : "are", count,
                      count == 1 ? "" : "s");
        for (uint32_t i = 0; node->count == count && i < count; i++)
            check_simple(checker, &node->items[i], keys[i]);
    } else if (count == 1) {
        check_simple(checker, slot, keys[0]);
    } else if (is_value_set(node)) {
        if (!p4_is_bad(p4_check_expression(checker, node)))
            check_value_set(checker, node, keys, count);
    } else if (node->kind != P4_NODE_DONT_CARE) {
        p4_reject(checker, node, "this keyset has 1 value, but there are %u keys", count);
    }
}

static void check_target(p4_checker *checker, p4_node *target)
{
    target->declaration = p4_find_member(checker->program, checker->around.component, target->name);
    if (!target->declaration && !p4_is_final_state(target->name))
        p4_reject(checker, target, "the state '%s' is not declared", target->name->text);
}

static bool is_selectable(const p4_type *type)
{
    for (uint32_t i = 0; type->kind == P4_TYPE_TUPLE && i < type->count; i++)
        if (!is_selectable(type->arguments[i]))
            return false;
    return type->kind == P4_TYPE_TUPLE || p4_is_matchable(type);
}

void p4_check_transition(p4_checker *checker, p4_node *node)
{
    p4_node *select = node->operand;
    if (select->kind == P4_NODE_STATE_NAME) {
        check_target(checker, select);
        return;
    }
    const p4_node *keys = select->subject;
    const p4_type **types = PH_RAW_ARRAY(&checker->program->arena, const p4_type *, keys->count);
    for (uint32_t i = 0; i < keys->count; i++) {
        types[i] = p4_check_expression(checker, keys->items[i]);
        if (!is_selectable(types[i]))
            types[i] =
                p4_reject(checker, keys->items[i], "a select cannot be on a value of type '%s'",
                          p4_type_name(checker, types[i]));
    }
    P4_EACH (item, select->cases) {
        p4_check_keyset(checker, &item->label, types, keys->count);
        check_target(checker, item->target);
    }
}
