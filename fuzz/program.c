/* Takes one program through all of its target's hooks. */
#include "harness.h"

#include "driver/settings.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_OPTIONS = 4, MOST_FLAGS = 4, MOST_FUEL = 64 };

typedef struct {
    const fuzz_language *language;
    const ph_target *target;
    fuzz_dice dice;
    ph_level level;
    /* Has flags, options and reports besides the level. */
    bool is_mixed;
    bool passes_check;

    fuzz_job job;
    ph_flag_choices choices;
    ph_selection selection;
    ph_trace trace;
    const char *options[MOST_OPTIONS + 1];
    bool has_chosen_options, writes_program;
    ph_attachments attachments;
    ph_request request;
    ph_bytes output;
} run;

static void choose_flags(run *r)
{
    uint32_t own_count = 0;
    while (r->target->passes && r->target->passes[own_count].name)
        own_count++;
    for (uint32_t n = fuzz_roll(&r->dice, MOST_FLAGS + 1); n > 0; n--) {
        const char *name = own_count && fuzz_roll(&r->dice, 3)
                               ? r->target->passes[fuzz_roll(&r->dice, own_count)].name
                               : ph_passes[fuzz_roll(&r->dice, PH_PASS_COUNT)].name;
        ph_choose(&r->choices, name, r->level == PH_LEVEL_NONE || !fuzz_roll(&r->dice, 4));
    }
}

static void choose_options(run *r)
{
    uint32_t count = 0;
    while (r->language->options && r->language->options[count])
        count++;
    for (uint32_t n = count ? fuzz_roll(&r->dice, MOST_OPTIONS + 1) : 0; n > 0; n--) {
        const char *option = r->language->options[fuzz_roll(&r->dice, count)];
        r->options[r->request.option_count++] = option;
        r->has_chosen_options = true;
        if (r->language->patch_option && strcmp(option, r->language->patch_option) == 0)
            r->writes_program = false;
    }
    ph_emit emit = fuzz_roll(&r->dice, 8);
    if (emit != PH_EMIT_SAME_LANGUAGE && r->target->emits >> emit & 1) {
        r->request.emit = emit;
        r->writes_program = false;
    }
}

static void make_request(run *r)
{
    ph_context *context = &r->job.context;
    r->request = (ph_request){.options = r->options, .attachments = &r->attachments};
    r->writes_program = true;
    if (r->language->constant_option)
        r->options[r->request.option_count++] = r->language->constant_option;
    r->choices = ph_default_choices(context, &ph_builtin_rules);
    r->choices.level = r->level;
    if (r->is_mixed) {
        choose_flags(r);
        choose_options(r);
    }
    r->selection = ph_select(context, &r->choices);
    if (r->is_mixed && fuzz_roll(&r->dice, 2)) {
        r->trace.fuel = fuzz_roll(&r->dice, 2) ? PH_UNLIMITED_FUEL : fuzz_roll(&r->dice, MOST_FUEL);
        r->trace.context = context;
        r->trace.keeps_misses = true;
        r->selection.trace = &r->trace;
    }
    r->request.selection = ph_with_rules_of(context, &r->selection, r->target->family);
}

static void check(void *argument)
{
    run *r = argument;
    ph_check_encoding(&r->job.context, r->target, r->job.source);
    r->target->check(&r->job.context, r->job.source->bytes, &r->request);
}

static void describe(void *argument)
{
    run *r = argument;
    ph_context *context = &r->job.context;
    ph_bytes program = r->job.source->bytes;
    if (r->target->measure)
        r->target->measure(context, program, &r->request, &(ph_figures){0});
    if (r->target->outline)
        r->target->outline(context, program, &r->request);
    if (r->target->lift) {
        ph_statistics statistics = ph_new_statistics(context);
        ph_add_statistics(&statistics, r->target->lift(context, program, &r->request),
                          r->target->vocabulary->name_opaque);
    }
}

static void optimize(void *argument)
{
    run *r = argument;
    r->output = r->target->optimize(&r->job.context, r->job.source->bytes, &r->request);
    if (r->selection.trace)
        ph_collect_misses(&r->job.context, &r->trace);
}

/* So that a fault can be repeated with pinhole-checked. */
static void print_flags(const run *r)
{
    static const char *const levels[] = {"-O0", "-O", "-Os"};
    (void)fprintf(stderr, "flags: %s", levels[r->level]);
    for (uint32_t i = 0; i < r->choices.flags.count; i++)
        (void)fprintf(stderr, " -f%s%s", r->choices.flags.items[i].is_on ? "" : "no-",
                      r->choices.flags.items[i].name);
    for (uint32_t i = 0; i < r->request.option_count; i++)
        (void)fprintf(stderr, " '%s'", r->options[i]);
    if (r->selection.trace)
        (void)fputs(" -fopt-info-missed", stderr);
    if (r->selection.trace && r->trace.fuel != PH_UNLIMITED_FUEL)
        (void)fprintf(stderr, " --fuel=%u", (unsigned)r->trace.fuel);
    if (r->request.emit != PH_EMIT_SAME_LANGUAGE)
        (void)fputs(r->request.emit == PH_EMIT_IR ? " --emit=ir" : " --emit=il", stderr);
    (void)fputc('\n', stderr);
}

static void read_back(const run *writer)
{
    run r = {.target = writer->target, .request = writer->request};
    r.request.attachments = NULL;
    fuzz_start_job(&r.job, "output", writer->output);
    if (!fuzz_try(&r.job, check, &r))
        fuzz_fault("the output does not read back: %s", r.job.error);
    fuzz_end_job(&r.job);
}

static void optimize_and_judge(run r, ph_bytes input)
{
    fuzz_start_job(&r.job, "input", input);
    make_request(&r);
    if (getenv("PINHOLE_FUZZ_FLAGS"))
        print_flags(&r);
    bool worked = fuzz_try(&r.job, optimize, &r);
    /* An option may well not suit the program. */
    if (!worked && r.passes_check && !r.has_chosen_options)
        fuzz_fault("a program that passes the check cannot be optimized: %s", r.job.error);
    if (worked && r.writes_program) {
        if (!r.language->checks_runs)
            read_back(&r);
        if (r.language->compare)
            r.language->compare(r.target, input, r.output, &r.request);
    }
    fuzz_end_job(&r.job);
}

static bool is_program(run r, ph_bytes input)
{
    fuzz_start_job(&r.job, "input", input);
    make_request(&r);
    bool is_read = fuzz_try(&r.job, check, &r);
    if (is_read && !fuzz_roll(&r.dice, 4) && !fuzz_try(&r.job, describe, &r))
        fuzz_fault("a program that passes the check cannot be described: %s", r.job.error);
    fuzz_end_job(&r.job);
    return is_read;
}

void fuzz_program(const fuzz_language *language, ph_bytes input)
{
    run r = {.language = language,
             .target = ph_target_named(language->target),
             .dice = fuzz_dice_for(input)};
    r.passes_check = is_program(r, input);
    if (!r.passes_check && !language->checks_runs)
        return;
    for (r.level = PH_LEVEL_SPEED; r.level <= PH_LEVEL_SIZE; r.level++)
        optimize_and_judge(r, input);
    r.level = fuzz_roll(&r.dice, PH_LEVEL_SIZE + 1);
    r.is_mixed = true;
    optimize_and_judge(r, input);
}
