#include "targets/spirv/lift/lift.h"

/* SPIR-V's universal limit. */
enum { DEEPEST_NESTING = 1023 };

static void describe_target(const spv_binary *binary, ph_module *module)
{
    bool is_kernel = spv_has_capability(binary, SpvCapabilityKernel);
    module->structured = module->loops_terminate = !is_kernel;
    module->deepest_nesting = DEEPEST_NESTING;
    module->can_choose_aggregates = binary->version >= SPV_VERSION_1_4;
    module->local_space = SpvStorageClassFunction;
    module->private_space = SpvStorageClassPrivate;
    module->uniform_space = SpvStorageClassUniform;
    for (unsigned op = 0; op < PH_OP_COUNT; op++)
        module->unavailable[op] = op == PH_OP_FLOOR_DIV ||
                                  (op >= PH_OP_UADD_SAT && op <= PH_OP_SSUB_SAT) ||
                                  (is_kernel && spv_glsl_number_for(op));
    /* These need a capability, or are for 32 bits only. */
    static const uint8_t restricted[] = {
        PH_OP_FUSED_FMA,    PH_OP_QUANTIZE_HALF,      PH_OP_BIT_COUNT,      PH_OP_BIT_REVERSE,
        PH_OP_FIELD_INSERT, PH_OP_FIELD_UEXTRACT,     PH_OP_FIELD_SEXTRACT, PH_OP_LOWEST_BIT,
        PH_OP_HIGHEST_BIT,  PH_OP_HIGHEST_NONSIGN_BIT};
    for (size_t i = 0; i < PH_COUNT_OF(restricted); i++)
        module->unavailable[restricted[i]] = true;
}

static void lift_globals(spv_program *program)
{
    spv_binary *binary = program->binary;
    SPV_EACH_GLOBAL (instruction, binary) {
        const spv_id *id = spv_defined_by(binary, instruction);
        if ((id && !id->has_type) || spv_opcode(instruction) == SpvOpTypeForwardPointer)
            spv_lift_type(program, instruction);
        else if (id)
            spv_lift_global_value(program, instruction);
    }
}

static void declare_parameters(spv_binary *binary, ph_function *function,
                               const spv_function_span *span)
{
    ph_values parameters = {0};
    SPV_EACH_INSTRUCTION (instruction, binary, span->start, span->end) {
        if (spv_opcode(instruction) == SpvOpLabel)
            break;
        if (spv_opcode(instruction) != SpvOpFunctionParameter)
            continue;
        spv_id *id = spv_need(binary, instruction[2], instruction);
        const ph_type *type = spv_type_named(binary, instruction[1], instruction);
        id->kind = SPV_VALUE;
        id->value = ph_new_value(function, PH_OP_PARAMETER, type, NULL, 0);
        id->value->origin = spv_position(binary, instruction);
        id->value->flags = spv_flags_of(binary, id, 0);
        function->has_pins |= (id->traits & SPV_IS_PINNED) != 0;
        /* The argument would not bring these along. */
        function->dont_inline |=
            (id->traits & (SPV_IS_VOLATILE | SPV_IS_COHERENT | SPV_IS_PASSED_BY_COPY)) != 0;
        PH_PUSH(binary->context, parameters, id->value);
    }
    function->parameter_count = parameters.count;
    function->parameters =
        PH_COPY_ARRAY(&function->arena, ph_value *, parameters.items, parameters.count);
    PH_RELEASE(binary->context, parameters);
}

static void declare_function(spv_program *program, const spv_function_span *span)
{
    spv_binary *binary = program->binary;
    const uint32_t *instruction = binary->words + span->start;
    ph_function *function =
        ph_new_function(program->module, spv_type_named(binary, instruction[1], instruction));
    spv_type_named(binary, instruction[4], instruction);
    spv_id *id = spv_need(binary, instruction[2], instruction);
    id->kind = SPV_FUNCTION;
    id->function = function;
    function->origin = spv_position(binary, instruction);
    function->dont_inline = instruction[3] & SpvFunctionDontInline;
    function->is_exported = id->traits & (SPV_IS_ESSENTIAL | SPV_IS_PINNED);
    declare_parameters(binary, function, span);
}

static void pin(spv_id *id)
{
    if (id->kind == SPV_FUNCTION)
        id->function->is_exported = true;
    else if (id->kind == SPV_VALUE && id->value->op == PH_OP_VARIABLE)
        id->value->flags |= PH_PINNED | PH_SEALED;
}

