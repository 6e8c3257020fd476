/* Jumps to jumps, jumps to the next instruction, and branches over a jump. */
#include "targets/riscv/passes.h"

enum { LONGEST_CHAIN = 8, MOST_ROUNDS = 4 };
/* A jump reaches 1 MiB, and the longest pseudo-instruction has 32 bytes. */
enum { LONGEST_SAFE_CODE = 30000 };

typedef struct {
    const rv_optimizer *optimizer;
    rv_instruction *code;
    uint32_t count;
    /* For each place, the first instruction from there on, or `count`. */
    uint32_t *next;
    bool changed;
} threading;

static bool permit(threading *t, const rv_instruction *instruction)
{
    bool is_allowed =
        !t->optimizer || rv_permit(t->optimizer, RV_PASS_THREAD_JUMPS, instruction->start);
    t->changed |= is_allowed;
    return is_allowed;
}

static bool stays_inside(const rv_instruction *instruction)
{
    return rv_goes_to_label(instruction) && !(instruction->flags & RV_LEAVES);
}

static void index_code(threading *t)
{
    t->next[t->count] = t->count;
    for (uint32_t i = t->count; i--;) {
        t->next[i] = rv_shape_of(&t->code[i]) == RV_SHAPE_NOTHING ? t->next[i + 1] : i;
        if (t->code[i].op == RV_LABEL) {
            t->code[i].target->place = i;
            t->code[i].target->use_count =
                t->code[i].target->is_in_data || t->code[i].target->is_fallback;
        }
    }
    for (uint32_t i = 0; i < t->count; i++)
        if (stays_inside(&t->code[i]))
            t->code[i].target->use_count++;
}

static void redirect(rv_instruction *instruction, rv_op op, const rv_instruction *like)
{
    if (stays_inside(instruction))
        instruction->target->use_count--;
    if (stays_inside(like))
        like->target->use_count++;
    rv_change(instruction, (rv_instruction){.op = (uint8_t)op,
                                            .flags = like->flags,
                                            .rs1 = op == RV_RETURN ? RV_RA : instruction->rs1,
                                            .rs2 = instruction->rs2,
                                            .immediate = like->immediate,
                                            .target = like->target});
}

static void delete_jump(rv_instruction *jump)
{
    if (stays_inside(jump))
        jump->target->use_count--;
    rv_delete(jump);
}

static void follow_chain(threading *t, rv_instruction *instruction)
{
    const rv_instruction *last = instruction;
    for (unsigned n = 0; stays_inside(last); n++) {
        uint32_t place = t->next[last->target->place];
        if (n == LONGEST_CHAIN)
            return;
        if (place == t->count || (t->code[place].op != RV_JUMP &&
                                  (t->code[place].op != RV_RETURN || instruction->op != RV_JUMP)))
            break;
        last = &t->code[place];
    }
    if (last != instruction && permit(t, instruction))
        redirect(instruction, instruction->op == RV_JUMP ? (rv_op)last->op : (rv_op)instruction->op,
                 last);
}

/* Whether going on from place `i` comes to the target with nothing run, not even padding. */
static bool falls_to_target(const threading *t, uint32_t i, const rv_instruction *instruction)
{
    if (!stays_inside(instruction) || instruction->target->place < i ||
        instruction->target->place > t->next[i])
        return false;
    for (uint32_t at = i; at <= instruction->target->place; at++)
        if (t->code[at].flags & RV_IS_ALIGNED)
            return false;
    return true;
}

static bool has_used_label(const threading *t, uint32_t from, uint32_t to)
{
    for (uint32_t i = from; i < to; i++)
        if (t->code[i].op == RV_LABEL && t->code[i].target->use_count)
            return true;
    return false;
}

static void simplify_transfer(threading *t, uint32_t i)
{
    rv_instruction *instruction = &t->code[i];
    uint32_t after = t->next[i + 1];
    if (!falls_to_target(t, i + 1, instruction) && t->count <= LONGEST_SAFE_CODE)
        follow_chain(t, instruction);
    if (falls_to_target(t, i + 1, instruction)) {
        if (permit(t, instruction))
            delete_jump(instruction);
    } else if (after < t->count && t->code[after].op == RV_JUMP &&
               !has_used_label(t, i + 1, after)) {
        bool is_unreachable = rv_never_falls_through(instruction);
        if ((!is_unreachable && !falls_to_target(t, after + 1, instruction)) ||
            !permit(t, instruction))
            return;
        if (!is_unreachable)
            redirect(instruction, rv_opposite_branch((rv_op)instruction->op), &t->code[after]);
        delete_jump(&t->code[after]);
    }
}

bool rv_thread_jumps(const rv_optimizer *optimizer, ph_arena *scratch, rv_code *code)
{
    threading t = {optimizer, code->items, code->count,
                   PH_RAW_ARRAY(scratch, uint32_t, code->count + 1), true};
    unsigned round = 0;
    for (; t.changed && round < MOST_ROUNDS; round++) {
        t.changed = false;
        index_code(&t);
        for (uint32_t i = 0; i < t.count; i++)
            if (rv_ends_block(&t.code[i]))
                simplify_transfer(&t, i);
    }
    return round > 1;
}
