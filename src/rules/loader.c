#include "rules/loader.h"

#include "base/bytes.h"
#include "base/table.h"
#include "base/vector.h"
#include "rules/forms.h"
#include "rules/parser.h"
#include "rules/window.h"

struct ph_rule_loader {
    ph_arena arena;
    const ph_rule_set *base;
    PH_VECTOR(const char *) files;
    PH_VECTOR(ph_rule) rules;
    PH_VECTOR(ph_rule_node) nodes;
    /* The names of rules and of files, which are all flags. Those of the base are not among them:
     * a name that a later release builds in must not stop a user's file from loading. */
    ph_table flags;
};

typedef struct {
    const char *name;
    const char *owner; /* what it is the name of */
} flag;

static void claim_flag(ph_rule_loader *loader, flag wanted, ph_position position)
{
    ph_context *context = loader->arena.context;
    if (strncmp(wanted.name, "no-", 3) == 0)
        ph_fail(context, position, "the name '%s' would read as turning a flag off", wanted.name);
    uint64_t hash = ph_hash_bytes(0, wanted.name, strlen(wanted.name));
    PH_EACH_MATCH (slot, &loader->flags, hash) {
        const flag *known = slot->item;
        if (strcmp(known->name, wanted.name) == 0)
            ph_fail(context, position, "'%s' is already the name of a %s", wanted.name,
                    known->owner);
    }
    ph_table_add(context, &loader->flags, hash, PH_COPY_ARRAY(&loader->arena, flag, &wanted, 1));
}

static const char *copy_text(ph_rule_loader *loader, const char *text, size_t length)
{
    return memcpy(PH_NEW_ARRAY(&loader->arena, char, length + 1), text, length);
}

static void add_file(ph_rule_loader *loader, const char *name)
{
    if (loader->files.count == UINT16_MAX)
        ph_fail(loader->arena.context, PH_NO_POSITION, "there may be at most %d rule files",
                UINT16_MAX);
    PH_PUSH(loader->arena.context, loader->files, name);
}

static void add_rule(ph_rule_loader *loader, ph_rule rule, const ph_rule_node *nodes)
{
    ph_context *context = loader->arena.context;
    if (loader->rules.count == PH_MAX_RULES)
        ph_fail(context, rule.position, "there may be at most %d rules", PH_MAX_RULES);
    rule.first_node = loader->nodes.count;
    PH_PUSH(context, loader->rules, rule);
    for (unsigned i = 0; i < rule.node_count; i++)
        PH_PUSH(context, loader->nodes, nodes[i]);
}

ph_rule_loader *ph_new_rule_loader(ph_context *context, const ph_rule_set *base)
{
    ph_arena arena = ph_arena_create(context);
    ph_rule_loader *loader = PH_NEW(&arena, ph_rule_loader);
    loader->arena = arena;
    loader->base = base;
    for (uint32_t i = 0; base && i < base->file_count; i++)
        add_file(loader, base->files[i]);
    for (uint32_t i = 0; base && i < base->rule_count; i++)
        add_rule(loader, base->rules[i], base->nodes + base->rules[i].first_node);
    return loader;
}

void ph_reserve_rule_name(ph_rule_loader *loader, const char *name, const char *owner)
{
    claim_flag(loader, (flag){name, owner}, PH_NO_POSITION);
}

static const char *file_stem(ph_rule_loader *loader, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return copy_text(loader, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

void ph_load_rules(ph_rule_loader *loader, const char *path, ph_bytes source)
{
    const char *stem = file_stem(loader, path);
    claim_flag(loader, (flag){stem, "rule file"}, PH_NO_POSITION);
    add_file(loader, stem);
    ph_rule_parser parser;
    ph_start_rule_parser(&parser, loader->arena.context, source);
    for (ph_draft draft; ph_parse_rule(&parser, &draft);) {
        if (ph_is_window_rule(&draft.rule)) {
            ph_check_window(&draft);
        } else {
            ph_infer_types(&draft);
            ph_check_placement(&draft);
            ph_check_termination(&draft);
        }
        draft.rule.name = copy_text(loader, draft.name, strlen(draft.name));
        draft.rule.text = copy_text(loader, draft.text, strlen(draft.text));
        draft.rule.file = (uint16_t)(loader->files.count - 1);
        draft.rule.proof = (ph_proof){PH_PROOF_TRUSTED, PH_ALL_FLOAT_WIDTHS, UINT64_MAX};
        claim_flag(loader, (flag){draft.rule.name, "rule"}, draft.rule.position);
        add_rule(loader, draft.rule, draft.nodes);
    }
}

void ph_set_proof(ph_rule_set *set, uint32_t index, ph_proof proof)
{
    ((ph_rule *)set->rules)[index].proof = proof;
}

ph_rule_set *ph_finish_rules(ph_rule_loader *loader)
{
    ph_arena *arena = &loader->arena;
    ph_rule_set *set = PH_NEW(arena, ph_rule_set);
    set->file_count = loader->files.count;
    set->rule_count = loader->rules.count;
    set->node_count = loader->nodes.count;
    set->files = PH_COPY_ARRAY(arena, const char *, loader->files.items, set->file_count);
    const char **families = PH_NEW_ARRAY(arena, const char *, set->file_count);
    for (uint32_t i = 0; loader->base && i < loader->base->file_count; i++)
        families[i] = loader->base->families[i];
    set->families = families;
    set->rules = PH_COPY_ARRAY(arena, ph_rule, loader->rules.items, set->rule_count);
    set->nodes = PH_COPY_ARRAY(arena, ph_rule_node, loader->nodes.items, set->node_count);
    ph_build_forms(arena, set);
    return set;
}
