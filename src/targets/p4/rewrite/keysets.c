/* Selects and tables. */
#include "targets/p4/rewrite/rewriter.h"

/* In order, so that a tuple of keysets gives the least of its parts' answers. */
typedef enum { MISSES, MAY_MATCH, MATCHES } outcome;

static bool has_one_value(p4_rewriter *rewriter, const p4_node *set)
{
    const p4_value *second = p4_literal_value(rewriter, set->right);
    const p4_type *type = set->right->type;
    if (!second || type->kind != P4_TYPE_BITS)
        return false;
    if (set->op == P4_RANGE)
        return second == p4_literal_value(rewriter, set->left);
    mpz_set_si(rewriter->program->scratch, -1);
    return second == p4_number_from_scratch(rewriter->program, type);
}

static bool has_directive(const p4_program *program, const p4_node *node)
{
    return program->tokens.items[node->first].segment != program->tokens.items[node->last].segment;
}

/* `keys_vary` says that the keys' widths depend on an #if. */
static void rewrite_keyset(p4_rewriter *rewriter, p4_node *parent, p4_node **slot, bool keys_vary)
{
    p4_node *label = *slot;
    if (label->kind == P4_NODE_KEYSET) {
        for (uint32_t i = 0; i < label->count; i++)
            rewrite_keyset(rewriter, label, &label->items[i], keys_vary);
        p4_set_child(rewriter->program, parent, slot, label);
        return;
    }
    p4_rewrite_part(rewriter, parent, slot, (p4_place){0});
    if (p4_is_mask_or_range(label) && p4_is_editable(label) && !keys_vary &&
        !rewriter->only_folds && has_one_value(rewriter, label) &&
        p4_permit(rewriter, P4_PASS_SINGLETON_SETS, label))
        p4_set_child(rewriter->program, parent, slot, label->left);
}

static outcome match_one(p4_rewriter *rewriter, p4_node *label, p4_node *key)
{
    if (label->kind == P4_NODE_DONT_CARE)
        return p4_is_editable(label) ? MATCHES : MAY_MATCH;
    bool is_set = p4_is_mask_or_range(label);
    const p4_value *value = p4_known_value(rewriter, key);
    const p4_value *first = p4_known_value(rewriter, is_set ? label->left : label);
    const p4_value *second = is_set ? p4_known_value(rewriter, label->right) : first;
    if (!value || !first || !second || (is_set && !p4_is_editable(label)))
        return MAY_MATCH;
    bool matches = value == first;
    if (is_set && label->op == P4_RANGE) {
        matches = mpz_cmp(first->number, value->number) <= 0 &&
                  mpz_cmp(value->number, second->number) <= 0;
    } else if (is_set) {
        mpz_ptr difference = rewriter->program->scratch;
        mpz_xor(difference, value->number, first->number);
        mpz_and(difference, difference, second->number);
        matches = !mpz_sgn(difference);
    }
    return matches ? MATCHES : MISSES;
}

static outcome match(p4_rewriter *rewriter, p4_node *label, const p4_node *keys)
{
    if (label->kind == P4_NODE_KEYSET && label->count == 1)
        label = label->items[0];
    if (label->kind == P4_NODE_DONT_CARE || (keys->count == 1 && label->kind != P4_NODE_KEYSET))
        return label->kind == P4_NODE_SEQUENCE ? MAY_MATCH
                                               : match_one(rewriter, label, keys->items[0]);
    if (label->kind != P4_NODE_KEYSET || label->count != keys->count)
        return MAY_MATCH;
    outcome result = MATCHES;
    for (uint32_t i = 0; i < keys->count; i++) {
        outcome part = match_one(rewriter, label->items[i], keys->items[i]);
        result = part < result ? part : result;
    }
    return result;
}

static bool has_constant_key(const p4_rewriter *rewriter, const p4_node *keys)
{
    P4_EACH (key, keys)
        if (p4_known_value(rewriter, key))
            return true;
    return false;
}

/* Drops the cases that cannot be taken. Returns the one that must be, if there is one. */
static const p4_node *prune_cases(p4_rewriter *rewriter, p4_node *select)
{
    p4_node *cases = select->cases;
    const p4_node *sure = NULL;
    bool is_open = false;
    for (uint32_t i = 0; i < cases->count; i++) {
        p4_node *item = cases->items[i];
        outcome result = sure ? MISSES : match(rewriter, item->label, select->subject);
        if (result == MATCHES)
            sure = item;
        if (result == MATCHES && !is_open && p4_is_editable(item) && p4_is_pure(select->subject) &&
            p4_release_uses(rewriter->program, select, NULL))
            return item;
        is_open |= result == MAY_MATCH;
        if (result == MISSES && p4_is_editable(item) &&
            p4_release_uses(rewriter->program, item, NULL) &&
            p4_permit(rewriter, P4_PASS_DEAD_BRANCHES, item))
            p4_set_child(rewriter->program, cases, &cases->items[i],
                         p4_new_node(rewriter, item, P4_NODE_EMPTY, NULL));
    }
    return NULL;
}

