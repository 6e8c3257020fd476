/* Which nodes are the user's own text, and which would be different with other -D options. */
#include "targets/p4/rewrite/rewriter.h"

static bool has_span(const p4_program *program, const p4_node *node)
{
    const p4_token *tokens = program->tokens.items;
    if (node->last + 1 == node->first)
        return true;
    const p4_token *first = &tokens[node->first], *last = &tokens[node->last];
    return !((first->flags | last->flags) & P4_FROM_INCLUDE) &&
           (first == tokens || first[-1].start != first->start) && last[1].start != last->start;
}

/* With other options, the text beside it might be read together with some of it. */
static bool is_near_directive(const p4_program *program, const p4_node *node)
{
    const p4_token *before = &program->tokens.items[node->first - (node->first > 0)];
    const p4_token *after = &program->tokens.items[node->last + 1];
    return before->segment != after->segment || (before->flags | after->flags) & P4_CONFIGURABLE;
}

/* Whether rewriting it might add or remove a line that a later __LINE__ counts. */
static bool holds_counted_lines(const p4_program *program, const p4_node *node)
{
    ph_position start = program->tokens.items[node->first].start;
    return start < program->counted_until &&
           (node->kind >= P4_NODE_BLOCK ||
            p4_line_at(program, start) !=
                p4_line_at(program, program->tokens.items[node->last].end));
}

/* The flags of the tokens that belong to none of its parts. */
static unsigned own_token_flags(const p4_program *program, const p4_node *node)
{
    unsigned flags = 0;
    uint32_t next = node->first;
    for (uint32_t i = 0; i <= p4_child_count(node); i++) {
        bool is_end = i == p4_child_count(node);
        const p4_node *child = is_end ? NULL : p4_child(node, i);
        if (!child && !is_end)
            continue;
        for (; next < (child ? child->first : node->last + 1); next++)
            flags |= program->tokens.items[next].flags;
        if (child)
            next = child->last + 1;
    }
    return flags;
}

static uint32_t variation_of(const p4_node *node)
{
    return node ? node->flags & (P4_TYPE_VARIES | P4_VARIES) : 0;
}

/* Whether text that was left out may declare the name in another way, or other options may leave
 * only the declaration that this one hides. */
static bool has_alternative(const p4_program *program, const p4_node *declaration)
{
    bool is_value = declaration->kind <= P4_NODE_PARAMETER;
    if (is_value && declaration->name->may_be_hidden && program->has_conditionals)
        return true;
    return program->tokens.items[declaration->at].flags & P4_CONDITIONAL &&
           (declaration->name->is_in_skipped_text || program->has_unseen_text ||
            (is_value && declaration->shadowed));
}

static bool infers_from_varying_type(const p4_node *node)
{
    return node->kind == P4_NODE_INSTANCE && p4_innermost_element(node->type)->count &&
           !node->type_ref->type_arguments && node->arguments->flags & P4_TYPE_VARIES;
}

static uint32_t declaration_variation(const p4_program *program, const p4_node *node)
{
    const p4_token *tokens = program->tokens.items;
    bool has_value = node->kind == P4_NODE_CONSTANT || node->kind == P4_NODE_ENUMERATOR;
    /* A directive in the first part of a declaration may choose its type. */
    uint32_t last = node->kind <= P4_NODE_ENUMERATOR ? node->last : node->at;
    if (has_alternative(program, node) || tokens[node->first].segment != tokens[last].segment ||
        tokens[node->at].flags & P4_CONFIGURABLE ||
        (variation_of(node->type_ref) & P4_TYPE_VARIES) || infers_from_varying_type(node) ||
        (node->kind <= P4_NODE_INSTANCE && variation_of(node->extent)))
        return P4_TYPE_VARIES | P4_VARIES;
    if (has_value && (tokens[node->at].flags & P4_CONDITIONAL || variation_of(node->value) ||
                      (node->value && is_near_directive(program, node->value))))
        return P4_VARIES;
    return 0;
}

