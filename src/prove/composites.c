/* A value is a function from paths to scalars, and paths have any length, so a proof covers every
 * nesting of aggregates and every type of element. */
#include "prove/composites.h"

#include "ir/constant.h"
#include "rules/facts.h"

#include <inttypes.h>

/* In a meaning, $a to $d name the operands and $v the node, and $A to $D and $L their lane counts.
 * A value's term is its scalar at the path `r`. */

static const char prelude[] =
    "(define-sort Path () (Seq Int))(define-fun nothing () Path (as seq.empty Path))\n"
    "(define-fun head ((p Path)) Int (seq.nth p 0))\n"
    "(define-fun after ((p Path) (n Int)) Path (seq.extract p n (- (seq.len p) n)))\n"
    "(define-fun at ((i Int) (p Path)) Path (seq.++ (seq.unit i) p))\n"
    "(define-fun rehead ((i Int) (p Path)) Path (at i (after p 1)))\n"
    "(define-fun is_lane ((p Path) (lanes Int)) Bool\n"
    "  (and (= (seq.len p) 1) (<= 0 (head p)) (< (head p) lanes)))\n"
    "(declare-fun number (Path) Int)\n"
    "(define-fun holds ((scalar Path)) Bool (distinct (number scalar) 0))\n"
    "(define-fun truth ((b Bool)) Path (seq.unit (ite b (- 1) (- 2))))\n"
    "(assert (and (holds (truth true)) (not (holds (truth false)))))\n"
    "(define-fun no_lane () Int 4294967295)\n";

_Static_assert(PH_NO_LANE == 4294967295U, "the prelude spells it out");

#define INDEX(operand) "(number (" operand " nothing))"
#define OUT_OF_RANGE(operand) "(not (and (<= 0 " INDEX(operand) ") (< " INDEX(operand) " $A)))"

static const ph_meaning instructions[PH_OP_COUNT] = {
    [PH_OP_COPY] = {.value = "($a r)"},
    [PH_OP_RELAYOUT] = {.value = "($a r)"},
    [PH_OP_SELECT] = {.value = "(ite (holds ($a r)) ($b r) ($c r))"},
    [PH_OP_CHOOSE] = {.value = "(ite (holds ($a nothing)) ($b r) ($c r))"},
    [PH_OP_EXTRACT] =
        {.value = "($a (seq.++ $b r))",
         .axiom = "(ite (= $b nothing) (= $L $A) (=> (> $A 1) (and (is_lane $b $A) (= $L 1))))"},
    [PH_OP_INSERT] =
        {.value = "(ite (seq.prefixof $c r) ($b (after r (seq.len $c))) ($a r))",
         .axiom = "(ite (= $c nothing) (= $B $A) (=> (> $A 1) (and (is_lane $c $A) (= $B 1))))"},
    [PH_OP_SHUFFLE] = {.value = "(let ((i (seq.nth $c (head r)))) (ite (= i no_lane) nothing "
                                "(ite (< i $A) ($a (seq.unit i)) ($b (seq.unit (- i $A))))))",
                       .axiom = "(and (> $A 1) (> $B 1) (> $L 1) (= (seq.len $c) $L))"},
    [PH_OP_EXTRACT_LANE] = {.value = "($a (seq.unit " INDEX("$b") "))",
                            .fails = OUT_OF_RANGE("$b"),
                            .axiom = "(> $A 1)"},
    [PH_OP_INSERT_LANE] = {.value = "(ite (= (head r) " INDEX("$c") ") ($b nothing) ($a r))",
                           .fails = OUT_OF_RANGE("$c"),
                           .axiom = "(> $A 1)"},
    [PH_OP_TRANSPOSE] = {.value = "(ite (= (seq.len r) 2) "
                                  "($a (at (seq.nth r 1) (seq.unit (head r)))) nothing)",
                         .axiom = "(= $L $A 1)"},
};

static const ph_meaning facts[PH_FACT_COUNT] = {
    [PH_FACT_EMPTY] = {.value = "(= $a nothing)"},
    [PH_FACT_DISJOINT] = {.value = "(not (or (seq.prefixof $a $b) (seq.prefixof $b $a)))"},
    [PH_FACT_PREFIX] = {.value = "(seq.prefixof $a $b)"},
    [PH_FACT_JOIN] = {.value = "(seq.++ $a $b)"},
    [PH_FACT_SUFFIX] = {.value = "(after $a (seq.len $b))", .axiom = "(seq.prefixof $b $a)"},
    [PH_FACT_INDEX] = {.value = "(seq.unit " INDEX("$a") ")",
                       .axiom = "(and (= $A 1) (<= 0 " INDEX("$a") "))"},
    [PH_FACT_PART] = {.value = "($a (at ($a_part (head $b)) r))", .axiom = "(distinct $b nothing)"},
    [PH_FACT_WITHIN] = {.value = "($a_within $b)", .axiom = "(distinct $b nothing)"},
};

