/* Counts what modules are made of, to show which rules would be worth writing. */
#ifndef PH_IR_STATISTICS_H
#define PH_IR_STATISTICS_H

#include "ir/function.h"

typedef struct {
    const char *text;
    uint64_t count;
    /* How many modules it was seen in, and the number of the last. */
    uint32_t modules, last_module;
} ph_tally_entry;

/* How often each text was seen. Only `arena` needs setting. */
typedef struct {
    ph_arena arena;
    PH_VECTOR(ph_tally_entry *) entries;
    ph_table by_hash;
    uint64_t total;
} ph_tally;

/* Copies the text. All of one module's must be added before any of the next. */
void ph_tally_add(ph_tally *tally, const char *text, uint32_t module);
void ph_tally_add_many(ph_tally *tally, const char *text, uint64_t count, uint32_t module);
/* Puts the commonest entries first, and equally common ones in alphabetical order. */
void ph_tally_rank(ph_tally *tally);

typedef enum {
    PH_COUNT_INSTRUCTIONS,
    PH_COUNT_PAIRS,   /* fadd(fmul): an instruction, and one that it uses */
    PH_COUNT_TRIPLES, /* fadd(fmul(load)) */
    PH_COUNT_SHAPES,  /* see ph_describe_shape() */
    PH_COUNT_KINDS
} ph_count_kind;

typedef struct {
    ph_tally tallies[PH_COUNT_KINDS];
    uint32_t modules;
} ph_statistics;

/* Writes the target's name for an opaque instruction or an exit. */
typedef void ph_opaque_namer(char *out, size_t out_size, const ph_value *value);

/* The statistics may outlive the modules, whose memory they do not use. */
ph_statistics ph_new_statistics(ph_context *context);
/* `name_opaque` may be null. */
void ph_add_statistics(ph_statistics *statistics, ph_module *module, ph_opaque_namer *name_opaque);

/* Those of the functions' bodies, without debug information. */
uint64_t ph_count_instructions(ph_module *module);

enum { PH_SHAPE_SIZE = 512 };

/* Writes an instruction and those that it uses as a rule's pattern, such as `add(mul(x, #a), x)`,
 * the same for either order of operands that commute. Returns false if no rule could match it, or
 * if it is one operator on unrelated values. */
bool ph_describe_shape(char out[PH_SHAPE_SIZE], const ph_value *root);

#endif
