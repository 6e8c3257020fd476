#include "cli/depfile.h"

/* Backslashes stand for themselves except just before a space, where they are doubled. */
static void append_path(ph_context *context, ph_text *rule, const char *path)
{
    if (strpbrk(path, "\n\r"))
        ph_fail(context, PH_NO_POSITION, "--depfile cannot list a path with a line break in it");
    for (const char *at = path; *at; at++) {
        bool leads_to_space = *at == '\\' && at[strspn(at, "\\")] == ' ';
        if (leads_to_space || strchr(" \t#:", *at))
            PH_PUSH(context, *rule, '\\');
        else if (*at == '$')
            PH_PUSH(context, *rule, '$');
        PH_PUSH(context, *rule, *at);
    }
}

static void append_once(ph_context *context, ph_strings *paths, const char *path)
{
    for (uint32_t i = 0; i < paths->count; i++)
        if (strcmp(paths->items[i], path) == 0)
            return;
    if (strcmp(path, "-") != 0)
        PH_PUSH(context, *paths, path);
}

ph_text cli_dependency_rule(cli_job *job)
{
    ph_context *context = &job->context;
    const ph_settings *settings = &job->c->settings;
    ph_strings latest_first = {0}, paths = {0};
    for (const ph_source *source = context->sources; source; source = source->previous)
        if (source->is_file)
            PH_PUSH(context, latest_first, source->path);
    while (latest_first.count)
        append_once(context, &paths, latest_first.items[--latest_first.count]);
    for (uint32_t i = 0; i < settings->rule_files.count; i++)
        append_once(context, &paths, settings->rule_files.items[i]);
    for (uint32_t i = 0; i < settings->option_files.count; i++)
        append_once(context, &paths, settings->option_files.items[i]);

    ph_text rule = {0};
    append_path(context, &rule, job->output);
    ph_append(context, &rule, ":");
    for (uint32_t i = 0; i < paths.count; i++) {
        ph_append(context, &rule, " \\\n ");
        append_path(context, &rule, paths.items[i]);
    }
    ph_append(context, &rule, "\n");
    return rule;
}
