/* The words that the printer and the parser share. Each list ends with a null word. */
#ifndef PH_IR_TEXT_SPELLING_H
#define PH_IR_TEXT_SPELLING_H

#include <stdint.h>

typedef struct {
    const char *word;
    uint32_t meaning;
} ph_spelling;

/* Sets of flags come before their members. */
extern const ph_spelling ph_flag_words[];
extern const ph_spelling ph_memory_words[];
extern const ph_spelling ph_construct_words[];
extern const ph_spelling ph_hint_words[];
/* The kinds of type that are declared with a name. */
extern const ph_spelling ph_type_words[];
/* These mean the offset of a bool in a ph_module, and in a ph_function. */
extern const ph_spelling ph_module_words[];
extern const ph_spelling ph_function_words[];

#endif
