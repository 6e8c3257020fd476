/* Follows constants through the top of the stack and a few heap cells, from mark to mark. */
#include "targets/stack/optimize/optimizer.h"

enum { TRACKED_ITEMS = 32, TRACKED_CELLS = 32 };

typedef struct {
    bool is_known;
    sm_constant value;
} fact;

typedef struct {
    /* A ring, of which the `count` items below `top` are meant. */
    fact items[TRACKED_ITEMS];
    uint32_t top, count;
    /* Each address has one entry that it may be in. */
    struct {
        sm_constant address, value;
    } cells[TRACKED_CELLS];
    uint32_t known_cells;
} knowledge;

static fact item(const knowledge *known, uint32_t depth)
{
    return depth < known->count ? known->items[(known->top - 1 - depth) % TRACKED_ITEMS]
                                : (fact){0};
}

static fact pop(knowledge *known)
{
    fact popped = item(known, 0);
    known->top--;
    known->count -= known->count > 0;
    return popped;
}

static void push(knowledge *known, fact pushed)
{
    known->items[known->top++ % TRACKED_ITEMS] = pushed;
    known->count += known->count < TRACKED_ITEMS;
}

static void move_to_top(knowledge *known, uint32_t depth)
{
    fact moved = item(known, depth);
    if (depth < known->count) {
        for (uint32_t at = known->top - 1 - depth; at != known->top - 1; at++)
            known->items[at % TRACKED_ITEMS] = known->items[(at + 1) % TRACKED_ITEMS];
        pop(known);
    }
    push(known, moved);
}

static void slide(knowledge *known, uint32_t count)
{
    fact kept = pop(known);
    known->top -= count;
    known->count = known->count > count ? known->count - count : 0;
    push(known, kept);
}

static unsigned entry_of(sm_constant address)
{
    return (uint32_t)address / 2 % TRACKED_CELLS;
}

static fact load(const knowledge *known, fact address)
{
    unsigned entry = entry_of(address.value);
    if (address.is_known && known->known_cells >> entry & 1 &&
        known->cells[entry].address == address.value)
        return (fact){true, known->cells[entry].value};
    return (fact){0};
}

static void store(knowledge *known, fact address, fact value)
{
    unsigned entry = entry_of(address.value);
    known->known_cells &= address.is_known ? ~(1U << entry) : 0;
    known->known_cells |= (uint32_t)(address.is_known && value.is_known) << entry;
    known->cells[entry].address = address.value;
    known->cells[entry].value = value.value;
}

static void follow(knowledge *known, const sm_instruction *instruction)
{
    fact b = instruction->mode[1] == SM_POPPED ? pop(known) : (fact){0};
    fact a = instruction->mode[0] == SM_POPPED ? pop(known) : (fact){0};
    switch (instruction->op) {
    case SM_MARK:
    case SM_CALL: known->count = known->known_cells = 0; break;
    case SM_HALIBUT: known->count = 0; break;
    case SM_PUSH:
        push(known, sm_pushes_constant(instruction)
                        ? (fact){true, instruction->operand[0]}
                        : item(known, (uint32_t)instruction->operand[0]));
        break;
    case SM_MOVE: move_to_top(known, instruction->count); break;
    case SM_SLIDE: slide(known, instruction->count); break;
    case SM_LOAD: push(known, load(known, a)); break;
    case SM_STORE:
    case SM_READ_CHAR:
    case SM_READ_NUMBER: store(known, a, b); break;
    default:
        for (uint32_t n = sm_pushed_count(instruction); n > 0; n--)
            push(known, (fact){0});
    }
}

/* Replaces the `width` instructions that end at `at` by the push of what they give. */
static void push_instead(sm_optimizer *optimizer, uint32_t at, uint32_t width, sm_constant value)
{
    sm_instruction *code = optimizer->program->code.items;
    sm_instruction push = sm_push_of(SM_IMMEDIATE, value, code[at].position);
    /* Copies of a long number would swell a listing. */
    int64_t word;
    if (!sm_constant_word(&optimizer->program->constants, value, &word) ||
        sm_judge(optimizer, &push, 1, &code[at + 1 - width], width) == SM_WORSE ||
        !sm_permit(optimizer, SM_PASS_CONSTANT_PROPAGATION, push.position))
        return;
    code[at] = push;
    if (width > 1)
        sm_remove(optimizer, at - 1);
}

/* Gives a test or an index that was pushed earlier a push of its own, for others to fold. */
static void push_again(sm_optimizer *optimizer, uint32_t at, sm_constant value)
{
    ph_position position = optimizer->program->code.items[at].position;
    if (optimizer->goal == SM_FOR_WRITING ||
        !sm_permit(optimizer, SM_PASS_CONSTANT_PROPAGATION, position))
        return;
    sm_insert(optimizer, at, sm_unary(SM_DROP, position));
    sm_insert(optimizer, at, sm_push_of(SM_IMMEDIATE, value, position));
}

static bool folds_with(const sm_optimizer *optimizer, sm_op op, sm_constant top)
{
    if (op == SM_BRANCH)
        return optimizer->is_on[SM_PASS_CONSTANT_BRANCHES];
    if (op == SM_HALIBUT)
        return optimizer->is_on[SM_PASS_CONSTANT_HALIBUT] && sm_is_inline(top);
    return (op == SM_TRANSFER || op == SM_JUMP_LINE) &&
           optimizer->is_on[SM_PASS_CONSTANT_TRANSFER] &&
           sm_marked_line(optimizer->program, top) != SM_NOWHERE;
}

void sm_propagate_constants(sm_optimizer *optimizer)
{
    if (!optimizer->is_on[SM_PASS_CONSTANT_PROPAGATION])
        return;
    const sm_code *code = &optimizer->program->code;
    knowledge known = {0};
    for (uint32_t at = 0; at < code->count; at++) {
        const sm_instruction *instruction = &code->items[at];
        bool follows_constant = at > 0 && sm_pushes_constant(instruction - 1);
        fact top = item(&known, 0);
        if (top.is_known && !follows_constant && folds_with(optimizer, instruction->op, top.value))
            push_again(optimizer, at, top.value);

        follow(&known, instruction);
        top = item(&known, 0);
        if (top.is_known && instruction->op == SM_PUSH && instruction->mode[0] == SM_COPIED)
            push_instead(optimizer, at, 1, top.value);
        else if (top.is_known && instruction->op == SM_LOAD && follows_constant)
            push_instead(optimizer, at, 2, top.value);
    }
}
