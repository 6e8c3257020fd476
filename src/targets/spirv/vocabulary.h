/* What reports need to know about SPIR-V. */
#ifndef PH_TARGETS_SPIRV_VOCABULARY_H
#define PH_TARGETS_SPIRV_VOCABULARY_H

#include "targets/target.h"

extern const ph_vocabulary ph_spirv_vocabulary;

#endif
