/* Lifts the instructions that go on to the next one. */
#include "targets/stack/engine/lift/lifter.h"

sm_term *sm_lift_operand(sm_lifter *lifter, sm_path *path, unsigned n)
{
    const sm_instruction *instruction = sm_current(lifter, path);
    sm_mode mode = instruction->mode[n];
    if (mode == SM_ABSENT)
        return NULL;
    if (mode == SM_POPPED || mode == SM_COPIED) {
        sm_term *item = sm_peek(lifter, path, sm_operand_depth(instruction, n));
        if (mode == SM_COPIED)
            sm_share(item);
        return item;
    }
    sm_region *region = lifter->region;
    sm_term *constant =
        sm_constant_term(region, sm_constant_value(region->machine, instruction->operand[n]));
    return mode == SM_CELL ? sm_lift_load(lifter, path, constant) : constant;
}

/* A Halibut fits if its index is a constant that was pushed on this path. */
static bool halibut_fits(const sm_instruction *halibut, const sm_path *path)
{
    if (halibut->mode[0] != SM_POPPED)
        return false;
    const sm_term *index = sm_constant_on_top(path);
    return index && sm_small_number(index->value) > -SM_MAX_DEPTH &&
           sm_small_number(index->value) + 2 <= path->item_count;
}

bool sm_fits_path(const sm_lifter *lifter, const sm_path *path)
{
    const sm_instruction *instruction = sm_current(lifter, path);
    if (path->item_count < 2 || path->item_count > SM_PATH_ITEMS - 2)
        return false;
    switch (instruction->op) {
    case SM_SLIDE:
        return instruction->count < path->item_count && !sm_current_site(lifter, path)->fell_short;
    case SM_MOVE: return instruction->count < path->item_count;
    case SM_HALIBUT: return halibut_fits(instruction, path);
    case SM_PUSH_MANY: return instruction->count <= SM_PATH_ITEMS - path->item_count;
    default: return true;
    }
}

/* Moves an item to the top, once the instruction's operands are gone. */
static void move_to_top(sm_lifter *lifter, sm_path *path, uint32_t depth)
{
    sm_check_depth(lifter, path, sm_popped_count(sm_current(lifter, path)) + depth + 1);
    sm_finish_instruction(lifter, path, path->index + 1);
    sm_term **place = &path->items[path->item_count - 1 - depth], *item = *place;
    memmove(place, place + 1, depth * sizeof *place);
    place[depth] = item;
}

static void finish_with(sm_lifter *lifter, sm_path *path, sm_term *result)
{
    sm_finish_instruction(lifter, path, path->index + 1);
    if (result)
        sm_push_term(path, result);
}

static void lift_halibut(sm_lifter *lifter, sm_path *path, int64_t index)
{
    if (index > 0) {
        move_to_top(lifter, path, (uint32_t)index);
        return;
    }
    sm_term *item = sm_peek(lifter, path, (uint32_t)(1 - index));
    sm_share(item);
    finish_with(lifter, path, item);
}

static void lift_slide(sm_lifter *lifter, sm_path *path, uint32_t count)
{
    sm_check_depth(lifter, path, count + 1);
    sm_term *top = path->items[path->item_count - 1];
    path->item_count -= count + 1;
    finish_with(lifter, path, top);
}

static void lift_push_many(sm_lifter *lifter, sm_path *path, const sm_instruction *instruction)
{
    sm_region *region = lifter->region;
    finish_with(lifter, path, NULL);
    for (uint32_t i = 0; i < instruction->count; i++) {
        sm_constant constant = lifter->program->runs.items[instruction->first + i];
        sm_push_term(path, sm_constant_term(region, sm_constant_value(region->machine, constant)));
    }
}

static sm_term *compute_wide(sm_lifter *lifter, sm_path *path, sm_operation operation, sm_term *a,
                             sm_term *b)
{
    sm_term *result = sm_emit_service(lifter, path, SM_SERVE_COMPUTE, a, b);
    result->action.operation = (uint8_t)operation;
    sm_check(lifter, path, (sm_test){SM_NE, result, sm_constant_term(lifter->region, SM_NO_VALUE)});
    return result;
}

static sm_term *compute(sm_lifter *lifter, sm_path *path, sm_operation operation, sm_term *a,
                        sm_term *b)
{
    if (sm_current_site(lifter, path)->is_wide)
        return compute_wide(lifter, path, operation, a, b);
    sm_check_small(lifter, path, a);
    sm_check_small(lifter, path, b);
    if (operation >= SM_FLOORED_QUOTIENT && !(sm_is_constant_term(b) && b->value))
        sm_check(lifter, path, (sm_test){SM_NE, b, sm_number_term(lifter->region, 0)});
    return sm_compute_term(lifter, path, operation, a, b);
}

