#include "targets/riscv/write/print.h"

void rv_print_number(ph_context *context, ph_text *out, int64_t number)
{
    char digits[24], *at = digits + sizeof digits;
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do
        *--at = (char)('0' + rest % 10);
    while (rest /= 10);
    if (number < 0)
        *--at = '-';
    ph_append_bytes(context, out, at, (size_t)(digits + sizeof digits - at));
}

void rv_print_label(ph_context *context, ph_text *out, const rv_symbol *label)
{
    if (label->number) {
        rv_print(context, out, RV_LABEL_PREFIX);
        rv_print_number(context, out, label->number);
        rv_print(context, out, label->is_fallback ? RV_FALLBACK_SUFFIX : "");
        return;
    }
    bool is_quoted = label->name[label->length] == '"';
    ph_append_bytes(context, out, label->name - is_quoted, label->length + 2 * (size_t)is_quoted);
}

typedef struct {
    const char *mnemonic;
    /* The letters of read/instructions.c. */
    const char *pattern;
} form;

static form form_of(const rv_instruction *instruction)
{
    static const char *const patterns[] = {
        [RV_SHAPE_CONSTANT] = "di",   [RV_SHAPE_REGISTERS] = "dst",
        [RV_SHAPE_IMMEDIATE] = "dsi", [RV_SHAPE_COUNT] = "dsi",
        [RV_SHAPE_UNARY] = "ds",      [RV_SHAPE_LOAD] = "dm",
        [RV_SHAPE_STORE] = "tm",      [RV_SHAPE_FLOAT_MEMORY] = "fm",
        [RV_SHAPE_BRANCH] = "stl",    [RV_SHAPE_JUMP] = "l",
        [RV_SHAPE_EXIT] = ""};
    if (rv_is_move(instruction))
        return (form){"mv", "ds"};
    if (rv_is_word_extension(instruction))
        return (form){instruction->op == RV_ADDIW ? "sext.w" : "zext.w", "ds"};
    if ((instruction->op == RV_BEQ || instruction->op == RV_BNE) && instruction->rs2 == RV_ZERO)
        return (form){instruction->op == RV_BEQ ? "beqz" : "bnez", "sl"};
    return (form){rv_operation_of(instruction)->mnemonic, patterns[rv_shape_of(instruction)]};
}

static void print_operand(ph_context *context, ph_text *out, const rv_instruction *instruction,
                          char letter)
{
    switch (letter) {
    case 'd': rv_print(context, out, rv_register_names[instruction->rd]); break;
    case 's': rv_print(context, out, rv_register_names[instruction->rs1]); break;
    case 't': rv_print(context, out, rv_register_names[instruction->rs2]); break;
    case 'f': rv_print(context, out, rv_float_names[instruction->float_register]); break;
    case 'l': rv_print_label(context, out, instruction->target); break;
    case 'i': rv_print_number(context, out, instruction->immediate); break;
    default:
        rv_print_number(context, out, instruction->immediate);
        rv_print(context, out, "(");
        rv_print(context, out, rv_register_names[instruction->rs1]);
        rv_print(context, out, ")");
    }
}

void rv_print_instruction(const rv_program *program, ph_text *out,
                          const rv_instruction *instruction)
{
    ph_context *context = program->context;
    if (!(instruction->flags & RV_IS_CHANGED)) {
        ph_append_bytes(context, out, program->text + instruction->start, instruction->length);
        return;
    }
    form shown = form_of(instruction);
    rv_print(context, out, shown.mnemonic);
    for (const char *letter = shown.pattern; *letter; letter++) {
        rv_print(context, out, letter == shown.pattern ? "\t" : ",");
        print_operand(context, out, instruction, *letter);
    }
}
