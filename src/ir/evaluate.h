/* Constant evaluation. Results are the same on every host. */
#ifndef PH_IR_EVALUATE_H
#define PH_IR_EVALUATE_H

#include "ir/value.h"

enum { PH_MAX_LANEWISE_OPERANDS = 4 };

/* One lane of a LANEWISE operator. Bits are zero above the width, in the result too. */
typedef struct {
    ph_flags flags;
    uint8_t result_width;
    uint8_t widths[PH_MAX_LANEWISE_OPERANDS];
    uint64_t bits[PH_MAX_LANEWISE_OPERANDS];
} ph_lane;

/* Returns false if the result is undefined, or if the flags leave it uncertain. */
bool ph_evaluate_lane(ph_op op, const ph_lane *lane, uint64_t *result);

/* The constant that a well-typed instruction gives if all its operands are constants. Returns null
 * if they are not, or as ph_evaluate_lane() fails. The instruction need not be in a block. */
ph_value *ph_evaluate(ph_module *module, const ph_value *value);

#endif
