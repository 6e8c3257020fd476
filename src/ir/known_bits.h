/* Bits of an integer or boolean value that are the same whenever it is computed. */
#ifndef PH_IR_KNOWN_BITS_H
#define PH_IR_KNOWN_BITS_H

#include "ir/value.h"

typedef struct {
    uint64_t zeros, ones;
} ph_known_bits;

/* What holds in every lane. Looks a fixed depth into the operands, so it costs constant time. */
ph_known_bits ph_compute_known_bits(ph_value *value);

#endif
