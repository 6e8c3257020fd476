/* Encodes a rule that takes values apart or puts them together. */
#ifndef PH_PROVE_COMPOSITES_H
#define PH_PROVE_COMPOSITES_H

#include "prove/query.h"

/* Whether the rule is one of these, rather than one that works lane by lane. */
bool ph_is_composite_rule(const ph_query *query);
bool ph_speaks_of_masks(const ph_query *query);

/* Like their namesakes in query.h. A path N is the sequence vN. The sides differ at the path
 * `place`, where they have the scalars `left` and `right`. A scalar is named by where it came from:
 * a node's number, then the path within that node. An undefined one is the empty sequence. */
bool ph_encode_composites(ph_query *query);
void ph_assert_composite_difference(ph_query *query);

#endif
