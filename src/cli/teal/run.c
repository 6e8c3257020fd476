/* `pinhole run`: evaluates a program as it is written. */
#include "cli/job.h"
#include "cli/teal/commands.h"
#include "cli/teal/scenario.h"
#include "targets/teal/options.h"

#include <inttypes.h>
#include <stdlib.h>

static void print_line(const char *heading, json_t *value)
{
    char *text = json_dumps(value, JSON_ENCODE_ANY);
    (void)printf("%s: %s\n", heading, text ? text : "(out of memory)");
    free(text);
}

static void print_report(json_t *report, const teal_outcome *outcome)
{
    (void)printf("%s, at a cost of %" PRIu64 "\n",
                 outcome->verdict == TEAL_APPROVED ? "approved" : "rejected", outcome->cost);
    json_t *logs = json_object_get(report, "logs"),
           *groups = json_object_get(report, "inner_groups");
    for (size_t i = 0; i < json_array_size(logs); i++)
        (void)printf("log: 0x%s\n", json_string_value(json_array_get(logs, i)));
    for (size_t i = 0; i < json_array_size(groups); i++)
        print_line("inner group", json_array_get(groups, i));
    json_t *changes = json_object_get(report, "changes");
    for (void *at = json_object_iter(changes); at; at = json_object_iter_next(changes, at))
        print_line(json_object_iter_key(at), json_object_iter_value(at));
}

/* With the opcode, and the comment that clients would show. */
static const char *describe_stop(ph_context *context, const teal_instruction *instruction,
                                 const char *reason)
{
    ph_text text = {0};
    if (!instruction)
        return reason;
    ph_append(context, &text, "%s: %s", teal_opcodes[instruction->op].name, reason);
    bool is_check = instruction->op == TEAL_ASSERT || instruction->op == TEAL_ERR;
    if (is_check && instruction->comment && instruction->comment->beside) {
        char message[200];
        ph_bytes comment = teal_trim(teal_text_bytes(instruction->comment->beside));
        ph_printable(message, sizeof message, comment.data, comment.size);
        ph_append(context, &text, " (%s)", message);
    }
    return text.items;
}

static void require_template_values(const teal_program *program, const teal_scenario *scenario)
{
    for (uint32_t n = 0; n < program->code.count; n++) {
        const teal_instruction *at = &program->code.items[n];
        teal_constants constants = teal_constants_of(at);
        for (uint32_t i = 0; i < constants.count; i++) {
            if (!constants.items[i]->template_name)
                continue;
            teal_key key = teal_template_key(constants.items[i]);
            if (!teal_find_fact(&scenario->facts, &key))
                ph_fail(
                    program->context, at->origin,
                    "template '%s' has no value: give it one with -D, or use --template-defaults",
                    constants.items[i]->template_name);
        }
    }
}

static void run(cli_job *job, const ph_request *request, void *user)
{
    ph_context *context = &job->context;
    teal_options options = teal_options_of(context, request);
    teal_program *program = teal_load(context, job->bytes, &options);
    teal_machine *machine = teal_new_machine(program);
    const teal_assembly *assembly = teal_assembly_of(machine);
    teal_scenario scenario = {.facts.arena = program->arena};
    teal_run_settings settings = {0};
    if (options.scenario_path) {
        const char *input = job->subject;
        job->subject = options.scenario_path;
        const ph_source *source = ph_read_source(context, options.scenario_path, PH_NO_POSITION);
        cli_teal_read_scenario(context, source, &scenario, &settings.budget);
        job->subject = input;
    }
    require_template_values(program, &scenario);

    const teal_outcome *outcome = teal_run(machine, &scenario, settings);
    bool is_approved = outcome->verdict == TEAL_APPROVED;
    const teal_instruction *last = outcome->stopped_at < assembly->code.count
                                       ? &assembly->code.items[outcome->stopped_at]
                                       : NULL;
    ph_position position = last ? last->origin : PH_NO_POSITION;
    const char *reason = is_approved ? NULL : describe_stop(context, last, outcome->reason);
    if (outcome->verdict == TEAL_CANNOT_RUN)
        ph_fail(context, position, "%s", reason);

    json_t *report = cli_teal_outcome_json(context, &scenario, outcome);
    if (!is_approved)
        cli_json_set(&report, "error",
                     json_pack("{ss si si}", "message", reason, "line",
                               (int)ph_place_of(context, position).line, "pc",
                               (int)assembly->pcs[outcome->stopped_at]));
    if (!report)
        ph_fail_for_memory(context);
    if (job->c->wants_json) {
        *(json_t **)user = report;
        return;
    }
    print_report(report, outcome);
    json_decref(report);
    if (!is_approved) {
        cli_place place = cli_place_of(job, position);
        (void)printf("%s%s: %s\n", place.file, place.text, reason);
    }
}

void cli_teal_run(cli *c)
{
    json_t *report = NULL;
    cli_sole_target(c);
    cli_with_job(c, c->operands.items[0], run, &report);
    if (report)
        cli_print_json(c, report);
}