/* These speak of each entry of a mask. For a fact that gives a mask, `entry` defines entry `i`;
 * for one that gives a truth, it is what every entry must meet. */
static const struct {
    const char *length, *entry;
} mask_facts[PH_FACT_COUNT] = {
    [PH_FACT_IDENTITY] = {"(seq.len $a)", "(= (seq.nth $a i) i)"},
    [PH_FACT_BELOW] = {"(seq.len $a)", "(< (seq.nth $a i) $B)"},
    [PH_FACT_COMPOSE] = {"(seq.len $b)",
                         "(and (<= 0 (seq.nth $b i)) (< (seq.nth $b i) (seq.len $a)) "
                         "(= (seq.nth $v i) (seq.nth $a (seq.nth $b i))))"},
    [PH_FACT_BEYOND] = {"(seq.len $a)",
                        "(and (>= (seq.nth $a i) $B) (distinct (seq.nth $a i) no_lane) "
                        "(= (seq.nth $v i) (- (seq.nth $a i) $B)))"},
    [PH_FACT_BLEND] = {"$A", "(= (seq.nth $v i) (ite (holds ($a (seq.unit i))) i (+ $A i)))"},
};

static const char *const logic[PH_OP_COUNT] = {
    [PH_OP_AND] = "(and $a $b)", [PH_OP_OR] = "(or $a $b)", [PH_OP_NOT] = "(not $a)"};

bool ph_is_composite_rule(const ph_query *query)
{
    for (unsigned i = 0; i < query->rule->node_count; i++) {
        const ph_rule_node *node = &query->nodes[i];
        if (node->kinds == PH_KIND_PATH ||
            (node->kind == PH_NODE_INSTRUCTION && !ph_op_is(node->code, PH_TRAIT_LANEWISE) &&
             node->code != PH_OP_CHOOSE && node->code != PH_OP_COPY))
            return true;
    }
    return false;
}

bool ph_speaks_of_masks(const ph_query *query)
{
    for (unsigned fact = 0; fact < PH_FACT_COUNT; fact++)
        if (mask_facts[fact].entry && ph_uses_fact(query, fact))
            return true;
    return false;
}

static const char *lanes_of(const ph_query *query, unsigned node)
{
    unsigned leader = query->nodes[node].lanes_of;
    return leader == PH_NO_NODE ? "1" : ph_format(query, "lanes%u", leader);
}

static void emit_term(ph_query *query, unsigned node, const char *term)
{
    const uint8_t *operands = query->nodes[node].operands;
    for (const char *mark; (mark = strchr(term, '$')); term = mark + 2) {
        char letter = mark[1];
        PH_EMIT(query, "%.*s", (int)(mark - term), term);
        if (letter >= 'a')
            PH_EMIT(query, "v%u", letter == 'v' ? node : operands[letter - 'a']);
        else
            PH_EMIT(query, "%s", lanes_of(query, letter == 'L' ? node : operands[letter - 'A']));
    }
    PH_EMIT(query, "%s", term);
}

static bool is_condition(const ph_rule_node *node)
{
    return node->kind == PH_NODE_OPERATION ||
           (node->kind == PH_NODE_FACT && node->kinds == PH_KIND_BOOL);
}

static bool only_casts_bits(const ph_query *query)
{
    for (unsigned i = 0; i < query->rule->node_count; i++) {
        const ph_rule_node *node = &query->nodes[i];
        if (node->count && (node->kind != PH_NODE_INSTRUCTION || node->code != PH_OP_BITCAST))
            return false;
    }
    return true;
}

/* Each part of a vector holds as many lanes as it has, and each part of an aggregate one index. */
static ph_meaning of_construct(ph_query *query, unsigned node)
{
    const ph_rule_node *self = &query->nodes[node];
    if (query->nodes[self->operands[0]].kind == PH_NODE_PARTS)
        return (ph_meaning){
            .value = "(ite (= r nothing) nothing ($a (at ($a_part (head r)) ($a_within r))))"};
    const char *value = "nothing", *lanes = "0";
    for (char n = (char)self->count; n--;) {
        value = ph_format(query,
                          "(let ((size (ite (> $L 1) $%c 1))) (ite (< i size) ($%c (ite (> size 1) "
                          "(seq.unit i) (after r 1))) (let ((i (- i size))) %s)))",
                          'A' + n, 'a' + n, value);
        lanes = ph_format(query, "(+ $%c %s)", 'A' + n, lanes);
    }
    return (ph_meaning){
        .value = ph_format(query, "(ite (= r nothing) nothing (let ((i (head r))) %s))", value),
        .axiom = ph_format(query, "(=> (> $L 1) (= $L %s))", lanes)};
}

