/* The grammar of types. */
#include "targets/p4/syntax/parser.h"

uint32_t p4_type_starts_ahead(const p4_parser *parser, uint32_t distance)
{
    const p4_token *token = p4_token_ahead(parser, distance);
    switch (token->kind) {
    case P4_BIT:
    case P4_BOOL:
    case P4_ERROR:
    case P4_INT:
    case P4_MATCH_KIND:
    case P4_STRING:
    case P4_TUPLE:
    case P4_VARBIT:
    case P4_VOID: return 1;
    case P4_LIST: return !token->symbol->binding && p4_peek_ahead(parser, distance + 1) == P4_LESS;
    case P4_DOT: return p4_declares_type(p4_token_ahead(parser, distance + 1)->symbol->global) * 2;
    case P4_IDENTIFIER: return p4_declares_type(token->symbol->binding);
    default: return 0;
    }
}

static p4_node *parse_type_argument(p4_parser *parser)
{
    if (p4_peek(parser) != P4_UNDERSCORE)
        return p4_parse_type(parser);
    p4_node *type = p4_begin(parser, P4_NODE_BASE_TYPE);
    type->op = p4_take(parser);
    return p4_finish(parser, type);
}

p4_node *p4_parse_type_arguments(p4_parser *parser)
{
    return p4_parse_separated(parser, P4_LESS, P4_GREATER, parse_type_argument);
}

static p4_node *parse_type_parameter(p4_parser *parser)
{
    p4_node *parameter = p4_begin(parser, P4_NODE_TYPE_PARAMETER);
    p4_take_name(parser, parameter);
    p4_declare(parser, parameter);
    return p4_finish(parser, parameter);
}

p4_node *p4_parse_type_parameters(p4_parser *parser)
{
    if (p4_peek(parser) != P4_LESS)
        return NULL;
    if (p4_peek_ahead(parser, 1) == P4_GREATER) {
        parser->next++;
        p4_expected(parser, "a type parameter");
    }
    return p4_parse_separated(parser, P4_LESS, P4_GREATER, parse_type_parameter);
}

p4_node *p4_parse_extent(p4_parser *parser)
{
    if (!p4_accept(parser, P4_LEFT_BRACKET))
        return NULL;
    p4_node *extent = p4_parse_expression(parser);
    p4_expect(parser, P4_RIGHT_BRACKET);
    return extent;
}

static p4_node *parse_base_type(p4_parser *parser)
{
    p4_node *type = p4_begin(parser, P4_NODE_BASE_TYPE);
    type->op = p4_take(parser);
    bool may_have_width = type->op == P4_BIT || type->op == P4_INT;
    if (type->op == P4_VARBIT || (may_have_width && p4_peek(parser) == P4_LESS)) {
        p4_expect(parser, P4_LESS);
        type->width = p4_parse_width(parser);
        p4_expect(parser, P4_GREATER);
    }
    return type;
}

static p4_node *parse_element_type(p4_parser *parser)
{
    p4_token_kind kind = p4_peek(parser);
    if (kind == P4_TUPLE || kind == P4_LIST) {
        p4_node *type = p4_begin(parser, P4_NODE_BUILT_TYPE);
        type->op = p4_take(parser);
        type->type_arguments = p4_parse_type_arguments(parser);
        return type;
    }
    if (kind != P4_DOT && !p4_is_name(kind)) {
        if (!p4_type_starts_ahead(parser, 0))
            p4_expected(parser, "a type");
        return parse_base_type(parser);
    }
    p4_node *type = p4_begin(parser, P4_NODE_NAMED_TYPE);
    p4_take_reference(parser, type);
    if (p4_peek(parser) == P4_LESS)
        type->type_arguments = p4_parse_type_arguments(parser);
    return type;
}

p4_node *p4_parse_type(p4_parser *parser)
{
    p4_descend(parser);
    p4_node *type = p4_finish(parser, parse_element_type(parser));
    while (p4_peek(parser) == P4_LEFT_BRACKET) {
        type = p4_begin_with(parser, P4_NODE_ARRAY_TYPE, type);
        type->extent = p4_parse_extent(parser);
        p4_finish(parser, type);
    }
    p4_ascend(parser);
    return type;
}
