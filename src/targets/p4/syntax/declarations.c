/* The grammar of declarations, and of the whole program. */
#include "targets/p4/syntax/parse.h"

#include "targets/p4/syntax/parser.h"

static p4_node *parse_function_or_instance(p4_parser *parser, p4_node *annotations);

/* A declaration whose type has been read. */
static p4_node *begin_typed(p4_parser *parser, p4_node_kind kind, p4_node *annotations,
                            p4_node *type)
{
    return p4_annotate(p4_begin_with(parser, kind, type), annotations);
}

/* A declaration that starts with a keyword and its name. */
static p4_node *begin_named(p4_parser *parser, p4_node_kind kind, p4_node *annotations)
{
    p4_node *node = p4_begin_annotated(parser, kind, annotations);
    node->op = p4_take(parser);
    p4_take_name(parser, node);
    return node;
}

static p4_node *finish_with_semicolon(p4_parser *parser, p4_node *node)
{
    p4_expect(parser, P4_SEMICOLON);
    return p4_finish(parser, node);
}

/* All that follows the type of a constant, a variable or a parameter. */
static p4_node *parse_declarator(p4_parser *parser, p4_node *node)
{
    p4_take_name(parser, node);
    node->extent = p4_parse_extent(parser);
    if (node->kind == P4_NODE_CONSTANT || p4_peek(parser) == P4_ASSIGN) {
        p4_expect(parser, P4_ASSIGN);
        node->value = p4_parse_expression(parser);
    }
    p4_declare(parser, node);
    return p4_finish(parser, node);
}

p4_node *p4_parse_variable(p4_parser *parser, p4_node *annotations, p4_node *type)
{
    return parse_declarator(parser, begin_typed(parser, P4_NODE_VARIABLE, annotations, type));
}

static p4_node *parse_constant(p4_parser *parser, p4_node *annotations)
{
    p4_node *node = p4_begin_annotated(parser, P4_NODE_CONSTANT, annotations);
    parser->next++;
    node->type_ref = p4_parse_type(parser);
    return finish_with_semicolon(parser, parse_declarator(parser, node));
}

/* As in p4c, a parameter that is named like a type does not hide it from the other parameters. */
static void resolve_past_parameters(p4_node *type)
{
    if (type->kind == P4_NODE_NAMED_TYPE && p4_has_kind(type->declaration, P4_NODE_PARAMETER) &&
        p4_declares_type(type->declaration->shadowed))
        type->declaration = type->declaration->shadowed;
    for (uint32_t i = 0; i < p4_child_count(type); i++)
        if (p4_child(type, i))
            resolve_past_parameters(p4_child(type, i));
}

static p4_node *parse_parameter(p4_parser *parser)
{
    p4_node *node = p4_begin_annotated(parser, P4_NODE_PARAMETER, p4_parse_annotations(parser));
    p4_token_kind kind = p4_peek(parser);
    if (kind == P4_IN || kind == P4_OUT || kind == P4_INOUT)
        node->op = p4_take(parser);
    node->type_ref = p4_parse_type(parser);
    resolve_past_parameters(node->type_ref);
    return parse_declarator(parser, node);
}

static p4_node *parse_parameters(p4_parser *parser)
{
    return p4_parse_separated(parser, P4_LEFT_PAREN, P4_RIGHT_PAREN, parse_parameter);
}

/* A return type comes before the type parameters that it may use. */
static void resolve_again(p4_node *type)
{
    if (type->kind == P4_NODE_NAMED_TYPE && !(type->flags & P4_IS_ABSOLUTE))
        type->declaration = type->name->binding;
    for (uint32_t i = 0; i < p4_child_count(type); i++)
        if (p4_child(type, i))
            resolve_again(p4_child(type, i));
}

/* All that follows the return type. The caller declares it. */
static p4_node *parse_signature_and_body(p4_parser *parser, p4_node *node, bool has_body)
{
    p4_take_name(parser, node);
    p4_open_scope(parser);
    node->type_parameters = node->type_ref ? p4_parse_type_parameters(parser) : NULL;
    if (node->type_parameters)
        resolve_again(node->type_ref);
    node->parameters = parse_parameters(parser);
    if (has_body)
        node->body = p4_parse_block(parser, p4_parse_annotations(parser));
    else
        p4_expect(parser, P4_SEMICOLON);
    p4_close_scope(parser);
    return p4_finish(parser, node);
}

static p4_node *parse_initializer_member(p4_parser *parser)
{
    return parse_function_or_instance(parser, p4_parse_annotations(parser));
}

