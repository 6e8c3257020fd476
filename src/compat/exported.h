/* The public header, with its functions visible from outside. All else is hidden. */
#ifndef PH_COMPAT_EXPORTED_H
#define PH_COMPAT_EXPORTED_H

#pragma GCC visibility push(default)
#include "pinhole/spv_optimizer.h"
#pragma GCC visibility pop

#endif
