#include "targets/target.h"

#include "targets/riscv/analysis/lift.h"
#include "targets/riscv/options.h"
#include "targets/riscv/passes.h"
#include "targets/riscv/write/outline.h"

static rv_program *read_program(ph_context *context, ph_bytes input, const ph_request *request)
{
    rv_options options = rv_options_of(context, request);
    return rv_read(context, input, &options);
}

static void check(ph_context *context, ph_bytes input, const ph_request *request)
{
    rv_remark_on_obstacles(read_program(context, input, request));
}

static ph_bytes optimize(ph_context *context, ph_bytes input, const ph_request *request)
{
    rv_options options = rv_options_of(context, request);
    rv_program *program = rv_read(context, input, &options);
    rv_optimize(program, request->selection, options.fixed);
    return rv_write(program);
}

static ph_module *lift(ph_context *context, ph_bytes input, const ph_request *request)
{
    rv_program *program = read_program(context, input, request);
    ph_module *module = ph_new_module(context);
    for (uint32_t i = 0; i < program->functions.count && !program->obstacle; i++) {
        if (program->functions.items[i]->obstacle)
            continue;
        rv_flow flow =
            rv_find_flow(&program->arena, &program->functions.items[i]->code, RV_SPECIAL);
        rv_lift_for_counting(module, &flow);
    }
    return module;
}

static void measure(ph_context *context, ph_bytes text, const ph_request *request,
                    ph_figures *figures)
{
    const rv_program *program = read_program(context, text, request);
    uint64_t instructions = 0;
    for (uint32_t f = 0; f < program->functions.count; f++) {
        const rv_code *code = &program->functions.items[f]->code;
        for (uint32_t i = 0; i < code->count; i++)
            instructions += code->items[i].op != RV_LABEL;
    }
    ph_set_figure(context, figures, "instructions", instructions);
}

static ph_outline outline(ph_context *context, ph_bytes text, const ph_request *request)
{
    return rv_outline_of(read_program(context, text, request));
}

static const ph_vocabulary vocabulary = {.domains = PH_DOMAIN_WRAP | PH_DOMAIN_ANY,
                                         .name_opaque = rv_name_opaque};

const ph_target ph_riscv_target = {
    .name = "riscv",
    .extension = ".s",
    .family = "riscv",
    .is_text = true,
    .judges_text_itself = true,
    .vocabulary = &vocabulary,
    .passes = rv_passes,
    .help = rv_options_help,
    .check_option = rv_check_option,
    .check = check,
    .optimize = optimize,
    .lift = lift,
    .measure = measure,
    .outline = outline,
};
