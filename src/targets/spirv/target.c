#include "targets/target.h"

#include "ir/text/print.h"
#include "targets/spirv/program.h"

#include <stdio.h>

static ph_module *lift(ph_context *context, ph_bytes input)
{
    return spv_lift(spv_read(context, input))->module;
}

static ph_bytes optimize(ph_context *context, ph_bytes input, const ph_request *request)
{
    spv_program *program = spv_lift(spv_read(context, input));
    ph_optimize(program->module, request->selection);
    if (request->emit == PH_EMIT_IR) {
        ph_text text = {0};
        ph_print_module(program->module, &text);
        return (ph_bytes){text.items, text.count};
    }
    return ph_selects_nothing(request->selection) ? input : spv_write(program);
}

static void describe_position(char *out, size_t out_size, ph_bytes input, ph_position position)
{
    (void)input;
    (void)snprintf(out, out_size, ": word %zu", position / sizeof(uint32_t));
}

const ph_target ph_spirv_target = {
    .name = "spirv",
    .extension = ".spv",
    .vocabulary = &ph_spirv_vocabulary,
    .lift = lift,
    .optimize = optimize,
    .describe_position = describe_position,
};
