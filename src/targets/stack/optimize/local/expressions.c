/* Lifts the instructions that compute the top item to the core's IR, folds them by the rules that
 * all targets share, and keeps the result if it is cheaper. */
#include "targets/stack/optimize/local/expressions.h"

#include "passes/proposal.h"

enum { VALUES_IN_FUNCTION = 1 << 12 };

typedef struct {
    sm_optimizer *optimizer;
    sm_core *core;
    ph_folder folder;
    sm_items before, after;
    /* What has been built, so that equal expressions are one value. */
    ph_value *built[2 * SM_WIDEST_WINDOW];
    uint32_t built_count;
    ph_proposal proposal;
} lifter;

static bool is_pure(const sm_peephole *peephole, uint32_t distance)
{
    const sm_instruction *instruction = sm_back(peephole, distance);
    switch (instruction->op) {
    case SM_PUSH:
    case SM_MOVE:
    case SM_NEED: return sm_items_needed(instruction) <= SM_MOST_INPUTS;
    case SM_DROP:
    case SM_ADD:
    case SM_SUB:
    case SM_MUL:
    case SM_LOAD: return true;
    case SM_SLIDE:
        return instruction->count < SM_MOST_INPUTS &&
               instruction->count < sm_depth_before(peephole, distance + 1);
    default: break;
    }
    const sm_instruction *divisor = sm_back(peephole, distance + 1);
    return sm_is_division(instruction) && sm_pushes_constant(divisor) && divisor->operand[0] != 0;
}

/* How many items it changes, counting from the top, and what it leaves in their place. */
static uint32_t items_taken(const sm_instruction *instruction)
{
    bool reaches_down = instruction->op == SM_MOVE || instruction->op == SM_SLIDE;
    return reaches_down ? instruction->count + 1 : sm_popped_count(instruction);
}

static uint32_t items_left(const sm_instruction *instruction)
{
    if (instruction->op == SM_MOVE)
        return instruction->count + 1;
    return instruction->op == SM_SLIDE ? 1 : sm_pushed_count(instruction);
}

/* Goes back until all that the latest instruction uses has been computed. At most one instruction
 * in the window may lack items, since a rewrite can keep only one such failure. */
static uint32_t find_window(const sm_peephole *peephole, uint32_t *inputs)
{
    uint32_t width = 0, wanted = 0;
    bool may_underflow = false;
    for (*inputs = 0; width < SM_WIDEST_WINDOW - 1 && is_pure(peephole, width);) {
        const sm_instruction *instruction = sm_back(peephole, width);
        uint32_t taken = items_taken(instruction), left = items_left(instruction);
        uint32_t needed = sm_items_needed(instruction);
        uint32_t reach = (*inputs > left ? *inputs - left : 0) + taken;
        bool is_unsure = needed > sm_depth_before(peephole, width + 1);
        if (reach > SM_MOST_INPUTS || (is_unsure && may_underflow))
            break;
        may_underflow |= is_unsure;
        *inputs = reach > needed ? reach : needed;
        wanted = (wanted > left ? wanted - left : 0) + taken;
        width++;
        /* A copy of the top item is as good as the item. */
        bool copies_top = instruction->mode[0] == SM_COPIED && needed == 1;
        if (wanted == 0 && !copies_top)
            break;
    }
    return width;
}

static bool propose_constants_only(void *user, const ph_rule *rule, const ph_value *value)
{
    return !rule && ph_propose(user, rule, value);
}

static ph_value *new_value(lifter *work, ph_op op, ph_value *const *operands, uint32_t count)
{
    ph_function *function = work->core->function;
    ph_value *value = ph_new_value(function, op, work->core->integers, operands, count);
    ph_append_value(function->entry, value);
    return value;
}

static ph_value *build(lifter *work, ph_op op, ph_value *a, ph_value *b)
{
    for (uint32_t n = 0; n < work->built_count; n++) {
        ph_value *known = work->built[n];
        if (known->op == op && known->operands[0] == a && (!b || known->operands[1] == b))
            return known;
    }
    ph_value *value = new_value(work, op, (ph_value *[]){a, b}, b ? 2 : 1);
    value = ph_fold(&work->folder, value);
    if (value->count)
        work->built[work->built_count++] = value;
    return value;
}

