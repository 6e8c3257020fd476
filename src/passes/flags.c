#include "passes/flags.h"

#include "base/text.h"

ph_flag_choices ph_default_choices(ph_context *context, const ph_rule_set *rule_set)
{
    int8_t *rules = ph_resize(context, NULL, rule_set->rule_count, sizeof *rules);
    memset(rules, 0, rule_set->rule_count);
    return (ph_flag_choices){
        .context = context, .rule_set = rule_set, .level = PH_LEVEL_SPEED, .rules = rules};
}

ph_flag_choices ph_copy_choices(const ph_flag_choices *choices)
{
    ph_flag_choices copy = ph_default_choices(choices->context, choices->rule_set);
    copy.level = choices->level;
    for (uint32_t i = 0; i < choices->flags.count; i++)
        ph_choose(&copy, choices->flags.items[i].name, choices->flags.items[i].is_on);
    return copy;
}

bool ph_choose(ph_flag_choices *choices, const char *name, bool on)
{
    const ph_rule_set *set = choices->rule_set;
    int8_t choice = on ? 1 : -1;
    bool found = false;
    ph_text copy = {0};
    ph_append(choices->context, &copy, "%s", name);
    PH_PUSH(choices->context, choices->flags, ((ph_flag_choice){copy.items, on}));
    for (unsigned pass = 0; pass < PH_PASS_COUNT; pass++) {
        if (strcmp(ph_passes[pass].name, name) == 0) {
            choices->passes[pass] = choice;
            found = true;
        }
    }
    for (uint32_t i = 0; i < set->rule_count; i++) {
        const ph_rule *rule = &set->rules[i];
        if (strcmp(rule->name, name) == 0 || strcmp(set->files[rule->file], name) == 0) {
            choices->rules[i] = choice;
            found = true;
        }
    }
    return found;
}

const char *ph_nearest_flag_name(const ph_rule_set *rule_set, const char *name)
{
    ph_suggestion suggestion = ph_suggest_for(name);
    for (unsigned pass = 0; pass < PH_PASS_COUNT; pass++)
        ph_suggestion_offer(&suggestion, ph_passes[pass].name);
    for (uint32_t i = 0; i < rule_set->file_count; i++)
        ph_suggestion_offer(&suggestion, rule_set->files[i]);
    for (uint32_t i = 0; i < rule_set->rule_count; i++)
        ph_suggestion_offer(&suggestion, rule_set->rules[i].name);
    return suggestion.nearest;
}

static bool is_on(const ph_flag_choices *choices, int8_t choice, ph_pass_id host)
{
    return choice ? choice > 0 : choices->level != PH_LEVEL_NONE || choices->passes[host] > 0;
}

/* Asking for a rule or a step at -O0 brings in the pass that does it, and nothing else. */
static void need_host(const ph_flag_choices *choices, ph_selection *selection, ph_pass_id host)
{
    selection->passes[host] = choices->passes[host] >= 0;
}

ph_selection ph_select(ph_context *context, const ph_flag_choices *choices)
{
    const ph_rule_set *set = choices->rule_set;
    bool *rules = ph_resize(context, NULL, set->rule_count, sizeof *rules);
    ph_selection selection = {.choices = choices,
                              .rule_set = set,
                              .rules = rules,
                              .for_size = choices->level == PH_LEVEL_SIZE};
    for (unsigned pass = 0; pass < PH_PASS_COUNT; pass++)
        selection.passes[pass] = is_on(choices, choices->passes[pass], ph_passes[pass].host);
    /* Propagation is nothing without evaluation. */
    if (choices->passes[PH_PASS_SCCP] > 0 && !choices->passes[PH_PASS_CONSTANT_FOLDING])
        selection.passes[PH_PASS_CONSTANT_FOLDING] = true;

    for (unsigned pass = 0; pass < PH_PASS_COUNT; pass++)
        if (choices->passes[pass] > 0)
            need_host(choices, &selection, ph_passes[pass].host);
    for (uint32_t i = 0; i < set->rule_count; i++) {
        rules[i] = !set->families[set->rules[i].file] &&
                   is_on(choices, choices->rules[i], PH_PASS_SIMPLIFY);
        if (choices->rules[i] > 0)
            need_host(choices, &selection, PH_PASS_SIMPLIFY);
    }
    return selection;
}

const ph_selection *ph_with_rules_of(ph_context *context, const ph_selection *selection,
                                     const char *family)
{
    const ph_rule_set *set = selection->rule_set;
    ph_selection *own = ph_resize(context, NULL, 1, sizeof *own + set->rule_count);
    bool *rules = memcpy(own + 1, selection->rules, set->rule_count);
    *own = *selection;
    own->rules = rules;
    for (uint32_t i = 0; i < set->rule_count; i++) {
        const char *owner = set->families[set->rules[i].file];
        if (owner && strcmp(owner, family) == 0)
            rules[i] = is_on(own->choices, own->choices->rules[i], PH_PASS_SIMPLIFY);
    }
    return own;
}

bool ph_selects_nothing(const ph_selection *selection)
{
    for (unsigned pass = 0; pass < PH_PASS_COUNT; pass++)
        if (selection->passes[pass] && ph_passes[pass].host == pass)
            return false;
    return true;
}
