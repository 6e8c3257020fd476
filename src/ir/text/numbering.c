#include "ir/text/numbering.h"

#include "ir/constant.h"

enum { MOST_INLINE_PARTS = 16 };

uint32_t ph_number_of(const ph_series *series, const void *thing)
{
    const uint32_t *number = ph_table_get(&series->numbers, (uintptr_t)thing);
    return number ? *number : PH_UNNUMBERED;
}

/* Returns where the number goes, or null if the thing was met before. */
static uint32_t *meet(ph_numbering *numbering, ph_series *series, const void *thing)
{
    if (ph_table_get(&series->numbers, (uintptr_t)thing))
        return NULL;
    uint32_t *number = PH_NEW(&numbering->arena, uint32_t);
    ph_table_add(numbering->context, &series->numbers, (uintptr_t)thing, number);
    return number;
}

static void give_next(ph_numbering *numbering, ph_series *series, const void *thing,
                      uint32_t *number)
{
    *number = series->in_order.count;
    PH_PUSH(numbering->context, series->in_order, thing);
}

uint32_t ph_assign_number(ph_numbering *numbering, ph_series *series, const void *thing)
{
    uint32_t *number = meet(numbering, series, thing);
    if (number)
        give_next(numbering, series, thing, number);
    return ph_number_of(series, thing);
}

/* Returns the next part from `*at` on that needs a name, or null. */
typedef const void *next_part(const void *whole, uint32_t *at);

typedef struct {
    const void *thing;
    uint32_t *number;
    uint32_t at;
} frame;

static void number_after_parts(ph_numbering *numbering, ph_series *series, const void *thing,
                               next_part *next)
{
    PH_VECTOR(frame) stack = {0};
    for (;;) {
        uint32_t *number = thing ? meet(numbering, series, thing) : NULL;
        if (number)
            PH_PUSH(numbering->context, stack, (frame){thing, number, 0});
        if (!stack.count)
            break;
        frame *top = &PH_LAST(stack);
        thing = next(top->thing, &top->at);
        if (!thing) {
            give_next(numbering, series, top->thing, top->number);
            stack.count--;
        }
    }
    PH_RELEASE(numbering->context, stack);
}

static bool type_needs_name(const ph_type *type)
{
    return type &&
           (ph_is_aggregate(type) || type->kind == PH_TYPE_POINTER || type->kind == PH_TYPE_OPAQUE);
}

static const void *next_type_part(const void *whole, uint32_t *at)
{
    const ph_type *type = whole;
    bool is_struct = type->kind == PH_TYPE_STRUCT;
    while (*at < (is_struct ? type->count : (uint32_t)ph_is_aggregate(type))) {
        const ph_type *part = is_struct ? type->members[*at] : type->element;
        ++*at;
        if (type_needs_name(part))
            return part;
    }
    return NULL;
}

static void number_one_type(ph_numbering *numbering, const ph_type *type)
{
    if (type_needs_name(type))
        number_after_parts(numbering, &numbering->types, type, next_type_part);
}

static void number_type(ph_numbering *numbering, const ph_type *type)
{
    uint32_t first_new = numbering->types.in_order.count;
    if (type && type->kind == PH_TYPE_POINTER)
        number_one_type(numbering, type->element);
    number_one_type(numbering, type);
    /* Pointers inside other types may form cycles, so their pointees come afterwards. */
    for (uint32_t i = first_new; i < numbering->types.in_order.count; i++) {
        const ph_type *added = numbering->types.in_order.items[i];
        if (added->kind == PH_TYPE_POINTER)
            number_one_type(numbering, added->element);
    }
}

/* Written inline, a long aggregate would be repeated, and a nested one could be exponential. */
static bool value_needs_name(const ph_value *value)
{
    if (value->op != PH_OP_AGGREGATE)
        return value->op == PH_OP_SYMBOL || (value->op == PH_OP_VARIABLE && value->index == 0);
    bool is_small = value->count <= MOST_INLINE_PARTS;
    for (uint32_t i = 0; is_small && i < value->count; i++)
        is_small = value->operands[i]->op != PH_OP_AGGREGATE;
    return !is_small;
}

static const void *next_value_part(const void *whole, uint32_t *at)
{
    const ph_value *value = whole;
    while (*at < value->count) {
        const ph_value *part = ph_peek_replacement(value->operands[(*at)++]);
        if (part && value_needs_name(part))
            return part;
    }
    return NULL;
}

