/* Reads a scenario, runs programs in it before and after optimizing, and writes it back. */
#include "harness.h"

#include "cli/teal/scenario.h"
#include "passes/flags.h"
#include "targets/teal/options.h"

#include <stdlib.h>

enum { PROBES_IN_A_PROGRAM = 3 };

/* Each asks for facts of some kind, and leaves the stack as it was. */
static const char *const probes[] = {
    "txn Sender; log; txn Fee; itob; log; txn Note; len; itob; log",
    "txna ApplicationArgs 0; log; txn NumAppArgs; itob; log",
    "gtxn 0 Amount; gtxn 0 TypeEnum; +; itob; log; gtxn 0 Receiver; log",
    "global LatestTimestamp; global Round; +; itob; log; global CurrentApplicationAddress; log",
    "byte \"count\"; dup; app_global_get; int 0; +; int 1; +; app_global_put",
    "txn Sender; int 0; byte \"count\"; app_local_get_ex; itob; log; pop",
    "txna Accounts 1; int 0; app_opted_in; itob; log",
    "txn Sender; balance; txn Sender; min_balance; -; itob; log",
    "txn Sender; txna Assets 0; asset_holding_get AssetBalance; +; itob; log",
    "txna Assets 0; asset_params_get AssetName; pop; pop",
    "txna Applications 1; app_params_get AppAddress; pop; pop",
    "byte \"box\"; box_get; pop; len; itob; log; byte \"box\"; box_del; pop",
    "gload 0 1; pop; gaid 0; itob; log",
    "txn FirstValid; int 1; -; block BlkSeed; log",
    "itxn_begin; int pay; itxn_field TypeEnum; txn Sender; itxn_field Receiver; itxn_submit",
    "itxn_begin; int appl; itxn_field TypeEnum; itxn_submit; itxn LastLog; log",
    "pushint TMPL_LIMIT; itob; log; pushbytes TMPL_NAME; log",
};

typedef struct {
    fuzz_job job;
    fuzz_dice dice;
    ph_arena arena;
    teal_scenario scenario;
    uint64_t budget;
} run;

static void read_scenario(void *argument)
{
    run *r = argument;
    cli_teal_read_scenario(&r->job.context, r->job.source, &r->scenario, &r->budget);
}

static const teal_outcome *evaluate(run *r, ph_bytes text, const ph_request *request)
{
    ph_context *context = &r->job.context;
    teal_options options = teal_options_of(context, request);
    teal_machine *machine = teal_new_machine(teal_load(context, text, &options));
    const teal_outcome *outcome =
        teal_run(machine, &r->scenario, (teal_run_settings){.budget = r->budget});
    json_decref(cli_teal_outcome_json(context, &r->scenario, outcome));
    return outcome;
}

static void run_probes(void *argument)
{
    run *r = argument;
    ph_context *context = &r->job.context;
    ph_text text = {0};
    ph_append(context, &text, "#pragma version 10\n");
    for (unsigned i = 0; i < PROBES_IN_A_PROGRAM; i++)
        ph_append(context, &text, "%s\n", probes[fuzz_roll(&r->dice, PH_COUNT_OF(probes))]);
    ph_append(context, &text, "int 1\n");

    ph_flag_choices choices = ph_default_choices(context, &ph_builtin_rules);
    choices.level = fuzz_roll(&r->dice, 2) ? PH_LEVEL_SPEED : PH_LEVEL_SIZE;
    ph_selection selection = ph_select(context, &choices);
    ph_request request = {.selection = ph_with_rules_of(context, &selection, "teal")};
    ph_bytes program = ph_copy_source(context, "probe", (ph_bytes){text.items, text.count})->bytes;
    ph_bytes optimized = ph_target_named("teal")->optimize(context, program, &request);

    const teal_outcome *before = evaluate(r, program, &request);
    const teal_outcome *after = evaluate(r, optimized, &request);
    if (before->verdict != TEAL_OUT_OF_BUDGET && after->verdict != TEAL_OUT_OF_BUDGET &&
        (before->verdict == TEAL_APPROVED) != (after->verdict == TEAL_APPROVED))
        fuzz_fault("optimizing changes the verdict on:\n%s", text.items);
}

static bool start_and_read(run *r, ph_bytes input)
{
    *r = (run){.dice = fuzz_dice_for(input)};
    fuzz_start_job(&r->job, "scenario.json", input);
    r->arena = ph_arena_create(&r->job.context);
    r->scenario.facts.arena = &r->arena;
    return fuzz_try(&r->job, read_scenario, r);
}

static void write_and_read_back(void *argument)
{
    run *r = argument, again;
    json_t *json = cli_teal_scenario_json(&r->job.context, &r->scenario,
                                          r->budget ? r->budget : TEAL_CALL_BUDGET);
    char *text = json_dumps(json, 0);
    if (!text)
        fuzz_fault("a scenario cannot be written");
    if (!start_and_read(&again, (ph_bytes){text, strlen(text)}))
        fuzz_fault("a scenario does not read back: %s\n%s", again.job.error, text);
    fuzz_end_job(&again.job);
    free(text);
    json_decref(json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    run r;
    if (start_and_read(&r, (ph_bytes){data, size}) &&
        !(fuzz_try(&r.job, run_probes, &r) && fuzz_try(&r.job, write_and_read_back, &r)))
        fuzz_fault("a scenario that was read cannot be used: %s", r.job.error);
    fuzz_end_job(&r.job);
    return 0;
}
