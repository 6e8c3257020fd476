/* Replaces adding in a loop by multiplying.
 *
 * One trip round a loop is followed with each stack item as a linear form of the items at its
 * start. If the trip adds to each item something that the loop does not change, and its one test
 * moves toward the exit by a constant, then the trips that remain can be made at once. The loop
 * becomes one ordinary trip, which fails wherever the loop would, and then that shortcut. */
#include "targets/stack/optimize/optimizer.h"

enum { ITEMS = 12, LITERALS = 3, CONSTANT_TERM = ITEMS + LITERALS, LONGEST_TRIP = 96 };

/* The factor of each item, where the top is 0, then that of each literal that is too large to be a
 * term, and then a constant. */
typedef struct {
    int32_t terms[CONSTANT_TERM + 1];
} form;

typedef struct {
    form stack[ITEMS + LONGEST_TRIP];
    uint32_t height;
    sm_constant literals[LITERALS];
    unsigned literal_count;
    /* The instructions of the trip, without its marks and jumps. */
    uint32_t path[LONGEST_TRIP], length;
    /* The branch, whether the loop goes on when it is taken, and what it tests. */
    uint32_t test_at;
    bool goes_on_if_taken;
    form tested;
} trip;

/* Adds `factor` times `from`, and returns false if a term gets too large. */
static bool add_multiple(form *to, const form *from, int32_t factor)
{
    for (unsigned n = 0; n <= CONSTANT_TERM; n++) {
        int64_t sum = to->terms[n] + (int64_t)factor * from->terms[n];
        if (sum < -SM_MAX_INLINE || sum > SM_MAX_INLINE)
            return false;
        to->terms[n] = (int32_t)sum;
    }
    return true;
}

static bool is_constant(const form *value)
{
    for (unsigned n = 0; n < CONSTANT_TERM; n++)
        if (value->terms[n])
            return false;
    return true;
}

static bool compute(sm_op op, form *a, form b)
{
    if (op != SM_MUL)
        return add_multiple(a, &b, op == SM_ADD ? 1 : -1);
    form left = *a;
    *a = (form){0};
    if (is_constant(&b))
        return add_multiple(a, &left, b.terms[CONSTANT_TERM]);
    return is_constant(&left) && add_multiple(a, &b, left.terms[CONSTANT_TERM]);
}

static bool form_of_constant(trip *walk, sm_constant constant, form *value)
{
    *value = (form){0};
    if (sm_is_inline(constant)) {
        value->terms[CONSTANT_TERM] = sm_inline_value(constant);
        return true;
    }
    if (walk->literal_count == LITERALS)
        return false;
    value->terms[ITEMS + walk->literal_count] = 1;
    walk->literals[walk->literal_count++] = constant;
    return true;
}

static bool follow(trip *walk, const sm_instruction *instruction)
{
    if (sm_items_needed(instruction) > walk->height)
        return false;
    form *end = walk->stack + walk->height;
    walk->height += sm_pushed_count(instruction) - sm_popped_count(instruction);
    switch (instruction->op) {
    case SM_NEED:
    case SM_DROP: return true;
    case SM_BRANCH: walk->tested = end[-1]; return true;
    case SM_PUSH:
        if (sm_pushes_constant(instruction))
            return form_of_constant(walk, instruction->operand[0], end);
        *end = end[-1 - instruction->operand[0]];
        return true;
    case SM_MOVE:
        *end = *(end - 1 - instruction->count);
        memmove(end - 1 - instruction->count, end - instruction->count,
                (instruction->count + 1) * sizeof *end);
        return true;
    case SM_ADD:
    case SM_SUB:
    case SM_MUL: return compute(instruction->op, end - 2, end[-1]);
    default: return false;
    }
}

