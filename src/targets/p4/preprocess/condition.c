/* The expression of an #if, which is C's: other precedences than P4's, and 64 bits. */
#include "targets/p4/preprocess/preprocessor.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    uint64_t bits;
    bool is_unsigned;
} number;

typedef struct {
    ph_context *context;
    const p4_token *next; /* the last is P4_END */
    uint32_t nesting;
    /* How many operators around this place have their result without it. */
    uint32_t unevaluated;
} reader;

static number read_conditional(reader *in);

static number truth(bool holds)
{
    return (number){holds, false};
}

static void expect(reader *in, p4_token_kind kind)
{
    if (in->next->kind != kind)
        ph_fail(in->context, in->next->position, "expected '%s' in this #if", p4_spelling(kind));
    in->next++;
}

static void descend(reader *in)
{
    if (++in->nesting > P4_MOST_MACRO_NESTING)
        ph_fail(in->context, in->next->position, "this #if is nested more than %d deep",
                P4_MOST_MACRO_NESTING);
}

static number read_number(reader *in, const p4_token *token)
{
    const char *text = token->symbol->text;
    bool is_binary = text[0] == '0' && (text[1] == 'b' || text[1] == 'B');
    char *suffix;
    errno = 0;
    uint64_t bits = strtoull(is_binary ? text + 2 : text, &suffix, is_binary ? 2 : 0);
    if (errno || suffix[strspn(suffix, "uUlL")])
        ph_fail(in->context, token->position, "#if needs one of C's 64-bit integers here");
    return (number){bits, bits > INT64_MAX || strpbrk(suffix, "uU")};
}

static number read_operand(reader *in)
{
    const p4_token *token = in->next++;
    if (token->kind == P4_NUMBER)
        return read_number(in, token);
    if (p4_is_word(token->kind))
        return truth(false);
    if (token->kind == P4_LEFT_PAREN) {
        number inner = read_conditional(in);
        expect(in, P4_RIGHT_PAREN);
        return inner;
    }
    if (token->kind != P4_NOT && token->kind != P4_COMPLEMENT && token->kind != P4_MINUS &&
        token->kind != P4_PLUS)
        ph_fail(in->context, token->position, "expected a value in this #if");
    descend(in);
    number operand = read_operand(in);
    in->nesting--;
    if (token->kind == P4_NOT)
        return truth(!operand.bits);
    if (token->kind != P4_PLUS)
        operand.bits = ~operand.bits + (token->kind == P4_MINUS);
    return operand;
}

static unsigned precedence_of(p4_token_kind op)
{
    static const uint8_t precedences[P4_TOKEN_KIND_COUNT] = {
        [P4_LOGICAL_OR] = 1,  [P4_LOGICAL_AND] = 2, [P4_OR] = 3,       [P4_XOR] = 4,
        [P4_AND] = 5,         [P4_EQUAL] = 6,       [P4_UNEQUAL] = 6,  [P4_LESS] = 7,
        [P4_GREATER] = 7,     [P4_AT_MOST] = 7,     [P4_AT_LEAST] = 7, [P4_SHIFT_LEFT] = 8,
        [P4_SHIFT_RIGHT] = 8, [P4_PLUS] = 9,        [P4_MINUS] = 9,    [P4_TIMES] = 10,
        [P4_DIVIDE] = 10,     [P4_MODULO] = 10};
    return precedences[op];
}

static bool is_negative(number n)
{
    return !n.is_unsigned && n.bits > INT64_MAX;
}

static uint64_t magnitude(number n)
{
    return is_negative(n) ? -n.bits : n.bits;
}

static bool is_less(number a, number b)
{
    return is_negative(a) != is_negative(b) ? is_negative(a) : a.bits < b.bits;
}

static number shift(number a, number b, bool goes_left)
{
    uint64_t count = magnitude(b), fill = is_negative(a) ? UINT64_MAX : 0;
    if (goes_left != is_negative(b))
        a.bits = count < 64 ? a.bits << count : 0;
    else
        a.bits = count < 64 ? ((a.bits ^ fill) >> count) ^ fill : fill;
    return a;
}

static uint64_t divide(number a, number b, bool wants_remainder)
{
    if (!b.bits)
        return 0;
    uint64_t result = wants_remainder ? magnitude(a) % magnitude(b) : magnitude(a) / magnitude(b);
    return is_negative(a) != (is_negative(b) && !wants_remainder) ? -result : result;
}

