/* What a run is given, and how it ends. */
#ifndef PH_TARGETS_STACK_RUNTIME_RUN_H
#define PH_TARGETS_STACK_RUNTIME_RUN_H

#include "targets/stack/program.h"

#define SM_DEFAULT_MEMORY ((uint64_t)2 << 30)
#define SM_LEAST_MEMORY ((uint64_t)1 << 20)
#define SM_MOST_MEMORY ((uint64_t)1 << 40)
#define SM_NO_STEP_LIMIT UINT64_MAX

typedef struct {
    /* Waits for at least one byte. Returns how many it read, 0 at the end, or -1 on failure. */
    ptrdiff_t (*read)(void *user, uint8_t *bytes, size_t capacity);
    /* Returns false unless it wrote them all. */
    bool (*write)(void *user, const uint8_t *bytes, size_t count);
    void *user;
    /* In bytes, from SM_LEAST_MEMORY to SM_MOST_MEMORY. Half is for the heap cells near address 0,
     * and half for both stacks, the other cells and big numbers. */
    uint64_t max_memory;
    uint64_t max_steps;
} sm_environment;

typedef struct {
    sm_fault fault; /* SM_FAULT_NONE if the program ran to its end */
    ph_position position;
} sm_outcome;

typedef struct sm_machine sm_machine;

/* Gives `engine` a new machine, and afterwards flushes its output and frees it. The program has
 * ended when `engine` returns, unless it raised a fault. */
sm_outcome sm_with_machine(const sm_program *program, const sm_environment *environment,
                           void (*engine)(sm_machine *machine, void *argument), void *argument);

#endif
