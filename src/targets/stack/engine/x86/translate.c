/* Translates orders one at a time, for the System V calling convention. */
#include "targets/stack/engine/x86/translator.h"

enum { LOOP_ALIGNMENT = 16 };

static const x86_register callee_saved[] = {X86_RBX, X86_RBP, X86_R12, X86_R13, X86_R14, X86_R15};

static const x86_condition conditions[] = {
    [SM_EQ] = X86_EQUAL,   [SM_NE] = X86_NOT_EQUAL,     [SM_LT] = X86_LESS,
    [SM_GT] = X86_GREATER, [SM_LE] = X86_LESS_OR_EQUAL, [SM_GE] = X86_GREATER_OR_EQUAL,
};

static void add_entrance(x86_code *code)
{
    for (size_t i = 0; i < PH_COUNT_OF(callee_saved); i++)
        x86_push(code, callee_saved[i]);
    x86_push(code, X86_RCX); /* to align the stack */
    x86_load(code, X86_FRAME, x86_direct(X86_RDI));
    x86_load(code, X86_CELLS, x86_direct(X86_RSI));
    for (sm_place place = 0; place < SM_REGISTER_COUNT; place++)
        x86_load(code, x86_register_for(place), x86_in_frame(place));
    x86_jump_register(code, X86_RDX);
}

/* Takes the number of the order in rax. */
static void add_leave_routine(x86_code *code)
{
    for (sm_place place = 0; place < SM_REGISTER_COUNT; place++)
        x86_store(code, x86_in_frame(place), x86_register_for(place));
    x86_pop(code, X86_RCX);
    for (size_t i = PH_COUNT_OF(callee_saved); i--;)
        x86_pop(code, callee_saved[i]);
    x86_return(code);
}

static void leave(x86_translator *translator, const sm_order *order)
{
    x86_load_number(&translator->code, X86_RAX, x86_number_of(translator, order));
    x86_jump_back(&translator->code, X86_ALWAYS, translator->leave);
}

/* May use rax. */
static x86_operand cell_of(x86_translator *translator, const sm_order *order)
{
    enum { CELL_SIZE = sizeof(sm_value), SCALE_OF_DOUBLED = 2 };
    sm_value address;
    int64_t index = order->action.offset;
    bool is_constant = x86_is_constant(translator, order->a, &address);
    if (is_constant)
        index += sm_small_number(address);
    if (index > INT32_MIN / CELL_SIZE && index < INT32_MAX / CELL_SIZE) {
        x86_register added =
            is_constant ? X86_NO_REGISTER : x86_in_register(translator, order->a, X86_RAX);
        return x86_indexed(X86_CELLS, added, is_constant ? 0 : SCALE_OF_DOUBLED,
                           (int32_t)index * CELL_SIZE);
    }
    x86_load_number(&translator->code, X86_RAX, sm_small(order->action.offset));
    x86_combine_place(translator, X86_ADD, X86_RAX, order->a);
    return x86_indexed(X86_CELLS, X86_RAX, SCALE_OF_DOUBLED, 0);
}

static void store(x86_translator *translator, x86_operand target, sm_place source,
                  x86_register scratch)
{
    int32_t number;
    if (x86_is_immediate(translator, source, &number))
        x86_store_number(&translator->code, target, number);
    else
        x86_store(&translator->code, target, x86_in_register(translator, source, scratch));
}

static void move(x86_translator *translator, const sm_order *order)
{
    if (x86_register_for(order->result) != X86_NO_REGISTER)
        x86_fetch(translator, x86_register_for(order->result), order->a);
    else
        store(translator, x86_operand_for(order->result), order->a, X86_RAX);
}

/* Returns the condition of the flags that says `a condition b`. */
static x86_condition compare(x86_translator *translator, sm_place a, sm_condition condition,
                             sm_place b)
{
    int32_t number;
    if (x86_is_immediate(translator, b, &number)) {
        x86_combine_number(&translator->code, X86_CMP, x86_operand_for(a), number);
        return conditions[condition];
    }
    if (x86_is_immediate(translator, a, &number))
        return compare(translator, b, sm_mirror(condition), a);
    x86_combine_place(translator, X86_CMP, x86_in_register(translator, a, X86_RAX), b);
    return conditions[condition];
}

/* What is below the low end becomes a large number without a sign. */
static void check_range(x86_translator *translator, const sm_order *order)
{
    x86_code *code = &translator->code;
    sm_range bounds = order->action.bounds;
    sm_value low = sm_small(bounds.low);
    int64_t span = (int64_t)((uint64_t)sm_small(bounds.high) - (uint64_t)low);
    x86_register value = x86_in_register(translator, order->a, X86_RAX);
    if (low > -INT32_MAX && low <= INT32_MAX) {
        if (low)
            x86_load_address(code, X86_RAX, x86_at(value, (int32_t)-low));
    } else {
        x86_copy(translator, X86_RAX, value);
        x86_load_number(code, X86_RDX, low);
        x86_combine(code, X86_SUB, X86_RAX, x86_direct(X86_RDX));
    }
    x86_register distance = low ? X86_RAX : value;
    if (x86_fits_immediate(span)) {
        x86_combine_number(code, X86_CMP, x86_direct(distance), (int32_t)span);
    } else {
        x86_load_number(code, X86_RDX, span);
        x86_combine(code, X86_CMP, distance, x86_direct(X86_RDX));
    }
    x86_add_detour(translator, X86_ABOVE, X86_EXIT, order);
}

