/* Functions, blocks and instructions. */
#include "ir/text/parser.h"

typedef struct {
    ph_value *phi;
    ph_block **sources;
} pending_phi;

typedef struct {
    ph_ir_parser *parser;
    ph_blocks mentioned; /* by the instruction at hand */
    /* Their edges are terminators, which may not have been read yet. */
    PH_VECTOR(pending_phi) phis;
} body;

static ph_function *function_named(ph_ir_parser *parser, ph_ir_name *name)
{
    if (!name->thing)
        name->thing = ph_new_function(parser->module, parser->module->void_type);
    return name->thing;
}

static ph_block *block_named(ph_ir_parser *parser, ph_ir_name *name)
{
    if (!name->thing)
        name->thing = ph_new_block(parser->function);
    return name->thing;
}

static ph_block *parse_block_name(ph_ir_parser *parser)
{
    return block_named(parser, ph_mention_name(parser, '^'));
}

static void bind_value(ph_ir_name *name, ph_value *value)
{
    ph_value *placeholder = name->thing;
    if (placeholder)
        placeholder->replacement = value;
    name->thing = value;
}

static void mention_block(body *state)
{
    PH_PUSH(state->parser->context, state->mentioned, parse_block_name(state->parser));
}

static void parse_arguments(body *state, ph_op op)
{
    ph_ir_parser *parser = state->parser;
    ph_scanner *scanner = &parser->scanner;
    parser->operands.count = state->mentioned.count = 0;
    for (uint32_t i = 0; ph_scan_more(scanner, i == 0, '\n'); i++) {
        if (op == PH_OP_PHI) {
            mention_block(state);
            ph_scan_expect(scanner, ':');
            ph_parse_operand(parser);
        } else if (op == PH_OP_JUMP || (op == PH_OP_BRANCH && i > 0) ||
                   (op == PH_OP_SWITCH && i == 1)) {
            mention_block(state);
        } else {
            ph_parse_operand(parser);
            if (op == PH_OP_SWITCH && i > 1) {
                ph_scan_expect(scanner, ':');
                mention_block(state);
            }
        }
    }
}

static void attach_blocks(body *state, ph_block *block, ph_value *value)
{
    ph_ir_parser *parser = state->parser;
    const ph_blocks *mentioned = &state->mentioned;
    uint32_t expected = value->op == PH_OP_JUMP ? 1 : value->op == PH_OP_BRANCH ? 2 : value->count;
    if (value->op != PH_OP_JUMP && value->op != PH_OP_BRANCH && value->op != PH_OP_SWITCH &&
        value->op != PH_OP_PHI)
        return;
    if (mentioned->count != expected)
        ph_fail(parser->context, value->origin, "wrong number of successors for '%s'",
                ph_operators[value->op].name);

    ph_arena *arena = value->op == PH_OP_PHI ? &parser->arena : &parser->function->arena;
    ph_block **blocks = PH_COPY_ARRAY(arena, ph_block *, mentioned->items, mentioned->count);
    if (value->op == PH_OP_PHI) {
        PH_PUSH(parser->context, state->phis, (pending_phi){value, blocks});
    } else {
        block->successors = blocks;
        block->successor_count = mentioned->count;
    }
}

static void parse_instruction(body *state, ph_block *block)
{
    ph_ir_parser *parser = state->parser;
    ph_scanner *scanner = &parser->scanner;
    ph_value head = {.type = parser->module->void_type, .origin = scanner->next.position};
    ph_ir_name *name = scanner->next.kind == '%' ? ph_define_name(parser, '%') : NULL;
    if (name) {
        ph_scan_expect(scanner, ':');
        head.type = ph_parse_type(parser);
        ph_scan_expect(scanner, '=');
    }
    head.op = (uint8_t)ph_parse_operator(parser);
    if (head.op <= PH_OP_FORWARD)
        ph_fail(parser->context, head.origin, "'%s' is not an instruction",
                ph_operators[head.op].name);
    ph_parse_modifiers(parser, &head);
    if (head.op == PH_OP_CALL)
        head.callee = function_named(parser, ph_mention_name(parser, '&'));
    parse_arguments(state, head.op);

    ph_value *value = ph_new_value(parser->function, head.op, head.type, parser->operands.items,
                                   parser->operands.count);
    value->flags = head.flags;
    value->memory = head.memory;
    value->detail = head.detail;
    value->origin = head.origin;
    ph_append_value(block, value);
    attach_blocks(state, block, value);
    if (name)
        bind_value(name, value);
}

