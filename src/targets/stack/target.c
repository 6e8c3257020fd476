#include "targets/stack/target.h"

#include "targets/stack/engine/options.h"
#include "targets/stack/optimize/optimize.h"
#include "targets/stack/reachable.h"
#include "targets/stack/read/read.h"
#include "targets/stack/write/listing.h"
#include "targets/stack/write/outline.h"
#include "targets/stack/write/write.h"

static const char help[] =
    "  --eof=error|N       what a read gives at the end of input (Whitespace: error; ETA: -1)\n"
    "  --division=floor|truncate\n"
    "                      how division rounds (Whitespace: floor; ETA: truncate)\n"
    "  --encoding=utf-8|bytes\n"
    "                      of the characters read and written (Whitespace: utf-8; ETA: bytes)\n"
    "  --engine=jit|interpreter\n"
    "                      what `run` runs optimized code with (jit on x86-64)\n"
    "  --max-steps N       `run` fails rather than start more than N instructions\n"
    "  --max-memory SIZE   the memory that `run` may give the program, such as 512M (2G)\n"
    "  --warm-up N         `run` compiles code once it has run about N times (40)\n"
    "  --emit=il           write the stack machine's code\n";

static uint32_t check_option(ph_context *context, const char *const *words, uint32_t count)
{
    uint32_t taken = sm_parse_option(context, &(sm_options){0}, words, count);
    return taken ? taken : sm_parse_run_option(context, &(sm_run_options){0}, words, count);
}

static sm_program *read_language(ph_context *context, sm_language language, ph_bytes input,
                                 const ph_request *request)
{
    sm_options options = sm_default_options(language);
    for (uint32_t at = 0; at < request->option_count;) {
        const char *const *words = request->options + at;
        uint32_t left = request->option_count - at;
        uint32_t taken = sm_parse_option(context, &options, words, left);
        /* The others are options of a command. */
        at += taken ? taken : 1;
    }
    return sm_read(context, language, options, input);
}

sm_program *sm_read_for(ph_context *context, const ph_target *target, ph_bytes input,
                        const ph_request *request)
{
    sm_language language = target == &ph_eta_target   ? SM_ETA
                           : target == &ph_stn_target ? SM_STN
                                                      : SM_WHITESPACE;
    return read_language(context, language, input, request);
}

static ph_bytes optimize(sm_program *program, const ph_request *request)
{
    if (request->emit == PH_EMIT_IL) {
        sm_optimize(program, request->selection, SM_FOR_COMPILING);
        ph_text listing = sm_list(program);
        return (ph_bytes){listing.items, listing.count};
    }
    if (!sm_selects_anything(request->selection))
        return program->source;
    sm_optimize(program, request->selection, SM_FOR_WRITING);
    return sm_write(program);
}

static void measure(const sm_program *program, ph_figures *figures)
{
    uint64_t steps = 0;
    for (uint32_t at = 0; at < program->code.count; at++)
        steps += sm_is_step(&program->code.items[at]);
    ph_set_figure(program->context, figures, "instructions", steps);
}

static const ph_vocabulary vocabulary = {.domains = PH_DOMAIN_INT | PH_DOMAIN_ANY,
                                         .uses_windows = true};

/* The hooks are not told their target, so each language has its own. */
#define DEFINE_TARGET(id, language, name_text, extension_text)                                     \
    static void check_##id(ph_context *context, ph_bytes input, const ph_request *request)         \
    {                                                                                              \
        sm_report_bad_source(read_language(context, language, input, request));                    \
    }                                                                                              \
    static ph_bytes optimize_##id(ph_context *context, ph_bytes input, const ph_request *request)  \
    {                                                                                              \
        return optimize(read_language(context, language, input, request), request);                \
    }                                                                                              \
    static void measure_##id(ph_context *context, ph_bytes input, const ph_request *request,       \
                             ph_figures *figures)                                                  \
    {                                                                                              \
        measure(read_language(context, language, input, request), figures);                        \
    }                                                                                              \
    static ph_outline outline_##id(ph_context *context, ph_bytes input, const ph_request *request) \
    {                                                                                              \
        return sm_outline(read_language(context, language, input, request));                       \
    }                                                                                              \
    const ph_target ph_##id##_target = {                                                           \
        .name = (name_text),                                                                       \
        .extension = (extension_text),                                                             \
        .family = "stack",                                                                         \
        .emits = 1 << PH_EMIT_IL,                                                                  \
        .vocabulary = &vocabulary,                                                                 \
        .passes = sm_passes,                                                                       \
        .help = help,                                                                              \
        .check_option = check_option,                                                              \
        .check = check_##id,                                                                       \
        .optimize = optimize_##id,                                                                 \
        .measure = measure_##id,                                                                   \
        .outline = outline_##id,                                                                   \
    }

DEFINE_TARGET(whitespace, SM_WHITESPACE, "whitespace", ".ws");
DEFINE_TARGET(stn, SM_STN, "stn", ".stn");
DEFINE_TARGET(eta, SM_ETA, "eta", ".eta");
