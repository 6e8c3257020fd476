#include "driver/user_rules.h"

#include "base/encoding.h"
#include "prove/cache.h"
#include "rules/loader.h"

ph_source *ph_add_lone_source(ph_context *context, const char *name, ph_bytes text)
{
    context->sources = NULL;
    return ph_copy_source(context, name, text);
}

ph_source *ph_read_lone_source(ph_context *context, const char *path)
{
    const char *outer = context->subject;
    context->sources = NULL;
    context->subject = path;
    ph_source *source = ph_read_source(context, path, PH_NO_POSITION);
    context->subject = outer;
    return source;
}

void ph_read_rule_files(ph_context *context, ph_strings paths, ph_sources *sources)
{
    for (uint32_t i = 0; i < paths.count; i++) {
        ph_source *source = ph_read_lone_source(context, paths.items[i]);
        PH_PUSH(context, *sources, source);
    }
}

ph_user_rules ph_load_user_rules(ph_context *context, const ph_rule_set *base, ph_sources sources)
{
    ph_rule_loader *loader = ph_new_rule_loader(context, base);
    static const char *const reports[] = {"opt-info", "opt-info-missed", "time-report"};
    for (size_t i = 0; i < PH_COUNT_OF(reports); i++)
        ph_reserve_rule_name(loader, reports[i], "report");

    const char *outer = context->subject;
    for (uint32_t i = 0; i < sources.count; i++) {
        ph_source *source = context->sources = sources.items[i];
        context->subject = source->path;
        ph_require_text(context, source);
        ph_load_rules(loader, source->path, source->bytes);
    }
    context->subject = outer;
    return (ph_user_rules){context, ph_finish_rules(loader), sources};
}

static uint32_t first_user_file(const ph_user_rules *rules)
{
    return rules->set->file_count - rules->sources.count;
}

void ph_report_rule(const ph_user_rules *rules, const ph_rule *rule, const char *explanation)
{
    ph_context *context = rules->context;
    int first_line = (int)strcspn(explanation, "\n") + 1;
    ph_text message = {0}, place = {0};
    ph_append(context, &message, "rule '%s' %.*s  %s\n%s", rule->name, first_line, explanation,
              rule->text, explanation + first_line);
    message.items[message.count - 1] = '\0';
    if (rule->file >= first_user_file(rules)) {
        context->sources = rules->sources.items[rule->file - first_user_file(rules)];
        ph_report(context, PH_ERROR, rule->position, message.items);
        return;
    }
    const char *outer = context->subject, *family = rules->set->families[rule->file];
    ph_append(context, &place, "rules/%s%s%s.rules:%u", family ? family : "", family ? "/" : "",
              rules->set->files[rule->file], rule->line);
    context->subject = place.items;
    ph_report(context, PH_ERROR, PH_NO_POSITION, message.items);
    context->subject = outer;
}

typedef struct {
    ph_user_rules *rules;
    const char *cache;
    bool has_failed;
} proving;

static void prove_each(ph_prover *prover, void *user)
{
    proving *job = user;
    ph_context *context = job->rules->context;
    ph_rule_set *set = job->rules->set;
    for (uint32_t i = 0; i < set->rule_count; i++) {
        const ph_rule *rule = &set->rules[i];
        if (rule->file < first_user_file(job->rules))
            continue;
        ph_verdict verdict = {.outcome = PH_PROVEN};
        if (!job->cache || !ph_find_cached_proof(context, job->cache, rule, &verdict.proof)) {
            verdict = ph_prove(prover, rule, set->nodes + rule->first_node, PH_ORDINARY_GOAL);
            if (job->cache && verdict.outcome == PH_PROVEN)
                ph_cache_proof(context, job->cache, rule, verdict.proof);
        }
        if (verdict.outcome != PH_PROVEN) {
            ph_report_rule(job->rules, rule, verdict.explanation);
            job->has_failed = true;
        }
        ph_set_proof(set, i, verdict.proof);
    }
}

void ph_prove_user_rules(ph_user_rules *rules, const char *cache)
{
    proving job = {.rules = rules, .cache = cache};
    if (!ph_with_prover(rules->context, prove_each, &job) || job.has_failed)
        ph_unwind(rules->context);
}
