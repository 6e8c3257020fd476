#include "targets/teal/optimize/values/facts.h"

#include "base/saturating.h"
#include "targets/teal/hashes.h"
#include "targets/teal/transaction_names.h"

enum { NUMBER_LENGTH = 8 };

/* A few instructions can make a long string, and it is kept for as long as the program. */
enum { MOST_FOLDED_BYTES = 4 << 20 };

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static teal_facts string_in(uint64_t low, uint64_t high)
{
    return (teal_facts){TEAL_IS_STRING, low, high, NULL};
}

teal_facts teal_facts_of_type(char letter)
{
    switch (letter) {
    case 'i': return teal_number_in(0, UINT64_MAX);
    case 't': return teal_number_in(0, 1);
    /* Only some opcodes enforce the limit on a string's length, so none is assumed. */
    case 'b': return string_in(0, UINT32_MAX);
    case 'h': return string_in(TEAL_HASH_SIZE, TEAL_HASH_SIZE);
    default: return (teal_facts){0};
    }
}

static teal_facts facts_of_constant(const teal_constant *constant)
{
    if (constant->template_name)
        return teal_facts_of_type(constant->type == TEAL_UINT ? 'i' : 'b');
    if (constant->type == TEAL_UINT)
        return teal_number_in(constant->number, constant->number);
    return (teal_facts){TEAL_IS_STRING, constant->bytes.size, constant->bytes.size, constant};
}

const teal_constant *teal_constant_of(teal_program *program, const teal_facts *facts)
{
    if (!teal_is_known(facts))
        return NULL;
    return facts->string ? facts->string : teal_uint(program, facts->low);
}

teal_facts teal_either_facts(const teal_facts *a, const teal_facts *b)
{
    if (a->kind != b->kind)
        return (teal_facts){0};
    return (teal_facts){a->kind, smaller(a->low, b->low), larger(a->high, b->high),
                        a->string == b->string ? a->string : NULL};
}

teal_facts teal_both_facts(const teal_facts *a, const teal_facts *b)
{
    if (a->kind == TEAL_IS_EITHER)
        return *b;
    if (a->kind != b->kind || a->low > b->high || b->low > a->high)
        return *a;
    return (teal_facts){a->kind, larger(a->low, b->low), smaller(a->high, b->high),
                        a->string ? a->string : b->string};
}

static teal_prospect prospect_of(bool must_fail, bool may_fail)
{
    if (must_fail)
        return TEAL_FAILS;
    return may_fail ? TEAL_MAY_FAIL : TEAL_SUCCEEDS;
}

static teal_facts truth(bool is_sure, bool is_impossible)
{
    return teal_number_in(is_sure, is_sure || !is_impossible);
}

/* The least number of the form 2^n - 1 that is no less. */
static uint64_t mask_over(uint64_t number)
{
    return number ? UINT64_MAX >> __builtin_clzll(number) : 0;
}

static teal_prospect infer_growth(teal_op op, teal_facts a, teal_facts b, teal_facts *result)
{
    uint64_t low, high;
    bool must_fail = op == TEAL_ADD ? __builtin_add_overflow(a.low, b.low, &low)
                                    : __builtin_mul_overflow(a.low, b.low, &low);
    bool may_fail = op == TEAL_ADD ? __builtin_add_overflow(a.high, b.high, &high)
                                   : __builtin_mul_overflow(a.high, b.high, &high);
    if (!must_fail)
        *result = teal_number_in(low, may_fail ? UINT64_MAX : high);
    return prospect_of(must_fail, may_fail);
}

