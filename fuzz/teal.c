#include "harness.h"

#include "targets/teal/compare/compare.h"
#include "targets/teal/options.h"

enum { SCENARIOS = 4 };

typedef struct {
    fuzz_job job;
    ph_bytes output;
    const ph_request *request;
} comparison;

static void run_both(void *argument)
{
    comparison *work = argument;
    ph_context *context = &work->job.context;
    teal_options options = teal_options_of(context, work->request);
    teal_program *before = teal_load(context, work->job.source->bytes, &options);
    teal_program *after =
        teal_load(context, ph_copy_source(context, "output", work->output)->bytes, &options);
    /* Named slots get numbers that the input does not use, where `loads` and `stores` may reach. */
    const char *text = work->job.source->bytes.data;
    bool may_name_slots = strchr(text, '@');
    if (may_name_slots && (strstr(text, "loads") || strstr(text, "stores")))
        return;
    teal_comparison_settings settings = {.scenario_count = SCENARIOS};
    if (!may_name_slots)
        settings.slots = before->kept_slots;
    teal_comparison result = teal_compare(before, after, settings);
    if (result.difference && !result.coverage[0].obstacle)
        fuzz_fault("the output differs from the input: %s", result.difference);
}

static void compare(const ph_target *target, ph_bytes input, ph_bytes output,
                    const ph_request *request)
{
    (void)target;
    comparison work = {.output = output, .request = request};
    fuzz_start_job(&work.job, "input", input);
    if (!fuzz_try(&work.job, run_both, &work))
        fuzz_fault("the programs cannot be compared: %s", work.job.error);
    fuzz_end_job(&work.job);
}

static const char *const options[] = {
    "--keep-slots=none", "--keep-slots=1,5-7",  "--mode=application",    "--mode=signature",
    "-DTMPL_X=7",        "--template-defaults", "--source-map=map.json", NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_program(&(fuzz_language){.target = "teal", .options = options, .compare = compare},
                 (ph_bytes){data, size});
    return 0;
}
