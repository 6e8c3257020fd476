#include "library/call.h"

#include "driver/options.h"
#include "driver/user_rules.h"

#include <stdlib.h>

typedef struct {
    ph_options *options;
    const char *const *flags;
    size_t flag_count;
    const ph_input *rules;
    size_t rule_count;
} creation;

static void parse_flags(const creation *c)
{
    ph_context *context = &c->options->call.context;
    ph_settings *settings = &c->options->settings;
    ph_strings words = {0};
    for (size_t i = 0; i < c->flag_count; i++) {
        if (!c->flags || !c->flags[i])
            ph_fail(context, PH_NO_POSITION, "a flag is null");
        ph_text copy = {0};
        ph_append(context, &copy, "%s", c->flags[i]);
        ph_expand_argument(context, settings, &words, copy.items);
    }
    unsigned takes = PH_TAKES_TARGET | PH_TAKES_OPTIMIZATION | PH_TAKES_RULES | PH_TAKES_TRACE;
    ph_strings others = ph_parse_options(context, settings, words, takes, (ph_option_table){0});
    if (others.count)
        ph_fail(context, PH_NO_POSITION, "'%s' is not a flag", others.items[0]);
}

static const ph_rule_set *load_rules(const creation *c)
{
    ph_context *context = &c->options->call.context;
    const ph_settings *settings = &c->options->settings;
    ph_sources sources = {0};
    ph_read_rule_files(context, settings->rule_files, &sources);
    for (size_t i = 0; i < c->rule_count; i++) {
        const ph_input *text = c->rules ? &c->rules[i] : NULL;
        if (!text || !text->name || (!text->data && text->size))
            ph_fail(context, PH_NO_POSITION, "some rules have a null name or text");
        ph_source *source =
            ph_add_lone_source(context, text->name, (ph_bytes){text->data, text->size});
        PH_PUSH(context, sources, source);
    }
    if (!sources.count)
        return &ph_builtin_rules;
    ph_user_rules rules = ph_load_user_rules(context, &ph_builtin_rules, sources);
    if (!settings->trusts_rules)
        ph_prove_user_rules(&rules, NULL);
    return rules.set;
}

static void create(void *argument)
{
    const creation *c = argument;
    parse_flags(c);
    ph_choose_rules(&c->options->call.context, &c->options->settings, load_rules(c),
                    (ph_option_table){0});
}

ph_status ph_options_create(ph_options **options, const char *const *flags, size_t flag_count,
                            const ph_input *rules, size_t rule_count, ph_listener *listener,
                            void *user)
{
    creation c = {calloc(1, sizeof *c.options), flags, flag_count, rules, rule_count};
    *options = NULL;
    if (!c.options)
        return ph_tell_no_memory(listener, user);
    ph_start_call(&c.options->call, listener, user);
    ph_status status = ph_run_call(&c.options->call, create, &c);
    if (status == PH_OK)
        *options = c.options;
    else
        ph_options_destroy(c.options);
    return status;
}

void ph_options_destroy(ph_options *options)
{
    if (options)
        ph_context_release(&options->call.context);
    free(options);
}
