/* The commands `rules` and `passes`. */
#include "cli/cli.h"

#include <jansson.h>
#include <stdio.h>

static const struct {
    unsigned analysis;
    const char *name;
} analyses[] = {
    {PH_CFG, "cfg"},
    {PH_DOMINATORS, "dominators"},
    {PH_CONSTRUCTS, "constructs"},
    {PH_USES, "uses"},
};

/* Takes over `list`. */
static void print_json(cli *c, json_t *list, bool is_complete)
{
    if (is_complete && json_dumpf(list, stdout, JSON_INDENT(2)) == 0)
        (void)putchar('\n');
    json_decref(list);
    c->failure_status = CLI_BAD_INPUT;
    if (!is_complete)
        ph_fail(&c->context, PH_NO_POSITION, "out of memory");
}

static bool is_wanted(const cli *c, const ph_rule *rule)
{
    const char *name = c->operands.count ? c->operands.items[0] : NULL;
    return !name || strcmp(rule->name, name) == 0 ||
           strcmp(c->choices.rule_set->files[rule->file], name) == 0;
}

static void check_rule_name(cli *c)
{
    const ph_rule_set *set = c->choices.rule_set;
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
    cli_fail_unknown(c, "rule", c->operands.items[0], "", suggestion.nearest);
}

void cli_list_rules(cli *c)
{
    const ph_rule_set *set = c->choices.rule_set;
    check_rule_name(c);
    json_t *list = c->wants_json ? json_array() : NULL;
    bool is_complete = true;
    const char *heading = NULL;
    for (uint32_t i = 0; i < set->rule_count; i++) {
        const ph_rule *rule = &set->rules[i];
        const char *file = set->files[rule->file];
        if (!is_wanted(c, rule))
            continue;
        if (c->wants_json) {
            is_complete &= !json_array_append_new(
                list, json_pack("{ssssss}", "name", rule->name, "file", file, "rule", rule->text));
            continue;
        }
        if (file != heading)
            (void)printf("%s// %s.rules\n", heading ? "\n" : "", file);
        heading = file;
        (void)printf("%s: %s\n", rule->name, rule->text);
    }
    if (c->wants_json)
        print_json(c, list, is_complete);
}

/* Every analysis rests on the first, and constructs on dominators. */
static unsigned needs_of(const ph_pass *pass)
{
    unsigned needs = ph_passes[pass->host].needs;
    return needs | (needs ? PH_CFG : 0) | (needs & PH_CONSTRUCTS ? PH_DOMINATORS : 0);
}

static json_t *analyses_as_json(unsigned set)
{
    json_t *list = json_array();
    for (size_t i = 0; list && i < PH_COUNT_OF(analyses); i++) {
        if ((set & analyses[i].analysis) &&
            json_array_append_new(list, json_string(analyses[i].name))) {
            json_decref(list);
            list = NULL;
        }
    }
    return list;
}

static void print_analyses(const char *label, unsigned set)
{
    (void)printf("%s%s", label, set ? "" : " nothing");
    for (size_t i = 0; i < PH_COUNT_OF(analyses); i++)
        if (set & analyses[i].analysis)
            (void)printf(" %s", analyses[i].name);
}

void cli_list_passes(cli *c)
{
    if (c->operands.count)
        ph_fail(&c->context, PH_NO_POSITION, "'passes' takes no name");
    json_t *list = c->wants_json ? json_array() : NULL;
    bool is_complete = true;
    for (const ph_pass *pass = ph_passes; pass < ph_passes + PH_PASS_COUNT; pass++) {
        const ph_pass *host = &ph_passes[pass->host];
        if (c->wants_json) {
            is_complete &= !json_array_append_new(
                list, json_pack("{ssssss?soso}", "name", pass->name, "summary", pass->summary,
                                "part_of", host == pass ? NULL : host->name, "needs",
                                analyses_as_json(needs_of(pass)), "keeps",
                                analyses_as_json(host->keeps)));
            continue;
        }
        (void)printf("%-18s %s\n%-18s ", pass->name, pass->summary, "");
        if (host != pass)
            (void)printf("part of %s; ", host->name);
        print_analyses("needs:", needs_of(pass));
        print_analyses("; keeps:", host->keeps);
        (void)putchar('\n');
    }
    if (c->wants_json)
        print_json(c, list, is_complete);
}
