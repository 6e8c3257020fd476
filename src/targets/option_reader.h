/* Recognizes one of a target's own options at the start of some words. */
#ifndef PH_TARGETS_OPTION_READER_H
#define PH_TARGETS_OPTION_READER_H

#include "base/context.h"

typedef struct {
    ph_context *context;
    const char *const *words;
    uint32_t count;
    /* Of the option that has matched: how many words it has, which is 0 until one does. */
    uint32_t taken;
    const char *name, *value;
} ph_option_reader;

bool ph_take_switch(ph_option_reader *reader, const char *name);
/* As --name=VALUE or -NVALUE, or as two words. The value may be empty; it fails if there is none.
 */
bool ph_take_value(ph_option_reader *reader, const char *name);
/* Fails, saying what the option that has matched takes. */
_Noreturn void ph_refuse_value(const ph_option_reader *reader, const char *expected);

#endif
