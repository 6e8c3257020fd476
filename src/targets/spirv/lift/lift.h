/* The parts of the translation from SPIR-V to the IR. */
#ifndef PH_SPIRV_LIFT_H
#define PH_SPIRV_LIFT_H

#include "targets/spirv/operations.h"
#include "targets/spirv/program.h"

typedef struct {
    spv_program *program;
    spv_binary *binary;
    ph_module *module;

    ph_function *function;
    const spv_function_span *span;
    ph_block *block; /* null between blocks */
    /* The instruction being lifted. */
    const uint32_t *instruction;
    ph_values operands;
    ph_words pattern;

    spv_line line;
    ph_location place;
    const ph_location *location;
} spv_lifter;

/* The type that an id names. Fails if it names none. */
const ph_type *spv_type_named(const spv_binary *binary, uint32_t id, const uint32_t *user);
void spv_lift_type(spv_program *program, const uint32_t *instruction);
void spv_lift_global_value(spv_program *program, const uint32_t *instruction);
/* What stands for a global that is no value, such as a type or a string. */
ph_value *spv_symbol_for(spv_program *program, spv_id *id);

/* Who may change the memory behind a pointer of which only its storage class and the traits of
 * what it points to are known. */
ph_memory spv_memory_of(const spv_binary *binary, uint32_t storage_class, uint32_t traits);

void spv_find_float_modes(spv_program *program);
/* The flags that an id's decorations give it, on top of the permissions of its function. */
ph_flags spv_flags_of(const spv_binary *binary, const spv_id *id, ph_flags permissions);

void spv_lift_body(spv_program *program, ph_function *function);
/* Makes sure that what the instructions from `start` to `end` mention stays as it is. */
void spv_pin_mentions(spv_program *program, uint32_t start, uint32_t end);

/* For an instruction that is neither control flow nor debug information. */
void spv_lift_instruction(spv_lifter *lifter);
ph_value *spv_lift_opaque(spv_lifter *lifter, ph_op op);
ph_value *spv_operand(spv_lifter *lifter, uint32_t id);
/* Appends a value for the present instruction, which defines it if it has a result. */
ph_value *spv_append(spv_lifter *lifter, ph_op op, const ph_type *type, ph_value *const *operands,
                     uint32_t count);
void spv_define_result(spv_lifter *lifter, ph_value *value);

/* Returns whether the instruction was debug information. */
bool spv_lift_debug(spv_lifter *lifter);
void spv_end_debug_ranges(spv_lifter *lifter);

/* Brings structured control flow into the form that ph_construct describes. */
void spv_normalize_control_flow(ph_function *function);

#endif
