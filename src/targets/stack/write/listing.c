#include "targets/stack/write/listing.h"

#include "targets/stack/faults.h"

#include <stdio.h>
#include <string.h>

static const char *const op_names[SM_OP_COUNT] = {
    [SM_MARK] = "mark",
    [SM_DROP] = "discard",
    [SM_MOVE] = "moveI",
    [SM_SLIDE] = "slideI",
    [SM_HALIBUT] = "halibut",
    [SM_NEED] = "need",
    [SM_PUSH_MANY] = "constM",
    [SM_ADD] = "add",
    [SM_SUB] = "sub",
    [SM_MUL] = "mul",
    [SM_DIV] = "div",
    [SM_MOD] = "mod",
    [SM_DIVMOD] = "moddiv",
    [SM_ADD_MOD] = "addMod",
    [SM_SUB_MOD] = "subMod",
    [SM_LOAD] = "load",
    [SM_STORE] = "store",
    [SM_WRITE_CHAR] = "outputChar",
    [SM_WRITE_NUMBER] = "outputDec",
    [SM_WRITE_TEXT] = "outputI",
    [SM_READ] = "input",
    [SM_READ_CHAR] = "inputChar",
    [SM_READ_NUMBER] = "inputDec",
    [SM_JUMP] = "jump",
    [SM_TRANSFER] = "transfer",
    [SM_REVERSED] = "tJump",
    [SM_JUMP_LINE] = "jumpLine",
    [SM_SOFT_CALL] = "callS",
    [SM_CALL] = "call",
    [SM_RETURN] = "return",
    [SM_END] = "end",
    [SM_FAIL] = "fail",
};

/* These say where their operand comes from without a suffix. */
static const char *whole_name(const sm_instruction *instruction)
{
    static const char *const pushes[] = {
        [SM_IMMEDIATE] = "cons", [SM_COPIED] = "copyI", [SM_CELL] = "loadD"};
    static const char *const zero_tests[] = {"bEZ", "bNZ", "bLTZ", "bGEZ", "bGTZ", "bLEZ"};
    if (instruction->op == SM_PUSH)
        return pushes[instruction->mode[0]];
    if (instruction->op == SM_SOFT_CALL)
        return op_names[SM_SOFT_CALL];
    return sm_tests_popped_item(instruction) ? zero_tests[instruction->condition] : NULL;
}

static const char *suffix_of(const sm_instruction *instruction, unsigned n)
{
    static const char *const letters[] = {
        [SM_ABSENT] = "", [SM_IMMEDIATE] = "I", [SM_COPIED] = "C", [SM_CELL] = "M"};
    sm_op op = instruction->op;
    bool is_address = n == 0 && (op == SM_STORE || op == SM_READ_CHAR || op == SM_READ_NUMBER);
    if (instruction->mode[n] == SM_POPPED)
        return n == 1 && instruction->mode[0] != SM_POPPED ? "S" : "";
    return is_address && instruction->mode[n] == SM_IMMEDIATE ? "D" : letters[instruction->mode[n]];
}

sm_mnemonic sm_mnemonic_of(const sm_instruction *instruction)
{
    static const char *const branches[] = {"bEQ", "bNE", "bLT", "bGE", "bGT", "bLE"};
    sm_mnemonic mnemonic;
    const char *name = whole_name(instruction);
    if (name)
        (void)snprintf(mnemonic.text, sizeof mnemonic.text, "%s", name);
    else
        (void)snprintf(mnemonic.text, sizeof mnemonic.text, "%s%s%s",
                       instruction->op == SM_BRANCH ? branches[instruction->condition]
                                                    : op_names[instruction->op],
                       suffix_of(instruction, 1), suffix_of(instruction, 0));
    return mnemonic;
}

/* Appends a constant in decimal. */
static void list_constant(const sm_program *program, ph_text *text, sm_constant constant)
{
    sm_view view;
    mpz_srcptr number = sm_constant_view(&program->constants, constant, &view);
    PH_RESERVE(program->context, *text, mpz_sizeinbase(number, 10) + 2);
    text->count += (uint32_t)strlen(mpz_get_str(text->items + text->count, 10, number));
}

static void list_operand(const sm_program *program, ph_text *text,
                         const sm_instruction *instruction, unsigned n)
{
    sm_mode mode = instruction->mode[n];
    if (mode == SM_COPIED) {
        ph_append(program->context, text, " %d", instruction->operand[n]);
    } else if (mode == SM_IMMEDIATE || mode == SM_CELL) {
        ph_append(program->context, text, " ");
        list_constant(program, text, instruction->operand[n]);
    }
}

/* The last that is listed ends up deepest. */
static void list_run(const sm_program *program, ph_text *text, const sm_instruction *instruction)
{
    for (uint32_t n = instruction->count; n-- > 0;) {
        ph_append(program->context, text, n + 1 == instruction->count ? " [" : ", ");
        list_constant(program, text, program->runs.items[instruction->first + n]);
    }
    ph_append(program->context, text, "]");
}

static void list_text(const sm_program *program, ph_text *text, const sm_instruction *instruction)
{
    ph_context *context = program->context;
    ph_append(context, text, " \"");
    for (uint32_t n = 0; n < instruction->count; n++) {
        uint8_t byte = program->text.items[instruction->first + n];
        if (byte == '\n')
            ph_append(context, text, "\\n");
        else if (byte < ' ' || byte > '~')
            ph_append(context, text, "\\x%02x", byte);
        else
            ph_append(context, text, "%s%c", byte == '"' || byte == '\\' ? "\\" : "", byte);
    }
    ph_append(context, text, "\"");
}

static void list_extra(const sm_program *program, ph_text *text, const sm_instruction *instruction)
{
    switch (instruction->op) {
    case SM_MOVE:
    case SM_SLIDE:
    case SM_NEED: ph_append(program->context, text, " %u", instruction->count); break;
    case SM_PUSH_MANY: list_run(program, text, instruction); break;
    case SM_WRITE_TEXT: list_text(program, text, instruction); break;
    case SM_ADD_MOD:
    case SM_SUB_MOD:
        ph_append(program->context, text, " mod ");
        list_constant(program, text, instruction->modulus);
        break;
    case SM_FAIL:
        ph_append(program->context, text, " \"%s\"", sm_fault_text(instruction->fault));
        break;
    default: break;
    }
}

void sm_list_instruction(const sm_program *program, ph_text *text,
                         const sm_instruction *instruction)
{
    ph_context *context = program->context;
    ph_append(context, text, "%s", sm_mnemonic_of(instruction).text);
    if (instruction->op == SM_MARK || sm_has_target(instruction))
        ph_append(context, text, " %s%u", instruction->label < program->line_labels ? "" : "L",
                  instruction->label);
    if (!sm_tests_popped_item(instruction)) {
        list_operand(program, text, instruction, 1);
        list_operand(program, text, instruction, 0);
    }
    list_extra(program, text, instruction);
    ph_append(context, text, "\n");
}

ph_text sm_list(const sm_program *program)
{
    ph_text text = {0};
    for (uint32_t at = 0; at < program->code.count; at++) {
        if (program->code.items[at].op != SM_MARK)
            ph_append(program->context, &text, "    ");
        sm_list_instruction(program, &text, &program->code.items[at]);
    }
    return text;
}
