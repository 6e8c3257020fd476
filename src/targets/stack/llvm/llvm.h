/* Compiles a program to a module of LLVM IR that needs only the C library. It has typed pointers,
 * which LLVM 14 needs and later versions still read. */
#ifndef PH_TARGETS_STACK_LLVM_LLVM_H
#define PH_TARGETS_STACK_LLVM_LLVM_H

#include "base/text.h"
#include "targets/stack/program.h"

typedef struct {
    /* The source's name in messages. */
    const char *file;
    /* As in sm_environment. With a limit on steps, the code must be as it was read. */
    uint64_t max_memory, max_steps;
} sm_llvm_options;

ph_text sm_compile_to_llvm(const sm_program *program, const sm_llvm_options *options);

#endif
