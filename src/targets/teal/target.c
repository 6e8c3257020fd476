/* What the command line and the library see of TEAL. */
#include "passes/flags.h"
#include "passes/trace.h"
#include "targets/teal/bytes.h"
#include "targets/teal/equal_templates.h"
#include "targets/teal/optimize/optimize.h"
#include "targets/teal/outline.h"
#include "targets/teal/paths.h"
#include "targets/teal/slots/pack.h"
#include "targets/teal/source_map.h"
#include "targets/teal/type_check.h"
#include "targets/teal/warnings.h"
#include "targets/teal/write.h"

#include <inttypes.h>

static teal_program *load(ph_context *context, ph_bytes input, const ph_request *request)
{
    teal_options options = teal_options_of(context, request);
    return teal_load(context, input, &options);
}

static void check(ph_context *context, ph_bytes input, const ph_request *request)
{
    teal_program *program = load(context, input, request);
    teal_check_mode(program);
    teal_check_types(program);
    teal_assemble(program);
}

/* A second, silent optimization, to see what keeping the slots has cost. */
typedef struct {
    ph_context context;
    ph_bytes input;
    const ph_request *request;
    uint32_t size;
} trial;

static void optimize_keeping_no_slots(void *argument)
{
    trial *t = argument;
    ph_selection untraced = *t->request->selection;
    untraced.trace = NULL;
    teal_program *program = load(&t->context, t->input, t->request);
    program->kept_slots = (teal_slot_set){0};
    teal_optimize(program, &untraced);
    t->size = teal_measure(program);
}

static bool stores_to_kept_slot(const teal_program *program)
{
    for (uint32_t i = 0; i < program->code.count; i++) {
        const teal_instruction *instruction = &program->code.items[i];
        if (instruction->op == TEAL_STORES ||
            (instruction->op == TEAL_STORE &&
             teal_slot_set_has(&program->kept_slots, instruction->slot)))
            return true;
    }
    return false;
}

static void note_price_of_slots(const teal_program *program, ph_bytes input,
                                const ph_request *request)
{
    const ph_trace *trace = request->selection->trace;
    if (program->states_kept_slots || !stores_to_kept_slot(program) ||
        (trace && trace->fuel != PH_UNLIMITED_FUEL))
        return;
    trial t = {.input = input, .request = request};
    ph_context_init(&t.context, NULL, NULL);
    bool worked = ph_try(&t.context, optimize_keeping_no_slots, &t);
    ph_context_release(&t.context);
    program->context->ran_out_of_memory |= t.context.ran_out_of_memory;
    uint32_t size = teal_measure(program);
    if (worked && t.size < size)
        ph_note(program->context, PH_NO_POSITION,
                "--keep-slots=none would save %" PRIu32
                " more byte%s, if no other transaction reads this program's scratch space",
                size - t.size, size - t.size == 1 ? "" : "s");
}

static void warn_of_cost(ph_context *context, uint64_t added_cost)
{
    if (added_cost == TEAL_UNBOUNDED_COST)
        ph_warn(
            context, PH_NO_POSITION,
            "a loop now has a higher cost, so a run may outgrow its budget; -O never adds cost");
    else if (added_cost > 0)
        ph_warn(context, PH_NO_POSITION,
                "a path may now cost up to %" PRIu64
                " more, and outgrow its budget; -O never adds cost",
                added_cost);
}

static ph_bytes optimize(ph_context *context, ph_bytes input, const ph_request *request)
{
    teal_options options = teal_options_of(context, request);
    teal_program *program = teal_load(context, input, &options);
    teal_check_mode(program);
    teal_check_types(program);
    teal_assembly before = teal_assemble(program);
    teal_code source = program->code;
    source.items = PH_COPY_ARRAY(program->arena, teal_instruction, source.items, source.count);
    bool has_names = teal_uses_named_slots(program);
    teal_slot_set numbered = teal_numbered_slots(program);

    warn_of_cost(context, teal_optimize(program, request->selection));
    note_price_of_slots(program, input, request);
    teal_allow_for_equal_templates(program, &source);
    teal_pack_slots(program, numbered);
    teal_assembly after = teal_assemble(program);
    bool has_changed = !teal_same_bytes(before.bytecode, after.bytecode);
    if (has_changed && !has_names)
        teal_warn_of_new_bytes(program, &source, options.wants_source_map);

    bool fills_templates =
        options.templates.definitions.count || options.templates.policy != TEAL_KEEP_TEMPLATES;
    if (request->selection->choices->level == PH_LEVEL_NONE && !has_changed && !has_names &&
        !fills_templates) {
        teal_attach_source_map(program, &options, request, &before, &after, NULL);
        return input;
    }
    /* The assembler's guesses at types can refuse valid code, and a failure that must be kept. */
    program->tracks_types = false;
    teal_source output = teal_write(program);
    teal_attach_source_map(program, &options, request, &before, &after, output.lines);
    return (ph_bytes){output.text.items, output.text.count};
}

static void measure(ph_context *context, ph_bytes text, const ph_request *request,
                    ph_figures *figures)
{
    teal_program *program = load(context, text, request);
    teal_assembly assembly = teal_assemble(program);
    uint32_t count = 0;
    for (uint32_t i = 0; i < assembly.code.count; i++)
        count += assembly.code.items[i].op != TEAL_LABEL;
    ph_set_figure(context, figures, "bytes", assembly.bytecode.size);
    ph_set_figure(context, figures, "instructions", count);
    ph_set_figure(context, figures, "pages",
                  (assembly.bytecode.size + TEAL_PAGE_SIZE - 1) / TEAL_PAGE_SIZE);
    ph_set_figure(context, figures, "cost", teal_dearest_path(program, &assembly));
}

static ph_outline outline(ph_context *context, ph_bytes text, const ph_request *request)
{
    return teal_outline_of(load(context, text, request));
}

static const ph_vocabulary vocabulary = {.domains = PH_DOMAIN_TRAP | PH_DOMAIN_ANY,
                                         .uses_windows = true};

const ph_target ph_teal_target = {
    .name = "teal",
    .extension = ".teal",
    .family = "teal",
    .is_text = true,
    .vocabulary = &vocabulary,
    .passes = teal_passes,
    .help = teal_options_help,
    .check_option = teal_check_option,
    .check = check,
    .optimize = optimize,
    .measure = measure,
    .outline = outline,
};
