/* Builds random instances of a rule's pattern from its tables. */
#ifndef PH_TESTS_RULES_INSTANCE_H
#define PH_TESTS_RULES_INSTANCE_H

#include "rules_fixture.h"

#include "ir/big.h"
#include "ir/constant.h"
#include "ir/float_bits.h"
#include "ir/typing.h"

#include <math.h>

enum { TYPING_TRIES = 60, TWINS = 3 };

/* The types that have been chosen for each class of nodes. */
typedef struct {
    const ph_type *elements[PH_MAX_RULE_NODES];
    uint8_t lanes[PH_MAX_RULE_NODES];
} class_types;

typedef struct {
    fixture *test;
    ph_module *module;
    ph_function *function;
    const ph_rule *rule;
    const ph_rule_node *nodes;
    const ph_type *aggregates[1 + 2 * TWINS];
    /* If not null, every integer has this type, and there are no vectors. */
    const ph_type *integers;
    class_types classes;
    ph_value *values[PH_MAX_RULE_NODES];
    /* Guards often want constants to be related, so each may be made from an earlier one. */
    uint64_t last_lane;
} instance;

static inline bool one_in(instance *made, unsigned chances)
{
    return random_below(made->test, chances) == 0;
}

static inline bool is_inexact(const ph_rule *rule)
{
    return rule->needs & (PH_REASSOC | PH_ARCP);
}

static inline const ph_type *float_type(ph_module *module, unsigned lanes)
{
    return ph_vector_type(module, ph_scalar_type(module, PH_TYPE_FLOAT, 32, false), lanes);
}

/* A matrix, and several arrays and structs of one structure. */
static inline void make_aggregates(instance *made)
{
    ph_module *module = made->module;
    for (unsigned i = 0; i < PH_COUNT_OF(made->aggregates); i++) {
        ph_type_kind kind = !i ? PH_TYPE_MATRIX : i % 2 ? PH_TYPE_ARRAY : PH_TYPE_STRUCT;
        ph_type *type = ph_new_type(module, kind);
        type->count = 2;
        if (kind == PH_TYPE_STRUCT) {
            const ph_type *members[] = {made->aggregates[i - 1], float_type(module, 1)};
            type->members = PH_COPY_ARRAY(&module->arena, const ph_type *, members, 2);
        } else {
            type->element = float_type(module, 2);
        }
        made->aggregates[i] = type;
    }
}

static inline const ph_type *random_element(instance *made, unsigned kinds)
{
    fixture *test = made->test;
    if (made->integers && kinds & PH_KIND_INT)
        return made->integers;
    if (kinds & PH_KIND_OTHER && !one_in(made, 3))
        return one_in(made, 2) ? made->aggregates[random_below(test, PH_COUNT_OF(made->aggregates))]
                               : float_type(made->module, 1);
    unsigned kind;
    do
        kind = kinds & 1U << random_below(test, 3);
    while (!kind);
    if (kind == PH_KIND_BOOL)
        return made->module->bool_type;
    if (kind == PH_KIND_FLOAT)
        return ph_scalar_type(made->module, PH_TYPE_FLOAT, 16U << random_below(test, 3), false);
    return ph_scalar_type(made->module, PH_TYPE_INT, 8U << random_below(test, 4), one_in(made, 2));
}

static inline const ph_type *choose_type(instance *made, class_types *classes, unsigned index)
{
    const ph_rule_node *node = &made->nodes[index];
    if (node->kinds == PH_KIND_PATH)
        return made->module->path_type;
    const ph_type **element = &classes->elements[node->element_of];
    if (!*element)
        *element = random_element(made, node->kinds);
    if (made->integers || node->lanes_of == PH_NO_NODE || !ph_is_numeric(*element))
        return *element;
    uint8_t *lanes = &classes->lanes[node->lanes_of];
    if (!*lanes)
        *lanes = (uint8_t)(one_in(made, 2) ? 1 + random_below(made->test, 2)
                                           : 1 + random_below(made->test, 4));
    return ph_vector_type(made->module, *element, *lanes);
}

