#include "targets/spirv/legalize/legalize.h"

#include "ir/analysis.h"
#include "ir/memory.h"

/* Each round takes resources out of one more level of structs, or of pointers to pointers. */
enum { MOST_ROUNDS = 12 };

/* These assume nothing about memory other than a function's own variables. */
static const ph_pass_id plumbing[] = {
    PH_PASS_INLINE,           PH_PASS_DEAD_FUNCTIONS, PH_PASS_PRIVATE_TO_LOCAL, PH_PASS_SSA,
    PH_PASS_SPLIT_AGGREGATES, PH_PASS_SIMPLIFY,       PH_PASS_CONSTANT_FOLDING, PH_PASS_DEAD_CODE,
    PH_PASS_COPY_PROPAGATION, PH_PASS_COMBINE_LANES,  PH_PASS_DEAD_BRANCHES,
};

static const ph_pass_id finishing[] = {
    PH_PASS_COMBINE_ACCESSES, PH_PASS_VALUE_NUMBERING, PH_PASS_REDUNDANT_LOADS,
    PH_PASS_DEAD_STORES,      PH_PASS_MERGE_BLOCKS,    PH_PASS_SCCP,
    PH_PASS_UNROLL,           PH_PASS_FORWARD_ARRAYS,  PH_PASS_DEAD_GLOBALS,
};

static ph_selection with_passes(ph_selection selection, const ph_pass_id *passes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        selection.passes[passes[i]] = true;
    return selection;
}

static ph_selection without_passes(ph_module *module, const ph_selection *chosen)
{
    ph_selection selection = {.rule_set = chosen->rule_set, .rules = chosen->rules};
    /* It takes rules to see through a select on a constant. */
    if (!chosen->passes[PH_PASS_SIMPLIFY]) {
        bool *rules = PH_RAW_ARRAY(&module->arena, bool, chosen->rule_set->rule_count);
        selection.rules = memset(rules, true, chosen->rule_set->rule_count);
    }
    return selection;
}

static bool may_be_variable_pointer(const spv_binary *binary, uint32_t storage_class)
{
    if (spv_has_capability(binary, SpvCapabilityVariablePointers))
        return storage_class == SpvStorageClassStorageBuffer ||
               storage_class == SpvStorageClassWorkgroup;
    return storage_class == SpvStorageClassStorageBuffer &&
           spv_has_capability(binary, SpvCapabilityVariablePointersStorageBuffer);
}

static bool is_resource(const spv_legalizer *l, const uint32_t *definition, const ph_type *type)
{
    switch (spv_opcode(definition)) {
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
    case SpvOpTypeAccelerationStructureKHR: return true;
    case SpvOpTypePointer:
        return type->unmergeable && !may_be_variable_pointer(l->program->binary, type->space);
    default: break;
    }
    for (uint32_t i = 0; type->kind == PH_TYPE_STRUCT && i < type->count; i++)
        if (spv_holds_resource(l, type->members[i]))
            return true;
    return type->kind == PH_TYPE_ARRAY && spv_holds_resource(l, type->element);
}

static spv_legalizer start(spv_program *program)
{
    ph_module *module = program->module;
    spv_legalizer l = {program, module, PH_NEW_ARRAY(&module->arena, bool, module->type_count),
                       module->type_count};
    SPV_EACH_GLOBAL (instruction, program->binary) {
        const spv_id *id = spv_defined_by(program->binary, instruction);
        if (id && id->kind == SPV_TYPE)
            l.holds_resource[id->type->index] = is_resource(&l, instruction, id->type);
    }
    return l;
}

static void let_resources_merge(const spv_legalizer *l, bool may_merge)
{
    const spv_binary *binary = l->program->binary;
    SPV_EACH_GLOBAL (instruction, binary) {
        const spv_id *id = spv_defined_by(binary, instruction);
        if (id && id->kind == SPV_TYPE && spv_holds_resource(l, id->type))
            id->type->unmergeable = !may_merge;
    }
}

typedef bool fault_test(const spv_legalizer *l, const ph_value *value);

static bool is_mistyped(const spv_legalizer *l, const ph_value *value)
{
    (void)l;
    return spv_is_mistyped_pointer(value);
}

static bool is_loose_resource(const spv_legalizer *l, const ph_value *value)
{
    if (value->op == PH_OP_STORE || spv_opaque_opcode(value) == SpvOpStore)
        return value->operands[1]->op != PH_OP_UNDEF &&
               spv_holds_resource(l, value->operands[1]->type);
    return (value->op == PH_OP_PHI || value->op == PH_OP_CHOOSE || value->op == PH_OP_CALL) &&
           spv_holds_resource(l, value->type);
}

