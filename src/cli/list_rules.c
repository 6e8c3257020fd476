/* The command `rules`. */
#include "cli/json.h"
#include "rules/proof.h"
#include "rules/window.h"

#include <stdio.h>

static bool is_wanted(const cli *c, const ph_rule *rule)
{
    const char *name = c->operands.count ? c->operands.items[0] : NULL;
    return !name || strcmp(rule->name, name) == 0 ||
           strcmp(c->settings.choices.rule_set->files[rule->file], name) == 0;
}

static void check_rule_name(cli *c)
{
    const ph_rule_set *set = c->settings.choices.rule_set;
    if (c->operands.count > 1)
        ph_fail(&c->context, PH_NO_POSITION, "'rules' takes one name at most");
    if (c->operands.count == 0)
        return;
    ph_suggestion suggestion = ph_suggest_for(c->operands.items[0]);
    for (uint32_t i = 0; i < set->rule_count; i++) {
        if (is_wanted(c, &set->rules[i]))
            return;
        ph_suggestion_offer(&suggestion, set->rules[i].name);
        ph_suggestion_offer(&suggestion, set->files[set->rules[i].file]);
    }
    ph_fail_unknown(&c->context, "rule", c->operands.items[0], "", suggestion.nearest);
}

static bool fires_on(const cli *c, const ph_rule *rule, const ph_target *target)
{
    const char *family = c->settings.choices.rule_set->families[rule->file];
    return (!family || strcmp(family, target->family) == 0) &&
           rule->domains & target->vocabulary->domains &&
           (!ph_is_window_rule(rule) || target->vocabulary->uses_windows);
}

static json_t *rule_as_json(cli *c, const ph_rule *rule)
{
    ph_text proof = {0};
    ph_describe_proof(&c->context, &proof, rule);
    json_t *targets = json_array();
    for (const ph_target *const *target = ph_targets; *target; target++)
        if (fires_on(c, rule, *target))
            cli_json_append(&targets, json_string((*target)->name));
    return json_pack("{sssosIsossssso}", "name", rule->name, "file",
                     cli_json_text(c->settings.choices.rule_set->files[rule->file]), "line",
                     (json_int_t)rule->line, "rule", cli_json_text(rule->text), "status",
                     ph_proof_status_name(rule->proof.status), "proof", proof.items, "targets",
                     targets);
}

static void explain_rule(cli *c, const ph_rule *rule)
{
    const char *file = c->settings.choices.rule_set->files[rule->file];
    ph_text proof = {0}, targets = {0};
    ph_describe_proof(&c->context, &proof, rule);
    for (const ph_target *const *target = ph_targets; *target; target++)
        if (fires_on(c, rule, *target))
            ph_append(&c->context, &targets, " %s", (*target)->name);
    (void)printf("  file:    %s.rules, line %u\n"
                 "  proof:   %s\n"
                 "  targets:%s\n"
                 "  off:     -fno-%s, or -fno-%s for its whole file\n",
                 file, rule->line, proof.items, targets.count ? targets.items : " none", rule->name,
                 file);
}

void cli_list_rules(cli *c)
{
    const ph_rule_set *set = c->settings.choices.rule_set;
    check_rule_name(c);
    json_t *list = c->wants_json ? json_array() : NULL;
    const char *heading = NULL;
    for (const ph_rule *rule = set->rules; rule < set->rules + set->rule_count; rule++) {
        const char *file = set->files[rule->file];
        if (!is_wanted(c, rule))
            continue;
        if (c->wants_json) {
            cli_json_append(&list, rule_as_json(c, rule));
            continue;
        }
        bool is_named = c->operands.count && strcmp(rule->name, c->operands.items[0]) == 0;
        if (file != heading && !is_named)
            (void)printf("%s// %s.rules\n", heading ? "\n" : "", file);
        heading = file;
        (void)printf("%s: %s\n", rule->name, rule->text);
        if (is_named)
            explain_rule(c, rule);
    }
    if (c->wants_json)
        cli_print_json(c, list);
}
