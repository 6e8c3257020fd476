/* Tokens, nodes and lists, and going on after an error. */
#include "targets/p4/syntax/parser.h"

#include "base/text.h"

#include <stdio.h>

void p4_expected(p4_parser *parser, const char *wanted)
{
    if (parser->is_lost)
        return;
    const p4_token *found = p4_token_ahead(parser, 0);
    char text[64];
    ph_printable(text, sizeof text, found->symbol->text, found->symbol->length);
    if (found->kind == P4_END)
        p4_error_at(parser->program, found->position, "expected %s, but the file ends", wanted);
    else if (found->kind == P4_STRAY)
        p4_error_at(parser->program, found->position, "expected %s, but found the byte 0x%02x",
                    wanted, (unsigned char)found->symbol->text[0]);
    else
        p4_error_at(parser->program, found->position, "expected %s, but found '%s'", wanted, text);
    parser->is_lost = true;
}

void p4_expect(p4_parser *parser, p4_token_kind kind)
{
    if (p4_accept(parser, kind))
        return;
    char wanted[32];
    (void)snprintf(wanted, sizeof wanted, "'%s'", p4_spelling(kind));
    p4_expected(parser, wanted);
}

uint8_t p4_take(p4_parser *parser)
{
    p4_token_kind kind = p4_peek(parser);
    parser->next += kind != P4_END;
    return (uint8_t)kind;
}

void p4_take_name(p4_parser *parser, p4_node *node)
{
    node->at = parser->next;
    node->name = p4_token_ahead(parser, 0)->symbol;
    if (p4_is_name(p4_peek(parser)))
        parser->next++;
    else
        p4_expected(parser, "a name");
}

p4_node *p4_begin(p4_parser *parser, p4_node_kind kind)
{
    p4_node *node = PH_NEW(&parser->program->arena, p4_node);
    node->kind = (uint8_t)kind;
    node->first = node->at = parser->next;
    return node;
}

p4_node *p4_begin_with(p4_parser *parser, p4_node_kind kind, p4_node *first_part)
{
    p4_node *node = p4_begin(parser, kind);
    node->first = first_part->first;
    node->parts[0] = first_part;
    return node;
}

p4_node *p4_annotate(p4_node *node, p4_node *annotations)
{
    node->annotations = annotations;
    if (annotations)
        node->first = annotations->first;
    return node;
}

p4_node *p4_begin_annotated(p4_parser *parser, p4_node_kind kind, p4_node *annotations)
{
    return p4_annotate(p4_begin(parser, kind), annotations);
}

static _Noreturn void fail_for_nesting(const p4_parser *parser, uint32_t token)
{
    ph_fail(parser->program->context, parser->tokens[token].position,
            "this is nested more than %d deep", P4_MOST_NESTING);
}

void p4_descend(p4_parser *parser)
{
    if (++parser->nesting > P4_MOST_NESTING)
        fail_for_nesting(parser, parser->next);
}

p4_node *p4_finish(p4_parser *parser, p4_node *node)
{
    node->last = parser->next - 1;
    /* A chain of operators is read by a loop, and yet makes the tree deep. */
    for (uint32_t i = 0; i < p4_child_count(node); i++) {
        const p4_node *child = p4_child(node, i);
        if (child && child->height >= node->height)
            node->height = child->height + 1;
    }
    if (node->height > P4_MOST_NESTING)
        fail_for_nesting(parser, node->at);
    return node;
}

void p4_add_pending(p4_parser *parser, p4_node *item)
{
    PH_PUSH(parser->program->context, parser->pending, item);
}

p4_node *p4_finish_list(p4_parser *parser, p4_node *list, uint32_t start)
{
    list->count = parser->pending.count - start;
    if (list->count)
        list->items = PH_COPY_ARRAY(&parser->program->arena, p4_node *,
                                    parser->pending.items + start, list->count);
    parser->pending.count = start;
    return p4_finish(parser, list);
}

p4_node *p4_parse_separated(p4_parser *parser, p4_token_kind open, p4_token_kind close,
                            p4_item_parser *parse_item)
{
    p4_node *list = p4_begin(parser, P4_NODE_LIST);
    uint32_t start = parser->pending.count;
    bool may_trail = open == P4_LEFT_BRACE || open == P4_LEFT_BRACKET;
    p4_expect(parser, open);
    if (p4_peek(parser) != close) {
        do
            p4_add_pending(parser, parse_item(parser));
        while (p4_accept(parser, P4_COMMA) && !(may_trail && p4_peek(parser) == close));
    }
    p4_expect(parser, close);
    return p4_finish_list(parser, list, start);
}

/* Goes to the end of the item that starts at `first`, if the file has one after the error. */
static void recover(p4_parser *parser, uint32_t first)
{
    uint32_t depth = 0, at = first;
    for (bool has_ended = false; !has_ended || at <= parser->next; at++) {
        p4_token_kind kind = parser->tokens[at].kind;
        if (kind == P4_END) {
            parser->next = at;
            return;
        }
        if (kind == P4_RIGHT_BRACE && depth == 0 && at > first && at >= parser->next)
            break;
        if (kind == P4_LEFT_BRACE)
            depth++;
        else if (kind == P4_RIGHT_BRACE && depth)
            depth--;
        p4_token_kind following = parser->tokens[at + 1].kind;
        has_ended = depth == 0 && (kind == P4_SEMICOLON || kind == P4_RIGHT_BRACE) &&
                    following != P4_ELSE && following != P4_SEMICOLON &&
                    following != P4_RIGHT_PAREN && following != P4_COMMA;
    }
    parser->next = at;
    parser->is_lost = false;
}

void p4_parse_items(p4_parser *parser, p4_token_kind stop, p4_item_parser *parse_item)
{
    for (p4_token_kind kind;
         (kind = p4_peek(parser)) != P4_END && kind != P4_RIGHT_BRACE && kind != stop;) {
        uint32_t first = parser->next;
        p4_add_pending(parser, parse_item(parser));
        if (parser->is_lost && parser->next != parser->end)
            recover(parser, first);
    }
}

p4_node *p4_parse_braced(p4_parser *parser, p4_node_kind kind, p4_item_parser *parse_item)
{
    p4_node *list = p4_begin(parser, kind);
    uint32_t start = parser->pending.count;
    p4_expect(parser, P4_LEFT_BRACE);
    p4_parse_items(parser, P4_END, parse_item);
    p4_expect(parser, P4_RIGHT_BRACE);
    return p4_finish_list(parser, list, start);
}
