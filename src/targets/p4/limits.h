/* What keeps any input from exhausting the stack, the memory or the user: see docs/limits.md. */
#ifndef PH_TARGETS_P4_LIMITS_H
#define PH_TARGETS_P4_LIMITS_H

enum {
    /* Of expressions, statements and types as written. Every walk of the tree recurses. */
    P4_MOST_NESTING = 2000,
    /* Of types made of named types, and the number of parts of one type with its arguments. */
    P4_MOST_TYPE_NESTING = 200,
    P4_MOST_TYPE_PARTS = 100000,
    P4_MOST_TYPES = 4000000,
    /* Bits in a type, and in a number that is computed. */
    P4_MOST_WIDTH = 1 << 20,
    P4_MOST_INT_BITS = 1 << 16,
    /* Bytes in all the constants that are computed. */
    P4_MOST_CONSTANT_BYTES = 256 << 20,
    P4_MOST_ELEMENTS = 0x7fffffff,
    P4_MOST_OVERLOADS = 100,
    P4_MOST_PARAMETERS = 1000,

    P4_MOST_INCLUDE_NESTING = 200,
    P4_MOST_INCLUDES = 10000,
    /* In all files, each counted as often as it is included. */
    P4_MOST_SOURCE_BYTES = 64 << 20,
    /* Of macro calls in arguments, and of the operators of one #if. */
    P4_MOST_MACRO_NESTING = 200,
    /* Tokens that macros take or give, and characters that `#` and `##` join. */
    P4_MOST_EXPANSION = 4000000,

    P4_MOST_ERRORS = 50,
};

#endif
