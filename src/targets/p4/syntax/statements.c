/* The grammar of statements. The checker says which of them may be where. */
#include "targets/p4/syntax/parser.h"

static p4_node *parse_statement(p4_parser *parser);

static bool is_declaration_next(const p4_parser *parser)
{
    /* Two names in a row are a declaration, even if the first is unknown. */
    if (p4_is_name(p4_peek(parser)) && p4_is_name(p4_peek_ahead(parser, 1)))
        return true;
    return p4_type_starts_ahead(parser, 0);
}

static p4_node *parse_condition(p4_parser *parser)
{
    p4_expect(parser, P4_LEFT_PAREN);
    p4_node *condition = p4_parse_expression(parser);
    p4_expect(parser, P4_RIGHT_PAREN);
    return condition;
}

/* Returns 0 if none comes next. */
static p4_token_kind take_assignment_operator(p4_parser *parser)
{
    const p4_token *second = p4_token_ahead(parser, 1);
    p4_token_kind kind = p4_peek(parser);
    if (kind == P4_GREATER && second->kind == P4_AT_LEAST && !(second->flags & P4_AFTER_SPACE)) {
        parser->next += 2;
        return P4_SHIFT_RIGHT;
    }
    if (kind != P4_ASSIGN && !p4_is_compound_assignment(kind))
        return 0;
    parser->next++;
    return kind == P4_ASSIGN ? kind : p4_assigned_operator(kind);
}

/* An assignment or a call, with no semicolon. If `type` is not null, it has been read. */
static p4_node *parse_simple(p4_parser *parser, p4_node *type)
{
    p4_token_kind kind = p4_peek(parser);
    if (!type && !p4_is_name(kind) && kind != P4_DOT && kind != P4_THIS && kind != P4_LEFT_PAREN)
        p4_expected(parser, "a statement");
    p4_node *node = p4_begin_with(parser, P4_NODE_ASSIGNMENT, p4_parse_operand(parser, type));
    if (node->left->kind == P4_NODE_CALL) {
        node->kind = P4_NODE_CALL_ONLY;
        node->at = node->operand->at;
    } else if ((node->op = (uint8_t)take_assignment_operator(parser))) {
        node->right = p4_parse_expression(parser);
    } else {
        p4_expected(parser, "'=' or a call");
    }
    return p4_finish(parser, node);
}

/* The body of a branch or a loop, which is no place for a declaration. */
static p4_node *parse_body(p4_parser *parser)
{
    p4_open_scope(parser);
    p4_node *body = parse_statement(parser);
    p4_close_scope(parser);
    if (p4_is_declaration(body) && !parser->is_lost)
        p4_error(parser->program, body, "a declaration needs a block around it here");
    return body;
}

static p4_node *parse_if(p4_parser *parser)
{
    p4_node *node = p4_begin(parser, P4_NODE_IF);
    parser->next++;
    node->condition = parse_condition(parser);
    node->then = parse_body(parser);
    if (p4_accept(parser, P4_ELSE))
        node->otherwise = parse_body(parser);
    return node;
}

static p4_node *parse_switch_case(p4_parser *parser)
{
    p4_node *node = p4_begin(parser, P4_NODE_SWITCH_CASE);
    if (p4_peek(parser) == P4_DEFAULT) {
        node->label = p4_begin(parser, P4_NODE_DONT_CARE);
        node->label->op = p4_take(parser);
        p4_finish(parser, node->label);
    } else {
        if (p4_peek(parser) == P4_LEFT_BRACE)
            p4_expected(parser, "a label");
        node->label = p4_parse_expression(parser);
    }
    p4_expect(parser, P4_COLON);
    if (p4_peek(parser) == P4_LEFT_BRACE || p4_peek(parser) == P4_AT)
        node->body = p4_parse_block(parser, p4_parse_annotations(parser));
    return p4_finish(parser, node);
}

static p4_node *parse_switch(p4_parser *parser)
{
    p4_node *node = p4_begin(parser, P4_NODE_SWITCH);
    parser->next++;
    node->subject = parse_condition(parser);
    node->cases = p4_parse_braced(parser, P4_NODE_LIST, parse_switch_case);
    return node;
}

/* What comes before a loop's condition, or after it if `may_declare` is false. */
static p4_node *parse_steps(p4_parser *parser, p4_token_kind close, bool may_declare)
{
    p4_node *list = p4_begin(parser, P4_NODE_LIST);
    uint32_t start = parser->pending.count;
    for (bool goes_on = p4_peek(parser) != close; goes_on; goes_on = p4_accept(parser, P4_COMMA)) {
        p4_node *annotations = may_declare ? p4_parse_annotations(parser) : NULL;
        bool declares = annotations || (may_declare && is_declaration_next(parser));
        p4_add_pending(parser, declares
                                   ? p4_parse_variable(parser, annotations, p4_parse_type(parser))
                                   : parse_simple(parser, NULL));
    }
    return p4_finish_list(parser, list, start);
}

