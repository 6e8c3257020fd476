#include "targets/teal/source_map.h"

#include <inttypes.h>

/* The input's instructions are in the order of their positions. Those that the assembler put after
 * them have the greatest. */
static uint32_t old_pc(const teal_assembly *before, ph_position origin)
{
    uint32_t low = before->first, high = before->code.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (before->code.items[middle].origin < origin)
            low = middle + 1;
        else
            high = middle;
    }
    return before->pcs[low];
}

static const char *path_of_map(ph_context *context, const teal_options *options,
                               const ph_request *request)
{
    if (options->source_map_path)
        return options->source_map_path;
    if (!request->output_path)
        ph_fail(context, PH_NO_POSITION,
                "--source-map needs a file's name, since the output has none");
    ph_text path = {0};
    ph_append(context, &path, "%s.map", request->output_path);
    return path.items;
}

void teal_attach_source_map(const teal_program *program, const teal_options *options,
                            const ph_request *request, const teal_assembly *before,
                            const teal_assembly *after, const uint32_t *lines)
{
    if (!options->wants_source_map || !request->attachments)
        return;
    ph_context *context = program->context;
    ph_text text = {0};
    const char *separator = "";
    ph_append(context, &text, "{\"instructions\": [");
    for (uint32_t i = 0; i < program->code.count; i++) {
        const teal_instruction *instruction = &program->code.items[i];
        uint32_t pc = after->pcs[after->first + i];
        ph_place old = ph_place_of(context, instruction->origin);
        if (instruction->op == TEAL_LABEL)
            continue;
        ph_append(context, &text, "%s\n  {\"line\": %u, \"pc\": %" PRIu32, separator,
                  lines ? lines[i] : old.line, pc);
        if (old.source)
            ph_append(context, &text, ", \"old_line\": %u, \"old_pc\": %" PRIu32 "}", old.line,
                      lines ? old_pc(before, instruction->origin) : pc);
        else
            ph_append(context, &text, ", \"old_line\": null, \"old_pc\": null}");
        separator = ",";
    }
    ph_append(context, &text, "\n]}\n");
    ph_attachment map = {
        "--source-map", path_of_map(context, options, request), {text.items, text.count}};
    PH_PUSH(context, *request->attachments, map);
}
