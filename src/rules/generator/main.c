/* A build tool: loads rule files and writes their tables as C.
 *
 *   pinhole-rule-tables OUTPUT.c [FILE.rules | PROOFS.txt | --family=NAME]...
 *
 * Rule files after --family are for that family of targets alone. */
#include "base/excerpt.h"
#include "base/source.h"
#include "base/text.h"
#include "rules/loader.h"
#include "rules/record.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    ph_context context;
    const char *output;
    char **inputs;
    /* For each rule file. */
    PH_VECTOR(const char *) families;
    /* The file at hand, for messages. */
    const char *path;
    ph_text tables;
} generator;

#define WRITE(job, ...) ph_append(&(job)->context, &(job)->tables, __VA_ARGS__)

static void report(void *user, ph_severity severity, ph_position position, const char *message)
{
    generator *job = user;
    (void)severity;
    ph_place place = ph_place_of(&job->context, position);
    if (!place.source) {
        (void)fprintf(stderr, "%s: error: %s\n", job->path, message);
        return;
    }
    (void)fprintf(stderr, "%s:%u:%u: error: %s\n%s", job->path, place.line, place.column, message,
                  ph_excerpt_at(place).lines);
}

/* Positions in each file count from its own start. */
static ph_bytes read_source(generator *job, const char *path)
{
    job->path = path;
    job->context.sources = NULL;
    return ph_read_source(&job->context, path, PH_NO_POSITION)->bytes;
}

/* A rule's name and text need no escapes, but a file may be called anything. */
static void write_files(generator *job, const ph_rule_set *set)
{
    WRITE(job, "static const char *const files[] = {\n");
    for (uint32_t i = 0; i < set->file_count; i++) {
        WRITE(job, "    \"");
        for (const char *c = set->files[i]; *c; c++) {
            if ((*c >= 'a' && *c <= 'z') || *c == '-')
                WRITE(job, "%c", *c);
            else
                WRITE(job, "\\%03o", (unsigned char)*c);
        }
        WRITE(job, "\",\n");
    }
    WRITE(job, "};\n\n");
}

static void write_families(generator *job)
{
    WRITE(job, "static const char *const families[] = {\n");
    for (uint32_t i = 0; i < job->families.count; i++) {
        if (job->families.items[i])
            WRITE(job, "    \"%s\",\n", job->families.items[i]);
        else
            WRITE(job, "    NULL,\n");
    }
    WRITE(job, "};\n\n");
}

static void write_rules(generator *job, const ph_rule_set *set)
{
    WRITE(job, "static const ph_rule rules[] = {\n");
    for (const ph_rule *rule = set->rules; rule < set->rules + set->rule_count; rule++)
        WRITE(job,
              "    {\"%s\", \"%s\", %u, %u, %u, %u, %u, %u, %u, %u, %u, %" PRIu32 ", %" PRIu32
              ", %" PRIu32 ", %" PRIu32 ", 0x%" PRIx64 ", {%u, %u, 0x%" PRIx64 "}},\n",
              rule->name, rule->text, rule->file, rule->domains, rule->pattern_end,
              rule->result_end, rule->node_count, rule->result, rule->guard, rule->created,
              rule->gain, rule->needs, rule->line, rule->position, rule->first_node, rule->kept,
              rule->proof.status, rule->proof.float_widths, rule->proof.int_widths);
    WRITE(job, "};\n\n");
}

static void write_nodes(generator *job, const ph_rule_set *set)
{
    WRITE(job, "static const ph_rule_node nodes[] = {\n");
    for (const ph_rule_node *node = set->nodes; node < set->nodes + set->node_count; node++)
        WRITE(job, "    {%u, %u, %u, {%u, %u, %u, %u}, %u, %u, %u, %d, %d, %u, 0x%" PRIx64 "},\n",
              node->kind, node->code, node->count, node->operands[0], node->operands[1],
              node->operands[2], node->operands[3], node->kinds, node->element_of, node->lanes_of,
              node->commutes, node->is_count, node->text_offset, node->literal);
    WRITE(job, "};\n\n");
}

