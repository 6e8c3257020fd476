/* A SPIR-V module as it was read: its words, and what is known of each id.
 *
 * An offset counts words from the start of the module. */
#ifndef PH_SPIRV_BINARY_H
#define PH_SPIRV_BINARY_H

#include "base/file.h"
#include "ir/function.h"
#include "targets/spirv/grammar/extended.h"
#include "targets/spirv/grammar/grammar.h"

typedef enum {
    SPV_IS_RELAXED = 1 << 0,
    SPV_IS_NO_CONTRACTION = 1 << 1,
    SPV_IS_NO_SIGNED_WRAP = 1 << 2,
    SPV_IS_NO_UNSIGNED_WRAP = 1 << 3,
    SPV_IS_NONUNIFORM = 1 << 4,
    SPV_HAS_FAST_MATH_MODE = 1 << 5,
    /* It has a decoration whose meaning for a computed value pinhole does not know. */
    SPV_HAS_OTHER_DECORATION = 1 << 6,
    SPV_IS_DECORATED = 1 << 7,

    /* A type has these if anything in it does. */
    SPV_IS_VOLATILE = 1 << 8,
    SPV_IS_COHERENT = 1 << 9,
    SPV_IS_INVARIANT = 1 << 10,
    SPV_IS_BUFFER_BLOCK = 1 << 11,
    SPV_SPREADING_TRAITS =
        SPV_IS_VOLATILE | SPV_IS_COHERENT | SPV_IS_INVARIANT | SPV_IS_BUFFER_BLOCK,

    SPV_IS_PASSED_BY_COPY = 1 << 12,
    /* It means something even if nothing refers to it. */
    SPV_IS_ESSENTIAL = 1 << 13,
    /* Something unfamiliar may refer to it. */
    SPV_IS_PINNED = 1 << 14,
    /* Operations on it are done by a whole subgroup together. */
    SPV_IS_COOPERATIVE = 1 << 15,
    /* It, or a member of it, has the decoration Sample. */
    SPV_IS_PER_SAMPLE = 1 << 16,

    /* For the writer: it is written as it was read, or its number was given to a local value. */
    SPV_IS_LIVE = 1 << 17,
    SPV_IS_CLAIMED = 1 << 18,
} spv_trait;

typedef enum { SPV_UNLIFTED, SPV_TYPE, SPV_VALUE, SPV_BLOCK, SPV_FUNCTION } spv_id_kind;

typedef struct {
    uint32_t offset; /* of its definition; 0 if it has none */
    uint32_t traits;
    uint32_t first_decoration; /* an index into `decorations`, or 0 */
    uint8_t kind;
    uint8_t set;   /* of an OpExtInstImport */
    uint8_t depth; /* of a type's nesting */
    bool has_type;
    union {
        ph_type *type;
        ph_value *value;
        ph_block *block;
        ph_function *function;
    };
} spv_id;

typedef struct {
    uint32_t offset, next;
} spv_decoration_link;

typedef struct {
    uint32_t start, end; /* from OpFunction to just after OpFunctionEnd */
    /* Where the instructions that lie between it and the function before it start. */
    uint32_t lead_in;
} spv_function_span;

typedef struct {
    ph_context *context;
    ph_arena arena;
    const uint32_t *words;
    uint32_t word_count, version, bound;
    bool is_swapped;

    /* Small ids index an array. The rest are hashed, so that a huge bound costs nothing. */
    spv_id *dense_ids;
    uint32_t dense_count;
    ph_table sparse_ids;

    /* Where the types, constants and variables start, and where they end. */
    uint32_t globals_start, globals_end;
    PH_VECTOR(spv_function_span) functions;
    /* Where what follows the last function starts. */
    uint32_t trailer;

    PH_VECTOR(spv_decoration_link) decorations;
    /* The union of all ids' traits. */
    uint32_t traits_seen;
    bool has_unfamiliar;
    /* The invocations of some entry point can see one another's outputs. */
    bool shares_outputs;
    /* Some entry point has the mode MaximallyReconvergesKHR. */
    bool reconverges_maximally;
    /* The familiar ones, each once, so that there are few. */
    ph_words capabilities;
    uint32_t glsl_set; /* an id, or 0 */

    /* The roles of the instruction last given to spv_examine(). */
    uint8_t *roles;
} spv_binary;

/* Checks the module's layout and ids, and fails with the position of the first fault. */
spv_binary *spv_read(ph_context *context, ph_bytes input);

/* For spv_read(). */
const char *spv_explain_other_file(ph_bytes file);
bool spv_seems_written_as_text(ph_bytes file);
void spv_read_decorations(spv_binary *binary);
void spv_pin_unfamiliar(spv_binary *binary, const ph_words *offsets);
spv_id *spv_define(spv_binary *binary, uint32_t id, const uint32_t *instruction);

/* Like spv_assign_roles() into `roles`, and knows the extended instruction sets too. */
spv_fit spv_examine(const spv_binary *binary, const uint32_t *instruction);

static inline uint32_t spv_offset(const spv_binary *binary, const uint32_t *instruction)
{
    return (uint32_t)(instruction - binary->words);
}

static inline ph_position spv_position(const spv_binary *binary, const uint32_t *instruction)
{
    return spv_offset(binary, instruction) * (uint32_t)sizeof(uint32_t);
}

static inline const uint32_t *spv_at_position(const spv_binary *binary, ph_position position)
{
    return binary->words + position / sizeof(uint32_t);
}