static p4_node *parse_for(p4_parser *parser, p4_node *annotations)
{
    p4_node *node = p4_begin_annotated(parser, P4_NODE_FOR, annotations);
    parser->next++;
    p4_open_scope(parser);
    p4_expect(parser, P4_LEFT_PAREN);
    node->setup = parse_steps(parser, P4_SEMICOLON, true);
    p4_node *only = node->setup->count == 1 ? node->setup->items[0] : NULL;
    if (only && only->kind == P4_NODE_VARIABLE && !only->value && p4_accept(parser, P4_IN)) {
        node->kind = P4_NODE_FOR_IN;
        node->setup = only;
        /* The collection does not see the variable. */
        only->name->binding = only->shadowed;
        node->collection = p4_parse_range(parser);
        only->name->binding = only;
    } else {
        p4_expect(parser, P4_SEMICOLON);
        node->test = p4_parse_expression(parser);
        p4_expect(parser, P4_SEMICOLON);
        node->update = parse_steps(parser, P4_RIGHT_PAREN, false);
    }
    p4_expect(parser, P4_RIGHT_PAREN);
    node->body = parse_body(parser);
    p4_close_scope(parser);
    return node;
}

static p4_node *parse_state_name(p4_parser *parser)
{
    p4_node *name = p4_begin(parser, P4_NODE_STATE_NAME);
    p4_take_name(parser, name);
    return p4_finish(parser, name);
}

static p4_node *parse_select_case(p4_parser *parser)
{
    p4_node *node = p4_begin(parser, P4_NODE_SELECT_CASE);
    node->label = p4_parse_keyset(parser);
    p4_expect(parser, P4_COLON);
    node->target = parse_state_name(parser);
    p4_expect(parser, P4_SEMICOLON);
    return p4_finish(parser, node);
}

static p4_node *parse_transition(p4_parser *parser)
{
    p4_node *node = p4_begin(parser, P4_NODE_TRANSITION);
    parser->next++;
    if (p4_peek(parser) != P4_SELECT) {
        node->operand = parse_state_name(parser);
        p4_expect(parser, P4_SEMICOLON);
        return node;
    }
    p4_node *select = p4_begin(parser, P4_NODE_SELECT);
    parser->next++;
    select->subject =
        p4_parse_separated(parser, P4_LEFT_PAREN, P4_RIGHT_PAREN, p4_parse_expression);
    select->cases = p4_parse_braced(parser, P4_NODE_LIST, parse_select_case);
    node->operand = p4_finish(parser, select);
    return node;
}

/* One that starts with a keyword and ends with a semicolon. */
static p4_node *parse_short(p4_parser *parser, p4_node_kind kind)
{
    p4_node *node = p4_begin(parser, kind);
    if (kind != P4_NODE_EMPTY)
        node->op = p4_take(parser);
    if (kind == P4_NODE_RETURN && p4_peek(parser) != P4_SEMICOLON)
        node->operand = p4_parse_expression(parser);
    p4_expect(parser, P4_SEMICOLON);
    return node;
}

static p4_node *parse_without_keyword(p4_parser *parser, p4_node *annotations)
{
    p4_node *type = annotations || is_declaration_next(parser) ? p4_parse_type(parser) : NULL;
    if (type && (annotations || p4_peek(parser) != P4_DOT))
        return p4_parse_local(parser, annotations, type);
    p4_node *node = parse_simple(parser, type);
    p4_expect(parser, P4_SEMICOLON);
    return node;
}

static p4_node *parse_after_annotations(p4_parser *parser, p4_node *annotations)
{
    p4_token_kind kind = p4_peek(parser);
    if (kind == P4_LEFT_BRACE)
        return p4_parse_block(parser, annotations);
    if (kind == P4_FOR)
        return parse_for(parser, annotations);
    if (kind == P4_CONST)
        return p4_parse_local(parser, annotations, NULL);
    switch (annotations ? P4_END : kind) {
    case P4_IF: return parse_if(parser);
    case P4_SWITCH: return parse_switch(parser);
    case P4_TRANSITION: return parse_transition(parser);
    case P4_SEMICOLON: return parse_short(parser, P4_NODE_EMPTY);
    case P4_RETURN: return parse_short(parser, P4_NODE_RETURN);
    case P4_EXIT:
    case P4_BREAK:
    case P4_CONTINUE: return parse_short(parser, P4_NODE_JUMP);
    default: return parse_without_keyword(parser, annotations);
    }
}

static p4_node *parse_statement(p4_parser *parser)
{
    p4_descend(parser);
    p4_node *node = parse_after_annotations(parser, p4_parse_annotations(parser));
    p4_ascend(parser);
    return p4_finish(parser, node);
}

p4_node *p4_parse_block(p4_parser *parser, p4_node *annotations)
{
    p4_open_scope(parser);
    p4_node *block = p4_parse_braced(parser, P4_NODE_BLOCK, parse_statement);
    p4_close_scope(parser);
    return p4_annotate(block, annotations);
}
