/* The target's own options, for every command. */
#ifndef PH_TARGETS_TEAL_OPTIONS_H
#define PH_TARGETS_TEAL_OPTIONS_H

#include "targets/target.h"
#include "targets/teal/read/read.h"

typedef struct {
    teal_templates templates;
    teal_mode mode;
    teal_slot_set kept_slots;
    bool states_kept_slots;
    bool wants_source_map;
    /* The first is null for the output's path with .map added. */
    const char *source_map_path, *scenario_path;

    /* For `compare`. */
    uint64_t scenario_count; /* 0 to go by the programs' size */
    uint64_t seed;
    bool checks_cost;
} teal_options;

extern const char teal_options_help[];

uint32_t teal_check_option(ph_context *context, const char *const *words, uint32_t count);
teal_options teal_options_of(ph_context *context, const ph_request *request);

/* Reads the source, and settles its mode and the slots that it keeps. */
teal_program *teal_load(ph_context *context, ph_bytes source, const teal_options *options);
/* Fails on an opcode that the program's mode forbids. */
void teal_check_mode(const teal_program *program);

#endif
