/* With each computed value taken as unknown, an ETA program is a pushdown system: finitely many
 * states, and a stack over the finite alphabet of its literals. The stacks that it can reach form a
 * regular set, even with recursion, and saturation builds that as a graph of nodes, each an item
 * with all that can lie below it. So a return goes back only to the calls that led to it. */
#include "targets/stack/optimize/addresses.h"

#include "base/table.h"
#include "targets/stack/effects.h"

/* No instruction may reach deeper. */
enum { MOST_HELD = 32 };

/* What is known of an item. A literal is the index of the instruction that pushes it. Programs keep
 * strings on the stack above a 0 and a return address, so it matters what cannot be 0. */
typedef uint32_t symbol;
enum {
    /* Added to a literal: a remainder of division by it. */
    REMAINDER = 1 << 29,
    ZERO = 1 << 30,
    NOT_ZERO,
    UNKNOWN,
};

typedef struct link {
    void *item;
    struct link *next;
} link;

typedef struct node {
    uint32_t id;
    symbol value;
    link *below;
    /* The states that popping it leads to. */
    link *poppers;
} node;

/* An instruction, and the items that it has popped so far. */
typedef struct state {
    uint32_t id, at, held_count;
    symbol last_held;
    const struct state *parent;
    /* What it pushes back, deepest first. Null until it has run. */
    node *pushed;
} state;

typedef struct {
    state *state;
    node *top;
} configuration;

typedef struct {
    const sm_program *program;
    ph_arena *arena;
    sm_addresses result;
    state **starts;
    node bottom;
    uint32_t ids;
    uint64_t effort;
    ph_table children, reached, edges;
    PH_VECTOR(configuration) pending;
} analysis;

static uint64_t pair(uint32_t a, uint32_t b)
{
    return (uint64_t)a << 32 | b;
}

static void give_up(analysis *work, uint32_t at, const char *obstacle)
{
    work->result.obstacle = obstacle;
    work->result.position = work->program->code.items[at].position;
}

static bool is_new(analysis *work, ph_table *set, uint64_t key)
{
    work->effort -= work->effort > 0;
    if (ph_table_get(set, key))
        return false;
    ph_table_add(work->program->context, set, key, work);
    return true;
}

static void prepend(analysis *work, link **list, void *item)
{
    link *added = PH_NEW(work->arena, link);
    *added = (link){item, *list};
    *list = added;
}

static void reach(analysis *work, state *from, node *top)
{
    if (is_new(work, &work->reached, pair(from->id, top->id)))
        PH_PUSH(work->program->context, work->pending, ((configuration){from, top}));
}

static void go_to(analysis *work, uint32_t at, node *top)
{
    if (!work->starts[at]) {
        work->starts[at] = PH_NEW(work->arena, state);
        *work->starts[at] = (state){.id = work->ids++, .at = at};
    }
    reach(work, work->starts[at], top);
}

static void put_on(analysis *work, node *upper, node *lower)
{
    if (!is_new(work, &work->edges, pair(upper->id, lower->id)))
        return;
    prepend(work, &upper->below, lower);
    for (const link *popper = upper->poppers; popper; popper = popper->next)
        reach(work, popper->item, lower);
}

static state *holding(analysis *work, const state *from, symbol value)
{
    state *next = ph_table_get(&work->children, pair(from->id, value));
    if (!next) {
        next = PH_NEW(work->arena, state);
        *next = (state){work->ids++, from->at, from->held_count + 1, value, .parent = from};
        ph_table_add(work->program->context, &work->children, pair(from->id, value), next);
    }
    return next;
}

static void pop(analysis *work, const state *from, node *top)
{
    if (top == &work->bottom) {
        work->result.may_underflow = true;
        return;
    }
    state *next = holding(work, from, top->value);
    prepend(work, &top->poppers, next);
    for (const link *lower = top->below; lower; lower = lower->next)
        reach(work, next, lower->item);
}

/* The top of the stack while one instruction runs, deepest first. */
typedef struct {
    symbol items[MOST_HELD + 2];
    uint32_t count;
} hand;

