/* The languages, and the choices that their implementations make differently. */
#ifndef PH_TARGETS_STACK_OPTIONS_H
#define PH_TARGETS_STACK_OPTIONS_H

#include "base/context.h"

/* SM_STN is Whitespace written with the letters S, T and N. */
typedef enum { SM_WHITESPACE, SM_STN, SM_ETA } sm_language;

typedef enum { SM_FLOOR, SM_TRUNCATE } sm_division;

/* SM_BYTES reads and writes the values 0 to 255, one byte each. */
typedef enum { SM_UTF8, SM_BYTES } sm_encoding;

typedef struct {
    sm_division division;
    sm_encoding encoding;
    /* Unless the end of input fails, a character or number that is read there is `eof_value`. */
    bool eof_fails;
    int32_t eof_value;
} sm_options;

sm_options sm_default_options(sm_language language);

/* Applies --eof, --division or --encoding, whose value follows `=` or is the next word. Returns the
 * number of words used, which is 0 if the first is no such option. Fails on a bad value. */
uint32_t sm_parse_option(ph_context *context, sm_options *options, const char *const *words,
                         uint32_t count);

#endif
