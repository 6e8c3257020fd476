/* Damages each built-in rule of a file in several ways, and prints what the prover makes of each.
 *
 *   damage-rules FILE-NAME */
#include "prove/prove.h"
#include "prove/query.h"
#include "rules/facts.h"
#include "rules/proof.h"
#include "rules/window.h"

#include <stdio.h>

typedef struct {
    ph_prover *prover;
    const ph_rule *original;
    ph_rule rule;
    ph_rule_node nodes[PH_MAX_RULE_NODES];
    unsigned tried;
} victim;

/* Each may take the other's place, with the same types. */
static const uint8_t similar_operators[][2] = {
    {PH_OP_ADD, PH_OP_SUB},         {PH_OP_MUL, PH_OP_ADD},          {PH_OP_NEG, PH_OP_ABS},
    {PH_OP_UDIV, PH_OP_UREM},       {PH_OP_SDIV, PH_OP_SREM},        {PH_OP_SMOD, PH_OP_SDIV},
    {PH_OP_AND, PH_OP_OR},          {PH_OP_XOR, PH_OP_AND},          {PH_OP_NOT, PH_OP_COPY},
    {PH_OP_SHL, PH_OP_LSHR},        {PH_OP_ASHR, PH_OP_LSHR},        {PH_OP_EQ, PH_OP_NE},
    {PH_OP_ULT, PH_OP_ULE},         {PH_OP_SLT, PH_OP_SLE},          {PH_OP_UMIN, PH_OP_UMAX},
    {PH_OP_SMIN, PH_OP_SMAX},       {PH_OP_UCLAMP, PH_OP_SCLAMP},    {PH_OP_SIGN, PH_OP_NEG},
    {PH_OP_BIT_REVERSE, PH_OP_NEG}, {PH_OP_ZEXT, PH_OP_SEXT},        {PH_OP_FTOU, PH_OP_FTOS},
    {PH_OP_UTOF, PH_OP_STOF},       {PH_OP_FADD, PH_OP_FSUB},        {PH_OP_FMUL, PH_OP_FDIV},
    {PH_OP_FSCALE, PH_OP_FDIV},     {PH_OP_FNEG, PH_OP_FABS},        {PH_OP_FOEQ, PH_OP_FUEQ},
    {PH_OP_FONE, PH_OP_FUNE},       {PH_OP_FOLT, PH_OP_FOLE},        {PH_OP_FULT, PH_OP_FULE},
    {PH_OP_IS_NAN, PH_OP_IS_INF},   {PH_OP_FLOOR, PH_OP_FRACT},      {PH_OP_CEIL, PH_OP_FRACT},
    {PH_OP_FTRUNC, PH_OP_FRACT},    {PH_OP_ROUND_EVEN, PH_OP_FRACT}, {PH_OP_FMIN, PH_OP_FMAX},
    {PH_OP_NMIN, PH_OP_FADD},       {PH_OP_NMAX, PH_OP_FADD},        {PH_OP_FCLAMP, PH_OP_MIX},
    {PH_OP_TRANSPOSE, PH_OP_COPY},
};

static void restore(victim *v)
{
    v->rule = *v->original;
    memcpy(v->nodes, ph_builtin_rules.nodes + v->rule.first_node,
           v->rule.node_count * sizeof *v->nodes);
}

/* The narrow widths are enough to show nearly any fault, and far cheaper. */
static void judge(victim *v, const char *damage, const char *detail)
{
    static const char *const outcomes[] = {[PH_PROVEN] = "survived",
                                           [PH_REFUTED] = "refuted",
                                           [PH_NEVER_APPLIES] = "never-fires",
                                           [PH_UNDECIDED] = "undecided"};
    ph_goal narrow = {ph_width_bit(1) | ph_width_bit(3) | ph_width_bit(8) | ph_width_bit(16), 16,
                      1};
    ph_verdict verdict = ph_prove(v->prover, &v->rule, v->nodes, narrow);
    if (verdict.outcome == PH_NEVER_APPLIES)
        verdict = ph_prove(v->prover, &v->rule, v->nodes, PH_ORDINARY_GOAL);
    bool is_false_somewhere = verdict.false_widths & v->original->proof.int_widths;
    (void)printf("%s %s: %s%s\n", outcomes[is_false_somewhere ? PH_REFUTED : verdict.outcome],
                 v->rule.name, damage, detail);
    (void)fflush(stdout);
    v->tried++;
    restore(v);
}

