/* The grammar of tables. */
#include "targets/p4/syntax/parser.h"

static p4_node *parse_key_element(p4_parser *parser)
{
    p4_node *element = p4_begin(parser, P4_NODE_KEY_ELEMENT);
    element->left = p4_parse_expression(parser);
    p4_expect(parser, P4_COLON);
    /* Match kinds are all at the top level, where no local name hides them. */
    element->right = p4_parse_name(parser);
    element->right->declaration = element->right->name->global;
    element->annotations = p4_parse_annotations(parser);
    p4_expect(parser, P4_SEMICOLON);
    return p4_finish(parser, element);
}

static p4_node *parse_action_ref(p4_parser *parser, p4_node *annotations)
{
    p4_node *reference = p4_begin_annotated(parser, P4_NODE_ACTION_REF, annotations);
    reference->callee = p4_parse_name(parser);
    reference->name = reference->callee->name;
    if (p4_peek(parser) == P4_LEFT_PAREN)
        reference->arguments = p4_parse_arguments(parser);
    return p4_finish(parser, reference);
}

static p4_node *parse_listed_action(p4_parser *parser)
{
    p4_node *reference = parse_action_ref(parser, p4_parse_annotations(parser));
    p4_expect(parser, P4_SEMICOLON);
    return p4_finish(parser, reference);
}

static p4_node *parse_entry(p4_parser *parser)
{
    p4_node *entry = p4_begin(parser, P4_NODE_ENTRY);
    if (p4_accept(parser, P4_CONST))
        entry->flags |= P4_IS_CONST;
    if (p4_peek(parser) == P4_PRIORITY && p4_peek_ahead(parser, 1) == P4_ASSIGN) {
        parser->next += 2;
        if (p4_peek(parser) != P4_NUMBER && p4_peek(parser) != P4_LEFT_PAREN)
            p4_expected(parser, "a number, or an expression in parentheses");
        entry->priority = p4_parse_expression(parser);
        p4_expect(parser, P4_COLON);
    }
    entry->label = p4_parse_keyset(parser);
    p4_expect(parser, P4_COLON);
    entry->target = parse_action_ref(parser, NULL);
    entry->annotations = p4_parse_annotations(parser);
    p4_expect(parser, P4_SEMICOLON);
    return p4_finish(parser, entry);
}

static p4_node *parse_property(p4_parser *parser)
{
    p4_node *property = p4_begin_annotated(parser, P4_NODE_PROPERTY, p4_parse_annotations(parser));
    if (p4_accept(parser, P4_CONST))
        property->flags |= P4_IS_CONST;
    p4_token_kind kind = p4_peek(parser);
    if (property->flags & P4_IS_CONST && (kind == P4_KEY || kind == P4_ACTIONS))
        p4_expected(parser, "a property that can be 'const'");
    p4_take_name(parser, property);
    p4_expect(parser, P4_ASSIGN);
    p4_item_parser *parse_member = kind == P4_KEY       ? parse_key_element
                                   : kind == P4_ACTIONS ? parse_listed_action
                                   : kind == P4_ENTRIES ? parse_entry
                                                        : NULL;
    if (parse_member) {
        property->op = (uint8_t)kind;
        property->members = p4_parse_braced(parser, P4_NODE_LIST, parse_member);
    } else {
        property->value = p4_parse_expression(parser);
        p4_expect(parser, P4_SEMICOLON);
    }
    return p4_finish(parser, property);
}

p4_node *p4_parse_table(p4_parser *parser, p4_node *annotations)
{
    p4_node *table = p4_begin_annotated(parser, P4_NODE_TABLE, annotations);
    parser->next++;
    p4_take_name(parser, table);
    table->members = p4_parse_braced(parser, P4_NODE_LIST, parse_property);
    p4_declare(parser, table);
    return p4_finish(parser, table);
}