/* Whether its type follows from the types of its parts, or from their values. */
static bool type_follows_parts(const p4_node *node, uint32_t parts)
{
    switch (node->kind) {
    case P4_NODE_CAST: return node->type_ref->flags & P4_TYPE_VARIES;
    case P4_NODE_INDEX:
        return node->operand->flags & P4_TYPE_VARIES ||
               (node->operand->type->kind == P4_TYPE_TUPLE && node->index->flags & P4_VARIES);
    case P4_NODE_SLICE: return (node->high->flags | node->low->flags) & P4_VARIES;
    case P4_NODE_SIZED_SLICE: return node->length->flags & P4_VARIES;
    case P4_NODE_BINARY:
        return p4_operator_binding(node->op) > P4_BINDS_ORDER && parts & P4_TYPE_VARIES;
    case P4_NODE_BASE_TYPE:
    case P4_NODE_ARRAY_TYPE: return parts & P4_VARIES;
    default: return parts & P4_TYPE_VARIES;
    }
}

static bool is_size(const p4_node *node)
{
    return node->kind == P4_NODE_CALL && !node->declaration && node->type &&
           node->type->kind == P4_TYPE_INT;
}

static uint32_t use_variation(const p4_program *program, const p4_node *node, uint32_t parts)
{
    uint32_t variation = (parts & P4_VARIES) | variation_of(node->declaration);
    if (parts && type_follows_parts(node, parts))
        variation |= P4_TYPE_VARIES;
    /* An enumerator's value may name an earlier one, before their enum has been visited to its end.
     */
    if (node->kind == P4_NODE_NAME && p4_has_kind(node->declaration, P4_NODE_ENUMERATOR) &&
        node->type && node->type->element)
        variation |= variation_of(node->type->declaration->type_ref);
    /* Any field of a struct may be under an #if, as may the enumerator that is the default. */
    if ((is_size(node) || node->kind == P4_NODE_DEFAULT) && program->has_conditionals)
        variation |= P4_VARIES;
    /* So may the type arguments of the instance, which has not been visited to its end. */
    if (node->kind == P4_NODE_THIS && program->has_conditionals)
        variation |= P4_TYPE_VARIES | P4_VARIES;
    return variation;
}

/* The branch or the body that an `if` or a loop ends with; null for any other node. */
static p4_node *last_statement(const p4_node *node)
{
    if (node->kind == P4_NODE_IF)
        return node->otherwise ? node->otherwise : node->then;
    return node->kind == P4_NODE_FOR || node->kind == P4_NODE_FOR_IN ? node->body : NULL;
}

/* Whether a branch or a loop's body comes from a macro that other options may make several
 * statements, of which only the first would be inside. */
static bool may_end_elsewhere(const p4_program *program, const p4_node *node)
{
    const p4_node *last = last_statement(node);
    return last &&
           (last->flags & P4_VARIES || program->tokens.items[last->first].flags & P4_CONFIGURABLE);
}

/* A branch that starts inside a macro cannot be given braces, so no `if` at its end may lose its
 * `else`: it would take the one that follows the branch. */
static void protect_else(p4_node *branch)
{
    if (branch->flags & P4_HAS_SPAN)
        return;
    for (; last_statement(branch); branch = last_statement(branch))
        branch->flags &= ~(uint32_t)P4_IS_EDITABLE;
}

/* The specification's grammar groups a chain of `?:` to the left, and its prose to the right. */
static void protect_chain(p4_node *conditional)
{
    p4_node *last = conditional->otherwise;
    if (last->kind == P4_NODE_CONVERSION)
        last = last->operand;
    if (last->kind == P4_NODE_CONDITIONAL) {
        conditional->flags &= ~(uint32_t)P4_IS_EDITABLE;
        last->flags &= ~(uint32_t)P4_IS_EDITABLE;
    }
}

