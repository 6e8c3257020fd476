/* Which float rewrites an instruction allows: its own decorations decide, and else the execution
 * modes of every entry point that reaches it. */
#include "targets/spirv/lift/lift.h"

static void withdraw(spv_float_modes *modes, uint32_t width, ph_flags permissions)
{
    if (width == 16 || width == 32 || width == 64)
        modes->by_width[width / 32] &= ~permissions;
}

static void withdraw_everywhere(spv_float_modes *modes, ph_flags permissions)
{
    for (uint32_t width = 16; width <= 64; width *= 2)
        withdraw(modes, width, permissions);
}

typedef struct {
    spv_float_modes modes;
    /* What FPFastMathDefault grants, if there is any. */
    spv_float_modes granted;
    bool has_default;
} entry_modes;

static void grant_default(const spv_binary *binary, const uint32_t *instruction, entry_modes *entry)
{
    const ph_type *type = spv_type_named(binary, instruction[3], instruction);
    uint32_t mode = 0;
    entry->has_default = true;
    if (type->kind == PH_TYPE_FLOAT && spv_literal_of(binary, instruction[4], &mode))
        entry->granted.by_width[type->width / 32] = spv_permissions_from_mode(mode);
}

static void apply_mode(const spv_binary *binary, const uint32_t *instruction, entry_modes *entry)
{
    spv_float_modes *modes = &entry->modes;
    if (spv_examine(binary, instruction) != SPV_FAMILIAR) {
        withdraw_everywhere(modes, PH_PERMISSIONS);
        return;
    }
    switch (instruction[2]) {
    case SpvExecutionModeSignedZeroInfNanPreserve:
        withdraw(modes, instruction[3], PH_NNAN | PH_NINF | PH_NSZ);
        break;
    case SpvExecutionModeDenormFlushToZero: withdraw(modes, instruction[3], PH_NOFLUSH); break;
    case SpvExecutionModeRoundingModeRTZ: withdraw(modes, instruction[3], PH_NEAREST); break;
    case SpvExecutionModeRoundingModeRTPINTEL:
    case SpvExecutionModeRoundingModeRTNINTEL:
    case SpvExecutionModeFloatingPointModeALTINTEL:
        withdraw(modes, instruction[3], PH_PERMISSIONS);
        break;
    case SpvExecutionModeContractionOff:
        withdraw_everywhere(modes, PH_CONTRACT | PH_REASSOC | PH_TRANSFORM);
        break;
    case SpvExecutionModeFPFastMathDefault: grant_default(binary, instruction, entry); break;
    default: break;
    }
}

/* Returns whether that tells anything new. */
static bool reach(spv_function_facts *facts, spv_float_modes modes)
{
    bool is_news = !facts->is_reached;
    for (size_t i = 0; i < PH_COUNT_OF(modes.by_width); i++) {
        ph_flags *known = &facts->float_modes.by_width[i];
        ph_flags both = facts->is_reached ? *known & modes.by_width[i] : modes.by_width[i];
        is_news |= both != *known;
        *known = both;
    }
    facts->is_reached = true;
    return is_news;
}

static void spread_to_callees(spv_program *program, ph_words *pending)
{
    const spv_binary *binary = program->binary;
    while (pending->count) {
        uint32_t caller = PH_POP(*pending);
        const spv_function_span *span = &binary->functions.items[caller];
        SPV_EACH_INSTRUCTION (instruction, binary, span->start, span->end) {
            const spv_id *callee = spv_opcode(instruction) == SpvOpFunctionCall
                                       ? spv_find(binary, instruction[3])
                                       : NULL;
            if (callee && callee->kind == SPV_FUNCTION &&
                reach(&program->facts[callee->function->index], program->facts[caller].float_modes))
                PH_PUSH(binary->context, *pending, callee->function->index);
        }
    }
}

