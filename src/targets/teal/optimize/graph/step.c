#include "targets/teal/optimize/graph/graph.h"

static bool names_slot(const teal_step *step)
{
    return step->op == TEAL_LOAD || step->op == TEAL_STORE;
}

static bool names_constant(const teal_step *step)
{
    return teal_is_push(step) || teal_is_pushed_template(step);
}

static bool sets_pool(const teal_step *step)
{
    return step->op == TEAL_INTCBLOCK || step->op == TEAL_BYTECBLOCK;
}

uint64_t teal_step_key(const teal_step *step)
{
    uint32_t operand = 0;
    if (teal_has_depth(step))
        operand = step->depth;
    else if (names_constant(step))
        operand = step->constant->index;
    else if (names_slot(step))
        operand = step->slot;
    else if (step->op == TEAL_CALLSUB)
        operand = step->callee->number;
    else if (sets_pool(step))
        operand = step->slot;
    return (uint64_t)operand << 32 | (uint64_t)step->immediates[2] << 24 |
           (uint64_t)step->immediates[1] << 16 | (uint64_t)step->immediates[0] << 8 | step->op;
}

teal_instruction teal_instruction_of(const teal_step *step)
{
    if (sets_pool(step))
        return *step->source.instruction;
    teal_instruction instruction = {
        .op = step->op,
        .immediates = {step->immediates[0], step->immediates[1], step->immediates[2]},
        .origin = teal_position_of(step->source),
        .comment = teal_comment_of(step->source),
    };
    if (teal_has_depth(step)) {
        instruction.immediates[0] = (uint8_t)step->depth;
    } else if (names_slot(step)) {
        instruction.slot = step->slot;
    } else if (names_constant(step)) {
        instruction.constant = step->constant;
        instruction.spelling = step->source.is_original ? step->source.instruction->spelling : NULL;
    }
    return instruction;
}

unsigned teal_step_reads(const teal_step *step)
{
    return step->op == TEAL_CALLSUB ? step->callee->reads : teal_opcodes[step->op].reads;
}

unsigned teal_step_writes(const teal_step *step)
{
    if (step->op == TEAL_CALLSUB)
        return step->callee->writes;
    /* Each read of the budget gives another value, as if it had written that itself. */
    if (step->op == TEAL_GLOBAL &&
        step->immediates[0] == TEAL_FIELD_GLOBAL_OPCODE_BUDGET - TEAL_FIELD_GLOBAL_MIN_TXN_FEE)
        return TEAL_STATE_BUDGET;
    return teal_opcodes[step->op].writes;
}

bool teal_steps_conflict(const teal_step *a, const teal_step *b)
{
    if (names_slot(a) && names_slot(b) && a->slot != b->slot)
        return false;
    unsigned a_writes = teal_step_writes(a);
    unsigned b_writes = teal_step_writes(b);
    /* A program that tops up its budget counts on what it has spent by then. */
    return (a_writes && b_writes) || ((a_writes | b_writes) & TEAL_STATE_BUDGET) ||
           (a_writes & teal_step_reads(b)) || (b_writes & teal_step_reads(a));
}

bool teal_is_removable(const teal_step *step)
{
    /* Even an unused template matters: it can give a logic signature its address. */
    if (names_constant(step))
        return !step->constant->template_name;
    return step->op == TEAL_LOAD || step->op == TEAL_DIG ||
           (step->is_safe && !teal_step_writes(step));
}

bool teal_gives_number(const teal_step *step, uint32_t n)
{
    if (step->op == TEAL_CALLSUB || teal_is_move(step))
        return false;
    teal_instruction instruction = teal_instruction_of(step);
    char type = teal_result_type(&instruction, n);
    return type == 'i' || type == 't';
}

teal_op teal_mirror_of(teal_op op)
{
    switch (op) {
    case TEAL_ADD:
    case TEAL_MUL:
    case TEAL_AND:
    case TEAL_OR:
    case TEAL_EQ:
    case TEAL_NE:
    case TEAL_BIT_OR:
    case TEAL_BIT_AND:
    case TEAL_BIT_XOR:
    case TEAL_MULW:
    case TEAL_ADDW:
    case TEAL_B_ADD:
    case TEAL_B_MUL:
    case TEAL_B_EQ:
    case TEAL_B_NE:
    case TEAL_B_BIT_OR:
    case TEAL_B_BIT_AND:
    case TEAL_B_BIT_XOR: return op;
    case TEAL_LT: return TEAL_GT;
    case TEAL_GT: return TEAL_LT;
    case TEAL_LE: return TEAL_GE;
    case TEAL_GE: return TEAL_LE;
    case TEAL_B_LT: return TEAL_B_GT;
    case TEAL_B_GT: return TEAL_B_LT;
    case TEAL_B_LE: return TEAL_B_GE;
    case TEAL_B_GE: return TEAL_B_LE;
    default: return TEAL_NOTHING;
    }
}

teal_op teal_negation_of(teal_op op)
{
    switch (op) {
    case TEAL_EQ: return TEAL_NE;
    case TEAL_NE: return TEAL_EQ;
    case TEAL_LT: return TEAL_GE;
    case TEAL_GE: return TEAL_LT;
    case TEAL_GT: return TEAL_LE;
    case TEAL_LE: return TEAL_GT;
    case TEAL_B_EQ: return TEAL_B_NE;
    case TEAL_B_NE: return TEAL_B_EQ;
    case TEAL_B_LT: return TEAL_B_GE;
    case TEAL_B_GE: return TEAL_B_LT;
    case TEAL_B_GT: return TEAL_B_LE;
    case TEAL_B_LE: return TEAL_B_GT;
    default: return TEAL_NOTHING;
    }
}

uint32_t teal_apply_move(const teal_step *move, uint32_t *stack, uint32_t height)
{
    if (move->op == TEAL_POP)
        return height - 1;
    uint32_t *top = &stack[height - 1];
    uint32_t *deep = top - move->depth;
    uint32_t moved = move->op == TEAL_COVER || move->op == TEAL_BURY ? *top : *deep;
    switch (move->op) {
    case TEAL_DIG: top[1] = moved; return height + 1;
    case TEAL_BURY: *deep = moved; return height - 1;
    case TEAL_COVER:
        memmove(deep + 1, deep, move->depth * sizeof *deep);
        *deep = moved;
        return height;
    default:
        memmove(deep, deep + 1, move->depth * sizeof *deep);
        *top = moved;
        return height;
    }
}
