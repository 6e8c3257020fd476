/* P4-16 as the command line and the library see it. */
#include "targets/target.h"

#include "targets/p4/check/check.h"
#include "targets/p4/outline.h"
#include "targets/p4/preprocess/preprocess.h"
#include "targets/p4/syntax/parse.h"
#include "targets/p4/write/write.h"

typedef struct {
    ph_bytes input, output;
    const ph_request *request;
    p4_options options;
    ph_module *module;
    ph_figures *figures;
    ph_outline outline;
} job;

static uint32_t check_option(ph_context *context, const char *const *words, uint32_t count)
{
    return p4_read_option(context, &(p4_options){0}, words, count);
}

static void read_program(p4_program *program, void *argument)
{
    job *work = argument;
    const ph_request *request = work->request;
    for (uint32_t i = 0, taken; i < request->option_count; i += taken)
        if (!(taken = p4_read_option(program->context, &work->options, request->options + i,
                                     request->option_count - i)))
            ph_fail(program->context, PH_NO_POSITION, "P4 has no option '%s'", request->options[i]);
    ph_source *input = PH_NEW(&program->arena, ph_source);
    *input = (ph_source){.path = request->path ? request->path : "-", .bytes = work->input};
    PH_PUSH(program->context, program->files, input);
    p4_preprocess(program, &work->options);
    p4_parse(program);
    p4_check(program);
}

static void check(ph_context *context, ph_bytes input, const ph_request *request)
{
    p4_with_program(context, read_program, &(job){.input = input, .request = request});
}

static void rewrite_program(p4_program *program, void *argument)
{
    job *work = argument;
    read_program(program, work);
    if (work->options.flattens && work->options.writes_diff)
        ph_fail(program->context, PH_NO_POSITION, "--diff cannot be combined with --flatten");
    ph_bytes text = work->options.flattens ? p4_flatten(program) : work->input;
    p4_rewrite_log log = p4_rewrite(program, work->request->selection, work->options.flattens);
    p4_output output = p4_write(program, text);
    work->output =
        work->options.writes_diff
            ? p4_write_diff(program->context, program->files.items[0]->path, text, &output, &log)
            : (ph_bytes){output.text.items, output.text.count};
}

static ph_bytes optimize(ph_context *context, ph_bytes input, const ph_request *request)
{
    job work = {.input = input, .request = request};
    p4_with_program(context, rewrite_program, &work);
    return work.output;
}

static void lift_program(p4_program *program, void *argument)
{
    job *work = argument;
    read_program(program, work);
    work->module = p4_lift_program(program);
}

static ph_module *lift(ph_context *context, ph_bytes input, const ph_request *request)
{
    job work = {.input = input, .request = request};
    p4_with_program(context, lift_program, &work);
    return work.module;
}

static void measure_program(p4_program *program, void *argument)
{
    job *work = argument;
    read_program(program, work);
    p4_measure(program, work->figures);
}

static void measure(ph_context *context, ph_bytes program, const ph_request *request,
                    ph_figures *figures)
{
    p4_with_program(context, measure_program,
                    &(job){.input = program, .request = request, .figures = figures});
}

static void outline_program(p4_program *program, void *argument)
{
    job *work = argument;
    read_program(program, work);
    work->outline = p4_outline(program);
}

static ph_outline outline(ph_context *context, ph_bytes program, const ph_request *request)
{
    job work = {.input = program, .request = request};
    p4_with_program(context, outline_program, &work);
    return work.outline;
}

static const ph_vocabulary vocabulary = {.domains = PH_DOMAIN_WRAP | PH_DOMAIN_ANY};

const ph_target ph_p4_target = {
    .name = "p4",
    .extension = ".p4",
    .family = "p4",
    .is_text = true,
    .vocabulary = &vocabulary,
    .passes = p4_passes,
    .help = p4_help,
    .check_option = check_option,
    .check = check,
    .optimize = optimize,
    .lift = lift,
    .measure = measure,
    .outline = outline,
};
