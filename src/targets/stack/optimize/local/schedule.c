/* Turns expressions back into stack code: first into postfix, and then each use of an item that
 * was on the stack becomes a copy, or a move if it is the last. */
#include "ir/constant.h"
#include "targets/stack/optimize/local/expressions.h"

typedef struct {
    /* An item to fetch, or else null and an instruction to run. */
    ph_value *fetched;
    sm_instruction instruction;
} term;

typedef struct {
    sm_optimizer *optimizer;
    /* So many items at the bottom stay as they are. */
    uint32_t kept;
    ph_position position;
    term terms[SM_WIDEST_WINDOW];
    uint32_t term_count;
    /* The results and operands that the terms so far leave. */
    sm_items computed;
    /* The items from before that are still in their place. */
    sm_items waiting;
    sm_rewrite *rewrite;
} scheduler;

/* SM_NOWHERE if it is not there. */
static uint32_t depth_in(const sm_items *stack, const ph_value *value)
{
    for (uint32_t depth = 0; depth < stack->count; depth++)
        if (stack->items[stack->count - 1 - depth] == value)
            return depth;
    return SM_NOWHERE;
}

static bool add_term(scheduler *work, term added, ph_value *result)
{
    if (work->term_count == SM_WIDEST_WINDOW)
        return false;
    work->terms[work->term_count++] = added;
    work->computed.count -= sm_popped_count(&added.instruction);
    work->computed.items[work->computed.count++] = result;
    return true;
}

static bool add_instruction(scheduler *work, sm_instruction instruction, ph_value *result)
{
    return add_term(work, (term){.instruction = instruction}, result);
}

static bool add_constant(scheduler *work, sm_constant constant, ph_value *result)
{
    return add_instruction(work, sm_push_of(SM_IMMEDIATE, constant, work->position), result);
}

/* Of two operands that commute, the higher ranked goes first: items from the deepest up, then what
 * is computed, then a constant. */
static uint32_t rank(const scheduler *work, const ph_value *value)
{
    if (ph_is_constant(value))
        return 0;
    return value->count ? 1 : 2 + depth_in(&work->waiting, value);
}

static bool expand(scheduler *work, ph_value *value, unsigned nesting);

static bool expand_binary(scheduler *work, ph_value *value, unsigned nesting)
{
    const sm_program *program = work->optimizer->program;
    sm_op op = sm_machine_operator(program, value->op);
    if (op == SM_OP_COUNT)
        return false;
    ph_value *a = ph_resolve(value->operands[0]), *b = ph_resolve(value->operands[1]);
    if ((op == SM_ADD || op == SM_MUL) && rank(work, b) > rank(work, a)) {
        ph_value *first = b;
        b = a;
        a = first;
    }
    if (!expand(work, a, nesting))
        return false;
    if (!ph_is_constant(b))
        return op <= SM_MUL && expand(work, b, nesting) &&
               add_instruction(work, sm_binary(op, work->position), value);

    sm_constant constant = sm_lower_constant(work->optimizer, b);
    bool lacks_add = program->language == SM_ETA && work->optimizer->goal == SM_FOR_WRITING;
    if (op == SM_ADD && lacks_add && sm_is_inline(constant) && constant != INT32_MIN) {
        op = SM_SUB;
        constant = -constant;
    }
    return (op <= SM_MUL || constant != 0) && add_constant(work, constant, b) &&
           add_instruction(work, sm_binary(op, work->position), value);
}

