/* A function's blocks, phis and terminators. */
#include "ir/analysis.h"
#include "ir/cfg_edit.h"
#include "ir/constant.h"
#include "ir/typing.h"
#include "ir/verify.h"
#include "targets/spirv/lift/lift.h"

typedef struct {
    spv_lifter lifter;
    ph_values phis;
    ph_blocks targets;
    /* Why the function must be written as it was read, or null. */
    ph_problem obstacle;
} body_lifter;

static ph_block *block_named(spv_lifter *l, uint32_t label)
{
    spv_id *id = spv_need(l->binary, label, l->instruction);
    const uint32_t *definition = spv_definition(l->binary, id);
    if (id->offset < l->span->start || id->offset >= l->span->end ||
        spv_opcode(definition) != SpvOpLabel)
        SPV_FAIL(l->binary, l->instruction, "id %u is not a block of this function", label);
    if (id->kind != SPV_BLOCK) {
        id->kind = SPV_BLOCK;
        id->block = ph_new_block(l->function);
        id->block->origin = spv_position(l->binary, definition);
    }
    return id->block;
}

static void check_types(const spv_lifter *l, const ph_value *value)
{
    if (!ph_is_well_typed(value))
        SPV_FAIL(l->binary, l->instruction, "an operand of Op%s has the wrong type",
                 spv_opcode_name(spv_opcode(l->instruction)));
}

static void lift_merge(spv_lifter *l)
{
    const uint32_t *instruction = l->instruction;
    ph_header *header = &l->block->header;
    header->origin = spv_position(l->binary, instruction);
    header->merge = block_named(l, instruction[1]);
    if (spv_opcode(instruction) == SpvOpLoopMerge) {
        uint32_t control = instruction[3] & (SpvLoopControlUnroll | SpvLoopControlDontUnroll);
        header->kind = PH_LOOP;
        header->continue_target = block_named(l, instruction[2]);
        header->hint = control == SpvLoopControlUnroll ? PH_HINT_UNROLL : PH_HINT_NONE;
        return;
    }
    header->kind = PH_SELECTION;
    header->continue_target = NULL;
    header->hint = instruction[2] & SpvSelectionDontFlatten ? PH_HINT_DONT_FLATTEN
                   : instruction[2] & SpvSelectionFlatten   ? PH_HINT_FLATTEN
                   : instruction[2]                         ? PH_HINT_OTHER
                                                            : PH_HINT_NONE;
}

/* A kernel's branches need not keep to its constructs, so the passes could not rely on them. There
 * a merge instruction only carries hints, unless the module is a shader as well. */
static void pass_over_merge(body_lifter *b)
{
    const spv_lifter *l = &b->lifter;
    uint32_t hints = l->instruction[spv_opcode(l->instruction) == SpvOpLoopMerge ? 3 : 2];
    if (hints || spv_has_capability(l->binary, SpvCapabilityShader))
        b->obstacle = (ph_problem){"it is in a kernel, and has a merge instruction that must stay",
                                   spv_position(l->binary, l->instruction)};
}

static void lift_switch(body_lifter *b)
{
    spv_lifter *l = &b->lifter;
    const uint32_t *instruction = l->instruction;
    ph_context *context = l->module->context;
    ph_value *selector = spv_operand(l, instruction[1]);
    if (selector->type->kind == PH_TYPE_OPAQUE) {
        b->obstacle = (ph_problem){"it switches on an unusual type", l->block->origin};
        return;
    }
    uint32_t step = selector->type->width == 64 ? 3 : 2;
    if (selector->type->kind != PH_TYPE_INT || (spv_length(instruction) - 3) % step)
        SPV_FAIL(l->binary, instruction, "OpSwitch's cases do not fit its selector");

    l->operands.count = 0;
    PH_PUSH(context, l->operands, selector);
    PH_PUSH(context, b->targets, block_named(l, instruction[2]));
    for (uint32_t word = 3; word < spv_length(instruction); word += step) {
        uint64_t high = step == 3 ? (uint64_t)instruction[word + 1] << 32 : 0;
        PH_PUSH(context, l->operands,
                ph_splat(l->module, selector->type, high | instruction[word]));
        PH_PUSH(context, b->targets, block_named(l, instruction[word + step - 1]));
    }
    check_types(
        l, spv_append(l, PH_OP_SWITCH, l->module->void_type, l->operands.items, l->operands.count));
    if (l->block->header.kind == PH_SELECTION)
        l->block->header.kind = PH_SWITCH;
}

