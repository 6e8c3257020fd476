/* A SPIR-V module in the core's IR, with what the writer needs to turn it back. */
#ifndef PH_SPIRV_PROGRAM_H
#define PH_SPIRV_PROGRAM_H

#include "targets/spirv/read/binary.h"

/* The `detail` of an opaque instruction or an exit: its words, but for the ids. Interned. */
typedef struct {
    const uint32_t *words; /* where an operand goes, the id of its type */
    const uint8_t *roles;
    /* The exact type of each operand, or null where it is not a value. */
    const ph_type **operand_types;
} spv_form;

/* A location's `line` is an index into `lines`. Each of these is an offset, or 0. */
typedef struct {
    uint32_t line;       /* OpLine */
    uint32_t debug_line; /* DebugLine, or the DebugInlinedAt of a call */
} spv_line;

/* The permissions of a half, a float and a double that have no decoration. */
typedef struct {
    ph_flags by_width[3];
} spv_float_modes;

typedef struct {
    spv_float_modes float_modes;
    bool is_reached;
    /* Something between the functions names one of its blocks or values. */
    bool is_named_inside;
    /* Its DebugFunctionDefinition, or null. */
    const uint32_t *debug_definition;
} spv_function_facts;

typedef struct {
    spv_binary *binary;
    ph_module *module;
    /* By function index, as is the binary's list of spans. */
    spv_function_facts *facts;
    /* By type index; 0, or past the end, if it has none yet. */
    ph_words type_ids;
    ph_table forms;
    /* Structs of two results that the input does not declare. */
    ph_table pair_types;
    PH_VECTOR(spv_line) lines;
    /* The locations that the input's DebugInlinedAt instructions stand for, by id. */
    ph_table call_sites;
    /* Any debug instruction of a function, for its result type and set. */
    const uint32_t *debug_pattern;
    /* The largest bound that the user allows, or 0 for the usual one. */
    uint32_t id_limit;
} spv_program;

/* The `detail` of an access that was OpInBoundsAccessChain. That of a load or store is its
 * alignment, as a constant; of a branch, its weights; of a debug annotation, the instruction that
 * it comes from; and of a global variable or symbol, the word that holds its id. */
extern const char spv_in_bounds;

spv_program *spv_lift(spv_binary *binary);
ph_bytes spv_write(spv_program *program);

/* Returns 0 if there is none. */
uint32_t spv_known_type_id(const spv_program *program, const ph_type *type);
void spv_set_type_id(spv_program *program, const ph_type *type, uint32_t id);

/* A constant or an undef has an id for each sign, which is 0 until it is defined. */
static inline uint32_t *spv_constant_slot(ph_value *value, const ph_type *type)
{
    return &value->target_names[type->is_signed];
}

#endif
