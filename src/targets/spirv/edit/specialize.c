/* Sets, freezes and folds specialization constants. This comes before lifting, so that array
 * lengths and workgroup sizes are lifted as the constants that they have become. */
#include "ir/float_bits.h"
#include "targets/spirv/edit/edit.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* In hexadecimal, a signed number may be given as its bit pattern. */
static bool read_integer(const char *text, uint32_t width, bool is_signed, uint64_t *bits)
{
    bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    bool is_pattern = !is_negative && text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    char *end = NULL;
    errno = 0;
    uint64_t size = strtoull(text, &end, 0);
    uint64_t largest = ph_width_mask(is_signed && !is_pattern ? width - 1 : width) + is_negative;
    if (!isdigit((unsigned char)*text) || *end || errno || size > largest ||
        (is_negative && !is_signed))
        return false;
    *bits = (is_negative ? 0 - size : size) & ph_width_mask(width);
    if (is_signed)
        *bits = (uint64_t)ph_sign_extend(*bits, width);
    return true;
}

static bool read_float(const char *text, uint32_t width, uint64_t *bits)
{
    char *end = NULL;
    double number = width == 64 ? strtod(text, &end) : strtof(text, &end);
    *bits = ph_float_to_bits(number, width);
    /* spirv-opt and spirv-as round halves towards zero. */
    if (width == 16 && fabs(number) < 65536 &&
        fabs(ph_float_from_bits(*bits, width)) > fabs(number))
        --*bits;
    return !*end && isfinite(ph_float_from_bits(*bits, width));
}

static bool set_value(const spv_editor *e, uint32_t *constant, const char *text)
{
    if (spv_opcode(constant) != SpvOpSpecConstant) {
        bool is_true = strcmp(text, "true") == 0;
        if (!is_true && strcmp(text, "false") != 0)
            return false;
        constant[0] = (constant[0] & 0xffff0000U) |
                      (is_true ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
        return true;
    }
    const uint32_t *type = spv_definition_of(e->binary, constant[1]);
    bool is_float = spv_opcode(type) == SpvOpTypeFloat && spv_length(type) == 3;
    uint32_t width = is_float || spv_opcode(type) == SpvOpTypeInt ? type[2] : 0;
    uint64_t bits = 0;
    if ((width != 16 && width != 32 && width != 64 && (is_float || width != 8)) ||
        spv_length(constant) != (width == 64 ? 5 : 4) ||
        !(is_float ? read_float(text, width, &bits) : read_integer(text, width, type[3], &bits)))
        return false;
    constant[3] = (uint32_t)bits;
    if (width == 64)
        constant[4] = (uint32_t)(bits >> 32);
    return true;
}

static ph_table values_by_spec_id(const spv_editor *e)
{
    ph_table values = {0};
    for (uint32_t i = e->options->spec_values.count; i--;) {
        spv_spec_value *value = &e->options->spec_values.items[i];
        if (!ph_table_get(&values, value->spec_id))
            ph_table_add(e->context, &values, value->spec_id, value);
    }
    return values;
}

static const uint32_t *specialize_scalar(spv_editor *e, const ph_table *values,
                                         const uint32_t *instruction)
{
    const spv_binary *binary = e->binary;
    const uint32_t *spec_id =
        spv_find_decoration(binary, spv_find(binary, instruction[2]), SpvDecorationSpecId);
    const spv_spec_value *value = spec_id ? ph_table_get(values, spec_id[3]) : NULL;
    uint32_t *constant = spv_keep(e, instruction);
    if (value && !set_value(e, constant, value->text)) {
        if (!e->options->imitates_spirv_opt)
            SPV_FAIL(binary, instruction,
                     "'%s' does not fit the type of specialization constant %u", value->text,
                     value->spec_id);
        SPV_REMARK(
            binary, instruction,
            "'%s' does not fit the type of specialization constant %u, which keeps its value",
            value->text, value->spec_id);
    }
    if (e->wishes & SPV_FREEZE)
        constant[0] -= SpvOpSpecConstant - SpvOpConstant;
    return constant;
}

void spv_specialize(spv_editor *e)
{
    ph_table values = values_by_spec_id(e);
    ph_table constants = {0};
    bool folds = e->wishes & SPV_FOLD_SPEC_OPERATIONS;
    SPV_EACH_IN_MODULE (instruction, e->binary) {
        uint32_t opcode = spv_opcode(instruction);
        const uint32_t *written = NULL;
        if (opcode == SpvOpDecorate && instruction[2] == SpvDecorationSpecId &&
            (e->wishes & SPV_FREEZE))
            continue;
        bool is_global = spv_offset(e->binary, instruction) < e->binary->globals_end;
        if (opcode >= SpvOpSpecConstantTrue && opcode <= SpvOpSpecConstant)
            written = specialize_scalar(e, &values, instruction);
        else if (!folds || !is_global || !spv_fold_spec_instruction(e, &constants, instruction))
            written = spv_keep(e, instruction);
        if (written && folds && is_global)
            spv_note_constant(e, &constants, written);
    }
    ph_table_release(e->context, &values);
    ph_table_release(e->context, &constants);
}
