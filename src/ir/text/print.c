#include "ir/text/print.h"

#include "ir/big.h"
#include "ir/constant.h"
#include "ir/float_bits.h"
#include "ir/text/numbering.h"
#include "ir/text/spelling.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Larger integers are usually masks, and are written in hexadecimal. */
enum { LARGEST_DECIMAL = 99999 };

typedef struct {
    ph_numbering names;
    ph_text *text;
} printer;

#define PUT(out, ...) ph_append((out)->names.context, (out)->text, __VA_ARGS__)

static void put_name(printer *out, const char *prefix, const ph_series *series, const void *thing)
{
    uint32_t number = ph_number_of(series, thing);
    if (number == PH_UNNUMBERED)
        PUT(out, "%s?", prefix);
    else
        PUT(out, "%s%" PRIu32, prefix, number);
}

static void put_word(printer *out, const ph_spelling *words, uint32_t meaning)
{
    for (; words->word; words++)
        if (words->meaning == meaning)
            PUT(out, " %s", words->word);
}

static void put_attributes(printer *out, const ph_spelling *words, const void *owner)
{
    for (; words->word; words++)
        if (*(const bool *)((const char *)owner + words->meaning))
            PUT(out, " %s", words->word);
}

/* Types */

static void put_type(printer *out, const ph_type *type)
{
    switch (type ? type->kind : PH_TYPE_OPAQUE) {
    case PH_TYPE_VOID: PUT(out, "void"); break;
    case PH_TYPE_PATH: PUT(out, "path"); break;
    case PH_TYPE_BOOL: PUT(out, "bool"); break;
    case PH_TYPE_INT:
        if (type->integers == PH_TRAPPING || type->integers == PH_UNBOUNDED)
            PUT(out, "%s", type->integers == PH_TRAPPING ? "trap" : "int");
        else
            PUT(out, "%c%" PRIu32, type->is_signed ? 's' : 'i', ph_bit_width(type));
        break;
    case PH_TYPE_FLOAT: PUT(out, "f%d", type->width); break;
    default: put_name(out, "$", &out->names.types, type); return;
    }
    if (ph_is_vector(type))
        PUT(out, "x%d", type->lanes);
}

static void put_type_declaration(printer *out, const ph_type *type)
{
    put_type(out, type);
    PUT(out, " =");
    put_word(out, ph_type_words, type->kind);
    if (type->kind == PH_TYPE_STRUCT) {
        PUT(out, " {");
        for (uint32_t i = 0; i < type->count; i++) {
            PUT(out, "%s", i ? ", " : "");
            put_type(out, type->members[i]);
        }
        PUT(out, "}");
    } else if (type->kind == PH_TYPE_POINTER) {
        PUT(out, " ");
        put_type(out, type->element);
        PUT(out, " space %" PRIu32, type->space);
        put_word(out, ph_memory_words, type->memory);
    } else if (type->kind != PH_TYPE_OPAQUE) {
        PUT(out, " %" PRIu32 " ", type->count);
        put_type(out, type->element);
    }
    PUT(out, "%s\n", type->unmergeable ? " unmergeable" : "");
}

/* Operands */

static void put_float(printer *out, uint64_t bits, unsigned width)
{
    double number = ph_float_from_bits(bits, width);
    if (isnan(number) && bits != ph_float_to_bits(number, width)) {
        PUT(out, "0x%" PRIx64, bits);
    } else if (!isfinite(number)) {
        PUT(out, "%s", isnan(number) ? "nan" : number < 0 ? "-inf" : "inf");
    } else if (fabs(number) <= LARGEST_DECIMAL && number == trunc(number)) {
        PUT(out, "%.1f", number);
    } else {
        char digits[32];
        for (int precision = 1; precision <= DBL_DECIMAL_DIG; precision++) {
            (void)snprintf(digits, sizeof digits, "%.*g", precision, number);
            if (ph_float_to_bits(strtod(digits, NULL), width) == bits)
                break;
        }
        PUT(out, "%s", digits);
    }
}

static void put_lane(printer *out, const ph_type *type, uint64_t bits)
{
    int64_t as_signed = ph_sign_extend(bits, type->width);
    if (type->kind == PH_TYPE_BOOL)
        PUT(out, "%s", bits ? "true" : "false");
    else if (type->kind == PH_TYPE_FLOAT)
        put_float(out, bits, type->width);
    else if (as_signed >= -LARGEST_DECIMAL && as_signed <= LARGEST_DECIMAL)
        PUT(out, "%" PRId64, as_signed);
    else
        PUT(out, "0x%" PRIx64, bits);
}