/* An operator that is safe, and whose operands settle its type, is some function of their lanes. */
static ph_meaning of_lanewise(ph_query *query, unsigned node)
{
    const ph_operator *op = &ph_operators[query->nodes[node].code];
    if ((op->traits & (PH_TRAIT_LANEWISE | PH_TRAIT_UNSAFE)) != PH_TRAIT_LANEWISE ||
        (op->signature[0] != 'b' && op->signature[0] != op->signature[2]))
        return (ph_meaning){0};
    const char *sorts = "", *operands = "";
    for (char n = 0; op->signature[2 + n]; n++) {
        sorts = ph_format(query, "%s Path", sorts);
        operands =
            ph_format(query, "%s ($%c (ite (> $%c 1) r nothing))", operands, 'a' + n, 'A' + n);
    }
    const char *declaration =
        ph_format(query, "(declare-fun some_%s (%s) Path)\n", op->name, sorts);
    if (!strstr(query->script.items, declaration))
        PH_EMIT(query, "%s", declaration);
    query->is_approximate = true;
    return (ph_meaning){.value = ph_format(query, "(at (- 3) (some_%s%s))", op->name, operands)};
}

static ph_meaning of_instruction(ph_query *query, unsigned node)
{
    ph_op op = query->nodes[node].code;
    if (op == PH_OP_CONSTRUCT)
        return of_construct(query, node);
    /* Where nothing else happens, a value may as well be its string of bits. */
    if (op == PH_OP_BITCAST && only_casts_bits(query))
        return instructions[PH_OP_COPY];
    return instructions[op].value ? instructions[op] : of_lanewise(query, node);
}

/* Most proofs need only the first entry, and the one that the sides are compared at. */
static const char *of_all_entries(const ph_query *query, const char *entry)
{
    const char *all = ph_format(query, "(let ((i (head place))) %s)", entry);
    for (unsigned i = query->spells_out_masks ? PH_MAX_LANES : 1; i--;)
        all = ph_format(query, "(let ((i %u)) %s) %s", i, entry, all);
    return ph_format(query, "(and %s)", all);
}

/* A truth that is false has an entry to show for it. */
static ph_meaning of_mask_fact(ph_query *query, unsigned node)
{
    ph_fact_id fact = query->nodes[node].code;
    const char *length = mask_facts[fact].length;
    const char *entry =
        ph_format(query, "(=> (and (<= 0 i) (< i %s)) %s)", length, mask_facts[fact].entry);
    const char *all = of_all_entries(query, entry);
    if (query->nodes[node].kinds == PH_KIND_PATH)
        return (ph_meaning){.value = "$v",
                            .axiom = ph_format(query, "(and (= (seq.len $v) %s) %s)", length, all)};
    PH_EMIT(query, "(declare-const exception%u Int)\n", node);
    return (ph_meaning){.value = "$v",
                        .axiom = ph_format(query, "(ite $v %s (let ((i exception%u)) (not %s)))",
                                           all, node, entry)};
}

/* Which part an index leads into, and to which lane of it, is left open. */
static void declare_parts(ph_query *query, unsigned node)
{
    emit_term(query, node,
              "(declare-fun $v_part (Int) Int)(declare-fun $v_lane (Int) Int)\n"
              "(define-fun $v_within ((p Path)) Path\n"
              "  (ite (< ($v_lane (head p)) 0) (after p 1) (rehead ($v_lane (head p)) p)))\n");
}

static ph_meaning of_operation(const ph_query *query, const ph_rule_node *node)
{
    for (unsigned n = 0; n < node->count; n++)
        if (!is_condition(&query->nodes[node->operands[n]]))
            return (ph_meaning){0};
    return (ph_meaning){.value = logic[node->code]};
}