static bool expand(scheduler *work, ph_value *value, unsigned nesting)
{
    value = ph_resolve(value);
    if (nesting++ == SM_WIDEST_WINDOW)
        return false;
    if (ph_is_constant(value))
        return add_constant(work, sm_lower_constant(work->optimizer, value), value);
    uint32_t depth = depth_in(&work->computed, value);
    if (depth != SM_NOWHERE)
        return add_instruction(work, sm_push_of(SM_COPIED, (int32_t)depth, work->position), value);
    if (value->count == 0)
        return add_term(work, (term){.fetched = value}, value);
    if (value->op == PH_OP_OPAQUE)
        return expand(work, value->operands[0], nesting) &&
               add_instruction(work, sm_unary(SM_LOAD, work->position), value);
    if (value->op == PH_OP_NEG)
        return add_constant(work, sm_inline(0), NULL) &&
               expand(work, value->operands[0], nesting) &&
               add_instruction(work, sm_binary(SM_SUB, work->position), value);
    return expand_binary(work, value, nesting);
}

static bool emit(scheduler *work, sm_instruction instruction)
{
    if (work->rewrite->count == SM_WIDEST_WINDOW)
        return false;
    work->rewrite->code[work->rewrite->count++] = instruction;
    return true;
}

static bool is_fetched_from(const scheduler *work, uint32_t first, const ph_value *item)
{
    for (uint32_t n = first; n < work->term_count; n++)
        if (work->terms[n].fetched == item)
            return true;
    return false;
}

static void stop_waiting(scheduler *work, uint32_t depth)
{
    ph_value **item = &work->waiting.items[--work->waiting.count - depth];
    memmove(item, item + 1, depth * sizeof *item);
}

static bool drop_unused(scheduler *work)
{
    sm_items *waiting = &work->waiting;
    for (uint32_t depth = 0; depth < waiting->count - work->kept;) {
        if (is_fetched_from(work, 0, waiting->items[waiting->count - 1 - depth])) {
            depth++;
            continue;
        }
        if ((depth && !emit(work, sm_counted(SM_MOVE, depth, work->position))) ||
            !emit(work, sm_unary(SM_DROP, work->position)))
            return false;
        stop_waiting(work, depth);
    }
    return true;
}

/* How many of the first terms are last uses that find their items in place. */
static uint32_t count_in_place(const scheduler *work)
{
    for (uint32_t count = work->waiting.count - work->kept; count > 0; count--) {
        ph_value *const *items = work->waiting.items + work->waiting.count - count;
        uint32_t n = 0;
        while (n < count && n < work->term_count && work->terms[n].fetched == items[n] &&
               !is_fetched_from(work, n + 1, items[n]))
            n++;
        if (n == count)
            return count;
    }
    return 0;
}

static bool emit_terms(scheduler *work)
{
    uint32_t height = count_in_place(work);
    work->waiting.count -= height;
    for (uint32_t n = height; n < work->term_count; n++) {
        const term *next = &work->terms[n];
        sm_instruction instruction = next->instruction;
        if (next->fetched) {
            uint32_t depth = depth_in(&work->waiting, next->fetched);
            bool is_last = depth < work->waiting.count - work->kept &&
                           !is_fetched_from(work, n + 1, next->fetched);
            instruction = is_last
                              ? sm_counted(SM_MOVE, depth + height, work->position)
                              : sm_push_of(SM_COPIED, (int32_t)(depth + height), work->position);
            if (is_last)
                stop_waiting(work, depth);
        }
        height += 1 - sm_popped_count(&instruction);
        if (!emit(work, instruction))
            return false;
    }
    return true;
}

bool sm_schedule(sm_optimizer *optimizer, const sm_items *before, const sm_items *after,
                 ph_position position, sm_rewrite *rewrite)
{
    scheduler work;
    work.optimizer = optimizer;
    work.position = position;
    work.rewrite = rewrite;
    work.waiting = *before;
    work.kept = work.term_count = work.computed.count = rewrite->count = 0;
    while (work.kept < before->count && work.kept < after->count &&
           before->items[work.kept] == after->items[work.kept])
        work.kept++;
    for (uint32_t n = work.kept; n < after->count; n++)
        if (!expand(&work, after->items[n], 0))
            return false;
    return drop_unused(&work) && emit_terms(&work);
}
