/* Turns each `if` of a parser into a select, with a state for each branch and one for what follows.
 * A variable that would then be out of scope moves to the parser's own declarations. */
#include "targets/p4/rewrite/rewriter.h"

#include "base/text.h"

typedef struct {
    p4_rewriter *rewriter;
    p4_program *program;
    const p4_node *state;
    /* The token before which declarations go, or null if there is no place for them. */
    const p4_token *place;
    p4_nodes hoisted;
    /* From a hoisted declaration to the one that stands for it, where its name has changed. */
    ph_table renamed;
    /* How many declarations of the parser have each name. */
    ph_table name_counts;
    uint32_t next_suffix;

    /* The states that the present one has become so far, and the one that is being filled. */
    p4_nodes states, statements;
    p4_symbol *open_name;
} splitter;

/* The block that holds a statement's own statements, or null. */
static const p4_node *block_of(const p4_node *statement)
{
    if (statement->kind == P4_NODE_UNBRACED)
        return statement->operand;
    return statement->kind == P4_NODE_BLOCK ? statement : NULL;
}

static bool has_if(const p4_node *statement)
{
    const p4_node *block = block_of(statement);
    P4_EACH (item, block)
        if (has_if(item))
            return true;
    return statement->kind == P4_NODE_IF;
}

static void count_names(splitter *split, const p4_node *node)
{
    if (p4_is_declaration(node)) {
        uint32_t *count = ph_table_get(&split->name_counts, (uintptr_t)node->name);
        if (!count) {
            count = PH_NEW(&split->program->arena, uint32_t);
            ph_table_add(split->program->context, &split->name_counts, (uintptr_t)node->name,
                         count);
        }
        ++*count;
    }
    for (uint32_t i = 0; !p4_is_expression(node) && i < p4_child_count(node); i++)
        if (p4_child(node, i))
            count_names(split, p4_child(node, i));
}

static bool needs_new_name(const splitter *split, const p4_node *declaration)
{
    const uint32_t *count = ph_table_get(&split->name_counts, (uintptr_t)declaration->name);
    return *count > 1 || declaration->name->global || declaration->name->is_in_skipped_text ||
           p4_is_final_state(declaration->name);
}

/* On the other side of a directive, its macros and types may be others, or not exist. */
static bool can_hoist(const splitter *split, const p4_node *declaration)
{
    return split->place && p4_is_editable(declaration) &&
           split->place->segment == split->program->tokens.items[declaration->first].segment;
}

static bool has_macro(const p4_program *program, const p4_node *node)
{
    for (uint32_t i = node->first; i <= node->last; i++)
        if (program->tokens.items[i].flags & P4_FROM_MACRO)
            return true;
    return false;
}

static bool has_name_in_annotation(const p4_program *program, const p4_node *node)
{
    P4_EACH (annotation, node->annotations)
        for (uint32_t i = annotation->at + 1; i <= annotation->last; i++)
            if (program->tokens.items[i].kind == P4_IDENTIFIER)
                return true;
    for (uint32_t i = 0; !p4_is_expression(node) && i < p4_child_count(node); i++)
        if (p4_child(node, i) && has_name_in_annotation(program, p4_child(node, i)))
            return true;
    return false;
}

/* Neither macros nor annotations are edited, so the names in them cannot change. */
static bool has_fixed_names(const p4_program *program, const p4_node *state)
{
    return has_macro(program, state) || has_name_in_annotation(program, state->body);
}

/* Returns why a statement with an `if` in it cannot be split, or null. */
static const char *obstacle_in(const splitter *split, const p4_node *statement, bool keeps_names)
{
    if (!statement || !has_if(statement))
        return NULL;
    const p4_node *block = block_of(statement);
    if (!p4_is_editable(block ? block : statement))
        return "a directive or a macro is in the way";
    if (!block) {
        const char *obstacle = obstacle_in(split, statement->then, keeps_names);
        return obstacle ? obstacle : obstacle_in(split, statement->otherwise, keeps_names);
    }
    if (p4_has_lasting_annotation(block))
        return "a block has an annotation";
    P4_EACH (item, block) {
        if (p4_is_declaration(item) &&
            (!can_hoist(split, item) || (keeps_names && needs_new_name(split, item))))
            return "a directive, a macro or an annotation keeps a declaration from being moved";
        const char *obstacle = obstacle_in(split, item, keeps_names);
        if (obstacle)
            return obstacle;
    }
    return NULL;
}

static p4_symbol *fresh_name(splitter *split, const p4_symbol *stem, const char *ending)
{
    p4_program *program = split->program;
    ph_text text = {0};
    ph_append(program->context, &text, "%s%s", stem->text, ending);
    for (uint32_t length = text.count; !p4_claim_name(program, text.items);) {
        text.count = length;
        ph_append(program->context, &text, "_%u", split->next_suffix++);
    }
    p4_symbol *name = p4_identifier(program, text.items);
    PH_RELEASE(program->context, text);
    return name;
}

