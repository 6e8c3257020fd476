/* Says why rules and constant folding leave an instruction alone.
 *
 * This looks at a function that has settled, so the matcher itself need explain nothing, and what
 * is held back at first and folded later is not reported. */
#include "ir/analysis.h"
#include "ir/constant.h"
#include "ir/evaluate.h"
#include "passes/trace.h"
#include "rules/match.h"
#include "rules/proof.h"

/* The flags that hide an instruction from the matcher, or stop it before it says why. */
enum { HIDING = PH_SEALED | PH_PINNED | PH_EXACT };

typedef struct {
    ph_optimizer *optimizer;
    ph_function *function;
    /* By value: its HIDING flags, which are taken off meanwhile. */
    ph_flags *hidden;
    ph_text reason;
} explainer;

#define SAY(e, ...) ph_append((e)->function->module->context, &(e)->reason, __VA_ARGS__)

static void say_sealed(explainer *e, ph_flags hidden)
{
    SAY(e, hidden & PH_PINNED
               ? "an instruction is pinned: it is unknown, or an unknown one may refer to it"
               : "an instruction is sealed by a decoration or a mode that forbids rewriting it");
}

static void say_permissions(explainer *e, ph_flags missing)
{
    SAY(e, "needs the permission%s ", missing & (missing - 1) ? "s" : "");
    ph_describe_permissions(e->function->module->context, &e->reason, missing);
}

static void note(explainer *e, const ph_rule *rule, ph_pass_id pass, const ph_value *value)
{
    if (e->reason.count)
        ph_trace_miss(e->optimizer->selection->trace,
                      (ph_event){.rule = rule,
                                 .pass = pass,
                                 .position = ph_position_near(e->function, value),
                                 .reason = e->reason.items});
    e->reason.count = 0;
}

static bool evaluates_with(ph_module *module, const ph_value *value, ph_flags permissions)
{
    ph_value probe = *value;
    probe.flags |= permissions;
    return ph_evaluate(module, &probe) != NULL;
}

static void explain_constants(explainer *e, const ph_value *value)
{
    ph_module *module = e->function->module;
    ph_flags hidden = e->hidden[value->index];
    if (evaluates_with(module, value, 0)) {
        if (hidden & PH_SEALED)
            say_sealed(e, hidden);
    } else if (evaluates_with(module, value, PH_NOFLUSH)) {
        say_permissions(e, PH_NOFLUSH);
    } else if (evaluates_with(module, value, PH_NEAREST)) {
        say_permissions(e, PH_NEAREST);
    } else if (evaluates_with(module, value, PH_EXACT_PERMISSIONS)) {
        say_permissions(e, PH_EXACT_PERMISSIONS);
    } else {
        SAY(e, "the result of '%s' is undefined or uncertain for these constants",
            ph_operators[value->op].name);
    }
    note(e, NULL, PH_PASS_CONSTANT_FOLDING, value);
}

static ph_flags hidden_in(const explainer *e, const ph_match *match)
{
    ph_flags hidden = 0;
    for (unsigned i = 0; i < match->rule->pattern_end; i++)
        if (match->nodes[i].kind == PH_NODE_INSTRUCTION)
            hidden |= e->hidden[match->values[i]->index];
    return hidden;
}

/* The rule's pattern, types and guard hold. */
static void explain_match(explainer *e, const ph_match *match)
{
    const ph_rule *rule = match->rule;
    ph_flags hidden = hidden_in(e, match);
    if (hidden & PH_SEALED)
        say_sealed(e, hidden);
    else if (match->refusal == PH_REFUSED_PERMISSION)
        say_permissions(e, match->missing_permissions);
    else if (match->refusal == PH_REFUSED_WIDTH)
        SAY(e, "it is not proven at width %u", match->unproven_width);
    else if (hidden & PH_EXACT &&
             (rule->needs & ~(ph_flags)PH_EXACT_PERMISSIONS || rule->created > 1))
        SAY(e, "an instruction must stay exact, since it may feed an invariant output");
}

static void explain_rules(explainer *e, ph_value *value)
{
    const ph_selection *selection = e->optimizer->selection;
    const ph_rule_set *set = selection->rule_set;
    ph_match match = {.module = e->function->module};
    for (uint32_t i = set->first_form[value->op]; i < set->first_form[value->op + 1]; i++) {
        const ph_rule_form *form = &set->forms[i];
        if (!selection->rules[form->rule] ||
            (!ph_match_form(&match, set, form, value) && match.refusal == PH_NOT_REFUSED))
            continue;
        explain_match(e, &match);
        if (e->reason.count && !ph_plan_result(&match))
            e->reason.count = 0;
        note(e, match.rule, PH_PASS_SIMPLIFY, value);
    }
}

static void explain(explainer *e, ph_value *value)
{
    /* The target kept it from the core, so there is no telling which rules would have matched. */
    if (value->op == PH_OP_OPAQUE && e->hidden[value->index] & PH_SEALED) {
        say_sealed(e, e->hidden[value->index]);
        note(e, NULL, PH_PASS_SIMPLIFY, value);
    }
    if (!ph_operators[value->op].weight)
        return;
    bool is_constant = ph_is_on(e->optimizer, PH_PASS_CONSTANT_FOLDING);
    for (uint32_t i = 0; i < value->count; i++)
        is_constant &= ph_is_constant(value->operands[i]);
    if (is_constant)
        explain_constants(e, value);
    if (!is_constant || !ph_op_is(value->op, PH_TRAIT_LANEWISE))
        explain_rules(e, value);
}

void ph_trace_unfolded(ph_optimizer *optimizer, ph_function *function)
{
    ph_require(function, PH_CFG | PH_USES);
    ph_trace_start_pass(optimizer->selection->trace, PH_PASS_SIMPLIFY, function);
    ph_arena *scratch = &optimizer->module->scratch;
    ph_arena_mark mark = ph_arena_save(scratch);
    explainer e = {.optimizer = optimizer,
                   .function = function,
                   .hidden = PH_NEW_ARRAY(scratch, ph_flags, function->value_limit)};
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE (value, block) {
            e.hidden[value->index] = value->flags & HIDING;
            value->flags &= ~(ph_flags)HIDING;
        }
    }
    PH_EACH_BLOCK (block, function)
        PH_EACH_VALUE (value, block)
            explain(&e, value);
    PH_EACH_BLOCK (block, function)
        PH_EACH_VALUE (value, block)
            value->flags |= e.hidden[value->index];
    PH_RELEASE(optimizer->module->context, e.reason);
    ph_arena_restore(scratch, mark);
    ph_trace_end_pass(optimizer->selection->trace);
}
