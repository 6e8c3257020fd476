/* OpSpecConstantOp and OpSpecConstantComposite over plain constants. What is undefined, such as a
 * division by zero, stays as it is. */
#include "ir/evaluate.h"
#include "targets/spirv/edit/edit.h"
#include "targets/spirv/operations.h"

enum { OPERATION = 3, FIRST_OPERAND = 4, DEEPEST_PATH = 16 };

typedef struct {
    spv_editor *e;
    const spv_binary *binary;
    ph_table *constants;
} folder;

/* A scalar or a vector. */
typedef struct {
    uint32_t scalar_type, count;
    uint8_t width; /* 1 for booleans */
    bool is_signed, is_float, is_vector;
    uint64_t bits[PH_MAX_LANES];
} lanes;

static const uint32_t *constant_named(const folder *f, uint32_t id)
{
    return ph_table_get(f->constants, id);
}

/* An undefined value may as well be zero. */
static bool is_null(const uint32_t *constant)
{
    return spv_opcode(constant) == SpvOpConstantNull || spv_opcode(constant) == SpvOpUndef;
}

void spv_note_constant(spv_editor *e, ph_table *constants, const uint32_t *instruction)
{
    uint32_t opcode = spv_opcode(instruction);
    if ((opcode >= SpvOpConstantTrue && opcode <= SpvOpConstantComposite) || is_null(instruction) ||
        opcode == SpvOpConstantCompositeReplicateEXT)
        ph_table_add(e->context, constants, instruction[2],
                     PH_COPY_ARRAY(&e->arena, uint32_t, instruction, spv_length(instruction)));
}

static bool describe_type(const folder *f, uint32_t type_id, lanes *value)
{
    const uint32_t *type = spv_definition_of(f->binary, type_id);
    *value = (lanes){.scalar_type = type_id, .count = 1, .width = 1};
    if (spv_opcode(type) == SpvOpTypeVector) {
        *value = (lanes){.scalar_type = type[2], .count = type[3], .width = 1, .is_vector = true};
        type = spv_definition_of(f->binary, type[2]);
    }
    value->is_float = spv_opcode(type) == SpvOpTypeFloat && spv_length(type) == 3;
    if (value->is_float || spv_opcode(type) == SpvOpTypeInt) {
        if (type[2] != 16 && type[2] != 32 && type[2] != 64 && (value->is_float || type[2] != 8))
            return false;
        value->width = (uint8_t)type[2];
        value->is_signed = !value->is_float && type[3];
    } else if (spv_opcode(type) != SpvOpTypeBool) {
        return false;
    }
    return value->count >= 1 && value->count <= PH_MAX_LANES;
}

static bool read_scalar(const uint32_t *constant, unsigned width, uint64_t *bits)
{
    uint32_t opcode = constant ? spv_opcode(constant) : SpvOpNop;
    if (opcode != SpvOpConstant) {
        *bits = opcode == SpvOpConstantTrue;
        return *bits || opcode == SpvOpConstantFalse || (constant && is_null(constant));
    }
    *bits = constant[3] | (spv_length(constant) > 4 ? (uint64_t)constant[4] << 32 : 0);
    *bits &= ph_width_mask(width);
    return true;
}

/* A null stands for each of its parts. Returns null if there is no such part. */
static const uint32_t *part_of(const folder *f, const uint32_t *constant, uint32_t index)
{
    if (!constant || is_null(constant))
        return constant;
    if (spv_opcode(constant) == SpvOpConstantCompositeReplicateEXT)
        return constant_named(f, constant[3]);
    return spv_opcode(constant) == SpvOpConstantComposite && index < spv_length(constant) - 3
               ? constant_named(f, constant[3 + index])
               : NULL;
}

static bool read_lanes(const folder *f, uint32_t id, lanes *value)
{
    const uint32_t *constant = constant_named(f, id);
    if (!constant || !describe_type(f, constant[1], value))
        return false;
    for (uint32_t i = 0; i < value->count; i++)
        if (!read_scalar(value->is_vector ? part_of(f, constant, i) : constant, value->width,
                         &value->bits[i]))
            return false;
    return true;
}

static void define(folder *f, const uint32_t *words, uint32_t count)
{
    spv_note_constant(f->e, f->constants, spv_add_words(f->e, words, count));
}

static void write_scalar(folder *f, const lanes *value, uint32_t lane, uint32_t id)
{
    uint64_t bits = value->bits[lane];
    if (value->is_signed)
        bits = (uint64_t)ph_sign_extend(bits, value->width);
    uint32_t opcode = value->width > 1 ? SpvOpConstant
                      : bits           ? SpvOpConstantTrue
                                       : SpvOpConstantFalse;
    define(f, (uint32_t[]){opcode, value->scalar_type, id, (uint32_t)bits, (uint32_t)(bits >> 32)},
           3U + (value->width > 1) + (value->width > 32));
}

