#include "prove/cache.h"

#include "rules/record.h"

#include <inttypes.h>
#include <sys/stat.h>

/* Raise this when a meaning or a claim changes, so that older proofs are not believed. */
#define MEANINGS_REVISION "3"

typedef struct {
    ph_context *context;
    ph_text path;
    /* All that a proof depends on. It is compared in full, since a key may collide. */
    ph_text heading;
    ph_proof proof;
    bool is_found;
} entry;

static entry entry_for(ph_context *context, const char *folder, const ph_rule *rule)
{
    entry e = {.context = context};
    ph_append(context, &e.path, "%s/%016" PRIx64, folder, ph_rule_key(rule));
    ph_append(context, &e.heading, "pinhole " PINHOLE_VERSION " " MEANINGS_REVISION "\n%s\n",
              rule->text);
    return e;
}

static void try_quietly(entry *e, void (*body)(void *))
{
    ph_reporter *report = e->context->report;
    e->context->report = NULL;
    (void)ph_try(e->context, body, e);
    e->context->report = report;
    PH_RELEASE(e->context, e->path);
    PH_RELEASE(e->context, e->heading);
}

static void read_entry(void *argument)
{
    entry *e = argument;
    const char *text = ph_read_file(e->context, e->path.items).data;
    e->is_found = strncmp(text, e->heading.items, e->heading.count) == 0 &&
                  ph_read_proof(text + e->heading.count, &e->proof);
}

bool ph_find_cached_proof(ph_context *context, const char *folder, const ph_rule *rule,
                          ph_proof *proof)
{
    entry e = entry_for(context, folder, rule);
    try_quietly(&e, read_entry);
    *proof = e.proof;
    return e.is_found;
}

static void write_entry(void *argument)
{
    entry *e = argument;
    for (char *slash = e->path.items; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(e->path.items, S_IRWXU);
        *slash = '/';
    }
    ph_append_proof(e->context, &e->heading, e->proof);
    ph_write_file(e->context, e->path.items, (ph_bytes){e->heading.items, e->heading.count});
}

void ph_cache_proof(ph_context *context, const char *folder, const ph_rule *rule, ph_proof proof)
{
    entry e = entry_for(context, folder, rule);
    e.proof = proof;
    try_quietly(&e, write_entry);
}
