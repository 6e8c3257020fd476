/* Where each instruction of a new program came from, as JSON. */
#ifndef PH_TARGETS_TEAL_SOURCE_MAP_H
#define PH_TARGETS_TEAL_SOURCE_MAP_H

#include "targets/teal/assemble/assemble.h"
#include "targets/teal/options.h"

/* Adds it to the request's attachments, if the options ask for one. `lines` are those of the new
 * program's instructions, or null if its text is the input's. */
void teal_attach_source_map(const teal_program *program, const teal_options *options,
                            const ph_request *request, const teal_assembly *before,
                            const teal_assembly *after, const uint32_t *lines);

#endif
