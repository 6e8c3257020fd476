/* Goes through the types that a lanewise rule can match. */
#ifndef PH_PROVE_TYPINGS_H
#define PH_PROVE_TYPINGS_H

#include "prove/query.h"

enum { PH_MOST_SORTS = 1 + 64 + 3 };

/* One wheel of the odometer for each class of nodes that have one element type. */
typedef struct {
    unsigned count;
    struct {
        uint8_t leader, count, at;
        ph_sort sorts[PH_MOST_SORTS];
    } classes[PH_MAX_RULE_NODES];
    bool has_begun;
} ph_typings;

/* Integers take the widths of a set, with bit n for width n + 1, and floats those of a sum. */
void ph_start_typings(ph_typings *typings, const ph_query *query, uint64_t int_widths,
                      unsigned float_widths);
/* Gives the query's nodes their next sorts with which the rule is well typed, if there are any.
 * The common widths come first, from 8 upwards. */
bool ph_next_typing(ph_typings *typings, ph_query *query);

/* How many classes of the pattern may be of this kind. */
unsigned ph_count_classes(const ph_query *query, enum ph_kind kind);

#endif