static void write_lanes(folder *f, const lanes *value, uint32_t type, uint32_t id)
{
    if (!value->is_vector) {
        write_scalar(f, value, 0, id);
        return;
    }
    uint32_t words[3 + PH_MAX_LANES] = {SpvOpConstantComposite, type, id};
    for (uint32_t i = 0; i < value->count; i++)
        write_scalar(f, value, i, words[3 + i] = spv_new_id(f->e));
    define(f, words, 3 + value->count);
}

static uint32_t *copy_of(folder *f, const uint32_t *constant)
{
    return PH_COPY_ARRAY(&f->e->arena, uint32_t, constant, spv_length(constant));
}

/* A number is spelt out, as an array's length must be. */
static bool write_copy(folder *f, const uint32_t *constant, const uint32_t *instruction)
{
    lanes zero;
    if (!constant)
        return false;
    if (is_null(constant) && describe_type(f, instruction[1], &zero)) {
        write_lanes(f, &zero, instruction[1], instruction[2]);
        return true;
    }
    uint32_t *words = copy_of(f, constant);
    words[1] = instruction[1];
    words[2] = instruction[2];
    define(f, words, spv_length(words));
    return true;
}

static bool fold_extract(folder *f, const uint32_t *instruction)
{
    const uint32_t *constant = constant_named(f, instruction[FIRST_OPERAND]);
    for (uint32_t word = FIRST_OPERAND + 1; word < spv_length(instruction); word++)
        constant = part_of(f, constant, instruction[word]);
    return write_copy(f, constant, instruction);
}

static bool is_listed_in_full(const folder *f, const uint32_t *constant, uint32_t index)
{
    uint32_t kind = constant ? spv_opcode(spv_definition_of(f->binary, constant[1])) : SpvOpNop;
    return (kind == SpvOpTypeVector || kind == SpvOpTypeMatrix || kind == SpvOpTypeArray ||
            kind == SpvOpTypeStruct) &&
           spv_opcode(constant) == SpvOpConstantComposite && index < spv_length(constant) - 3;
}

static bool fold_insert(folder *f, const uint32_t *instruction)
{
    const uint32_t *path = instruction + FIRST_OPERAND + 2;
    uint32_t depth = spv_length(instruction) - FIRST_OPERAND - 2;
    uint32_t part = instruction[FIRST_OPERAND];
    lanes vector;
    lanes lane;
    if (depth == 1 && read_lanes(f, path[-1], &vector) && read_lanes(f, part, &lane) &&
        path[0] < vector.count) {
        vector.bits[path[0]] = lane.bits[0];
        write_lanes(f, &vector, instruction[1], instruction[2]);
        return true;
    }

    const uint32_t *levels[DEEPEST_PATH + 1] = {constant_named(f, path[-1])};
    if (depth == 0 || depth > DEEPEST_PATH || !constant_named(f, part))
        return false;
    for (uint32_t i = 0; i < depth; i++) {
        if (!is_listed_in_full(f, levels[i], path[i]))
            return false;
        levels[i + 1] = part_of(f, levels[i], path[i]);
    }
    while (depth--) {
        uint32_t *words = copy_of(f, levels[depth]);
        words[3 + path[depth]] = part;
        part = words[2] = depth ? spv_new_id(f->e) : instruction[2];
        define(f, words, spv_length(words));
    }
    return true;
}

static bool fold_shuffle(folder *f, const uint32_t *instruction)
{
    lanes a;
    lanes b;
    lanes result;
    if (!read_lanes(f, instruction[FIRST_OPERAND], &a) ||
        !read_lanes(f, instruction[FIRST_OPERAND + 1], &b) ||
        !describe_type(f, instruction[1], &result) ||
        result.count != spv_length(instruction) - FIRST_OPERAND - 2)
        return false;
    for (uint32_t i = 0; i < result.count; i++) {
        uint32_t pick = instruction[FIRST_OPERAND + 2 + i];
        if (pick < a.count + b.count)
            result.bits[i] = pick < a.count ? a.bits[pick] : b.bits[pick - a.count];
    }
    write_lanes(f, &result, instruction[1], instruction[2]);
    return true;
}