static ph_meaning meaning_of(ph_query *query, unsigned node)
{
    const ph_rule_node *self = &query->nodes[node], *first = &query->nodes[self->operands[0]];
    switch ((ph_node_kind)self->kind) {
    case PH_NODE_INSTRUCTION: return of_instruction(query, node);
    case PH_NODE_OPERATION: return of_operation(query, self);
    case PH_NODE_FACT:
        return mask_facts[self->code].entry ? of_mask_fact(query, node) : facts[self->code];
    case PH_NODE_COMPUTED:
        if (self->kinds == PH_KIND_PATH)
            return (ph_meaning){.value = "$a"};
        return (ph_meaning){.value = is_condition(first) ? "(truth $a)"
                                                         : "($a (ite (= $A $L) r nothing))"};
    case PH_NODE_LITERAL:
        if (self->kinds == PH_KIND_BOOL)
            return (ph_meaning){.value = self->literal ? "(truth true)" : "(truth false)"};
        return (ph_meaning){
            .value = ph_format(query, "(at (- 4) (seq.unit %u))", node),
            .axiom = self->code == PH_LITERAL_UNSIGNED
                         ? ph_format(query, "(= (number ($v nothing)) %" PRIu64 ")", self->literal)
                         : NULL};
    case PH_NODE_PARTS: declare_parts(query, node); break;
    default: break;
    }
    return (ph_meaning){.value = self->kinds == PH_KIND_PATH ? "$v"
                                                             : ph_format(query, "(at %u r)", node)};
}

static bool encode_node(ph_query *query, unsigned node)
{
    const ph_rule_node *self = &query->nodes[node];
    ph_meaning meaning = meaning_of(query, node);
    if (!meaning.value) {
        query->obstacle = ph_node_operator_name(self);
        return false;
    }
    query->is_approximate |= self->kind == PH_NODE_LITERAL && self->kinds != PH_KIND_BOOL;
    const char *sort = is_condition(self) ? "Bool" : "Path";
    bool is_function = !is_condition(self) && self->kinds != PH_KIND_PATH;
    emit_term(query, node,
              strcmp(meaning.value, "$v") == 0
                  ? ph_format(query, "(declare-const $v %s)\n", sort)
                  : ph_format(query, "(define-fun $v (%s) %s %s)\n", is_function ? "(r Path)" : "",
                              sort, meaning.value));
    if (meaning.axiom)
        emit_term(query, node, ph_format(query, "(assert %s)\n", meaning.axiom));
    if (meaning.fails && node < query->rule->pattern_end)
        emit_term(query, node, ph_format(query, "(assert (not %s))\n", meaning.fails));
    emit_term(query, node,
              ph_format(query, "(define-fun f%u () Bool %s)\n", node,
                        meaning.fails ? meaning.fails : "false"));
    return true;
}

/* An axiom of an instruction is that it is well typed, which the matcher checks of new ones too. */
bool ph_encode_composites(ph_query *query)
{
    const ph_rule *rule = query->rule;
    query->script.count = 0;
    query->is_approximate = false;
    PH_EMIT(query, "%s(declare-const place Path)\n", prelude);
    for (unsigned i = 0; i < rule->node_count; i++)
        PH_EMIT(query, "(declare-const lanes%u Int)(assert (<= 1 lanes%u %d))\n", i, i,
                PH_MAX_LANES);
    uint64_t live = ph_live_nodes(query);
    for (unsigned i = 0; i < rule->node_count; i++)
        if (live & ph_node_bit(i) && !encode_node(query, i))
            return false;
    if (rule->guard != PH_NO_NODE && is_condition(&query->nodes[rule->guard]))
        PH_EMIT(query, "(assert v%u)\n", rule->guard);
    return true;
}

void ph_assert_composite_difference(ph_query *query)
{
    const ph_rule *rule = query->rule;
    unsigned root = rule->pattern_end - 1U;
    const ph_rule_node *top = &query->nodes[root];
    uint64_t live = ph_live_nodes(query);
    PH_EMIT(query, "(define-fun left () Path (v%u place))(define-fun right () Path (v%u place))\n",
            root, rule->result);
    PH_EMIT(query, "(define-fun right_fails () Bool (or false false");
    for (unsigned i = rule->pattern_end; i < rule->result_end; i++)
        if (live & ph_node_bit(i))
            PH_EMIT(query, " f%u", i);
    PH_EMIT(query, "))\n");

    /* The place is one of the root's scalars. */
    bool is_numeric = !(top->kinds & PH_KIND_OTHER);
    emit_term(
        query, root,
        ph_format(query, "(assert (ite (> $L 1) (is_lane place $L) %s))\n",
                  is_numeric ? "(= place nothing)" : "(or (= place nothing) (<= 0 (head place)))"));
    if (top->code == PH_OP_EXTRACT)
        emit_term(query, root,
                  "(assert (=> (and (> $A 1) (distinct $b nothing)) (= place nothing)))\n");
    PH_EMIT(query,
            "(assert (or right_fails (and (distinct left nothing) (distinct left right))))\n");
}
