/* The evaluator's loop. */
#include "targets/teal/eval/machine.h"
#include "targets/teal/hashes.h"
#include "targets/teal/paths.h"

/* The message starts with the hash of the program. */
static void verify_for_program(teal_machine *m, const teal_value *arguments, teal_value *results)
{
    static const char prefix[] = "ProgData";
    size_t start = sizeof prefix - 1 + TEAL_HASH_SIZE;
    teal_value changed[] = {{0}, arguments[1], arguments[2]};
    uint8_t *message = teal_new_bytes(&m->arena, changed, start + arguments[0].number);
    memcpy(message, prefix, sizeof prefix - 1);
    teal_hash_program(m->assembly.bytecode, message + sizeof prefix - 1);
    memcpy(message + start, arguments[0].bytes, arguments[0].number);
    teal_computation c = {.instruction = m->instruction, .arena = &m->arena, .arguments = changed};
    const char *failure = teal_computer_of(TEAL_ED25519VERIFY_BARE)(&c);
    if (failure)
        teal_reject(m, failure);
    results[0] = c.results[0];
}

static teal_operation *operation_of(teal_op op)
{
    switch (op) {
    case TEAL_TXN:
    case TEAL_TXNA:
    case TEAL_TXNAS:
    case TEAL_GTXN:
    case TEAL_GTXNA:
    case TEAL_GTXNAS:
    case TEAL_GTXNS:
    case TEAL_GTXNSA:
    case TEAL_GTXNSAS:
    case TEAL_ITXN:
    case TEAL_ITXNA:
    case TEAL_ITXNAS:
    case TEAL_GITXN:
    case TEAL_GITXNA:
    case TEAL_GITXNAS: return teal_read_transaction;
    case TEAL_GLOAD:
    case TEAL_GLOADS:
    case TEAL_GLOADSS:
    case TEAL_GAID:
    case TEAL_GAIDS: return teal_read_earlier_call;
    case TEAL_ITXN_BEGIN:
    case TEAL_ITXN_NEXT:
    case TEAL_ITXN_FIELD:
    case TEAL_ITXN_SUBMIT: return teal_build_inner;
    case TEAL_GLOBAL: return teal_read_global;
    case TEAL_BLOCK: return teal_read_block;
    case TEAL_LOG: return teal_log;
    case TEAL_ED25519VERIFY: return verify_for_program;
    default: break;
    }
    if (teal_has_trait(op, TEAL_TRAIT_SIG))
        return teal_read_argument;
    if (teal_opcodes[op].reads & TEAL_STATE_BOXES)
        return teal_access_box;
    if (op >= TEAL_APP_OPTED_IN && op <= TEAL_APP_GLOBAL_DEL)
        return teal_access_state;
    return teal_has_trait(op, TEAL_TRAIT_APP) ? teal_read_parameter : NULL;
}

bool teal_can_run(teal_op op)
{
    bool is_ecdsa = op >= TEAL_ECDSA_VERIFY && op <= TEAL_ECDSA_PK_RECOVER;
    return !is_ecdsa && op != TEAL_FALCON_VERIFY && op != TEAL_VRF_VERIFY && op < TEAL_EC_ADD;
}

static teal_run_plan plan_for(const teal_instruction *instruction, unsigned version)
{
    teal_op op = instruction->op;
    teal_run_plan plan = {.compute = teal_computer_of(op),
                          .operate = operation_of(op),
                          .cost = teal_cost_of(op, instruction->immediates[0], version),
                          .use = teal_stack_use_of(instruction)};
    for (unsigned i = 0; i < teal_opcodes[op].argument_count && i < TEAL_MOST_ARGUMENTS; i++)
        plan.types[i] = teal_argument_type(instruction, i, version);
    return plan;
}

