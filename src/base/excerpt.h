/* The text that is shown under a message. */
#ifndef PH_BASE_EXCERPT_H
#define PH_BASE_EXCERPT_H

#include "base/source.h"

/* The line of a place, or the part of it around the place, and then a line with a caret. */
typedef struct {
    char lines[512];
} ph_excerpt;

ph_excerpt ph_excerpt_at(ph_place place);

/* Names what web pages and word processors put in the place of ASCII, if the text starts with such
 * a character; otherwise null. */
const char *ph_lookalike_at(const char *text);

#endif
