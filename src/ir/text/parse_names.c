/* Names, which may be mentioned before they are defined. */
#include "base/bytes.h"
#include "ir/text/parser.h"

static ph_ir_name *find_or_add(ph_ir_parser *parser, ph_ir_token token)
{
    ph_ir_scope *scope =
        token.kind == '%' || token.kind == '^' ? &parser->locals : &parser->globals;
    uint64_t hash = ph_hash_bytes(0, token.bytes, token.length);
    PH_EACH_MATCH (slot, &scope->by_hash, hash) {
        ph_ir_name *known = slot->item;
        if (known->token.length == token.length &&
            memcmp(known->token.bytes, token.bytes, token.length) == 0)
            return known;
    }
    ph_ir_name *name = PH_NEW(&parser->arena, ph_ir_name);
    name->token = token;
    ph_table_add(parser->context, &scope->by_hash, hash, name);
    PH_PUSH(parser->context, scope->in_order, name);
    return name;
}

ph_ir_name *ph_mention_name(ph_ir_parser *parser, char sigil)
{
    return find_or_add(parser, ph_scan_expect(&parser->scanner, sigil));
}

ph_ir_name *ph_define_name(ph_ir_parser *parser, char sigil)
{
    ph_ir_token token = parser->scanner.next;
    ph_ir_name *name = ph_mention_name(parser, sigil);
    if (name->is_defined)
        ph_fail(parser->context, token.position, "'%.*s' is defined twice", (int)token.length,
                token.bytes);
    name->is_defined = true;
    return name;
}

void *ph_require_defined(ph_ir_parser *parser, const ph_ir_name *name, ph_position position)
{
    if (!name->is_defined || !name->thing)
        ph_fail(parser->context, position, "'%.*s' is not defined", (int)name->token.length,
                name->token.bytes);
    return name->thing;
}

void ph_close_scope(ph_ir_parser *parser, ph_ir_scope *scope)
{
    for (uint32_t i = 0; i < scope->in_order.count; i++) {
        const ph_ir_name *name = scope->in_order.items[i];
        ph_require_defined(parser, name, name->token.position);
    }
    ph_table_release(parser->context, &scope->by_hash);
    PH_RELEASE(parser->context, scope->in_order);
}
