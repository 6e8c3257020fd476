/* Estimates the size of code: a word for each operator, type, result and operand. */
#ifndef PH_PASSES_SIZE_H
#define PH_PASSES_SIZE_H

#include "ir/function.h"

uint64_t ph_words_in_value(const ph_value *value);

/* Stops counting once it is past `enough`. */
uint64_t ph_words_in_blocks(ph_block *const *blocks, uint32_t count, uint64_t enough);

#endif
