/* `pinhole compare`: runs two programs on generated scenarios. */
#include "targets/teal/compare/compare.h"

#include "cli/job.h"
#include "cli/teal/commands.h"
#include "cli/teal/scenario.h"
#include "targets/teal/options.h"
#include "targets/teal/slots/pack.h"

#include <inttypes.h>

typedef struct {
    cli *c;
    cli_job *jobs[2];
    teal_program *programs[2];
    unsigned count;
    /* For --json. */
    json_t *report;
    bool differs;
} comparison;

/* The slots that every program that says anything keeps. */
static teal_slot_set slots_to_compare(teal_program *const *programs)
{
    teal_slot_set slots = {0};
    for (unsigned i = 0; i < 2; i++) {
        const teal_slot_set *other = &programs[!i]->kept_slots;
        for (size_t n = 0; programs[i]->states_kept_slots && n < PH_COUNT_OF(slots.bits); n++)
            slots.bits[n] = programs[i]->kept_slots.bits[n] &
                            (programs[!i]->states_kept_slots ? other->bits[n] : UINT64_MAX);
    }
    /* Beside named slots, `all` leaves out the numbers that those may be given. */
    for (unsigned i = 0; i < 2; i++) {
        if (teal_slot_set_is_full(&slots) && teal_uses_named_slots(programs[i]))
            slots = teal_numbered_slots(programs[i]);
    }
    return slots;
}

static const char *describe_obstacle(ph_context *context, const teal_instruction *obstacle)
{
    ph_text text = {0};
    if (obstacle->op == TEAL_GLOBAL)
        return "it reads global OpcodeBudget, which any saving changes";
    ph_append(context, &text, "the evaluator lacks %s", teal_opcodes[obstacle->op].name);
    return text.items;
}

static bool is_checked(const teal_comparison *result)
{
    return !result->coverage[0].obstacle && !result->coverage[1].obstacle &&
           result->undecided < result->scenarios;
}

static json_t *program_json(cli_job *job, const teal_coverage *coverage)
{
    json_t *object = json_pack(
        "{so si si si si si si sI si}", "file", cli_json_text(job->input), "branches",
        coverage->branches, "branches_reached", coverage->reached, "approvable_branches",
        coverage->hopeful, "approvable_branches_approved", coverage->approved, "asserts",
        coverage->asserts, "asserts_held_and_failed", coverage->asserts_tried, "dearest_cost",
        (json_int_t)coverage->dearest_cost, "greatest_height", coverage->greatest_height);
    if (coverage->obstacle)
        cli_json_set(&object, "not_checked",
                     json_string(describe_obstacle(&job->context, coverage->obstacle)));
    return object;
}

static json_t *report_json(const comparison *work, const teal_comparison *result)
{
    ph_context *context = &work->jobs[1]->context;
    json_t *report =
        json_pack("{sb sb sI sI sI s[oo]}", "differs", result->difference != NULL, "checked",
                  is_checked(result), "scenarios", (json_int_t)result->scenarios, "approved",
                  (json_int_t)result->approved, "undecided", (json_int_t)result->undecided,
                  "programs", program_json(work->jobs[0], &result->coverage[0]),
                  program_json(work->jobs[1], &result->coverage[1]));
    if (result->difference) {
        cli_json_set(&report, "difference", json_string(result->difference));
        cli_json_set(&report, "scenario",
                     cli_teal_scenario_json(context, result->scenario, result->budget));
    }
    return report;
}

static void print_difference(const comparison *work, const teal_comparison *result)
{
    (void)printf("difference: %s\n", result->difference);
    for (unsigned i = 0; i < 2; i++) {
        const teal_outcome *outcome = result->outcomes[i];
        bool is_approved = outcome->verdict == TEAL_APPROVED;
        cli_place place =
            cli_place_of(work->jobs[i], is_approved ? PH_NO_POSITION : result->stops[i]);
        if (is_approved)
            (void)printf("%s: approves, at a cost of %" PRIu64 "\n", place.file, outcome->cost);
        else
            (void)printf("%s%s: rejects: %s\n", place.file, place.text, outcome->reason);
    }
    (void)puts("in this scenario, which 'pinhole run --scenario' reads:");
}

static void print_coverage(cli_job *job, const teal_coverage *coverage)
{
    (void)printf("%s: reached %" PRIu32 " of %" PRIu32 " branches (%" PRIu32
                 "%%); approving runs took %" PRIu32 " of the %" PRIu32
                 " that may approve, and cost %" PRIu64 " at most\n",
                 job->subject, coverage->reached, coverage->branches,
                 coverage->branches
                     ? (uint32_t)(100 * (uint64_t)coverage->reached / coverage->branches)
                     : 100,
                 coverage->approved, coverage->hopeful, coverage->dearest_cost);
    if (coverage->obstacle) {
        cli_place place = cli_place_of(job, coverage->obstacle->origin);
        (void)printf("%s%s: not checked: %s\n", place.file, place.text,
                     describe_obstacle(&job->context, coverage->obstacle));
    }
}

static void print_agreement(const comparison *work, const teal_comparison *result)
{
    (void)printf("%sno difference in %" PRIu64 " scenario%s, of which %" PRIu64 " approved",
                 is_checked(result) ? "" : "not checked, but ", result->scenarios,
                 result->scenarios == 1 ? "" : "s", result->approved);
    if (result->undecided)
        (void)printf(" and %" PRIu64 " could not be finished", result->undecided);
    (void)putchar('\n');
    for (unsigned i = 0; i < 2; i++)
        print_coverage(work->jobs[i], &result->coverage[i]);
}

static void compare(comparison *work, const teal_options *options)
{
    teal_comparison_settings settings = {.scenario_count = options->scenario_count,
                                         .seed = options->seed,
                                         .checks_cost = options->checks_cost,
                                         .slots = slots_to_compare(work->programs)};
    teal_comparison result = teal_compare(work->programs[0], work->programs[1], settings);
    work->differs = result.difference != NULL;
    if (work->c->wants_json) {
        work->report = report_json(work, &result);
    } else if (work->differs) {
        print_difference(work, &result);
        work->report =
            cli_teal_scenario_json(&work->jobs[1]->context, result.scenario, result.budget);
    } else {
        print_agreement(work, &result);
    }
}

static void load_next(void *argument);

/* Each input has a job of its own, and the second runs inside the first. */
static void load(cli_job *job, const ph_request *request, void *user)
{
    comparison *work = user;
    if (strcmp(job->target->family, "teal") != 0)
        ph_fail(&job->context, PH_NO_POSITION, "this is not TEAL");
    teal_options options = teal_options_of(&job->context, request);
    work->jobs[work->count] = job;
    work->programs[work->count] = teal_load(&job->context, job->bytes, &options);
    teal_assemble(work->programs[work->count]);
    if (++work->count == 2)
        compare(work, &options);
    else if (!ph_try(&work->c->context, load_next, work))
        ph_unwind(&job->context);
}

static void load_next(void *argument)
{
    comparison *work = argument;
    cli_with_job(work->c, work->c->operands.items[work->count], load, work);
}

void cli_teal_compare(cli *c)
{
    if (c->operands.count != 2)
        ph_fail(&c->context, PH_NO_POSITION, "'compare' takes two programs");
    comparison work = {.c = c};
    load_next(&work);
    if (c->wants_json || work.differs)
        cli_print_json(c, work.report);
    if (work.differs)
        cli_fail_quietly(c);
}
