#include "rules/record.h"

#include "rules/proof.h"

#include <inttypes.h>
#include <stdlib.h>

/* Records of proofs hold these keys, so unlike ph_hash_bytes() this may never change. */
uint64_t ph_rule_key(const ph_rule *rule)
{
    uint64_t hash = 0;
    for (const char *c = rule->text; *c; c++)
        hash = ph_hash(hash, (unsigned char)*c);
    return hash;
}

static const char *read_widths(const char *text, uint64_t *widths)
{
    *widths = 0;
    if (strncmp(text, " none", strlen(" none")) == 0)
        return text + strlen(" none");
    for (char separator = ' '; *text == separator; separator = ',') {
        char *end;
        unsigned long first = strtoul(text + 1, &end, 10);
        unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
        if (first < 1 || first > last || last > 64)
            return NULL;
        *widths |= ph_width_mask((unsigned)last) & ~ph_width_mask((unsigned)first - 1);
        text = end;
    }
    return *widths ? text : NULL;
}

const char *ph_read_proof(const char *text, ph_proof *proof)
{
    *proof = (ph_proof){0};
    size_t length = strcspn(text, " \n");
    for (unsigned status = PH_PROOF_ALL_WIDTHS; status < PH_PROOF_STATUS_COUNT; status++) {
        const char *name = ph_proof_status_name(status);
        if (strlen(name) == length && strncmp(name, text, length) == 0)
            proof->status = (uint8_t)status;
    }
    uint64_t floats = 0;
    text = proof->status ? read_widths(text + length, &proof->int_widths) : NULL;
    text = text ? read_widths(text, &floats) : NULL;
    if (!text || text[*text == '\r'] != '\n')
        return NULL;
    for (unsigned width = 16; width <= 64; width *= 2)
        proof->float_widths |= (uint8_t)(floats & ph_width_bit(width) ? width : 0);
    return strchr(text, '\n') + 1;
}

void ph_append_proof(ph_context *context, ph_text *text, ph_proof proof)
{
    ph_append(context, text, "%s ", ph_proof_status_name(proof.status));
    ph_describe_widths(context, text, proof.int_widths);
    ph_append(context, text, " ");
    ph_describe_widths(context, text, ph_float_width_set(proof.float_widths));
    ph_append(context, text, "\n");
}

ph_table ph_read_record(ph_arena *arena, ph_bytes record)
{
    ph_table proofs = {0};
    const char *text = record.data;
    for (const char *line = text, *next; *line; line = next) {
        if (strchr("#\r\n", *line)) {
            next = line + strcspn(line, "\n");
            next += *next == '\n';
            continue;
        }
        char *end;
        uint64_t key = strtoull(line + strcspn(line, " \n"), &end, 16);
        ph_proof *proof = PH_NEW(arena, ph_proof);
        next = *end == ' ' ? ph_read_proof(end + 1, proof) : NULL;
        if (!next)
            ph_fail(arena->context, (ph_position)(line - text),
                    "expected a name, a key, a status and two lists of widths");
        ph_table_add(arena->context, &proofs, key, proof);
    }
    return proofs;
}

ph_proof ph_recorded_proof(const ph_table *record, const ph_rule *rule)
{
    const ph_proof *proof = ph_table_get(record, ph_rule_key(rule));
    return proof ? *proof : (ph_proof){0};
}

void ph_append_record_line(ph_context *context, ph_text *text, const ph_rule *rule, ph_proof proof)
{
    ph_append(context, text, "%s %016" PRIx64 " ", rule->name, ph_rule_key(rule));
    ph_append_proof(context, text, proof);
}
