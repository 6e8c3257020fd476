/* The numbers that Whitespace reads, which are Haskell's: decimal, 0x or 0o digits, perhaps after a
 * minus sign, inside any number of parentheses and any white space. */
#ifndef PH_TARGETS_STACK_RUNTIME_NUMERAL_H
#define PH_TARGETS_STACK_RUNTIME_NUMERAL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t start, end; /* of the digits */
    int base;
    bool is_negative;
} sm_numeral;

/* Returns false unless the line holds one number and nothing else. */
bool sm_find_numeral(const char *line, size_t length, sm_numeral *numeral);

#endif
