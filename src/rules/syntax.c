#include "rules/syntax.h"

#include "base/text.h"
#include "rules/facts.h"

#include <stdio.h>
#include <string.h>

bool ph_parser_sees(const ph_rule_parser *parser, const char *text)
{
    return parser->token.kind != PH_TOKEN_LABEL && strcmp(parser->token.text, text) == 0;
}

ph_lexeme ph_parser_take(ph_rule_parser *parser)
{
    size_t length = strlen(parser->token.text);
    if (parser->text_length + length >= PH_MAX_RULE_TEXT)
        PH_SYNTAX_ERROR(parser, parser->token.position, "a rule may have at most %d characters",
                        PH_MAX_RULE_TEXT);
    if (parser->token.follows_space && parser->text_length)
        parser->draft->text[parser->text_length++] = ' ';
    ph_lexeme taken = {parser->token, (uint16_t)parser->text_length};
    memcpy(parser->draft->text + parser->text_length, parser->token.text, length + 1);
    parser->text_length += (uint32_t)length;
    parser->token = ph_next_token(&parser->lexer);
    return taken;
}

bool ph_parser_accept(ph_rule_parser *parser, const char *text)
{
    bool seen = ph_parser_sees(parser, text);
    if (seen)
        ph_parser_take(parser);
    return seen;
}

_Noreturn void ph_parser_expected(const ph_rule_parser *parser, const char *what)
{
    const ph_token *token = &parser->token;
    if (token->kind == PH_TOKEN_END)
        PH_SYNTAX_ERROR(parser, token->position, "expected %s, but the file ends", what);
    PH_SYNTAX_ERROR(parser, token->position, "expected %s, not '%s%s'", what, token->text,
                    token->kind == PH_TOKEN_LABEL ? ":" : "");
}

void ph_parser_refuse(const ph_rule_parser *parser, const char *text, const char *advice)
{
    if (ph_parser_sees(parser, text))
        PH_SYNTAX_ERROR(parser, parser->token.position, "'%s' cannot stand here; %s", text, advice);
}

void ph_parser_expect(ph_rule_parser *parser, const char *text)
{
    if (ph_parser_accept(parser, text))
        return;
    char quoted[8];
    (void)snprintf(quoted, sizeof quoted, "'%s'", text);
    ph_parser_expected(parser, quoted);
}

ph_lexeme ph_parser_take_name(ph_rule_parser *parser, const char *what)
{
    static const char keywords[][6] = {"for", "needs", "if", "true", "false"};
    bool is_name = parser->token.kind == PH_TOKEN_WORD;
    for (size_t i = 0; i < PH_COUNT_OF(keywords); i++)
        is_name &= !ph_parser_sees(parser, keywords[i]);
    if (!is_name)
        ph_parser_expected(parser, what);
    return ph_parser_take(parser);
}

uint8_t ph_parse_rule_nested(ph_rule_parser *parser, ph_production *production)
{
    if (++parser->nesting > PH_MAX_RULE_NESTING)
        PH_SYNTAX_ERROR(parser, parser->token.position, "a rule may nest at most %d deep",
                        PH_MAX_RULE_NESTING);
    uint8_t node = production(parser);
    parser->nesting--;
    return node;
}

uint8_t ph_add_node(ph_rule_parser *parser, const ph_lexeme *at, ph_rule_node node,
                    const char *signature)
{
    ph_draft *draft = parser->draft;
    if (draft->rule.node_count == PH_MAX_RULE_NODES)
        PH_SYNTAX_ERROR(parser, at->token.position,
                        "a rule may have at most %d operators, names and literals",
                        PH_MAX_RULE_NODES);
    uint8_t index = draft->rule.node_count++;
    node.text_offset = at->text_offset;
    draft->nodes[index] = node;
    draft->positions[index] = at->token.position;
    draft->signatures[index] = signature;
    parser->names[index][0] = '\0';
    return index;
}