static bool lift_instruction(lifter *work, const sm_instruction *instruction)
{
    const sm_program *program = work->optimizer->program;
    sm_items *stack = &work->after;
    ph_value **end = stack->items + stack->count, **first = end - items_taken(instruction);
    ph_value *a = first < end ? *first : NULL;
    switch (instruction->op) {
    case SM_NEED:
    case SM_DROP: break;
    case SM_PUSH:
        *first = sm_pushes_constant(instruction)
                     ? sm_lift_constant(work->optimizer, instruction->operand[0])
                     : end[-1 - instruction->operand[0]];
        if (!*first)
            return false;
        break;
    case SM_MOVE:
        memmove(first, first + 1, instruction->count * sizeof *first);
        end[-1] = a;
        break;
    case SM_SLIDE: *first = end[-1]; break;
    case SM_LOAD: *first = build(work, PH_OP_OPAQUE, a, NULL); break;
    case SM_DIVMOD:
        first[0] = build(work, sm_core_operator(program, SM_DIV), a, first[1]);
        first[1] = build(work, sm_core_operator(program, SM_MOD), a, first[1]);
        break;
    default: *first = build(work, sm_core_operator(program, instruction->op), a, first[1]);
    }
    stack->count += items_left(instruction) - items_taken(instruction);
    return true;
}

/* Nothing that was built outlives its window, so a full function is simply dropped. */
static void start_lifting(lifter *work, sm_optimizer *optimizer, uint32_t inputs)
{
    sm_core *core = sm_core_of(optimizer);
    if (!core->function || core->function->value_limit > VALUES_IN_FUNCTION) {
        if (core->function)
            ph_remove_function(core->function);
        core->function = ph_new_function(core->module, core->integers);
        core->function->entry = ph_new_block(core->function);
    }
    work->optimizer = optimizer;
    work->core = core;
    work->folder = ph_start_proposal(&work->proposal, PH_LONGEST_PROPOSAL, optimizer->selection,
                                     core->function);
    work->folder.evaluates_constants = optimizer->is_on[SM_PASS_CONSTANT_FOLDING];
    if (!optimizer->is_on[SM_PASS_SIMPLIFY])
        work->folder.permit = propose_constants_only;
    work->before.count = work->after.count = inputs;
    for (uint32_t n = 0; n < inputs; n++)
        work->before.items[n] = work->after.items[n] = new_value(work, PH_OP_OPAQUE, NULL, 0);
}

static bool permit_all(lifter *work, ph_position position)
{
    if (!work->proposal.count)
        return sm_permit(work->optimizer, SM_PASS_SCHEDULE, position);
    if (!ph_permit_proposal(work->optimizer->selection, &work->proposal, position))
        return false;
    work->optimizer->rewrites++;
    return true;
}

/* To end an expression with a constant costs no less, but lets what uses it fold. */
static bool is_progress(const sm_peephole *peephole, const sm_rewrite *rewrite)
{
    sm_verdict verdict = sm_judge_rewrite(peephole, rewrite);
    sm_op latest = sm_back(peephole, 0)->op;
    return verdict == SM_BETTER ||
           (verdict == SM_AS_GOOD && latest >= SM_ADD && latest <= SM_MOD && rewrite->count == 2 &&
            rewrite->code[0].op == SM_DROP && sm_pushes_constant(&rewrite->code[1]));
}

bool sm_simplify_expression(sm_peephole *peephole)
{
    sm_optimizer *optimizer = peephole->optimizer;
    const sm_instruction *latest = sm_back(peephole, 0);
    if ((!optimizer->is_on[SM_PASS_SIMPLIFY] && !optimizer->is_on[SM_PASS_SCHEDULE]) ||
        !items_taken(latest) || latest->op == SM_LOAD)
        return false;
    uint32_t inputs, width = find_window(peephole, &inputs);
    if (width < 2)
        return false;

    lifter work = {0};
    start_lifting(&work, optimizer, inputs);
    for (uint32_t distance = width; distance-- > 0;)
        if (!lift_instruction(&work, sm_back(peephole, distance)))
            return false;
    sm_rewrite rewrite;
    rewrite.width = width;
    if (!sm_schedule(optimizer, &work.before, &work.after, latest->position, &rewrite) ||
        !sm_keep_underflow(peephole, &rewrite) || !is_progress(peephole, &rewrite) ||
        !permit_all(&work, latest->position))
        return false;
    sm_apply(peephole, &rewrite);
    return true;
}