static p4_node *parse_instance(p4_parser *parser, p4_node *annotations, p4_node *type)
{
    p4_node *node = begin_typed(parser, P4_NODE_INSTANCE, annotations, type);
    node->arguments = p4_parse_arguments(parser);
    p4_take_name(parser, node);
    node->extent = p4_parse_extent(parser);
    p4_declare(parser, node);
    if (p4_accept(parser, P4_ASSIGN)) {
        p4_descend(parser);
        p4_open_scope(parser);
        node->members = p4_parse_braced(parser, P4_NODE_LIST, parse_initializer_member);
        p4_close_scope(parser);
        p4_ascend(parser);
    }
    return finish_with_semicolon(parser, node);
}

static p4_node *parse_function_or_instance(p4_parser *parser, p4_node *annotations)
{
    p4_node *type = p4_parse_type(parser);
    if (p4_peek(parser) == P4_LEFT_PAREN)
        return parse_instance(parser, annotations, type);
    p4_token_kind after_name = p4_peek_ahead(parser, 1);
    if (p4_is_name(p4_peek(parser)) && (after_name == P4_SEMICOLON || after_name == P4_ASSIGN)) {
        p4_node *variable = p4_parse_local(parser, annotations, type);
        p4_error(parser->program, variable,
                 "a variable must be inside a parser, a control or a function");
        return variable;
    }
    p4_node *function = begin_typed(parser, P4_NODE_FUNCTION, annotations, type);
    p4_declare(parser, parse_signature_and_body(parser, function, true));
    return function;
}

p4_node *p4_parse_local(p4_parser *parser, p4_node *annotations, p4_node *type)
{
    if (!type && p4_peek(parser) == P4_CONST)
        return parse_constant(parser, annotations);
    if (!type)
        type = p4_parse_type(parser);
    if (p4_peek(parser) == P4_LEFT_PAREN)
        return parse_instance(parser, annotations, type);
    return finish_with_semicolon(parser, p4_parse_variable(parser, annotations, type));
}

static p4_node *parse_action(p4_parser *parser, p4_node *annotations)
{
    p4_node *node = begin_named(parser, P4_NODE_ACTION, annotations);
    p4_open_scope(parser);
    node->parameters = parse_parameters(parser);
    P4_EACH (parameter, node->parameters)
        parameter->flags |= parameter->op ? 0 : P4_IS_ACTION_DATA;
    node->body = p4_parse_block(parser, p4_parse_annotations(parser));
    p4_close_scope(parser);
    p4_declare(parser, node);
    return p4_finish(parser, node);
}

/* An extern, a struct, a header or a union. */
static p4_node *parse_type_with_members(p4_parser *parser, p4_node_kind kind, p4_node *annotations,
                                        p4_item_parser *parse_member)
{
    p4_node *node = begin_named(parser, kind, annotations);
    p4_declare(parser, node);
    p4_open_scope(parser);
    node->type_parameters = p4_parse_type_parameters(parser);
    node->members = p4_parse_braced(parser, P4_NODE_LIST, parse_member);
    p4_close_scope(parser);
    return p4_finish(parser, node);
}

static p4_node *parse_method(p4_parser *parser)
{
    p4_node *node = p4_begin_annotated(parser, P4_NODE_FUNCTION, p4_parse_annotations(parser));
    if (p4_accept(parser, P4_ABSTRACT))
        node->flags |= P4_IS_ABSTRACT;
    if (node->flags & P4_IS_ABSTRACT || p4_peek_ahead(parser, 1) != P4_LEFT_PAREN)
        node->type_ref = p4_parse_type(parser);
    return parse_signature_and_body(parser, node, false);
}

/* Whether `extern` is followed by a name, perhaps type parameters, and a brace. */
static bool is_extern_type_next(const p4_parser *parser)
{
    uint32_t distance = 2;
    if (p4_peek_ahead(parser, distance) == P4_LESS) {
        do
            distance += 2;
        while (p4_peek_ahead(parser, distance) == P4_COMMA);
        distance++;
    }
    p4_token_kind after = p4_peek_ahead(parser, distance);
    return after == P4_LEFT_BRACE || after == P4_SEMICOLON;
}

static p4_node *parse_extern(p4_parser *parser, p4_node *annotations)
{
    if (is_extern_type_next(parser))
        return parse_type_with_members(parser, P4_NODE_EXTERN, annotations, parse_method);
    p4_node *function = p4_begin_annotated(parser, P4_NODE_FUNCTION, annotations);
    parser->next++;
    function->type_ref = p4_parse_type(parser);
    p4_declare(parser, parse_signature_and_body(parser, function, false));
    return function;
}