/* Only what stands after a function, and is not semantic, may name its values. Any pass could make
 * those unreachable, so that function is then kept as it is. */
static void check_scope(spv_program *program, const uint32_t *user, uint32_t word, const spv_id *id)
{
    const spv_binary *binary = program->binary;
    const spv_function_span *owner = spv_function_around(binary, id->offset);
    const spv_function_span *home = spv_function_around(binary, spv_offset(binary, user));
    if (!owner || owner == home)
        return;
    if (home || spv_offset(binary, user) < owner->start)
        SPV_FAIL(binary, user, "id %u is used outside the function that defines it", user[word]);
    size_t index = (size_t)(owner - binary->functions.items);
    program->facts[index].is_named_inside = true;
    program->module->functions.items[index]->is_exported = true;
}

void spv_pin_mentions(spv_program *program, uint32_t start, uint32_t end)
{
    spv_binary *binary = program->binary;
    SPV_EACH_INSTRUCTION (instruction, binary, start, end) {
        if (spv_opcode(instruction) == SpvOpConstant && start < binary->globals_end)
            continue;
        spv_examine(binary, instruction);
        uint32_t weak = spv_weak_operand(binary, instruction);
        bool is_debug = spv_is_debug_set(spv_set_of(binary, instruction));
        for (uint32_t word = 1; word < spv_length(instruction); word++) {
            spv_role role = binary->roles[word];
            spv_id *id = NULL;
            if (role == SPV_ID || role == SPV_RESULT_TYPE)
                id = spv_need(binary, instruction[word], instruction);
            else if (role == SPV_MAYBE_ID && !is_debug)
                id = spv_find(binary, instruction[word]);
            if (id && word != weak && spv_is_global(binary, id))
                pin(id);
            else if (id && role != SPV_MAYBE_ID && !spv_is_global(binary, id))
                check_scope(program, instruction, word, id);
        }
    }
}

static void find_entry_points(spv_program *program)
{
    spv_binary *binary = program->binary;
    bool any = false;
    SPV_EACH_IN_PREAMBLE (instruction, binary) {
        uint32_t opcode = spv_opcode(instruction);
        uint32_t offset = spv_offset(binary, instruction);
        if (opcode == SpvOpEntryPoint) {
            const spv_id *id = spv_need(binary, instruction[2], instruction);
            if (id->kind != SPV_FUNCTION)
                SPV_FAIL(binary, instruction, "entry point %u is not a function", instruction[2]);
            any = id->function->is_entry_point = id->function->is_exported = true;
            for (uint32_t word = spv_skip_string(instruction, 3); word < spv_length(instruction);
                 word++)
                spv_need(binary, instruction[word], instruction);
        } else if (opcode == SpvOpExecutionMode || opcode == SpvOpExecutionModeId ||
                   opcode == SpvOpConditionalEntryPointINTEL) {
            spv_pin_mentions(program, offset, offset + 1);
            any |= opcode == SpvOpConditionalEntryPointINTEL;
        }
    }
    if (!any && !spv_has_capability(binary, SpvCapabilityLinkage) &&
        !spv_has_capability(binary, SpvCapabilityGraphARM))
        SPV_FAIL(binary, binary->words + binary->globals_start,
                 "the module has no entry point, and no Linkage capability");
}

spv_program *spv_lift(spv_binary *binary)
{
    ph_module *module = ph_new_module(binary->context);
    spv_program *program = PH_NEW(&module->arena, spv_program);
    program->binary = binary;
    program->module = module;
    program->facts = PH_NEW_ARRAY(&module->arena, spv_function_facts, binary->functions.count);
    PH_PUSH(binary->context, program->lines, (spv_line){0});

    /* Few globals are shorter than this, and most are constants. */
    uint32_t constants = (binary->globals_end - binary->globals_start) / 4;
    ph_table_reserve(module->context, &module->constants, constants);

    describe_target(binary, module);
    lift_globals(program);
    for (uint32_t i = 0; i < binary->functions.count; i++)
        declare_function(program, &binary->functions.items[i]);
    find_entry_points(program);
    spv_find_float_modes(program);

    spv_pin_mentions(program, binary->globals_start, binary->globals_end);
    spv_pin_mentions(program, binary->trailer, binary->word_count);
    for (uint32_t i = 0; i < binary->functions.count; i++)
        spv_pin_mentions(program, binary->functions.items[i].lead_in,
                         binary->functions.items[i].start);
    for (uint32_t i = 0; i < binary->functions.count; i++)
        spv_lift_body(program, module->functions.items[i]);
    return program;
}
