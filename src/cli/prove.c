/* The command `prove`. */
#include "cli/cli.h"

#include "driver/user_rules.h"
#include "prove/cache.h"
#include "rules/proof.h"
#include "rules/record.h"

#include <jansson.h>
#include <stdio.h>
#include <unistd.h>

/* A recorded proof has been found before, so it is worth waiting for on a slower machine. */
enum { PATIENCE_FOR_RECORDED = 8 };

const char cli_prove_usage[] =
    "usage: pinhole prove [OPTION]... [FILE.rules]...\n"
    "\n"
    "Proves the rules of the files with z3 and cvc5, and prints each one's status. With no file,\n"
    "checks the built-in rules against the proofs that were recorded for them.\n"
    "\n"
    "options:\n"
    "  --only NAME     only this rule or file of rules; may be repeated\n"
    "  --sweep         try each integer width up to 64, and not only 1, 8, 16, 32 and 64\n"
    "  --record FILE   prove the rules that FILE lacks, or those of --only, and update it\n"
    "  --json          print the statuses as JSON\n";

static const char record_heading[] =
    "# Each rule's name, a hash of its text, its status, and the integer and float widths at "
    "which\n"
    "# it may fire. Written by scripts/record-proofs; see docs/proofs.md.\n";

typedef struct {
    cli *c;
    ph_user_rules rules;
    const ph_rule_set *set;
    const char *cache;
    /* The file of --record as it was, if there was one. */
    const char *old_record;
    ph_table record;
    ph_text new_record;
    json_t *report;
    uint32_t failures;
} proving;

static bool has_name(const ph_rule_set *set, const ph_rule *rule, const char *name)
{
    return strcmp(rule->name, name) == 0 || strcmp(set->files[rule->file], name) == 0;
}

static void check_name(const proving *job, const char *name)
{
    ph_suggestion suggestion = ph_suggest_for(name);
    for (const ph_rule *rule = job->set->rules; rule < job->set->rules + job->set->rule_count;
         rule++) {
        if (has_name(job->set, rule, name))
            return;
        ph_suggestion_offer(&suggestion, rule->name);
        ph_suggestion_offer(&suggestion, job->set->files[rule->file]);
    }
    job->c->failure_status = CLI_BAD_USAGE;
    ph_fail_unknown(&job->c->context, "rule", name, "", suggestion.nearest);
}

static bool is_wanted(const proving *job, const ph_rule *rule)
{
    for (uint32_t i = 0; i < job->c->names_to_prove.count; i++)
        if (has_name(job->set, rule, job->c->names_to_prove.items[i]))
            return true;
    return !job->c->names_to_prove.count && !ph_recorded_proof(&job->record, rule).status;
}

static bool bears_out(ph_proof found, ph_proof claim, ph_goal goal)
{
    bool is_as_strong = found.status == claim.status || (found.status == PH_PROOF_ALL_WIDTHS &&
                                                         claim.status == PH_PROOF_SOME_WIDTHS);
    return is_as_strong && !(claim.int_widths & goal.int_widths & ~found.int_widths) &&
           !(claim.float_widths & ~found.float_widths);
}

static ph_verdict check_recorded_proof(proving *job, ph_prover *prover, const ph_rule *rule,
                                       ph_goal goal)
{
    const ph_rule_node *nodes = job->set->nodes + rule->first_node;
    if (rule->proof.status == PH_PROOF_NONE)
        return (ph_verdict){.outcome = PH_UNDECIDED,
                            .explanation = "has no recorded proof; run scripts/record-proofs\n"};
    goal.int_widths &= rule->proof.int_widths;
    goal.float_widths = rule->proof.float_widths;
    ph_verdict verdict = ph_prove(prover, rule, nodes, goal);
    if (verdict.outcome != PH_REFUTED && !bears_out(verdict.proof, rule->proof, goal)) {
        goal.patience = PATIENCE_FOR_RECORDED;
        verdict = ph_prove(prover, rule, nodes, goal);
    }
    if (verdict.outcome != PH_PROVEN || bears_out(verdict.proof, rule->proof, goal))
        return verdict;
    ph_text text = {0};
    ph_append(&job->c->context, &text, "is not proven as recorded\n  recorded: ");
    ph_append_proof(&job->c->context, &text, rule->proof);
    ph_append(&job->c->context, &text, "  found: ");
    ph_append_proof(&job->c->context, &text, verdict.proof);
    return (ph_verdict){.outcome = PH_UNDECIDED, .explanation = text.items};
}

