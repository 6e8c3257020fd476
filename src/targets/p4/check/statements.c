/* Statements, and where each may be. */
#include "targets/p4/check/checker.h"

static bool is_in_parser(const p4_checker *checker)
{
    return p4_has_kind(checker->around.component, P4_NODE_PARSER) && !checker->around.callable;
}

static void forbid_in_parser(p4_checker *checker, const p4_node *node, const char *keyword)
{
    if (is_in_parser(checker))
        p4_reject(checker, node, "'%s' cannot be used in a parser", keyword);
}

static void check_assignment(p4_checker *checker, p4_node *node)
{
    const p4_type *type = p4_check_expression(checker, node->left);
    p4_check_expression(checker, node->right);
    p4_require_writable(checker, node->left);
    if (node->op == P4_ASSIGN) {
        p4_coerce(checker, &node->right, type);
        return;
    }
    const p4_type *result = p4_type_binary(checker, node);
    if (result != type && !p4_is_bad(result))
        p4_reject(checker, node, "the result has type '%s', not '%s'",
                  p4_type_name(checker, result), p4_type_name(checker, type));
}

static void check_call_only(p4_checker *checker, p4_node *call)
{
    const p4_type *type = p4_check_expression(checker, call);
    if (type->kind == P4_TYPE_DONT_CARE && !call->type_arguments &&
        p4_parameter_index(call->declaration->type_parameters,
                           call->declaration->type_ref->type->declaration) != UINT32_MAX)
        p4_reject(checker, call, "cannot infer the type of the result; give the type arguments");
}

/* These two return what tells a label from the others, or null. */
static const void *check_action_label(p4_checker *checker, p4_node *label, const p4_node *table)
{
    if (label->kind != P4_NODE_NAME) {
        p4_reject(checker, label, "this label must be the name of an action, or 'default'");
        return NULL;
    }
    const p4_node *action = p4_table_action(checker, table, label);
    if (!action)
        p4_reject(checker, label, "'%s' is not an action of the table '%s'", label->name->text,
                  table->name->text);
    label->declaration = (p4_node *)action;
    return action;
}

static const void *check_value_label(p4_checker *checker, p4_node **label, const p4_type *type)
{
    p4_check_as(checker, label, type);
    p4_require_known(checker, *label, "a label");
    return p4_evaluate(checker->program, *label);
}

static const p4_type *check_switch_subject(p4_checker *checker, p4_node *subject)
{
    const p4_type *type = p4_check_expression(checker, subject);
    p4_type_kind kind = p4_representation(type)->kind;
    if (p4_is_bad(type) || kind == P4_TYPE_BITS || kind == P4_TYPE_ENUM || kind == P4_TYPE_ERROR ||
        kind == P4_TYPE_ACTION_RUN || kind == P4_TYPE_INT)
        return type;
    return p4_reject(checker, subject, "a switch cannot be on a value of type '%s'",
                     p4_type_name(checker, type));
}

static void check_switch(p4_checker *checker, p4_node *node)
{
    ph_context *context = checker->program->context;
    forbid_in_parser(checker, node, "switch");
    const p4_type *type = check_switch_subject(checker, node->subject);
    ph_table seen = {0};
    bool has_default = false;
    P4_EACH (item, node->cases) {
        const void *identity = NULL;
        if (has_default)
            p4_reject(checker, item, "no label can come after 'default'");
        else if (item->label->kind == P4_NODE_DONT_CARE)
            has_default = true;
        else if (type->kind == P4_TYPE_ACTION_RUN)
            identity = check_action_label(checker, item->label, type->declaration);
        else if (!p4_is_bad(type))
            identity = check_value_label(checker, &item->label, type);
        if (identity && ph_table_get(&seen, (uintptr_t)identity))
            p4_reject(checker, item, "the switch has this label already");
        else if (identity)
            ph_table_add(context, &seen, (uintptr_t)identity, item);
        if (item->body)
            p4_check_statement(checker, item->body);
    }
    ph_table_release(context, &seen);
}

static void check_collection(p4_checker *checker, p4_node *node, const p4_type *element)
{
    p4_node *bare = p4_without_parens(node);
    if (p4_is_operation(node, P4_NODE_BINARY, P4_RANGE)) {
        if (!p4_is_number(element) && !p4_is_bad(element))
            p4_reject(checker, node, "a range has no values of type '%s'",
                      p4_type_name(checker, element));
        p4_check_as(checker, &node->left, element);
        p4_check_as(checker, &node->right, element);
        return;
    }
    const p4_type *type = p4_check_expression(checker, node);
    if (bare->kind == P4_NODE_SEQUENCE) {
        for (uint32_t i = 0; i < bare->count; i++) {
            if (bare->items[i]->kind == P4_NODE_DEFAULT)
                p4_reject(checker, bare->items[i], "a list has no length for '...' to fill");
            else
                p4_coerce(checker, &bare->items[i], element);
        }
    } else if (type->kind != P4_TYPE_ARRAY && type->kind != P4_TYPE_LIST) {
        if (!p4_is_bad(type))
            p4_reject(checker, node, "a value of type '%s' is no collection",
                      p4_type_name(checker, type));
    } else if (!p4_conforms(checker, element, type->element) &&
               p4_decayed(type->element) != element) {
        p4_reject(checker, node, "the elements have type '%s', not '%s'",
                  p4_type_name(checker, type->element), p4_type_name(checker, element));
    }
}

