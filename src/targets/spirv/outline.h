#ifndef PH_SPIRV_OUTLINE_H
#define PH_SPIRV_OUTLINE_H

#include "targets/spirv/read/binary.h"
#include "targets/target.h"

/* The functions as assembly for people to read, without their debug information. Types and
 * constants are spelt out where they are used. It takes whatever spv_read() does. */
ph_outline spv_outline(spv_binary *binary);

#endif
