/* Rewrites of a module's words, before it is lifted or after it is written.
 *
 * An edit reads `binary` and writes every instruction of the new module to `out`, or writes
 * nothing to say that there is nothing to change. */
#ifndef PH_SPIRV_EDIT_H
#define PH_SPIRV_EDIT_H

#include "targets/spirv/options.h"
#include "targets/spirv/read/binary.h"

/* From this offset of the new module on, instructions were this much further on in the old. */
typedef struct {
    uint32_t offset, distance;
} spv_shift;

typedef struct {
    ph_context *context;
    spv_binary *binary;
    const spv_options *options;
    uint32_t wishes;
    /* Given back when the edit is done. */
    ph_arena arena;

    /* Starts with the header. */
    ph_words out;
    uint32_t bound;
    PH_VECTOR(spv_shift) shifts;
} spv_editor;

typedef void spv_edit(spv_editor *e);

spv_edit spv_strip;
spv_edit spv_flatten_decorations;
spv_edit spv_specialize;
spv_edit spv_merge_duplicates;
spv_edit spv_merge_functions;
spv_edit spv_drop_leftovers;
spv_edit spv_drop_dead_members;
spv_edit spv_trim_interfaces;
spv_edit spv_trim_capabilities;
spv_edit spv_compact_ids;
spv_edit spv_canonicalize_ids;

/* Side tables have an entry for each id, at spv_slot(). A definition takes two words or more. */
#define SPV_NEW_TABLE(e, T) PH_NEW_ARRAY(&(e)->arena, T, (e)->binary->word_count / 2 + 1)

/* All ids that nothing defines share slot 0. */
static inline uint32_t spv_slot(const spv_binary *binary, uint32_t id)
{
    const spv_id *found = spv_find(binary, id);
    return found ? found->offset / 2 : 0;
}

static inline bool spv_is_mention(uint8_t role)
{
    return role != SPV_LITERAL && role != SPV_RESULT;
}

static inline bool spv_is_access(const uint32_t *instruction)
{
    return spv_opcode(instruction) == SpvOpAccessChain ||
           spv_opcode(instruction) == SpvOpInBoundsAccessChain;
}

bool spv_is_global_variable(const spv_binary *binary, uint32_t id);
bool spv_string_is(const uint32_t *instruction, uint32_t word, const char *text);
/* Where an instruction on images has its mask of image operands, or 0. */
uint32_t spv_image_mask_word(const spv_binary *binary, const uint32_t *instruction);
/* Whether some word may or may not be an id, so that ids cannot be changed. */
bool spv_has_doubtful_words(const spv_binary *binary);

/* Copies an instruction. The copy can be changed until something else is written. */
uint32_t *spv_keep(spv_editor *e, const uint32_t *instruction);
/* Writes an instruction from its opcode and operands. */
uint32_t *spv_add_words(spv_editor *e, const uint32_t *words, uint32_t count);
#define SPV_ADD(e, ...)                                                                            \
    spv_add_words(e, (const uint32_t[]){__VA_ARGS__},                                              \
                  sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t))
uint32_t spv_new_id(spv_editor *e);

/* Writes the module with each id that has an entry in `replacements` replaced by it, and without
 * its definition, names and decorations. */
void spv_write_replacing(spv_editor *e, const uint32_t *replacements);

/* For spv_specialize(). `constants` maps ids to the instructions of the plain constants written so
 * far. Returns false, having written nothing, if the instruction cannot be evaluated. */
bool spv_fold_spec_instruction(spv_editor *e, ph_table *constants, const uint32_t *instruction);
void spv_note_constant(spv_editor *e, ph_table *constants, const uint32_t *instruction);

/* Lists the names and decorations of ids, for comparing them. */
typedef struct {
    uint32_t *first; /* by slot: an index into `links`, or 0 */
    PH_VECTOR(spv_decoration_link) links;
} spv_annotations;

spv_annotations spv_list_annotations(spv_editor *e, bool with_names);
uint64_t spv_hash_annotations(const spv_editor *e, const spv_annotations *all, uint32_t id);
bool spv_same_annotations(const spv_editor *e, const spv_annotations *all, uint32_t a, uint32_t b);

#endif