static void number_operand_types(ph_numbering *numbering, const ph_value *value)
{
    for (uint32_t i = 0; i < value->count; i++) {
        const ph_value *operand = ph_peek_replacement(value->operands[i]);
        number_type(numbering, operand ? operand->type : NULL);
    }
}

void ph_number_mentions(ph_numbering *numbering, const ph_value *value)
{
    uint32_t first_new = numbering->globals.in_order.count, at = 0;
    if (value_needs_name(value))
        number_after_parts(numbering, &numbering->globals, value, next_value_part);
    else
        for (const void *part; (part = next_value_part(value, &at));)
            number_after_parts(numbering, &numbering->globals, part, next_value_part);

    for (uint32_t i = first_new; i < numbering->globals.in_order.count; i++) {
        const ph_value *global = numbering->globals.in_order.items[i];
        number_type(numbering, global->type);
        number_operand_types(numbering, global);
    }
    number_type(numbering, value->type);
    number_operand_types(numbering, value);
}

static void clear(ph_numbering *numbering, ph_series *series)
{
    PH_RELEASE(numbering->context, series->in_order);
    ph_table_release(numbering->context, &series->numbers);
}

static void number_blocks(ph_numbering *numbering, const ph_function *function)
{
    clear(numbering, &numbering->blocks);
    if (function->entry)
        ph_assign_number(numbering, &numbering->blocks, function->entry);
    for (uint32_t i = 0; i < function->blocks.count; i++)
        ph_assign_number(numbering, &numbering->blocks, function->blocks.items[i]);
}

void ph_number_function_mentions(ph_numbering *numbering, const ph_function *function)
{
    for (uint32_t i = 0; i < function->parameter_count; i++)
        number_type(numbering, function->parameters[i]->type);
    number_type(numbering, function->return_type);
    number_blocks(numbering, function);
    for (uint32_t i = 0; i < numbering->blocks.in_order.count; i++)
        PH_EACH_VALUE (value, (const ph_block *)numbering->blocks.in_order.items[i])
            ph_number_mentions(numbering, value);
}

static bool is_void(const ph_value *value)
{
    return value && value->type && value->type->kind == PH_TYPE_VOID;
}

static void find_void_operands(ph_numbering *numbering, const ph_block *block, ph_series *found)
{
    PH_EACH_VALUE (value, block)
        for (uint32_t i = 0; i < value->count; i++) {
            const ph_value *operand = ph_peek_replacement(value->operands[i]);
            if (is_void(operand))
                ph_assign_number(numbering, found, operand);
        }
}

void ph_number_body(ph_numbering *numbering, const ph_function *function)
{
    number_blocks(numbering, function);
    const ph_series *blocks = &numbering->blocks;
    ph_series void_operands = {0};
    for (uint32_t i = 0; i < blocks->in_order.count; i++)
        find_void_operands(numbering, blocks->in_order.items[i], &void_operands);

    clear(numbering, &numbering->values);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        ph_assign_number(numbering, &numbering->values, function->parameters[i]);
    for (uint32_t i = 0; i < blocks->in_order.count; i++)
        PH_EACH_VALUE (value, (const ph_block *)blocks->in_order.items[i])
            if (!is_void(value) || ph_number_of(&void_operands, value) != PH_UNNUMBERED)
                ph_assign_number(numbering, &numbering->values, value);
    clear(numbering, &void_operands);
}

ph_numbering ph_start_numbering(const ph_module *module)
{
    ph_numbering numbering = {.context = module->context,
                              .arena = ph_arena_create(module->context)};
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (!module->functions.items[i]->is_removed)
            ph_assign_number(&numbering, &numbering.functions, module->functions.items[i]);
    return numbering;
}

void ph_release_numbering(ph_numbering *numbering)
{
    clear(numbering, &numbering->types);
    clear(numbering, &numbering->globals);
    clear(numbering, &numbering->functions);
    clear(numbering, &numbering->details);
    clear(numbering, &numbering->values);
    clear(numbering, &numbering->blocks);
    ph_arena_release(&numbering->arena);
}

const ph_value *ph_peek_replacement(const ph_value *value)
{
    const ph_value *half_way = value;
    for (bool is_odd = false; value && value->op == PH_OP_FORWARD; is_odd = !is_odd) {
        value = value->replacement;
        if (is_odd)
            half_way = half_way->replacement;
        if (value == half_way)
            return NULL;
    }
    return value;
}
