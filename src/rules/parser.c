/* A rule's pattern, result and clauses. */
#include "base/text.h"
#include "rules/facts.h"
#include "rules/proof.h"
#include "rules/syntax.h"
#include "rules/window.h"

#include <string.h>

typedef struct {
    const char *name;
    uint32_t bit;
} keyword;

static const keyword domains[] = {
    {"wrap", PH_DOMAIN_WRAP},   {"trap", PH_DOMAIN_TRAP}, {"int", PH_DOMAIN_INT},
    {"float", PH_DOMAIN_FLOAT}, {"any", PH_DOMAIN_ANY},   {NULL, 0},
};

static const keyword permissions[] = {
    {"nnan", PH_NNAN},       {"ninf", PH_NINF},         {"nsz", PH_NSZ},
    {"arcp", PH_ARCP},       {"contract", PH_CONTRACT}, {"reassoc", PH_REASSOC},
    {"noflush", PH_NOFLUSH}, {"nearest", PH_NEAREST},   {NULL, 0},
};

static void list_keywords(ph_context *context, ph_text *text, const keyword *keywords,
                          uint32_t bits)
{
    for (const char *separator = ""; keywords->name; keywords++) {
        if (bits & keywords->bit) {
            ph_append(context, text, "%s%s", separator, keywords->name);
            separator = " ";
        }
    }
}

void ph_describe_permissions(ph_context *context, ph_text *text, ph_flags flags)
{
    list_keywords(context, text, permissions, flags);
}

static uint8_t parse_pattern(ph_rule_parser *parser)
{
    if (ph_parser_sees_literal(parser))
        return ph_parse_rule_literal(parser);
    bool is_constant = ph_parser_accept(parser, "#");
    ph_lexeme name = ph_parser_take_name(parser, is_constant ? "a name" : "a pattern");
    if (is_constant)
        return ph_bind_name(parser, &name, PH_NODE_CONSTANT);
    if (ph_parser_sees(parser, "("))
        return ph_parse_rule_operator(parser, &name, PH_NODE_INSTRUCTION, parse_pattern);
    if (ph_parser_accept(parser, "@")) {
        ph_lexeme op = ph_parser_take_name(parser, "an operator");
        uint8_t node = ph_parse_rule_operator(parser, &op, PH_NODE_INSTRUCTION, parse_pattern);
        return ph_give_name(parser, node, &name);
    }
    return ph_bind_name(parser, &name,
                        ph_parser_accept(parser, "...") ? PH_NODE_PARTS : PH_NODE_VARIABLE);
}

static uint8_t add_computed(ph_rule_parser *parser, uint8_t expression)
{
    ph_lexeme at = {.token.position = parser->draft->positions[expression],
                    .text_offset = parser->draft->nodes[expression].text_offset};
    ph_rule_node node = {.kind = PH_NODE_COMPUTED, .count = 1, .operands = {expression}};
    return ph_add_node(parser, &at, node, NULL);
}

static uint8_t parse_result(ph_rule_parser *parser);

static uint8_t parse_result_term(ph_rule_parser *parser)
{
    if (ph_parser_sees_literal(parser) || ph_parser_accept(parser, "#"))
        return add_computed(parser, ph_parse_rule_unary(parser));
    ph_lexeme name = ph_parser_take_name(parser, "a result");
    if (!ph_parser_sees(parser, "("))
        return ph_bound_name(parser, &name);
    uint8_t fact = ph_parse_rule_fact(parser, &name);
    if (fact == PH_NO_NODE)
        return ph_parse_rule_operator(parser, &name, PH_NODE_INSTRUCTION, parse_result);
    return parser->draft->nodes[fact].code == PH_FACT_PART ? fact : add_computed(parser, fact);
}

static uint8_t parse_result(ph_rule_parser *parser)
{
    uint8_t node = parse_result_term(parser);
    if (ph_parser_sees_infix(parser))
        ph_parser_refuse(parser, parser->token.text,
                         "name the operator, or put constants in '#(...)', as in '#(a + b)'");
    return node;
}

static uint32_t parse_keyword(ph_rule_parser *parser, const keyword *keywords, const char *what)
{
    ph_token word = ph_parser_take_name(parser, what).token;
    ph_suggestion suggestion = ph_suggest_for(word.text);
    for (const keyword *each = keywords; each->name; each++) {
        if (strcmp(each->name, word.text) == 0)
            return each->bit;
        ph_suggestion_offer(&suggestion, each->name);
    }
    if (suggestion.nearest)
        PH_SYNTAX_ERROR(parser, word.position, "'%s' is not %s; did you mean '%s'?", word.text,
                        what, suggestion.nearest);
    ph_text all = {0};
    list_keywords(parser->lexer.context, &all, keywords, UINT32_MAX);
    PH_SYNTAX_ERROR(parser, word.position, "'%s' is not %s; those are: %s", word.text, what,
                    all.items);
}

static const char clause_order[] = "'for', 'needs' and 'if' come once each, in that order";

static bool sees_clause(const ph_rule_parser *parser)
{
    return ph_parser_sees(parser, "for") || ph_parser_sees(parser, "needs") ||
           ph_parser_sees(parser, "if");
}

