/* What the command line needs of a target. */
#ifndef PH_TARGETS_TARGET_H
#define PH_TARGETS_TARGET_H

#include "base/file.h"
#include "base/text.h"
#include "passes/pass.h"

typedef enum { PH_EMIT_SAME_LANGUAGE, PH_EMIT_IR } ph_emit;

typedef struct {
    const char *name;
    const char *extension;
    /* These fail through the context. The result belongs to it, or is the input. */
    void (*check)(ph_context *context, ph_bytes input);
    ph_bytes (*optimize)(ph_context *context, ph_bytes input, const ph_selection *selection,
                         ph_emit emit);
    /* Writes what follows the file's name in a message. */
    void (*describe_position)(char *out, size_t out_size, ph_bytes input, ph_position position);
} ph_target;

extern const ph_target ph_spirv_target;

#endif
