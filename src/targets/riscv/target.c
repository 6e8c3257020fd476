#include "targets/target.h"

#include "targets/riscv/analysis/lift.h"
#include "targets/riscv/passes.h"
#include "targets/riscv/write/print.h"

static const char help[] =
    "  -march=ISA          use no extension that ISA lacks, as in rv64gc_zba_zbb; without it and\n"
    "                      without .attribute arch, rv64gc is assumed\n"
    "  --fixed=REG         the program reserves REG, as with a compiler's -ffixed-REG\n";

static const char *value_of(const char *word, const char *option)
{
    return strncmp(word, option, strlen(option)) == 0 ? word + strlen(option) : NULL;
}

static bool parse_option(ph_context *context, rv_options *options, const char *word)
{
    const char *architecture = value_of(word, "-march="), *fixed = value_of(word, "--fixed=");
    if (architecture) {
        options->extensions = rv_parse_architecture(architecture, strlen(architecture));
        if (!options->extensions)
            ph_fail(context, PH_NO_POSITION,
                    "-march must start with rv64i or rv64g, and '%s' does not", architecture);
    } else if (fixed) {
        rv_register reg = rv_register_named(fixed, strlen(fixed));
        if (reg == RV_NO_REGISTER)
            ph_fail(context, PH_NO_POSITION, "--fixed needs an integer register, not '%s'", fixed);
        options->fixed |= RV_BIT(reg);
    }
    return architecture || fixed;
}

static uint32_t check_option(ph_context *context, const char *const *words, uint32_t count)
{
    (void)count;
    return parse_option(context, &(rv_options){0}, words[0]);
}

static rv_options options_of(ph_context *context, const ph_request *request)
{
    rv_options options = {0};
    for (uint32_t i = 0; i < request->option_count; i++)
        if (!parse_option(context, &options, request->options[i]))
            ph_fail(context, PH_NO_POSITION, "'%s' is not an option for RISC-V",
                    request->options[i]);
    return options;
}

static rv_program *read_program(ph_context *context, ph_bytes input, const ph_request *request)
{
    rv_options options = options_of(context, request);
    return rv_read(context, input, &options);
}

static void check(ph_context *context, ph_bytes input, const ph_request *request)
{
    rv_remark_on_obstacles(read_program(context, input, request));
}

static ph_bytes optimize(ph_context *context, ph_bytes input, const ph_request *request)
{
    rv_program *program = read_program(context, input, request);
    rv_optimize(program, request->selection, options_of(context, request).fixed);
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

static const char *name_of(rv_program *program, const rv_symbol *symbol)
{
    ph_text name = {0};
    rv_print_label(program->context, &name, symbol);
    return name.items;
}

static ph_outline_block outline_block(rv_program *program, const rv_flow *flow,
                                      const rv_block *block)
{
    ph_context *context = program->context;
    ph_outline_block shown = {.label = ""};
    rv_print(context, &shown.code, "");
    for (uint32_t i = block->first; i < block->end; i++) {
        if (flow->code[i].op == RV_LABEL) {
            shown.label = name_of(program, flow->code[i].target);
            continue;
        }
        rv_print_instruction(program, &shown.code, &flow->code[i]);
        rv_print(context, &shown.code, "\n");
        PH_PUSH(context, shown.positions, flow->code[i].start);
    }
    for (int side = 0; side < 2; side++)
        if (block->successors[side] != RV_NO_BLOCK)
            PH_PUSH(context, shown.successors, block->successors[side]);
    return shown;
}

static ph_outline outline(ph_context *context, ph_bytes text, const ph_request *request)
{
    rv_program *program = read_program(context, text, request);
    ph_outline all = {0};
    for (uint32_t f = 0; f < program->functions.count && !program->obstacle; f++) {
        const rv_function *function = program->functions.items[f];
        if (function->obstacle)
            continue;
        rv_flow flow = rv_find_flow(&program->arena, &function->code, 0);
        ph_outline_function shown = {.name = name_of(program, function->name)};
        for (uint32_t n = 0; n < flow.count; n++)
            PH_PUSH(context, shown.blocks, outline_block(program, &flow, &flow.blocks[n]));
        PH_PUSH(context, all, shown);
    }
    return all;
}

static const ph_vocabulary vocabulary = {.domains = PH_DOMAIN_WRAP | PH_DOMAIN_ANY,
                                         .name_opaque = rv_name_opaque};

const ph_target ph_riscv_target = {
    .name = "riscv",
    .extension = ".s",
    .family = "riscv",
    .is_text = true,
    .vocabulary = &vocabulary,
    .passes = rv_passes,
    .help = help,
    .check_option = check_option,
    .check = check,
    .optimize = optimize,
    .lift = lift,
    .measure = measure,
    .outline = outline,
};