static entry_modes *read_execution_modes(spv_program *program, spv_float_modes usual)
{
    const spv_binary *binary = program->binary;
    entry_modes *entries =
        PH_RAW_ARRAY(&program->module->scratch, entry_modes, binary->functions.count);
    for (uint32_t i = 0; i < binary->functions.count; i++)
        entries[i] = (entry_modes){.modes = usual};
    SPV_EACH_IN_PREAMBLE (instruction, binary) {
        uint32_t opcode = spv_opcode(instruction);
        if (opcode != SpvOpExecutionMode && opcode != SpvOpExecutionModeId)
            continue;
        const spv_id *id = spv_need(binary, instruction[1], instruction);
        if (id->kind != SPV_FUNCTION)
            SPV_FAIL(binary, instruction, "id %u is not an entry point", instruction[1]);
        apply_mode(binary, instruction, &entries[id->function->index]);
    }
    for (uint32_t i = 0; i < binary->functions.count; i++)
        for (uint32_t width = 16; entries[i].has_default && width <= 64; width *= 2)
            withdraw(&entries[i].modes, width,
                     SPV_FAST_MATH & ~entries[i].granted.by_width[width / 32]);
    return entries;
}

void spv_find_float_modes(spv_program *program)
{
    ph_module *module = program->module;
    /* A shader allows everything unless it says otherwise, and a kernel nothing. */
    ph_flags allowed = module->structured ? PH_PERMISSIONS : PH_EXACT_PERMISSIONS;
    spv_float_modes usual = {{allowed, allowed, allowed}};
    ph_arena_mark mark = ph_arena_save(&module->scratch);
    const entry_modes *entries = read_execution_modes(program, usual);

    /* A function that is linked to, or is called in some unusual way, may run under any of them. */
    spv_function_facts strictest = {.float_modes = usual, .is_reached = true};
    for (uint32_t i = 0; i < module->functions.count; i++)
        reach(&strictest, entries[i].modes);

    ph_words pending = {0};
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const ph_function *function = module->functions.items[i];
        if (function->is_exported) {
            reach(&program->facts[i],
                  function->is_entry_point ? entries[i].modes : strictest.float_modes);
            PH_PUSH(module->context, pending, i);
        }
    }
    if (memcmp(&strictest.float_modes, &usual, sizeof usual) != 0)
        spread_to_callees(program, &pending);
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (!program->facts[i].is_reached)
            program->facts[i].float_modes = strictest.float_modes;
    PH_RELEASE(module->context, pending);
    ph_arena_restore(&module->scratch, mark);
}

ph_flags spv_flags_of(const spv_binary *binary, const spv_id *id, ph_flags permissions)
{
    uint32_t traits = id->traits;
    ph_flags flags = permissions;
    if (!traits)
        return flags;
    if (traits & SPV_IS_NO_CONTRACTION)
        flags = (flags & ~(ph_flags)(PH_ARCP | PH_CONTRACT | PH_REASSOC | PH_TRANSFORM)) |
                SPV_NO_CONTRACTION;
    const uint32_t *mode = traits & SPV_HAS_FAST_MATH_MODE
                               ? spv_find_decoration(binary, id, SpvDecorationFPFastMathMode)
                               : NULL;
    if (mode)
        flags =
            (flags & PH_EXACT_PERMISSIONS) | spv_permissions_from_mode(mode[3]) | SPV_EXPLICIT_MODE;

    flags |= traits & SPV_IS_RELAXED ? PH_RELAXED : 0;
    flags |= traits & SPV_IS_NO_SIGNED_WRAP ? PH_NO_SIGNED_WRAP : 0;
    flags |= traits & SPV_IS_NO_UNSIGNED_WRAP ? PH_NO_UNSIGNED_WRAP : 0;
    flags |= traits & SPV_IS_NONUNIFORM ? PH_NONUNIFORM : 0;
    flags |= traits & SPV_HAS_OTHER_DECORATION ? PH_SEALED : 0;
    flags |= traits & SPV_IS_PINNED ? PH_PINNED | PH_SEALED : 0;
    return flags;
}
