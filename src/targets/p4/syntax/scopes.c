/* Which declaration a name means. The checker reports those that clash or are missing. */
#include "targets/p4/syntax/parser.h"

void p4_open_scope(p4_parser *parser)
{
    parser->scope++;
}

void p4_close_scope(p4_parser *parser)
{
    while (parser->visible.count && PH_LAST(parser->visible)->scope == parser->scope) {
        const p4_node *declaration = PH_POP(parser->visible);
        declaration->name->binding = declaration->shadowed;
    }
    parser->scope--;
}

void p4_declare(p4_parser *parser, p4_node *declaration)
{
    p4_symbol *name = declaration->name;
    if (!p4_is_name(name->kind))
        return;
    declaration->scope = parser->scope;
    declaration->shadowed = name->binding;
    name->binding = declaration;
    name->is_local |= parser->scope > 0;
    if (parser->scope)
        PH_PUSH(parser->program->context, parser->visible, declaration);
    else
        name->global = declaration;
}

void p4_take_reference(p4_parser *parser, p4_node *node)
{
    if (p4_accept(parser, P4_DOT))
        node->flags |= P4_IS_ABSOLUTE;
    p4_take_name(parser, node);
    node->declaration = node->flags & P4_IS_ABSOLUTE ? node->name->global : node->name->binding;
}