/* Returns whether the instruction was one. */
static bool lift_terminator(body_lifter *b)
{
    spv_lifter *l = &b->lifter;
    const uint32_t *instruction = l->instruction;
    ph_context *context = l->module->context;
    const ph_type *none = l->module->void_type;
    b->targets.count = 0;
    switch (spv_opcode(instruction)) {
    case SpvOpBranch:
        spv_append(l, PH_OP_JUMP, none, NULL, 0);
        PH_PUSH(context, b->targets, block_named(l, instruction[1]));
        break;
    case SpvOpBranchConditional:
        check_types(l, spv_append(l, PH_OP_BRANCH, none,
                                  (ph_value *[]){spv_operand(l, instruction[1])}, 1));
        l->block->last->detail = spv_length(instruction) == 6 ? instruction + 4 : NULL;
        PH_PUSH(context, b->targets, block_named(l, instruction[2]));
        PH_PUSH(context, b->targets, block_named(l, instruction[3]));
        break;
    case SpvOpSwitch: lift_switch(b); break;
    case SpvOpReturn: spv_append(l, PH_OP_RETURN, none, NULL, 0); break;
    case SpvOpReturnValue:
        spv_append(l, PH_OP_RETURN, none, (ph_value *[]){spv_operand(l, instruction[1])}, 1);
        break;
    case SpvOpUnreachable: spv_append(l, PH_OP_UNREACHABLE, none, NULL, 0); break;
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpIgnoreIntersectionKHR:
    case SpvOpTerminateRayKHR:
    case SpvOpEmitMeshTasksEXT:
    case SpvOpAbortKHR: spv_lift_opaque(l, PH_OP_EXIT); break;
    default: return false;
    }
    ph_set_successors(l->function, l->block, b->targets.items, b->targets.count);
    l->block = NULL;
    spv_end_debug_ranges(l);
    return true;
}

static void lift_phi(body_lifter *b)
{
    spv_lifter *l = &b->lifter;
    const ph_type *type = spv_type_named(l->binary, l->instruction[1], l->instruction);
    ph_value *phi = spv_append(l, PH_OP_PHI, type, NULL, (spv_length(l->instruction) - 3) / 2);
    spv_define_result(l, phi);
    PH_PUSH(l->module->context, b->phis, phi);
}

static void finish_phi(spv_lifter *l, ph_value *phi)
{
    l->instruction = spv_at_position(l->binary, phi->origin);
    for (uint32_t i = 0; i < phi->count; i++) {
        phi->operands[i] = spv_operand(l, l->instruction[3 + 2 * i]);
        phi->operands[phi->count + i] = block_named(l, l->instruction[4 + 2 * i])->last;
    }
    check_types(l, phi);
}

/* A block may only lack a terminator if it ends with something unfamiliar, which could be one. */
static void end_open_block(body_lifter *b, const uint32_t *previous)
{
    const spv_lifter *l = &b->lifter;
    if (spv_opcode_name(spv_opcode(previous)))
        SPV_FAIL(l->binary, l->instruction, "the block before this has no terminator");
    b->obstacle = (ph_problem){"a block ends with an unfamiliar instruction",
                               spv_position(l->binary, previous)};
}