static void put_big(printer *out, const ph_value *constant)
{
    mpz_t view;
    mpz_srcptr number = ph_integer_of(view, constant);
    mp_size_t top = (mp_size_t)mpz_size(number) - 1;
    if (mpz_cmpabs_ui(number, LARGEST_DECIMAL) <= 0) {
        PUT(out, "%ld", mpz_get_si(number));
        return;
    }
    PUT(out, "%s0x", mpz_sgn(number) < 0 ? "-" : "");
    for (mp_size_t i = top; i >= 0; i--)
        PUT(out, "%0*" PRIx64, i == top ? 1 : 16, (uint64_t)mpz_getlimbn(number, i));
}

static void put_lanes(printer *out, const ph_value *constant)
{
    const ph_type *type = constant->type;
    if (ph_is_big(type)) {
        put_big(out, constant);
        return;
    }
    if (!memcmp(constant->lanes, constant->lanes + 1, (type->lanes - 1U) * sizeof(uint64_t))) {
        put_lane(out, type, constant->lanes[0]);
        return;
    }
    for (unsigned i = 0; i < type->lanes; i++) {
        PUT(out, "%s", i ? ", " : "<");
        put_lane(out, type, constant->lanes[i]);
    }
    PUT(out, ">");
}

static void put_path(printer *out, const ph_path *path)
{
    PUT(out, "[");
    for (uint32_t i = 0; i < path->length; i++) {
        PUT(out, "%s", i ? ", " : "");
        if (path->indices[i] == PH_NO_LANE)
            PUT(out, "_");
        else
            PUT(out, "%" PRIu32, path->indices[i]);
    }
    PUT(out, "]");
}

static void put_operand(printer *out, const ph_value *operand);

static void put_literal(printer *out, const ph_value *literal)
{
    if (literal->op != PH_OP_CONSTANT || !ph_is_scalar(literal->type) ||
        literal->type->kind != PH_TYPE_BOOL) {
        put_type(out, literal->type);
        PUT(out, " ");
    }
    if (literal->op == PH_OP_CONSTANT) {
        put_lanes(out, literal);
    } else if (literal->op == PH_OP_AGGREGATE) {
        PUT(out, "{");
        for (uint32_t i = 0; i < literal->count; i++) {
            PUT(out, "%s", i ? ", " : "");
            put_operand(out, literal->operands[i]);
        }
        PUT(out, "}");
    } else {
        PUT(out, "%s", ph_operators[literal->op].name);
    }
}

static void put_operand(printer *out, const ph_value *operand)
{
    operand = ph_peek_replacement(operand);
    if (ph_number_of(&out->names.globals, operand) != PH_UNNUMBERED)
        put_name(out, "@", &out->names.globals, operand);
    else if (operand && operand->op == PH_OP_PATH)
        put_path(out, operand->path);
    else if (operand && (ph_is_constant(operand) || operand->op == PH_OP_UNDEF))
        put_literal(out, operand);
    else
        put_name(out, "%", &out->names.values, operand);
}

/* Instructions */

static void put_modifiers(printer *out, const ph_value *value)
{
    ph_flags left = value->flags;
    for (const ph_spelling *flag = ph_flag_words; flag->word; flag++)
        if ((left & flag->meaning) == flag->meaning) {
            PUT(out, " %s", flag->word);
            left &= ~flag->meaning;
        }
    if (value->op == PH_OP_VARIABLE && value->type && value->memory != value->type->memory)
        put_word(out, ph_memory_words, value->memory);
    if (value->op == PH_OP_CALL)
        put_name(out, " &", &out->names.functions, value->callee);
    else if (value->detail)
        PUT(out, " #%" PRIu32, ph_assign_number(&out->names, &out->names.details, value->detail));
}

static void put_arguments(printer *out, const ph_value *value, const ph_block *block)
{
    uint32_t successors = block && value == block->last ? block->successor_count : 0;
    uint32_t printed = 0;
    for (uint32_t i = 0; i < value->count; i++) {
        PUT(out, "%s", i ? ", " : " ");
        if (value->op == PH_OP_PHI) {
            const ph_value *edge = ph_phi_edge(value, i);
            put_name(out, "^", &out->names.blocks, edge ? edge->block : NULL);
            PUT(out, ": ");
        }
        put_operand(out, value->operands[i]);
        if (value->op == PH_OP_SWITCH && printed < successors)
            put_name(out, i ? ": ^" : ", ^", &out->names.blocks, block->successors[printed++]);
    }
    for (; printed < successors; printed++)
        put_name(out, value->count || printed ? ", ^" : " ^", &out->names.blocks,
                 block->successors[printed]);
}