static void write_words(generator *job, const uint32_t *words, uint32_t count)
{
    WRITE(job, "{");
    for (uint32_t i = 0; i < count; i++)
        WRITE(job, "%s0x%" PRIx32 ",", i % 8 ? " " : "\n    ", words[i]);
    WRITE(job, "\n}");
}

static void write_forms(generator *job, const ph_rule_set *set)
{
    uint32_t count = set->first_form[PH_OP_COUNT];
    WRITE(job, "static const ph_rule_form forms[] = {\n");
    for (uint32_t i = 0; i < count; i++)
        WRITE(job, "    {%u, %u},\n", set->forms[i].rule, set->forms[i].swaps);
    WRITE(job, "};\n\nstatic const uint32_t masks[] = ");
    write_words(job, set->masks, count + PH_KEY_BATCH);
    WRITE(job, ";\n\nstatic const uint32_t keys[] = ");
    write_words(job, set->keys, count + PH_KEY_BATCH);
    WRITE(job, ";\n\n");
}

static void write_set(generator *job, const ph_rule_set *set)
{
    WRITE(job, "/* Generated from the rule files. */\n#include \"rules/rule_set.h\"\n\n");
    write_files(job, set);
    write_families(job);
    write_rules(job, set);
    write_nodes(job, set);
    write_forms(job, set);
    WRITE(job,
          "const ph_rule_set ph_builtin_rules = {\n"
          "    files, families, %" PRIu32 ", rules, %" PRIu32 ", nodes, %" PRIu32
          ", forms, masks, keys, ",
          set->file_count, set->rule_count, set->node_count);
    write_words(job, set->first_form, PH_OP_COUNT + 1);
    WRITE(job, "};\n");
}

static bool is_record(const char *argument)
{
    const char *extension = strrchr(argument, '.');
    return extension && strcmp(extension, ".txt") == 0;
}

static void attach_proofs(generator *job, ph_rule_set *set)
{
    ph_arena arena = ph_arena_create(&job->context);
    PH_VECTOR(ph_table) records = {0};
    for (char **input = job->inputs; *input; input++) {
        if (!is_record(*input))
            continue;
        ph_table record = ph_read_record(&arena, read_source(job, *input));
        PH_PUSH(&job->context, records, record);
    }
    for (uint32_t i = 0; i < set->rule_count; i++) {
        const ph_rule *rule = &set->rules[i];
        ph_proof proof = {0};
        for (uint32_t n = 0; n < records.count && proof.status == PH_PROOF_NONE; n++)
            proof = ph_recorded_proof(&records.items[n], rule);
        ph_set_proof(set, i, proof);
        if (proof.status == PH_PROOF_NONE)
            (void)fprintf(stderr,
                          "warning: rule '%s' will not fire until its proof is recorded; see "
                          "docs/proofs.md\n",
                          rule->name);
    }
}

static void generate(void *argument)
{
    generator *job = argument;
    ph_rule_loader *loader = ph_new_rule_loader(&job->context, NULL);
    const char *family = NULL;
    for (char **input = job->inputs; *input; input++) {
        if (strncmp(*input, "--family=", strlen("--family=")) == 0) {
            family = *input + strlen("--family=");
        } else if (!is_record(*input)) {
            ph_load_rules(loader, *input, read_source(job, *input));
            PH_PUSH(&job->context, job->families, family);
        }
    }
    ph_rule_set *set = ph_finish_rules(loader);
    attach_proofs(job, set);
    job->path = job->output;
    write_set(job, set);
    ph_write_file(&job->context, job->output, (ph_bytes){job->tables.items, job->tables.count});
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        (void)fputs(
            "usage: pinhole-rule-tables OUTPUT.c [FILE.rules | PROOFS.txt | --family=NAME]...\n",
            stderr);
        return 2;
    }
    generator job = {.output = argv[1], .inputs = argv + 2, .path = argv[1]};
    ph_context_init(&job.context, report, &job);
    bool done = ph_try(&job.context, generate, &job);
    ph_context_release(&job.context);
    return done ? 0 : 1;
}