static teal_prospect infer_arithmetic(teal_op op, teal_facts a, teal_facts b, teal_facts *result)
{
    switch (op) {
    case TEAL_SUB:
        if (a.high >= b.low)
            *result = teal_number_in(a.low > b.high ? a.low - b.high : 0, a.high - b.low);
        return prospect_of(a.high < b.low, a.low < b.high);
    case TEAL_DIV:
        *result = teal_number_in(a.low / larger(b.high, 1), a.high / larger(b.low, 1));
        return prospect_of(b.high == 0, b.low == 0);
    case TEAL_MOD:
        *result = teal_number_in(0, smaller(a.high, b.high - 1));
        return prospect_of(b.high == 0, b.low == 0);
    case TEAL_SHR: *result = teal_number_in(0, a.high >> (b.low % 64)); /* fall through */
    case TEAL_SHL: return prospect_of(b.low >= 64, b.high >= 64);
    case TEAL_BIT_AND: *result = teal_number_in(0, smaller(a.high, b.high)); break;
    case TEAL_BIT_OR:
    case TEAL_BIT_XOR: *result = teal_number_in(0, mask_over(a.high | b.high)); break;
    case TEAL_LT: *result = truth(a.high < b.low, a.low >= b.high); break;
    case TEAL_GT: *result = truth(b.high < a.low, b.low >= a.high); break;
    case TEAL_LE: *result = truth(a.high <= b.low, a.low > b.high); break;
    case TEAL_GE: *result = truth(b.high <= a.low, b.low > a.high); break;
    case TEAL_AND: *result = truth(a.low && b.low, !a.high || !b.high); break;
    case TEAL_OR: *result = truth(a.low || b.low, !a.high && !b.high); break;
    default: return infer_growth(op, a, b, result);
    }
    return TEAL_SUCCEEDS;
}

static teal_prospect infer_equality(teal_op op, teal_facts a, teal_facts b, teal_facts *result)
{
    if (a.kind == TEAL_IS_EITHER || b.kind == TEAL_IS_EITHER)
        return TEAL_MAY_FAIL;
    bool differ = a.high < b.low || b.high < a.low;
    *result = truth(differ && op == TEAL_NE, differ && op == TEAL_EQ);
    return prospect_of(a.kind != b.kind, false);
}

/* For a step that reads `length` bytes from `start` on. */
static teal_prospect infer_access(teal_facts string, teal_facts start, teal_facts length)
{
    return prospect_of(ph_saturating_sum(start.low, length.low) > string.high,
                       ph_saturating_sum(start.high, length.high) > string.low);
}

static teal_facts exactly(uint64_t number)
{
    return teal_number_in(number, number);
}

static teal_prospect infer_extract(const teal_step *step, teal_facts string, teal_facts *result)
{
    uint64_t start = step->immediates[0];
    uint64_t length = step->immediates[1];
    if (step->op == TEAL_SUBSTRING)
        length -= smaller(start, length);
    if (step->op == TEAL_EXTRACT && length == 0)
        *result = string_in(larger(string.low, start) - start, larger(string.high, start) - start);
    else
        *result = string_in(length, length);
    return infer_access(string, exactly(start), exactly(length));
}

static teal_prospect infer_read(unsigned length, const teal_facts *in, teal_facts *result)
{
    *result = teal_number_in(0, UINT64_MAX >> (64 - 8 * length));
    return infer_access(in[0], in[1], exactly(length));
}

static teal_prospect infer_length(uint64_t low, uint64_t high, teal_facts *result)
{
    *result = string_in(smaller(low, TEAL_STRING_LIMIT), smaller(high, TEAL_STRING_LIMIT));
    return prospect_of(low > TEAL_STRING_LIMIT, high > TEAL_STRING_LIMIT);
}

static teal_prospect infer_bit(teal_facts whole, teal_facts index)
{
    uint64_t bits = whole.kind == TEAL_IS_NUMBER ? 64 : 8 * whole.low;
    return prospect_of(false, whole.kind == TEAL_IS_EITHER || index.high >= bits);
}

static teal_prospect both(teal_prospect prospect, bool may_fail)
{
    return prospect == TEAL_SUCCEEDS && may_fail ? TEAL_MAY_FAIL : prospect;
}

