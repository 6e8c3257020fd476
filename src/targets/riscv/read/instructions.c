/* Reads an instruction by a pattern, which has a letter for each operand:
 *
 *   d s t  rd, rs1, rs2      f  a float register     l  a label or a function
 *   i      12 signed bits    c  a shift count        u  the 20 bits of `lui`       n  any number
 *   m      an address        z  one with no offset
 *   e      an expression     p  one for `auipc`      *  any words that are not registers
 *
 * No two patterns of one mnemonic fit the same operands. */
#include "targets/riscv/read/reader.h"

#include "ir/type.h"

enum { MOST_OPERANDS = 5 };

typedef struct {
    char mnemonic[10], pattern[6];
    uint8_t op;
    int16_t immediate;
} spelling;

#define PATTERN_CONSTANT "dn"
#define PATTERN_REGISTERS "dst"
#define PATTERN_IMMEDIATE "dsi"
#define PATTERN_COUNT "dsc"
#define PATTERN_UNARY "ds"
#define PATTERN_LOAD "dm"
#define PATTERN_STORE "tm"
#define PATTERN_FLOAT_MEMORY "fm"
#define PATTERN_BRANCH "stl"
#define PATTERN_JUMP "l"
/* These have no spelling of their own. */
#define PATTERN_CALL "-"
#define PATTERN_EXIT "-"
#define PATTERN_OTHER "-"
#define PATTERN_NOTHING "-"

static const spelling spellings[] = {
#define RV_OPERATION(id, mnemonic, shape, ...) {mnemonic, PATTERN_##shape, RV_##id, 0},
#include "targets/riscv/operations.def"
#undef RV_OPERATION
#define RV_SPELLING(mnemonic, id, pattern, immediate) {mnemonic, pattern, RV_##id, immediate},
#include "targets/riscv/read/spellings.def"
#undef RV_SPELLING
};

typedef struct {
    rv_span operands[MOST_OPERANDS];
    rv_register registers[MOST_OPERANDS];
    uint32_t count;
    rv_instruction made;
    /* Symbols are looked at only once a whole pattern has fitted. */
    rv_span label, expression;
} attempt;

void rv_index_spellings(rv_reader *reader)
{
    ph_table_reserve(reader->context, &reader->spellings, 2 * PH_COUNT_OF(spellings));
    for (const spelling *at = spellings; at < spellings + PH_COUNT_OF(spellings); at++)
        if (at->pattern[0] != '-')
            ph_table_add(reader->context, &reader->spellings,
                         rv_hash_of((rv_span){at->mnemonic, at->mnemonic + strlen(at->mnemonic)}),
                         (void *)at);
}

static bool read_within(rv_span text, int64_t least, int64_t most, int64_t *number)
{
    return rv_read_number(text, number) && least <= *number && *number <= most;
}

static bool read_expression(attempt *a, rv_span text)
{
    a->expression = text;
    a->made.flags |= RV_IS_SYMBOLIC;
    return rv_length(text) && !rv_read_number(text, &(int64_t){0}) &&
           rv_register_named(text.at, rv_length(text)) == RV_NO_REGISTER;
}

static bool read_address(attempt *a, rv_span text)
{
    const char *open = text.end;
    while (open > text.at && *--open != '(')
        continue;
    if (!rv_length(text) || *open != '(' || text.end[-1] != ')')
        return rv_shape_of(&a->made) == RV_SHAPE_LOAD && read_expression(a, text);
    rv_span base = rv_trimmed((rv_span){open + 1, text.end - 1});
    rv_span offset = rv_trimmed((rv_span){text.at, open});
    a->made.rs1 = rv_register_named(base.at, rv_length(base));
    if (a->made.rs1 == RV_NO_REGISTER)
        return false;
    return !rv_length(offset) || read_within(offset, -2048, 2047, &a->made.immediate) ||
           read_expression(a, offset);
}

static bool read_label(attempt *a, rv_span text)
{
    if (rv_length(text) > 4 && memcmp(text.end - 4, "@plt", 4) == 0)
        text.end -= 4;
    a->label = text;
    return rv_is_name(text);
}

static bool read_upper(rv_span text, int64_t *number)
{
    bool fits = read_within(text, 0, 0xfffff, number);
    *number = fits ? ph_sign_extend((uint64_t)*number << 12, 32) : 0;
    return fits;
}