static void parse_header(ph_ir_parser *parser, ph_block *block)
{
    ph_scanner *scanner = &parser->scanner;
    const ph_spelling *construct = ph_scan_if_any(scanner, ph_construct_words);
    if (construct) {
        block->header.kind = (uint8_t)construct->meaning;
        block->header.origin = block->origin;
    }
    if (ph_scan_if_word(scanner, "merge"))
        block->header.merge = parse_block_name(parser);
    if (ph_scan_if_word(scanner, "continue"))
        block->header.continue_target = parse_block_name(parser);
    const ph_spelling *hint = ph_scan_if_any(scanner, ph_hint_words);
    block->header.hint = hint ? (uint8_t)hint->meaning : PH_HINT_NONE;
    ph_scan_line_end(scanner);
}

static void parse_block(body *state, uint32_t index)
{
    ph_ir_parser *parser = state->parser;
    ph_scanner *scanner = &parser->scanner;
    ph_position origin = scanner->next.position;
    ph_block *block = block_named(parser, ph_define_name(parser, '^'));
    /* Blocks are created when first mentioned, but listed as they are defined. */
    parser->function->blocks.items[index] = block;
    block->index = index;
    block->origin = origin;
    ph_scan_expect(scanner, ':');
    parse_header(parser, block);

    do {
        if (scanner->next.kind == '^' || scanner->next.kind == '}')
            ph_fail(parser->context, origin, "the block has no terminator");
        parse_instruction(state, block);
    } while (!ph_op_is(block->last->op, PH_TRAIT_TERMINATOR));
}

static void parse_body(body *state)
{
    ph_ir_parser *parser = state->parser;
    ph_scan_line_end(&parser->scanner);
    uint32_t count = 0;
    do {
        if (parser->scanner.next.kind != '^')
            ph_scan_fail(&parser->scanner, count ? "a block or '}'" : "a block");
        parse_block(state, count++);
    } while (!ph_scan_if(&parser->scanner, '}'));
    parser->function->entry = parser->function->blocks.items[0];
}

static void parse_parameters(ph_ir_parser *parser)
{
    ph_function *function = parser->function;
    ph_values *parameters = &parser->operands;
    parameters->count = 0;
    ph_scan_expect(&parser->scanner, '(');
    while (ph_scan_more(&parser->scanner, !parameters->count, ')')) {
        ph_ir_name *name = ph_define_name(parser, '%');
        ph_scan_expect(&parser->scanner, ':');
        ph_value *parameter =
            ph_new_value(function, PH_OP_PARAMETER, ph_parse_type(parser), NULL, 0);
        parameter->origin = name->token.position;
        ph_parse_modifiers(parser, parameter);
        bind_value(name, parameter);
        PH_PUSH(parser->context, *parameters, parameter);
    }
    function->parameters =
        PH_COPY_ARRAY(&function->arena, ph_value *, parameters->items, parameters->count);
    function->parameter_count = parameters->count;
}

static void link_body(body *state)
{
    ph_ir_parser *parser = state->parser;
    ph_close_scope(parser, &parser->locals);
    parser->function->has_forwards = true;
    ph_resolve_all(parser->function);
    for (uint32_t i = 0; i < state->phis.count; i++) {
        pending_phi pending = state->phis.items[i];
        for (uint32_t n = 0; n < pending.phi->count; n++)
            pending.phi->operands[pending.phi->count + n] = pending.sources[n]->last;
    }
    PH_RELEASE(parser->context, state->phis);
    PH_RELEASE(parser->context, state->mentioned);
}

void ph_parse_function(ph_ir_parser *parser, uint32_t index)
{
    ph_scanner *scanner = &parser->scanner;
    ph_position origin = scanner->next.position;
    ph_function *function = function_named(parser, ph_define_name(parser, '&'));
    parser->function = parser->module->functions.items[index] = function;
    function->index = index;
    function->origin = origin;

    parse_parameters(parser);
    ph_scan_expect(scanner, ':');
    function->return_type = ph_parse_type(parser);
    while (ph_parse_attribute(parser, ph_function_words, function))
        continue;

    body state = {.parser = parser};
    if (ph_scan_if(scanner, '{'))
        parse_body(&state);
    ph_scan_line_end(scanner);
    link_body(&state);
    parser->function = NULL;
}