/* Each entry point may have modes of its own, so with any of them only exact results are known. */
static ph_flags float_permissions(const spv_binary *binary)
{
    return spv_has_capability(binary, SpvCapabilityRoundingModeRTZ) ||
                   spv_has_capability(binary, SpvCapabilityDenormFlushToZero)
               ? 0
               : PH_EXACT_PERMISSIONS;
}

static bool fold_lanewise(folder *f, const uint32_t *instruction)
{
    bool is_mirrored = false;
    ph_op op = spv_operator_of(instruction[OPERATION], &is_mirrored);
    uint32_t count = spv_length(instruction) - FIRST_OPERAND;
    lanes operands[PH_MAX_LANEWISE_OPERANDS] = {0};
    lanes result;
    if (!ph_op_is(op, PH_TRAIT_LANEWISE) || count > PH_MAX_LANEWISE_OPERANDS ||
        !describe_type(f, instruction[1], &result))
        return false;
    bool has_floats = result.is_float;
    for (uint32_t n = 0; n < count; n++) {
        if (!read_lanes(f, instruction[FIRST_OPERAND + (is_mirrored ? 1 - n : n)], &operands[n]) ||
            operands[n].count != result.count)
            return false;
        has_floats |= operands[n].is_float;
    }
    /* Of operations on floats, a shader may only convert them; the rest are left to the driver. */
    bool converts = (op == PH_OP_FCONVERT || op == PH_OP_QUANTIZE_HALF) && result.is_float &&
                    operands[0].is_float;
    if ((has_floats || ph_op_is(op, PH_TRAIT_FLOAT_MATH)) && !converts && op != PH_OP_SELECT)
        return false;
    if ((op == PH_OP_ZEXT || op == PH_OP_SEXT) && operands[0].width > result.width)
        op = PH_OP_TRUNC;

    for (uint32_t i = 0; i < result.count; i++) {
        ph_lane lane = {.flags = float_permissions(f->binary), .result_width = result.width};
        for (uint32_t n = 0; n < count; n++) {
            lane.widths[n] = operands[n].width;
            lane.bits[n] = operands[n].bits[i];
        }
        if (!ph_evaluate_lane(op, &lane, &result.bits[i]))
            return false;
    }
    write_lanes(f, &result, instruction[1], instruction[2]);
    return true;
}

static bool fold_operation(folder *f, const uint32_t *instruction)
{
    const spv_id *id = spv_find(f->binary, instruction[2]);
    lanes condition;
    /* These decorations cannot be on a plain constant. */
    if (spv_examine(f->binary, instruction) != SPV_FAMILIAR ||
        (id->traits & (SPV_IS_NO_SIGNED_WRAP | SPV_IS_NO_UNSIGNED_WRAP)) ||
        spv_find_decoration(f->binary, id, SpvDecorationFPRoundingMode) ||
        spv_find_decoration(f->binary, id, SpvDecorationSaturatedConversion))
        return false;
    switch (instruction[OPERATION]) {
    case SpvOpCompositeExtract: return fold_extract(f, instruction);
    case SpvOpCompositeInsert: return fold_insert(f, instruction);
    case SpvOpVectorShuffle: return fold_shuffle(f, instruction);
    case SpvOpSelect:
        if (!read_lanes(f, instruction[FIRST_OPERAND], &condition) || condition.is_vector)
            return fold_lanewise(f, instruction);
        return write_copy(
            f, constant_named(f, instruction[FIRST_OPERAND + (condition.bits[0] ? 1 : 2)]),
            instruction);
    default: return fold_lanewise(f, instruction);
    }
}

static bool fold_composite(folder *f, const uint32_t *instruction, uint32_t opcode)
{
    const uint32_t *next = instruction + spv_length(instruction);
    if (spv_offset(f->binary, next) < f->binary->word_count &&
        spv_opcode(next) == SpvOpSpecConstantCompositeContinuedINTEL)
        return false;
    for (uint32_t word = 3; word < spv_length(instruction); word++)
        if (!constant_named(f, instruction[word]))
            return false;
    uint32_t *words = copy_of(f, instruction);
    words[0] = opcode;
    define(f, words, spv_length(instruction));
    return true;
}

bool spv_fold_spec_instruction(spv_editor *e, ph_table *constants, const uint32_t *instruction)
{
    folder f = {e, e->binary, constants};
    switch (spv_opcode(instruction)) {
    case SpvOpSpecConstantOp: return fold_operation(&f, instruction);
    case SpvOpSpecConstantComposite: return fold_composite(&f, instruction, SpvOpConstantComposite);
    case SpvOpSpecConstantCompositeReplicateEXT:
        return fold_composite(&f, instruction, SpvOpConstantCompositeReplicateEXT);
    default: return false;
    }
}
