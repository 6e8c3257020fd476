/* Scalar integer operations that involve an unbounded or a wide type. */
#include "ir/big.h"

#include "ir/evaluate/evaluators.h"
#include "ir/module.h"

enum { MOST_OPERANDS = 3 };

typedef struct {
    ph_module *module;
    const ph_value *value;
    mpz_t result, spare[MOST_OPERANDS];
    ph_value *constant;
} evaluation;

/* For a type with a width, the sign comes from the operator. */
static bool reads_signs(ph_op op)
{
    switch (op) {
    case PH_OP_SDIV:
    case PH_OP_SREM:
    case PH_OP_SMOD:
    case PH_OP_FLOOR_DIV:
    case PH_OP_ASHR:
    case PH_OP_SLT:
    case PH_OP_SLE:
    case PH_OP_SMIN:
    case PH_OP_SMAX:
    case PH_OP_SCLAMP:
    case PH_OP_ABS:
    case PH_OP_SIGN:
    case PH_OP_SADD_SAT:
    case PH_OP_SSUB_SAT:
    case PH_OP_SEXT: return true;
    default: return false;
    }
}

static bool needs_width(ph_op op)
{
    return op == PH_OP_UDIV || op == PH_OP_UREM || op == PH_OP_LSHR || op == PH_OP_ULT ||
           op == PH_OP_ULE || op == PH_OP_UMIN || op == PH_OP_UMAX || op == PH_OP_UCLAMP ||
           (op >= PH_OP_UADD_SAT && op <= PH_OP_SSUB_SAT);
}

static mpz_srcptr read_operand(evaluation *e, unsigned n, mpz_ptr view)
{
    const ph_value *operand = e->value->operands[n];
    mpz_srcptr number = ph_integer_of(view, operand);
    uint32_t width = ph_bit_width(operand->type);
    bool is_count = n == 1 && ph_op_is(e->value->op, PH_TRAIT_SHIFT);
    if (operand->type->integers == PH_UNBOUNDED || is_count || !reads_signs(e->value->op) ||
        !mpz_tstbit(number, width - 1))
        return number;
    mpz_cdiv_r_2exp(e->spare[n], number, width);
    return e->spare[n];
}

static bool divide(evaluation *e, mpz_srcptr a, mpz_srcptr b)
{
    ph_op op = e->value->op;
    const ph_type *type = e->value->type;
    bool is_bounded = type->integers != PH_UNBOUNDED;
    if (mpz_sgn(b) == 0)
        return false;
    if (op == PH_OP_UREM || op == PH_OP_SREM || op == PH_OP_SMOD) {
        (op == PH_OP_SMOD ? mpz_fdiv_r : mpz_tdiv_r)(e->result, a, b);
        return !is_bounded || (mpz_sgn(a) >= 0 && mpz_sgn(b) > 0);
    }
    (op == PH_OP_FLOOR_DIV ? mpz_fdiv_q : mpz_tdiv_q)(e->result, a, b);
    /* Only the minimum divided by -1 is too large for a signed type. */
    return !is_bounded || op == PH_OP_UDIV || mpz_sgn(e->result) <= 0 ||
           mpz_sizeinbase(e->result, 2) < ph_bit_width(type);
}

static bool shift(evaluation *e, mpz_srcptr a, mpz_srcptr count)
{
    const ph_type *type = e->value->type;
    bool is_unbounded = type->integers == PH_UNBOUNDED;
    if (mpz_sgn(count) < 0)
        return false;
    if (mpz_cmp_ui(count, is_unbounded ? PH_MOST_INTEGER_BITS : ph_bit_width(type)) >= 0)
        return false;
    (e->value->op == PH_OP_SHL ? mpz_mul_2exp : mpz_fdiv_q_2exp)(e->result, a, mpz_get_ui(count));
    return true;
}

static bool multiply(evaluation *e, mpz_srcptr a, mpz_srcptr b)
{
    if (mpz_size(a) + mpz_size(b) > 2 * PH_MOST_INTEGER_BITS / GMP_NUMB_BITS)
        return false;
    mpz_mul(e->result, a, b);
    return true;
}

static bool clamp(mpz_ptr result, mpz_srcptr x, mpz_srcptr low, mpz_srcptr high)
{
    mpz_set(result, mpz_cmp(x, low) < 0 ? low : mpz_cmp(x, high) > 0 ? high : x);
    return mpz_cmp(low, high) <= 0;
}

static void saturate(evaluation *e, mpz_srcptr a, mpz_srcptr b)
{
    ph_op op = e->value->op;
    (op == PH_OP_UADD_SAT || op == PH_OP_SADD_SAT ? mpz_add : mpz_sub)(e->result, a, b);
    mpz_ptr limit = e->spare[2];
    mpz_set_ui(limit, 0);
    mpz_setbit(limit, ph_bit_width(e->value->type) - reads_signs(op));
    if (mpz_cmp(e->result, limit) >= 0)
        mpz_sub_ui(e->result, limit, 1);
    mpz_mul_si(limit, limit, reads_signs(op) ? -1 : 0);
    if (mpz_cmp(e->result, limit) < 0)
        mpz_set(e->result, limit);
}