static teal_prospect infer_strings(const teal_step *step, const teal_facts *in, teal_facts *result)
{
    switch (step->op) {
    case TEAL_LEN: *result = teal_number_in(in[0].low, in[0].high); return TEAL_SUCCEEDS;
    case TEAL_ITOB: *result = string_in(NUMBER_LENGTH, NUMBER_LENGTH); return TEAL_SUCCEEDS;
    case TEAL_BTOI:
        if (in[0].high < NUMBER_LENGTH)
            *result = teal_number_in(0, ((uint64_t)1 << 8 * in[0].high) - 1);
        return prospect_of(in[0].low > NUMBER_LENGTH, in[0].high > NUMBER_LENGTH);
    case TEAL_BZERO: return infer_length(in[0].low, in[0].high, result);
    case TEAL_CONCAT: return infer_length(in[0].low + in[1].low, in[0].high + in[1].high, result);
    case TEAL_SUBSTRING:
    case TEAL_EXTRACT: return infer_extract(step, in[0], result);
    case TEAL_GETBYTE: return infer_read(1, in, result);
    case TEAL_EXTRACT_UINT16: return infer_read(2, in, result);
    case TEAL_EXTRACT_UINT32: return infer_read(4, in, result);
    case TEAL_EXTRACT_UINT64: return infer_read(NUMBER_LENGTH, in, result);
    case TEAL_EXTRACT3:
    case TEAL_BOX_EXTRACT:
        *result = string_in(smaller(in[2].low, UINT32_MAX), smaller(in[2].high, UINT32_MAX));
        return step->op == TEAL_EXTRACT3 ? infer_access(in[0], in[1], in[2]) : TEAL_MAY_FAIL;
    case TEAL_GETBIT: return infer_bit(in[0], in[1]);
    case TEAL_SETBIT:
        *result = in[0].kind == TEAL_IS_NUMBER ? teal_facts_of_type('i') : in[0];
        result->string = NULL;
        return both(infer_bit(in[0], in[1]), in[2].high > 1);
    default: break;
    }
    *result = string_in(in[0].low, in[0].high);
    if (step->op == TEAL_SETBYTE)
        return both(infer_access(in[0], in[1], exactly(1)), in[2].high > UINT8_MAX);
    if (step->op == TEAL_REPLACE2)
        return infer_access(in[0], exactly(step->immediates[0]), in[1]);
    return infer_access(in[0], in[1], in[2]);
}

/* The arguments have the types that the opcode takes. */
static teal_prospect infer_ranges(const teal_step *step, const teal_facts *in, teal_facts *result,
                                  teal_prospect otherwise)
{
    switch (step->op) {
    case TEAL_ADD:
    case TEAL_SUB:
    case TEAL_MUL:
    case TEAL_DIV:
    case TEAL_MOD:
    case TEAL_SHL:
    case TEAL_SHR:
    case TEAL_BIT_AND:
    case TEAL_BIT_OR:
    case TEAL_BIT_XOR:
    case TEAL_LT:
    case TEAL_GT:
    case TEAL_LE:
    case TEAL_GE:
    case TEAL_AND:
    case TEAL_OR: return infer_arithmetic(step->op, in[0], in[1], result);
    case TEAL_EQ:
    case TEAL_NE: return infer_equality(step->op, in[0], in[1], result);
    case TEAL_LEN:
    case TEAL_ITOB:
    case TEAL_BTOI:
    case TEAL_BZERO:
    case TEAL_CONCAT:
    case TEAL_SUBSTRING:
    case TEAL_EXTRACT:
    case TEAL_EXTRACT3:
    case TEAL_BOX_EXTRACT:
    case TEAL_EXTRACT_UINT16:
    case TEAL_EXTRACT_UINT32:
    case TEAL_EXTRACT_UINT64:
    case TEAL_GETBIT:
    case TEAL_GETBYTE:
    case TEAL_SETBIT:
    case TEAL_SETBYTE:
    case TEAL_REPLACE2:
    case TEAL_REPLACE3: return infer_strings(step, in, result);
    case TEAL_NOT: *result = truth(!in[0].high, in[0].low); return TEAL_SUCCEEDS;
    case TEAL_ASSERT: return prospect_of(!in[0].high, !in[0].low);
    case TEAL_SELECT: *result = teal_either_facts(&in[0], &in[1]); return TEAL_SUCCEEDS;
    case TEAL_BITLEN:
        if (in[0].kind == TEAL_IS_NUMBER)
            *result = teal_number_in(0, (uint64_t)__builtin_popcountll(mask_over(in[0].high)));
        return TEAL_SUCCEEDS;
    case TEAL_TXN:
        if (step->immediates[0] == TEAL_FIELD_TXN_ON_COMPLETION)
            *result = teal_number_in(0, TEAL_ACTION_COUNT - 1);
        return otherwise;
    default: return otherwise;
    }
}

