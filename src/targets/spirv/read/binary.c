#include "targets/spirv/read/binary.h"

bool spv_has_capability(const spv_binary *binary, uint32_t capability)
{
    for (uint32_t i = 0; i < binary->capabilities.count; i++)
        if (binary->capabilities.items[i] == capability)
            return true;
    return false;
}

const spv_function_span *spv_function_around(const spv_binary *binary, uint32_t offset)
{
    uint32_t low = 0;
    uint32_t high = binary->functions.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (binary->functions.items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < binary->functions.count && binary->functions.items[low].start <= offset
               ? &binary->functions.items[low]
               : NULL;
}

static bool is_extended(const uint32_t *instruction)
{
    return spv_opcode(instruction) == SpvOpExtInst ||
           spv_opcode(instruction) == SpvOpExtInstWithForwardRefsKHR;
}

spv_set spv_set_of(const spv_binary *binary, const uint32_t *instruction)
{
    const spv_id *set =
        is_extended(instruction) ? spv_find(binary, instruction[SPV_EXT_SET]) : NULL;
    return set ? set->set : SPV_SET_UNFAMILIAR;
}

/* The vector loads and stores of OpenCL.std that end with a literal. */
static bool ends_with_literal(uint32_t number)
{
    return number == 171 || number == 174 || number == 176 || number == 178 || number == 179 ||
           number == 181;
}

static bool has_only_ids(spv_set set, uint32_t number)
{
    switch (set) {
    case SPV_SET_UNFAMILIAR: return false;
    case SPV_SET_GLSL: return number >= 1 && number <= SpvGlslLast;
    case SPV_SET_OPENCL_DEBUG_INFO:
        return number == SpvDebugScope || number == SpvDebugNoScope || number == SpvDebugDeclare ||
               number == SpvDebugValue;
    default: return true;
    }
}

spv_fit spv_examine(const spv_binary *binary, const uint32_t *instruction)
{
    spv_fit fit = spv_assign_roles(instruction, binary->roles);
    if (fit != SPV_FAMILIAR || !is_extended(instruction))
        return fit;

    spv_set set = spv_set_of(binary, instruction);
    uint32_t length = spv_length(instruction);
    if (set == SPV_SET_OPENCL && ends_with_literal(instruction[SPV_EXT_NUMBER]))
        binary->roles[length - 1] = SPV_LITERAL;
    if (has_only_ids(set, instruction[SPV_EXT_NUMBER]))
        return SPV_FAMILIAR;
    memset(binary->roles + SPV_EXT_OPERANDS, SPV_MAYBE_ID, length - SPV_EXT_OPERANDS);
    return set == SPV_SET_OPENCL_DEBUG_INFO ? SPV_FAMILIAR : SPV_UNFAMILIAR;
}

const uint32_t *spv_definition_of(const spv_binary *binary, uint32_t id)
{
    static const uint32_t nothing[16] = {1 << 16 | SpvOpNop};
    const spv_id *found = spv_find(binary, id);
    return found ? spv_definition(binary, found) : nothing;
}

uint32_t spv_type_of(const spv_binary *binary, uint32_t id)
{
    const spv_id *found = spv_find(binary, id);
    return found && found->has_type ? spv_definition(binary, found)[1] : 0;
}

uint32_t spv_result_of(const spv_binary *binary, const uint32_t *instruction)
{
    const spv_id *id = spv_defined_by(binary, instruction);
    return id ? instruction[id->has_type ? 2 : 1] : 0;
}

const uint8_t *spv_roles_of(const spv_binary *binary, const uint32_t *instruction)
{
    spv_examine(binary, instruction);
    if (spv_opcode(instruction) == SpvOpSwitch) {
        const uint32_t *type = spv_definition_of(binary, spv_type_of(binary, instruction[1]));
        uint32_t step =
            spv_opcode(type) == SpvOpTypeInt && type[2] > 32 ? (type[2] - 1) / 32 + 2 : 2;
        for (uint32_t word = 2 + step; word < spv_length(instruction); word += step)
            binary->roles[word] = SPV_ID;
    }
    return binary->roles;
}

uint32_t spv_weak_operand(const spv_binary *binary, const uint32_t *instruction)
{
    enum { VARIABLE_WORD = SPV_EXT_OPERANDS + 7, FUNCTION_WORD = SPV_EXT_OPERANDS + 9 };
    spv_set set = spv_set_of(binary, instruction);
    uint32_t word = 0;
    if (spv_is_debug_set(set) && instruction[SPV_EXT_NUMBER] == SpvDebugGlobalVariable)
        word = VARIABLE_WORD;
    if (set == SPV_SET_OPENCL_DEBUG_INFO && instruction[SPV_EXT_NUMBER] == SpvDebugFunction)
        word = FUNCTION_WORD;
    return word < spv_length(instruction) ? word : 0;
}

uint32_t spv_skip_string(const uint32_t *instruction, uint32_t word)
{
    while (word < spv_length(instruction) && instruction[word] >> 24)
        word++;
    return word + 1;
}

const uint32_t *spv_find_decoration(const spv_binary *binary, const spv_id *id, uint32_t decoration)
{
    for (uint32_t at = id->first_decoration; at; at = binary->decorations.items[at].next) {
        const uint32_t *instruction = binary->words + binary->decorations.items[at].offset;
        if (spv_opcode(instruction) == SpvOpDecorate && instruction[2] == decoration)
            return instruction;
    }
    return NULL;
}

bool spv_literal_of(const spv_binary *binary, uint32_t id, uint32_t *literal)
{
    const spv_id *found = spv_find(binary, id);
    const uint32_t *definition = found ? spv_definition(binary, found) : NULL;
    if (!definition || spv_opcode(definition) != SpvOpConstant || spv_length(definition) != 4)
        return false;
    *literal = definition[3];
    return true;
}
