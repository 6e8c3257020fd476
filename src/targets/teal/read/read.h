/* TEAL source to a program. */
#ifndef PH_TARGETS_TEAL_READ_READ_H
#define PH_TARGETS_TEAL_READ_READ_H

#include "targets/teal/program.h"

enum { TEAL_TOKEN_LIMIT = 1 << 22 }; /* in a program, once its macros are expanded */

typedef enum {
    TEAL_KEEP_TEMPLATES,
    TEAL_DEFAULT_TEMPLATES, /* to 0, the empty string or the zero address */
    TEAL_REFUSE_TEMPLATES,
} teal_template_policy;

/* A zeroed one keeps every template. */
typedef struct {
    /* Each is NAME=VALUE. The value takes the name's place in the source. */
    PH_VECTOR(const char *) definitions;
    /* Of templates' names, besides TMPL_. */
    PH_VECTOR(const char *) prefixes;
    /* For those that have no definition. */
    teal_template_policy policy;
} teal_templates;

/* Fails on bad source, but leaves what depends on the layout to teal_assemble(). */
teal_program *teal_read(ph_context *context, ph_bytes source, const teal_templates *templates);

/* Adds the slots of `all`, `none` or a list such as `1,5-7`. Returns false for anything else. */
bool teal_parse_slot_set(ph_bytes text, teal_slot_set *set);

/* As the assembler spells them: decimal, 0x, 0o, 0b or a leading 0, with _ between digits. */
bool teal_parse_number(ph_bytes text, uint64_t *number);
/* Such as `pay` and `NoOp`. */
bool teal_parse_named_number(ph_bytes text, uint64_t *number);
/* One that is a single token. `out` needs as much room as the text. Returns what is wrong, or
 * null. */
const char *teal_parse_bytes(ph_bytes text, uint8_t *out, size_t *size);

#endif