static void put_name_and_type(printer *out, const ph_value *value, bool is_global)
{
    put_name(out, is_global ? "@" : "%", is_global ? &out->names.globals : &out->names.values,
             value);
    PUT(out, ": ");
    put_type(out, value->type);
}

/* `block` is null for a global. */
static void put_definition(printer *out, const ph_value *value, const ph_block *block)
{
    if (!block || ph_number_of(&out->names.values, value) != PH_UNNUMBERED) {
        put_name_and_type(out, value, !block);
        PUT(out, " = ");
    }
    PUT(out, "%s", ph_operators[value->op].name);
    put_modifiers(out, value);
    put_arguments(out, value, block);
    PUT(out, "\n");
}

static void put_block(printer *out, const ph_block *block)
{
    put_name(out, "^", &out->names.blocks, block);
    PUT(out, ":");
    put_word(out, ph_construct_words, block->header.kind);
    if (block->header.merge)
        put_name(out, " merge ^", &out->names.blocks, block->header.merge);
    if (block->header.continue_target)
        put_name(out, " continue ^", &out->names.blocks, block->header.continue_target);
    put_word(out, ph_hint_words, block->header.hint);
    PUT(out, "\n");
    PH_EACH_VALUE (value, block) {
        PUT(out, "    ");
        put_definition(out, value, block);
    }
}

/* Functions and modules */

static void put_function(printer *out, const ph_function *function, uint32_t start_of_text)
{
    ph_number_body(&out->names, function);
    PUT(out, "%s", out->text->count > start_of_text ? "\n" : "");
    put_name(out, "function &", &out->names.functions, function);
    PUT(out, "(");
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        PUT(out, "%s", i ? ", " : "");
        put_name_and_type(out, function->parameters[i], false);
        put_modifiers(out, function->parameters[i]);
    }
    PUT(out, "): ");
    put_type(out, function->return_type);
    put_attributes(out, ph_function_words, function);

    uint32_t block_count = out->names.blocks.in_order.count;
    PUT(out, "%s\n", block_count ? " {" : "");
    for (uint32_t i = 0; i < block_count; i++)
        put_block(out, out->names.blocks.in_order.items[i]);
    PUT(out, "%s", block_count ? "}\n" : "");
}

static void put_declarations(printer *out)
{
    for (uint32_t i = 0; i < out->names.types.in_order.count; i++)
        put_type_declaration(out, out->names.types.in_order.items[i]);
    for (uint32_t i = 0; i < out->names.globals.in_order.count; i++)
        put_definition(out, out->names.globals.in_order.items[i], NULL);
}

static void put_settings(printer *out, const ph_module *module)
{
    PUT(out, "module");
    put_attributes(out, ph_module_words, module);
    PUT(out, " local_space %" PRIu32 " private_space %" PRIu32, module->local_space,
        module->private_space);
    if (module->deepest_nesting != UINT32_MAX)
        PUT(out, " deepest_nesting %" PRIu32, module->deepest_nesting);
    const char *before = " unavailable ";
    for (unsigned op = 0; op < PH_OP_COUNT; op++)
        if (module->unavailable[op]) {
            PUT(out, "%s%s", before, ph_operators[op].name);
            before = ", ";
        }
    PUT(out, "\n");
}

void ph_print_module(ph_module *module, ph_text *text)
{
    printer out = {ph_start_numbering(module), text};
    const ph_series *functions = &out.names.functions;
    for (uint32_t i = 0; i < module->variables.count; i++)
        if (module->variables.items[i]->op == PH_OP_VARIABLE)
            ph_number_mentions(&out.names, module->variables.items[i]);
    for (uint32_t i = 0; i < functions->in_order.count; i++)
        ph_number_function_mentions(&out.names, functions->in_order.items[i]);

    uint32_t start = text->count;
    put_settings(&out, module);
    put_declarations(&out);
    for (uint32_t i = 0; i < functions->in_order.count; i++)
        put_function(&out, functions->in_order.items[i], start);
    ph_release_numbering(&out.names);
}

void ph_print_function(ph_function *function, ph_text *text)
{
    printer out = {ph_start_numbering(function->module), text};
    uint32_t start = text->count;
    ph_number_function_mentions(&out.names, function);
    put_declarations(&out);
    put_function(&out, function, start);
    ph_release_numbering(&out.names);
}
