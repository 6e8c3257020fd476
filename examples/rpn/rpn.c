/* A sixth target: formulas in reverse Polish notation, one a line, on 32-bit integers that wrap.
 * docs/new-target.md walks through it. */
#include "base/encoding.h"
#include "ir/constant.h"
#include "ir/text/print.h"
#include "targets/target.h"

#include <inttypes.h>

/* The writer recurses, so this also limits how deep it goes. */
enum { MOST_WORDS = 1000, LETTERS = 26 };

static const struct {
    char symbol;
    ph_op op;
    uint32_t operands;
} operators[] = {
    {'+', PH_OP_ADD, 2}, {'-', PH_OP_SUB, 2}, {'*', PH_OP_MUL, 2}, {'&', PH_OP_AND, 2},
    {'|', PH_OP_OR, 2},  {'^', PH_OP_XOR, 2}, {'~', PH_OP_NOT, 1}, {'_', PH_OP_NEG, 1},
};

typedef struct {
    ph_module *module;
    const ph_type *word;
    const char *text, *at;
    ph_function *formula;
    ph_value *stack[MOST_WORDS];
    uint32_t height;
} reader;

static ph_position position_of(const reader *r)
{
    return (ph_position)(r->at - r->text);
}

static ph_value *emit(reader *r, ph_op op, const ph_type *type, uint32_t operands)
{
    if (r->height < operands)
        ph_fail(r->module->context, position_of(r), "'%c' has too few operands", *r->at);
    r->height -= operands;
    ph_value *value = ph_new_value(r->formula, op, type, r->stack + r->height, operands);
    value->origin = position_of(r);
    ph_append_value(r->formula->entry, value);
    return value;
}

static ph_value *read_number(reader *r)
{
    ph_position start = position_of(r);
    uint64_t number = 0;
    for (; *r->at >= '0' && *r->at <= '9'; r->at++) {
        number = number * 10 + (uint64_t)(*r->at - '0');
        if (number > UINT32_MAX)
            ph_fail(r->module->context, start, "this number does not fit 32 bits");
    }
    return ph_splat(r->module, r->word, number);
}

static ph_value *read_word(reader *r)
{
    if (*r->at >= '0' && *r->at <= '9')
        return read_number(r);
    if (*r->at >= 'a' && *r->at <= 'z')
        return r->formula->parameters[*r->at++ - 'a'];
    for (size_t i = 0; i < PH_COUNT_OF(operators); i++) {
        if (operators[i].symbol == *r->at) {
            ph_value *value = emit(r, operators[i].op, r->word, operators[i].operands);
            r->at++;
            return value;
        }
    }
    ph_fail(r->module->context, position_of(r), "expected a number, a letter or an operator");
}

/* A formula is a function of all the letters. */
static void start_formula(reader *r)
{
    ph_function *formula = r->formula = ph_new_function(r->module, r->word);
    formula->is_exported = true;
    formula->origin = position_of(r);
    formula->entry = ph_new_block(formula);
    formula->parameters = PH_NEW_ARRAY(&formula->arena, ph_value *, LETTERS);
    for (; formula->parameter_count < LETTERS; formula->parameter_count++)
        formula->parameters[formula->parameter_count] =
            ph_new_value(formula, PH_OP_PARAMETER, r->word, NULL, 0);
}

static void read_formula(reader *r)
{
    ph_context *context = r->module->context;
    start_formula(r);
    for (unsigned words = 0; *r->at && *r->at != '\n'; words++) {
        if (words == MOST_WORDS)
            ph_fail(context, position_of(r), "a formula may have %d words at most", MOST_WORDS);
        ph_value *value = read_word(r);
        r->stack[r->height++] = value;
        r->at += strspn(r->at, " \t\r");
    }
    if (r->height != 1)
        ph_fail(context, r->formula->origin, "this leaves %" PRIu32 " values, not one", r->height);
    emit(r, PH_OP_RETURN, r->module->void_type, 1);
}

static ph_module *lift(ph_context *context, ph_bytes input, const ph_request *request)
{
    (void)request;
    ph_require_line_feeds(context, input, 0);
    reader r = {.module = ph_new_module(context), .text = input.data};
    r.word = ph_wrapping_type(r.module, 32);

    /* No rewrite may create what the writer cannot write. */
    memset(r.module->unavailable, true, sizeof r.module->unavailable);
    for (size_t i = 0; i < PH_COUNT_OF(operators); i++)
        r.module->unavailable[operators[i].op] = false;

    for (r.at = r.text + ph_byte_order_mark(input); *(r.at += strspn(r.at, " \t\r\n"));)
        read_formula(&r);
    return r.module;
}

static void write_value(ph_text *out, const ph_function *formula, const ph_value *value)
{
    ph_context *context = formula->module->context;
    for (uint32_t n = 0; n < value->count; n++)
        write_value(out, formula, value->operands[n]);
    if (value->op == PH_OP_CONSTANT)
        ph_append(context, out, "%" PRIu64 " ", value->lanes[0]);
    for (uint32_t n = 0; value->op == PH_OP_PARAMETER && n < LETTERS; n++)
        if (formula->parameters[n] == value)
            ph_append(context, out, "%c ", (char)('a' + n));
    for (size_t i = 0; i < PH_COUNT_OF(operators); i++)
        if (operators[i].op == value->op)
            ph_append(context, out, "%c ", operators[i].symbol);
}

static ph_bytes optimize(ph_context *context, ph_bytes input, const ph_request *request)
{
    ph_module *module = lift(context, input, request);
    ph_optimize(module, request->selection);

    ph_text out = {0};
    if (request->emit == PH_EMIT_IR) {
        ph_print_module(module, &out);
        return (ph_bytes){out.items, out.count};
    }
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const ph_function *formula = module->functions.items[i];
        write_value(&out, formula, formula->entry->last->operands[0]);
        PH_LAST(out) = '\n';
    }
    return (ph_bytes){out.items, out.count};
}

static void check(ph_context *context, ph_bytes input, const ph_request *request)
{
    lift(context, input, request);
}

static const ph_vocabulary vocabulary = {.domains = PH_DOMAIN_WRAP | PH_DOMAIN_ANY};

const ph_target ph_rpn_target = {
    .name = "rpn",
    .extension = ".rpn",
    .family = "rpn",
    .is_text = true,
    .emits = 1 << PH_EMIT_IR,
    .vocabulary = &vocabulary,
    .check = check,
    .optimize = optimize,
    .lift = lift,
};