static number operate(p4_token_kind op, number a, number b)
{
    if (op == P4_SHIFT_LEFT || op == P4_SHIFT_RIGHT)
        return shift(a, b, op == P4_SHIFT_LEFT);
    bool is_unsigned = a.is_unsigned = b.is_unsigned = a.is_unsigned || b.is_unsigned;
    switch (op) {
    case P4_LOGICAL_OR: return truth(a.bits || b.bits);
    case P4_LOGICAL_AND: return truth(a.bits && b.bits);
    case P4_EQUAL: return truth(a.bits == b.bits);
    case P4_UNEQUAL: return truth(a.bits != b.bits);
    case P4_LESS: return truth(is_less(a, b));
    case P4_GREATER: return truth(is_less(b, a));
    case P4_AT_MOST: return truth(!is_less(b, a));
    case P4_AT_LEAST: return truth(!is_less(a, b));
    case P4_OR: return (number){a.bits | b.bits, is_unsigned};
    case P4_XOR: return (number){a.bits ^ b.bits, is_unsigned};
    case P4_AND: return (number){a.bits & b.bits, is_unsigned};
    case P4_PLUS: return (number){a.bits + b.bits, is_unsigned};
    case P4_MINUS: return (number){a.bits - b.bits, is_unsigned};
    case P4_TIMES: return (number){a.bits * b.bits, is_unsigned};
    default: return (number){divide(a, b, op == P4_MODULO), is_unsigned};
    }
}

static number read_binary(reader *in, unsigned loosest)
{
    number left = read_operand(in);
    for (;;) {
        const p4_token *token = in->next;
        bool is_shift = token->kind == P4_GREATER && token[1].kind == P4_GREATER &&
                        !(token[1].flags & P4_AFTER_SPACE);
        p4_token_kind op = is_shift ? P4_SHIFT_RIGHT : token->kind;
        if (precedence_of(op) < loosest)
            return left;
        in->next += 1 + is_shift;
        bool is_decided = op == (left.bits ? P4_LOGICAL_OR : P4_LOGICAL_AND);
        in->unevaluated += is_decided;
        number right = read_binary(in, precedence_of(op) + 1);
        in->unevaluated -= is_decided;
        if ((op == P4_DIVIDE || op == P4_MODULO) && !right.bits && !in->unevaluated)
            ph_fail(in->context, token->position, "division by zero in this #if");
        left = operate(op, left, right);
    }
}

static number read_arm(reader *in, bool is_taken)
{
    in->unevaluated += !is_taken;
    number arm = read_conditional(in);
    in->unevaluated -= !is_taken;
    return arm;
}

static number read_conditional(reader *in)
{
    descend(in);
    number result = read_binary(in, 1);
    if (in->next->kind == P4_QUESTION) {
        in->next++;
        bool holds = result.bits;
        number then = read_arm(in, holds);
        expect(in, P4_COLON);
        number otherwise = read_arm(in, !holds);
        result.bits = holds ? then.bits : otherwise.bits;
        result.is_unsigned = then.is_unsigned || otherwise.is_unsigned;
    }
    in->nesting--;
    return result;
}

/* Replaces each `defined NAME` and `defined(NAME)` with 0 or 1. */
static void resolve_defined(p4_program *program, p4_tokens *line)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < line->count; i++) {
        p4_token token = line->items[i];
        if (p4_symbol_is(token.symbol, "defined")) {
            bool has_parens = i + 1 < line->count && line->items[i + 1].kind == P4_LEFT_PAREN;
            uint32_t name = i + 1 + has_parens;
            i = name + has_parens;
            if (i >= line->count || !p4_is_word(line->items[name].kind) ||
                (has_parens && line->items[i].kind != P4_RIGHT_PAREN))
                ph_fail(program->context, token.position, "'defined' needs the name of a macro");
            const char *digit = line->items[name].symbol->macro ? "1" : "0";
            token.kind = P4_NUMBER;
            token.symbol = p4_intern(program, P4_NUMBER, digit, 1);
        }
        line->items[kept++] = token;
    }
    line->count = kept;
}

bool p4_read_condition(p4_preprocessor *preprocessor, const p4_token *directive)
{
    ph_context *context = preprocessor->context;
    p4_tokens written = p4_read_line(preprocessor, p4_current_lexer(preprocessor));
    ph_position end = written.count ? PH_LAST(written).end : directive->end;
    resolve_defined(preprocessor->program, &written);
    p4_tokens expanded = p4_expand_tokens(preprocessor, written.items, written.count);
    resolve_defined(preprocessor->program, &expanded);
    PH_PUSH(context, expanded, (p4_token){.kind = P4_END, .position = end});

    reader in = {.context = context, .next = expanded.items};
    number result = read_conditional(&in);
    if (in.next->kind != P4_END)
        ph_fail(context, in.next->position, "expected an operator in this #if");
    PH_RELEASE(context, written);
    PH_RELEASE(context, expanded);
    return result.bits;
}
