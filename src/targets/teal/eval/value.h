/* What the stack, a slot or the ledger holds while a program runs. */
#ifndef PH_TARGETS_TEAL_EVAL_VALUE_H
#define PH_TARGETS_TEAL_EVAL_VALUE_H

#include "targets/teal/bytes.h"
#include "targets/teal/program.h"

/* A zeroed one is the number 0. Its bytes are never changed. */
typedef struct {
    /* Null for a number. */
    const uint8_t *bytes;
    /* The number, or how many bytes there are. */
    uint64_t number;
    /* The step of the trace that made it, or 0 if it owes nothing to the scenario. */
    uint32_t source;
} teal_value;

static inline teal_value teal_number_value(uint64_t number)
{
    return (teal_value){.number = number};
}

static inline teal_value teal_bytes_value(const void *bytes, size_t size)
{
    return (teal_value){.bytes = size ? bytes : "", .number = size};
}

static inline teal_value teal_constant_value(const teal_constant *constant)
{
    if (constant->type == TEAL_UINT)
        return teal_number_value(constant->number);
    return teal_bytes_value(constant->bytes.data, constant->bytes.size);
}

/* Empty for a number. */
static inline ph_bytes teal_bytes_of(teal_value value)
{
    return (ph_bytes){value.bytes, value.bytes ? value.number : 0};
}

static inline bool teal_same_type(teal_value a, teal_value b)
{
    return !a.bytes == !b.bytes;
}

static inline bool teal_same_value(teal_value a, teal_value b)
{
    return teal_same_type(a, b) && a.number == b.number &&
           teal_same_bytes(teal_bytes_of(a), teal_bytes_of(b));
}

/* By a letter of opcodes.h. Lengths are not looked at. */
static inline bool teal_has_type(teal_value value, char letter)
{
    return letter == 'a' || (letter == 'b') == (value.bytes != NULL);
}

/* Makes `*value` so many zero bytes, and returns them to be filled in. */
static inline uint8_t *teal_new_bytes(ph_arena *arena, teal_value *value, size_t size)
{
    uint8_t *bytes = PH_NEW_ARRAY(arena, uint8_t, size + 1);
    *value = (teal_value){.bytes = bytes, .number = size};
    return bytes;
}

/* The same, starting from as much of `original` as fits. */
static inline uint8_t *teal_resize_bytes(ph_arena *arena, teal_value *value, teal_value original,
                                         size_t size)
{
    uint8_t *bytes = teal_new_bytes(arena, value, size);
    if (original.bytes)
        memcpy(bytes, original.bytes, size < original.number ? size : original.number);
    return bytes;
}

#endif
