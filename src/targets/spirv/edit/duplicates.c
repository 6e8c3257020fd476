/* Merges identical types and constants. */
#include "targets/spirv/edit/edit.h"

typedef struct {
    spv_editor *e;
    const spv_binary *binary;
    /* Reflection sees the names of structs, and of nothing else that is merged. */
    spv_annotations named, unnamed;
    uint32_t *replacements;
    bool *is_forward;
    ph_table seen;
} merger;

static uint32_t replaced(const spv_binary *binary, const uint32_t *replacements, uint32_t id)
{
    uint32_t replacement = replacements[spv_slot(binary, id)];
    return replacement ? replacement : id;
}

static bool may_merge(const merger *m, const uint32_t *instruction, const spv_id *id)
{
    const spv_binary *binary = m->binary;
    const uint32_t *next = instruction + spv_length(instruction);
    if (spv_offset(binary, next) < binary->word_count &&
        spv_opcode(next) >= SpvOpTypeStructContinuedINTEL &&
        spv_opcode(next) <= SpvOpSpecConstantCompositeContinuedINTEL)
        return false;
    switch (spv_opcode(instruction)) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpConstantComposite:
    case SpvOpConstantNull:
    case SpvOpUndef:
    case SpvOpSpecConstantComposite:
    case SpvOpSpecConstantOp:
    /* Merging constants can make two of these types equal, which SPIR-V does not allow. */
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV:
    case SpvOpTypeVectorIdEXT:
    case SpvOpTypeTensorLayoutNV:
    case SpvOpTypeTensorViewNV:
    case SpvOpTypeTensorARM:
    case SpvOpTypeGraphARM:
    case SpvOpTypeFunction: return true;
    case SpvOpTypeStruct:
        /* Each block is a resource's own type to those who reflect on the module. */
        return (m->e->wishes & SPV_MERGE_TYPES) && !(id->traits & SPV_IS_BUFFER_BLOCK) &&
               !spv_find_decoration(binary, id, SpvDecorationBlock);
    case SpvOpExtInstImport:
    case SpvOpString: return m->e->wishes & SPV_MERGE_TYPES;
    default:
        return spv_opcode(instruction) >= SpvOpTypeVoid &&
               spv_opcode(instruction) <= SpvOpTypePointer && (m->e->wishes & SPV_MERGE_TYPES) &&
               !m->is_forward[id->offset / 2];
    }
}

/* The instruction with its operands replaced and its result left out. */
static uint32_t *key_of(const merger *m, const uint32_t *instruction)
{
    uint32_t *key = PH_COPY_ARRAY(&m->e->arena, uint32_t, instruction, spv_length(instruction));
    const uint8_t *roles = spv_roles_of(m->binary, instruction);
    for (uint32_t word = 1; word < spv_length(instruction); word++)
        if (roles[word] != SPV_LITERAL)
            key[word] =
                roles[word] == SPV_RESULT ? 0 : replaced(m->binary, m->replacements, key[word]);
    return key;
}

typedef struct {
    const uint32_t *key;
    uint32_t id;
} original;

static bool merge(merger *m, const uint32_t *instruction)
{
    const spv_id *defined = spv_defined_by(m->binary, instruction);
    if (!defined || !may_merge(m, instruction, defined))
        return false;
    uint32_t id = spv_result_of(m->binary, instruction);
    const spv_annotations *all =
        spv_opcode(instruction) == SpvOpTypeStruct ? &m->named : &m->unnamed;
    const uint32_t *key = key_of(m, instruction);
    uint64_t hash = spv_hash_annotations(m->e, all, id);
    for (uint32_t word = 0; word < spv_length(key); word++)
        hash = ph_hash(hash, key[word]);

    const original *first = ph_table_get(&m->seen, hash);
    if (!first) {
        ph_table_add(m->e->context, &m->seen, hash,
                     PH_COPY_ARRAY(&m->e->arena, original, (&(original){key, id}), 1));
        return false;
    }
    if (first->key[0] != key[0] || memcmp(first->key, key, spv_length(key) * sizeof *key) != 0 ||
        !spv_same_annotations(m->e, all, first->id, id))
        return false;
    m->replacements[defined->offset / 2] = first->id;
    return true;
}

void spv_merge_duplicates(spv_editor *e)
{
    const spv_binary *binary = e->binary;
    if (spv_has_doubtful_words(binary))
        return;
    merger m = {.e = e,
                .binary = binary,
                .named = spv_list_annotations(e, true),
                .unnamed = spv_list_annotations(e, false),
                .replacements = SPV_NEW_TABLE(e, uint32_t),
                .is_forward = SPV_NEW_TABLE(e, bool)};
    bool changed = false;
    SPV_EACH_INSTRUCTION (instruction, binary, SPV_HEADER_WORDS, binary->globals_end) {
        if (spv_opcode(instruction) == SpvOpTypeForwardPointer)
            m.is_forward[spv_slot(binary, instruction[1])] = true;
        changed |= merge(&m, instruction);
    }
    ph_table_release(e->context, &m.seen);
    if (changed)
        spv_write_replacing(e, m.replacements);
}

/* Where a replaced function is, so is everything in it. */
static bool is_gone(const spv_binary *binary, const bool *gone, const uint32_t *instruction)
{
    uint32_t id =
        spv_is_about_an_id(instruction) ? instruction[1] : spv_result_of(binary, instruction);
    return id && gone[spv_slot(binary, id)];
}

static bool *find_gone(spv_editor *e, const uint32_t *replacements)
{
    bool *gone = SPV_NEW_TABLE(e, bool);
    for (uint32_t slot = 1; slot <= e->binary->word_count / 2; slot++)
        gone[slot] = replacements[slot] != 0;
    for (uint32_t i = 0; i < e->binary->functions.count; i++) {
        const spv_function_span *span = &e->binary->functions.items[i];
        if (gone[span->start / 2])
            memset(gone + span->start / 2, true, (span->end - 1) / 2 - span->start / 2);
    }
    return gone;
}

void spv_write_replacing(spv_editor *e, const uint32_t *replacements)
{
    const spv_binary *binary = e->binary;
    const bool *gone = find_gone(e, replacements);
    bool in_replaced_function = false;
    SPV_EACH_IN_MODULE (instruction, binary) {
        uint32_t opcode = spv_opcode(instruction);
        bool skips = in_replaced_function || is_gone(binary, gone, instruction);
        if (opcode == SpvOpFunction || opcode == SpvOpFunctionEnd)
            in_replaced_function = skips && opcode == SpvOpFunction;
        if (skips)
            continue;
        const uint8_t *roles = spv_roles_of(binary, instruction);
        uint32_t *copy = spv_keep(e, instruction);
        for (uint32_t word = 1; word < spv_length(copy); word++)
            if (spv_is_mention(roles[word]))
                copy[word] = replaced(binary, replacements, copy[word]);
        /* A logical copy must be between different types. */
        if (opcode == SpvOpCopyLogical &&
            copy[1] == replaced(binary, replacements, spv_type_of(binary, instruction[3])))
            copy[0] = (copy[0] & 0xffff0000U) | SpvOpCopyObject;
    }
}
