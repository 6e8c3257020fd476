/* Values that are known at compile time. They are interned, so equal ones are one pointer. */
#ifndef PH_TARGETS_P4_CHECK_VALUE_H
#define PH_TARGETS_P4_CHECK_VALUE_H

#include "targets/p4/check/type.h"

typedef struct p4_value p4_value;

/* A value does not know its type. */
struct p4_value {
    /* For integers, booleans and serializable enums. It is read-only, and GMP does not own it. */
    mpz_t number;
    /* A string's symbol, quotes and all, or the declaration of any other enumerator. */
    const void *identity;
    /* Of a tuple, a list or an array, or the fields of a struct in their order. */
    const p4_value *const *items;
    uint32_t count;
};

/* The program's `scratch`, wrapped to the type. Returns null if it is too long to keep. */
const p4_value *p4_number_from_scratch(p4_program *program, const p4_type *type);
const p4_value *p4_small_number(p4_program *program, uint64_t number);
const p4_value *p4_identity_value(p4_program *program, const void *identity);
const p4_value *p4_aggregate_value(p4_program *program, const p4_value *const *items,
                                   uint32_t count);

/* Sets `out` to the least or the greatest number of a fixed-width type. */
void p4_type_limit(mpz_t out, const p4_type *type, bool wants_greatest);
bool p4_fits(const p4_value *value, const p4_type *type);

/* How an integer literal is written. */
typedef struct {
    bool has_width, is_signed;
    uint64_t width; /* more than P4_MOST_WIDTH if it is too large */
    int base;
    const char *digits;
} p4_numeral;

/* Returns false if it is malformed. */
bool p4_read_numeral(const char *text, p4_numeral *numeral);

/* evaluate.c */

/* The value of an expression that has been checked. It is null unless that is locally known and
 * defined, and within the limits. */
const p4_value *p4_evaluate(p4_program *program, p4_node *expression);

static inline bool p4_is_zero(const p4_value *value)
{
    return mpz_sgn(value->number) == 0;
}

static inline bool p4_is_negative(const p4_value *value)
{
    return mpz_sgn(value->number) < 0;
}

/* A number that is not negative, or UINT32_MAX if it is that or more. */
static inline uint32_t p4_clamped(const p4_value *value)
{
    return mpz_cmp_ui(value->number, UINT32_MAX) < 0 ? (uint32_t)mpz_get_ui(value->number)
                                                     : UINT32_MAX;
}

#endif
