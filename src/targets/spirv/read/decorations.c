/* Links each id to its decorations, and sums up in its traits those that the optimizer must heed.
 */
#include "targets/spirv/read/binary.h"

/* Groups multiply: each target gets a link for each of the group's decorations. */
enum { MOST_LINKS = 1 << 22 };

static uint32_t traits_of_builtin(const spv_binary *binary, uint32_t builtin)
{
    switch (builtin) {
    /* These change while the shader runs, whether or not the module says so. */
    case SpvBuiltInHelperInvocation:
    case SpvBuiltInRayTmaxKHR: return SPV_IS_COHERENT;
    /* Tracing a ray may regroup invocations. DXC says so only after legalization. */
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
    case SpvBuiltInSMIDNV:
    case SpvBuiltInWarpIDNV:
        return spv_has_capability(binary, SpvCapabilityRayTracingKHR) ||
                       spv_has_capability(binary, SpvCapabilityRayTracingNV)
                   ? SPV_IS_COHERENT
                   : 0;
    /* Declaring these can be enough to make the shader run once for each sample. */
    case SpvBuiltInSampleId:
    case SpvBuiltInSamplePosition:
    case SpvBuiltInWorkgroupSize: return SPV_IS_ESSENTIAL;
    default: return 0;
    }
}

/* `operands` starts with the decoration. */
static uint32_t traits_of(const spv_binary *binary, const uint32_t *operands)
{
    switch (operands[0]) {
    case SpvDecorationRelaxedPrecision: return SPV_IS_RELAXED;
    case SpvDecorationNoContraction: return SPV_IS_NO_CONTRACTION;
    case SpvDecorationNoSignedWrap: return SPV_IS_NO_SIGNED_WRAP;
    case SpvDecorationNoUnsignedWrap: return SPV_IS_NO_UNSIGNED_WRAP;
    case SpvDecorationNonUniform: return SPV_IS_NONUNIFORM;
    case SpvDecorationFPFastMathMode: return SPV_HAS_FAST_MATH_MODE;
    /* Promises and remarks that may be dropped with the variable that they are about. */
    case SpvDecorationAliasedPointer:
    case SpvDecorationRestrictPointer:
    case SpvDecorationRestrict:
    case SpvDecorationNonWritable:
    case SpvDecorationNonReadable:
    case SpvDecorationUserSemantic:
    case SpvDecorationUserTypeGOOGLE: return 0;
    case SpvDecorationVolatile: return SPV_HAS_OTHER_DECORATION | SPV_IS_VOLATILE;
    case SpvDecorationCoherent: return SPV_HAS_OTHER_DECORATION | SPV_IS_COHERENT;
    case SpvDecorationInvariant: return SPV_IS_INVARIANT;
    case SpvDecorationBufferBlock: return SPV_IS_BUFFER_BLOCK;
    case SpvDecorationFuncParamAttr: return SPV_HAS_OTHER_DECORATION | SPV_IS_PASSED_BY_COPY;
    case SpvDecorationSample: return SPV_HAS_OTHER_DECORATION | SPV_IS_PER_SAMPLE;
    case SpvDecorationLinkageAttributes: return SPV_HAS_OTHER_DECORATION | SPV_IS_ESSENTIAL;
    case SpvDecorationBuiltIn:
        return SPV_HAS_OTHER_DECORATION | traits_of_builtin(binary, operands[1]);
    default: return SPV_HAS_OTHER_DECORATION;
    }
}

static void decorate(spv_binary *binary, spv_id *target, const uint32_t *instruction,
                     bool is_for_member)
{
    bool names_member = spv_is_about_a_member(instruction);
    /* Of an unfamiliar decoration, assume the worst. */
    uint32_t traits = spv_examine(binary, instruction) == SPV_FAMILIAR
                          ? traits_of(binary, instruction + (names_member ? 3 : 2))
                          : SPV_HAS_OTHER_DECORATION | SPV_IS_VOLATILE;
    if (is_for_member || names_member)
        traits &= SPV_SPREADING_TRAITS | SPV_IS_PER_SAMPLE;
    target->traits |= traits | SPV_IS_DECORATED;
    binary->traits_seen |= traits;

    if (binary->decorations.count > MOST_LINKS)
        SPV_FAIL(binary, instruction, "the module has more than the limit of %d decorations",
                 MOST_LINKS);
    PH_PUSH(binary->context, binary->decorations,
            (spv_decoration_link){spv_offset(binary, instruction), target->first_decoration});
    target->first_decoration = binary->decorations.count - 1;
}

static void apply_group(spv_binary *binary, const uint32_t *instruction)
{
    bool is_for_members = spv_opcode(instruction) == SpvOpGroupMemberDecorate;
    const spv_id *group = spv_need(binary, instruction[1], instruction);
    if (spv_opcode(spv_definition(binary, group)) != SpvOpDecorationGroup)
        SPV_FAIL(binary, instruction, "id %u is not a decoration group", instruction[1]);
    for (uint32_t word = 2; word < spv_length(instruction); word += is_for_members ? 2 : 1) {
        spv_id *target = spv_need(binary, instruction[word], instruction);
        for (uint32_t at = group->first_decoration; at; at = binary->decorations.items[at].next)
            decorate(binary, target, binary->words + binary->decorations.items[at].offset,
                     is_for_members);
    }
}

/* The trait passes from a block to arrays of it, to pointers to those, and to their variables. */
static void keep_per_sample_variables(spv_binary *binary)
{
    SPV_EACH_GLOBAL (instruction, binary) {
        uint32_t opcode = spv_opcode(instruction);
        uint32_t word = opcode == SpvOpVariable      ? 1
                        : opcode == SpvOpTypeArray   ? 2
                        : opcode == SpvOpTypePointer ? 3
                                                     : 0;
        const spv_id *inner = word ? spv_find(binary, instruction[word]) : NULL;
        spv_id *outer = spv_defined_by(binary, instruction);
        if (!inner || !outer)
            continue;
        outer->traits |= inner->traits & SPV_IS_PER_SAMPLE;
        if (opcode == SpvOpVariable && (outer->traits & SPV_IS_PER_SAMPLE))
            outer->traits |= SPV_IS_ESSENTIAL;
    }
}

void spv_read_decorations(spv_binary *binary)
{
    PH_PUSH(binary->context, binary->decorations, (spv_decoration_link){0});
    SPV_EACH_IN_PREAMBLE (instruction, binary) {
        uint32_t opcode = spv_opcode(instruction);
        if (opcode == SpvOpName || opcode == SpvOpMemberName)
            spv_need(binary, instruction[1], instruction);
        else if (spv_is_about_an_id(instruction))
            decorate(binary, spv_need(binary, instruction[1], instruction), instruction, false);
        else if (opcode == SpvOpGroupDecorate || opcode == SpvOpGroupMemberDecorate)
            apply_group(binary, instruction);
    }
    if (binary->traits_seen & SPV_IS_PER_SAMPLE)
        keep_per_sample_variables(binary);
}
