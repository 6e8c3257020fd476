#include "targets/p4/check/type.h"

#include "base/saturating.h"

#include <assert.h>

static uint16_t own_traits(const p4_type *type)
{
    enum { NO_DATA = P4_HAS_NON_BITS | P4_HAS_LOOSE_DATA | P4_HAS_UNSIZED };
    switch (type->kind) {
    case P4_TYPE_BAD: return P4_HAS_BAD;
    case P4_TYPE_DONT_CARE: return P4_HAS_DONT_CARE | P4_HAS_UNSIZED;
    case P4_TYPE_VARIABLE: return P4_HAS_VARIABLE;
    case P4_TYPE_BOOL:
    case P4_TYPE_BITS: return P4_HAS_LOOSE_DATA;
    case P4_TYPE_VARBIT: return P4_HAS_LOOSE_DATA | P4_HAS_VARBIT;
    case P4_TYPE_ENUM: return type->element ? 0 : NO_DATA;
    case P4_TYPE_NEW:
    case P4_TYPE_ARRAY:
    case P4_TYPE_STRUCT: return 0;
    case P4_TYPE_HEADER: return P4_HAS_NON_BITS | P4_HAS_HEADER;
    case P4_TYPE_UNION:
    case P4_TYPE_TUPLE: return P4_HAS_NON_BITS;
    case P4_TYPE_INT:
    case P4_TYPE_RECORD:
    case P4_TYPE_DEFAULT:
    case P4_TYPE_INVALID: return NO_DATA | P4_HAS_UNSETTLED;
    default: return NO_DATA;
    }
}

static void add_part(p4_type *type, const p4_type *part)
{
    type->traits |= part->traits;
    if (part->depth >= type->depth)
        type->depth = part->depth + 1;
    if (type->kind != P4_TYPE_UNION) {
        type->least_bits = ph_saturating_sum(type->least_bits, part->least_bits);
        type->most_bits = ph_saturating_sum(type->most_bits, part->most_bits);
        return;
    }
    if (part->least_bits > type->least_bits)
        type->least_bits = part->least_bits;
    if (part->most_bits > type->most_bits)
        type->most_bits = part->most_bits;
}

static void count_parts(p4_program *program, uint32_t count, const p4_node *place)
{
    program->type_parts += count;
    if (place && program->type_parts > P4_MOST_TYPES)
        ph_fail(program->context, p4_position(program, place),
                "the program has more than %d types and fields", P4_MOST_TYPES);
}

static void add_fields(p4_program *program, p4_type *type, const p4_node *place)
{
    const p4_node *members = type->declaration->members;
    count_parts(program, members->count, place);
    const p4_type **fields = PH_RAW_ARRAY(&program->arena, const p4_type *, members->count);
    p4_bindings bindings = p4_bindings_of(type);
    for (uint32_t i = 0; i < members->count; i++) {
        fields[i] = p4_substitute(program, members->items[i]->type, &bindings, place);
        add_part(type, fields[i]);
    }
    type->fields = fields;
    /* A wrong field has been reported, and the others can still be used. */
    type->traits &= (uint16_t)~P4_HAS_BAD;
    if (type->kind == P4_TYPE_HEADER)
        type->traits &= (uint16_t)~P4_HAS_LOOSE_DATA;
}

static void add_arguments(p4_type *type)
{
    for (uint32_t i = 0; i < type->count; i++) {
        const p4_type *argument = type->arguments[i];
        if (type->kind == P4_TYPE_TUPLE)
            add_part(type, argument);
        type->traits |= argument->traits & (P4_HAS_BAD | P4_HAS_VARIABLE | P4_HAS_DONT_CARE);
        if (argument->depth >= type->depth)
            type->depth = argument->depth + 1;
        if (type->part_count <= P4_MOST_TYPE_PARTS)
            type->part_count += argument->part_count;
    }
}

