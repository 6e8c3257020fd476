/* Takes out what has no bearing on what a module does. */
#include "targets/spirv/edit/edit.h"

static bool is_debug_instruction(uint32_t opcode)
{
    return opcode == SpvOpName || opcode == SpvOpMemberName || opcode == SpvOpLine ||
           opcode == SpvOpNoLine || opcode == SpvOpSource || opcode == SpvOpSourceContinued ||
           opcode == SpvOpSourceExtension || opcode == SpvOpModuleProcessed;
}

static bool is_stripped_set(const spv_editor *e, spv_set set)
{
    if (set == SPV_SET_OPENCL_DEBUG_INFO)
        return e->wishes & SPV_STRIP_DEBUG;
    return (set == SPV_SET_NON_SEMANTIC || set == SPV_SET_SHADER_DEBUG_INFO) &&
           (e->wishes & SPV_STRIP_NONSEMANTIC);
}

static bool is_reflection(const uint32_t *instruction)
{
    uint32_t opcode = spv_opcode(instruction);
    uint32_t word = opcode == SpvOpMemberDecorateString                          ? 3
                    : opcode == SpvOpDecorateString || opcode == SpvOpDecorateId ? 2
                                                                                 : 0;
    return word && (instruction[word] == SpvDecorationUserSemantic ||
                    instruction[word] == SpvDecorationUserTypeGOOGLE ||
                    instruction[word] == SpvDecorationCounterBuffer);
}

static bool is_stripped(const spv_editor *e, const uint32_t *instruction)
{
    uint32_t opcode = spv_opcode(instruction);
    if (opcode == SpvOpExtInstImport)
        return is_stripped_set(e, spv_find(e->binary, instruction[1])->set);
    return ((e->wishes & SPV_STRIP_DEBUG) && is_debug_instruction(opcode)) ||
           ((e->wishes & SPV_STRIP_NONSEMANTIC) && is_reflection(instruction)) ||
           is_stripped_set(e, spv_set_of(e->binary, instruction));
}

static bool is_stripped_extension(const spv_editor *e, const uint32_t *instruction,
                                  bool has_string_decorations)
{
    return spv_opcode(instruction) == SpvOpExtension && (e->wishes & SPV_STRIP_NONSEMANTIC) &&
           (spv_string_is(instruction, 1, "SPV_KHR_non_semantic_info") ||
            spv_string_is(instruction, 1, "SPV_KHR_relaxed_extended_instruction") ||
            spv_string_is(instruction, 1, "SPV_GOOGLE_user_type") ||
            (!has_string_decorations &&
             (spv_string_is(instruction, 1, "SPV_GOOGLE_hlsl_functionality1") ||
              spv_string_is(instruction, 1, "SPV_GOOGLE_decorate_string"))));
}

static bool has_strings(const spv_binary *binary)
{
    SPV_EACH_IN_PREAMBLE (instruction, binary)
        if (spv_opcode(instruction) == SpvOpString)
            return true;
    return false;
}

/* A name or decoration is no reason to keep its target. */
static void note_mentions(const spv_binary *binary, const uint32_t *instruction, bool *is_used)
{
    const uint8_t *roles = spv_roles_of(binary, instruction);
    for (uint32_t word = 1 + spv_is_about_an_id(instruction); word < spv_length(instruction);
         word++)
        if (spv_is_mention(roles[word]))
            is_used[spv_slot(binary, instruction[word])] = true;
}

void spv_strip(spv_editor *e)
{
    const spv_binary *binary = e->binary;
    bool *is_used = has_strings(binary) ? SPV_NEW_TABLE(e, bool) : NULL;
    bool has_string_decorations = false;
    SPV_EACH_INSTRUCTION (instruction, binary, SPV_HEADER_WORDS,
                          is_used ? binary->word_count : binary->globals_start) {
        if (is_stripped(e, instruction))
            continue;
        has_string_decorations |= spv_opcode(instruction) == SpvOpDecorateString ||
                                  spv_opcode(instruction) == SpvOpMemberDecorateString;
        if (is_used)
            note_mentions(binary, instruction, is_used);
    }

    SPV_EACH_IN_MODULE (instruction, binary) {
        const uint32_t *subject = spv_is_about_an_id(instruction)
                                      ? spv_definition_of(binary, instruction[1])
                                      : instruction;
        bool is_unused_string =
            is_used && spv_opcode(subject) == SpvOpString && !is_used[spv_slot(binary, subject[1])];
        if (!is_unused_string && !is_stripped(e, instruction) && !is_stripped(e, subject) &&
            !is_stripped_extension(e, instruction, has_string_decorations))
            spv_keep(e, instruction);
    }
}

static bool is_zero(const spv_binary *binary, const bool *zeros, const uint32_t *instruction)
{
    uint32_t opcode = spv_opcode(instruction);
    if (opcode != SpvOpConstant && opcode != SpvOpConstantComposite)
        return opcode == SpvOpConstantNull || opcode == SpvOpConstantFalse;
    for (uint32_t word = 3; word < spv_length(instruction); word++)
        if (opcode == SpvOpConstant ? instruction[word]
                                    : !zeros[spv_slot(binary, instruction[word])])
            return false;
    return true;
}

/* Drivers look inside the texel offsets that they are given, so integers stay spelt out. */
static bool may_be_null(const spv_binary *binary, const uint32_t *composite)
{
    const uint32_t *type = spv_definition_of(binary, composite[1]);
    for (int depth = 0; depth < 3; depth++)
        if (spv_opcode(type) == SpvOpTypeArray || spv_opcode(type) == SpvOpTypeMatrix ||
            spv_opcode(type) == SpvOpTypeVector)
            type = spv_definition_of(binary, type[2]);
    const uint32_t *next = composite + spv_length(composite);
    return spv_opcode(type) == SpvOpTypeFloat && spv_offset(binary, next) < binary->word_count &&
           spv_opcode(next) != SpvOpConstantCompositeContinuedINTEL;
}

/* Strings and imports that nothing uses go, and composites of zeros become nulls. */
void spv_drop_leftovers(spv_editor *e)
{
    const spv_binary *binary = e->binary;
    bool *is_used = SPV_NEW_TABLE(e, bool);
    bool *zeros = SPV_NEW_TABLE(e, bool);
    SPV_EACH_IN_MODULE (instruction, binary)
        note_mentions(binary, instruction, is_used);

    SPV_EACH_IN_MODULE (instruction, binary) {
        const uint32_t *subject = spv_is_about_an_id(instruction)
                                      ? spv_definition_of(binary, instruction[1])
                                      : instruction;
        if ((spv_opcode(subject) == SpvOpString || spv_opcode(subject) == SpvOpExtInstImport) &&
            !is_used[spv_slot(binary, subject[1])])
            continue;
        bool is_null = is_zero(binary, zeros, instruction);
        if (is_null)
            zeros[spv_slot(binary, instruction[2])] = true;
        if (is_null && spv_opcode(instruction) == SpvOpConstantComposite &&
            may_be_null(binary, instruction))
            SPV_ADD(e, SpvOpConstantNull, instruction[1], instruction[2]);
        else
            spv_keep(e, instruction);
    }
}