teal_machine *teal_new_machine(const teal_program *program)
{
    teal_machine *m = PH_NEW(program->arena, teal_machine);
    m->program = program;
    m->assembly = teal_assemble(program);
    const teal_code *code = &m->assembly.code;
    m->plans = PH_RAW_ARRAY(program->arena, teal_run_plan, code->count);
    m->places = teal_place_labels(program, code);
    m->forbidden = code->count;
    for (uint32_t i = code->count; i-- > 0;) {
        const teal_instruction *instruction = &code->items[i];
        m->plans[i] = plan_for(instruction, program->version);
        m->static_cost += m->plans[i].cost.base;
        if (teal_is_forbidden(program, instruction->op))
            m->forbidden = i;
    }
    m->outcome.scratch =
        PH_RAW_ARRAY(program->arena, teal_value, TEAL_SLOT_COUNT + program->slot_names.count);
    m->arena = ph_arena_create(program->context);
    m->outcome.writes.arena = m->entry_counts.arena = &m->arena;
    /* The first chunk is then kept from run to run. */
    PH_NEW(&m->arena, char);
    m->empty_arena = ph_arena_save(&m->arena);
    return m;
}

const teal_assembly *teal_assembly_of(const teal_machine *machine)
{
    return &machine->assembly;
}

static uint64_t pooled_budget(teal_machine *m)
{
    teal_group group = teal_group_of(m);
    bool is_call = teal_txn_fact(m, 0, TEAL_FIELD_TXN_TYPE_ENUM, 0).number == TEAL_TYPE_CALL;
    if (m->program->mode == TEAL_MODE_SIGNATURE || m->program->version == 1 || !is_call)
        return group.count * TEAL_SIGNATURE_BUDGET;
    if (teal_txn_fact(m, 0, TEAL_FIELD_TXN_ON_COMPLETION, 0).number == TEAL_ACTION_CLEAR_STATE)
        return TEAL_CALL_BUDGET;
    uint64_t calls = 0;
    for (uint64_t i = 0; i < group.count; i++)
        calls +=
            teal_txn_fact(m, group.first + i, TEAL_FIELD_TXN_TYPE_ENUM, 0).number == TEAL_TYPE_CALL;
    return calls * TEAL_CALL_BUDGET;
}

static void start_run(teal_machine *m, teal_scenario *scenario, teal_run_settings settings)
{
    teal_outcome *outcome = &m->outcome;
    teal_clear_facts(&outcome->writes);
    teal_clear_facts(&m->entry_counts);
    ph_arena_restore(&m->arena, m->empty_arena);
    *outcome = (teal_outcome){
        .inners = outcome->inners, .writes = outcome->writes, .scratch = outcome->scratch};
    outcome->inners.count = 0;
    memset(outcome->scratch, 0,
           (TEAL_SLOT_COUNT + m->program->slot_names.count) * sizeof *outcome->scratch);
    m->scenario = scenario;
    m->settings = settings;
    m->blocks[TEAL_UINT] = m->blocks[TEAL_BYTES] = NULL;
    m->at = m->height = m->frames.count = m->draft_count = 0;
    m->log_size = m->memory_used = 0;
    m->is_just_called = m->knows_fee_credit = false;
    teal_trace *trace = settings.trace;
    if (trace) {
        *trace = (teal_trace){.steps = trace->steps, .decisions = trace->decisions};
        trace->steps.count = trace->decisions.count = 0;
        PH_PUSH(m->arena.context, trace->steps, (teal_trace_step){0});
    }
    m->budget = settings.budget ? settings.budget : pooled_budget(m);
}

/* What the protocol checks before it runs anything. */
static void check_whole_program(teal_machine *m)
{
    if (m->forbidden < m->assembly.code.count) {
        m->at = m->forbidden;
        teal_reject(m, "the opcode is not allowed in this mode");
    }
    if (m->program->version < TEAL_LOOPS_VERSION && m->static_cost > m->budget)
        teal_stop(m, TEAL_OUT_OF_BUDGET,
                  "before version 4, the budget must cover every instruction");
}

