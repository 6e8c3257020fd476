/* Whitespace and ETA, as the command line sees them. */
#ifndef PH_TARGETS_STACK_TARGET_H
#define PH_TARGETS_STACK_TARGET_H

#include "targets/stack/program.h"
#include "targets/target.h"

extern const ph_target ph_whitespace_target, ph_stn_target, ph_eta_target;

/* Reads an input of one of those targets, with the request's options. */
sm_program *sm_read_for(ph_context *context, const ph_target *target, ph_bytes input,
                        const ph_request *request);

#endif
