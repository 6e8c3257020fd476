/* Drops the capabilities, and their extensions, that nothing in a shader needs. Where it is in
 * doubt, a capability stays. */
#include "targets/spirv/edit/edit.h"

enum {
#define TRIMMABLE(name, ...) CAN_##name,
#include "targets/spirv/edit/capabilities.def"
#undef TRIMMABLE
    TRIMMABLE_COUNT
};

static const struct {
    uint32_t capability, implied;
    const char *extension;
} trimmables[] = {
#define TRIMMABLE(name, implied, extension)                                                        \
    {SpvCapability##name, SpvCapability##implied, extension},
#include "targets/spirv/edit/capabilities.def"
#undef TRIMMABLE
};

typedef uint64_t capability_set;
_Static_assert(TRIMMABLE_COUNT <= 64, "a set has a bit for each");
#define NEEDS(name) ((capability_set)1 << CAN_##name)
#define NEEDS_RANGE(first, last) (2 * NEEDS(last) - NEEDS(first))

#define STORAGE_16 NEEDS_RANGE(UniformAndStorageBuffer16BitAccess, StorageInputOutput16)
#define STORAGE_8 NEEDS_RANGE(UniformAndStorageBuffer8BitAccess, StoragePushConstant8)
#define SUBGROUPS NEEDS_RANGE(GroupNonUniformVote, GroupNonUniform)

enum { DIM_1D = 0, DIM_BUFFER = 5, SCOPE_SUBGROUP = 3, CLUSTERED_REDUCE = 3 };

/* Without arithmetic on a narrow type, some storage capability is what allows declaring it. */
static capability_set needs_of_number(const spv_binary *binary, const uint32_t *type)
{
    bool is_int = spv_opcode(type) == SpvOpTypeInt;
    switch (type[2]) {
    case 8: return NEEDS(Int8) | (spv_has_capability(binary, SpvCapabilityInt8) ? 0 : STORAGE_8);
    case 16:
        return (is_int ? NEEDS(Int16) : NEEDS(Float16)) |
               (spv_has_capability(binary, is_int ? SpvCapabilityInt16 : SpvCapabilityFloat16)
                    ? 0
                    : STORAGE_16);
    case 64: return is_int ? NEEDS(Int64) : NEEDS(Float64);
    default: return 0;
    }
}

static capability_set storage_for(uint32_t storage_class)
{
    switch (storage_class) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate: return 0;
    case SpvStorageClassInput:
    case SpvStorageClassOutput: return NEEDS(StorageInputOutput16);
    case SpvStorageClassPushConstant:
        return NEEDS(StoragePushConstant16) | NEEDS(StoragePushConstant8);
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
        return NEEDS(StorageBuffer16BitAccess) | NEEDS(StorageBuffer8BitAccess);
    case SpvStorageClassUniform:
        return NEEDS(UniformAndStorageBuffer16BitAccess) | NEEDS(StorageBuffer16BitAccess) |
               NEEDS(UniformAndStorageBuffer8BitAccess) | NEEDS(StorageBuffer8BitAccess);
    default: return STORAGE_16 | STORAGE_8;
    }
}

static capability_set needs_of_image_type(const uint32_t *type)
{
    enum { DIM = 3, ARRAYED = 5, MULTISAMPLED = 6, SAMPLED = 7 };
    bool may_be_storage = type[SAMPLED] != 1;
    if (type[DIM] == DIM_1D)
        return NEEDS(Sampled1D) | (may_be_storage ? NEEDS(Image1D) : 0);
    if (type[DIM] == DIM_BUFFER)
        return NEEDS(SampledBuffer) | (may_be_storage ? NEEDS(ImageBuffer) : 0);
    return type[ARRAYED] && type[MULTISAMPLED] && may_be_storage ? NEEDS(ImageMSArray) : 0;
}

/* `narrow` has, for each type, the storage capabilities of the narrow numbers in it. */
static capability_set needs_of_type(const spv_binary *binary, capability_set *narrow,
                                    const uint32_t *type)
{
    capability_set *own = &narrow[spv_slot(binary, type[1])];
    switch (spv_opcode(type)) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        *own = type[2] == 8 ? STORAGE_8 : type[2] == 16 ? STORAGE_16 : 0;
        return needs_of_number(binary, type);
    case SpvOpTypePointer: return narrow[spv_slot(binary, type[3])] & storage_for(type[2]);
    case SpvOpTypeUntypedPointerKHR: return (STORAGE_16 | STORAGE_8) & storage_for(type[2]);
    case SpvOpTypeImage: return needs_of_image_type(type);
    case SpvOpTypeRayQueryKHR:
    case SpvOpTypeAccelerationStructureKHR: return NEEDS(RayQueryKHR);
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV: return NEEDS(GroupNonUniform) | STORAGE_16 | STORAGE_8;
    default: break;
    }
    const uint8_t *roles = spv_roles_of(binary, type);
    for (uint32_t word = 2; word < spv_length(type); word++)
        if (roles[word] == SPV_ID)
            *own |= narrow[spv_slot(binary, type[word])];
    return 0;
}

