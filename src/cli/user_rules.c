#include "cli/user_rules.h"

#include "prove/cache.h"
#include "rules/loader.h"

#include <stdio.h>
#include <stdlib.h>

ph_bytes cli_read_source(cli *c, const char *path)
{
    /* Positions in each file count from its own start. */
    c->context.sources = NULL;
    c->subject = "pinhole";
    if (!path)
        return (ph_bytes){0};
    c->subject = strcmp(path, "-") == 0 ? "<stdin>" : path;
    return ph_read_source(&c->context, path, PH_NO_POSITION)->bytes;
}

cli_rules cli_read_rules(cli *c, const ph_rule_set *base, cli_words paths)
{
    ph_rule_loader *loader = ph_new_rule_loader(&c->context, base);
    for (unsigned pass = 0; pass < PH_PASS_COUNT; pass++)
        ph_reserve_rule_name(loader, ph_passes[pass].name, "pass");
    static const char *const options[] = {"opt-info", "opt-info-missed", "time-report"};
    for (size_t i = 0; i < PH_COUNT_OF(options); i++)
        ph_reserve_rule_name(loader, options[i], "report");

    uint32_t first = base ? base->file_count : 0;
    ph_arena arena = ph_arena_create(&c->context);
    ph_source **sources = PH_NEW_ARRAY(&arena, ph_source *, first + paths.count);
    for (uint32_t i = 0; i < paths.count; i++) {
        ph_load_rules(loader, paths.items[i], cli_read_source(c, paths.items[i]));
        sources[first + i] = c->context.sources;
    }
    cli_read_source(c, NULL);
    return (cli_rules){&c->context, ph_finish_rules(loader), sources};
}

void cli_report_rule(const cli_rules *rules, const ph_rule *rule, const char *explanation)
{
    ph_source *source = rules->sources[rule->file];
    int first_line = (int)strcspn(explanation, "\n") + 1;
    if (source) {
        ph_place place = ph_place_in(rules->context, source, rule->position);
        (void)fprintf(stderr, "%s:%u:%u", source->path, place.line, place.column);
    } else {
        (void)fprintf(stderr, "rules/%s.rules:%u", rules->set->files[rule->file], rule->line);
    }
    (void)fprintf(stderr, ": error: rule '%s' %.*s  %s\n%s", rule->name, first_line, explanation,
                  rule->text, explanation + first_line);
}

const char *cli_proof_cache(cli *c)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    ph_text folder = {0};
    if (cache && *cache == '/')
        ph_append(&c->context, &folder, "%s/pinhole/proofs", cache);
    else if (home && *home == '/')
        ph_append(&c->context, &folder, "%s/.cache/pinhole/proofs", home);
    return folder.items;
}

typedef struct {
    cli *c;
    cli_rules rules;
    bool has_failed;
} loading;

static void prove_new_rules(ph_prover *prover, void *user)
{
    loading *job = user;
    ph_context *context = &job->c->context;
    ph_rule_set *set = job->rules.set;
    const char *cache = cli_proof_cache(job->c);
    for (uint32_t i = ph_builtin_rules.rule_count; i < set->rule_count; i++) {
        const ph_rule *rule = &set->rules[i];
        ph_verdict verdict = {.outcome = PH_PROVEN};
        if (!cache || !ph_find_cached_proof(context, cache, rule, &verdict.proof)) {
            verdict = ph_prove(prover, rule, set->nodes + rule->first_node, PH_ORDINARY_GOAL);
            if (cache && verdict.outcome == PH_PROVEN)
                ph_cache_proof(context, cache, rule, verdict.proof);
        }
        if (verdict.outcome != PH_PROVEN) {
            cli_report_rule(&job->rules, rule, verdict.explanation);
            job->has_failed = true;
        }
        ph_set_proof(set, i, verdict.proof);
    }
}

const ph_rule_set *cli_load_rules(cli *c)
{
    c->failure_status = CLI_BAD_INPUT;
    loading job = {.c = c, .rules = cli_read_rules(c, &ph_builtin_rules, c->rule_files)};
    if (!c->trusts_rules && (!ph_with_prover(&c->context, prove_new_rules, &job) || job.has_failed))
        cli_fail_quietly(c);
    c->failure_status = CLI_BAD_USAGE;
    return job.rules.set;
}
