#include "cli/cli.h"

typedef enum { SWITCH, TEXT, WORDS, NUMBER, LEVEL, TARGET, EMIT, PASS } option_kind;

typedef struct {
    const char *name;
    unsigned group; /* 0 if every command takes it */
    option_kind kind;
    /* Where in a `cli` it goes, or which level it is. */
    size_t place;
} option;

static const option options[] = {
    {"--help", 0, SWITCH, offsetof(cli, wants_help)},
    {"-h", 0, SWITCH, offsetof(cli, wants_help)},
    {"-O", CLI_TAKES_OPTIMIZATION, LEVEL, PH_LEVEL_SPEED},
    {"-O0", CLI_TAKES_OPTIMIZATION, LEVEL, PH_LEVEL_NONE},
    {"-Os", CLI_TAKES_OPTIMIZATION, LEVEL, PH_LEVEL_SIZE},
    {"--target", CLI_TAKES_TARGET, TARGET, 0},
    {"--json", CLI_TAKES_JSON, SWITCH, offsetof(cli, wants_json)},
    {"--rules", CLI_TAKES_RULES, WORDS, offsetof(cli, rule_files)},
    {"--trust-rules", CLI_TAKES_RULES, SWITCH, offsetof(cli, trusts_rules)},
    {"-o", CLI_TAKES_OUTPUT, TEXT, offsetof(cli, output)},
    {"-v", CLI_TAKES_OUTPUT, SWITCH, offsetof(cli, is_verbose)},
    {"--out-dir", CLI_TAKES_BATCH, TEXT, offsetof(cli, output_folder)},
    {"-j", CLI_TAKES_BATCH, NUMBER, offsetof(cli, threads)},
    {"--emit", CLI_TAKES_REPORTS, EMIT, 0},
    {"--fuel", CLI_TAKES_REPORTS, NUMBER, offsetof(cli, fuel)},
    {"--print-after", CLI_TAKES_REPORTS, PASS, 0},
    {"-fopt-info", CLI_TAKES_REPORTS, SWITCH, offsetof(cli, wants_rewrites)},
    {"-fopt-info-missed", CLI_TAKES_REPORTS, SWITCH, offsetof(cli, wants_misses)},
    {"-ftime-report", CLI_TAKES_REPORTS, SWITCH, offsetof(cli, wants_times)},
    {"--test", CLI_TAKES_TEST, TEXT, offsetof(cli, test)},
    {"--top", CLI_TAKES_TOP, NUMBER, offsetof(cli, top)},
    {"--only", CLI_TAKES_PROOF, WORDS, offsetof(cli, names_to_prove)},
    {"--sweep", CLI_TAKES_PROOF, SWITCH, offsetof(cli, sweeps)},
    {"--record", CLI_TAKES_PROOF, TEXT, offsetof(cli, record_path)},
};

const char *const cli_emit_names[] = {[PH_EMIT_IR] = "ir", [PH_EMIT_IL] = "il"};

typedef struct {
    cli *c;
    const char *const *words;
    uint32_t count, at;
    unsigned takes;
    const ph_target *likely_target;
    /* The -f flags, which wait until all the rules are loaded. */
    cli_words switches;
} parser;

static bool has_value(const option *o)
{
    return o->kind != SWITCH && o->kind != LEVEL;
}

static bool is_taken(const parser *p, const option *o)
{
    return !o->group || o->group & p->takes;
}

/* Sets `*value` if the word has one in it, as --fuel=9 and -j4 do. */
static const option *find_option(const char *word, const char **value)
{
    for (const option *o = options; o < options + PH_COUNT_OF(options); o++) {
        size_t length = strlen(o->name);
        if (strncmp(word, o->name, length) != 0)
            continue;
        const char *rest = word + length;
        if (o->name[1] == '-' && has_value(o) && *rest == '=')
            *value = rest + 1;
        else if (o->name[1] != '-' && o->kind == NUMBER && *rest >= '0' && *rest <= '9')
            *value = rest;
        if (!*rest || *value)
            return o;
    }
    return NULL;
}

