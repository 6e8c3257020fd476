/* Encodes a rule about a window of stack code. */
#ifndef PH_PROVE_WINDOWS_H
#define PH_PROVE_WINDOWS_H

#include "prove/query.h"
#include "rules/window.h"

/* Like their namesakes in query.h. The stack starts with `depth` values. */
bool ph_encode_windows(ph_query *query);
void ph_assert_window_difference(ph_query *query);

#endif