static capability_set needs_of_builtin(uint32_t builtin)
{
    if (builtin >= SpvBuiltInSubgroupSize && builtin <= SpvBuiltInSubgroupLocalInvocationId)
        return NEEDS(GroupNonUniform);
    if (builtin >= SpvBuiltInSubgroupEqMask && builtin <= SpvBuiltInSubgroupLtMask)
        return NEEDS(GroupNonUniformBallot);
    return builtin >= SpvBuiltInBaseVertex && builtin <= SpvBuiltInDrawIndex ? NEEDS(DrawParameters)
                                                                             : 0;
}

static capability_set needs_of_mode(uint32_t mode)
{
    if (mode < SpvExecutionModePixelInterlockOrderedEXT ||
        mode > SpvExecutionModeShadingRateInterlockUnorderedEXT)
        return 0;
    /* Each capability has an ordered mode and an unordered one. */
    return NEEDS(FragmentShaderPixelInterlockEXT)
           << (mode - SpvExecutionModePixelInterlockOrderedEXT) / 2;
}

static capability_set needs_of_group_operation(const uint32_t *instruction)
{
    uint32_t opcode = spv_opcode(instruction);
    if (opcode < SpvOpGroupNonUniformElect || opcode > SpvOpGroupNonUniformQuadSwap)
        return SUBGROUPS;
    if (opcode >= SpvOpGroupNonUniformIAdd && opcode <= SpvOpGroupNonUniformLogicalXor)
        return instruction[4] < CLUSTERED_REDUCE    ? NEEDS(GroupNonUniformArithmetic)
               : instruction[4] == CLUSTERED_REDUCE ? NEEDS(GroupNonUniformClustered)
                                                    : SUBGROUPS;
    return opcode == SpvOpGroupNonUniformElect           ? NEEDS(GroupNonUniform)
           : opcode <= SpvOpGroupNonUniformAllEqual      ? NEEDS(GroupNonUniformVote)
           : opcode <= SpvOpGroupNonUniformBallotFindMSB ? NEEDS(GroupNonUniformBallot)
           : opcode <= SpvOpGroupNonUniformShuffleXor    ? NEEDS(GroupNonUniformShuffle)
           : opcode <= SpvOpGroupNonUniformShuffleDown   ? NEEDS(GroupNonUniformShuffleRelative)
                                                         : NEEDS(GroupNonUniformQuad);
}

static bool lacks_format(const spv_binary *binary, uint32_t image)
{
    enum { FORMAT = 8 };
    const uint32_t *type = spv_definition_of(binary, spv_type_of(binary, image));
    return spv_opcode(type) != SpvOpTypeImage || type[FORMAT] == 0;
}

static capability_set needs_of_image_operation(const spv_binary *binary,
                                               const uint32_t *instruction, const char *name)
{
    uint32_t opcode = spv_opcode(instruction);
    capability_set needs = strstr(name, "Query") ? NEEDS(ImageQuery) : 0;
    needs |= strstr(name, "Sparse") ? NEEDS(SparseResidency) : 0;
    if ((opcode == SpvOpImageRead || opcode == SpvOpImageSparseRead) &&
        lacks_format(binary, instruction[3]))
        needs |= NEEDS(StorageImageReadWithoutFormat);
    if (opcode == SpvOpImageWrite && lacks_format(binary, instruction[1]))
        needs |= NEEDS(StorageImageWriteWithoutFormat);

    uint32_t word = spv_image_mask_word(binary, instruction);
    uint32_t mask = word ? instruction[word] : 0;
    if (mask & (SpvImageOperandsOffset | SpvImageOperandsConstOffsets | SpvImageOperandsOffsets))
        needs |= NEEDS(ImageGatherExtended);
    return needs | (mask & SpvImageOperandsMinLod ? NEEDS(MinLod) : 0);
}

