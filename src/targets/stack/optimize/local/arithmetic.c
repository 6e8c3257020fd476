/* Arithmetic and indices that constants decide. Constants beyond a machine word are left to the
 * core's evaluator: see expressions.c. */
#include "targets/stack/optimize/local/peephole.h"

static bool pushes_word(const sm_peephole *peephole, uint32_t distance, int64_t *value)
{
    const sm_instruction *push = sm_back(peephole, distance);
    return sm_pushes_constant(push) &&
           sm_constant_word(&peephole->program->constants, push->operand[0], value);
}

static sm_instruction push_word(const sm_peephole *peephole, int64_t value)
{
    sm_program *program = peephole->program;
    return sm_push_of(SM_IMMEDIATE, sm_intern(program->context, &program->constants, value),
                      sm_back(peephole, 0)->position);
}

typedef struct {
    int64_t quotient, remainder;
} division_result;

static division_result divide(sm_division rounding, int64_t a, int64_t b)
{
    division_result result = {a / b, a % b};
    if (rounding == SM_FLOOR && result.remainder && (result.remainder < 0) != (b < 0))
        return (division_result){result.quotient - 1, result.remainder + b};
    return result;
}

static bool fold_constants(sm_peephole *peephole)
{
    sm_op op = sm_back(peephole, 0)->op;
    int64_t a, b, result;
    if (!pushes_word(peephole, 1, &b) || !pushes_word(peephole, 2, &a))
        return false;
    if (sm_is_division(sm_back(peephole, 0))) {
        if (b == 0 || (a == INT64_MIN && b == -1))
            return false;
        division_result parts = divide(peephole->program->options.division, a, b);
        if (op == SM_DIVMOD)
            return sm_replace(peephole, SM_PASS_CONSTANT_FOLDING,
                              SM_REWRITE(3, push_word(peephole, parts.quotient),
                                         push_word(peephole, parts.remainder)));
        result = op == SM_DIV ? parts.quotient : parts.remainder;
    } else if (op == SM_ADD   ? __builtin_add_overflow(a, b, &result)
               : op == SM_SUB ? __builtin_sub_overflow(a, b, &result)
                              : __builtin_mul_overflow(a, b, &result)) {
        return false;
    }
    return sm_replace(peephole, SM_PASS_CONSTANT_FOLDING,
                      SM_REWRITE(3, push_word(peephole, result)));
}

/* Before a floored remainder, a constant term may be any that is congruent to it. The one nearest
 * to 0 is the shortest to write: adding 0xffffff modulo 0x1000000 is subtracting 1. */
static bool reduce_term(sm_peephole *peephole)
{
    const sm_instruction *sum = sm_back(peephole, 2);
    int64_t term, modulus;
    if (peephole->program->options.division != SM_FLOOR ||
        (sum->op != SM_ADD && sum->op != SM_SUB) || !pushes_word(peephole, 1, &modulus) ||
        !pushes_word(peephole, 3, &term) || modulus <= 0 ||
        (term >= -(modulus / 2) && term <= modulus / 2))
        return false;
    int64_t reduced = divide(SM_FLOOR, term, modulus).remainder;
    if (reduced == 0)
        return sm_replace_checked(peephole, SM_PASS_MASKED_ARITHMETIC,
                                  SM_REWRITE(4, *sm_back(peephole, 1), *sm_back(peephole, 0)));
    sm_instruction nearer = *sum;
    if (reduced > modulus / 2) {
        reduced = modulus - reduced;
        nearer.op = sum->op == SM_ADD ? SM_SUB : SM_ADD;
    }
    return sm_replace(peephole, SM_PASS_MASKED_ARITHMETIC,
                      SM_REWRITE(4, push_word(peephole, reduced), nearer, *sm_back(peephole, 1),
                                 *sm_back(peephole, 0)));
}

static bool keep_half_of_division(sm_peephole *peephole)
{
    uint32_t distance = sm_is_swap(sm_back(peephole, 1)) ? 2 : 1;
    sm_instruction division = *sm_back(peephole, distance);
    if (division.op != SM_DIVMOD)
        return false;
    division.op = distance == 1 ? SM_DIV : SM_MOD;
    return sm_replace(peephole, SM_PASS_SINGLE_DIVISION, SM_REWRITE(distance + 1, division));
}

static bool fold_halibut(sm_peephole *peephole)
{
    int64_t index;
    if (!pushes_word(peephole, 1, &index) || index < -SM_MAX_DEPTH || index > SM_MAX_DEPTH)
        return false;
    ph_position position = sm_back(peephole, 0)->position;
    sm_instruction fixed = index > 0 ? sm_counted(SM_MOVE, (uint32_t)index, position)
                                     : sm_push_of(SM_COPIED, (int32_t)-index, position);
    return sm_replace(peephole, SM_PASS_CONSTANT_HALIBUT, SM_REWRITE(2, fixed));
}

bool sm_rewrite_arithmetic(sm_peephole *peephole)
{
    switch (sm_back(peephole, 0)->op) {
    case SM_ADD:
    case SM_SUB:
    case SM_MUL:
    case SM_DIV:
    case SM_DIVMOD: return fold_constants(peephole);
    case SM_MOD: return fold_constants(peephole) || reduce_term(peephole);
    case SM_DROP: return keep_half_of_division(peephole);
    case SM_HALIBUT: return fold_halibut(peephole);
    default: return false;
    }
}