static void drop_guard(victim *v)
{
    if (v->rule.guard == PH_NO_NODE)
        return;
    ph_rule_node guard = v->nodes[v->rule.guard];
    v->rule.guard = PH_NO_NODE;
    judge(v, "without its guard", "");
    for (unsigned n = 0; guard.kind == PH_NODE_OPERATION && guard.code == PH_OP_AND && n < 2; n++) {
        v->rule.guard = guard.operands[n];
        judge(v, "without what is ", n ? "before the last &&" : "after the last &&");
    }
}

static void drop_permissions(victim *v)
{
    for (ph_flags permission = 1; permission < PH_PERMISSIONS; permission *= 2) {
        if (!(v->rule.needs & permission))
            continue;
        ph_text name = {0};
        ph_describe_permissions(v->prover->arena.context, &name, permission);
        v->rule.needs &= ~permission;
        judge(v, "without ", name.items);
    }
}

static void change_a_literal(victim *v)
{
    for (unsigned i = v->rule.result_end; i--;) {
        ph_rule_node *node = &v->nodes[i];
        if (node->kind != PH_NODE_LITERAL)
            continue;
        double two = 2;
        if (node->code == PH_LITERAL_FLOAT)
            memcpy(&node->literal, &two, sizeof two);
        else
            node->literal ^= 1;
        judge(v, "with its last literal changed", "");
        return;
    }
}

static bool change_operator(ph_rule_node *node)
{
    for (size_t i = 0; ph_has_operator(node) && i < PH_COUNT_OF(similar_operators); i++) {
        for (unsigned side = 0; side < 2; side++) {
            if (node->code == similar_operators[i][side]) {
                node->code = similar_operators[i][!side];
                return true;
            }
        }
    }
    return false;
}

/* The last is in the result if it has any, and otherwise is the pattern's root. */
static void change_an_operator(victim *v)
{
    for (unsigned i = v->rule.result_end; i--;) {
        if (change_operator(&v->nodes[i])) {
            judge(v, "with its last operator changed to ", ph_operators[v->nodes[i].code].name);
            return;
        }
    }
}

/* For rules that only move values: another name or path takes the place of one. */
static void change_a_name(victim *v)
{
    ph_rule_node *result = &v->nodes[v->rule.result];
    uint8_t *use = result->kind == PH_NODE_INSTRUCTION ? &result->operands[result->count - 1]
                                                       : &v->rule.result;
    for (uint8_t i = 0; i < v->rule.pattern_end; i++) {
        if (i != *use && !v->nodes[i].count && v->nodes[i].kinds == v->nodes[*use].kinds) {
            *use = i;
            judge(v, "with another name in its result", "");
            return;
        }
    }
}

static void damage_file(ph_prover *prover, void *file)
{
    const ph_rule_set *set = &ph_builtin_rules;
    for (const ph_rule *rule = set->rules; rule < set->rules + set->rule_count; rule++) {
        if (strcmp(set->files[rule->file], file) != 0)
            continue;
        victim v = {.prover = prover, .original = rule};
        restore(&v);
        drop_guard(&v);
        drop_permissions(&v);
        change_a_literal(&v);
        change_an_operator(&v);
        if (!ph_is_window_rule(rule) && (!v.tried || rule->proof.status == PH_PROOF_STRUCTURAL))
            change_a_name(&v);
        if (!v.tried)
            (void)printf("untouched %s\n", rule->name);
    }
}

static void report(void *user, ph_severity severity, ph_position position, const char *message)
{
    (void)user, (void)severity, (void)position;
    (void)fprintf(stderr, "damage-rules: %s\n", message);
}

int main(int count, char **arguments)
{
    if (count != 2) {
        (void)fputs("usage: damage-rules FILE-NAME\n", stderr);
        return 2;
    }
    ph_context context;
    ph_context_init(&context, report, NULL);
    bool done = ph_with_prover(&context, damage_file, arguments[1]);
    ph_context_release(&context);
    return done ? 0 : 1;
}