static node *push_back(analysis *work, state *from, const hand *held, node *rest)
{
    if (!held->count)
        return rest;
    if (!from->pushed) {
        from->pushed = PH_NEW_ARRAY(work->arena, node, held->count);
        for (uint32_t n = 0; n < held->count; n++) {
            from->pushed[n] = (node){.id = work->ids++, .value = held->items[n]};
            if (n > 0)
                put_on(work, &from->pushed[n], &from->pushed[n - 1]);
        }
    }
    put_on(work, from->pushed, rest);
    return &from->pushed[held->count - 1];
}

static bool is_literal(symbol value)
{
    return value < REMAINDER;
}

static sm_constant constant_of(const analysis *work, symbol literal)
{
    return work->program->code.items[literal].operand[0];
}

static bool may_be_zero(const analysis *work, symbol value)
{
    return is_literal(value) ? constant_of(work, value) == 0 : value != NOT_ZERO;
}

static bool is_zero(const analysis *work, symbol value)
{
    return is_literal(value) ? constant_of(work, value) == 0 : value == ZERO;
}

/* Whether `a` is a remainder that is nearer to 0 than `b`, as a digit is than its character. */
static bool is_nearer_to_zero(const analysis *work, symbol a, symbol b)
{
    if (is_literal(a) || a >= ZERO || !is_literal(b))
        return false;
    sm_view divisor, term;
    const sm_constants *pool = &work->program->constants;
    return mpz_cmpabs(sm_constant_view(pool, constant_of(work, a - REMAINDER), &divisor),
                      sm_constant_view(pool, constant_of(work, b), &term)) <= 0;
}

static symbol take(analysis *work, hand *held, unsigned use)
{
    symbol taken = held->items[--held->count];
    if (is_literal(taken))
        work->result.uses[taken] |= (uint8_t)use;
    return taken;
}

/* Like Halibut's, but the item that it names is the deepest in the hand. */
static void fetch_deepest(hand *held, bool moves)
{
    held->items[held->count++] = held->items[0];
    if (moves)
        memmove(held->items, held->items + 1, --held->count * sizeof *held->items);
}

static void note_target(analysis *work, uint32_t at, sm_label line)
{
    sm_label *target = &work->result.targets[at];
    if (line != SM_NOWHERE && (*target == SM_NOWHERE || *target == line)) {
        *target = line;
        return;
    }
    if (*target < SM_SEVERAL_LINES)
        work->result.is_shared_target[*target] = true;
    if (line != SM_NOWHERE)
        work->result.is_shared_target[line] = true;
    *target = SM_SEVERAL_LINES;
}

static void jump_to_line(analysis *work, uint32_t at, symbol address, node *top)
{
    if (!is_literal(address)) {
        give_up(work, at, "this address may be the result of arithmetic or input");
        return;
    }
    work->result.uses[address] |= SM_USED_AS_ADDRESS;
    sm_label line = sm_marked_line(work->program, constant_of(work, address));
    note_target(work, at, line);
    if (line == SM_NOWHERE)
        work->result.may_miss_line = true;
    else
        go_to(work, work->program->places.items[line], top);
}

static void run_control(analysis *work, uint32_t at, hand *held, node *top)
{
    const sm_instruction *jump = &work->program->code.items[at];
    symbol address = sm_is_computed_jump(jump) ? take(work, held, 0) : UNKNOWN;
    bool may_jump = jump->op != SM_END, may_go_on = false;
    if (sm_falls_through(jump)) {
        symbol tested = take(work, held, SM_USED_AS_CONDITION);
        bool jumps_on_zero = jump->op == SM_BRANCH && jump->condition == SM_EQ;
        may_jump = jumps_on_zero ? may_be_zero(work, tested) : !is_zero(work, tested);
        may_go_on = jumps_on_zero ? !is_zero(work, tested) : may_be_zero(work, tested);
    }
    if (may_go_on)
        go_to(work, at + 1, top);
    if (may_jump && sm_is_computed_jump(jump))
        jump_to_line(work, at, address, top);
    else if (may_jump)
        go_to(work, sm_target_of(work->program, jump), top);
}

static void run_arithmetic(analysis *work, sm_op op, hand *held)
{
    symbol b = take(work, held, SM_USED_AS_NUMBER);
    bool is_sum = op == SM_ADD || op == SM_SUB;
    /* Subtracting is the cheapest way to drop a 0. */
    if (is_sum && is_zero(work, b))
        return;
    symbol a = take(work, held, SM_USED_AS_NUMBER), result = UNKNOWN;
    if (op == SM_DIVMOD)
        held->items[held->count++] = UNKNOWN;
    if (is_sum && is_nearer_to_zero(work, a, b))
        result = NOT_ZERO;
    else if ((op == SM_DIVMOD || op == SM_MOD) && is_literal(b))
        result = REMAINDER + b;
    held->items[held->count++] = result;
}