uint8_t ph_give_name(ph_rule_parser *parser, uint8_t node, const ph_lexeme *name)
{
    if (ph_find_name(parser, name->token.text) != PH_NO_NODE)
        PH_SYNTAX_ERROR(parser, name->token.position, "'%s' already names something else",
                        name->token.text);
    memcpy(parser->names[node], name->token.text, sizeof parser->names[node]);
    parser->draft->nodes[node].text_offset = name->text_offset;
    return node;
}

uint8_t ph_bind_name(ph_rule_parser *parser, const ph_lexeme *name, ph_node_kind kind)
{
    uint8_t known = ph_find_name(parser, name->token.text);
    if (known != PH_NO_NODE && kind != PH_NODE_PARTS) {
        ph_rule_node *node = &parser->draft->nodes[known];
        if (node->kind == PH_NODE_VARIABLE)
            node->kind = (uint8_t)kind;
        if (node->kind == PH_NODE_VARIABLE || node->kind == PH_NODE_CONSTANT)
            return known;
        if (node->kind == PH_NODE_INSTRUCTION)
            PH_SYNTAX_ERROR(parser, name->token.position,
                            "'%s' names an instruction, which a pattern must write out each time",
                            name->token.text);
    }
    uint8_t node = ph_add_node(parser, name, (ph_rule_node){.kind = (uint8_t)kind}, NULL);
    return ph_give_name(parser, node, name);
}

uint8_t ph_find_name(const ph_rule_parser *parser, const char *name)
{
    for (uint8_t i = 0; i < parser->draft->rule.node_count; i++)
        if (strcmp(parser->names[i], name) == 0)
            return i;
    return PH_NO_NODE;
}

uint8_t ph_bound_name(const ph_rule_parser *parser, const ph_lexeme *name)
{
    uint8_t node = ph_find_name(parser, name->token.text);
    if (node == PH_NO_NODE)
        PH_SYNTAX_ERROR(parser, name->token.position, "'%s' is not in the pattern",
                        name->token.text);
    return node;
}

static bool is_number(const ph_token *token)
{
    return token->kind == PH_TOKEN_INTEGER || token->kind == PH_TOKEN_FLOAT;
}

bool ph_parser_sees_literal(const ph_rule_parser *parser)
{
    if (ph_parser_sees(parser, "-")) {
        ph_lexer ahead = parser->lexer;
        ph_token next = ph_next_token(&ahead);
        return is_number(&next);
    }
    return is_number(&parser->token) || ph_parser_sees(parser, "true") ||
           ph_parser_sees(parser, "false");
}

uint8_t ph_parse_rule_literal(ph_rule_parser *parser)
{
    const uint64_t sign = (uint64_t)1 << 63;
    bool is_negative = ph_parser_sees(parser, "-");
    ph_lexeme first = ph_parser_take(parser);
    ph_token token = is_negative ? ph_parser_take(parser).token : first.token;

    ph_rule_node node = {
        .kind = PH_NODE_LITERAL, .kinds = PH_KIND_BOOL | PH_KIND_INT, .literal = token.bits};
    if (token.kind == PH_TOKEN_WORD) {
        node.kinds = PH_KIND_BOOL;
        node.literal = strcmp(token.text, "true") == 0;
    } else if (token.kind == PH_TOKEN_FLOAT) {
        node.kinds = PH_KIND_FLOAT;
        node.code = PH_LITERAL_FLOAT;
        node.literal ^= is_negative ? sign : 0;
    } else if (is_negative && token.bits) {
        if (token.bits > sign)
            PH_SYNTAX_ERROR(parser, first.token.position, "'-%s' is not a number that fits 64 bits",
                            token.text);
        node.code = PH_LITERAL_NEGATIVE;
        node.literal = -token.bits;
    }
    return ph_add_node(parser, &first, node, NULL);
}

