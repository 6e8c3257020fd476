/* Rule sets from text, and folders that use them. */
#ifndef PH_TESTS_RULES_FIXTURE_H
#define PH_TESTS_RULES_FIXTURE_H

#include "fixture.h"

#include "rules/fold.h"
#include "rules/loader.h"

typedef struct {
    ph_rule_loader *loader;
    const char *text;
} load_job;

static inline void run_load_job(void *argument)
{
    const load_job *job = argument;
    ph_load_rules(job->loader, "folder/mine.rules", (ph_bytes){job->text, strlen(job->text)});
}

/* Returns null after an error. */
static inline const ph_rule_set *try_load(fixture *test, const ph_rule_set *base, const char *text)
{
    load_job job = {ph_new_rule_loader(&test->context, base), text};
    return ph_try(&test->context, run_load_job, &job) ? ph_finish_rules(job.loader) : NULL;
}

static inline const ph_rule_set *load(fixture *test, const ph_rule_set *base, const char *text)
{
    const ph_rule_set *set = try_load(test, base, text);
    if (!set)
        fail_msg("%s, at byte %u of:\n%s", test->error, test->error_position, text);
    return set;
}

static inline bool *rule_switches(ph_module *module, const ph_rule_set *set, bool on)
{
    return memset(PH_RAW_ARRAY(&module->arena, bool, set->rule_count), on, set->rule_count);
}

#endif
