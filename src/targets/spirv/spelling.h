/* What to call each id in a listing: `%name` or `%12`, and for a type or a constant what it is. */
#ifndef PH_SPIRV_SPELLING_H
#define PH_SPIRV_SPELLING_H

#include "base/text.h"
#include "targets/spirv/read/binary.h"

typedef struct {
    spv_binary *binary;
    /* Ids to their spellings, and hashes to the names that are taken. */
    ph_table spellings, taken;
    ph_text scratch;
} spv_speller;

spv_speller spv_new_speller(spv_binary *binary);

/* No two ids are spelt alike, unless they are types or constants. A spelling is one line. */
void spv_spell(const spv_speller *speller, ph_text *text, uint32_t id);

#endif