/* Returns whether the way that `goes_on_if_taken` picks leads back to the header. */
static bool walk_round(const sm_program *program, uint32_t header, trip *walk)
{
    walk->height = ITEMS;
    walk->length = walk->literal_count = 0;
    walk->test_at = SM_NOWHERE;
    for (unsigned n = 0; n < ITEMS; n++) {
        walk->stack[n] = (form){0};
        walk->stack[n].terms[ITEMS - 1 - n] = 1;
    }
    uint32_t at = header + 1;
    for (unsigned visited = 1; at != header; visited++) {
        const sm_instruction *instruction = &program->code.items[at];
        bool is_test = instruction->op == SM_BRANCH;
        if (visited == LONGEST_TRIP || (is_test && walk->test_at != SM_NOWHERE))
            return false;
        if (is_test)
            walk->test_at = at;
        if (instruction->op != SM_MARK && instruction->op != SM_JUMP) {
            walk->path[walk->length++] = at;
            if (!follow(walk, instruction))
                return false;
        }
        bool jumps = instruction->op == SM_JUMP || (is_test && walk->goes_on_if_taken);
        at = jumps ? sm_target_of(program, instruction) : at + 1;
    }
    return walk->test_at != SM_NOWHERE && walk->height == ITEMS;
}

typedef struct {
    /* What a trip adds to each item. Those from `changed` on stay as they are. */
    form increments[ITEMS];
    unsigned changed;
    /* The number of trips that are sure to follow is this over `stride`. */
    form distance;
    int32_t stride;
} progression;

static bool is_zero(const form *value)
{
    return is_constant(value) && !value->terms[CONSTANT_TERM];
}

static bool find_increments(const trip *walk, progression *loop)
{
    loop->changed = 0;
    for (unsigned n = 0; n < ITEMS; n++) {
        loop->increments[n] = walk->stack[ITEMS - 1 - n];
        loop->increments[n].terms[n]--;
        if (!is_zero(&loop->increments[n]))
            loop->changed = n + 1;
    }
    for (unsigned n = 0; n < loop->changed; n++)
        for (unsigned used = 0; used < ITEMS; used++)
            if (loop->increments[n].terms[used] && !is_zero(&loop->increments[used]))
                return false;
    return true;
}

/* While the tested value is on the far side of 0 from where it is heading, the loop goes on. */
static bool find_distance(const trip *walk, sm_condition going_on, progression *loop)
{
    form change = {0};
    for (unsigned n = 0; n < ITEMS; n++)
        if (!add_multiple(&change, &loop->increments[n], walk->tested.terms[n]))
            return false;
    int32_t step = change.terms[CONSTANT_TERM];
    if (!is_constant(&change) || step == 0 || !sm_order_meets(step > 0 ? -1 : 1, going_on))
        return false;
    loop->stride = step > 0 ? step : -step;
    loop->distance = (form){0};
    return add_multiple(&loop->distance, &walk->tested, step > 0 ? -1 : 1);
}

typedef struct {
    sm_optimizer *optimizer;
    uint32_t before;
    ph_position position;
    const sm_constant *literals;
    /* Where each item is now. */
    uint32_t depths[ITEMS];
} builder;

static void emit(const builder *code, sm_instruction instruction)
{
    sm_insert(code->optimizer, code->before, instruction);
}

static void emit_with_constant(const builder *code, sm_op op, int32_t constant)
{
    emit(code, sm_push_of(SM_IMMEDIATE, sm_inline(constant), code->position));
    emit(code, sm_binary(op, code->position));
}

static void emit_form(const builder *code, const form *value)
{
    bool is_first = true;
    for (unsigned n = 0; n < CONSTANT_TERM; n++) {
        if (!value->terms[n])
            continue;
        if (n >= ITEMS)
            emit(code, sm_push_of(SM_IMMEDIATE, code->literals[n - ITEMS], code->position));
        else
            emit(code,
                 sm_push_of(SM_COPIED, (int32_t)(code->depths[n] + !is_first), code->position));
        if (value->terms[n] != 1)
            emit_with_constant(code, SM_MUL, value->terms[n]);
        if (!is_first)
            emit(code, sm_binary(SM_ADD, code->position));
        is_first = false;
    }
    if (is_first)
        emit(code,
             sm_push_of(SM_IMMEDIATE, sm_inline(value->terms[CONSTANT_TERM]), code->position));
    else if (value->terms[CONSTANT_TERM])
        emit_with_constant(code, SM_ADD, value->terms[CONSTANT_TERM]);
}

