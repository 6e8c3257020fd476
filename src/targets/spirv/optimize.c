/* One module from input to output: edits of its words, the passes, and more edits. */
#include "ir/text/print.h"
#include "passes/merge_returns.h"
#include "targets/spirv/edit/edit.h"
#include "targets/spirv/legalize/legalize.h"

#include <stdio.h>

/* Functions whose callees were merged may then be equal themselves. */
enum { MERGING_ROUNDS = 4, LONGEST_MESSAGE = 512 };

typedef struct {
    const spv_shift *shifts;
    uint32_t count;
} position_map;

typedef struct {
    ph_context *context;
    const ph_selection *selection;
    const spv_options *options;
    uint32_t wishes;
    ph_emit emit;

    ph_bytes bytes;
    /* What `bytes` holds, or null if they are yet to be read. */
    spv_binary *binary;

    /* Messages are about the input, whatever has been done to it since. */
    ph_reporter *report;
    void *report_user;
    PH_VECTOR(position_map) maps;
    bool was_written, is_rereading;
    ph_position error_position;
    char error[LONGEST_MESSAGE];
} job;

static uint32_t offset_before(position_map map, uint32_t offset)
{
    uint32_t low = 0;
    for (uint32_t high = map.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (map.shifts[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? offset + map.shifts[low - 1].distance : offset;
}

static ph_position position_in_input(void *user, ph_position position)
{
    const job *j = user;
    if (j->was_written)
        return PH_NO_POSITION;
    for (uint32_t i = j->maps.count; position != PH_NO_POSITION && i--;)
        position = 4 * offset_before(j->maps.items[i], position / 4);
    return position;
}

static void hold_back_errors(void *user, ph_severity severity, ph_position position,
                             const char *message)
{
    job *j = user;
    if (severity == PH_ERROR) {
        j->error_position = position;
        (void)snprintf(j->error, sizeof j->error, "%s", message);
    } else if (j->report && !j->is_rereading) {
        j->report(j->report_user, severity, position, message);
    }
}

static spv_binary *current(job *j)
{
    j->is_rereading = true;
    if (!j->binary)
        j->binary = spv_read(j->context, j->bytes);
    j->is_rereading = false;
    return j->binary;
}

/* Returns whether the edit wrote a new module. */
static bool apply(job *j, spv_edit *edit)
{
    spv_binary *binary = current(j);
    spv_editor e = {.context = j->context,
                    .binary = binary,
                    .options = j->options,
                    .wishes = j->wishes,
                    .arena = ph_arena_create(j->context),
                    .bound = binary->bound};
    edit(&e);
    ph_arena_release(&e.arena);
    if (e.out.count == 0)
        return false;
    e.out.items[3] = e.bound;
    j->bytes = (ph_bytes){e.out.items, e.out.count * sizeof(uint32_t)};
    j->binary = NULL;
    PH_PUSH(j->context, j->maps, (position_map){e.shifts.items, e.shifts.count});
    return true;
}

static void apply_if(job *j, uint32_t wishes, spv_edit *edit)
{
    if (j->wishes & wishes)
        apply(j, edit);
}

/* A private variable is no part of any interface, and may give its id to a local one. */
static void keep_variable(const spv_binary *binary, uint32_t id)
{
    if (spv_is_global_variable(binary, id) &&
        spv_definition_of(binary, id)[3] != SpvStorageClassPrivate)
        spv_find(binary, id)->traits |= SPV_IS_ESSENTIAL;
}

static void mark_what_stays(const spv_binary *binary, uint32_t wishes)
{
    SPV_EACH_INSTRUCTION (instruction, binary, SPV_HEADER_WORDS, binary->globals_end) {
        if (spv_opcode(instruction) == SpvOpEntryPoint &&
            (wishes & (SPV_KEEP_INTERFACE | SPV_KEEP_LISTED)))
            for (uint32_t word = spv_skip_string(instruction, 3); word < spv_length(instruction);
                 word++)
                keep_variable(binary, instruction[word]);
        spv_id *id = spv_defined_by(binary, instruction);
        if (!id || !id->has_type)
            continue;
        if ((wishes & SPV_KEEP_VARIABLES) ||
            ((wishes & SPV_KEEP_BINDINGS) &&
             (spv_find_decoration(binary, id, SpvDecorationDescriptorSet) ||
              spv_find_decoration(binary, id, SpvDecorationBinding))))
            keep_variable(binary, instruction[2]);
        if ((wishes & SPV_KEEP_SPEC_CONSTANTS) &&
            spv_find_decoration(binary, id, SpvDecorationSpecId))
            id->traits |= SPV_IS_ESSENTIAL;
    }
}

static void merge_returns(ph_function *function)
{
    if (!ph_merge_returns(function))
        ph_remark(function->module->context, function->origin,
                  "this function's returns are not merged: a value could not pass through a phi");
    ph_resolve_all(function);
}

/* Returns whether the functions need writing. */
static bool run_passes(const job *j, spv_program *program)
{
    ph_module *module = program->module;
    bool changed =
        !ph_selects_nothing(j->selection) || (j->wishes & (SPV_LEGALIZE | SPV_MERGE_RETURNS));
    if (j->wishes & SPV_LEGALIZE)
        spv_legalize(program, j->selection);
    else if (j->wishes & SPV_FIX_STORAGE_CLASSES)
        changed |= spv_fix_storage_classes(program, j->selection);
    for (uint32_t i = 0; (j->wishes & SPV_MERGE_RETURNS) && i < module->functions.count; i++)
        if (module->functions.items[i]->entry && !module->functions.items[i]->has_pins)
            merge_returns(module->functions.items[i]);
    if ((j->wishes & SPV_INLINE_EVERYTHING) && j->selection->for_size) {
        ph_selection for_speed = *j->selection;
        for_speed.for_size = false;
        ph_optimize(module, &for_speed);
    }
    ph_optimize(module, j->selection);
    if (!(j->wishes & SPV_LEGALIZE) && (j->wishes & SPV_FIX_INTERPOLANTS))
        changed |= spv_fix_all_interpolants(program);
    return changed;
}

static void optimize_functions(job *j)
{
    spv_binary *binary = current(j);
    if (j->wishes & SPV_KEEP_ANYTHING)
        mark_what_stays(binary, j->wishes);
    spv_program *program = spv_lift(binary);
    bool changed = run_passes(j, program);
    if (j->emit == PH_EMIT_IR) {
        ph_text text = {0};
        ph_print_module(program->module, &text);
        j->bytes = (ph_bytes){text.items, text.count};
    } else if (changed) {
        program->id_limit = j->options->id_limit;
        j->bytes = spv_write(program);
        j->was_written = true;
    }
    j->binary = NULL;
}

static void finish_module(job *j)
{
    bool shrinks = j->selection->for_size && j->selection->passes[PH_PASS_DEAD_GLOBALS];
    if (shrinks)
        j->wishes |= SPV_MERGE_TYPES | SPV_MERGE_CONSTANTS;
    apply_if(j, SPV_MERGE_TYPES | SPV_MERGE_CONSTANTS, spv_merge_duplicates);
    for (int round = 0; shrinks && round < MERGING_ROUNDS; round++)
        if (!apply(j, spv_merge_functions))
            break;
    if (shrinks)
        apply(j, spv_drop_leftovers);
    apply_if(j, SPV_LEGALIZE, spv_mark_constant_offsets);
    apply_if(j, SPV_MARK_FORWARD_REFERENCES, spv_mark_forward_references);
    apply_if(j, SPV_TRIM_INTERFACES | SPV_LEGALIZE, spv_trim_interfaces);
    apply_if(j, SPV_TRIM_CAPABILITIES, spv_trim_capabilities);
    apply_if(j, SPV_CANONICALIZE_IDS, spv_canonicalize_ids);
    apply_if(j, SPV_COMPACT_IDS, spv_compact_ids);
}

static void check_environment(const spv_binary *binary, const spv_environment *environment)
{
    if (environment && binary->version > environment->newest_version)
        SPV_FAIL(binary, binary->words + 1, "SPIR-V 1.%u is too new for %s, which takes up to 1.%u",
                 binary->version >> 8 & 0xff, environment->name,
                 environment->newest_version >> 8 & 0xff);
}

/* Edits write in the host's byte order. */
static void check_and_order_output(job *j, bool is_swapped)
{
    const uint32_t *words = j->bytes.data;
    bool is_native = words[0] == SPV_MAGIC;
    uint32_t bound = is_native ? words[3] : __builtin_bswap32(words[3]);
    if (j->options->id_limit && bound > j->options->id_limit)
        ph_fail(j->context, PH_NO_POSITION,
                "the id bound of %u is above the limit of %u; raise that with --max-id-bound",
                bound, j->options->id_limit);
    if (!is_swapped || !is_native)
        return;
    size_t count = j->bytes.size / sizeof *words;
    uint32_t *swapped = ph_resize(j->context, NULL, count, sizeof *words);
    for (size_t i = 0; i < count; i++)
        swapped[i] = __builtin_bswap32(words[i]);
    j->bytes.data = swapped;
}

static void run(void *argument)
{
    job *j = argument;
    j->binary = spv_read(j->context, j->bytes);
    bool is_swapped = j->binary->is_swapped;
    check_environment(j->binary, j->options->environment);

    apply_if(j, SPV_STRIP_DEBUG | SPV_STRIP_NONSEMANTIC, spv_strip);
    apply_if(j, SPV_FLATTEN_DECORATIONS, spv_flatten_decorations);
    if ((j->wishes & (SPV_FREEZE | SPV_FOLD_SPEC_OPERATIONS)) || j->options->spec_values.count)
        apply(j, spv_specialize);
    apply_if(j, SPV_LEGALIZE | SPV_FIX_STORAGE_CLASSES, spv_cast_mismatched_pointers);
    optimize_functions(j);
    if (j->emit == PH_EMIT_IR)
        return;
    /* Only now is each element reached in one step. The new index arithmetic is then folded. */
    if ((j->wishes & SPV_FLATTEN_RESOURCE_ARRAYS) && apply(j, spv_flatten_resource_arrays))
        optimize_functions(j);
    /* The types of the members may then be unused too. */
    if ((j->wishes & SPV_DROP_DEAD_MEMBERS) && apply(j, spv_drop_dead_members))
        optimize_functions(j);
    finish_module(j);
    check_and_order_output(j, is_swapped);
}

static uint32_t with_implied_wishes(uint32_t wishes, const ph_selection *selection)
{
    if ((wishes & SPV_FREEZE) && (!ph_selects_nothing(selection) || (wishes & SPV_LEGALIZE)))
        wishes |= SPV_FOLD_SPEC_OPERATIONS;
    if (wishes & SPV_LEGALIZE)
        wishes |= SPV_FLATTEN_RESOURCE_ARRAYS | SPV_MARK_FORWARD_REFERENCES |
                  (wishes & SPV_KEEP_INTERFACE ? 0 : SPV_TRIM_INTERFACES);
    /* Whoever asks for both wants all that reflection shows, push constants included. */
    if ((wishes & SPV_KEEP_BINDINGS) && (wishes & SPV_KEEP_INTERFACE))
        wishes |= SPV_KEEP_VARIABLES;
    return wishes;
}

ph_bytes spv_optimize(ph_context *context, ph_bytes input, const ph_selection *selection,
                      const spv_options *options, ph_emit emit)
{
    job j = {.context = context,
             .selection = selection,
             .options = options,
             .wishes = with_implied_wishes(options->wishes, selection),
             .emit = emit,
             .bytes = input,
             .report = context->report,
             .report_user = context->report_user};
    context->report = hold_back_errors;
    context->relocate = position_in_input;
    context->report_user = context->relocate_user = &j;
    bool is_done = ph_try(context, run, &j);
    context->relocate = NULL;
    context->report = j.report;
    context->report_user = j.report_user;
    if (!is_done)
        ph_fail(context, j.error_position, "%s", j.error);
    return j.bytes;
}