static void print_status(proving *job, const ph_rule *rule, ph_verdict verdict)
{
    ph_context *context = &job->c->context;
    ph_rule proven = *rule;
    proven.proof = verdict.proof;
    ph_text text = {0};
    if (verdict.outcome == PH_PROVEN)
        ph_describe_proof(context, &text, &proven);
    else
        ph_append(context, &text, "%s", verdict.explanation);
    if (verdict.outcome == PH_PROVEN && verdict.false_widths) {
        ph_append(context, &text, "; false, and so not used, at ");
        ph_describe_widths(context, &text, verdict.false_widths);
    }
    const char *status =
        verdict.outcome == PH_REFUTED ? "wrong" : ph_proof_status_name(verdict.proof.status);
    if (!job->c->wants_json && verdict.outcome == PH_PROVEN)
        (void)printf("%s: %s\n", rule->name, text.items);
    else if (job->c->wants_json &&
             json_array_append_new(job->report, json_pack("{sssIssss}", "name", rule->name, "line",
                                                          (json_int_t)rule->line, "status", status,
                                                          "detail", text.items)))
        ph_fail_for_memory(context);
    (void)fflush(stdout);
    PH_RELEASE(context, text);
}

static ph_proof prove_rule(proving *job, ph_prover *prover, const ph_rule *rule)
{
    ph_goal goal = PH_ORDINARY_GOAL;
    if (job->c->sweeps)
        goal.int_widths = UINT64_MAX;
    ph_verdict verdict = job->c->operands.count || job->c->record_path
                             ? ph_prove(prover, rule, job->set->nodes + rule->first_node, goal)
                             : check_recorded_proof(job, prover, rule, goal);
    print_status(job, rule, verdict);
    if (verdict.outcome != PH_PROVEN) {
        ph_report_rule(&job->rules, rule, verdict.explanation);
        job->failures++;
    } else if (job->cache) {
        ph_cache_proof(&job->c->context, job->cache, rule, verdict.proof);
    }
    return verdict.proof;
}

static bool is_line_of_a_rule(const ph_rule_set *set, const char *line)
{
    size_t length = strcspn(line, " ");
    for (const ph_rule *rule = set->rules; rule < set->rules + set->rule_count; rule++)
        if (strncmp(rule->name, line, length) == 0 && !rule->name[length])
            return true;
    return false;
}

/* They may be for the rules of targets that this build lacks. */
static void keep_other_lines(proving *job)
{
    for (const char *line = job->old_record; *(line += strspn(line, "\r\n"));) {
        int length = (int)strcspn(line, "\r\n");
        if (*line != '#' && !is_line_of_a_rule(job->set, line))
            ph_append(&job->c->context, &job->new_record, "%.*s\n", length, line);
        line += length;
    }
}

static void write_record(proving *job)
{
    cli *c = job->c;
    if (job->old_record && !c->operands.count)
        keep_other_lines(job);
    c->context.subject = c->record_path;
    ph_write_file(&c->context, c->record_path,
                  (ph_bytes){job->new_record.items, job->new_record.count});
}

static void prove_rules(ph_prover *prover, void *user)
{
    proving *job = user;
    ph_context *context = &job->c->context;
    ph_append(context, &job->new_record, "%s", record_heading);
    for (const ph_rule *rule = job->set->rules; rule < job->set->rules + job->set->rule_count;
         rule++) {
        ph_proof proof = is_wanted(job, rule) ? prove_rule(job, prover, rule)
                                              : ph_recorded_proof(&job->record, rule);
        if (proof.status != PH_PROOF_NONE)
            ph_append_record_line(context, &job->new_record, rule, proof);
    }
    if (job->report && json_dumpf(job->report, stdout, JSON_INDENT(2)) == 0)
        (void)putchar('\n');
    if (job->c->record_path)
        write_record(job);
}

void cli_prove(cli *c)
{
    proving job = {.c = c};
    c->failure_status = CLI_BAD_INPUT;
    ph_sources sources = {0};
    ph_read_rule_files(&c->context, c->operands, &sources);
    job.rules = ph_load_user_rules(&c->context, sources.count ? NULL : &ph_builtin_rules, sources);
    job.set = job.rules.set;
    job.cache = c->operands.count ? cli_proof_cache(c) : NULL;
    for (uint32_t i = 0; i < c->names_to_prove.count; i++)
        check_name(&job, c->names_to_prove.items[i]);
    if (c->record_path && access(c->record_path, F_OK) == 0) {
        ph_arena arena = ph_arena_create(&c->context);
        ph_bytes record = ph_read_lone_source(&c->context, c->record_path)->bytes;
        job.record = ph_read_record(&arena, record);
        job.old_record = record.data;
    }

    job.report = c->wants_json ? json_array() : NULL;
    bool is_done = ph_with_prover(&c->context, prove_rules, &job);
    json_decref(job.report);
    if (!is_done || job.failures)
        cli_fail_quietly(c);
}
