/* Whether an instruction fits its operator's signature. */
#ifndef PH_IR_TYPING_H
#define PH_IR_TYPING_H

#include "ir/value.h"

enum {
    /* Arithmetic takes matrices of two to this many columns. */
    PH_MAX_COLUMNS = 4,
    /* A relayout is rejected if it pairs up more distinct aggregate types than this. */
    PH_MAX_RELAYOUT_PAIRS = 1024,
};

/* Looks at `op`, `type`, `operands`, `count` and a call's callee, and at nothing else, so the
 * instruction need not be in a block. Types are compared by shape. Everything else in the core may
 * assume that this holds. */
bool ph_is_well_typed(const ph_value *value);

/* What an access with these indices reaches in a `type`. Null if they do not fit it, or lead into
 * an opaque type. */
const ph_type *ph_type_reached(const ph_type *type, ph_value *const *indices, uint32_t count);

#endif