static void lift_arithmetic(sm_lifter *lifter, sm_path *path, sm_term *a, sm_term *b)
{
    const sm_instruction *instruction = sm_current(lifter, path);
    sm_op op = instruction->op;
    sm_division division = lifter->program->options.division;
    sm_operation operation = op == SM_ADD || op == SM_ADD_MOD   ? SM_SUM
                             : op == SM_SUB || op == SM_SUB_MOD ? SM_DIFFERENCE
                             : op == SM_MUL                     ? SM_PRODUCT
                             : op == SM_MOD                     ? sm_remainder_for(division)
                                                                : sm_quotient_for(division);
    sm_term *result = compute(lifter, path, operation, a, b), *second = NULL;
    if (op == SM_ADD_MOD || op == SM_SUB_MOD) {
        sm_value modulus = sm_constant_value(lifter->region->machine, instruction->modulus);
        result = compute(lifter, path, sm_remainder_for(division), result,
                         sm_constant_term(lifter->region, modulus));
    } else if (op == SM_DIVMOD) {
        second = compute(lifter, path, sm_remainder_for(division), a, b);
    }
    finish_with(lifter, path, result);
    if (second)
        sm_push_term(path, second);
}

/* A few ASCII characters are quicker to write one by one. */
static void lift_text(sm_lifter *lifter, sm_path *path, const uint8_t *text, uint32_t length)
{
    enum { LONGEST_SPELT_OUT = 4, LAST_ASCII = 0x7F };
    uint32_t plain = 0;
    while (plain < length && plain < LONGEST_SPELT_OUT && text[plain] <= LAST_ASCII)
        plain++;
    if (plain < length) {
        sm_emit_service(lifter, path, SM_SERVE_WRITE_TEXT, NULL, NULL);
        return;
    }
    for (uint32_t i = 0; i < length; i++)
        sm_emit_service(lifter, path, SM_SERVE_WRITE_CHARACTER,
                        sm_number_term(lifter->region, text[i]), NULL);
}

/* Returns what the instruction pushes, if anything. */
static sm_term *lift_simple(sm_lifter *lifter, sm_path *path, sm_term *a, sm_term *b)
{
    const sm_instruction *instruction = sm_current(lifter, path);
    switch (instruction->op) {
    case SM_PUSH: return a;
    case SM_NEED: sm_check_depth(lifter, path, instruction->count); return NULL;
    case SM_LOAD: return sm_lift_load(lifter, path, a);
    case SM_STORE: sm_lift_store(lifter, path, a, b); return NULL;
    case SM_WRITE_CHAR:
        sm_emit_service(lifter, path, SM_SERVE_WRITE_CHARACTER, a, NULL);
        return NULL;
    case SM_WRITE_NUMBER:
        sm_emit_service(lifter, path, SM_SERVE_WRITE_NUMBER, a, NULL);
        return NULL;
    case SM_WRITE_TEXT:
        lift_text(lifter, path, lifter->program->text.items + instruction->first,
                  instruction->count);
        return NULL;
    case SM_READ: {
        sm_term *character = sm_emit_service(lifter, path, SM_SERVE_READ_CHARACTER, NULL, NULL);
        character->is_small = true;
        return character;
    }
    default: /* a mark or a drop */ return NULL;
    }
}

void sm_lift_data(sm_lifter *lifter, sm_path *path)
{
    const sm_instruction *instruction = sm_current(lifter, path);
    sm_op op = instruction->op;
    sm_term *a = sm_lift_operand(lifter, path, 0), *b = sm_lift_operand(lifter, path, 1);
    if (op >= SM_ADD && op <= SM_SUB_MOD)
        lift_arithmetic(lifter, path, a, b);
    else if (op == SM_MOVE)
        move_to_top(lifter, path, instruction->count);
    else if (op == SM_SLIDE)
        lift_slide(lifter, path, instruction->count);
    else if (op == SM_HALIBUT)
        lift_halibut(lifter, path, sm_small_number(a->value));
    else if (op == SM_PUSH_MANY)
        lift_push_many(lifter, path, instruction);
    else if (op == SM_READ_CHAR || op == SM_READ_NUMBER)
        sm_lift_read(lifter, path, a);
    else
        finish_with(lifter, path, lift_simple(lifter, path, a, b));
}
