#include "driver/options.h"

#define FIELD(name) offsetof(ph_settings, name)

static const ph_option shared_options[] = {
    {"-O", PH_TAKES_OPTIMIZATION, PH_OPTION_LEVEL, PH_LEVEL_SPEED},
    {"-O0", PH_TAKES_OPTIMIZATION, PH_OPTION_LEVEL, PH_LEVEL_NONE},
    {"-Os", PH_TAKES_OPTIMIZATION, PH_OPTION_LEVEL, PH_LEVEL_SIZE},
    {"--target", PH_TAKES_TARGET, PH_OPTION_TARGET, 0},
    {"--rules", PH_TAKES_RULES, PH_OPTION_LIST, FIELD(rule_files)},
    {"--trust-rules", PH_TAKES_RULES, PH_OPTION_SWITCH, FIELD(trusts_rules)},
    {"--emit", PH_TAKES_TRACE, PH_OPTION_EMIT, 0},
    {"--fuel", PH_TAKES_TRACE, PH_OPTION_NUMBER, FIELD(fuel)},
    {"-fopt-info", PH_TAKES_TRACE, PH_OPTION_SWITCH, FIELD(wants_rewrites)},
    {"-fopt-info-missed", PH_TAKES_TRACE, PH_OPTION_SWITCH, FIELD(wants_misses)},
    {0},
};

enum { TABLES = 2 };

typedef struct {
    ph_context *context;
    ph_settings *settings;
    ph_option_table tables[TABLES];
    unsigned takes;
    ph_strings words;
    uint32_t at;
    const ph_target *likely_target;
} parser;

#define EACH_OPTION(option, table, p)                                                              \
    for (const ph_option_table *(table) = (p)->tables; (table) < (p)->tables + TABLES; (table)++)  \
        for (const ph_option *(option) = (table)->options; (option) && (option)->name; (option)++)

typedef struct {
    const ph_option *option;
    void *field;
    /* If the word has one in it, as --fuel=9 and -j4 do. */
    const char *value;
} found_option;

void ph_fail_unknown(ph_context *context, const char *what, const char *name, const char *prefix,
                     const char *nearest)
{
    if (nearest)
        ph_fail(context, PH_NO_POSITION, "unknown %s '%s'; did you mean '%s%s'?", what, name,
                prefix, nearest);
    ph_fail(context, PH_NO_POSITION, "unknown %s '%s'; see 'pinhole --help'", what, name);
}

static bool has_value(const ph_option *option)
{
    return option->kind != PH_OPTION_SWITCH && option->kind != PH_OPTION_LEVEL;
}

static found_option find_option(const parser *p, const char *word)
{
    EACH_OPTION (option, table, p) {
        size_t length = strlen(option->name);
        if (strncmp(word, option->name, length) != 0)
            continue;
        found_option found = {option, (char *)table->fields + option->place, NULL};
        const char *rest = word + length;
        bool is_long = option->name[1] == '-';
        if (is_long && has_value(option) && *rest == '=')
            found.value = rest + 1;
        else if (!is_long && option->kind == PH_OPTION_NUMBER && *rest >= '0' && *rest <= '9')
            found.value = rest;
        if (!*rest || found.value)
            return found;
    }
    return (found_option){0};
}

static ph_number parse_number(ph_context *context, const char *name, const char *text)
{
    ph_number number = {.is_given = true};
    for (const char *at = text; *at; at++) {
        if (*at < '0' || *at > '9')
            ph_fail(context, PH_NO_POSITION, "%s needs a whole number, not '%s'", name, text);
        if (__builtin_mul_overflow(number.value, 10, &number.value) ||
            __builtin_add_overflow(number.value, *at - '0', &number.value))
            ph_fail(context, PH_NO_POSITION, "%s is too large for %s", text, name);
    }
    return number;
}

static const ph_target *parse_target(ph_context *context, const char *name)
{
    const ph_target *named = ph_target_named(name);
    if (named)
        return named;
    ph_suggestion suggestion = ph_suggest_for(name);
    for (const ph_target *const *target = ph_targets; *target; target++)
        ph_suggestion_offer(&suggestion, (*target)->name);
    ph_fail_unknown(context, "target", name, "", suggestion.nearest);
}

static ph_emit parse_emit(ph_context *context, const char *name)
{
    for (ph_emit emit = PH_EMIT_IR; emit <= PH_EMIT_IL; emit++)
        if (strcmp(name, ph_emit_names[emit]) == 0)
            return emit;
    ph_fail_unknown(context, "--emit form", name, "", "ir");
}

static void take_option(parser *p, found_option found)
{
    const ph_option *option = found.option;
    if (option->group && !(option->group & p->takes))
        ph_fail(p->context, PH_NO_POSITION, "this command does not take %s", option->name);
    const char *value = found.value;
    if (has_value(option) && !value && p->at + 1 < p->words.count)
        value = p->words.items[++p->at];
    value = value ? value : "";
    if (has_value(option) && !*value)
        ph_fail(p->context, PH_NO_POSITION, "%s needs a value", option->name);

    switch (option->kind) {
    case PH_OPTION_SWITCH: *(bool *)found.field = true; break;
    case PH_OPTION_TEXT: *(const char **)found.field = value; break;
    case PH_OPTION_LIST: PH_PUSH(p->context, *(ph_strings *)found.field, value); break;
    case PH_OPTION_NUMBER:
        *(ph_number *)found.field = parse_number(p->context, option->name, value);
        break;
    case PH_OPTION_LEVEL: p->settings->choices.level = (ph_level)option->place; break;
    case PH_OPTION_TARGET: p->settings->target = parse_target(p->context, value); break;
    case PH_OPTION_EMIT: p->settings->emit = parse_emit(p->context, value); break;
    }
}

