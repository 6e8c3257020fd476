/* The grammar of expressions, keysets and annotations. */
#include "targets/p4/syntax/parser.h"

static p4_node *parse_prefixed(p4_parser *parser);
static p4_node *continue_expression(p4_parser *parser, p4_node *left);

static p4_node *parse_token(p4_parser *parser, p4_node_kind kind)
{
    p4_node *node = p4_begin(parser, kind);
    node->name = p4_token_ahead(parser, 0)->symbol;
    node->op = p4_take(parser);
    return p4_finish(parser, node);
}

p4_node *p4_parse_name(p4_parser *parser)
{
    p4_node *name = p4_begin(parser, P4_NODE_NAME);
    p4_take_reference(parser, name);
    return p4_finish(parser, name);
}

static bool is_named_value_next(const p4_parser *parser)
{
    return p4_is_name(p4_peek(parser)) && p4_peek_ahead(parser, 1) == P4_ASSIGN;
}

static p4_node *parse_named(p4_parser *parser, p4_item_parser *parse_value)
{
    p4_node *named = p4_begin(parser, P4_NODE_NAMED_VALUE);
    p4_take_name(parser, named);
    p4_expect(parser, P4_ASSIGN);
    named->value = parse_value(parser);
    return p4_finish(parser, named);
}

static p4_node *parse_argument_value(p4_parser *parser)
{
    return p4_peek(parser) == P4_UNDERSCORE ? parse_token(parser, P4_NODE_DONT_CARE)
                                            : p4_parse_expression(parser);
}

static p4_node *parse_argument(p4_parser *parser)
{
    return is_named_value_next(parser) ? parse_named(parser, parse_argument_value)
                                       : parse_argument_value(parser);
}

p4_node *p4_parse_arguments(p4_parser *parser)
{
    return p4_parse_separated(parser, P4_LEFT_PAREN, P4_RIGHT_PAREN, parse_argument);
}

static p4_node *parse_field_value(p4_parser *parser)
{
    return p4_peek(parser) == P4_DOTS ? parse_token(parser, P4_NODE_DEFAULT)
                                      : parse_named(parser, p4_parse_expression);
}

/* Either all the items have names, or none has. */
static p4_node *parse_values(p4_parser *parser, p4_token_kind open, p4_token_kind close)
{
    bool is_record = p4_is_name(p4_peek_ahead(parser, 1)) && p4_peek_ahead(parser, 2) == P4_ASSIGN;
    p4_node *list = p4_parse_separated(parser, open, close,
                                       is_record ? parse_field_value : p4_parse_expression);
    list->kind = is_record ? P4_NODE_RECORD : P4_NODE_SEQUENCE;
    return list;
}

/* A type is an operand only for a constructor, or for one of its members. */
static p4_node *continue_after_type(p4_parser *parser, p4_node *type)
{
    if (p4_peek(parser) == P4_DOT && (type->kind == P4_NODE_NAMED_TYPE || type->op == P4_ERROR))
        return type;
    if (type->kind != P4_NODE_NAMED_TYPE || p4_peek(parser) != P4_LEFT_PAREN) {
        if (!parser->is_lost)
            p4_error(parser->program, type, "expected an expression, but found a type");
        parser->is_lost = true;
    }
    p4_node *construction = p4_begin_with(parser, P4_NODE_CONSTRUCTION, type);
    construction->at = type->at;
    construction->arguments = p4_parse_arguments(parser);
    return p4_finish(parser, construction);
}

static p4_node *parse_primary(p4_parser *parser)
{
    switch (p4_peek(parser)) {
    case P4_NUMBER:
    case P4_QUOTED:
    case P4_TRUE:
    case P4_FALSE: return parse_token(parser, P4_NODE_LITERAL);
    case P4_THIS: return parse_token(parser, P4_NODE_THIS);
    case P4_DOTS: return parse_token(parser, P4_NODE_DEFAULT);
    case P4_INVALID: return parse_token(parser, P4_NODE_INVALID);
    case P4_LEFT_BRACE: return parse_values(parser, P4_LEFT_BRACE, P4_RIGHT_BRACE);
    default: break;
    }
    if (p4_type_starts_ahead(parser, 0))
        return continue_after_type(parser, p4_parse_type(parser));
    if (p4_peek(parser) != P4_DOT && !p4_is_name(p4_peek(parser)))
        p4_expected(parser, "an expression");
    return p4_parse_name(parser);
}

static p4_node *parse_subscript(p4_parser *parser, p4_node *operand)
{
    p4_node *node = p4_begin_with(parser, P4_NODE_INDEX, operand);
    parser->next++;
    node->index = p4_parse_expression(parser);
    if (p4_peek(parser) == P4_PLUS || p4_peek(parser) == P4_COLON) {
        node->kind = p4_accept(parser, P4_PLUS) ? P4_NODE_SIZED_SLICE : P4_NODE_SLICE;
        p4_expect(parser, P4_COLON);
        node->low = p4_parse_expression(parser);
    }
    p4_expect(parser, P4_RIGHT_BRACKET);
    return node;
}

