/* The command `bisect`: a binary search over the fuel for the rewrite that makes a test fail. */
#include "cli/observation.h"
#include "cli/side_files.h"
#include "cli/test_command.h"

#include <inttypes.h>

typedef struct {
    cli *c;
    /* It holds the input for as long as the search lasts. */
    cli_job source;
    const char *candidate, *command;
    ph_selection selection;
    cli_workspace workspace;
} search;

/* One run of the optimizer. */
typedef struct {
    const search *s;
    cli_job job;
    ph_trace trace;
    ph_event last;
} attempt;

static void remember(void *user, const ph_event *event)
{
    ((attempt *)user)->last = *event;
}

static void write_candidate(void *argument)
{
    attempt *a = argument;
    ph_add_source(&a->job.context, a->job.subject, a->job.bytes);
    ph_selection selection = a->s->selection;
    selection.trace = &a->trace;
    ph_bytes candidate = cli_optimize_input(&a->job, &selection);
    cli_protect_includes(&a->job.context, "-o", a->job.c->output);
    cli_write_file(&a->job, a->s->candidate, candidate);
}

static void write_source(void *argument)
{
    search *s = argument;
    cli_write_file(&s->source, s->candidate, s->source.bytes);
}

/* Writes the candidate with this much fuel, and returns how much it used. */
static uint64_t optimize_with(search *s, uint64_t fuel, ph_event *last)
{
    attempt a = {.s = s, .job = s->source};
    a.trace =
        (ph_trace){.context = &a.job.context, .fuel = fuel, .on_rewrite = remember, .user = &a};
    cli_start_job(&a.job);
    bool worked = ph_try(&a.job.context, write_candidate, &a);
    ph_context_release(&a.job.context);
    if (!worked)
        cli_fail_quietly(s->c);
    if (last)
        *last = a.last;
    return a.trace.rewrites;
}

static bool passes_with(search *s, uint64_t fuel, uint64_t *used)
{
    *used = optimize_with(s, fuel, NULL);
    bool passes = cli_test_passes(s->c, &s->workspace, s->command);
    if (s->c->is_verbose)
        (void)fprintf(stderr, "pinhole: with %" PRIu64 " rewrites the test %s\n", *used,
                      passes ? "passes" : "fails");
    return passes;
}

static _Noreturn void explain_failure_without_rewrites(search *s)
{
    ph_context *context = &s->c->context;
    if (!ph_try(&s->source.context, write_source, s))
        cli_fail_quietly(s->c);
    if (!cli_test_passes(s->c, &s->workspace, s->command))
        ph_fail(context, PH_NO_POSITION,
                "the test fails on the input itself; pass -v to see what it prints");
    ph_fail(context, PH_NO_POSITION,
            "the test passes on the input but fails with --fuel=0, so no rewrite is to blame: "
            "reading and writing it back is, or an option for the target");
}

/* Returns the number of a rewrite with which the test fails, and just before which it passes. */
static uint64_t narrow_down(search *s, uint64_t *total)
{
    uint64_t good = 0, used = 0;
    if (passes_with(s, PH_UNLIMITED_FUEL, total))
        ph_fail(&s->c->context, PH_NO_POSITION,
                "the test passes with all %" PRIu64 " rewrites, so there is nothing to find",
                *total);
    if (!*total || !passes_with(s, 0, &used))
        explain_failure_without_rewrites(s);
    uint64_t bad = *total;
    while (bad - good > 1) {
        uint64_t middle = good + (bad - good) / 2;
        *(passes_with(s, middle, &used) ? &good : &bad) = middle;
    }
    return bad;
}

typedef struct {
    ph_event event;
    uint64_t number, total;
    bool flag_helps;
} verdict;

static void print_verdict(search *s, const verdict *v)
{
    const char *name = ph_event_name(&v->event);
    (void)printf("%s%s: rewrite %" PRIu64 " of %" PRIu64 " makes the test fail\n"
                 "  %s %s: %s\n"
                 "  turn it off with -fno-%s; the test then %s\n"
                 "  to see it, compare --fuel=%" PRIu64 " with --fuel=%" PRIu64 "\n",
                 s->source.subject, cli_place_of(&s->source, v->event.position).text, v->number,
                 v->total, v->event.rule ? "rule" : "pass", name, ph_event_text(&v->event), name,
                 v->flag_helps ? "passes" : "still fails, so bisect again with that flag",
                 v->number - 1, v->number);
}

static void print_verdict_as_json(search *s, const verdict *v)
{
    json_t *object = cli_event_as_json(&s->source, &v->event, v->number);
    cli_json_set(&object, "rewrites", json_integer((json_int_t)v->total));
    cli_json_set(&object, "flag", json_sprintf("-fno-%s", ph_event_name(&v->event)));
    cli_json_set(&object, "passes_with_flag", json_boolean(v->flag_helps));
    cli_print_json(s->c, object);
}

static bool passes_without(search *s, const ph_event *culprit)
{
    cli *c = s->c;
    ph_selection asked = s->selection;
    ph_flag_choices without = ph_copy_choices(&c->settings.choices);
    ph_choose(&without, ph_event_name(culprit), false);
    s->selection = ph_select(&c->context, &without);
    uint64_t used = 0;
    bool passes = passes_with(s, PH_UNLIMITED_FUEL, &used);
    s->selection = asked;
    return passes;
}

static void read_source(void *job)
{
    cli_read_input(job);
}

static void bisect(void *argument)
{
    search *s = argument;
    if (!ph_try(&s->source.context, read_source, &s->source))
        cli_fail_quietly(s->c);
    if (!s->candidate)
        s->candidate = cli_workspace_path(&s->workspace, "candidate", s->source.target->extension);
    s->command = cli_test_command_for(s->c, s->candidate);

    verdict v = {0};
    v.number = narrow_down(s, &v.total);
    optimize_with(s, v.number, &v.event);
    v.flag_helps = passes_without(s, &v.event);
    if (s->c->output)
        optimize_with(s, v.number, NULL);
    if (s->c->wants_json)
        print_verdict_as_json(s, &v);
    else
        print_verdict(s, &v);
}

void cli_bisect(cli *c)
{
    cli_sole_target(c);
    const char *input = c->operands.items[0];
    if (!c->test)
        ph_fail(&c->context, PH_NO_POSITION, "no test was given; pass --test CMD");
    if (c->output && (ph_is_standard_output(c->output) || ph_is_same_file(input, c->output)))
        ph_fail(&c->context, PH_NO_POSITION,
                "-o must name a file other than the input, since each attempt is written there");
    if (c->output)
        cli_protect_inputs(&c->context, c, c->operands, "-o", c->output);

    search s = {.c = c,
                .source = {.c = c, .input = input, .messages = stderr, .hides_remarks = true},
                .candidate = c->output,
                .selection = ph_select(&c->context, &c->settings.choices)};
    s.source.interrupts = &s.workspace.interrupts;
    cli_start_job(&s.source);
    c->failure_status = CLI_BAD_INPUT;
    bool worked = cli_with_workspace(&c->context, &s.workspace, bisect, &s);
    ph_context_release(&s.source.context);
    if (!worked)
        cli_fail_quietly(c);
}