/* Two targets may spell an option alike, so the one that the other words point to goes first. */
static const ph_target *likely_target(const parser *p)
{
    const ph_target *by_extension = NULL;
    for (uint32_t i = 0; i < p->words.count; i++) {
        found_option found = find_option(p, p->words.items[i]);
        if (!found.option) {
            by_extension = by_extension ? by_extension : ph_target_of(p->words.items[i]);
            continue;
        }
        if (has_value(found.option) && !found.value && i + 1 < p->words.count)
            found.value = p->words.items[++i];
        if (found.option->kind == PH_OPTION_TARGET && found.value)
            return ph_target_named(found.value);
    }
    return by_extension;
}

static bool take_option_of(parser *p, const ph_target *target)
{
    if (!target || !target->check_option)
        return false;
    const char *const *words = p->words.items + p->at;
    uint32_t count = target->check_option(p->context, words, p->words.count - p->at);
    if (!count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        PH_PUSH(p->context, p->settings->target_options, words[i]);
    p->at += count - 1;
    return true;
}

static bool take_target_option(parser *p)
{
    bool is_taken = take_option_of(p, p->likely_target);
    for (const ph_target *const *target = ph_targets; *target && !is_taken; target++)
        is_taken = take_option_of(p, *target);
    return is_taken;
}

/* A target's options are the words of its help that start with two dashes. */
static void offer_target_options(ph_context *context, ph_suggestion *suggestion, const char *help)
{
    while (help && (help = strstr(help, " --"))) {
        ph_text name = {0};
        size_t length = strspn(++help, "-abcdefghijklmnopqrstuvwxyz");
        ph_append(context, &name, "%.*s", (int)length, help);
        ph_suggestion_offer(suggestion, name.items);
    }
}

static const char *nearest_option(const parser *p, const char *word)
{
    ph_text name = {0};
    ph_append(p->context, &name, "%.*s", (int)strcspn(word, "="), word);
    ph_suggestion suggestion = ph_suggest_for(name.items);
    EACH_OPTION (option, table, p)
        if (option->group & p->takes)
            ph_suggestion_offer(&suggestion, option->name);
    for (const ph_target *const *at = ph_targets; *at && p->takes & PH_TAKES_TARGET; at++)
        offer_target_options(p->context, &suggestion, (*at)->help);
    return suggestion.nearest;
}

static void parse_option(parser *p)
{
    const char *word = p->words.items[p->at];
    found_option found = find_option(p, word);
    if (found.option)
        take_option(p, found);
    else if (p->takes & PH_TAKES_OPTIMIZATION && strncmp(word, "-f", 2) == 0)
        PH_PUSH(p->context, p->settings->switches, word);
    else if (!(p->takes & PH_TAKES_TARGET) || !take_target_option(p))
        ph_fail_unknown(p->context, "option", word, "", nearest_option(p, word));
}

ph_strings ph_parse_options(ph_context *context, ph_settings *settings, ph_strings words,
                            unsigned takes, ph_option_table own)
{
    parser p = {context, settings, {{shared_options, settings}, own}, takes, words, 0, NULL};
    p.likely_target = likely_target(&p);
    settings->choices.level = PH_LEVEL_SPEED;
    ph_strings operands = {0};
    for (bool only_operands = false; p.at < words.count; p.at++) {
        const char *word = words.items[p.at];
        if (only_operands || word[0] != '-' || !word[1])
            PH_PUSH(context, operands, word);
        else if (strcmp(word, "--") == 0)
            only_operands = true;
        else
            parse_option(&p);
    }
    return operands;
}

static void apply_switch(const parser *p, const char *word)
{
    ph_flag_choices *choices = &p->settings->choices;
    bool on = strncmp(word, "-fno-", strlen("-fno-")) != 0;
    const char *prefix = on ? "-f" : "-fno-";
    const char *name = word + strlen(prefix);
    if (ph_choose(choices, name, on) || ph_is_own_pass_name(name))
        return;

    const char *nearest = ph_nearest_flag_name(choices->rule_set, name);
    ph_suggestion suggestion = ph_suggest_for(name);
    if (nearest)
        ph_suggestion_offer(&suggestion, nearest);
    for (const ph_target *const *target = ph_targets; *target; target++)
        for (const ph_own_pass *pass = (*target)->passes; pass && pass->name; pass++)
            ph_suggestion_offer(&suggestion, pass->name);
    /* A misspelt -fopt-info is nearer to that than to any rule. */
    EACH_OPTION (option, table, p)
        if (on && option->name[1] == 'f')
            ph_suggestion_offer(&suggestion, option->name + strlen(prefix));
    ph_fail_unknown(p->context, "rule or pass in", word, prefix, suggestion.nearest);
}

void ph_choose_rules(ph_context *context, ph_settings *settings, const ph_rule_set *rules,
                     ph_option_table own)
{
    ph_level level = settings->choices.level;
    settings->choices = ph_default_choices(context, rules);
    settings->choices.level = level;
    parser p = {.context = context, .settings = settings, .tables = {{shared_options, NULL}, own}};
    for (uint32_t i = 0; i < settings->switches.count; i++)
        apply_switch(&p, settings->switches.items[i]);
}