static void lift_step(body_lifter *b, const uint32_t *previous)
{
    spv_lifter *l = &b->lifter;
    uint32_t opcode = spv_opcode(l->instruction);
    if (spv_lift_debug(l) || opcode == SpvOpNop)
        return;
    if (opcode == SpvOpLabel || opcode == SpvOpFunctionEnd) {
        if (l->block)
            end_open_block(b, previous);
        l->block = opcode == SpvOpLabel ? block_named(l, l->instruction[1]) : NULL;
        if (!l->function->entry)
            l->function->entry = l->block;
    } else if (!l->block) {
        if (!spv_opcode_name(opcode))
            b->obstacle = (ph_problem){"an unfamiliar instruction is outside its blocks",
                                       spv_position(l->binary, l->instruction)};
        else if (l->function->entry ||
                 (opcode != SpvOpFunction && opcode != SpvOpFunctionParameter))
            SPV_FAIL(l->binary, l->instruction, "Op%s is outside any block",
                     spv_opcode_name(opcode));
    } else if (opcode == SpvOpUntypedVariableKHR ||
               opcode == SpvOpCompositeConstructContinuedINTEL || opcode == SpvOpLoopControlINTEL) {
        b->obstacle = (ph_problem){"it has an instruction that must keep its neighbours",
                                   spv_position(l->binary, l->instruction)};
    } else if (opcode == SpvOpLoopMerge || opcode == SpvOpSelectionMerge) {
        if (l->module->structured)
            lift_merge(l);
        else
            pass_over_merge(b);
    } else if (opcode == SpvOpPhi) {
        lift_phi(b);
    } else if (!lift_terminator(b)) {
        spv_lift_instruction(l);
    }
}

/* Variables belong before the code. One that is not would be stranded when the block is split. */
static void raise_late_variables(ph_block *entry)
{
    ph_value *code = NULL;
    PH_EACH_VALUE_SAFE (value, entry) {
        if (value->op == PH_OP_VARIABLE && code) {
            ph_unlink(value);
            ph_insert_before(code, value);
        } else if (value->op != PH_OP_VARIABLE && !code &&
                   !ph_op_is(value->op, PH_TRAIT_ANNOTATION)) {
            code = value;
        }
    }
}

/* Under maximal reconvergence that is allowed only while the loop is there. Needs PH_CFG. */
static ph_problem find_meeting_at_loop(const ph_function *function)
{
    PH_EACH_BLOCK (block, function)
        if (block->header.kind == PH_LOOP && !ph_is_exit_target(block) &&
            ph_predecessor_index(block, block) > 1)
            return (ph_problem){"paths meet at a loop's header, under maximal reconvergence",
                                block->origin};
    return (ph_problem){0};
}

static void check_and_normalize(body_lifter *b)
{
    spv_lifter *l = &b->lifter;
    for (uint32_t i = 0; i < b->phis.count; i++)
        finish_phi(l, b->phis.items[i]);
    ph_problem problem = ph_verify_values(l->function, false);
    if (problem.message)
        ph_fail(l->module->context,
                problem.position == PH_NO_POSITION ? l->function->origin : problem.position, "%s",
                problem.message);
    raise_late_variables(l->function->entry);
    spv_normalize_control_flow(l->function);
    b->obstacle = ph_verify_structure(l->function);
    if (!b->obstacle.message && l->binary->reconverges_maximally)
        b->obstacle = find_meeting_at_loop(l->function);
}

void spv_lift_body(spv_program *program, ph_function *function)
{
    spv_binary *binary = program->binary;
    const spv_function_span *span = &binary->functions.items[function->index];
    body_lifter b = {.lifter = {.program = program,
                                .binary = binary,
                                .module = program->module,
                                .function = function,
                                .span = span}};
    spv_lifter *l = &b.lifter;
    const uint32_t *previous = binary->words + span->start;
    for (l->instruction = binary->words + span->start;
         l->instruction < binary->words + span->end && !b.obstacle.message;
         previous = l->instruction, l->instruction += spv_length(l->instruction))
        lift_step(&b, previous);
    if (function->entry && !b.obstacle.message)
        check_and_normalize(&b);
    if (program->facts[function->index].is_named_inside)
        b.obstacle =
            (ph_problem){"something outside it names its blocks or values", PH_NO_POSITION};

    if (b.obstacle.message) {
        ph_position position = b.obstacle.position;
        ph_remark(binary->context, position == PH_NO_POSITION ? function->origin : position,
                  "function %u is left as it is: %s", binary->words[span->start + 2],
                  b.obstacle.message);
        function->entry = NULL;
        function->blocks.count = 0;
    }
    if (!function->entry)
        spv_pin_mentions(program, span->start, span->end);
    PH_RELEASE(binary->context, l->operands);
    PH_RELEASE(binary->context, l->pattern);
    PH_RELEASE(binary->context, b.phis);
    PH_RELEASE(binary->context, b.targets);
}
