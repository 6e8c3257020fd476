/* Shows where in a rule file something is wrong. */
#ifndef PH_RULES_EXCERPT_H
#define PH_RULES_EXCERPT_H

#include "base/file.h"

typedef struct {
    unsigned line, column;
    /* The line, or the part of it around the place, and a line with a caret. */
    char lines[512];
} ph_excerpt;

ph_excerpt ph_excerpt_at(ph_bytes source, ph_position position);

#endif
