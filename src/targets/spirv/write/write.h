/* The parts of the translation from the IR to SPIR-V.
 *
 * Functions are written first, which shows the globals that they need. The rest of the module is
 * then the input's own words, less what is not needed, plus new types and constants. */
#ifndef PH_SPIRV_WRITE_H
#define PH_SPIRV_WRITE_H

#include "targets/spirv/operations.h"
#include "targets/spirv/program.h"

/* A block that SPIR-V requires though nothing reaches it. */
typedef struct spv_dead_block {
    uint32_t label;
    uint32_t target; /* what it branches to, or 0 */
    struct spv_dead_block *next_to_same_block;
} spv_dead_block;

typedef struct {
    uint32_t label;
    /* Of a header that lacks the real one. */
    spv_dead_block *dead_merge, *dead_continue;
    spv_dead_block *dead_predecessors;
} spv_block_plan;

typedef struct {
    spv_program *program;
    spv_binary *binary;
    ph_module *module;
    ph_context *context;

    ph_words code, new_globals, new_decorations;
    /* Globals that are live, but whose operands are not yet marked so. */
    ph_words unscanned;
    uint32_t next_id;
    uint32_t new_glsl_set;
    /* The DebugInlinedAt of each location. */
    ph_table call_site_ids;
    /* Every OpTypeFunction, by its operands; empty until a function needs a new one. */
    ph_table function_types;

    /* For the function being written. */
    ph_function *function;
    uint32_t *value_ids;
    spv_block_plan *blocks;
    spv_line line;
    ph_location place;
} spv_writer;

/* An instruction is begun, given its operands, and ended, which fills in its length. Whatever may
 * add to the same list of words must be computed before it is begun. */
static inline uint32_t spv_begin(spv_writer *w, ph_words *out, uint32_t opcode)
{
    PH_PUSH(w->context, *out, opcode);
    return out->count - 1;
}

static inline void spv_put(spv_writer *w, ph_words *out, uint32_t word)
{
    PH_PUSH(w->context, *out, word);
}

void spv_end(spv_writer *w, ph_words *out, uint32_t start);
/* A whole instruction, from its opcode and operands. */
void spv_emit_words(spv_writer *w, ph_words *out, const uint32_t *words, uint32_t count);
#define SPV_EMIT(w, out, ...)                                                                      \
    spv_emit_words(w, out, (const uint32_t[]){__VA_ARGS__},                                        \
                   sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))
void spv_copy(spv_writer *w, ph_words *out, const uint32_t *instruction);

uint32_t spv_fresh_id(spv_writer *w);
/* The id that the instruction at `origin` defined if it is still to be had, or else a fresh one. */
uint32_t spv_claim_id(spv_writer *w, ph_position origin);
/* Marks an id of the input as one to write, and returns it. */
uint32_t spv_use(spv_writer *w, uint32_t id);
void spv_use_mentions(spv_writer *w, const uint32_t *instruction);

/* These add a definition if there is none yet. */
uint32_t spv_type_id(spv_writer *w, const ph_type *type);
uint32_t spv_function_type_id(spv_writer *w, const ph_function *function);
uint32_t spv_constant_id(spv_writer *w, ph_value *value, const ph_type *type);
uint32_t spv_uint_id(spv_writer *w, uint32_t number);
/* The literal words of a number, as OpConstant and OpSwitch have them. */
void spv_put_number(spv_writer *w, ph_words *out, uint64_t bits, const ph_type *type);

void spv_write_function(spv_writer *w, ph_function *function);
void spv_plan_blocks(spv_writer *w);
/* For an instruction that is not a phi, a jump, a branch, a switch or an annotation. */
void spv_write_instruction(spv_writer *w, const ph_value *value);
uint32_t spv_operand_id(spv_writer *w, const ph_value *user, uint32_t operand);
/* The id of a value of the function, with its decorations written. */
uint32_t spv_result_id(spv_writer *w, const ph_value *value);

void spv_write_location(spv_writer *w, const ph_location *location);
void spv_write_annotation(spv_writer *w, const ph_value *note);

/* Marks all that must be written besides what functions use. */
void spv_mark_live_globals(spv_writer *w);

#endif