/* An inexact rule is compared within a tolerance, so it gets numbers of moderate size. */
static inline uint64_t random_float(instance *made, unsigned width)
{
    static const double moderate[] = {0.5, 1, 1.5, 2, 3, 4, 5, 7};
    static const double edges[] = {0, 0, 1, INFINITY, NAN, 65504, 0x1p-14, 0x1p-126, 0x1p127, 0.1};
    fixture *test = made->test;
    double sign = one_in(made, 2) ? 1 : -1;
    if (is_inexact(made->rule) || one_in(made, 3))
        return ph_float_to_bits(sign * moderate[random_below(test, PH_COUNT_OF(moderate))], width);
    if (one_in(made, 2))
        return random_lane(test, width);
    return ph_float_to_bits(sign * edges[random_below(test, PH_COUNT_OF(edges))], width);
}

static inline uint64_t random_integer(instance *made, unsigned width)
{
    uint64_t last = made->last_lane, count = random_below(made->test, width + 1);
    const uint64_t special[] = {last,  ~last, -last, last + 1, last * 3,
                                count, count, count, width,    UINT64_MAX << count % 64};
    made->last_lane = one_in(made, 2) ? random_lane(made->test, width)
                                      : special[random_below(made->test, PH_COUNT_OF(special))];
    return made->last_lane;
}

static inline ph_value *random_big(instance *made, const ph_type *type)
{
    mp_limb_t limbs[] = {random_lane(made->test, 64), random_lane(made->test, 64)};
    mpz_t view;
    return ph_integer_constant(made->module, type,
                               mpz_roinit_n(view, limbs, one_in(made, 2) ? 2 : -2));
}

static inline ph_value *random_constant(instance *made, const ph_type *type)
{
    if (ph_is_aggregate(type)) {
        ph_value *parts[] = {random_constant(made, ph_part_type(type, 0)), NULL};
        parts[1] = random_constant(made, ph_part_type(type, 1));
        return ph_aggregate(made->module, type, parts);
    }
    if (ph_is_big(type) && one_in(made, 4))
        return random_big(made, type);
    uint64_t lanes[PH_MAX_LANES] = {0};
    bool is_splat = one_in(made, 2);
    for (unsigned i = 0; i < type->lanes; i++)
        lanes[i] = i && is_splat                 ? lanes[0]
                   : type->kind == PH_TYPE_FLOAT ? random_float(made, type->width)
                                                 : random_integer(made, type->width);
    return ph_constant(made->module, type, lanes);
}

static inline ph_value *random_path(instance *made, const ph_value *user)
{
    uint32_t indices[PH_MAX_LANES];
    bool is_mask = user->op == PH_OP_SHUFFLE, ascends = is_mask && one_in(made, 2);
    uint32_t length = is_mask ? user->type->lanes : random_below(made->test, 4);
    uint32_t start = one_in(made, 2) ? 0 : user->operands[0]->type->lanes;
    for (uint32_t i = 0; i < length; i++)
        indices[i] = ascends ? start + i : random_below(made->test, is_mask ? 6 : 2 + (length < 2));
    return ph_path_value(made->module, indices, length);
}

static inline ph_value *add_instruction(instance *made, ph_op op, const ph_type *type,
                                        ph_value *const *operands, uint32_t count)
{
    ph_value *value = ph_new_value(made->function, op, type, operands, count);
    value->flags = made->rule->needs | PH_EXACT_PERMISSIONS;
    ph_append_value(made->function->entry, value);
    return value;
}

/* For the sake of guards, some integers have bits that are known. */
static inline ph_value *make_variable(instance *made, const ph_type *type)
{
    ph_value *value = ph_new_value(made->function, PH_OP_PARAMETER, type, NULL, 0);
    if (type->kind != PH_TYPE_INT || made->rule->guard == PH_NO_NODE)
        return value;
    for (ph_op op = PH_OP_AND; op <= PH_OP_OR; op++)
        if (one_in(made, 2))
            value = add_instruction(made, op, type,
                                    (ph_value *[]){value, random_constant(made, type)}, 2);
    return value;
}

