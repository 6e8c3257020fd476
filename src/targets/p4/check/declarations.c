/* Declarations of values, clashes of names, and the whole program. */
#include "targets/p4/check/checker.h"

const p4_type *p4_reject(p4_checker *checker, const p4_node *node, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    p4_error_list(checker->program, p4_position(checker->program, node), format, values);
    va_end(values);
    return checker->bad_type;
}

void p4_report_duplicate(p4_checker *checker, const p4_node *node, const p4_node *earlier)
{
    p4_reject(checker, node, "'%s' is declared twice", node->name->text);
    ph_note(checker->program->context, p4_position(checker->program, earlier),
            "the other declaration is here");
}

void p4_declare_member(p4_checker *checker, const p4_node *owner, p4_node *member)
{
    const p4_node *earlier = p4_add_member(checker->program, owner, member);
    if (earlier)
        p4_report_duplicate(checker, member, earlier);
}

void p4_check_name(p4_checker *checker, const p4_node *node)
{
    if (p4_overloaded(node))
        p4_report_duplicate(checker, node, node->shadowed);
    else if (p4_has_kind(node->shadowed, P4_NODE_PARAMETER) && checker->around.is_in_body)
        p4_reject(checker, node, "'%s' hides a parameter", node->name->text);
}

static void check_constant(p4_checker *checker, p4_node *node)
{
    const p4_type *type = p4_resolve_declared_type(checker, node);
    if (p4_is_object(p4_innermost_element(type)) || type->kind == P4_TYPE_VOID)
        type = p4_reject(checker, node, "a constant cannot have type '%s'",
                         p4_type_name(checker, type));
    p4_check_expression(checker, node->value);
    p4_coerce_loosely(checker, &node->value, type);
    p4_require_known(checker, node->value, "the value of a constant");
    node->type = type;
    PH_PUSH(checker->program->context, checker->program->constants, node);
}

static void check_variable(p4_checker *checker, p4_node *node)
{
    const p4_type *type = p4_resolve_declared_type(checker, node);
    bool is_object = p4_is_object(p4_innermost_element(type));
    if (is_object || type->kind == P4_TYPE_INT || type->kind == P4_TYPE_STRING ||
        type->kind == P4_TYPE_VOID || type->kind == P4_TYPE_MATCH_KIND ||
        type->traits & P4_HAS_DONT_CARE)
        type = p4_reject(checker, node, "a variable cannot have type '%s'%s",
                         p4_type_name(checker, type),
                         is_object ? "; an instance needs parentheses after its type" : "");
    if (node->value)
        p4_check_as(checker, &node->value, type);
    node->type = type;
}

/* Says where the code is, if the type cannot be instantiated there. */
static const char *place_unfit_for(const p4_surroundings *around, const p4_type *type)
{
    if (around->is_in_body)
        return "among statements";
    if (!p4_is_object(type) || type->kind == P4_TYPE_EXTERN)
        return NULL;
    if (!around->component)
        return type->kind == P4_TYPE_PACKAGE ? NULL : "at the top level";
    if (around->component->kind == type->declaration->kind)
        return NULL;
    return around->component->kind == P4_NODE_PARSER ? "in a parser" : "in a control";
}

static void check_instance(p4_checker *checker, p4_node *node)
{
    const p4_type *type = p4_check_construction(checker, node);
    const char *place = place_unfit_for(&checker->around, type);
    if (place && !p4_is_bad(type))
        p4_reject(checker, node, "'%s' cannot be instantiated %s", p4_type_name(checker, type),
                  place);
    if (!node->scope && p4_symbol_is(node->name, "main") && type->kind != P4_TYPE_PACKAGE &&
        !p4_is_bad(type))
        p4_reject(checker, node, "'main' must be a package");
    node->type = p4_with_extent(checker, type, &node->extent);
    p4_check_implementations(checker, node);
}

static void check_value_set(p4_checker *checker, p4_node *node)
{
    const p4_type *element = p4_resolve_type(checker, node->type_ref);
    if (!p4_is_matchable(element) && element->kind != P4_TYPE_TUPLE &&
        element->kind != P4_TYPE_STRUCT)
        element = p4_reject(checker, node->type_ref, "a value set cannot hold values of type '%s'",
                            p4_type_name(checker, element));
    p4_check_count(checker, &node->extent, "a value set's size", true);
    node->type =
        p4_intern_type(checker->program, (p4_type){.kind = P4_TYPE_SET, .element = element}, node);
}

static void check_action(p4_checker *checker, p4_node *node)
{
    if (!node->scope && p4_symbol_is(node->name, "NoAction") && node->parameters->count)
        p4_reject(checker, node, "'NoAction' is every table's default, so it has no parameters");
    p4_check_function(checker, node);
}

void p4_check_declaration(p4_checker *checker, p4_node *node)
{
    if (node->kind != P4_NODE_FUNCTION && node->kind != P4_NODE_PACKAGE)
        p4_check_name(checker, node);
    p4_check_annotations(checker, node);
    switch (node->kind) {
    case P4_NODE_CONSTANT: check_constant(checker, node); break;
    case P4_NODE_VARIABLE: check_variable(checker, node); break;
    case P4_NODE_INSTANCE: check_instance(checker, node); break;
    case P4_NODE_VALUE_SET: check_value_set(checker, node); break;
    case P4_NODE_TABLE: p4_check_table(checker, node); break;
    case P4_NODE_ACTION: check_action(checker, node); break;
    case P4_NODE_FUNCTION:
        p4_check_function(checker, node);
        p4_check_overloads(checker, node);
        break;
    case P4_NODE_PACKAGE:
        p4_check_type_declaration(checker, node);
        p4_check_overloads(checker, node);
        break;
    default: p4_check_type_declaration(checker, node);
    }
}

static void check_errors_or_match_kinds(p4_checker *checker, const p4_node *node)
{
    bool are_errors = node->kind == P4_NODE_ERRORS;
    P4_EACH (member, node->members) {
        member->type =
            p4_simple_type(checker->program, are_errors ? P4_TYPE_ERROR : P4_TYPE_MATCH_KIND);
        if (are_errors)
            p4_declare_member(checker, NULL, member);
        else
            p4_check_name(checker, member);
    }
}

void p4_check(p4_program *program)
{
    p4_checker checker = {.program = program,
                          .bad_type = p4_simple_type(program, P4_TYPE_BAD),
                          .bool_type = p4_simple_type(program, P4_TYPE_BOOL),
                          .int_type = p4_simple_type(program, P4_TYPE_INT),
                          .void_type = p4_simple_type(program, P4_TYPE_VOID),
                          .dont_care_type = p4_simple_type(program, P4_TYPE_DONT_CARE)};
    P4_EACH (node, program->root) {
        if (p4_is_declaration(node))
            p4_check_declaration(&checker, node);
        else if (node->kind != P4_NODE_EMPTY)
            check_errors_or_match_kinds(&checker, node);
    }
    p4_stop_after_errors(program);
}