static uint32_t parse_keywords(ph_rule_parser *parser, const keyword *keywords, const char *what)
{
    uint32_t bits = 0;
    do
        bits |= parse_keyword(parser, keywords, what);
    while (parser->token.kind == PH_TOKEN_WORD && !sees_clause(parser));
    ph_parser_refuse(parser, ",", "only spaces go between these words");
    ph_parser_refuse(parser, "for", clause_order);
    return bits;
}

static void parse_clauses(ph_rule_parser *parser, ph_rule *rule)
{
    ph_position position = parser->token.position;
    rule->domains = PH_DOMAIN_ANY;
    if (ph_parser_accept(parser, "for"))
        rule->domains = (uint8_t)parse_keywords(parser, domains, "a domain");
    if (rule->domains & PH_DOMAIN_ANY && rule->domains != PH_DOMAIN_ANY)
        PH_SYNTAX_ERROR(parser, position, "'any' cannot be listed with other domains");
    if (ph_is_window_rule(rule) && rule->domains & (PH_DOMAIN_WRAP | PH_DOMAIN_FLOAT))
        PH_SYNTAX_ERROR(parser, position, "a window's domains are 'trap', 'int' and 'any'");

    position = parser->token.position;
    if (ph_parser_accept(parser, "needs"))
        rule->needs = parse_keywords(parser, permissions, "a permission");
    if (rule->needs && !(rule->domains & PH_DOMAIN_FLOAT))
        PH_SYNTAX_ERROR(parser, position, "only a rule for 'float' can need permissions");

    ph_production *guard =
        ph_is_window_rule(rule) ? ph_parse_window_guard : ph_parse_rule_expression;
    bool has_guard = ph_parser_accept(parser, "if");
    parser->draft->guard_position = parser->token.position;
    rule->guard = has_guard ? guard(parser) : PH_NO_NODE;
    if (sees_clause(parser))
        ph_parser_refuse(parser, parser->token.text, clause_order);
    if (parser->token.kind != PH_TOKEN_END && parser->token.kind != PH_TOKEN_LABEL)
        ph_parser_expected(parser, "the end of the rule");
}

static void mark_commuting_nodes(ph_rule_parser *parser, ph_draft *draft)
{
    unsigned count = 0;
    for (unsigned i = 0; i < draft->rule.pattern_end; i++) {
        ph_rule_node *node = &draft->nodes[i];
        node->commutes = node->kind == PH_NODE_INSTRUCTION &&
                         ph_op_is(node->code, PH_TRAIT_COMMUTES) &&
                         node->operands[0] != node->operands[1];
        count += node->commutes;
    }
    if (count > PH_MAX_COMMUTING_NODES)
        PH_SYNTAX_ERROR(parser, draft->rule.position,
                        "a pattern may have at most %d operators that commute",
                        PH_MAX_COMMUTING_NODES);
}

static void parse_sides(ph_rule_parser *parser, ph_draft *draft)
{
    ph_rule *rule = &draft->rule;
    uint8_t root = parse_pattern(parser);
    if (draft->nodes[root].kind != PH_NODE_INSTRUCTION)
        PH_SYNTAX_ERROR(parser, draft->positions[root],
                        "a pattern must start with an operator's name, as 'add(x, 0)' does");
    rule->pattern_end = rule->node_count;
    mark_commuting_nodes(parser, draft);
    ph_parser_expect(parser, "=>");
    draft->result_position = parser->token.position;
    rule->result = parse_result(parser);
    rule->result_end = rule->node_count;
}

void ph_start_rule_parser(ph_rule_parser *parser, ph_context *context, ph_bytes source)
{
    *parser = (ph_rule_parser){.lexer = ph_start_lexer(context, source)};
    parser->token = ph_next_token(&parser->lexer);
    if (!ph_parser_sees(parser, "version"))
        return;
    parser->token = ph_next_token(&parser->lexer);
    if (!ph_parser_sees(parser, "1"))
        ph_parser_expected(parser, "version 1");
    parser->token = ph_next_token(&parser->lexer);
}

bool ph_parse_rule(ph_rule_parser *parser, ph_draft *draft)
{
    if (parser->token.kind == PH_TOKEN_END)
        return false;
    static const char comments[] = "a comment starts with '//'";
    ph_parser_refuse(parser, "#", comments);
    ph_parser_refuse(parser, "/", comments);
    if (parser->token.kind != PH_TOKEN_LABEL)
        ph_parser_expected(parser, "a rule's name and a colon");
    *draft = (ph_draft){.context = parser->lexer.context,
                        .rule.line = parser->token.line,
                        .rule.position = parser->token.position};
    memcpy(draft->name, parser->token.text, sizeof draft->name);
    parser->draft = draft;
    parser->text_length = 0;
    parser->token = ph_next_token(&parser->lexer);

    if (ph_parser_sees(parser, "["))
        ph_parse_window_sides(parser);
    else
        parse_sides(parser, draft);
    parse_clauses(parser, &draft->rule);
    return true;
}
