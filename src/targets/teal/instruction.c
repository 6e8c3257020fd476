/* Questions about one instruction. */
#include "targets/teal/program.h"

const teal_constant_ops teal_constant_ops_of[2] = {
    [TEAL_UINT] = {TEAL_INT, TEAL_PUSHINT, TEAL_PUSHINTS, TEAL_INTCBLOCK, TEAL_INTC, TEAL_INTC_0},
    [TEAL_BYTES] = {TEAL_BYTE, TEAL_PUSHBYTES, TEAL_PUSHBYTESS, TEAL_BYTECBLOCK, TEAL_BYTEC,
                    TEAL_BYTEC_0},
};

teal_targets teal_targets_of(const teal_instruction *instruction)
{
    char letter = teal_opcodes[instruction->op].immediates[0];
    if (letter == 'z')
        return (teal_targets){instruction->labels, instruction->count};
    if (letter == 'l' && instruction->op != TEAL_LABEL)
        return (teal_targets){&instruction->label, 1};
    return (teal_targets){0};
}

teal_constants teal_constants_of(const teal_instruction *instruction)
{
    char letter = teal_opcodes[instruction->op].immediates[0];
    if (letter == 'x' || letter == 'y')
        return (teal_constants){instruction->constants, instruction->count};
    return (teal_constants){&instruction->constant, letter == 'i' || letter == 'b'};
}

int teal_entry_read_by(const teal_instruction *instruction, teal_type type)
{
    const teal_constant_ops *ops = &teal_constant_ops_of[type];
    if (instruction->op == ops->reference)
        return instruction->immediates[0];
    int entry = (int)instruction->op - (int)ops->first_short_reference;
    return entry >= 0 && entry < TEAL_SHORT_REFERENCES ? entry : -1;
}

teal_field_id teal_field_of(const teal_instruction *instruction)
{
    const char *letters = teal_opcodes[instruction->op].immediates;
    for (unsigned i = 0; letters[i]; i++) {
        teal_field_group group = teal_field_group_of(letters[i]);
        if (group.end)
            return group.first + instruction->immediates[i];
    }
    return TEAL_NO_FIELD;
}

teal_stack_use teal_stack_use_of(const teal_instruction *instruction)
{
    const teal_opcode *opcode = &teal_opcodes[instruction->op];
    uint32_t n = instruction->immediates[0];
    switch (instruction->op) {
    case TEAL_BURY: return (teal_stack_use){n + 1, n};
    case TEAL_POPN: return (teal_stack_use){n, 0};
    case TEAL_DUPN: return (teal_stack_use){1, n + 1};
    case TEAL_DIG: return (teal_stack_use){n + 1, n + 2};
    case TEAL_COVER:
    case TEAL_UNCOVER: return (teal_stack_use){n + 1, n + 1};
    case TEAL_PUSHINTS:
    case TEAL_PUSHBYTESS: return (teal_stack_use){0, instruction->count};
    case TEAL_MATCH: return (teal_stack_use){instruction->count + 1, 0};
    case TEAL_FRAME_DIG: return (teal_stack_use){0, 1};
    case TEAL_FRAME_BURY: return (teal_stack_use){1, 0};
    default: return (teal_stack_use){opcode->argument_count, opcode->result_count};
    }
}

static bool takes_account_first(teal_op op)
{
    return op == TEAL_BALANCE || op == TEAL_MIN_BALANCE || op == TEAL_APP_OPTED_IN ||
           op == TEAL_APP_LOCAL_GET || op == TEAL_APP_LOCAL_GET_EX || op == TEAL_APP_LOCAL_PUT ||
           op == TEAL_APP_LOCAL_DEL || op == TEAL_ASSET_HOLDING_GET;
}

char teal_argument_type(const teal_instruction *instruction, unsigned n, unsigned version)
{
    if (n == 0 && version < TEAL_LOOPS_VERSION && takes_account_first(instruction->op))
        return 'i';
    if (instruction->op == TEAL_ITXN_FIELD)
        return teal_fields[teal_field_of(instruction)].type == 'b' ? 'b' : 'i';
    return teal_opcodes[instruction->op].arguments[n];
}