static inline ph_value *make_literal(instance *made, const ph_rule_node *node, const ph_type *type)
{
    double number;
    memcpy(&number, &node->literal, sizeof number);
    bool is_float = node->code == PH_LITERAL_FLOAT;
    return ph_splat(made->module, type,
                    is_float ? ph_float_to_bits(number, type->width) : node->literal);
}

static inline ph_value *make_construct(instance *made, const ph_type *type)
{
    ph_value *parts[PH_MAX_LANES];
    uint32_t count = 0;
    for (uint32_t filled = 0; filled < type->count; filled++) {
        const ph_type *part = ph_part_type(type, filled);
        if (ph_is_vector(type) && filled + 1 < type->count && one_in(made, 2)) {
            part = ph_vector_type(made->module, part, 2);
            filled++;
        }
        parts[count++] = make_variable(made, part);
    }
    return count ? add_instruction(made, PH_OP_CONSTRUCT, type, parts, count) : NULL;
}

/* Draws operands' types and paths until the instruction is well typed. */
static inline bool choose_operands(instance *made, const ph_rule_node *node, const ph_type *type)
{
    ph_value stand_ins[PH_MAX_RULE_OPERANDS], *operands[PH_MAX_RULE_OPERANDS];
    ph_value probe = {.op = node->code, .type = type, .operands = operands, .count = node->count};
    for (unsigned attempt = 0; attempt < TYPING_TRIES; attempt++) {
        class_types classes = made->classes;
        for (unsigned n = 0; n < node->count; n++) {
            stand_ins[n] = (ph_value){.op = PH_OP_PARAMETER,
                                      .type = choose_type(made, &classes, node->operands[n])};
            operands[n] = made->values[node->operands[n]];
            if (!operands[n])
                operands[n] = stand_ins[n].type->kind == PH_TYPE_PATH ? random_path(made, &probe)
                                                                      : &stand_ins[n];
        }
        if (!ph_is_well_typed(&probe))
            continue;
        made->classes = classes;
        for (unsigned n = 0; n < node->count; n++)
            if (operands[n]->op == PH_OP_PATH)
                made->values[node->operands[n]] = operands[n];
        return true;
    }
    return false;
}

static inline ph_value *make_node(instance *made, unsigned index);

static inline ph_value *make_instruction(instance *made, const ph_rule_node *node,
                                         const ph_type *type)
{
    if (made->nodes[node->operands[0]].kind == PH_NODE_PARTS)
        return make_construct(made, type);
    if (!choose_operands(made, node, type))
        return NULL;
    ph_value *operands[PH_MAX_RULE_OPERANDS];
    unsigned swap = ph_op_is(node->code, PH_TRAIT_COMMUTES) && one_in(made, 2);
    for (unsigned n = 0; n < node->count; n++) {
        operands[n ^ swap] = make_node(made, node->operands[n]);
        if (!operands[n ^ swap])
            return NULL;
    }
    ph_value *value = add_instruction(made, node->code, type, operands, node->count);
    return ph_is_well_typed(value) ? value : NULL;
}

static inline ph_value *make_node(instance *made, unsigned index)
{
    const ph_rule_node *node = &made->nodes[index];
    ph_value **value = &made->values[index];
    if (*value)
        return *value;
    const ph_type *type = choose_type(made, &made->classes, index);
    switch (node->kind) {
    case PH_NODE_INSTRUCTION: return *value = make_instruction(made, node, type);
    case PH_NODE_CONSTANT: return *value = random_constant(made, type);
    case PH_NODE_LITERAL: return *value = make_literal(made, node, type);
    default: return *value = make_variable(made, type);
    }
}

/* Builds in a new function. Returns the root, or null if the types that it drew do not fit. */
static inline ph_value *make_instance(instance *made)
{
    if (made->function)
        ph_remove_function(made->function);
    made->function = ph_new_function(made->module, made->module->void_type);
    made->function->entry = ph_new_block(made->function);
    made->classes = (class_types){0};
    memset(made->values, 0, sizeof made->values);
    return make_node(made, made->rule->pattern_end - 1U);
}

#endif
