/* Describing a failure in the source's terms. */
#ifndef PH_TARGETS_STACK_FAULTS_H
#define PH_TARGETS_STACK_FAULTS_H

#include "targets/stack/program.h"

/* Such as "division by zero". */
const char *sm_fault_text(sm_fault fault);

/* The source instruction that starts at `position`, such as "div" or "Halibut". Null if none does,
 * as for bad source. */
const char *sm_source_name(const sm_program *program, ph_position position);

/* Lines end as the language says, and a column counts UTF-8 characters. Both start at 1. */
typedef struct {
    ph_position position;
    uint32_t line, column;
} sm_location;

#define SM_START_OF_SOURCE ((sm_location){.line = 1, .column = 1})

/* Scans forward from a known location. */
sm_location sm_locate(sm_language language, ph_bytes source, sm_location from,
                      ph_position position);

#endif
