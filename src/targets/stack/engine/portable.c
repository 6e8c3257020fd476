#include "targets/stack/engine/portable.h"

/* Each kind of order is split by its operation or condition, so that one dispatch does. */
typedef enum {
    ADD, /* these seven are in the order of sm_operation */
    SUBTRACT,
    MULTIPLY,
    FLOORED_QUOTIENT,
    FLOORED_REMAINDER,
    TRUNCATED_QUOTIENT,
    TRUNCATED_REMAINDER,
    IF_EQ, /* these six are in the order of sm_condition */
    IF_NE,
    IF_LT,
    IF_GE,
    IF_GT,
    IF_LE,
    IF_BIG,
    IF_OUTSIDE,
    MASK,
    MOVE,
    LOAD,
    STORE,
    SERVE,
    JUMP,
    LEAVE,
} opcode;

struct sm_portable_order {
    opcode opcode;
    sm_place result, a, b;
    union {
        const sm_portable_order *target; /* of a check: a LEAVE of its own */
        const sm_action *action;
        int64_t number;
    };
};

static bool is_mask(const sm_compiled *compiled, const sm_order *order)
{
    sm_value modulus = compiled->frame.items[order->b];
    return order->action.operation == SM_FLOORED_REMAINDER &&
           compiled->is_constant.items[order->b] && modulus > 0 && !(modulus & (modulus - 1));
}

static opcode opcode_for(const sm_compiled *compiled, const sm_order *order)
{
    switch (order->action.code) {
    case SM_DO_COMPUTE:
        return is_mask(compiled, order) ? MASK : (opcode)(ADD + order->action.operation);
    case SM_DO_LOAD: return LOAD;
    case SM_DO_STORE: return STORE;
    case SM_DO_SERVICE: return SERVE;
    case SM_DO_CHECK: return (opcode)(IF_EQ + sm_opposite(order->action.condition));
    case SM_DO_CHECK_SMALL: return IF_BIG;
    case SM_DO_CHECK_RANGE: return IF_OUTSIDE;
    case SM_DO_MOVE: return MOVE;
    case SM_DO_BRANCH: return (opcode)(IF_EQ + order->action.condition);
    case SM_DO_JUMP: return JUMP;
    default: return LEAVE;
    }
}

const sm_portable_order *sm_prepare_portable(sm_compiled *compiled)
{
    uint32_t count = compiled->orders.count;
    sm_portable_order *code = PH_RAW_ARRAY(&compiled->arena, sm_portable_order, 2 * (size_t)count);
    for (uint32_t i = 0; i < count; i++) {
        const sm_order *order = &compiled->orders.items[i];
        sm_action_code kind = order->action.code;
        code[i] = (sm_portable_order){opcode_for(compiled, order), order->result, order->a,
                                      order->b, .number = i};
        code[count + i] = (sm_portable_order){.opcode = LEAVE, .number = i};
        if (kind == SM_DO_LOAD || kind == SM_DO_STORE)
            code[i].number = order->action.offset;
        else if (kind == SM_DO_BRANCH || kind == SM_DO_JUMP)
            code[i].target = &code[order->target];
        else if (kind == SM_DO_SERVICE)
            code[i].action = &order->action;
        else if (kind != SM_DO_LEAVE)
            code[i].target = &code[count + i];
    }
    return code;
}

static inline const sm_portable_order *go_if(bool holds, const sm_portable_order *order)
{
    return holds ? order->target : order + 1;
}

static inline const sm_portable_order *compute(sm_value *frame, const sm_portable_order *order,
                                               sm_operation operation)
{
    sm_value result;
    if (!sm_compute_small(operation, frame[order->a], frame[order->b], &result))
        return order->target;
    frame[order->result] = result;
    return order + 1;
}

static bool is_outside(const sm_order *check, sm_value value)
{
    return !sm_covers(check->action.bounds, sm_range_of(value));
}

uint32_t sm_run_portably(const sm_compiled *compiled, const sm_portable_order *code, uint32_t start)
{
    sm_value *frame = compiled->frame.items, *cells = compiled->machine->heap.cells;
    for (const sm_portable_order *order = &code[start];;) {
        sm_value a = frame[order->a], b = frame[order->b];
        switch (order->opcode) {
        case ADD: order = compute(frame, order, SM_SUM); continue;
        case SUBTRACT: order = compute(frame, order, SM_DIFFERENCE); continue;
        case MULTIPLY: order = compute(frame, order, SM_PRODUCT); continue;
        case FLOORED_QUOTIENT:
        case FLOORED_REMAINDER:
        case TRUNCATED_QUOTIENT:
        case TRUNCATED_REMAINDER:
            order = compute(frame, order, (sm_operation)(order->opcode - ADD));
            continue;
        case IF_EQ: order = go_if(a == b, order); continue;
        case IF_NE: order = go_if(a != b, order); continue;
        case IF_LT: order = go_if(a < b, order); continue;
        case IF_GE: order = go_if(a >= b, order); continue;
        case IF_GT: order = go_if(a > b, order); continue;
        case IF_LE: order = go_if(a <= b, order); continue;
        case IF_BIG: order = go_if(!sm_is_small(a), order); continue;
        case IF_OUTSIDE:
            order = go_if(is_outside(&compiled->orders.items[order - code], a), order);
            continue;
        case JUMP: order = order->target; continue;
        case LEAVE: return (uint32_t)order->number;
        case MASK: frame[order->result] = a & (b - 1); break;
        case MOVE: frame[order->result] = a; break;
        case LOAD: frame[order->result] = cells[sm_small_number(a) + order->number]; break;
        case STORE: cells[sm_small_number(a) + order->number] = b; break;
        case SERVE: frame[order->result] = sm_serve(compiled, a, b, order->action); break;
        }
        order++;
    }
}
