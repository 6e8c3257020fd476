/* The two sides and the guard of a rule about stack code. */
#include "base/text.h"
#include "rules/syntax.h"
#include "rules/window.h"

#include <string.h>

static const char *const stack_names[PH_STACK_OP_COUNT] = {
    [PH_STACK_PUSH] = "push",       [PH_STACK_POP] = "pop",   [PH_STACK_DUP] = "dup",
    [PH_STACK_SWAP] = "swap",       [PH_STACK_DIG] = "dig",   [PH_STACK_COVER] = "cover",
    [PH_STACK_UNCOVER] = "uncover", [PH_STACK_BURY] = "bury",
};

static bool is_window_operator(unsigned op)
{
    return op >= PH_OP_ADD && op <= PH_OP_SLE;
}

static ph_lexeme parse_number(ph_rule_parser *parser, unsigned least)
{
    const ph_token *token = &parser->token;
    if (token->kind != PH_TOKEN_INTEGER || token->bits < least || token->bits > PH_MAX_STACK_NUMBER)
        ph_parser_expected(parser, least ? "a number from 1 to 255" : "a number from 0 to 255");
    return ph_parser_take(parser);
}

static uint8_t parse_pushed_value(ph_rule_parser *parser)
{
    if (ph_parser_sees_literal(parser))
        return ph_parse_rule_literal(parser);
    if (!ph_parser_accept(parser, "#"))
        ph_parser_expected(parser, "an integer or '#'");
    bool is_result = parser->draft->rule.pattern_end;
    if (is_result)
        return ph_parse_rule_unary(parser);
    ph_lexeme name = ph_parser_take_name(parser, "a name");
    return ph_bind_name(parser, &name, PH_NODE_CONSTANT);
}

static ph_rule_node instruction_named(const ph_rule_parser *parser, const ph_token *name)
{
    ph_suggestion suggestion = ph_suggest_for(name->text);
    for (unsigned op = 0; op < PH_STACK_OP_COUNT; op++) {
        if (strcmp(stack_names[op], name->text) == 0)
            return (ph_rule_node){.kind = PH_NODE_STACK, .code = (uint8_t)op};
        ph_suggestion_offer(&suggestion, stack_names[op]);
    }
    for (unsigned op = PH_OP_ADD; is_window_operator(op); op++) {
        if (strcmp(ph_operators[op].name, name->text) == 0)
            return (ph_rule_node){.kind = PH_NODE_INSTRUCTION, .code = (uint8_t)op};
        ph_suggestion_offer(&suggestion, ph_operators[op].name);
    }
    if (suggestion.nearest)
        PH_SYNTAX_ERROR(parser, name->position,
                        "'%s' is not a stack instruction; did you mean '%s'?", name->text,
                        suggestion.nearest);
    PH_SYNTAX_ERROR(parser, name->position, "'%s' is not a stack instruction", name->text);
}

static void parse_instruction(ph_rule_parser *parser)
{
    ph_lexeme name = ph_parser_take_name(parser, "a stack instruction");
    ph_rule_node node = instruction_named(parser, &name.token);
    if (node.kind == PH_NODE_STACK && node.code == PH_STACK_PUSH)
        node.operands[node.count++] = parse_pushed_value(parser);
    else if (node.kind == PH_NODE_STACK && node.code >= PH_STACK_DIG)
        node.literal = parse_number(parser, node.code == PH_STACK_BURY).token.bits;
    ph_add_node(parser, &name, node, NULL);
}

/* Returns the number of instructions. */
static unsigned parse_side(ph_rule_parser *parser)
{
    unsigned length = 0;
    ph_parser_expect(parser, "[");
    for (; !ph_parser_accept(parser, "]"); length++) {
        if (length && !ph_parser_accept(parser, ";"))
            ph_parser_expected(parser, "';' or ']'");
        parse_instruction(parser);
    }
    return length;
}

void ph_parse_window_sides(ph_rule_parser *parser)
{
    ph_draft *draft = parser->draft;
    unsigned before = parse_side(parser);
    draft->rule.pattern_end = draft->rule.node_count;
    ph_parser_expect(parser, "=>");
    unsigned after = parse_side(parser);
    draft->rule.result_end = draft->rule.node_count;
    draft->rule.result = PH_NO_NODE;
    if (after >= before)
        PH_SYNTAX_ERROR(parser, draft->rule.position,
                        "rule '%s' may loop: its result is not shorter than its pattern",
                        draft->name);
}

uint8_t ph_parse_window_guard(ph_rule_parser *parser)
{
    ph_parser_expect(parser, "depth");
    ph_parser_expect(parser, ">=");
    ph_lexeme least = parse_number(parser, 0);
    ph_rule_node node = {.kind = PH_NODE_LITERAL, .literal = least.token.bits};
    return ph_add_node(parser, &least, node, NULL);
}

/* Null if there is none. */
static const char *fault_of(const ph_draft *draft, unsigned index)
{
    const ph_rule_node *node = &draft->nodes[index];
    if (node->kind == PH_NODE_LITERAL &&
        (node->kinds == PH_KIND_FLOAT || node->kinds == PH_KIND_BOOL))
        return "a window's literals are integers";
    if (node->kind == PH_NODE_LITERAL && node->code == PH_LITERAL_NEGATIVE &&
        draft->rule.domains & PH_DOMAIN_TRAP)
        return "'trap' has no negative numbers";
    if (node->kind == PH_NODE_FACT ||
        (node->kind == PH_NODE_OPERATION &&
         (!is_window_operator(node->code) || *draft->signatures[index] == 'b')))
        return "a window's expressions may use only integer arithmetic and bit operators";
    if ((node->kind == PH_NODE_INSTRUCTION || node->kind == PH_NODE_OPERATION) &&
        draft->rule.domains == PH_DOMAIN_ANY)
        return "a window with an operator needs 'for trap' or 'for int'";
    return NULL;
}

void ph_check_window(const ph_draft *draft)
{
    for (unsigned i = 0; i < draft->rule.result_end; i++) {
        const char *fault = fault_of(draft, i);
        if (fault)
            ph_fail(draft->context, draft->positions[i], "%s", fault);
    }
}