/* Whether the `<` that comes next opens type arguments, rather than compares. */
static bool are_type_arguments_next(const p4_parser *parser)
{
    uint32_t length = p4_type_starts_ahead(parser, 1);
    return p4_peek_ahead(parser, 1) == P4_UNDERSCORE ||
           (length && p4_peek_ahead(parser, 1 + length) != P4_DOT);
}

static p4_node *parse_call(p4_parser *parser, p4_node *callee)
{
    p4_node *call = p4_begin_with(parser, P4_NODE_CALL, callee);
    call->at = callee->at;
    if (p4_peek(parser) == P4_LESS)
        call->type_arguments = p4_parse_type_arguments(parser);
    call->arguments = p4_parse_arguments(parser);
    return call;
}

static p4_node *parse_suffixes(p4_parser *parser, p4_node *node)
{
    for (;; p4_finish(parser, node)) {
        p4_token_kind kind = p4_peek(parser);
        if (kind == P4_DOT) {
            node = p4_begin_with(parser, P4_NODE_MEMBER, node);
            parser->next++;
            p4_take_name(parser, node);
        } else if (kind == P4_LEFT_BRACKET) {
            node = parse_subscript(parser, node);
        } else if (kind == P4_LEFT_PAREN || (kind == P4_LESS && are_type_arguments_next(parser))) {
            node = parse_call(parser, node);
        } else {
            return node;
        }
    }
}

/* A cast, or an expression in parentheses with its suffixes. */
static p4_node *parse_parenthesized(p4_parser *parser)
{
    p4_node *node = p4_begin(parser, P4_NODE_PARENS);
    parser->next++;
    p4_node *type = p4_type_starts_ahead(parser, 0) ? p4_parse_type(parser) : NULL;
    if (type && p4_accept(parser, P4_RIGHT_PAREN)) {
        node->kind = P4_NODE_CAST;
        node->type_ref = type;
        node->value = parse_prefixed(parser);
        return p4_finish(parser, node);
    }
    bool was_in_width = parser->is_in_width;
    parser->is_in_width = false;
    node->operand =
        continue_expression(parser, type ? p4_parse_operand(parser, type) : parse_prefixed(parser));
    parser->is_in_width = was_in_width;
    p4_expect(parser, P4_RIGHT_PAREN);
    return parse_suffixes(parser, p4_finish(parser, node));
}

p4_node *p4_parse_operand(p4_parser *parser, p4_node *type)
{
    if (!type && p4_peek(parser) == P4_LEFT_PAREN)
        return parse_parenthesized(parser);
    return parse_suffixes(parser, type ? continue_after_type(parser, type) : parse_primary(parser));
}

static p4_node *parse_prefixed(p4_parser *parser)
{
    p4_descend(parser);
    p4_token_kind kind = p4_peek(parser);
    p4_node *node;
    if (kind == P4_NOT || kind == P4_COMPLEMENT || kind == P4_MINUS || kind == P4_PLUS) {
        node = p4_begin(parser, P4_NODE_UNARY);
        node->op = p4_take(parser);
        node->operand = parse_prefixed(parser);
        p4_finish(parser, node);
    } else {
        node = p4_parse_operand(parser, NULL);
    }
    p4_ascend(parser);
    return node;
}

static p4_token_kind operator_next(const p4_parser *parser)
{
    const p4_token *second = p4_token_ahead(parser, 1);
    p4_token_kind kind = p4_peek(parser);
    if (kind == P4_PLUS && second->kind == P4_COLON)
        return P4_END;
    if (kind != P4_GREATER)
        return kind;
    if (second->kind == P4_GREATER && !(second->flags & P4_AFTER_SPACE)) {
        /* In tuple<bit<8>>, no operand follows. */
        p4_token_kind third = p4_peek_ahead(parser, 2);
        return parser->is_in_width && third != P4_NUMBER ? P4_END : P4_SHIFT_RIGHT;
    }
    return parser->is_in_width ? P4_END : P4_GREATER;
}

static p4_node *continue_binary(p4_parser *parser, p4_node *left, p4_binding loosest)
{
    for (p4_token_kind op; p4_operator_binding(op = operator_next(parser)) >= loosest;) {
        left = p4_begin_with(parser, P4_NODE_BINARY, left);
        left->op = (uint8_t)op;
        parser->next += op == P4_SHIFT_RIGHT ? 2 : 1;
        p4_descend(parser);
        left->right = continue_binary(parser, parse_prefixed(parser), p4_operator_binding(op) + 1);
        p4_ascend(parser);
        p4_finish(parser, left);
    }
    return left;
}

