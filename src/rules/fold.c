#include "rules/fold.h"

#include "ir/constant.h"
#include "ir/evaluate.h"
#include "rules/match.h"
#include "rules/operand_key.h"

/* Rewrites for one instruction and those that it gives rise to. Without a limit, every extract
 * from a long chain of inserts would walk all of it. */
enum { MOST_STEPS = 256 };

static ph_value *fold_within(ph_folder *folder, ph_value *value, unsigned *steps_left);

static bool is_foldable(const ph_value *value)
{
    return ph_operators[value->op].weight && !(value->flags & PH_SEALED);
}

static bool should_evaluate(const ph_folder *folder, const ph_value *value)
{
    for (uint32_t i = 0; i < value->count; i++)
        if (!ph_is_constant(value->operands[i]))
            return false;
    return folder->evaluates_constants;
}

/* The commonest operators have some 80 forms, and most instructions pass the test of none. */
static bool batch_may_match(const ph_rule_set *set, uint32_t first, uint32_t key)
{
    typedef uint32_t batch __attribute__((vector_size(PH_KEY_BATCH * sizeof(uint32_t))));
    batch masks, keys;
    memcpy(&masks, set->masks + first, sizeof masks);
    memcpy(&keys, set->keys + first, sizeof keys);
    batch passed = (batch)((masks & key) == keys);
    uint64_t halves[2];
    _Static_assert(sizeof halves == sizeof passed, "a batch is two words");
    memcpy(halves, &passed, sizeof halves);
    return halves[0] | halves[1];
}

static bool find_rule(const ph_folder *folder, ph_value *value, ph_match *match)
{
    const ph_rule_set *set = folder->rules;
    uint32_t key = ph_operand_key(value), end = set->first_form[value->op + 1];
    match->module = folder->function->module;
    match->known[0].value = match->known[1].value = NULL;
    for (uint32_t first = set->first_form[value->op]; first < end; first += PH_KEY_BATCH) {
        if (!batch_may_match(set, first, key))
            continue;
        for (uint32_t i = first; i < end && i < first + PH_KEY_BATCH; i++)
            if ((key & set->masks[i]) == set->keys[i] && folder->enabled[set->forms[i].rule] &&
                ph_match_form(match, set, &set->forms[i], value) && ph_plan_result(match))
                return true;
    }
    return false;
}

/* Returns an existing value that `value` is equal to, `value` itself if `match` holds a rewrite of
 * it, or null. The match has no rule if the value was evaluated. No rule is tried on arithmetic
 * that the evaluator finds undefined. */
static ph_value *find_step(const ph_folder *folder, ph_value *value, ph_match *match)
{
    if (should_evaluate(folder, value)) {
        ph_value *constant = ph_evaluate(folder->function->module, value);
        match->rule = NULL;
        if (constant || ph_op_is(value->op, PH_TRAIT_LANEWISE))
            return constant;
    }
    if (!find_rule(folder, value, match))
        return NULL;
    return match->rule->created ? value : match->values[match->rule->result];
}

static ph_flags flags_for(const ph_match *match, ph_op op)
{
    return ph_op_is(op, PH_TRAIT_FLOAT_MATH) ? match->flags
                                             : match->flags & ~(ph_flags)PH_PERMISSIONS;
}

static ph_value *settle(ph_folder *folder, ph_value *inserted, unsigned *steps_left)
{
    ph_value *folded = fold_within(folder, inserted, steps_left);
    if (folded != inserted) {
        ph_replace(folder->function, inserted, folded);
        return folded;
    }
    return folder->admit ? folder->admit(folder->user, inserted) : inserted;
}

static void apply(ph_folder *folder, ph_match *match, unsigned *steps_left)
{
    ph_value *root = ph_match_root(match);
    for (unsigned i = match->rule->pattern_end; i < match->rule->result_end; i++) {
        const ph_rule_node *node = &match->nodes[i];
        if (node->kind != PH_NODE_INSTRUCTION)
            continue;
        ph_value *operands[PH_MAX_RULE_OPERANDS];
        for (unsigned n = 0; n < node->count; n++)
            operands[n] = match->values[node->operands[n]];
        if (i == match->rule->result) {
            ph_rewrite(folder->function, root, node->code, operands, node->count);
            root->flags = flags_for(match, node->code);
        } else {
            ph_value *inserted = ph_emit_before(folder->function, root, node->code,
                                                ph_result_type(match, i), operands, node->count);
            inserted->flags = flags_for(match, node->code);
            match->values[i] = settle(folder, inserted, steps_left);
        }
    }
}

/* The result fails whenever the pattern does, by the rule's proof. */
static void cover_failures(const ph_match *match)
{
    for (unsigned i = 0; i + 1 < match->rule->pattern_end; i++)
        if (match->nodes[i].kind == PH_NODE_INSTRUCTION && !(match->rule->kept & ph_node_bit(i)) &&
            match->values[i]->uses == 1 && match->values[i]->block == ph_match_root(match)->block)
            match->values[i]->flags |= PH_FAILURE_COVERED;
}

static ph_value *fold_within(ph_folder *folder, ph_value *value, unsigned *steps_left)
{
    ph_match match;
    while (*steps_left && is_foldable(value)) {
        ph_value *next = find_step(folder, value, &match);
        if (!next || (folder->permit && !folder->permit(folder->user, match.rule, value)))
            break;
        folder->rewrites++;
        --*steps_left;
        if (match.rule && folder->merges_failures)
            cover_failures(&match);
        if (!match.rule || next != value)
            return next;
        apply(folder, &match, steps_left);
    }
    return value;
}

ph_value *ph_fold(ph_folder *folder, ph_value *value)
{
    unsigned steps_left = MOST_STEPS;
    return fold_within(folder, value, &steps_left);
}

ph_value *ph_fold_to_constant(ph_folder *folder, const ph_value *probe)
{
    if (!is_foldable(probe))
        return NULL;
    ph_value copy = *probe;
    ph_match match;
    ph_value *next = find_step(folder, &copy, &match);
    return next && next != &copy && ph_is_constant(next) ? next : NULL;
}