/* A use that other options may take away does not count. */
static bool is_counted(const p4_program *program, const p4_node *node)
{
    return !(program->tokens.items[node->at].flags & (P4_CONDITIONAL | P4_CONFIGURABLE));
}

/* The table, instance or value set that a name refers to, or null. */
static p4_node *object_named(const p4_node *node)
{
    p4_node *declaration = node->kind == P4_NODE_NAME ? node->declaration : NULL;
    return declaration && declaration->kind >= P4_NODE_INSTANCE &&
                   declaration->kind <= P4_NODE_TABLE
               ? declaration
               : NULL;
}

static bool is_value_or_type(const p4_node *node)
{
    return p4_is_expression(node) || p4_is_type_ref(node);
}

/* `parts` is how any of them varies, and `own` has the flags of its own tokens. */
static uint32_t find_variation(const p4_program *program, const p4_node *node, uint32_t parts,
                               unsigned own)
{
    if (p4_is_declaration(node))
        return declaration_variation(program, node);
    if (is_value_or_type(node) && own & P4_CONFIGURABLE)
        return P4_TYPE_VARIES | P4_VARIES | P4_HAS_EFFECT | P4_IS_OFF_LIMITS;
    if (is_value_or_type(node) || node->kind == P4_NODE_LIST)
        return use_variation(program, node, parts);
    return may_end_elsewhere(program, node) ? P4_VARIES : 0;
}

/* Whether a rewrite that is right for these options is right for all. */
static bool is_settled(const p4_program *program, const p4_node *node, uint32_t parts)
{
    if (is_near_directive(program, node) || may_end_elsewhere(program, node))
        return false;
    return !((node->flags | parts) & P4_TYPE_VARIES) || !is_value_or_type(node) ||
           node->kind == P4_NODE_PARENS;
}

static void visit(p4_program *program, p4_node *node)
{
    uint32_t all_parts = P4_HAS_SPAN, any_part = 0;
    for (uint32_t i = 0; i < p4_child_count(node); i++) {
        p4_node *child = p4_child(node, i);
        if (child) {
            visit(program, child);
            all_parts &= child->flags;
            any_part |= variation_of(child);
        }
    }
    unsigned own = own_token_flags(program, node);
    node->flags |= find_variation(program, node, any_part, own);
    if (has_span(program, node))
        node->flags |= P4_HAS_SPAN;
    if (node->flags & all_parts & P4_HAS_SPAN && !(own & (P4_FROM_MACRO | P4_CONFIGURABLE)) &&
        is_settled(program, node, any_part) && !holds_counted_lines(program, node))
        node->flags |= P4_IS_EDITABLE;
    if (node->kind == P4_NODE_CONDITIONAL)
        protect_chain(node);
    if (node->kind == P4_NODE_IF && node->otherwise)
        protect_else(node->then);
    if (object_named(node) && is_counted(program, node))
        object_named(node)->uses++;
}

void p4_find_origins(p4_program *program)
{
    visit(program, program->root);
}

/* Adds `change` to the counts. Returns whether everything that is mentioned still has a use. */
static bool count_uses(p4_program *program, const p4_node *node, const p4_node *kept, int change)
{
    if (!node || node == kept)
        return true;
    p4_node *object = object_named(node);
    if (object && is_counted(program, node))
        object->uses += (uint32_t)change;
    /* Applying a type makes an instance of it. */
    bool is_instance = node->kind == P4_NODE_MEMBER && node->name->kind == P4_APPLY &&
                       p4_is_type_ref(node->operand);
    bool are_all_used = !is_instance && (!object || object->uses);
    for (uint32_t i = 0; i < p4_child_count(node); i++)
        are_all_used &= count_uses(program, p4_child(node, i), kept, change);
    return are_all_used;
}

bool p4_release_uses(p4_program *program, const p4_node *whole, const p4_node *kept)
{
    if (count_uses(program, whole, kept, -1))
        return true;
    count_uses(program, whole, kept, 1);
    return false;
}