#define SPV_EACH_INSTRUCTION(instruction, binary, start, end)                                      \
    for (const uint32_t *(instruction) = (binary)->words + (start);                                \
         (instruction) < (binary)->words + (end); (instruction) += spv_length(instruction))

#define SPV_EACH_IN_MODULE(instruction, binary)                                                    \
    SPV_EACH_INSTRUCTION (instruction, binary, SPV_HEADER_WORDS, (binary)->word_count)
#define SPV_EACH_IN_PREAMBLE(instruction, binary)                                                  \
    SPV_EACH_INSTRUCTION (instruction, binary, SPV_HEADER_WORDS, (binary)->globals_start)
#define SPV_EACH_GLOBAL(instruction, binary)                                                       \
    SPV_EACH_INSTRUCTION (instruction, binary, (binary)->globals_start, (binary)->globals_end)

#define SPV_FAIL(binary, instruction, ...)                                                         \
    ph_fail((binary)->context, spv_position(binary, instruction), __VA_ARGS__)
#define SPV_REMARK(binary, instruction, ...)                                                       \
    ph_remark((binary)->context, spv_position(binary, instruction), __VA_ARGS__)

/* Null if nothing defines the id. */
static inline spv_id *spv_find(const spv_binary *binary, uint32_t id)
{
    if (id >= binary->dense_count)
        return ph_table_get(&binary->sparse_ids, id);
    return binary->dense_ids[id].offset ? &binary->dense_ids[id] : NULL;
}

/* The same, for an id that `user` needs. */
static inline spv_id *spv_need(const spv_binary *binary, uint32_t id, const uint32_t *user)
{
    spv_id *found = spv_find(binary, id);
    if (!found)
        SPV_FAIL(binary, user, "id %u is used but never defined", id);
    return found;
}

static inline const uint32_t *spv_definition(const spv_binary *binary, const spv_id *id)
{
    return binary->words + id->offset;
}

/* The id that an instruction defines, or null. */
static inline spv_id *spv_defined_by(const spv_binary *binary, const uint32_t *instruction)
{
    for (uint32_t word = 2; word > 0; word--) {
        spv_id *id = word < spv_length(instruction) ? spv_find(binary, instruction[word]) : NULL;
        if (id && spv_definition(binary, id) == instruction)
            return id;
    }
    return NULL;
}

static inline bool spv_is_global(const spv_binary *binary, const spv_id *id)
{
    return id->offset < binary->globals_end ||
           spv_opcode(spv_definition(binary, id)) == SpvOpFunction;
}

/* An OpNop of ample length if nothing defines the id. */
const uint32_t *spv_definition_of(const spv_binary *binary, uint32_t id);
/* The id of a value's type, or 0. */
uint32_t spv_type_of(const spv_binary *binary, uint32_t id);
/* The id that an instruction defines, or 0. */
uint32_t spv_result_of(const spv_binary *binary, const uint32_t *instruction);

/* Like spv_examine(), and finds the labels of a switch too. Returns the binary's `roles`. */
const uint8_t *spv_roles_of(const spv_binary *binary, const uint32_t *instruction);

/* Null if the offset is in no function. */
const spv_function_span *spv_function_around(const spv_binary *binary, uint32_t offset);

bool spv_has_capability(const spv_binary *binary, uint32_t capability);

/* The set of an OpExtInst, and SPV_SET_UNFAMILIAR for any other instruction. */
spv_set spv_set_of(const spv_binary *binary, const uint32_t *instruction);

static inline bool spv_is_debug_set(spv_set set)
{
    return set == SPV_SET_SHADER_DEBUG_INFO || set == SPV_SET_OPENCL_DEBUG_INFO;
}

/* The word of a debug instruction that names a variable or function without needing it, or 0. */
uint32_t spv_weak_operand(const spv_binary *binary, const uint32_t *instruction);

/* The first word after the string that starts at `word`. */
uint32_t spv_skip_string(const uint32_t *instruction, uint32_t word);

/* The OpDecorate that gives the id this decoration, or null. */
const uint32_t *spv_find_decoration(const spv_binary *binary, const spv_id *id,
                                    uint32_t decoration);

/* The value of an OpConstant of up to 32 bits. Returns false if the id is anything else. */
bool spv_literal_of(const spv_binary *binary, uint32_t id, uint32_t *literal);

/* A name or a decoration, of the member in word 2 of the struct in word 1. */
static inline bool spv_is_about_a_member(const uint32_t *instruction)
{
    uint32_t opcode = spv_opcode(instruction);
    return opcode == SpvOpMemberName || opcode == SpvOpMemberDecorate ||
           opcode == SpvOpMemberDecorateIdEXT || opcode == SpvOpMemberDecorateString;
}

/* A name or a decoration, of the id in word 1 or of a member of it. */
static inline bool spv_is_about_an_id(const uint32_t *instruction)
{
    uint32_t opcode = spv_opcode(instruction);
    return opcode == SpvOpName || opcode == SpvOpDecorate || opcode == SpvOpDecorateId ||
           opcode == SpvOpDecorateString || spv_is_about_a_member(instruction);
}

/* One of GLSL's InterpolateAt functions. */
static inline bool spv_interpolates(const spv_binary *binary, const uint32_t *instruction)
{
    return spv_set_of(binary, instruction) == SPV_SET_GLSL &&
           instruction[SPV_EXT_NUMBER] >= SpvGlslInterpolateAtCentroid &&
           instruction[SPV_EXT_NUMBER] <= SpvGlslInterpolateAtOffset;
}

#endif