static void run_straight(analysis *work, uint32_t at, hand *held)
{
    const sm_instruction *instruction = &work->program->code.items[at];
    if (sm_pushes_constant(instruction)) {
        held->items[held->count++] = at;
    } else if (instruction->op == SM_PUSH || instruction->op == SM_MOVE) {
        fetch_deepest(held, instruction->op == SM_MOVE);
    } else if (instruction->op == SM_HALIBUT) {
        symbol index = take(work, held, 0);
        fetch_deepest(held, constant_of(work, index) > 0);
    } else if (instruction->op == SM_READ) {
        held->items[held->count++] = UNKNOWN;
    } else if (sm_popped_count(instruction) == 2) {
        run_arithmetic(work, instruction->op, held);
    } else if (sm_popped_count(instruction) == 1) {
        take(work, held, instruction->op == SM_DROP ? 0 : SM_USED_AS_NUMBER);
    }
}

static uint32_t items_wanted(const analysis *work, uint32_t at, const hand *held)
{
    const sm_instruction *instruction = &work->program->code.items[at];
    if (instruction->op != SM_HALIBUT || !held->count)
        return sm_items_needed(instruction);
    symbol index = held->items[held->count - 1];
    if (!is_literal(index) || !sm_is_inline(constant_of(work, index)))
        return UINT32_MAX;
    /* It matters even if there turn out to be too few items. */
    work->result.uses[index] |= SM_USED_AS_NUMBER;
    int32_t distance = sm_inline_value(constant_of(work, index));
    return 2 + (uint32_t)(distance < 0 ? -distance : distance);
}

/* Whether the instruction copies the top item for a branch to test. */
static bool copies_to_test(const sm_instruction *copy)
{
    if (copy->op != SM_PUSH || copy->mode[0] != SM_COPIED || copy->operand[0] != 0)
        return false;
    while ((++copy)->op == SM_MARK)
        continue;
    return copy->op == SM_BRANCH;
}

static void advance(analysis *work, configuration now)
{
    uint32_t at = now.state->at;
    hand held = {0};
    for (const state *popped = now.state; popped->held_count; popped = popped->parent)
        held.items[held.count++] = popped->last_held;

    uint32_t wanted = items_wanted(work, at, &held);
    if (wanted > MOST_HELD) {
        give_up(work, at, "this index is computed, or reaches too deep");
    } else if (held.count < wanted) {
        pop(work, now.state, now.top);
    } else if (now.state->last_held == UNKNOWN && copies_to_test(&work->program->code.items[at])) {
        reach(work, holding(work, now.state->parent, ZERO), now.top);
        reach(work, holding(work, now.state->parent, NOT_ZERO), now.top);
    } else if (sm_is_control(&work->program->code.items[at])) {
        run_control(work, at, &held, now.top);
    } else {
        run_straight(work, at, &held);
        go_to(work, at + 1, push_back(work, now.state, &held, now.top));
    }
}

sm_addresses sm_find_addresses(const sm_program *program, ph_arena *arena, uint64_t effort)
{
    uint32_t count = program->code.count;
    analysis work = {
        .program = program,
        .arena = arena,
        .result = {.uses = PH_NEW_ARRAY(arena, uint8_t, count),
                   .targets = PH_RAW_ARRAY(arena, sm_label, count),
                   .is_shared_target = PH_NEW_ARRAY(arena, bool, program->line_labels)},
        .starts = PH_NEW_ARRAY(arena, state *, count),
        .ids = 1,
        .effort = effort};
    for (uint32_t at = 0; at < count; at++)
        work.result.targets[at] = SM_NOWHERE;
    go_to(&work, 0, &work.bottom);
    while (work.pending.count && !work.result.obstacle) {
        configuration next = PH_POP(work.pending);
        if (work.effort)
            advance(&work, next);
        else
            give_up(&work, next.state->at, "too many different stacks can reach this");
    }
    ph_table_release(program->context, &work.children);
    ph_table_release(program->context, &work.reached);
    ph_table_release(program->context, &work.edges);
    PH_RELEASE(program->context, work.pending);
    return work.result;
}