static void jump(x86_translator *translator, x86_condition condition, const sm_order *from,
                 uint32_t target)
{
    if (target <= x86_number_of(translator, from))
        x86_jump_back(&translator->code, condition, translator->starts[target]);
    else
        x86_add_detour(translator, condition, X86_TO_ORDER,
                       &translator->compiled->orders.items[target]);
}

/* Where a branch is followed by a jump, the jump is the likelier way, and so is tested for. The
 * jump itself stays, for those that come to it from elsewhere. */
static void branch(x86_translator *translator, const sm_order *order)
{
    sm_condition condition = order->action.condition;
    if (order[1].action.code != SM_DO_JUMP) {
        jump(translator, compare(translator, order->a, condition, order->b), order, order->target);
        return;
    }
    jump(translator, compare(translator, order->a, sm_opposite(condition), order->b), order,
         order[1].target);
    jump(translator, X86_ALWAYS, order, order->target);
}

static void translate_order(x86_translator *translator, const sm_order *order)
{
    switch (order->action.code) {
    case SM_DO_COMPUTE: x86_translate_compute(translator, order); break;
    case SM_DO_LOAD:
        x86_load(&translator->code, x86_register_for(order->result), cell_of(translator, order));
        break;
    case SM_DO_STORE: store(translator, cell_of(translator, order), order->b, X86_RDX); break;
    case SM_DO_SERVICE: x86_translate_service(translator, order); break;
    case SM_DO_CHECK:
        x86_add_detour(
            translator,
            compare(translator, order->a, sm_opposite(order->action.condition), order->b), X86_EXIT,
            order);
        break;
    case SM_DO_CHECK_SMALL:
        x86_test_number(&translator->code, x86_operand_for(order->a), 1);
        x86_add_detour(translator, X86_NOT_EQUAL, X86_EXIT, order);
        break;
    case SM_DO_CHECK_RANGE: check_range(translator, order); break;
    case SM_DO_MOVE: move(translator, order); break;
    case SM_DO_BRANCH: branch(translator, order); break;
    case SM_DO_JUMP: jump(translator, X86_ALWAYS, order, order->target); break;
    default: leave(translator, order);
    }
}

static void translate_detour(x86_translator *translator, x86_detour detour)
{
    x86_code *code = &translator->code;
    const sm_order *order = &translator->compiled->orders.items[detour.order];
    x86_aim(code, detour.jump,
            detour.kind == X86_TO_ORDER ? translator->starts[detour.order] : code->bytes.count);
    if (detour.kind == X86_LONG_DIVISION)
        x86_translate_long_division(translator, order, detour.resume);
    if (detour.kind == X86_SERVICE) {
        x86_call_service(translator, order);
        x86_jump_back(code, X86_ALWAYS, detour.resume);
    }
    if (detour.kind == X86_UNDO_AND_EXIT)
        x86_undo(translator, order);
    if (detour.kind == X86_UNDO_AND_EXIT || detour.kind == X86_EXIT)
        leave(translator, order);
}

/* Until an order is translated, its entry in `starts` says whether a short loop starts there. */
static void mark_loops(x86_translator *translator)
{
    enum { LONGEST_ALIGNED = 24 };
    const sm_compiled *compiled = translator->compiled;
    memset(translator->starts, 0, compiled->orders.count * sizeof(uint32_t));
    for (uint32_t i = 0; i < compiled->orders.count; i++) {
        const sm_order *order = &compiled->orders.items[i];
        if (order->action.code == SM_DO_JUMP && i - order->target < LONGEST_ALIGNED)
            translator->starts[order->target] = true;
    }
}

void x86_translate(x86_translator *translator)
{
    x86_code *code = &translator->code;
    add_entrance(code);
    translator->leave = code->bytes.count;
    add_leave_routine(code);
    translator->serve = code->bytes.count;
    x86_add_serve_routine(translator);
    mark_loops(translator);
    for (uint32_t i = 0; i < translator->compiled->orders.count; i++) {
        if (translator->starts[i])
            x86_align(code, LOOP_ALIGNMENT);
        translator->starts[i] = code->bytes.count;
        translate_order(translator, &translator->compiled->orders.items[i]);
    }
    for (uint32_t i = 0; i < translator->detours.count; i++)
        translate_detour(translator, translator->detours.items[i]);
}
