/* Expressions two instructions deep, written as the patterns of rules. */
#include "ir/big.h"
#include "ir/constant.h"
#include "ir/float_bits.h"
#include "ir/statistics.h"

/* The most that a pattern can list for one operator. */
enum { MOST_OPERANDS = 4, MOST_LEAVES = MOST_OPERANDS * MOST_OPERANDS };

/* Operands that commute are written in this order. */
typedef enum { INSTRUCTION, VARIABLE, CONSTANT, PATH, LITERAL } role;

typedef struct {
    const ph_value *root;
    /* Which of the root's operands are written as instructions, one bit each. */
    unsigned opened;
    /* Bit n for the root's operand n, and the next for the root: where the order of operands is a
     * matter of choice, and where they are written the other way round. */
    unsigned ties, swaps;
    const ph_value *named[LITERAL][MOST_LEAVES];
    unsigned named_count[LITERAL];
    bool is_telling;
    char *end;
} writer;

static bool can_be_matched(const ph_value *value)
{
    return value->block && ph_operators[value->op].weight && !(value->flags & PH_SEALED) &&
           value->count && value->count <= MOST_OPERANDS;
}

static const char *float_literal(double number)
{
    static const struct {
        double number;
        const char *text;
    } literals[] = {{1, "1.0"}, {-1, "-1.0"}, {2, "2.0"}, {0.5, "0.5"}};
    for (size_t i = 0; i < PH_COUNT_OF(literals); i++)
        if (number == literals[i].number)
            return literals[i].text;
    return NULL;
}

/* The few constants that identities are apt to be about; null for the rest. */
static const char *literal_of(const ph_value *value)
{
    if (value->op != PH_OP_CONSTANT || (ph_is_big(value->type) && !ph_fits_word(value)))
        return NULL;
    const ph_type *type = value->type;
    uint64_t bits = value->lanes[0];
    for (unsigned i = 1; i < type->lanes; i++)
        if (value->lanes[i] != bits)
            return NULL;
    if (type->kind == PH_TYPE_BOOL)
        return bits ? "true" : "false";
    if (type->kind == PH_TYPE_FLOAT)
        return bits ? float_literal(ph_float_from_bits(bits, type->width)) : "0.0";
    if (bits <= 1)
        return bits ? "1" : "0";
    return bits == ph_width_mask(type->width) ? "-1" : NULL;
}

static role role_of_leaf(const ph_value *value)
{
    if (!ph_is_constant(value))
        return VARIABLE;
    if (value->op == PH_OP_PATH)
        return PATH;
    return literal_of(value) ? LITERAL : CONSTANT;
}

/* An operand that comes again says more as a name than as an instruction. */
static bool comes_again(const ph_value *root, uint32_t n)
{
    for (uint32_t i = 0; i < root->count; i++) {
        const ph_value *other = root->operands[i];
        if (i != n && other == root->operands[n])
            return true;
        for (uint32_t k = 0; can_be_matched(other) && k < other->count; k++)
            if (other->operands[k] == root->operands[n])
                return true;
    }
    return false;
}

static void write_text(writer *w, const char *text)
{
    w->end = stpcpy(w->end, text);
}

static void write_leaf(writer *w, const ph_value *value)
{
    static const char *const letters[] = {
        [VARIABLE] = "xyzw", [CONSTANT] = "abcd", [PATH] = "pqrs"};
    role kind = role_of_leaf(value);
    if (kind == LITERAL) {
        write_text(w, literal_of(value));
        w->is_telling = true;
        return;
    }
    unsigned n = 0;
    while (n < w->named_count[kind] && w->named[kind][n] != value)
        n++;
    if (n < w->named_count[kind])
        w->is_telling = true;
    else
        w->named[kind][w->named_count[kind]++] = value;
    write_text(w, kind == CONSTANT ? "#" : "");
    write_text(w, (char[]){letters[kind][n % 4], (char)(n < 4 ? '\0' : '1' + n / 4), '\0'});
}

static bool is_opened(const writer *w, const ph_value *value, uint32_t n)
{
    return value == w->root && w->opened >> n & 1;
}

static bool is_swapped(writer *w, const ph_value *value, unsigned bit)
{
    if (!ph_op_is(value->op, PH_TRAIT_COMMUTES))
        return false;
    role first = is_opened(w, value, 0) ? INSTRUCTION : role_of_leaf(value->operands[0]);
    role second = is_opened(w, value, 1) ? INSTRUCTION : role_of_leaf(value->operands[1]);
    if (first != second)
        return first > second;
    w->ties |= bit;
    return w->swaps & bit;
}

static void write_instruction(writer *w, const ph_value *value, unsigned place)
{
    bool swapped = is_swapped(w, value, 1U << place);
    write_text(w, ph_operators[value->op].name);
    for (uint32_t i = 0; i < value->count; i++) {
        uint32_t n = i ^ swapped;
        write_text(w, i ? ", " : "(");
        if (is_opened(w, value, n))
            write_instruction(w, value->operands[n], n);
        else
            write_leaf(w, value->operands[n]);
    }
    write_text(w, ")");
}

bool ph_describe_shape(char out[PH_SHAPE_SIZE], const ph_value *root)
{
    if (!can_be_matched(root))
        return false;
    unsigned opened = 0;
    for (uint32_t n = 0; n < root->count; n++)
        if (can_be_matched(root->operands[n]) && !comes_again(root, n))
            opened |= 1U << n;
    writer first = {.root = root, .opened = opened, .end = out};
    write_instruction(&first, root, MOST_OPERANDS);

    /* Of the orders that are left to choose from, take the first in the alphabet. */
    for (unsigned swaps = first.ties; swaps; swaps = (swaps - 1) & first.ties) {
        char other[PH_SHAPE_SIZE];
        write_instruction(&(writer){.root = root, .opened = opened, .swaps = swaps, .end = other},
                          root, MOST_OPERANDS);
        if (strcmp(other, out) < 0)
            stpcpy(out, other);
    }
    return opened || first.is_telling;
}