static cli_number parse_number(cli *c, const char *name, const char *text)
{
    cli_number number = {.is_given = true};
    for (const char *at = text; *at; at++) {
        if (*at < '0' || *at > '9')
            ph_fail(&c->context, PH_NO_POSITION, "%s needs a whole number, not '%s'", name, text);
        if (__builtin_mul_overflow(number.value, 10, &number.value) ||
            __builtin_add_overflow(number.value, *at - '0', &number.value))
            ph_fail(&c->context, PH_NO_POSITION, "%s is too large for %s", text, name);
    }
    return number;
}

static void parse_pass(cli *c, const char *name)
{
    bool is_known = false;
    ph_suggestion suggestion = ph_suggest_for(name);
    ph_suggestion_offer(&suggestion, "all");
    for (const ph_pass *pass = ph_passes; pass < ph_passes + PH_PASS_COUNT; pass++) {
        ph_suggestion_offer(&suggestion, pass->name);
        if (strcmp(name, pass->name) == 0 || strcmp(name, "all") == 0)
            is_known = c->prints_after[pass->host] = true;
    }
    if (!is_known)
        cli_fail_unknown(c, "pass", name, "", suggestion.nearest);
}

static const ph_target *parse_target(cli *c, const char *name)
{
    const ph_target *named = ph_target_named(name);
    if (named)
        return named;
    ph_suggestion suggestion = ph_suggest_for(name);
    for (const ph_target *const *target = ph_targets; *target; target++)
        ph_suggestion_offer(&suggestion, (*target)->name);
    cli_fail_unknown(c, "target", name, "", suggestion.nearest);
}

static ph_emit parse_emit(cli *c, const char *name)
{
    for (size_t emit = PH_EMIT_IR; emit < PH_COUNT_OF(cli_emit_names); emit++)
        if (strcmp(name, cli_emit_names[emit]) == 0)
            return (ph_emit)emit;
    cli_fail_unknown(c, "--emit form", name, "", "ir");
}

static void set_value(cli *c, const option *o, const char *value)
{
    void *place = (char *)c + o->place;
    switch (o->kind) {
    case TEXT: *(const char **)place = value; break;
    case WORDS: PH_PUSH(&c->context, *(cli_words *)place, value); break;
    case NUMBER: *(cli_number *)place = parse_number(c, o->name, value); break;
    case TARGET: c->target = parse_target(c, value); break;
    case PASS: parse_pass(c, value); break;
    default: c->emit = parse_emit(c, value);
    }
}

static void take_option(parser *p, const option *o, const char *value)
{
    cli *c = p->c;
    if (!is_taken(p, o))
        ph_fail(&c->context, PH_NO_POSITION, "this command does not take %s", o->name);
    if (o->kind == SWITCH) {
        *(bool *)((char *)c + o->place) = true;
    } else if (o->kind == LEVEL) {
        c->choices.level = (ph_level)o->place;
    } else {
        if (!value && p->at + 1 < p->count)
            value = p->words[++p->at];
        if (!value || !*value)
            ph_fail(&c->context, PH_NO_POSITION, "%s needs a value", o->name);
        set_value(c, o, value);
    }
}

/* Two targets may spell an option alike, so the one that the other words point to goes first. */
static const ph_target *likely_target(const parser *p)
{
    const ph_target *by_extension = NULL;
    for (uint32_t i = 0; i < p->count; i++) {
        const char *value = NULL;
        const option *o = find_option(p->words[i], &value);
        if (o && has_value(o) && !value && i + 1 < p->count)
            value = p->words[++i];
        if (o && o->kind == TARGET && value)
            return ph_target_named(value);
        if (!o && !by_extension)
            by_extension = ph_target_of(p->words[i]);
    }
    return by_extension;
}

