/* Loads rules, puts each into SMT-LIB, and optimizes instances of its pattern with it. */
#include "harness.h"

#include "ir/verify.h"
#include "passes/flags.h"
#include "prove/prove.h"
#include "rules/window_match.h"

#include "../tests/unit/rules_instance.h"

enum { MOST_RULES = 6, INSTANCES = 6, MOST_ANSWERS = 12 };

typedef struct {
    fuzz_job job;
    fuzz_dice dice;
    const ph_rule_set *set;
    uint32_t index;
    unsigned answers;
} run;

/* These four take the place of the solvers' processes, and answer at random. */

const char *ph_solver_name(ph_solver_id id)
{
    (void)id;
    return "a stand-in";
}

ph_answer ph_ask_solver(ph_solver *solver, ph_question question)
{
    int depth = 0;
    for (const char *c = question.script; *c && depth >= 0; c++)
        depth += (*c == '(') - (*c == ')');
    if (depth != 0 || strstr(question.script, "(null)"))
        fuzz_fault("this is not SMT-LIB:\n%s", question.script);
    run *r = (run *)solver->context;
    return r->answers++ < MOST_ANSWERS ? (ph_answer)fuzz_roll(&r->dice, 3) : PH_SAT;
}

const char *ph_solver_value(ph_solver *solver, const char *term)
{
    static const char *const values[] = {
        NULL, "true",  "#b101",        "#xff",
        "7",  "(- 3)", "(_ NaN 5 11)", "(fp #b1 #b00001 #b0000000001)"};
    (void)term;
    return values[fuzz_roll(&((run *)solver->context)->dice, PH_COUNT_OF(values))];
}

void ph_stop_solver(ph_solver *solver)
{
    (void)solver;
}

static void load_rules(void *argument)
{
    run *r = argument;
    ph_rule_loader *loader = ph_new_rule_loader(&r->job.context, NULL);
    ph_load_rules(loader, "input.rules", r->job.source->bytes);
    r->set = ph_finish_rules(loader);
}

static void prove(ph_prover *prover, void *user)
{
    run *r = user;
    const ph_rule *rule = &r->set->rules[r->index];
    r->answers = 0;
    ph_verdict verdict = ph_prove(prover, rule, r->set->nodes + rule->first_node, PH_ORDINARY_GOAL);
    if (verdict.outcome != PH_PROVEN && !strchr(verdict.explanation, '\n'))
        fuzz_fault("a verdict has no explanation");
}

/* Makes a whole function of an instance, which returns its root. */
static void complete(instance *made, ph_value *root)
{
    ph_function *function = made->function;
    PH_VECTOR(ph_value *) parameters = {0};
    function->return_type = root->type;
    add_instruction(made, PH_OP_RETURN, made->module->void_type, &root, 1)->flags = 0;
    PH_EACH_VALUE (value, function->entry)
        for (uint32_t i = 0; i < value->count; i++)
            if (value->operands[i]->op == PH_OP_PARAMETER)
                PH_PUSH(made->module->context, parameters, value->operands[i]);
    function->parameters = parameters.items;
    function->parameter_count = parameters.count;
    function->is_exported = true;
}

static const ph_type *choose_integers(run *r, ph_module *module)
{
    unsigned domains = r->set->rules[r->index].domains & 1U << fuzz_roll(&r->dice, 4);
    if (domains & PH_DOMAIN_TRAP)
        return ph_trap_type(module);
    if (domains & PH_DOMAIN_INT)
        return ph_unbounded_type(module);
    return domains & PH_DOMAIN_WRAP ? ph_wrapping_type(module, 1 + fuzz_roll(&r->dice, 200)) : NULL;
}

static void optimize_instance(run *r, const ph_selection *selection)
{
    const ph_rule *rule = &r->set->rules[r->index];
    fixture randomness = {.random = (uint64_t)fuzz_roll(&r->dice, UINT32_MAX) << 32};
    instance made = {.test = &randomness,
                     .module = ph_new_module(&r->job.context),
                     .rule = rule,
                     .nodes = r->set->nodes + rule->first_node};
    made.module->can_choose_aggregates = true;
    made.integers = choose_integers(r, made.module);
    make_aggregates(&made);
    ph_value *root = make_instance(&made);
    if (!root)
        return;
    complete(&made, root);
    if (!ph_verify_values(made.function, true).message)
        ph_optimize(made.module, selection);
}

static ph_stack_instruction random_instruction(run *r, ph_module *module, const ph_type *integers,
                                               const ph_rule_node *node)
{
    bool is_move = node->kind == PH_NODE_STACK;
    ph_stack_instruction instruction = {is_move ? PH_WINDOW_MOVE : PH_WINDOW_OPERATOR, node->code,
                                        (uint8_t)node->literal, NULL};
    if (is_move && node->code == PH_STACK_PUSH)
        instruction.pushed = ph_splat(module, integers, fuzz_roll(&r->dice, 3));
    return instruction;
}

static void match_window(run *r, const ph_selection *selection)
{
    const ph_rule *rule = &r->set->rules[r->index];
    const ph_rule_node *nodes = r->set->nodes + rule->first_node;
    ph_module *module = ph_new_module(&r->job.context);
    const ph_type *integers =
        fuzz_roll(&r->dice, 2) ? ph_trap_type(module) : ph_unbounded_type(module);
    ph_window_matcher matcher = ph_new_window_matcher(module, integers, r->set, selection->rules);
    ph_stack_instruction code[PH_MAX_RULE_NODES];
    size_t count = 0;
    for (unsigned i = 0; i < rule->pattern_end; i++)
        if (nodes[i].kind == PH_NODE_STACK || nodes[i].kind == PH_NODE_INSTRUCTION)
            code[count++] = random_instruction(r, module, integers, &nodes[i]);
    ph_window window = {0};
    while (ph_match_window(&matcher, code, count, (ph_stack_facts){256, UINT64_MAX}, &window))
        if (window.matched > count || window.count > PH_MAX_RULE_NODES)
            fuzz_fault("the window of '%s' reaches too far", window.rule->name);
}

static void use_rule(void *argument)
{
    run *r = argument;
    ph_context *context = &r->job.context;
    if (!ph_with_prover(context, prove, r))
        ph_unwind(context);
    ph_flag_choices choices = ph_default_choices(context, r->set);
    for (unsigned i = 0; i < INSTANCES; i++) {
        choices.level = i % 2 ? PH_LEVEL_SIZE : PH_LEVEL_SPEED;
        ph_selection selection = ph_select(context, &choices);
        if (ph_is_window_rule(&r->set->rules[r->index]))
            match_window(r, &selection);
        else
            optimize_instance(r, &selection);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    _Static_assert(offsetof(run, job.context) == 0, "a solver finds the run by its context");
    run r = {.dice = fuzz_dice_for((ph_bytes){data, size})};
    fuzz_start_job(&r.job, "input.rules", (ph_bytes){data, size});
    uint32_t count = fuzz_try(&r.job, load_rules, &r) ? r.set->rule_count : 0;
    for (uint32_t i = 0; i < count && i < MOST_RULES; i++) {
        r.index = count <= MOST_RULES ? i : fuzz_roll(&r.dice, count);
        if (!fuzz_try(&r.job, use_rule, &r))
            fuzz_fault("a rule that loads cannot be used: %s", r.job.error);
    }
    fuzz_end_job(&r.job);
    return 0;
}