void p4_rewrite_select(p4_rewriter *rewriter, p4_node *transition)
{
    p4_program *program = rewriter->program;
    p4_node *select = transition->operand;
    if (select->kind != P4_NODE_SELECT)
        return;
    p4_rewrite_part(rewriter, select, &select->subject, (p4_place){0});
    bool keys_vary =
        select->subject->flags & P4_TYPE_VARIES || has_directive(program, select->subject);
    for (uint32_t i = 0; i < select->cases->count; i++) {
        p4_node *item = select->cases->items[i];
        rewrite_keyset(rewriter, item, &item->label, keys_vary);
        p4_set_child(program, select->cases, &select->cases->items[i], item);
    }
    const p4_node *taken = NULL;
    if (rewriter->is_on[P4_PASS_DEAD_BRANCHES] && p4_is_editable(select) &&
        p4_is_editable(select->cases) && has_constant_key(rewriter, select->subject))
        taken = prune_cases(rewriter, select);
    p4_set_child(program, select, &select->cases, select->cases);
    bool is_decided = taken && p4_permit(rewriter, P4_PASS_DEAD_BRANCHES, select);
    p4_set_child(program, transition, &transition->operand, is_decided ? taken->target : select);
}

/* Arguments for parameters with a direction must stay as `actions` has them. */
static void rewrite_action_data(p4_rewriter *rewriter, p4_node *parent, p4_node **slot)
{
    p4_node *use = *slot;
    p4_node *arguments =
        use->kind == P4_NODE_CALL || use->kind == P4_NODE_ACTION_REF ? use->arguments : NULL;
    if (!arguments)
        return;
    const p4_node *parameters = use->callee->declaration->parameters;
    for (uint32_t i = 0; i < arguments->count; i++)
        if (!p4_direction_of(rewriter->program, parameters, arguments, i))
            p4_rewrite_part(rewriter, arguments, &arguments->items[i], (p4_place){0});
    p4_set_child(rewriter->program, use, &use->arguments, arguments);
    p4_set_child(rewriter->program, parent, slot, use);
}

static bool is_always_named(const p4_program *program, const p4_node *key)
{
    const p4_node *name = p4_find_annotation(key, "name");
    return name && !has_directive(program, key) &&
           !(program->tokens.items[name->at].flags & P4_CONFIGURABLE);
}

static void rewrite_members(p4_rewriter *rewriter, p4_node *property, bool keys_vary)
{
    p4_node *members = property->members;
    for (uint32_t i = 0; i < members->count; i++) {
        p4_node *member = members->items[i];
        if (member->kind == P4_NODE_ENTRY) {
            if (member->priority)
                p4_rewrite_part(rewriter, member, &member->priority, (p4_place){0});
            rewrite_keyset(rewriter, member, &member->label, keys_vary);
            rewrite_action_data(rewriter, member, &member->target);
        } else if (member->kind == P4_NODE_KEY_ELEMENT &&
                   is_always_named(rewriter->program, member)) {
            /* Any other key's text is its name for the control plane. */
            p4_rewrite_part(rewriter, member, &member->left, (p4_place){0});
        }
        p4_set_child(rewriter->program, members, &members->items[i], member);
    }
    p4_set_child(rewriter->program, property, &property->members, members);
}

static bool do_keys_vary(const p4_program *program, const p4_node *table)
{
    const p4_node *key = p4_find_member(program, table, program->fixed_symbols[P4_KEY]);
    if (!key)
        return false;
    P4_EACH (element, key->members)
        if (element->left->flags & P4_TYPE_VARIES)
            return true;
    return has_directive(program, key) || program->tokens.items[key->first].flags & P4_CONDITIONAL;
}

static bool is_action_call(const p4_node *node)
{
    return node->kind == P4_NODE_CALL && p4_has_kind(node->callee->declaration, P4_NODE_ACTION);
}

void p4_rewrite_table(p4_rewriter *rewriter, p4_node *table)
{
    p4_node *properties = table->members;
    bool keys_vary = do_keys_vary(rewriter->program, table);
    for (uint32_t i = 0; i < properties->count; i++) {
        p4_node *property = properties->items[i];
        if (property->op)
            rewrite_members(rewriter, property, keys_vary);
        else if (p4_symbol_is(property->name, "default_action") || is_action_call(property->value))
            rewrite_action_data(rewriter, property, &property->value);
        else
            p4_rewrite_part(rewriter, property, &property->value,
                            (p4_place){.stays_unknown = true});
        p4_set_child(rewriter->program, properties, &properties->items[i], property);
    }
    p4_set_child(rewriter->program, table, &table->members, properties);
}
