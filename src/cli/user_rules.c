/* --rules FILE. */
#include "cli/cli.h"

#include "rules/loader.h"

const ph_rule_set *cli_load_rules(cli *c)
{
    ph_rule_loader *loader = ph_new_rule_loader(&c->context, &ph_builtin_rules);
    for (unsigned pass = 0; pass < PH_PASS_COUNT; pass++)
        ph_reserve_rule_name(loader, ph_passes[pass].name, "pass");
    c->failure_status = CLI_BAD_INPUT;
    for (uint32_t i = 0; i < c->rule_files.count; i++) {
        c->subject = c->rule_files.items[i];
        ph_load_rules(loader, c->subject, ph_read_file(&c->context, c->subject));
    }
    if (!c->trusts_rules)
        cli_prove(c);
    c->subject = "pinhole";
    c->failure_status = CLI_BAD_USAGE;
    return ph_finish_rules(loader);
}
