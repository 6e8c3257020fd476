/* Instructions to bytes, with salt where go-algorand adds it. */
#include "targets/teal/assemble/assembler.h"
#include "targets/teal/bytes.h"
#include "targets/teal/hashes.h"

enum { SALTED_VERSION = 13, SALT_CHOICES = 128 };

static uint8_t *put_varint(uint8_t *out, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        *out++ = (uint8_t)(number | 0x80);
    *out++ = (uint8_t)number;
    return out;
}

static uint8_t *put_constant(uint8_t *out, const teal_constant *constant)
{
    if (constant->type == TEAL_UINT)
        return put_varint(out, constant->number);
    out = put_varint(out, constant->bytes.size);
    memcpy(out, constant->bytes.data, constant->bytes.size);
    return out + constant->bytes.size;
}

static void put_targets(const teal_assembler *a, uint32_t index, uint8_t *out)
{
    teal_targets targets = teal_targets_of(&a->code[index]);
    if (teal_opcodes[a->code[index].op].immediates[0] == 'z') {
        *out++ = (uint8_t)targets.count;
    } else if (a->program->version >= TEAL_SHORT_BRANCH_VERSION) {
        put_varint(out, teal_zigzag(teal_branch_offset(a, index, targets.items[0])));
        return;
    }
    for (uint32_t i = 0; i < targets.count; i++, out += 2)
        teal_store_number(out, 2, (uint64_t)teal_branch_offset(a, index, targets.items[i]));
}

static void put_instruction(const teal_assembler *a, uint32_t index, uint8_t *out)
{
    const teal_instruction *instruction = &a->code[index];
    const teal_opcode *opcode = &teal_opcodes[instruction->op];
    char letter = opcode->immediates[0];
    if (letter == 'u' && a->pcs[index + 1] - a->pcs[index] == 1) {
        /* The short forms of intc, bytec and arg follow the long one. */
        *out = (uint8_t)(opcode->code + 1 + instruction->immediates[0]);
        return;
    }
    if (opcode->code > UINT8_MAX)
        *out++ = (uint8_t)(opcode->code >> 8);
    *out++ = (uint8_t)opcode->code;
    if (letter == 'l' || letter == 'z') {
        put_targets(a, index, out);
    } else if (letter == 'i' || letter == 'b') {
        put_constant(out, instruction->constant);
    } else if (letter == 'x' || letter == 'y') {
        out = put_varint(out, instruction->count);
        for (uint32_t i = 0; i < instruction->count; i++)
            out = put_constant(out, instruction->constants[i]);
    } else if (letter == 's') {
        *out = instruction->slot < TEAL_SLOT_COUNT ? (uint8_t)instruction->slot : 0;
    } else {
        memcpy(out, instruction->immediates, strlen(opcode->immediates));
    }
}

static ph_bytes encode(const teal_assembler *a)
{
    uint8_t *bytecode = PH_NEW_ARRAY(a->arena, uint8_t, a->pcs[a->count]);
    bytecode[0] = (uint8_t)a->program->version;
    for (uint32_t i = 0; i < a->count; i++) {
        if (a->code[i].op != TEAL_LABEL)
            put_instruction(a, i, bytecode + a->pcs[i]);
    }
    return (ph_bytes){bytecode, a->pcs[a->count]};
}

static bool wants_salt(const teal_program *program)
{
    if (program->salt != TEAL_SALT_UNSAID || program->version < SALTED_VERSION)
        return program->salt == TEAL_SALT_ON;
    for (uint32_t i = 0; i < program->code.count; i++) {
        if (teal_has_trait(program->code.items[i].op, TEAL_TRAIT_APP))
            return false;
    }
    return true;
}

static bool could_be_key(ph_bytes bytecode)
{
    uint8_t address[TEAL_HASH_SIZE];
    teal_hash_program(bytecode, address);
    return teal_is_on_curve(address);
}

/* So that nobody can hold a key to the program's address, a spare integer is varied: in the
 * assembler's own block, or else in a new one at the end. */
static ph_bytes encode_with_salt(teal_assembler *a)
{
    teal_instruction *block = a->own_integers;
    if (!block) {
        block = &a->code[a->count++];
        *block = (teal_instruction){.op = TEAL_INTCBLOCK, .origin = PH_NO_POSITION};
    }
    const teal_constant **constants =
        PH_RAW_ARRAY(a->arena, const teal_constant *, block->count + 1);
    for (uint32_t i = 0; i < block->count; i++)
        constants[i] = block->constants[i];
    teal_constant *salt = PH_NEW(a->arena, teal_constant);
    constants[block->count++] = salt;
    block->constants = constants;
    teal_lay_out(a);
    ph_bytes bytecode = encode(a);
    while (could_be_key(bytecode) && ++salt->number < SALT_CHOICES)
        bytecode = encode(a);
    return bytecode;
}

static bool prepare(teal_assembler *a)
{
    teal_pool_constants(a);
    if (!a->problem)
        teal_lay_out(a);
    return !a->problem;
}

teal_assembly teal_assemble(const teal_program *program)
{
    teal_assembler a = {.program = program, .arena = program->arena};
    if (!prepare(&a))
        ph_fail(program->context, a.problem_position, "%s", a.problem);
    ph_bytes bytecode = encode(&a);
    if (wants_salt(program) && could_be_key(bytecode))
        bytecode = encode_with_salt(&a);
    return (teal_assembly){
        .code = {a.code, a.count, a.count}, .pcs = a.pcs, .first = a.first, .bytecode = bytecode};
}

uint32_t teal_measure(const teal_program *program)
{
    ph_arena_mark mark = ph_arena_save(program->arena);
    teal_assembler a = {.program = program, .arena = program->arena};
    uint32_t size = prepare(&a) ? a.pcs[a.count] : TEAL_UNASSEMBLABLE;
    ph_arena_restore(program->arena, mark);
    return size;
}
