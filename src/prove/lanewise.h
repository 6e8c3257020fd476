/* Proves a rule that works lane by lane: for all widths at once if it can, or else type by type. */
#ifndef PH_PROVE_LANEWISE_H
#define PH_PROVE_LANEWISE_H

#include "prove/decide.h"

/* The verdict starts with the float widths to try. */
void ph_prove_lanewise(ph_inquiry *inquiry, uint64_t int_widths);

#endif
