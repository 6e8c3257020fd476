#include "cli/cli.h"

typedef struct {
    cli *c;
    const char *const *words;
    uint32_t count, at;
    /* The -f flags, which wait until all the rules are loaded. */
    cli_words switches;
} parser;

/* The value of `NAME=VALUE` or `NAME VALUE`, or null if the present word is another option. */
static const char *value_of(parser *p, const char *name)
{
    const char *word = p->words[p->at];
    size_t length = strlen(name);
    if (strncmp(word, name, length) != 0)
        return NULL;
    if (word[length])
        return word[length] == '=' && name[1] == '-' ? word + length + 1 : NULL;
    if (++p->at == p->count)
        ph_fail(&p->c->context, PH_NO_POSITION, "%s needs a value", name);
    return p->words[p->at];
}

static void parse_switch(cli *c, const char *word)
{
    bool on = strncmp(word, "-fno-", strlen("-fno-")) != 0;
    const char *prefix = on ? "-f" : "-fno-";
    const char *name = word + strlen(prefix);
    if (!ph_choose(&c->choices, name, on))
        cli_fail_unknown(c, "rule or pass in", word, prefix,
                         ph_nearest_flag_name(c->choices.rule_set, name));
}

static bool parse_level(cli *c, const char *word)
{
    static const char *const levels[] = {
        [PH_LEVEL_NONE] = "-O0", [PH_LEVEL_SPEED] = "-O", [PH_LEVEL_SIZE] = "-Os"};
    for (size_t level = 0; level < PH_COUNT_OF(levels); level++) {
        if (strcmp(word, levels[level]) == 0) {
            c->choices.level = (ph_level)level;
            return true;
        }
    }
    return false;
}

static bool parse_optimization(parser *p)
{
    cli *c = p->c;
    const char *word = p->words[p->at];
    if (strncmp(word, "-f", 2) == 0) {
        PH_PUSH(&c->context, p->switches, word);
        return true;
    }
    const char *output = value_of(p, "-o");
    if (output) {
        c->output = output;
        return true;
    }
    const char *emit = value_of(p, "--emit");
    if (emit && strcmp(emit, "ir") != 0)
        cli_fail_unknown(c, "--emit form", emit, "", "ir");
    if (emit)
        c->emit = PH_EMIT_IR;
    return emit || parse_level(c, word);
}

static bool parse_rules(parser *p)
{
    if (strcmp(p->words[p->at], "--trust-rules") == 0) {
        p->c->trusts_rules = true;
        return true;
    }
    const char *path = value_of(p, "--rules");
    if (path)
        PH_PUSH(&p->c->context, p->c->rule_files, path);
    return path != NULL;
}

static _Noreturn void reject(cli *c, const char *word, unsigned takes)
{
    static const struct {
        const char *name;
        unsigned group;
    } options[] = {
        {"-O", CLI_TAKES_OPTIMIZATION},  {"-O0", CLI_TAKES_OPTIMIZATION},
        {"-Os", CLI_TAKES_OPTIMIZATION}, {"--emit=ir", CLI_TAKES_OPTIMIZATION},
        {"--target", CLI_TAKES_TARGET},  {"--json", CLI_TAKES_JSON},
        {"--rules", CLI_TAKES_RULES},    {"--trust-rules", CLI_TAKES_RULES},
    };
    ph_suggestion suggestion = ph_suggest_for(word);
    for (size_t i = 0; i < PH_COUNT_OF(options); i++)
        if (options[i].group & takes)
            ph_suggestion_offer(&suggestion, options[i].name);
    cli_fail_unknown(c, "option", word, "", suggestion.nearest);
}

static void parse_option(parser *p, unsigned takes)
{
    cli *c = p->c;
    const char *word = p->words[p->at];
    if ((takes & CLI_TAKES_RULES) && parse_rules(p))
        return;
    const char *target = takes & CLI_TAKES_TARGET ? value_of(p, "--target") : NULL;
    if (target)
        c->target = cli_target_named(c, target);
    else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        c->wants_help = true;
    else if ((takes & CLI_TAKES_JSON) && strcmp(word, "--json") == 0)
        c->wants_json = true;
    else if (!(takes & CLI_TAKES_OPTIMIZATION) || !parse_optimization(p))
        reject(c, word, takes);
}

void cli_parse_options(cli *c, const char *const *words, uint32_t count, unsigned takes)
{
    c->choices = ph_default_choices(&c->context, &ph_builtin_rules);
    bool only_operands = takes & CLI_TAKES_OWN;
    parser p = {.c = c, .words = words, .count = count};
    for (; p.at < count; p.at++) {
        const char *word = words[p.at];
        if (only_operands || word[0] != '-' || !word[1])
            PH_PUSH(&c->context, c->operands, word);
        else if (strcmp(word, "--") == 0)
            only_operands = true;
        else
            parse_option(&p, takes);
    }
    if (c->rule_files.count && !c->wants_help) {
        ph_level level = c->choices.level;
        c->choices = ph_default_choices(&c->context, cli_load_rules(c));
        c->choices.level = level;
    }
    for (uint32_t i = 0; i < p.switches.count && !c->wants_help; i++)
        parse_switch(c, p.switches.items[i]);
}
