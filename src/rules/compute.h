/* Evaluates guards and constant expressions, without allocating. */
#ifndef PH_RULES_COMPUTE_H
#define PH_RULES_COMPUTE_H

#include "rules/match.h"

enum { PH_MAX_COMPUTED_PATH = 32 };

/* The lanes of a number, or the indices of a path. It may point into itself, so is not copied. */
typedef struct {
    uint32_t count;
    union {
        const uint64_t *lanes;
        const uint32_t *indices;
    };
    union {
        uint64_t lanes[PH_MAX_LANES];
        uint32_t indices[PH_MAX_COMPUTED_PATH];
    } storage;
} ph_computed;

/* These return false, or null, if the value is undefined. */
bool ph_compute(ph_match *match, unsigned index, ph_computed *result);
bool ph_compute_path_fact(ph_match *match, const ph_rule_node *node, ph_computed *result);
ph_value *ph_compute_part(ph_match *match, const ph_rule_node *node);
/* An integer literal is undefined at a width that it does not fit. */
bool ph_literal_bits(const ph_rule_node *literal, unsigned width, uint64_t *bits);

/* For a match with `integers`, in place of ph_compute(). These allocate. */
ph_value *ph_compute_constant(ph_match *match, unsigned index);
ph_value *ph_literal_constant(ph_module *module, const ph_type *type, const ph_rule_node *literal);

/* Whether a condition is defined and true in every lane. */
bool ph_holds(ph_match *match, unsigned index);

static inline bool ph_give_scalar(ph_computed *result, uint64_t bits)
{
    result->count = 1;
    result->lanes = result->storage.lanes;
    result->storage.lanes[0] = bits;
    return true;
}

#endif