static uint8_t parse_call(ph_rule_parser *parser, const ph_lexeme *name, ph_rule_node node,
                          const char *signature, ph_production *operand)
{
    ph_parser_expect(parser, "(");
    do {
        if (node.count == PH_MAX_RULE_OPERANDS)
            PH_SYNTAX_ERROR(parser, parser->token.position, "a rule may list at most %d operands",
                            PH_MAX_RULE_OPERANDS);
        node.operands[node.count++] = ph_parse_rule_nested(parser, operand);
    } while (ph_parser_accept(parser, ","));
    if (!ph_parser_accept(parser, ")"))
        ph_parser_expected(parser, "',' or ')'");

    size_t arity = strlen(signature + 2);
    if (!strchr(signature, '*') && node.count != arity)
        PH_SYNTAX_ERROR(parser, name->token.position, "'%s' takes %zu operand%s, not %u",
                        name->token.text, arity, arity == 1 ? "" : "s", node.count);
    return ph_add_node(parser, name, node, signature);
}

/* For a name such as `ugt`, the nearest would be the opposite of what is meant. */
static void refuse_greater_than(const ph_rule_parser *parser, const ph_token *name)
{
    size_t length = strlen(name->text);
    if (length < 3 || name->text[length - 2] != 'g')
        return;
    ph_token mirrored = *name;
    mirrored.text[length - 2] = 'l';
    ph_op op = ph_find_operator(mirrored.text, length);
    if (op != PH_OP_COUNT && *ph_operators[op].signature == 'b')
        PH_SYNTAX_ERROR(parser, name->position,
                        "there is no '%s'; write '%s', with the operands swapped", name->text,
                        mirrored.text);
}

static _Noreturn void fail_on_unknown_operator(const ph_rule_parser *parser, const ph_token *name)
{
    refuse_greater_than(parser, name);
    for (unsigned fact = 0; fact < PH_FACT_COUNT; fact++)
        if (strcmp(ph_facts[fact].name, name->text) == 0)
            PH_SYNTAX_ERROR(parser, name->position, "'%s' is a fact, which a pattern cannot hold",
                            name->text);
    ph_suggestion suggestion = ph_suggest_for(name->text);
    for (unsigned op = 0; op < PH_OP_COUNT; op++)
        if (ph_operators[op].weight)
            ph_suggestion_offer(&suggestion, ph_operators[op].name);
    for (unsigned fact = 0; fact < PH_FACT_COUNT; fact++)
        ph_suggestion_offer(&suggestion, ph_facts[fact].name);
    if (suggestion.nearest)
        PH_SYNTAX_ERROR(parser, name->position, "unknown operator '%s'; did you mean '%s'?",
                        name->text, suggestion.nearest);
    PH_SYNTAX_ERROR(parser, name->position, "unknown operator '%s'", name->text);
}

uint8_t ph_parse_rule_operator(ph_rule_parser *parser, const ph_lexeme *name, ph_node_kind kind,
                               ph_production *operand)
{
    const ph_token *token = &name->token;
    ph_op op = ph_find_operator(token->text, strlen(token->text));
    if (op == PH_OP_COUNT)
        fail_on_unknown_operator(parser, token);
    if (!ph_operators[op].weight)
        PH_SYNTAX_ERROR(parser, token->position, "'%s' cannot be used in a rule", token->text);
    if (kind == PH_NODE_OPERATION && !ph_op_is(op, PH_TRAIT_LANEWISE))
        PH_SYNTAX_ERROR(parser, token->position,
                        "'%s' does not work lane by lane, so an expression cannot use it",
                        token->text);
    ph_rule_node node = {.kind = (uint8_t)kind, .code = (uint8_t)op};
    return parse_call(parser, name, node, ph_operators[op].signature, operand);
}

uint8_t ph_parse_rule_fact(ph_rule_parser *parser, const ph_lexeme *name)
{
    for (unsigned fact = 0; fact < PH_FACT_COUNT; fact++) {
        if (strcmp(ph_facts[fact].name, name->token.text) == 0) {
            ph_rule_node node = {.kind = PH_NODE_FACT, .code = (uint8_t)fact};
            return parse_call(parser, name, node, ph_facts[fact].signature,
                              ph_parse_rule_expression);
        }
    }
    return PH_NO_NODE;
}
