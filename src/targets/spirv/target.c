#include "targets/target.h"

#include "targets/spirv/options.h"
#include "targets/spirv/outline.h"
#include "targets/spirv/program.h"
#include "targets/spirv/vocabulary.h"

#include <stdio.h>

static ph_module *lift(ph_context *context, ph_bytes input, const ph_request *request)
{
    (void)request;
    return spv_lift(spv_read(context, input))->module;
}

static void check(ph_context *context, ph_bytes input, const ph_request *request)
{
    lift(context, input, request);
}

static void measure(ph_context *context, ph_bytes program, const ph_request *request,
                    ph_figures *figures)
{
    ph_set_figure(context, figures, "instructions",
                  ph_count_instructions(lift(context, program, request)));
}

static ph_outline outline(ph_context *context, ph_bytes program, const ph_request *request)
{
    (void)request;
    return spv_outline(spv_read(context, program));
}

static uint32_t check_option(ph_context *context, const char *const *words, uint32_t count)
{
    return spv_parse_option(context, &(spv_options){0}, words, count);
}

static ph_bytes optimize(ph_context *context, ph_bytes input, const ph_request *request)
{
    spv_options options = {0};
    for (uint32_t at = 0, taken = 0; at < request->option_count; at += taken) {
        taken =
            spv_parse_option(context, &options, request->options + at, request->option_count - at);
        if (taken == 0)
            ph_fail(context, PH_NO_POSITION, "'%s' is not an option for SPIR-V",
                    request->options[at]);
    }
    return spv_optimize(context, input, request->selection, &options, request->emit);
}

static void describe_position(char *out, size_t out_size, ph_bytes input, ph_position position)
{
    (void)input;
    (void)snprintf(out, out_size, ": word %zu", position / sizeof(uint32_t));
}

static const char *const source_extensions[] = {
    ".comp", ".frag",  ".geom",  ".glsl",   ".hlsl", ".mesh", ".rahit", ".rcall", ".rchit", ".rgen",
    ".rint", ".rmiss", ".slang", ".spvasm", ".task", ".tesc", ".tese",  ".vert",  ".wgsl",  NULL};

const ph_target ph_spirv_target = {
    .name = "spirv",
    .extension = ".spv",
    .source_extensions = source_extensions,
    .family = "spirv",
    .is_binary = true,
    .emits = 1 << PH_EMIT_IR,
    .vocabulary = &ph_spirv_vocabulary,
    .help = spv_options_help,
    .check_option = check_option,
    .check = check,
    .optimize = optimize,
    .lift = lift,
    .measure = measure,
    .outline = outline,
    .describe_position = describe_position,
};
