/* Building and comparing strings. */
#ifndef PH_BASE_TEXT_H
#define PH_BASE_TEXT_H

#include "base/vector.h"

/* `items` is NUL-terminated once anything has been appended. */
typedef PH_VECTOR(char) ph_text;

void ph_append(ph_context *context, ph_text *text, const char *format, ...) PH_PRINTF(3);

/* Finds the name to suggest for a misspelt one. */
typedef struct {
    const char *wanted;
    const char *nearest; /* null until a candidate is near enough to be worth suggesting */
    size_t distance;
} ph_suggestion;

ph_suggestion ph_suggest_for(const char *wanted);
void ph_suggestion_offer(ph_suggestion *suggestion, const char *candidate);

/* Copies untrusted bytes for a message, with `?` for each that is not printable ASCII. */
void ph_printable(char *out, size_t out_size, const char *bytes, size_t length);

#endif