char teal_result_type(const teal_instruction *instruction, unsigned n)
{
    const teal_opcode *opcode = &teal_opcodes[instruction->op];
    teal_field_id id = teal_field_of(instruction);
    if (opcode->results[n] != 'a' || id == TEAL_NO_FIELD)
        return opcode->results[n];
    const teal_field *field = &teal_fields[id];
    if (field->type != 'b')
        return field->type;
    /* A look-up that finds nothing gives the number 0, whatever the field's type. */
    if (opcode->result_count == 2)
        return 'a';
    return field->length == 32 ? 'h' : 'b';
}

bool teal_can_fail(const teal_program *program, const teal_instruction *instruction)
{
    teal_field_id id = teal_field_of(instruction);
    switch (instruction->op) {
    case TEAL_GTXN:
    case TEAL_TXN:
        /* Every group has a first transaction. */
        if (instruction->op == TEAL_GTXN && instruction->immediates[0] != 0)
            return true;
        /* A program may be too long for the stack. */
        return id == TEAL_FIELD_TXN_FIRST_VALID_TIME || id == TEAL_FIELD_TXN_APPROVAL_PROGRAM ||
               id == TEAL_FIELD_TXN_CLEAR_STATE_PROGRAM ||
               (teal_fields[id].traits & TEAL_FIELD_IS_EFFECT);
    case TEAL_GLOBAL:
        return (teal_fields[id].traits & TEAL_FIELD_IS_APP) &&
               program->mode != TEAL_MODE_APPLICATION;
    case TEAL_BURY: return instruction->immediates[0] == 0;
    case TEAL_EXTRACT: return instruction->immediates[0] != 0 || instruction->immediates[1] != 0;
    default: return teal_has_trait(instruction->op, TEAL_TRAIT_FAILS);
    }
}

unsigned teal_reads(const teal_instruction *instruction)
{
    if (instruction->op == TEAL_GLOBAL &&
        teal_field_of(instruction) == TEAL_FIELD_GLOBAL_OPCODE_BUDGET)
        return TEAL_STATE_BUDGET;
    return teal_opcodes[instruction->op].reads;
}

uint32_t teal_varint_size(uint64_t number)
{
    uint32_t size = 1;
    for (; number >= 0x80; number >>= 7)
        size++;
    return size;
}

uint32_t teal_constant_size(const teal_constant *constant)
{
    if (constant->type == TEAL_UINT)
        return teal_varint_size(constant->number);
    return teal_varint_size(constant->bytes.size) + (uint32_t)constant->bytes.size;
}

static uint32_t size_of_constants(const teal_instruction *instruction)
{
    uint32_t size = teal_varint_size(instruction->count);
    for (uint32_t i = 0; i < instruction->count; i++)
        size += teal_constant_size(instruction->constants[i]);
    return size;
}

uint32_t teal_size_of(const teal_instruction *instruction, unsigned version)
{
    const teal_opcode *opcode = &teal_opcodes[instruction->op];
    switch (opcode->immediates[0]) {
    case '\0': return opcode->code > UINT8_MAX ? 2 : 1;
    case 'l':
        if (instruction->op == TEAL_LABEL)
            return 0;
        return version >= TEAL_SHORT_BRANCH_VERSION ? 2 : 3;
    case 'z': return 2 + 2 * instruction->count;
    case 'i':
    case 'b': return 1 + teal_constant_size(instruction->constant);
    case 'x':
    case 'y': return 1 + size_of_constants(instruction);
    default: break;
    }
    /* The assembler picks the short forms. */
    bool has_short_forms = instruction->op == TEAL_INTC || instruction->op == TEAL_BYTEC ||
                           instruction->op == TEAL_ARG;
    if (has_short_forms && instruction->immediates[0] < TEAL_SHORT_REFERENCES)
        return 1;
    return 1 + (uint32_t)strlen(opcode->immediates);
}