static p4_node *parse_field(p4_parser *parser)
{
    p4_node *field = p4_begin_annotated(parser, P4_NODE_FIELD, p4_parse_annotations(parser));
    field->type_ref = p4_parse_type(parser);
    p4_take_name(parser, field);
    field->extent = p4_parse_extent(parser);
    return finish_with_semicolon(parser, field);
}

static p4_node *parse_struct(p4_parser *parser, p4_node *annotations)
{
    return parse_type_with_members(parser, P4_NODE_STRUCT, annotations, parse_field);
}

static p4_node *parse_enumerator(p4_parser *parser)
{
    p4_node *node = p4_begin_annotated(parser, P4_NODE_ENUMERATOR, p4_parse_annotations(parser));
    p4_take_name(parser, node);
    return p4_finish(parser, node);
}

/* The values that follow it can use its name. */
static p4_node *parse_valued_enumerator(p4_parser *parser)
{
    p4_node *node = parse_enumerator(parser);
    p4_expect(parser, P4_ASSIGN);
    node->value = p4_parse_expression(parser);
    p4_declare(parser, node);
    return p4_finish(parser, node);
}

static p4_node *parse_enumerators(p4_parser *parser, p4_item_parser *parse_item)
{
    if (p4_peek(parser) == P4_LEFT_BRACE && p4_peek_ahead(parser, 1) == P4_RIGHT_BRACE) {
        parser->next++;
        p4_expected(parser, "a name");
    }
    return p4_parse_separated(parser, P4_LEFT_BRACE, P4_RIGHT_BRACE, parse_item);
}

static p4_node *parse_enum(p4_parser *parser, p4_node *annotations)
{
    p4_node *node = p4_begin_annotated(parser, P4_NODE_ENUM, annotations);
    parser->next++;
    if (p4_peek_ahead(parser, 1) != P4_LEFT_BRACE)
        node->type_ref = p4_parse_type(parser);
    p4_take_name(parser, node);
    p4_declare(parser, node);
    p4_open_scope(parser);
    node->members =
        parse_enumerators(parser, node->type_ref ? parse_valued_enumerator : parse_enumerator);
    p4_close_scope(parser);
    return p4_finish(parser, node);
}

static p4_node *parse_errors_or_match_kinds(p4_parser *parser, p4_node_kind kind)
{
    p4_node *node = p4_begin(parser, kind);
    parser->next++;
    node->members = parse_enumerators(parser, parse_enumerator);
    if (kind == P4_NODE_MATCH_KINDS)
        P4_EACH (member, node->members)
            p4_declare(parser, member);
    return p4_finish(parser, node);
}

static p4_node *parse_typedef(p4_parser *parser, p4_node *annotations)
{
    p4_node *node = p4_begin_annotated(parser, P4_NODE_TYPEDEF, annotations);
    node->op = p4_take(parser);
    p4_node *inner_annotations = node->op == P4_TYPEDEF ? p4_parse_annotations(parser) : NULL;
    p4_token_kind kind = node->op == P4_TYPEDEF ? p4_peek(parser) : P4_END;
    if (kind == P4_STRUCT || kind == P4_HEADER || kind == P4_HEADER_UNION)
        node->type_ref = parse_struct(parser, inner_annotations);
    else if (kind == P4_ENUM)
        node->type_ref = parse_enum(parser, inner_annotations);
    else
        node->type_ref = p4_parse_type(parser);
    p4_take_name(parser, node);
    p4_declare(parser, node);
    return finish_with_semicolon(parser, node);
}

static p4_node *parse_value_set(p4_parser *parser, p4_node *annotations)
{
    p4_node *node = p4_begin_annotated(parser, P4_NODE_VALUE_SET, annotations);
    parser->next++;
    p4_expect(parser, P4_LESS);
    node->type_ref = p4_parse_type(parser);
    p4_expect(parser, P4_GREATER);
    p4_expect(parser, P4_LEFT_PAREN);
    node->extent = p4_parse_expression(parser);
    p4_expect(parser, P4_RIGHT_PAREN);
    p4_take_name(parser, node);
    p4_declare(parser, node);
    return finish_with_semicolon(parser, node);
}

static p4_node *parse_state(p4_parser *parser, p4_node *annotations)
{
    p4_node *state = begin_named(parser, P4_NODE_STATE, annotations);
    state->body = p4_parse_block(parser, NULL);
    return p4_finish(parser, state);
}

