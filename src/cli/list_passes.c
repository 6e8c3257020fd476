/* The command `passes`. A name is listed once, with what it means to each family that has it. */
#include "cli/json.h"

static const struct {
    unsigned analysis;
    const char *name;
} analyses[] = {
    {PH_CFG, "cfg"},
    {PH_DOMINATORS, "dominators"},
    {PH_CONSTRUCTS, "constructs"},
    {PH_USES, "uses"},
};

/* Every analysis rests on the first, and constructs on dominators. */
static unsigned needs_of(const ph_pass *pass)
{
    unsigned needs = ph_passes[pass->host].needs;
    return needs | (needs ? PH_CFG : 0) | (needs & PH_CONSTRUCTS ? PH_DOMINATORS : 0);
}

static json_t *analyses_as_json(unsigned set)
{
    json_t *list = json_array();
    for (size_t i = 0; i < PH_COUNT_OF(analyses); i++)
        if (set & analyses[i].analysis)
            cli_json_append(&list, json_string(analyses[i].name));
    return list;
}

static void print_analyses(const char *label, unsigned set)
{
    (void)printf("%s%s", label, set ? "" : " nothing");
    for (size_t i = 0; i < PH_COUNT_OF(analyses); i++)
        if (set & analyses[i].analysis)
            (void)printf(" %s", analyses[i].name);
}

/* Null if the family has none of that name, or if the target is not the first of its family. */
static const ph_own_pass *own_pass(const ph_target *const *target, const char *name)
{
    const ph_own_pass *pass = ph_leads_family(target) ? (*target)->passes : NULL;
    while (pass && pass->name && strcmp(pass->name, name) != 0)
        pass++;
    return pass && pass->name ? pass : NULL;
}

static const char *levels_of(const ph_own_pass *pass)
{
    static const char *const levels[] = {"only if asked for", "at -O", "at -Os", "at -O and -Os"};
    return levels[pass->levels];
}

/* `core` is null if only targets have the name. */
static json_t *name_as_json(const char *name, const char *summary, const ph_pass *core)
{
    json_t *families = json_array();
    for (const ph_target *const *target = ph_targets; *target; target++) {
        const ph_own_pass *own = own_pass(target, name);
        if (own)
            cli_json_append(&families,
                            json_pack("{ssssssss?}", "family", (*target)->family, "summary",
                                      own->summary, "on", levels_of(own), "needs", own->needs));
    }
    const ph_pass *host = core ? &ph_passes[core->host] : NULL;
    return json_pack("{ssssss?sososbso}", "name", name, "summary", summary, "part_of",
                     host == core ? NULL : host->name, "needs",
                     analyses_as_json(core ? needs_of(core) : 0), "keeps",
                     analyses_as_json(core ? host->keeps : 0), "on_ir", core != NULL, "families",
                     families);
}

static void print_name(const char *name, const ph_pass *core)
{
    if (core) {
        const ph_pass *host = &ph_passes[core->host];
        (void)printf("%-20s %s\n%-20s ", name, core->summary, "");
        if (host != core)
            (void)printf("part of %s; ", host->name);
        print_analyses("needs:", needs_of(core));
        print_analyses("; keeps:", host->keeps);
        (void)putchar('\n');
    }
    const char *heading = core ? "" : name;
    for (const ph_target *const *target = ph_targets; *target; target++) {
        const ph_own_pass *own = own_pass(target, name);
        if (!own)
            continue;
        (void)printf("%-20s %s: %s\n%-20s on %s%s%s\n", heading, (*target)->family, own->summary,
                     "", levels_of(own), own->needs ? "; needs: " : "",
                     own->needs ? own->needs : "");
        heading = "";
    }
}

static void list_name(json_t **list, bool as_json, const char *name, const char *summary,
                      const ph_pass *core)
{
    if (as_json)
        cli_json_append(list, name_as_json(name, summary, core));
    else
        print_name(name, core);
}

static bool is_listed_before(const ph_target *const *target, const char *name)
{
    for (const ph_pass *pass = ph_passes; pass < ph_passes + PH_PASS_COUNT; pass++)
        if (strcmp(pass->name, name) == 0)
            return true;
    for (const ph_target *const *earlier = ph_targets; earlier < target; earlier++)
        if (own_pass(earlier, name))
            return true;
    return false;
}

void cli_list_passes(cli *c)
{
    if (c->operands.count)
        ph_fail(&c->context, PH_NO_POSITION, "'passes' takes no name");
    json_t *list = c->wants_json ? json_array() : NULL;
    for (const ph_pass *pass = ph_passes; pass < ph_passes + PH_PASS_COUNT; pass++)
        list_name(&list, c->wants_json, pass->name, pass->summary, pass);
    for (const ph_target *const *target = ph_targets; *target; target++)
        for (const ph_own_pass *pass = (*target)->passes; pass && pass->name; pass++)
            if (!is_listed_before(target, pass->name))
                list_name(&list, c->wants_json, pass->name, pass->summary, NULL);
    if (c->wants_json)
        cli_print_json(c, list);
}