static bool starts_with(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static capability_set needs_of_family(const spv_binary *binary, capability_set *narrow,
                                      const uint32_t *instruction)
{
    const char *name = spv_opcode_name(spv_opcode(instruction));
    if (starts_with(name, "Type") && spv_defined_by(binary, instruction))
        return needs_of_type(binary, narrow, instruction);
    if (starts_with(name, "Image"))
        return needs_of_image_operation(binary, instruction, name);
    if (starts_with(name, "Group") || starts_with(name, "Subgroup"))
        return needs_of_group_operation(instruction);
    if (starts_with(name, "Atomic"))
        return NEEDS(Int64Atomics) | NEEDS(GroupNonUniform);
    return 0;
}

static capability_set needs_of_scope(const spv_binary *binary, uint32_t id)
{
    uint32_t scope = 0;
    return spv_literal_of(binary, id, &scope) && scope != SCOPE_SUBGROUP ? 0
                                                                         : NEEDS(GroupNonUniform);
}

static capability_set needs_of(const spv_binary *binary, capability_set *narrow,
                               const uint32_t *instruction)
{
    uint32_t opcode = spv_opcode(instruction);
    if (opcode >= SpvOpDPdxFine && opcode <= SpvOpFwidthCoarse)
        return NEEDS(DerivativeControl);
    switch (opcode) {
    case SpvOpDecorate:
        return instruction[2] == SpvDecorationBuiltIn ? needs_of_builtin(instruction[3]) : 0;
    case SpvOpMemberDecorate:
        return instruction[3] == SpvDecorationBuiltIn ? needs_of_builtin(instruction[4]) : 0;
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate: return 0;
    case SpvOpExecutionMode: return needs_of_mode(instruction[2]);
    case SpvOpControlBarrier:
        return needs_of_scope(binary, instruction[1]) | needs_of_scope(binary, instruction[2]);
    case SpvOpMemoryBarrier: return needs_of_scope(binary, instruction[1]);
    case SpvOpReadClockKHR: return NEEDS(ShaderClockKHR);
    case SpvOpDemoteToHelperInvocation:
    case SpvOpIsHelperInvocationEXT: return NEEDS(DemoteToHelperInvocation);
    case SpvOpExtInst:
        if (spv_set_of(binary, instruction) == SPV_SET_AMD)
            return NEEDS(InterpolationFunction) | SUBGROUPS;
        return spv_interpolates(binary, instruction) ? NEEDS(InterpolationFunction) : 0;
    default: return needs_of_family(binary, narrow, instruction);
    }
}

/* An empty set if the capability is not one to trim. */
static capability_set set_of(uint32_t capability)
{
    for (unsigned i = 0; i < TRIMMABLE_COUNT; i++)
        if (trimmables[i].capability == capability)
            return (capability_set)1 << i;
    return 0;
}

static capability_set find_needs(spv_editor *e)
{
    capability_set *narrow = SPV_NEW_TABLE(e, capability_set);
    capability_set needs = 0;
    SPV_EACH_IN_MODULE (instruction, e->binary) {
        needs |= needs_of(e->binary, narrow, instruction);
        /* These build on ray queries without implying them. */
        if (spv_opcode(instruction) == SpvOpCapability &&
            (instruction[1] == SpvCapabilityRayTraversalPrimitiveCullingKHR ||
             instruction[1] == SpvCapabilityRayQueryProvisionalKHR ||
             instruction[1] == SpvCapabilityRayQueryPositionFetchKHR))
            needs |= NEEDS(RayQueryKHR);
    }
    return needs & NEEDS(Int64) ? needs : needs & ~NEEDS(Int64Atomics);
}

static bool is_unused_extension(const uint32_t *instruction, capability_set dropped,
                                capability_set kept)
{
    capability_set members = 0;
    for (unsigned i = 0; i < TRIMMABLE_COUNT; i++)
        if (trimmables[i].extension && spv_string_is(instruction, 1, trimmables[i].extension))
            members |= (capability_set)1 << i;
    return (members & dropped) && !(members & kept);
}

/* What a dropped capability implied takes its place, if that is needed. */
static void replace_with_implied(spv_editor *e, capability_set dropped, capability_set *kept,
                                 capability_set needs)
{
    bool has_shader = spv_has_capability(e->binary, SpvCapabilityShader);
    for (unsigned i = 0; i < TRIMMABLE_COUNT; i++) {
        uint32_t implied = trimmables[i].implied;
        if (!(dropped >> i & 1) ||
            (implied == SpvCapabilityShader ? has_shader : !(set_of(implied) & needs & ~*kept)))
            continue;
        SPV_ADD(e, SpvOpCapability, implied);
        has_shader |= implied == SpvCapabilityShader;
        *kept |= set_of(implied);
    }
}

void spv_trim_capabilities(spv_editor *e)
{
    const spv_binary *binary = e->binary;
    if (spv_has_capability(binary, SpvCapabilityLinkage) ||
        spv_has_capability(binary, SpvCapabilityKernel))
        return;
    if (binary->has_unfamiliar) {
        ph_remark(e->context, PH_NO_POSITION,
                  "capabilities are not trimmed: something unfamiliar may need them");
        return;
    }
    capability_set declared = 0;
    for (uint32_t i = 0; i < binary->capabilities.count; i++)
        declared |= set_of(binary->capabilities.items[i]);
    capability_set needs = declared ? find_needs(e) : 0;
    capability_set dropped = declared & ~needs;
    capability_set kept = declared & needs;
    if (!dropped)
        return;

    replace_with_implied(e, dropped, &kept, needs);
    SPV_EACH_IN_MODULE (instruction, binary) {
        uint32_t opcode = spv_opcode(instruction);
        if (!(opcode == SpvOpCapability && (set_of(instruction[1]) & dropped)) &&
            !(opcode == SpvOpExtension && is_unused_extension(instruction, dropped, kept)))
            spv_keep(e, instruction);
    }
}
