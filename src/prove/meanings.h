/* What the operators and facts mean in each model. A meaning whose `value` is null is none. */
#ifndef PH_PROVE_MEANINGS_H
#define PH_PROVE_MEANINGS_H

#include "prove/query.h"

/* These may also write $0, $1, $m and $s for the bit vectors 0, 1, -1 and the sign bit, and $W for
 * the width as one, all with the width of the first operand. */
ph_meaning ph_bit_vector_meaning(ph_query *query, unsigned node);
const char *ph_bit_vector(const ph_query *query, uint64_t bits, unsigned width);

/* For the three models whose sort is Int. */
void ph_begin_integers(ph_query *query);
ph_meaning ph_integer_meaning(ph_query *query, unsigned node);
ph_meaning ph_integer_literal(const ph_query *query, const ph_rule_node *literal);

/* These may also write $w for the first operand's width in decimal, which ends the names of what
 * ph_begin_floats() defines. */
void ph_begin_floats(ph_query *query, unsigned width);
ph_meaning ph_float_meaning(ph_query *query, unsigned node);
const char *ph_float(const ph_query *query, uint64_t bits, unsigned width);

ph_meaning ph_real_meaning(ph_query *query, unsigned node);
/* Null for an infinity or a NaN. */
const char *ph_real(const ph_query *query, uint64_t bits, unsigned width);

#endif
