/* What the parts of the LLVM writer share. The functions that the code calls are in runtime/. */
#ifndef PH_TARGETS_STACK_LLVM_EMITTER_H
#define PH_TARGETS_STACK_LLVM_EMITTER_H

#include "base/arena.h"
#include "targets/stack/llvm/llvm.h"

/* An operand as LLVM spells it: a register, or a number. */
typedef struct {
    char text[24];
} sm_operand;

typedef struct {
    const sm_program *program;
    const sm_llvm_options *options;
    ph_arena arena;
    ph_text text;
    /* For each instruction, what @fail needs to name it. */
    uint64_t *sites;
    uint32_t registers, calls;
    /* The site of the instruction that is being written. */
    sm_operand site;

    /* Within a block, the top of the stack is in `held`, and lies on `stored + shift` items in
     * memory. At least `checked` items are known to be there, counting both. */
    sm_operand stored;
    int64_t shift;
    PH_VECTOR(sm_operand) held;
    uint32_t checked;
    bool may_have_allocated;
} sm_emitter;

#define SM_EMIT(emitter, ...) ph_append((emitter)->program->context, &(emitter)->text, __VA_ARGS__)

sm_operand sm_number(int64_t number);
/* SM_DEFINE() writes an instruction that has a result, and gives that. */
void sm_define(sm_emitter *emitter);
#define SM_DEFINE(emitter, ...)                                                                    \
    (sm_define(emitter), SM_EMIT(emitter, __VA_ARGS__), sm_latest(emitter))
sm_operand sm_latest(const sm_emitter *emitter);

/* The constants, texts and settings. This fills in `sites`. */
void sm_emit_data(sm_emitter *emitter);
/* The name of the text that says it, such as "@underflow". */
const char *sm_fault_global(sm_fault fault);
sm_operand sm_emit_constant(sm_emitter *emitter, sm_constant constant);

/* The stack. */
void sm_begin_block(sm_emitter *emitter);
/* Puts every item in memory, and returns the depth. */
sm_operand sm_spill(sm_emitter *emitter);
/* After a call of the run-time support has changed the stack in memory. */
void sm_set_depth(sm_emitter *emitter, sm_operand depth);
/* Spills, and leaves the depth for the next block. */
void sm_end_block(sm_emitter *emitter);
/* Fails unless a stack may be so deep. */
void sm_emit_need_room(sm_emitter *emitter, sm_operand depth);
void sm_emit_need(sm_emitter *emitter, uint32_t count);
sm_operand sm_emit_copy(sm_emitter *emitter, uint32_t depth);
sm_operand sm_emit_pop(sm_emitter *emitter);
void sm_emit_push(sm_emitter *emitter, sm_operand value);
void sm_emit_move(sm_emitter *emitter, uint32_t depth);

#endif
