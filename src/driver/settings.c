#include "driver/settings.h"

#include "base/encoding.h"

const char *const ph_emit_names[] = {[PH_EMIT_IR] = "ir", [PH_EMIT_IL] = "il"};

static void check_options(ph_context *context, const ph_settings *settings, const ph_target *target,
                          const char *path)
{
    const ph_strings *words = &settings->target_options;
    for (uint32_t at = 0, taken = 0; at < words->count; at += taken) {
        taken = target->check_option
                    ? target->check_option(context, words->items + at, words->count - at)
                    : 0;
        if (!taken)
            ph_fail(context, PH_NO_POSITION, "'%s' is %s, which has no option %s", path,
                    target->name, words->items[at]);
    }
    if (settings->emit != PH_EMIT_SAME_LANGUAGE && !(target->emits >> settings->emit & 1))
        ph_fail(context, PH_NO_POSITION, "'%s' is %s, which has no --emit=%s", path, target->name,
                ph_emit_names[settings->emit]);
}

static const char *unless_standard(const char *path)
{
    return path && strcmp(path, "-") != 0 ? path : NULL;
}

const ph_target *ph_target_for(ph_context *context, const ph_settings *settings, const char *path,
                               const char *output_path)
{
    const ph_target *target = settings->target ? settings->target : ph_target_of(path);
    if (!target && output_path && !unless_standard(path))
        target = ph_target_of(output_path);
    const ph_target *compiled = target ? NULL : ph_target_compiled_from(path);
    if (compiled)
        ph_fail(context, PH_NO_POSITION,
                "by its extension '%s' is source text: compile it to a %s file first, or pass "
                "--target=%s if it is one",
                path, compiled->extension, compiled->name);
    if (!target)
        ph_fail(context, PH_NO_POSITION,
                "cannot tell the language of '%s' from its extension; pass --target=%s, or "
                "another that 'pinhole --help' lists",
                path, ph_targets[0]->name);
    check_options(context, settings, target, path);
    return target;
}

void ph_check_encoding(ph_context *context, const ph_target *target, const ph_source *input)
{
    if (target->is_text && !target->judges_text_itself)
        ph_require_text(context, input);
}

ph_trace ph_trace_for(ph_context *context, const ph_settings *settings)
{
    return (ph_trace){.context = context,
                      .fuel = settings->fuel.is_given ? settings->fuel.value : PH_UNLIMITED_FUEL,
                      .keeps_misses = settings->wants_misses};
}

ph_request ph_request_for(ph_context *context, const ph_settings *settings, const ph_target *target,
                          const ph_selection *selection, const char *path, const char *output_path)
{
    return (ph_request){.selection = ph_with_rules_of(context, selection, target->family),
                        .emit = settings->emit,
                        .options = settings->target_options.items,
                        .option_count = settings->target_options.count,
                        .path = unless_standard(path),
                        .output_path = unless_standard(output_path)};
}
