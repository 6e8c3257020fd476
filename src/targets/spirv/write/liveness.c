/* Which of the input's types, constants and variables are written. */
#include "targets/spirv/write/write.h"

/* Unused variables of the other classes can matter: outputs to the next stage, ray payloads to
 * instructions that find them by their location. */
static bool may_drop_variable(uint32_t storage_class)
{
    switch (storage_class) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassInput:
    case SpvStorageClassUniform:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassPrivate:
    case SpvStorageClassPushConstant:
    case SpvStorageClassStorageBuffer: return true;
    default: return false;
    }
}

static bool is_root(const spv_writer *w, const uint32_t *instruction, const spv_id *id)
{
    uint32_t opcode = spv_opcode(instruction);
    if (!id)
        return opcode != SpvOpTypeForwardPointer;
    if (!w->module->drops_unused_globals || (id->traits & (SPV_IS_ESSENTIAL | SPV_IS_PINNED)))
        return true;
    if (opcode == SpvOpVariable || opcode == SpvOpUntypedVariableKHR)
        return !may_drop_variable(instruction[3]);
    const uint32_t *next = instruction + spv_length(instruction);
    uint32_t next_opcode =
        spv_offset(w->binary, next) < w->binary->word_count ? spv_opcode(next) : 0;
    return opcode == SpvOpExtInst || opcode == SpvOpExtInstWithForwardRefsKHR ||
           next_opcode == SpvOpConstantCompositeContinuedINTEL ||
           next_opcode == SpvOpSpecConstantCompositeContinuedINTEL;
}

static void use_decoration_operands(spv_writer *w, const spv_id *id)
{
    const spv_binary *binary = w->binary;
    for (uint32_t at = id->first_decoration; at; at = binary->decorations.items[at].next) {
        const uint32_t *instruction = binary->words + binary->decorations.items[at].offset;
        uint32_t opcode = spv_opcode(instruction);
        if (opcode == SpvOpDecorateId || opcode == SpvOpMemberDecorateIdEXT)
            for (uint32_t word = opcode == SpvOpDecorateId ? 3 : 4; word < spv_length(instruction);
                 word++)
                spv_use(w, instruction[word]);
    }
}

void spv_mark_live_globals(spv_writer *w)
{
    const spv_binary *binary = w->binary;
    SPV_EACH_IN_PREAMBLE (instruction, binary) {
        uint32_t opcode = spv_opcode(instruction);
        if (opcode == SpvOpString || opcode == SpvOpExtInstImport || opcode == SpvOpDecorationGroup)
            spv_use(w, instruction[1]);
        else if (opcode == SpvOpExecutionModeId || opcode == SpvOpConditionalEntryPointINTEL ||
                 opcode == SpvOpConditionalCapabilityINTEL ||
                 opcode == SpvOpConditionalExtensionINTEL)
            spv_use_mentions(w, instruction);
    }
    SPV_EACH_GLOBAL (instruction, binary)
        if (is_root(w, instruction, spv_defined_by(binary, instruction)))
            spv_use_mentions(w, instruction);

    while (w->unscanned.count) {
        const spv_id *id = spv_find(binary, PH_POP(w->unscanned));
        spv_use_mentions(w, spv_definition(binary, id));
        use_decoration_operands(w, id);
    }
}