static p4_node *new_named(splitter *split, const p4_node *origin, p4_node_kind kind,
                          p4_symbol *name)
{
    p4_node *node = p4_new_node(split->rewriter, origin, kind, NULL);
    node->name = name;
    return node;
}

static void rename_uses(splitter *split, p4_node *node)
{
    for (uint32_t i = 0; split->renamed.count && i < p4_child_count(node); i++) {
        p4_node **slot = &p4_children(node)[i], *child = *slot;
        if (!child)
            continue;
        const p4_node *renamed = child->kind == P4_NODE_NAME
                                     ? ph_table_get(&split->renamed, (uintptr_t)child->declaration)
                                     : NULL;
        if (renamed)
            child = new_named(split, child, P4_NODE_NAME, renamed->name);
        else
            rename_uses(split, child);
        p4_set_child(split->program, node, slot, child);
    }
}

static void add_statement(splitter *split, p4_node *statement)
{
    PH_PUSH(split->program->context, split->statements, statement);
}

/* Whether other options or type arguments may give it other headers than it has. */
static bool may_have_other_headers(const p4_program *program, const p4_node *variable)
{
    const p4_type *type = p4_innermost_element(variable->type);
    return (variable->flags & P4_TYPE_VARIES && variable->type_ref->kind != P4_NODE_BASE_TYPE) ||
           (type->kind != P4_TYPE_HEADER && type->traits & P4_HAS_VARIABLE) ||
           (type->kind == P4_TYPE_STRUCT && program->has_conditionals);
}

/* Each time that its declaration is reached, a variable's headers become invalid. */
static p4_node *initialization(splitter *split, const p4_node *variable, p4_symbol *name)
{
    p4_rewriter *rewriter = split->rewriter;
    p4_node *target = new_named(split, variable, P4_NODE_NAME, name);
    bool is_settled = !may_have_other_headers(split->program, variable);
    if (!variable->value && is_settled && variable->type->kind == P4_TYPE_HEADER) {
        p4_node *method =
            new_named(split, variable, P4_NODE_MEMBER, p4_identifier(split->program, "setInvalid"));
        method->operand = target;
        p4_node *call = p4_new_node(rewriter, variable, P4_NODE_CALL, NULL);
        call->callee = method;
        p4_node *statement = p4_new_node(rewriter, variable, P4_NODE_CALL_ONLY, NULL);
        statement->operand = call;
        return statement;
    }
    if (!variable->value && is_settled && !(variable->type->traits & P4_HAS_HEADER))
        return NULL;
    p4_node *assignment = p4_new_node(rewriter, variable, P4_NODE_ASSIGNMENT, NULL);
    assignment->left = target;
    assignment->right =
        variable->value ? variable->value : p4_new_node(rewriter, variable, P4_NODE_DEFAULT, NULL);
    return assignment;
}

static void hoist(splitter *split, p4_node *declaration)
{
    rename_uses(split, declaration);
    bool is_renamed = needs_new_name(split, declaration);
    p4_node *moved =
        new_named(split, declaration, declaration->kind,
                  is_renamed ? fresh_name(split, declaration->name, "") : declaration->name);
    moved->annotations = declaration->annotations;
    moved->type_ref = declaration->type_ref;
    moved->extent = declaration->extent;
    PH_PUSH(split->program->context, split->hoisted, moved);
    if (is_renamed)
        ph_table_add(split->program->context, &split->renamed, (uintptr_t)declaration, moved);
    p4_node *statement = NULL;
    if (declaration->kind == P4_NODE_CONSTANT)
        moved->value = declaration->value;
    else if ((statement = initialization(split, declaration, moved->name)))
        add_statement(split, statement);
}

/* Ends the open state, with a transition unless `destination` is null. */
static void close_state(splitter *split, const p4_node *origin, p4_node *destination)
{
    if (destination) {
        p4_node *transition = p4_new_node(split->rewriter, origin, P4_NODE_TRANSITION, NULL);
        transition->operand = destination;
        add_statement(split, transition);
    }
    p4_node *state = new_named(split, split->state, P4_NODE_STATE, split->open_name);
    state->annotations = split->states.count ? NULL : split->state->annotations;
    state->body = p4_new_list(split->rewriter, origin, P4_NODE_BLOCK, split->statements.items,
                              split->statements.count);
    split->statements.count = 0;
    PH_PUSH(split->program->context, split->states, state);
}

