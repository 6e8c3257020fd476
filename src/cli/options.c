/* The options that only the program has. */
#include "cli/cli.h"

#include "driver/user_rules.h"

#include <stdlib.h>

#define FIELD(name) offsetof(cli, name)

static const ph_option options[] = {
    {"--help", 0, PH_OPTION_SWITCH, FIELD(wants_help)},
    {"-h", 0, PH_OPTION_SWITCH, FIELD(wants_help)},
    {"--json", CLI_TAKES_JSON, PH_OPTION_SWITCH, FIELD(wants_json)},
    {"-o", CLI_TAKES_OUTPUT, PH_OPTION_TEXT, FIELD(output)},
    {"-v", CLI_TAKES_OUTPUT, PH_OPTION_SWITCH, FIELD(is_verbose)},
    {"--depfile", CLI_TAKES_DEPFILE, PH_OPTION_TEXT, FIELD(depfile)},
    {"--report", CLI_TAKES_REPORT, PH_OPTION_TEXT, FIELD(report)},
    {"--out-dir", CLI_TAKES_BATCH, PH_OPTION_TEXT, FIELD(output_folder)},
    {"-j", CLI_TAKES_BATCH, PH_OPTION_NUMBER, FIELD(threads)},
    {"--print-after", PH_TAKES_TRACE, PH_OPTION_LIST, FIELD(printed_passes)},
    {"-ftime-report", PH_TAKES_TRACE, PH_OPTION_SWITCH, FIELD(wants_times)},
    {"--test", CLI_TAKES_TEST, PH_OPTION_TEXT, FIELD(test)},
    {"--top", CLI_TAKES_TOP, PH_OPTION_NUMBER, FIELD(top)},
    {"--only", CLI_TAKES_PROOF, PH_OPTION_LIST, FIELD(names_to_prove)},
    {"--sweep", CLI_TAKES_PROOF, PH_OPTION_SWITCH, FIELD(sweeps)},
    {"--record", CLI_TAKES_PROOF, PH_OPTION_TEXT, FIELD(record_path)},
    {0},
};

static void print_after(cli *c, const char *name)
{
    bool is_known = false;
    ph_suggestion suggestion = ph_suggest_for(name);
    ph_suggestion_offer(&suggestion, "all");
    for (const ph_pass *pass = ph_passes; pass < ph_passes + PH_PASS_COUNT; pass++) {
        ph_suggestion_offer(&suggestion, pass->name);
        if (strcmp(name, pass->name) == 0 || strcmp(name, "all") == 0)
            is_known = c->prints_after[pass->host] = true;
    }
    if (!is_known && ph_is_own_pass_name(name))
        ph_fail(&c->context, PH_NO_POSITION,
                "'%s' does not work on the IR; -fopt-info lists its rewrites, and --fuel stops "
                "after any of them",
                name);
    if (!is_known)
        ph_fail_unknown(&c->context, "pass", name, "", suggestion.nearest);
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

static const ph_rule_set *load_rules(cli *c)
{
    if (!c->settings.rule_files.count)
        return &ph_builtin_rules;
    c->failure_status = CLI_BAD_INPUT;
    ph_sources sources = {0};
    ph_read_rule_files(&c->context, c->settings.rule_files, &sources);
    ph_user_rules rules = ph_load_user_rules(&c->context, &ph_builtin_rules, sources);
    if (!c->settings.trusts_rules)
        ph_prove_user_rules(&rules, cli_proof_cache(c));
    c->failure_status = CLI_BAD_USAGE;
    return rules.set;
}

void cli_parse_options(cli *c, ph_strings words, unsigned takes)
{
    ph_option_table own = {options, c};
    c->operands = ph_parse_options(&c->context, &c->settings, words, takes, own);
    if (c->wants_help)
        return;
    for (uint32_t i = 0; i < c->printed_passes.count; i++)
        print_after(c, c->printed_passes.items[i]);
    ph_choose_rules(&c->context, &c->settings, load_rules(c), own);
}
