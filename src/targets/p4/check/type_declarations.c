/* Declarations of types, with the bodies of parsers and controls. */
#include "targets/p4/check/checker.h"

const p4_type *p4_own_type(p4_checker *checker, const p4_node *node, p4_type_kind kind)
{
    uint32_t count = p4_length(node->type_parameters);
    const p4_type **variables = PH_RAW_ARRAY(&checker->program->arena, const p4_type *, count);
    for (uint32_t i = 0; i < count; i++)
        variables[i] = node->type_parameters->items[i]->type;
    p4_type model = {
        .kind = (uint8_t)kind, .declaration = node, .arguments = variables, .count = count};
    return p4_intern_type(checker->program, model, node);
}

static const p4_type *made_from(p4_checker *checker, const p4_node *node, p4_type_kind kind,
                                const p4_type *element)
{
    p4_type model = {.kind = (uint8_t)kind, .declaration = node, .element = element};
    return p4_intern_type(checker->program, model, node);
}

static const p4_type *check_typedef(p4_checker *checker, p4_node *node)
{
    if (p4_is_declaration(node->type_ref)) {
        p4_check_declaration(checker, node->type_ref);
        return node->type_ref->type;
    }
    const p4_type *type = p4_resolve_type(checker, node->type_ref);
    if (p4_is_bad(type))
        return type;
    if (node->op == P4_TYPEDEF)
        return type->kind != P4_TYPE_VOID
                   ? type
                   : p4_reject(checker, node, "a typedef cannot name 'void'");
    if (type->kind != P4_TYPE_BITS && type->kind != P4_TYPE_BOOL && type->kind != P4_TYPE_NEW)
        return p4_reject(checker, node->type_ref,
                         "'type' needs bit<>, int<>, bool or another 'type', not '%s'",
                         p4_type_name(checker, type));
    return made_from(checker, node, P4_TYPE_NEW, type);
}

static const p4_type *check_struct(p4_checker *checker, p4_node *node)
{
    p4_type container = {.kind = node->op == P4_HEADER   ? P4_TYPE_HEADER
                                 : node->op == P4_STRUCT ? P4_TYPE_STRUCT
                                                         : P4_TYPE_UNION};
    p4_check_signature(checker, node);
    checker->around.fields_owner = node;
    for (uint32_t i = 0; i < node->members->count; i++) {
        p4_node *field = node->members->items[i];
        field->ordinal = i;
        field->type = p4_resolve_declared_type(checker, field);
        if (!p4_may_contain(&container, field->type) || field->type->traits & P4_HAS_DONT_CARE)
            field->type = p4_reject(checker, field, "a field of a %s cannot have type '%s'",
                                    p4_spelling(node->op), p4_type_name(checker, field->type));
        p4_check_annotations(checker, field);
        p4_declare_member(checker, node, field);
    }
    checker->around.fields_owner = NULL;
    return p4_own_type(checker, node, container.kind);
}

static void check_enumerator_value(p4_checker *checker, p4_node *member, const p4_type *base)
{
    p4_check_as(checker, &member->value, base);
    p4_node *written = p4_bare(member->value);
    const p4_value *value = p4_require_value(checker, written, "the value of an enum's member");
    if (value && written->type->kind == P4_TYPE_INT && !p4_is_bad(base) && !p4_fits(value, base))
        p4_reject(checker, written, "this value does not fit in '%s'", p4_type_name(checker, base));
    PH_PUSH(checker->program->context, checker->program->constants, member);
}

static const p4_type *check_enum(p4_checker *checker, p4_node *node)
{
    const p4_type *base = node->type_ref ? p4_resolve_type(checker, node->type_ref) : NULL;
    if (base && base->kind != P4_TYPE_BITS && !p4_is_bad(base))
        base = p4_reject(checker, node->type_ref, "an enum's type must be bit<> or int<>, not '%s'",
                         p4_type_name(checker, base));
    node->type = made_from(checker, node, P4_TYPE_ENUM, base);
    P4_EACH (member, node->members) {
        if (base)
            check_enumerator_value(checker, member, base);
        member->type = node->type;
        p4_declare_member(checker, node, member);
    }
    return node->type;
}

static const p4_type *check_extern(p4_checker *checker, p4_node *node)
{
    p4_check_signature(checker, node);
    node->type = p4_own_type(checker, node, P4_TYPE_EXTERN);
    P4_EACH (method, node->members) {
        if (method->name == node->name && method->type_ref)
            p4_reject(checker, method, "a constructor cannot have a return type");
        else if (method->name != node->name && !method->type_ref)
            p4_reject(checker, method, "the method '%s' needs a return type", method->name->text);
        p4_check_annotations(checker, method);
        p4_check_function(checker, method);
        method->shadowed = p4_add_member(checker->program, node, method);
        p4_check_overloads(checker, method);
    }
    return node->type;
}

static void check_state(p4_checker *checker, const p4_node *state)
{
    p4_check_annotations(checker, state);
    for (uint32_t i = 0; i < state->body->count; i++) {
        p4_node *statement = state->body->items[i];
        if (statement->kind == P4_NODE_TRANSITION && i + 1 == state->body->count)
            p4_check_transition(checker, statement);
        else
            p4_check_statement(checker, statement);
    }
}

static void check_parser_body(p4_checker *checker, const p4_node *node)
{
    P4_EACH (member, node->members) {
        if (member->kind != P4_NODE_STATE)
            continue;
        if (p4_is_final_state(member->name))
            p4_reject(checker, member, "the state '%s' is built in", member->name->text);
        p4_declare_member(checker, node, member);
    }
    if (!p4_find_member(checker->program, node, p4_identifier(checker->program, "start")))
        p4_reject(checker, node, "the parser '%s' has no state 'start'", node->name->text);
    P4_EACH (member, node->members) {
        if (member->kind == P4_NODE_STATE) {
            checker->around.is_in_body = true;
            check_state(checker, member);
            continue;
        }
        const p4_node *state = p4_find_member(checker->program, node, member->name);
        if (checker->around.is_in_body)
            p4_reject(checker, member, "a parser's declarations must come before its states");
        else if (state)
            p4_report_duplicate(checker, state, member);
        p4_check_declaration(checker, member);
    }
}

static const p4_type *check_component(p4_checker *checker, p4_node *node)
{
    p4_check_signature(checker, node);
    checker->around.component = node;
    if (node->kind == P4_NODE_PARSER && node->members) {
        check_parser_body(checker, node);
    } else if (node->members) {
        P4_EACH (member, node->members)
            p4_check_declaration(checker, member);
        checker->around.is_in_body = true;
        p4_check_statement(checker, node->body);
    }
    checker->around = (p4_surroundings){0};
    return p4_own_type(checker, node,
                       node->kind == P4_NODE_PARSER    ? P4_TYPE_PARSER
                       : node->kind == P4_NODE_CONTROL ? P4_TYPE_CONTROL
                                                       : P4_TYPE_PACKAGE);
}

void p4_check_type_declaration(p4_checker *checker, p4_node *node)
{
    switch (node->kind) {
    case P4_NODE_TYPEDEF: node->type = check_typedef(checker, node); break;
    case P4_NODE_STRUCT: node->type = check_struct(checker, node); break;
    case P4_NODE_ENUM: node->type = check_enum(checker, node); break;
    case P4_NODE_EXTERN: node->type = check_extern(checker, node); break;
    default: node->type = check_component(checker, node);
    }
}