static void check_loop(p4_checker *checker, p4_node *node)
{
    forbid_in_parser(checker, node, "for");
    p4_check_annotations(checker, node);
    p4_check_statement(checker, node->setup);
    if (node->kind == P4_NODE_FOR_IN) {
        check_collection(checker, node->collection, node->setup->type);
    } else {
        p4_check_as(checker, &node->test, checker->bool_type);
        p4_check_statement(checker, node->update);
    }
    bool was_in_loop = checker->around.is_in_loop;
    checker->around.is_in_loop = true;
    p4_check_statement(checker, node->body);
    checker->around.is_in_loop = was_in_loop;
}

static void check_return(p4_checker *checker, p4_node *node)
{
    forbid_in_parser(checker, node, "return");
    const p4_node *callable = checker->around.callable;
    const p4_type *type =
        p4_has_kind(callable, P4_NODE_FUNCTION) ? callable->type_ref->type : checker->void_type;
    if (node->operand && type->kind == P4_TYPE_VOID)
        p4_reject(checker, node->operand, "no value can be returned here");
    else if (node->operand)
        p4_check_as(checker, &node->operand, type);
    else if (type->kind != P4_TYPE_VOID && !p4_is_bad(type))
        p4_reject(checker, node, "'return' needs a value of type '%s'",
                  p4_type_name(checker, type));
}

static void check_jump(p4_checker *checker, const p4_node *node)
{
    if (node->op != P4_EXIT && !checker->around.is_in_loop)
        p4_reject(checker, node, "'%s' can be used only in a loop", p4_spelling(node->op));
    else if (node->op == P4_EXIT && p4_has_kind(checker->around.callable, P4_NODE_FUNCTION))
        p4_reject(checker, node, "'exit' cannot be used in a function");
    else if (node->op == P4_EXIT)
        forbid_in_parser(checker, node, "exit");
}

void p4_check_statement(p4_checker *checker, p4_node *node)
{
    switch (node->kind) {
    case P4_NODE_LIST:
    case P4_NODE_BLOCK:
        p4_check_annotations(checker, node);
        P4_EACH (item, node)
            p4_check_statement(checker, item);
        break;
    case P4_NODE_IF:
        p4_check_as(checker, &node->condition, checker->bool_type);
        p4_check_statement(checker, node->then);
        if (node->otherwise)
            p4_check_statement(checker, node->otherwise);
        break;
    case P4_NODE_EMPTY: break;
    case P4_NODE_ASSIGNMENT: check_assignment(checker, node); break;
    case P4_NODE_CALL_ONLY: check_call_only(checker, node->operand); break;
    case P4_NODE_SWITCH: check_switch(checker, node); break;
    case P4_NODE_FOR:
    case P4_NODE_FOR_IN: check_loop(checker, node); break;
    case P4_NODE_RETURN: check_return(checker, node); break;
    case P4_NODE_JUMP: check_jump(checker, node); break;
    case P4_NODE_TRANSITION:
        p4_reject(checker, node, "a transition can only be the last statement of a state");
        break;
    default: p4_check_declaration(checker, node);
    }
}

static bool may_switch_complete(p4_program *program, const p4_node *node)
{
    const p4_node *last = node->cases->count ? node->cases->items[node->cases->count - 1] : NULL;
    if (!last || !last->body)
        return true;
    P4_EACH (item, node->cases)
        if (item->body && p4_may_complete(program, item->body))
            return true;
    if (last->label->kind == P4_NODE_DONT_CARE)
        return false;
    /* The labels differ, so as many as the enum has members cover it. */
    const p4_type *type = node->subject->type;
    return type->kind != P4_TYPE_ENUM || node->cases->count < type->declaration->members->count;
}

bool p4_may_complete(p4_program *program, const p4_node *statement)
{
    switch (statement->kind) {
    case P4_NODE_RETURN: return false;
    case P4_NODE_SWITCH: return may_switch_complete(program, statement);
    case P4_NODE_BLOCK:
        P4_EACH (item, statement)
            if (!p4_may_complete(program, item))
                return false;
        return true;
    case P4_NODE_IF: {
        bool may_then = p4_may_complete(program, statement->then);
        bool may_else = !statement->otherwise || p4_may_complete(program, statement->otherwise);
        const p4_value *condition =
            may_then == may_else ? NULL : p4_evaluate(program, statement->condition);
        return condition ? (p4_is_zero(condition) ? may_else : may_then) : may_then || may_else;
    }
    default: return true;
    }
}