static p4_node *continue_expression(p4_parser *parser, p4_node *left)
{
    left = continue_binary(parser, left, P4_BINDS_LOGICAL_OR);
    if (p4_peek(parser) != P4_QUESTION)
        return left;
    p4_node *node = p4_begin_with(parser, P4_NODE_CONDITIONAL, left);
    parser->next++;
    p4_descend(parser);
    node->then = p4_parse_expression(parser);
    p4_expect(parser, P4_COLON);
    node->otherwise = continue_expression(parser, parse_prefixed(parser));
    p4_ascend(parser);
    return p4_finish(parser, node);
}

static p4_node *parse_whole(p4_parser *parser, bool is_width)
{
    bool was_in_width = parser->is_in_width;
    parser->is_in_width = is_width;
    p4_node *node = continue_expression(parser, parse_prefixed(parser));
    parser->is_in_width = was_in_width;
    return node;
}

p4_node *p4_parse_expression(p4_parser *parser)
{
    return parse_whole(parser, false);
}

p4_node *p4_parse_width(p4_parser *parser)
{
    return parse_whole(parser, true);
}

static p4_node *continue_set(p4_parser *parser, p4_node *left)
{
    p4_node *set = p4_begin_with(parser, P4_NODE_BINARY, left);
    set->op = p4_take(parser);
    set->right = p4_parse_expression(parser);
    return p4_finish(parser, set);
}

p4_node *p4_parse_range(p4_parser *parser)
{
    p4_node *left = p4_parse_expression(parser);
    return p4_peek(parser) == P4_RANGE ? continue_set(parser, left) : left;
}

static p4_node *parse_simple_keyset(p4_parser *parser)
{
    if (p4_peek(parser) == P4_DEFAULT || p4_peek(parser) == P4_UNDERSCORE)
        return parse_token(parser, P4_NODE_DONT_CARE);
    p4_node *left = p4_parse_expression(parser);
    p4_token_kind kind = p4_peek(parser);
    return kind == P4_RANGE || kind == P4_MASK ? continue_set(parser, left) : left;
}

/* The distance of the token after the `)` that matches the `(` that comes next. */
static uint32_t distance_past_parens(const p4_parser *parser)
{
    uint32_t distance = 0, depth = 0;
    for (p4_token_kind kind; (kind = p4_peek_ahead(parser, distance)) != P4_END;) {
        distance++;
        depth += kind == P4_LEFT_PAREN;
        if (kind == P4_RIGHT_PAREN && --depth == 0)
            break;
    }
    return distance;
}

p4_node *p4_parse_keyset(p4_parser *parser)
{
    if (p4_peek(parser) != P4_LEFT_PAREN || p4_peek_ahead(parser, 1) == P4_RIGHT_PAREN ||
        p4_peek_ahead(parser, distance_past_parens(parser)) != P4_COLON)
        return parse_simple_keyset(parser);
    p4_node *keyset =
        p4_parse_separated(parser, P4_LEFT_PAREN, P4_RIGHT_PAREN, parse_simple_keyset);
    keyset->kind = P4_NODE_KEYSET;
    return keyset;
}

/* The annotations whose bodies p4c reads as expressions, and so as names that must exist. */
static bool has_expression_body(const p4_symbol *name)
{
    return p4_symbol_is(name, "length") || p4_symbol_is(name, "name") ||
           p4_symbol_is(name, "deprecated") || p4_symbol_is(name, "noWarn");
}

static p4_node *parse_annotation(p4_parser *parser)
{
    p4_node *annotation = p4_begin(parser, P4_NODE_ANNOTATION);
    annotation->at = ++parser->next;
    annotation->name = p4_token_ahead(parser, 0)->symbol;
    if (!p4_is_word(p4_peek(parser)))
        p4_expected(parser, "the name of an annotation");
    p4_take(parser);
    if (p4_symbol_is(annotation->name, "pragma")) {
        /* p4c's `@pragma NAME ...` runs to the end of the line. */
        annotation->name = p4_token_ahead(parser, 0)->symbol;
        while (p4_peek(parser) != P4_END && !(p4_token_ahead(parser, 0)->flags & P4_STARTS_LINE))
            parser->next++;
    } else if (p4_peek(parser) == P4_LEFT_BRACKET) {
        annotation->op = P4_LEFT_BRACKET;
        annotation->arguments = parse_values(parser, P4_LEFT_BRACKET, P4_RIGHT_BRACKET);
    } else if (p4_peek(parser) == P4_LEFT_PAREN) {
        annotation->op = P4_LEFT_PAREN;
        if (has_expression_body(annotation->name))
            annotation->arguments =
                p4_parse_separated(parser, P4_LEFT_PAREN, P4_RIGHT_PAREN, p4_parse_expression);
        else
            parser->next += distance_past_parens(parser);
    }
    return p4_finish(parser, annotation);
}

p4_node *p4_parse_annotations(p4_parser *parser)
{
    if (p4_peek(parser) != P4_AT)
        return NULL;
    p4_node *list = p4_begin(parser, P4_NODE_LIST);
    uint32_t start = parser->pending.count;
    while (p4_peek(parser) == P4_AT)
        p4_add_pending(parser, parse_annotation(parser));
    return p4_finish_list(parser, list, start);
}