static teal_folding fold(teal_graph *graph, const teal_instruction *instruction,
                         const teal_facts *arguments, teal_facts *results)
{
    teal_program *program = graph->program;
    const teal_opcode *opcode = &teal_opcodes[instruction->op];
    for (unsigned i = 0; i < opcode->argument_count; i++)
        if (!teal_is_known(&arguments[i]))
            return TEAL_NOT_FOLDED;
    if (!teal_computer_of(instruction->op) || graph->folded_bytes > MOST_FOLDED_BYTES)
        return TEAL_NOT_FOLDED;
    const teal_constant *in[TEAL_MOST_ARGUMENTS] = {0};
    const teal_constant *out[TEAL_MOST_RESULTS] = {0};
    for (unsigned i = 0; i < opcode->argument_count; i++) {
        in[i] = teal_constant_of(program, &arguments[i]);
        graph->folded_bytes += in[i]->bytes.size;
    }
    teal_folding folding = teal_fold(program, instruction, in, out);
    for (unsigned i = 0; folding == TEAL_FOLDED && i < opcode->result_count; i++) {
        results[i] = facts_of_constant(out[i]);
        graph->folded_bytes += out[i]->bytes.size;
    }
    return folding;
}

teal_prospect teal_infer(teal_graph *graph, const teal_step *step, const teal_facts *arguments,
                         teal_facts *results)
{
    const teal_program *program = graph->program;
    if (teal_is_push(step) || teal_is_pushed_template(step)) {
        results[0] = facts_of_constant(step->constant);
        return TEAL_SUCCEEDS;
    }
    const teal_opcode *opcode = &teal_opcodes[step->op];
    teal_instruction instruction = teal_instruction_of(step);
    for (unsigned i = 0; i < opcode->result_count; i++)
        results[i] = teal_facts_of_type(teal_result_type(&instruction, i));

    teal_facts typed[TEAL_MOST_ARGUMENTS] = {0};
    bool may_be_mistyped = false;
    for (unsigned i = 0; i < opcode->argument_count; i++) {
        teal_facts wanted =
            teal_facts_of_type(teal_argument_type(&instruction, i, program->version));
        bool is_unknown = arguments[i].kind == TEAL_IS_EITHER;
        if (!is_unknown && wanted.kind != TEAL_IS_EITHER && arguments[i].kind != wanted.kind)
            return TEAL_FAILS;
        may_be_mistyped |= is_unknown && wanted.kind != TEAL_IS_EITHER;
        typed[i] = is_unknown ? wanted : arguments[i];
    }
    teal_folding folding = fold(graph, &instruction, arguments, results);
    if (folding != TEAL_NOT_FOLDED)
        return folding == TEAL_FOLDED ? TEAL_SUCCEEDS : TEAL_FAILS;
    teal_prospect otherwise = prospect_of(false, teal_can_fail(program, &instruction));
    return both(infer_ranges(step, typed, results, otherwise), may_be_mistyped);
}
