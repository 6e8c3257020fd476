/* Blocks, references and pushes back to `int` and `byte`. */
#include "targets/teal/assemble/assembler.h"
#include "targets/teal/bytes.h"
#include "targets/teal/encodings.h"

/* Finds the one block of the type, which every run must meet before any reference. */
static bool find_block(const teal_assembler *a, teal_type type, const teal_instruction **block)
{
    bool is_straight = true, is_certain = true, has_references = false;
    *block = NULL;
    for (const teal_instruction *at = a->code; at < a->code + a->count; at++) {
        int entry = teal_entry_read_by(at, type);
        if (at->op == teal_constant_ops_of[type].block) {
            is_certain &= is_straight && !*block;
            *block = at;
        } else if (entry >= 0) {
            has_references = true;
            is_certain &= *block && (uint32_t)entry < (*block)->count;
        }
        is_straight &= !teal_has_trait(at->op, TEAL_TRAIT_ENDS) && teal_targets_of(at).count == 0;
    }
    return is_certain || !has_references;
}

static bool has_address_template(const teal_program *program)
{
    for (uint32_t i = 0; i < program->code.count; i++) {
        const teal_instruction *instruction = &program->code.items[i];
        if (teal_is_pseudo_constant(instruction, TEAL_BYTES) && instruction->constant->is_address)
            return true;
    }
    return false;
}

static uint32_t count_pieces(const char *list)
{
    uint32_t count = 1;
    for (; (list = strstr(list, ", ")) != NULL; list++)
        count++;
    return count;
}

/* Puya writes a comment for each constant, with commas between. */
static void split_push(teal_program *program, teal_code *code, const teal_instruction *push,
                       teal_op pseudo)
{
    const char *piece = push->comment ? push->comment->beside : NULL;
    bool has_pieces = piece && count_pieces(piece) == push->count;
    for (uint32_t i = 0; i < push->count; i++) {
        teal_instruction single = {.op = pseudo,
                                   .origin = push->origin,
                                   .constant = push->constants[i],
                                   .comment = i == 0 ? push->comment : NULL};
        if (has_pieces) {
            size_t length =
                i + 1 < push->count ? (size_t)(strstr(piece, ", ") - piece) : strlen(piece);
            teal_comment *comment = PH_NEW(program->arena, teal_comment);
            comment->above = i == 0 ? push->comment->above : NULL;
            comment->beside = teal_copy_string(program->arena, piece, length);
            single.comment = comment;
            piece += length + 1;
        }
        PH_PUSH(program->context, *code, single);
    }
}

static const char *spell_address(teal_program *program, const teal_constant *constant)
{
    static const char prefix[] = "addr ";
    char *spelling = PH_RAW_ARRAY(program->arena, char, sizeof prefix + TEAL_ADDRESS_LENGTH);
    memcpy(spelling, prefix, sizeof prefix);
    teal_encode_address(constant->bytes.data, spelling + sizeof prefix - 1);
    return spelling;
}

/* The comment above a block tends to be about the whole program. */
static void keep_comment_above(teal_program *program, const teal_instruction *block)
{
    if (block->comment && !program->opening_comment)
        program->opening_comment = block->comment->above;
}

bool teal_unpool_constants(teal_program *program, teal_type type)
{
    const teal_constant_ops *ops = &teal_constant_ops_of[type];
    teal_assembler a = {.program = program, .arena = program->arena};
    const teal_instruction *block;
    teal_pool_constants(&a);
    if (a.problem || !find_block(&a, type, &block) ||
        (type == TEAL_BYTES && has_address_template(program)))
        return false;

    teal_code code = {0};
    PH_RESERVE(program->context, code, program->code.count);
    for (uint32_t i = 0; i < program->code.count; i++) {
        teal_instruction instruction = program->code.items[i];
        int entry = teal_entry_read_by(&instruction, type);
        if (instruction.op == ops->push_many) {
            split_push(program, &code, &instruction, ops->pseudo);
            continue;
        }
        if (instruction.op == ops->block) {
            keep_comment_above(program, &instruction);
            continue;
        }
        if (instruction.op == TEAL_ADDR && type == TEAL_BYTES)
            instruction.spelling = spell_address(program, instruction.constant);
        if (entry >= 0 && block)
            instruction.constant = block->constants[entry];
        if (entry >= 0 || instruction.op == ops->push ||
            teal_is_pseudo_constant(&instruction, type)) {
            instruction.op = ops->pseudo;
            instruction.immediates[0] = 0;
        }
        PH_PUSH(program->context, code, instruction);
    }
    program->code = code;
    return true;
}