static bool check_arguments(teal_machine *m, const teal_run_plan *plan)
{
    if (m->height < plan->use.takes) {
        teal_reject(m, "the stack has too few values");
        return false;
    }
    const teal_value *arguments = m->stack + m->height - plan->use.takes;
    for (unsigned i = 0; i < teal_opcodes[m->instruction->op].argument_count; i++) {
        if (!teal_has_type(arguments[i], plan->types[i]))
            return teal_require(m, false,
                                arguments[i].bytes ? "expected a number, not bytes"
                                                   : "expected bytes, not a number",
                                (teal_hint){.kind = TEAL_HINT_TYPE, .culprit = arguments[i]});
    }
    return true;
}

static bool charge(teal_machine *m, teal_cost price)
{
    uint64_t cost = price.base;
    if (price.step)
        cost += price.step *
                ((m->stack[m->height - 1 - price.depth].number + price.chunk - 1) / price.chunk);
    if (m->outcome.cost + cost > m->budget) {
        teal_stop(m, TEAL_OUT_OF_BUDGET, "the budget is spent");
        return false;
    }
    m->outcome.cost += cost;
    return true;
}

static void compute(teal_machine *m, const teal_run_plan *plan, const teal_value *arguments,
                    teal_value *results)
{
    const teal_instruction *instruction = m->instruction;
    teal_computation c = {.instruction = instruction, .arena = &m->arena, .arguments = arguments};
    const char *failure = plan->compute(&c);
    if (failure) {
        teal_reject(m, failure);
        return;
    }
    memcpy(results, c.results, sizeof c.results);
    if (!m->settings.trace)
        return;
    teal_trace_step step = {.kind = TEAL_STEP_COMPUTED,
                            .op = instruction->op,
                            .immediates = {instruction->immediates[0], instruction->immediates[1]}};
    memcpy(step.arguments, arguments, plan->use.takes * sizeof *arguments);
    for (; step.result_index < plan->use.gives; step.result_index++)
        results[step.result_index] = teal_derive(m, step, results[step.result_index]);
}

static void apply(teal_machine *m, const teal_run_plan *plan)
{
    teal_value *arguments = m->stack + m->height - plan->use.takes;
    teal_value results[TEAL_MOST_RESULTS] = {0};
    if (plan->compute)
        compute(m, plan, arguments, results);
    else
        plan->operate(m, arguments, results);
    for (unsigned i = 0; i < plan->use.gives; i++) {
        if (results[i].bytes) {
            teal_require_length(m, results[i], 0, TEAL_STRING_LIMIT,
                                "the result has more than 4096 bytes");
            teal_charge_memory(m, results[i].number);
        }
    }
    if (teal_has_stopped(m)) {
        if (m->settings.trace)
            memcpy(m->settings.trace->last_arguments, arguments,
                   plan->use.takes * sizeof *arguments);
        return;
    }
    memcpy(arguments, results, plan->use.gives * sizeof *results);
    m->height += plan->use.gives - plan->use.takes;
}

static void step(teal_machine *m)
{
    const teal_run_plan *plan = &m->plans[m->at];
    if (!check_arguments(m, plan) || !charge(m, plan->cost))
        return;
    if (m->height - plan->use.takes + plan->use.gives > TEAL_STACK_LIMIT)
        teal_reject(m, "the stack has more than 1000 values");
    else if (plan->compute || plan->operate)
        apply(m, plan);
    else if (!teal_move_values(m) && !teal_transfer_control(m))
        teal_stop(m, TEAL_CANNOT_RUN, "the evaluator lacks this opcode");
    if (m->height > m->outcome.greatest_height)
        m->outcome.greatest_height = m->height;
}

const teal_outcome *teal_run(teal_machine *m, teal_scenario *scenario, teal_run_settings settings)
{
    start_run(m, scenario, settings);
    check_whole_program(m);
    const teal_code *code = &m->assembly.code;
    for (; m->at < code->count && !teal_has_stopped(m); m->at = m->next) {
        m->instruction = &code->items[m->at];
        m->next = m->at + 1;
        if (m->instruction->op == TEAL_LABEL)
            continue;
        step(m);
        m->is_just_called = m->instruction->op == TEAL_CALLSUB;
    }
    if (m->height != 1)
        teal_reject(m, "the stack must end with one value");
    else
        teal_finish(m, m->stack[0]);
    return &m->outcome;
}