static p4_node *parse_parser_member(p4_parser *parser)
{
    p4_node *annotations = p4_parse_annotations(parser);
    switch (p4_peek(parser)) {
    case P4_STATE: return parse_state(parser, annotations);
    case P4_VALUE_SET: return parse_value_set(parser, annotations);
    default: return p4_parse_local(parser, annotations, NULL);
    }
}

static p4_node *parse_control_member(p4_parser *parser)
{
    p4_node *annotations = p4_parse_annotations(parser);
    switch (p4_peek(parser)) {
    case P4_ACTION: return parse_action(parser, annotations);
    case P4_TABLE: return p4_parse_table(parser, annotations);
    default: return p4_parse_local(parser, annotations, NULL);
    }
}

static void parse_control_body(p4_parser *parser, p4_node *node)
{
    node->members = p4_begin(parser, P4_NODE_LIST);
    uint32_t start = parser->pending.count;
    p4_expect(parser, P4_LEFT_BRACE);
    p4_parse_items(parser, P4_APPLY, parse_control_member);
    p4_finish_list(parser, node->members, start);
    p4_expect(parser, P4_APPLY);
    node->body = p4_parse_block(parser, p4_parse_annotations(parser));
    p4_expect(parser, P4_RIGHT_BRACE);
}

/* A parser, a control or a package. */
static p4_node *parse_component(p4_parser *parser, p4_node_kind kind, p4_node *annotations)
{
    p4_node *node = begin_named(parser, kind, annotations);
    p4_declare(parser, node);
    p4_open_scope(parser);
    node->type_parameters = p4_parse_type_parameters(parser);
    node->parameters = parse_parameters(parser);
    if (kind == P4_NODE_PACKAGE || p4_peek(parser) == P4_SEMICOLON) {
        p4_expect(parser, P4_SEMICOLON);
    } else {
        if (p4_peek(parser) == P4_LEFT_PAREN)
            node->constructor_parameters = parse_parameters(parser);
        P4_EACH (parameter, node->constructor_parameters)
            parameter->flags |= P4_IS_OF_CONSTRUCTOR;
        p4_open_scope(parser);
        if (kind == P4_NODE_PARSER)
            node->members = p4_parse_braced(parser, P4_NODE_LIST, parse_parser_member);
        else
            parse_control_body(parser, node);
        p4_close_scope(parser);
    }
    p4_close_scope(parser);
    return p4_finish(parser, node);
}

static p4_node *parse_declaration(p4_parser *parser)
{
    p4_node *annotations = p4_parse_annotations(parser);
    p4_token_kind kind = p4_peek(parser);
    bool opens_list = !annotations && p4_peek_ahead(parser, 1) == P4_LEFT_BRACE;
    if (opens_list && (kind == P4_ERROR || kind == P4_MATCH_KIND))
        return parse_errors_or_match_kinds(parser,
                                           kind == P4_ERROR ? P4_NODE_ERRORS : P4_NODE_MATCH_KINDS);
    if (kind == P4_SEMICOLON && !annotations)
        return finish_with_semicolon(parser, p4_begin(parser, P4_NODE_EMPTY));
    switch (kind) {
    case P4_CONST: return parse_constant(parser, annotations);
    case P4_EXTERN: return parse_extern(parser, annotations);
    case P4_ACTION: return parse_action(parser, annotations);
    case P4_PARSER: return parse_component(parser, P4_NODE_PARSER, annotations);
    case P4_CONTROL: return parse_component(parser, P4_NODE_CONTROL, annotations);
    case P4_PACKAGE: return parse_component(parser, P4_NODE_PACKAGE, annotations);
    case P4_STRUCT:
    case P4_HEADER:
    case P4_HEADER_UNION: return parse_struct(parser, annotations);
    case P4_ENUM: return parse_enum(parser, annotations);
    case P4_TYPEDEF:
    case P4_TYPE: return parse_typedef(parser, annotations);
    case P4_VALUE_SET: return parse_value_set(parser, annotations);
    default: break;
    }
    if (!p4_is_name(kind) && !p4_type_starts_ahead(parser, 0))
        p4_expected(parser, "a declaration");
    return parse_function_or_instance(parser, annotations);
}

void p4_parse(p4_program *program)
{
    p4_parser parser = {
        .program = program, .tokens = program->tokens.items, .end = program->tokens.count - 1};
    program->root = p4_begin(&parser, P4_NODE_LIST);
    p4_parse_items(&parser, P4_END, parse_declaration);
    if (p4_peek(&parser) != P4_END)
        p4_expected(&parser, "a declaration");
    p4_finish_list(&parser, program->root, 0);
    PH_RELEASE(program->context, parser.pending);
    PH_RELEASE(program->context, parser.visible);
    p4_stop_after_errors(program);
}