static bool take_option_of(parser *p, const ph_target *target)
{
    cli *c = p->c;
    if (!target || !target->check_option)
        return false;
    uint32_t count = target->check_option(&c->context, p->words + p->at, p->count - p->at);
    if (!count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        PH_PUSH(&c->context, c->target_options, p->words[p->at + i]);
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
static void offer_target_options(cli *c, ph_suggestion *suggestion, const char *help)
{
    while (help && (help = strstr(help, " --"))) {
        ph_text name = {0};
        size_t length = strspn(++help, "-abcdefghijklmnopqrstuvwxyz");
        ph_append(&c->context, &name, "%.*s", (int)length, help);
        ph_suggestion_offer(suggestion, name.items);
    }
}

static ph_suggestion suggest_option(parser *p, const char *word)
{
    ph_text name = {0};
    ph_append(&p->c->context, &name, "%.*s", (int)strcspn(word, "="), word);
    ph_suggestion suggestion = ph_suggest_for(name.items);
    for (const option *o = options; o < options + PH_COUNT_OF(options); o++)
        if (is_taken(p, o) && o->group)
            ph_suggestion_offer(&suggestion, o->name);
    for (const ph_target *const *at = ph_targets; *at && p->takes & CLI_TAKES_TARGET; at++)
        offer_target_options(p->c, &suggestion, (*at)->help);
    return suggestion;
}

static void parse_option(parser *p)
{
    const char *word = p->words[p->at];
    const char *value = NULL;
    const option *o = find_option(word, &value);
    if (o)
        take_option(p, o, value);
    else if (p->takes & CLI_TAKES_OPTIMIZATION && strncmp(word, "-f", 2) == 0)
        PH_PUSH(&p->c->context, p->switches, word);
    else if (!(p->takes & CLI_TAKES_TARGET) || !take_target_option(p))
        cli_fail_unknown(p->c, "option", word, "", suggest_option(p, word).nearest);
}

static void parse_switch(parser *p, const char *word)
{
    cli *c = p->c;
    bool on = strncmp(word, "-fno-", strlen("-fno-")) != 0;
    const char *prefix = on ? "-f" : "-fno-";
    const char *name = word + strlen(prefix);
    if (ph_choose(&c->choices, name, on) || ph_is_own_pass_name(name))
        return;

    /* A misspelt -fopt-info is nearer to that than to any rule. */
    const char *nearest = ph_nearest_flag_name(c->choices.rule_set, name);
    ph_suggestion suggestion = ph_suggest_for(name);
    if (nearest)
        ph_suggestion_offer(&suggestion, nearest);
    for (const ph_target *const *target = ph_targets; *target; target++)
        for (const ph_own_pass *pass = (*target)->passes; pass && pass->name; pass++)
            ph_suggestion_offer(&suggestion, pass->name);
    for (const option *o = options; on && o < options + PH_COUNT_OF(options); o++)
        if (is_taken(p, o) && o->name[1] == 'f')
            ph_suggestion_offer(&suggestion, o->name + strlen(prefix));
    cli_fail_unknown(c, "rule or pass in", word, prefix, suggestion.nearest);
}

void cli_parse_options(cli *c, const char *const *words, uint32_t count, unsigned takes)
{
    c->choices = ph_default_choices(&c->context, &ph_builtin_rules);
    bool only_operands = false;
    parser p = {.c = c, .words = words, .count = count, .takes = takes};
    p.likely_target = likely_target(&p);
    for (; p.at < count; p.at++) {
        const char *word = words[p.at];
        if (only_operands || word[0] != '-' || !word[1])
            PH_PUSH(&c->context, c->operands, word);
        else if (strcmp(word, "--") == 0)
            only_operands = true;
        else
            parse_option(&p);
    }
    if (c->rule_files.count && !c->wants_help) {
        ph_level level = c->choices.level;
        c->choices = ph_default_choices(&c->context, cli_load_rules(c));
        c->choices.level = level;
    }
    for (uint32_t i = 0; i < p.switches.count && !c->wants_help; i++)
        parse_switch(&p, p.switches.items[i]);
}