static void emit_trip_count(const builder *code, const progression *loop)
{
    emit_form(code, &loop->distance);
    if (loop->stride > 1)
        emit_with_constant(code, SM_DIV, loop->stride);
}

/* Brings the changing items up past the trip count one by one, deepest first. */
static void emit_shortcut(builder *code, const progression *loop, sm_label header)
{
    for (unsigned n = 0; n < ITEMS; n++)
        code->depths[n] = n;
    emit_trip_count(code, loop);
    emit(code, sm_branch_to(header, SM_LE, code->position));
    emit_trip_count(code, loop);
    for (unsigned n = 0; n < ITEMS; n++)
        code->depths[n]++;

    for (unsigned item = loop->changed; item-- > 0;) {
        emit(code, sm_counted(SM_MOVE, loop->changed, code->position));
        for (unsigned n = 0; n < loop->changed; n++)
            code->depths[n] = n == item ? 0 : code->depths[n] + 1;
        if (is_zero(&loop->increments[item]))
            continue;
        emit_form(code, &loop->increments[item]);
        emit(code, sm_push_of(SM_COPIED, (int32_t)(loop->changed - item + 1), code->position));
        emit(code, sm_binary(SM_MUL, code->position));
        emit(code, sm_binary(SM_ADD, code->position));
    }
    emit(code, sm_counted(SM_MOVE, loop->changed, code->position));
    emit(code, sm_unary(SM_DROP, code->position));
    emit(code, sm_jump_to(header, code->position));
}

/* The old loop follows, for any jump into the middle of it. */
static void rewrite_loop(sm_optimizer *optimizer, uint32_t header, const trip *walk,
                         const progression *loop)
{
    const sm_instruction *code = optimizer->program->code.items;
    sm_instruction exit = code[walk->test_at];
    if (walk->goes_on_if_taken) {
        exit.condition = (uint8_t)sm_opposite(exit.condition);
        exit.label = sm_insert_label(optimizer, walk->test_at + 1);
    }
    builder new_code = {optimizer, header + 1, .position = exit.position,
                        .literals = walk->literals};
    for (uint32_t n = 0; n < walk->length; n++)
        emit(&new_code, walk->path[n] == walk->test_at ? exit : code[walk->path[n]]);
    emit_shortcut(&new_code, loop, code[header].label);
}

static bool try_loop(sm_optimizer *optimizer, uint32_t header, trip *walk)
{
    progression loop;
    if (!walk_round(optimizer->program, header, walk) || !find_increments(walk, &loop))
        return false;
    const sm_instruction *test = &optimizer->program->code.items[walk->test_at];
    sm_condition going_on = walk->goes_on_if_taken ? test->condition : sm_opposite(test->condition);
    if (!find_distance(walk, going_on, &loop) ||
        !sm_permit(optimizer, SM_PASS_MULTIPLY_LOOPS, test->position))
        return false;
    rewrite_loop(optimizer, header, walk, &loop);
    return true;
}

void sm_multiply_loops(sm_optimizer *optimizer)
{
    const sm_program *program = optimizer->program;
    if (optimizer->goal == SM_FOR_WRITING || !optimizer->is_on[SM_PASS_MULTIPLY_LOOPS])
        return;
    bool *was_tried = PH_NEW_ARRAY(&optimizer->scratch, bool, program->places.count);
    trip *walk = PH_NEW(&optimizer->scratch, trip);
    for (uint32_t at = 0; at < program->code.count; at++) {
        const sm_instruction *jump = &program->code.items[at];
        if ((jump->op != SM_JUMP && jump->op != SM_BRANCH) || was_tried[jump->label] ||
            sm_target_of(program, jump) > at)
            continue;
        was_tried[jump->label] = true;
        uint32_t header = sm_target_of(program, jump);
        walk->goes_on_if_taken = false;
        if (!try_loop(optimizer, header, walk)) {
            walk->goes_on_if_taken = true;
            try_loop(optimizer, header, walk);
        }
    }
}