static bool compute(evaluation *e, mpz_srcptr a, mpz_srcptr b, mpz_srcptr c)
{
    mpz_ptr result = e->result;
    switch (e->value->op) {
    case PH_OP_SELECT: mpz_set(result, mpz_sgn(a) ? b : c); break;
    case PH_OP_ADD: mpz_add(result, a, b); break;
    case PH_OP_SUB: mpz_sub(result, a, b); break;
    case PH_OP_MUL: return multiply(e, a, b);
    case PH_OP_NEG: mpz_neg(result, a); break;
    case PH_OP_UDIV:
    case PH_OP_SDIV:
    case PH_OP_UREM:
    case PH_OP_SREM:
    case PH_OP_SMOD:
    case PH_OP_FLOOR_DIV: return divide(e, a, b);
    case PH_OP_AND: mpz_and(result, a, b); break;
    case PH_OP_OR: mpz_ior(result, a, b); break;
    case PH_OP_XOR: mpz_xor(result, a, b); break;
    case PH_OP_NOT: mpz_com(result, a); break;
    case PH_OP_SHL:
    case PH_OP_LSHR:
    case PH_OP_ASHR: return shift(e, a, b);
    case PH_OP_EQ: mpz_set_ui(result, mpz_cmp(a, b) == 0); break;
    case PH_OP_NE: mpz_set_ui(result, mpz_cmp(a, b) != 0); break;
    case PH_OP_ULT:
    case PH_OP_SLT: mpz_set_ui(result, mpz_cmp(a, b) < 0); break;
    case PH_OP_ULE:
    case PH_OP_SLE: mpz_set_ui(result, mpz_cmp(a, b) <= 0); break;
    case PH_OP_UMIN:
    case PH_OP_SMIN: mpz_set(result, mpz_cmp(a, b) < 0 ? a : b); break;
    case PH_OP_UMAX:
    case PH_OP_SMAX: mpz_set(result, mpz_cmp(a, b) < 0 ? b : a); break;
    case PH_OP_UCLAMP:
    case PH_OP_SCLAMP: return clamp(result, a, b, c);
    case PH_OP_ABS: mpz_abs(result, a); break;
    case PH_OP_SIGN: mpz_set_si(result, mpz_sgn(a)); break;
    case PH_OP_UADD_SAT:
    case PH_OP_SADD_SAT:
    case PH_OP_USUB_SAT:
    case PH_OP_SSUB_SAT: saturate(e, a, b); break;
    case PH_OP_ZEXT:
    case PH_OP_SEXT:
    case PH_OP_TRUNC: mpz_set(result, a); break;
    default: return false;
    }
    return true;
}

static void evaluate(void *argument)
{
    evaluation *e = argument;
    const ph_value *value = e->value;
    mpz_t views[MOST_OPERANDS];
    mpz_srcptr operands[MOST_OPERANDS] = {e->result, e->result, e->result};
    for (uint32_t n = 0; n < value->count; n++)
        operands[n] = read_operand(e, n, views[n]);
    if (compute(e, operands[0], operands[1], operands[2]) &&
        (value->type->integers != PH_UNBOUNDED ||
         mpz_sizeinbase(e->result, 2) <= PH_MOST_INTEGER_BITS))
        e->constant = ph_integer_constant(e->module, value->type, e->result);
}

/* Nearly all unbounded arithmetic is on small numbers, for which GMP would allocate. */
static ph_value *evaluate_in_words(ph_module *module, const ph_value *value)
{
    ph_lane lane = {.flags = PH_NO_SIGNED_WRAP, .result_width = value->type->width};
    if (ph_op_is(value->op, PH_TRAIT_SHIFT))
        return NULL;
    for (uint32_t n = 0; n < value->count; n++) {
        const ph_value *operand = value->operands[n];
        if (operand->type->integers != PH_UNBOUNDED || !ph_fits_word(operand))
            return NULL;
        lane.bits[n] = operand->lanes[0];
        lane.widths[n] = 64;
    }
    uint64_t result;
    return ph_evaluate_lane(value->op, &lane, &result) ? ph_splat(module, value->type, result)
                                                       : NULL;
}

ph_value *ph_evaluate_big(ph_module *module, const ph_value *value)
{
    bool is_unbounded = value->operands[0]->type->integers == PH_UNBOUNDED;
    if (value->count > MOST_OPERANDS || ph_op_is(value->op, PH_TRAIT_FLOAT_MATH) ||
        (is_unbounded && needs_width(value->op)) ||
        (value->op >= PH_OP_BIT_COUNT && value->op <= PH_OP_FIELD_SEXTRACT))
        return NULL;
    evaluation e = {.module = module, .value = value, .constant = evaluate_in_words(module, value)};
    if (e.constant)
        return e.constant;

    mpz_inits(e.result, e.spare[0], e.spare[1], e.spare[2], NULL);
    bool worked = ph_try(module->context, evaluate, &e);
    mpz_clears(e.result, e.spare[0], e.spare[1], e.spare[2], NULL);
    if (!worked)
        ph_unwind(module->context);
    return e.constant;
}