static void complete(p4_program *program, p4_type *type, const p4_node *place)
{
    count_parts(program, 1, place);
    type->traits = own_traits(type);
    type->part_count = 1 + (type->element ? type->element->part_count : 0);
    type->least_bits = type->kind == P4_TYPE_BITS ? type->size : type->kind == P4_TYPE_BOOL;
    type->most_bits = type->kind == P4_TYPE_VARBIT ? type->size : type->least_bits;
    if (type->element)
        add_part(type, type->element);
    if (type->kind == P4_TYPE_LIST)
        type->traits &= (uint16_t)~P4_HAS_UNSETTLED;
    if (type->kind == P4_TYPE_ARRAY) {
        type->least_bits = ph_saturating_product(type->least_bits, type->size);
        type->most_bits = ph_saturating_product(type->most_bits, type->size);
    }
    if (p4_has_fields(type))
        add_fields(program, type, place);
    add_arguments(type);
    if (!place)
        return;
    if (type->depth > P4_MOST_TYPE_NESTING)
        ph_fail(program->context, p4_position(program, place),
                "this type is nested more than %d deep", P4_MOST_TYPE_NESTING);
    if (type->part_count > P4_MOST_TYPE_PARTS)
        ph_fail(program->context, p4_position(program, place), "this type has more than %d parts",
                P4_MOST_TYPE_PARTS);
}

static bool is_like(const p4_type *type, const p4_type *model)
{
    return type->kind == model->kind && type->is_signed == model->is_signed &&
           type->size == model->size && type->declaration == model->declaration &&
           type->element == model->element && type->count == model->count &&
           (!type->count ||
            !memcmp(type->arguments, model->arguments, type->count * sizeof *type->arguments));
}

const p4_type *p4_intern_type(p4_program *program, p4_type model, const p4_node *place)
{
    uint64_t hash =
        ph_hash(0, (uint64_t)model.size << 16 | (uint64_t)model.kind << 1 | model.is_signed);
    hash = ph_hash_pointer(ph_hash_pointer(hash, model.declaration), model.element);
    for (uint32_t i = 0; i < model.count; i++)
        hash = ph_hash_pointer(hash, model.arguments[i]);
    PH_EACH_MATCH (slot, &program->types, hash)
        if (is_like(slot->item, &model))
            return slot->item;

    p4_type *type = PH_NEW(&program->arena, p4_type);
    *type = (p4_type){.kind = model.kind,
                      .is_signed = model.is_signed,
                      .size = model.size,
                      .declaration = model.declaration,
                      .element = model.element,
                      .count = model.count};
    type->arguments = PH_COPY_ARRAY(&program->arena, const p4_type *, model.arguments, model.count);
    complete(program, type, place);
    ph_table_add(program->context, &program->types, hash, type);
    return type;
}

const p4_type *p4_simple_type(p4_program *program, p4_type_kind kind)
{
    return p4_intern_type(program, (p4_type){.kind = (uint8_t)kind}, NULL);
}

const p4_type *p4_bits_type(p4_program *program, uint32_t width, bool is_signed)
{
    return p4_intern_type(
        program, (p4_type){.kind = P4_TYPE_BITS, .size = width, .is_signed = is_signed}, NULL);
}

uint32_t p4_parameter_index(const p4_node *parameters, const p4_node *parameter)
{
    uint32_t index = parameter->ordinal;
    bool is_there =
        parameters && index < parameters->count && parameters->items[index] == parameter;
    return is_there ? index : UINT32_MAX;
}

const p4_type *p4_substitute(p4_program *program, const p4_type *type, const p4_bindings *bindings,
                             const p4_node *place)
{
    if (!(type->traits & P4_HAS_VARIABLE) || !bindings)
        return type;
    if (type->kind == P4_TYPE_VARIABLE) {
        uint32_t index = p4_parameter_index(bindings->parameters, type->declaration);
        if (index == UINT32_MAX)
            return p4_substitute(program, type, bindings->outer, place);
        assert(bindings->types);
        return bindings->types[index] ? bindings->types[index] : type;
    }
    count_parts(program, 1, place);
    p4_type model = *type;
    if (type->element)
        model.element = p4_substitute(program, type->element, bindings, place);
    const p4_type **arguments = PH_RAW_ARRAY(&program->arena, const p4_type *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        arguments[i] = p4_substitute(program, type->arguments[i], bindings, place);
    model.arguments = arguments;
    return p4_intern_type(program, model, place);
}
