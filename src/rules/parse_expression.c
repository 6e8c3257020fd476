/* Guards and constant expressions. */
#include "rules/syntax.h"

typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): in the order of a row */
    const char *symbol;
    /* The one for integers, where there are two: type inference picks the other. */
    ph_op op;
    const char *signature;
    unsigned precedence;
} symbol_meaning;

/* Unlike in C, the bit operators bind more tightly than comparisons. */
static const symbol_meaning infix_operators[] = {
    {"||", PH_OP_OR, "b:bb", 1}, {"&&", PH_OP_AND, "b:bb", 2}, {"==", PH_OP_EQ, "b:nn", 3},
    {"!=", PH_OP_NE, "b:nn", 3}, {"|", PH_OP_OR, "l:ll", 4},   {"^", PH_OP_XOR, "l:ll", 5},
    {"&", PH_OP_AND, "l:ll", 6}, {"<<", PH_OP_SHL, "i:ii", 7}, {"+", PH_OP_ADD, "a:aa", 8},
    {"-", PH_OP_SUB, "a:aa", 8}, {"*", PH_OP_MUL, "a:aa", 9},  {"/", PH_OP_FDIV, "a:aa", 9},
};

static const symbol_meaning prefix_operators[] = {
    {"-", PH_OP_NEG, "a:a", 0},
    {"~", PH_OP_NOT, "l:l", 0},
    {"!", PH_OP_NOT, "b:b", 0},
};

static const symbol_meaning *seen_among(const ph_rule_parser *parser,
                                        const symbol_meaning *meanings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ph_parser_sees(parser, meanings[i].symbol))
            return &meanings[i];
    return NULL;
}

bool ph_parser_sees_infix(const ph_rule_parser *parser)
{
    return seen_among(parser, infix_operators, PH_COUNT_OF(infix_operators)) != NULL;
}

static uint8_t parse_primary(ph_rule_parser *parser)
{
    if (ph_parser_accept(parser, "(")) {
        uint8_t inner = ph_parse_rule_nested(parser, ph_parse_rule_expression);
        ph_parser_expect(parser, ")");
        return inner;
    }
    ph_parser_refuse(parser, "#", "within an expression, a constant goes by its name alone");
    ph_lexeme name = ph_parser_take_name(parser, "an expression");
    if (!ph_parser_sees(parser, "("))
        return ph_bound_name(parser, &name);
    uint8_t fact = ph_parse_rule_fact(parser, &name);
    if (fact != PH_NO_NODE)
        return fact;
    return ph_parse_rule_operator(parser, &name, PH_NODE_OPERATION, ph_parse_rule_expression);
}

uint8_t ph_parse_rule_unary(ph_rule_parser *parser)
{
    if (ph_parser_sees_literal(parser))
        return ph_parse_rule_literal(parser);
    const symbol_meaning *prefix =
        seen_among(parser, prefix_operators, PH_COUNT_OF(prefix_operators));
    if (!prefix)
        return parse_primary(parser);
    ph_lexeme symbol = ph_parser_take(parser);
    ph_rule_node node = {.kind = PH_NODE_OPERATION, .code = (uint8_t)prefix->op, .count = 1};
    node.operands[0] = ph_parse_rule_nested(parser, ph_parse_rule_unary);
    return ph_add_node(parser, &symbol, node, prefix->signature);
}

static uint8_t parse_tighter_than(ph_rule_parser *parser, unsigned precedence)
{
    uint8_t left = ph_parse_rule_unary(parser);
    for (;;) {
        if (ph_parser_sees(parser, ">="))
            PH_SYNTAX_ERROR(parser, parser->token.position,
                            "'>=' would depend on a sign; name the operator, such as ule or sle");
        const symbol_meaning *infix =
            seen_among(parser, infix_operators, PH_COUNT_OF(infix_operators));
        if (!infix || infix->precedence <= precedence)
            return left;
        ph_lexeme symbol = ph_parser_take(parser);
        ph_rule_node node = {.kind = PH_NODE_OPERATION, .code = (uint8_t)infix->op, .count = 2};
        node.operands[0] = left;
        node.operands[1] = parse_tighter_than(parser, infix->precedence);
        left = ph_add_node(parser, &symbol, node, infix->signature);
    }
}

uint8_t ph_parse_rule_expression(ph_rule_parser *parser)
{
    return parse_tighter_than(parser, 0);
}