static bool read_operand(attempt *a, char letter, uint32_t n)
{
    rv_instruction *made = &a->made;
    rv_span text = a->operands[n];
    switch (letter) {
    case 'd': return (made->rd = a->registers[n]) != RV_NO_REGISTER;
    case 's': return (made->rs1 = a->registers[n]) != RV_NO_REGISTER;
    case 't': return (made->rs2 = a->registers[n]) != RV_NO_REGISTER;
    case 'f':
        made->float_register = rv_float_register_named(text.at, rv_length(text));
        return made->float_register != RV_NO_REGISTER;
    case 'l': return read_label(a, text);
    case 'i': return read_within(text, -2048, 2047, &made->immediate);
    case 'c': return read_within(text, 0, rv_operation_of(made)->width - 1, &made->immediate);
    case 'u': return read_upper(text, &made->immediate);
    case 'n': return rv_read_number(text, &made->immediate);
    case 'm': return read_address(a, text);
    case 'z': return read_address(a, text) && !made->immediate && !a->expression.at;
    case 'p': made->flags |= RV_IS_UNIQUE; return read_expression(a, text);
    default: return read_expression(a, text);
    }
}

static bool fits(attempt *a, const spelling *form)
{
    a->made = (rv_instruction){.op = form->op, .immediate = form->immediate};
    a->label = a->expression = (rv_span){0};
    uint32_t n = 0;
    for (; form->pattern[n] && form->pattern[n] != '*'; n++)
        if (n == a->count || !read_operand(a, form->pattern[n], n))
            return false;
    for (bool takes_more = form->pattern[n]; n < a->count; n++)
        if (!takes_more || a->registers[n] != RV_NO_REGISTER)
            return false;
    return true;
}

static bool find_spelling(const rv_reader *reader, attempt *a, rv_span mnemonic, bool is_stem)
{
    PH_EACH_MATCH (slot, &reader->spellings, rv_hash_of(mnemonic)) {
        const spelling *form = slot->item;
        if (rv_is(mnemonic, form->mnemonic) && (!is_stem || form->op == RV_OTHER) && fits(a, form))
            return true;
    }
    return false;
}

static bool settle_transfer(rv_instruction *made)
{
    if (made->op == RV_HELPER && made->rd == RV_ZERO)
        made->op = made->target ? RV_JUMP : RV_DISPATCH;
    if (made->op == RV_HELPER && made->rd == RV_RA)
        made->op = RV_CALL;
    if (made->op == RV_DISPATCH && made->rs1 == RV_RA)
        made->op = RV_RETURN;
    switch (made->op) {
    case RV_CALL:
        made->rd = RV_RA;
        made->immediate = RV_CALL_READS;
        return true;
    case RV_HELPER: made->immediate = RV_ALL_REGISTERS; return made->target != NULL;
    case RV_DISPATCH: made->immediate = RV_ALL_REGISTERS; return true;
    case RV_TAIL: made->immediate = RV_CALL_READS | RV_EXIT_READS; return true;
    case RV_RETURN: made->immediate = RV_RESULTS | RV_EXIT_READS; return true;
    default: return true;
    }
}

bool rv_read_instruction(rv_reader *reader, const rv_statement *statement, rv_instruction *out)
{
    attempt a;
    a.count = 0;
    for (rv_span rest = statement->rest; rv_length(rest); a.count++) {
        if (a.count == MOST_OPERANDS)
            return false;
        rv_span text = a.operands[a.count] = rv_take_operand(&rest);
        a.registers[a.count] = rv_register_named(text.at, rv_length(text));
        /* AArch64 has registers named x and s too. */
        reader->has_native_statement |=
            a.registers[a.count] != RV_NO_REGISTER && (*text.at == 'a' || *text.at == 't');
    }
    rv_span name = statement->name;
    if (!find_spelling(reader, &a, name, false)) {
        name.end = memchr(name.at, '.', rv_length(name));
        if (!name.end || (*name.at != 'f' && *name.at != 'a') || rv_is(name, "add") ||
            !find_spelling(reader, &a, name, true))
            return false;
    }
    /* This marks an `ebreak` as a call to the debugger, which reads a0 and a1 and sets a0. */
    if (a.made.op == RV_SLLI && a.made.rd == RV_ZERO)
        return false;
    if (a.label.at && !(a.made.target = rv_refer_to(reader, a.label)))
        return false;
    if (a.expression.at && !rv_note_mentions(reader, a.expression, false))
        return false;
    *out = a.made;
    return settle_transfer(out);
}
