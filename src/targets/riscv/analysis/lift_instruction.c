#include "ir/constant.h"
#include "targets/riscv/analysis/lift.h"

rv_lifter rv_start_lifting(ph_function *function)
{
    const ph_type *whole = ph_scalar_type(function->module, PH_TYPE_INT, 64, false);
    return (rv_lifter){.function = function,
                       .whole = whole,
                       .half = ph_scalar_type(function->module, PH_TYPE_INT, 32, false),
                       .zero = ph_splat(function->module, whole, 0)};
}

static ph_value *emit(rv_lifter *lifter, ph_op op, const ph_type *type, ph_value *const *operands,
                      uint32_t count)
{
    ph_value *value = ph_new_value(lifter->function, op, type, operands, count);
    ph_append_value(lifter->block, value);
    ph_value *folded = lifter->folder ? ph_fold(lifter->folder, value) : value;
    if (folded != value)
        ph_replace(lifter->function, value, folded);
    return folded;
}

ph_value *rv_emit(rv_lifter *lifter, ph_op op, const ph_type *type, ph_value *a, ph_value *b)
{
    return emit(lifter, op, type, (ph_value *[]){a, b}, b ? 2 : a ? 1 : 0);
}

ph_value *rv_value_in(rv_lifter *lifter, rv_register reg)
{
    if (reg == RV_ZERO)
        return lifter->zero;
    if (!lifter->values.of[reg])
        lifter->values.of[reg] = rv_emit(lifter, PH_OP_OPAQUE, lifter->whole, NULL, NULL);
    return lifter->values.of[reg];
}

static ph_value *number(rv_lifter *lifter, const ph_type *type, int64_t bits)
{
    return ph_splat(lifter->function->module, type, (uint64_t)bits);
}

static const ph_type *type_of_width(const rv_lifter *lifter, unsigned width)
{
    if (width >= 32)
        return width == 64 ? lifter->whole : lifter->half;
    return ph_scalar_type(lifter->function->module, PH_TYPE_INT, width, false);
}

static ph_value *narrowed(rv_lifter *lifter, ph_value *value, const ph_type *type)
{
    if (value->type == type)
        return value;
    if (value->op == PH_OP_CONSTANT)
        return ph_splat(lifter->function->module, type, value->lanes[0]);
    if (value->op == PH_OP_SEXT && value->operands[0]->type == type && !lifter->folder)
        return value->operands[0];
    return rv_emit(lifter, PH_OP_TRUNC, type, value, NULL);
}

static ph_value *widened(rv_lifter *lifter, ph_value *value, rv_extend extend)
{
    if (value->type == lifter->whole)
        return value;
    return rv_emit(lifter, extend == RV_EXTEND_SIGN ? PH_OP_SEXT : PH_OP_ZEXT, lifter->whole, value,
                   NULL);
}

static ph_value *first_source(rv_lifter *lifter, const rv_instruction *instruction,
                              const ph_type *type)
{
    const rv_operation *operation = rv_operation_of(instruction);
    ph_value *source = narrowed(lifter, rv_value_in(lifter, instruction->rs1), type);
    if (operation->width == 64 && operation->extend == RV_EXTEND_ZERO)
        source = widened(lifter, narrowed(lifter, source, lifter->half), RV_EXTEND_ZERO);
    if (operation->shift)
        source = rv_emit(lifter, PH_OP_SHL, type, source, number(lifter, type, operation->shift));
    return source;
}

/* The core leaves an oversized shift undefined, so the count is masked as the machine masks it. */
static ph_value *second_source(rv_lifter *lifter, const rv_instruction *instruction,
                               const ph_type *type)
{
    if (rv_shape_of(instruction) != RV_SHAPE_REGISTERS)
        return number(lifter, type, instruction->immediate);
    ph_value *source = narrowed(lifter, rv_value_in(lifter, instruction->rs2), type);
    if (ph_op_is((ph_op)rv_operation_of(instruction)->meaning, PH_TRAIT_SHIFT))
        source = rv_emit(lifter, PH_OP_AND, type, source, number(lifter, type, type->width - 1));
    return source;
}

static ph_value *compute(rv_lifter *lifter, const rv_instruction *instruction, const ph_type *type)
{
    ph_op op = (ph_op)rv_operation_of(instruction)->meaning;
    if (op == PH_OP_OPAQUE)
        return rv_emit(lifter, op, type, NULL, NULL);
    ph_value *a = first_source(lifter, instruction, type);
    if (op == PH_OP_COPY || rv_is_move(instruction) || rv_is_word_extension(instruction))
        return a;
    ph_value *b = second_source(lifter, instruction, type);
    if (op != PH_OP_SLT && op != PH_OP_ULT)
        return rv_emit(lifter, op, type, a, b);
    ph_value *operands[] = {rv_emit(lifter, op, lifter->function->module->bool_type, a, b),
                            number(lifter, type, 1), lifter->zero};
    return emit(lifter, PH_OP_SELECT, type, operands, PH_COUNT_OF(operands));
}

ph_value *rv_lift_result(rv_lifter *lifter, const rv_instruction *instruction)
{
    const rv_operation *operation = rv_operation_of(instruction);
    if (instruction->op == RV_LI)
        return number(lifter, lifter->whole, instruction->immediate);
    return widened(lifter, compute(lifter, instruction, type_of_width(lifter, operation->width)),
                   (rv_extend)operation->extend);
}

ph_value *rv_lift_comparison(rv_lifter *lifter, const rv_instruction *branch)
{
    ph_value *a = rv_value_in(lifter, branch->rs1), *b = rv_value_in(lifter, branch->rs2);
    return rv_emit(lifter, (ph_op)rv_operation_of(branch)->meaning,
                   lifter->function->module->bool_type, a, b);
}
