/* What the command line needs of a target. */
#ifndef PH_TARGETS_TARGET_H
#define PH_TARGETS_TARGET_H

#include "base/file.h"
#include "base/text.h"
#include "ir/statistics.h"
#include "passes/pass.h"

typedef enum { PH_EMIT_SAME_LANGUAGE, PH_EMIT_IR } ph_emit;

typedef struct {
    const ph_selection *selection;
    ph_emit emit;
    /* The words of the target's own options, in the order that they were given. */
    const char *const *options;
    uint32_t option_count;
} ph_request;

/* What reports need to know about a target. */
typedef struct {
    /* The ph_domain bits of the rules that can fire on its programs. */
    unsigned domains;
    /* May be null. */
    ph_opaque_namer *name_opaque;
} ph_vocabulary;

/* Each function fails through the context, and what it returns belongs to that or is the input. */
typedef struct {
    const char *name;
    const char *extension;
    const ph_vocabulary *vocabulary;
    /* Lines for --help about the target's own options. */
    const char *help;
    /* How many of the words make up one of the target's own options: 0 if the first starts none. */
    uint32_t (*check_option)(ph_context *context, const char *const *words, uint32_t count);
    /* Reads and checks. */
    ph_module *(*lift)(ph_context *context, ph_bytes input);
    ph_bytes (*optimize)(ph_context *context, ph_bytes input, const ph_request *request);
    /* Writes what follows the file's name in a message. */
    void (*describe_position)(char *out, size_t out_size, ph_bytes input, ph_position position);
} ph_target;

extern const ph_target ph_spirv_target;
extern const ph_vocabulary ph_spirv_vocabulary;

#endif