static p4_node *new_case(splitter *split, const p4_node *origin, bool truth, p4_symbol *target)
{
    p4_node *item = p4_new_node(split->rewriter, origin, P4_NODE_SELECT_CASE, NULL);
    item->label = p4_new_literal(split->rewriter, origin, origin->condition->type,
                                 p4_small_number(split->program, truth));
    item->target = new_named(split, origin, P4_NODE_STATE_NAME, target);
    return item;
}

static void add_statements(splitter *split, p4_node *statement, bool is_whole_state);

static void add_branch(splitter *split, p4_node *branch, p4_symbol *name, p4_symbol *join)
{
    split->open_name = name;
    add_statements(split, branch, true);
    close_state(split, branch, new_named(split, branch, P4_NODE_STATE_NAME, join));
}

static void split_at(splitter *split, p4_node *node)
{
    const p4_symbol *stem = split->state->name;
    p4_symbol *if_true = fresh_name(split, stem, "_true");
    p4_symbol *if_false = node->otherwise ? fresh_name(split, stem, "_false") : NULL;
    p4_symbol *join = fresh_name(split, stem, "_join");
    p4_node *cases[] = {new_case(split, node, true, if_true),
                        new_case(split, node, false, if_false ? if_false : join)};
    p4_node *select = p4_new_node(split->rewriter, node, P4_NODE_SELECT, NULL);
    select->subject = p4_new_list(split->rewriter, node, P4_NODE_LIST, &node->condition, 1);
    select->cases = p4_new_list(split->rewriter, node, P4_NODE_LIST, cases, 2);
    rename_uses(split, select->subject);
    close_state(split, node, select);
    add_branch(split, node->then, if_true, join);
    if (node->otherwise)
        add_branch(split, node->otherwise, if_false, join);
    split->open_name = join;
}

static void add_statements(splitter *split, p4_node *statement, bool is_whole_state)
{
    const p4_node *block = block_of(statement);
    bool is_cut = has_if(statement);
    bool is_opened =
        block && (is_cut || statement != block ||
                  (is_whole_state && p4_is_editable(block) && !p4_has_lasting_annotation(block)));
    if (is_opened) {
        P4_EACH (item, block) {
            if (is_cut && p4_is_declaration(item))
                hoist(split, item);
            else
                add_statements(split, item, false);
        }
    } else if (is_cut) {
        split_at(split, statement);
    } else if (statement->kind != P4_NODE_EMPTY || !p4_is_editable(statement)) {
        rename_uses(split, statement);
        add_statement(split, statement);
    }
}

/* Returns the list of states that it becomes, or itself. */
static p4_node *split_state(splitter *split, p4_node *state)
{
    if (!has_if(state->body))
        return state;
    const char *obstacle =
        p4_is_editable(state)
            ? obstacle_in(split, state->body, has_fixed_names(split->program, state))
            : "a directive or a macro is in the way";
    if (obstacle)
        p4_missed(split->rewriter, P4_PASS_REMOVE_PARSER_IF, state, obstacle);
    if (obstacle || !p4_permit(split->rewriter, P4_PASS_REMOVE_PARSER_IF, state))
        return state;
    split->state = state;
    split->open_name = state->name;
    split->states.count = 0;
    add_statements(split, state->body, true);
    close_state(split, state, NULL);
    return p4_new_list(split->rewriter, state, P4_NODE_LIST, split->states.items,
                       split->states.count);
}

void p4_remove_parser_ifs(p4_rewriter *rewriter, p4_node *parser)
{
    p4_program *program = rewriter->program;
    p4_node *members = parser->members;
    if (!members)
        return;
    p4_node **first = members->items;
    while ((*first)->kind != P4_NODE_STATE)
        first++;
    splitter split = {.rewriter = rewriter, .program = program};
    const p4_token *place = &program->tokens.items[(*first)->first];
    if ((*first)->flags & P4_HAS_SPAN && place->start >= program->counted_until &&
        place->segment == program->tokens.items[members->first].segment)
        split.place = place;
    count_names(&split, parser);
    for (p4_node **slot = first; slot < members->items + members->count; slot++)
        p4_set_child(program, members, slot, split_state(&split, *slot));
    if (split.hoisted.count) {
        p4_log(rewriter, p4_passes[P4_PASS_REMOVE_PARSER_IF].name, *first);
        PH_PUSH(program->context, split.hoisted, *first);
        p4_set_child(
            program, members, first,
            p4_new_list(rewriter, *first, P4_NODE_LIST, split.hoisted.items, split.hoisted.count));
    }
    p4_set_child(program, parser, &parser->members, members);
    PH_RELEASE(program->context, split.hoisted);
    PH_RELEASE(program->context, split.states);
    PH_RELEASE(program->context, split.statements);
    ph_table_release(program->context, &split.renamed);
    ph_table_release(program->context, &split.name_counts);
}
