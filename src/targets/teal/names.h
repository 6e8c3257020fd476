/* Maps byte strings to numbers. A zeroed map is empty. */
#ifndef PH_TARGETS_TEAL_NAMES_H
#define PH_TARGETS_TEAL_NAMES_H

#include "targets/teal/bytes.h"

typedef struct {
    ph_table table;
} teal_names;

#define TEAL_NO_NAME UINT32_MAX

uint32_t teal_find_name(const teal_names *names, ph_bytes name);
/* The name is not copied. It replaces an earlier entry. */
void teal_set_name(ph_arena *arena, teal_names *names, ph_bytes name, uint32_t number);

#endif