static const ph_value *find_fault(const spv_legalizer *l, fault_test *is_fault)
{
    for (uint32_t i = 0; i < l->module->functions.count; i++) {
        const ph_function *function = l->module->functions.items[i];
        if (!function->entry)
            continue;
        PH_EACH_BLOCK (block, function)
            PH_EACH_VALUE (value, block)
                if (is_fault(l, value))
                    return value;
    }
    return NULL;
}

static bool repair(spv_legalizer *l, spv_repair *step)
{
    bool changed = false;
    for (uint32_t i = 0; i < l->module->functions.count; i++) {
        ph_function *function = l->module->functions.items[i];
        if (!function->entry)
            continue;
        ph_require(function, PH_CONSTRUCTS);
        ph_arena_mark mark = ph_arena_save(&l->module->scratch);
        changed |= step(l, function);
        ph_arena_restore(&l->module->scratch, mark);
        function->valid &= PH_CONTROL_FLOW;
        ph_resolve_all(function);
    }
    return changed;
}

/* A resource that meets itself at a join stays in its variable, unless a phi may carry it for a
 * while. */
static bool free_resources(spv_legalizer *l, const ph_selection *selection)
{
    let_resources_merge(l, true);
    ph_optimize(l->module, selection);
    let_resources_merge(l, false);
    bool changed = repair(l, spv_narrow_resource_loads);
    changed |= repair(l, spv_forward_resource_copies);
    changed |= repair(l, spv_dissolve_resource_phis);
    ph_optimize(l->module, selection);
    return changed;
}

/* glslang returns even an empty struct through an output, which has no location. */
static bool drop_undefined_outputs(spv_legalizer *l, ph_function *function)
{
    (void)l;
    bool changed = false;
    PH_EACH_BLOCK (block, function) {
        PH_EACH_VALUE_SAFE (value, block) {
            if (ph_is_open(value, PH_OP_STORE) && value->operands[1]->op == PH_OP_UNDEF &&
                value->operands[0]->type->space == SpvStorageClassOutput &&
                ph_memory_of(value->operands[0]) != PH_MEMORY_VOLATILE) {
                ph_unlink(value);
                changed = true;
            }
        }
    }
    return changed;
}

static void remark_on_fault(const spv_legalizer *l, fault_test *is_fault, const char *fault)
{
    const ph_value *value = find_fault(l, is_fault);
    if (value)
        ph_remark(l->module->context, value->origin, "the result is not legal for Vulkan: %s",
                  fault);
}

static ph_selection careful_passes(ph_module *module, const ph_selection *chosen)
{
    return with_passes(without_passes(module, chosen), plumbing, PH_COUNT_OF(plumbing));
}

/* Until pointers have their true types, shared memory could be taken for private memory. */
static bool retype_pointers(spv_legalizer *l, const ph_selection *chosen)
{
    if (!find_fault(l, is_mistyped))
        return false;
    ph_selection careful = careful_passes(l->module, chosen);
    bool changed = true;
    for (int round = 0; changed && round < MOST_ROUNDS; round++) {
        ph_optimize(l->module, &careful);
        changed = find_fault(l, is_mistyped) &&
                  (repair(l, spv_retype_pointers) || free_resources(l, &careful) ||
                   repair(l, spv_retype_pointers));
    }
    return true;
}

static bool finish_retyping(spv_legalizer *l, const ph_selection *chosen)
{
    if (!retype_pointers(l, chosen))
        return false;
    remark_on_fault(l, is_mistyped, "a pointer keeps the wrong storage class or type");
    return true;
}

bool spv_fix_storage_classes(spv_program *program, const ph_selection *chosen)
{
    spv_legalizer l = start(program);
    return finish_retyping(&l, chosen);
}

bool spv_fix_all_interpolants(spv_program *program)
{
    spv_legalizer l = start(program);
    return repair(&l, spv_fix_interpolants);
}

void spv_legalize(spv_program *program, const ph_selection *chosen)
{
    spv_legalizer l = start(program);
    ph_selection full =
        with_passes(careful_passes(l.module, chosen), finishing, PH_COUNT_OF(finishing));
    spv_ignore_local_qualifiers(&l);
    repair(&l, spv_forget_resource_statics);
    repair(&l, spv_load_atomic_images);
    repair(&l, spv_load_interpolants);
    retype_pointers(&l, chosen);
    ph_optimize(l.module, &full);
    for (int round = 0; round < MOST_ROUNDS && find_fault(&l, is_loose_resource); round++)
        if (!free_resources(&l, &full))
            break;

    bool changed = repair(&l, spv_narrow_resource_loads);
    changed |= repair(&l, spv_address_atomic_images);
    /* It may have taken unrolling to bring an image to its users. */
    changed |= finish_retyping(&l, chosen);
    changed |= repair(&l, spv_fix_interpolants);
    changed |= repair(&l, drop_undefined_outputs);
    changed |= repair(&l, spv_place_interlocks);
    if (changed)
        ph_optimize(l.module, &full);
    remark_on_fault(&l, is_loose_resource, "which resource is used here is only known at run time");
}
