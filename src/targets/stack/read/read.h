/* From source to the stack machine, one instruction for each of the source's. */
#ifndef PH_TARGETS_STACK_READ_READ_H
#define PH_TARGETS_STACK_READ_READ_H

#include "targets/stack/program.h"

/* Bad source becomes SM_FAIL, so this fails only on a size limit, or a file that was saved in the
 * wrong form. The program belongs to the context, and keeps `source`. */
sm_program *sm_read(ph_context *context, sm_language language, sm_options options, ph_bytes source);

#endif
