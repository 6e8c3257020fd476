#include "ir/typing.h"

#include "ir/constant.h"
#include "ir/function.h"

/* Signatures */

typedef struct {
    uint32_t seen; /* a bit for each letter */
    unsigned lanes;
    const ph_type *types['z' - 'a' + 1];
} letter_bindings;

static bool letter_admits(char letter, const ph_type *type)
{
    switch (letter) {
    case 'i':
    case 'j':
    case 'k': return type->kind == PH_TYPE_INT;
    case 'f':
    case 'g': return type->kind == PH_TYPE_FLOAT;
    case 'b': return type->kind == PH_TYPE_BOOL;
    case 'l': return type->kind == PH_TYPE_INT || type->kind == PH_TYPE_BOOL;
    default: return ph_is_numeric(type);
    }
}

static bool bind(letter_bindings *bindings, char letter, const ph_type *type)
{
    unsigned slot = (unsigned)(letter - 'a');
    if (bindings->seen >> slot & 1)
        return ph_same_shape(bindings->types[slot], type);
    bindings->seen |= 1U << slot;
    bindings->types[slot] = type;
    return true;
}

static bool fits_letter(letter_bindings *bindings, char letter, const ph_value *value)
{
    const ph_type *type = value->type;
    if (letter == '?')
        return true;
    if (letter == 'p')
        return value->op == PH_OP_PATH;
    if (letter == 't')
        return bind(bindings, letter, type);

    unsigned lanes = 1;
    if (letter < 'a')
        letter = (char)(letter - 'A' + 'a');
    else if (bindings->lanes)
        lanes = bindings->lanes;
    else
        lanes = bindings->lanes = type->lanes;
    return type->lanes == lanes && letter_admits(letter, type) &&
           bind(bindings, letter, type->element);
}

static bool fits_signature(const ph_value *value)
{
    const char *letter = ph_operators[value->op].signature;
    letter_bindings bindings;
    bindings.seen = bindings.lanes = 0;
    if (!fits_letter(&bindings, *letter, value))
        return false;

    letter += 2;
    for (uint32_t i = 0; i < value->count; i++) {
        if (!*letter || !fits_letter(&bindings, *letter, value->operands[i]))
            return false;
        letter += letter[1] != '*';
    }
    return !*letter || letter[1] == '*';
}

/* Memory and control flow */

static bool points_to(const ph_type *pointer, const ph_type *pointee)
{
    return pointer->kind == PH_TYPE_POINTER && ph_same_shape(pointer->element, pointee);
}

static bool is_index(const ph_value *value)
{
    return value->type->kind == PH_TYPE_INT && !ph_is_vector(value->type);
}

static const ph_type *indexed_type(const ph_type *type, const ph_value *index)
{
    if (type->kind == PH_TYPE_STRUCT)
        return index->op == PH_OP_CONSTANT ? ph_part_type(type, index->lanes[0]) : NULL;
    return ph_is_aggregate(type) || ph_is_vector(type) ? type->element : NULL;
}

const ph_type *ph_type_reached(const ph_type *type, ph_value *const *indices, uint32_t count)
{
    for (uint32_t i = 0; type && i < count; i++)
        type = is_index(indices[i]) ? indexed_type(type, indices[i]) : NULL;
    return type;
}

static bool is_access(const ph_value *value)
{
    const ph_type *base = value->operands[0]->type;
    if (base->kind != PH_TYPE_POINTER || value->type->kind != PH_TYPE_POINTER ||
        base->space != value->type->space)
        return false;

    const ph_type *reached = base->element;
    bool inside_opaque = false;
    for (uint32_t i = 1; i < value->count; i++) {
        const ph_value *index = value->operands[i];
        if (!is_index(index))
            return false;
        inside_opaque = reached->kind == PH_TYPE_OPAQUE;
        if (!inside_opaque)
            reached = indexed_type(reached, index);
        if (!reached)
            return false;
    }
    return inside_opaque || points_to(value->type, reached);
}

static bool is_variable(const ph_value *value)
{
    return value->count == 0
               ? value->type->kind == PH_TYPE_POINTER
               : value->count == 1 && points_to(value->type, value->operands[0]->type);
}

static bool is_call(const ph_value *value)
{
    const ph_function *callee = value->callee;
    if (!callee || callee->parameter_count != value->count ||
        !ph_same_shape(callee->return_type, value->type))
        return false;
    for (uint32_t i = 0; i < value->count; i++)
        if (!ph_same_shape(callee->parameters[i]->type, value->operands[i]->type))
            return false;
    return true;
}

static bool constants_from(const ph_value *value, uint32_t first)
{
    for (uint32_t i = first; i < value->count; i++)
        if (!ph_is_constant(value->operands[i]))
            return false;
    return true;
}

/* Composites */

static bool has_all_lanes(const ph_value *value)
{
    uint64_t lanes = 0;
    for (uint32_t i = 0; i < value->count; i++) {
        const ph_type *part = value->operands[i]->type;
        if (!ph_is_numeric(part) || !ph_same_shape(part->element, value->type->element))
            return false;
        lanes += part->lanes;
    }
    return lanes == value->type->lanes;
}

static bool has_all_parts(const ph_value *value)
{
    const ph_type *type = value->type;
    if (!ph_is_aggregate(type) || value->count != type->count ||
        (type->count == 0 && type->kind != PH_TYPE_STRUCT))
        return false;
    for (uint32_t i = 0; i < value->count; i++)
        if (!ph_same_shape(ph_part_type(type, i), value->operands[i]->type))
            return false;
    return true;
}

static bool path_reaches(const ph_type *whole, const ph_path *path, const ph_type *part)
{
    const ph_type *reached = ph_path_type(whole, path->indices, path->length);
    return reached && ph_same_shape(reached, part);
}

static bool is_vector_of(const ph_type *type, const ph_type *element)
{
    return ph_is_vector(type) && ph_same_shape(type->element, element);
}

static bool is_shuffle(const ph_type *result, const ph_type *a, const ph_type *b,
                       const ph_path *mask)
{
    if (!ph_is_vector(result) || mask->length != result->lanes ||
        !is_vector_of(a, result->element) || !is_vector_of(b, result->element))
        return false;
    for (uint32_t i = 0; i < mask->length; i++)
        if (mask->indices[i] != PH_NO_LANE && mask->indices[i] >= (uint32_t)a->lanes + b->lanes)
            return false;
    return true;
}

/* Returns 0 for a type that has no bit pattern. */
static unsigned size_in_bits(const ph_type *type)
{
    bool has_bits = type->kind == PH_TYPE_INT || type->kind == PH_TYPE_FLOAT;
    return has_bits && type->integers == PH_WRAPPING ? (unsigned)type->width * type->lanes : 0;
}

/* Types share their parts, so comparing them as trees could take exponential time. Each pair is
 * queued once instead. */
typedef struct {
    const ph_type *from[PH_MAX_RELAYOUT_PAIRS], *to[PH_MAX_RELAYOUT_PAIRS];
    uint16_t slots[2 * PH_MAX_RELAYOUT_PAIRS]; /* hashed places in the queue, plus 1 */
    uint16_t count;
} pair_queue;

/* Returns false if the two cannot have one structure, or there is no room to find out. */
static bool queue_pair(pair_queue *queue, const ph_type *from, const ph_type *to)
{
    if (ph_same_shape(from, to))
        return true;
    if (!ph_is_aggregate(from) || from->kind != to->kind || from->count != to->count)
        return false;

    size_t at = ph_hash(0, (uint64_t)from->index << 32 | to->index) % PH_COUNT_OF(queue->slots);
    for (; queue->slots[at]; at = (at + 1) % PH_COUNT_OF(queue->slots))
        if (queue->from[queue->slots[at] - 1] == from && queue->to[queue->slots[at] - 1] == to)
            return true;
    if (queue->count == PH_MAX_RELAYOUT_PAIRS)
        return false;
    queue->from[queue->count] = from;
    queue->to[queue->count] = to;
    queue->slots[at] = ++queue->count;
    return true;
}

/* Not inlined, so that other operators do not pay for its stack frame. */
__attribute__((noinline)) static bool have_one_structure(const ph_type *a, const ph_type *b)
{
    pair_queue queue;
    memset(queue.slots, 0, sizeof queue.slots);
    queue.count = 0;
    bool alike = queue_pair(&queue, a, b);
    for (unsigned next = 0; alike && next < queue.count; next++) {
        const ph_type *from = queue.from[next], *to = queue.to[next];
        if (from->kind != PH_TYPE_STRUCT)
            alike = queue_pair(&queue, from->element, to->element);
        else
            for (uint32_t i = 0; alike && i < from->count; i++)
                alike = queue_pair(&queue, from->members[i], to->members[i]);
    }
    return alike;
}

/* Arithmetic */

static bool is_pair_starting_with(const ph_type *type, const ph_type *first)
{
    return type->kind == PH_TYPE_STRUCT && type->count == 2 &&
           ph_same_shape(type->members[0], first);
}

static bool is_float_vector(const ph_type *type)
{
    return type->kind == PH_TYPE_FLOAT && ph_is_vector(type);
}

static bool is_matrix(const ph_type *type)
{
    return type->kind == PH_TYPE_MATRIX && type->count >= 2 && type->count <= PH_MAX_COLUMNS &&
           is_float_vector(type->element);
}

/* Whether it is the matrix whose columns are like `column`, and whose rows are like `row`. */
static bool is_matrix_of(const ph_type *type, const ph_type *column, const ph_type *row)
{
    return is_matrix(type) && ph_same_shape(type->element, column) &&
           is_vector_of(row, column->element) && row->lanes == type->count;
}

static bool is_square(const ph_type *type)
{
    return is_matrix(type) && type->count == type->element->lanes;
}

static bool fits_matrix_rule(ph_op op, const ph_type *result, const ph_type *a, const ph_type *b)
{
    switch (op) {
    case PH_OP_TRANSPOSE:
        return is_matrix(a) && is_matrix_of(result, result->element, a->element) &&
               a->count == result->element->lanes;
    case PH_OP_MATRIX_SCALE: return is_matrix(a) && is_vector_of(a->element, b);
    case PH_OP_VECTOR_MATRIX: return is_matrix_of(b, a, result);
    case PH_OP_MATRIX_VECTOR: return is_matrix_of(a, result, b);
    case PH_OP_OUTER_PRODUCT: return is_matrix_of(result, a, b);
    case PH_OP_MATRIX_MATRIX:
        return is_matrix(result) && is_matrix(b) && result->count == b->count &&
               is_matrix_of(a, result->element, b->element);
    case PH_OP_DETERMINANT: return is_square(a) && is_vector_of(a->element, result);
    case PH_OP_MATRIX_INVERSE: return is_square(a);
    default: return true;
    }
}

static bool packs(const ph_type *vector, unsigned lanes, const ph_type *scalar, unsigned width)
{
    return vector->lanes == lanes && vector->width == 32 && scalar->width == width;
}

static bool fits_arithmetic_rule(ph_op op, const ph_type *result, const ph_type *a,
                                 const ph_type *b)
{
    switch (op) {
    case PH_OP_ZEXT:
    case PH_OP_SEXT: return ph_bit_width(result) > ph_bit_width(a);
    case PH_OP_TRUNC: return ph_bit_width(result) < ph_bit_width(a);
    case PH_OP_FCONVERT: return result->width != a->width;
    case PH_OP_CROSS: return a->lanes == 3;
    case PH_OP_FSCALE:
    case PH_OP_DOT:
    case PH_OP_ANY:
    case PH_OP_ALL: return ph_is_vector(a);
    case PH_OP_ADD_CARRY:
    case PH_OP_SUB_BORROW:
    case PH_OP_UMUL_WIDE:
    case PH_OP_SMUL_WIDE:
    case PH_OP_MODF:
        return is_pair_starting_with(result, a) && ph_same_shape(result->members[1], a);
    case PH_OP_FREXP:
        return is_pair_starting_with(result, a) && result->members[1]->kind == PH_TYPE_INT &&
               result->members[1]->lanes == a->lanes;
    case PH_OP_PACK_SNORM4:
    case PH_OP_PACK_UNORM4: return packs(a, 4, result, 32);
    case PH_OP_PACK_SNORM2:
    case PH_OP_PACK_UNORM2:
    case PH_OP_PACK_HALF2: return packs(a, 2, result, 32);
    case PH_OP_PACK_DOUBLE: return packs(a, 2, result, 64);
    case PH_OP_UNPACK_SNORM4:
    case PH_OP_UNPACK_UNORM4: return packs(result, 4, a, 32);
    case PH_OP_UNPACK_SNORM2:
    case PH_OP_UNPACK_UNORM2:
    case PH_OP_UNPACK_HALF2: return packs(result, 2, a, 32);
    case PH_OP_UNPACK_DOUBLE: return packs(result, 2, a, 64);
    default: return fits_matrix_rule(op, result, a, b);
    }
}

/* The signature has already settled the number of operands, and which of them are paths. */
static bool fits_own_rule(const ph_value *value)
{
    ph_value *const *operands = value->operands;
    const ph_type *result = value->type;
    const ph_type *a = value->count > 0 ? operands[0]->type : result;
    const ph_type *b = value->count > 1 ? operands[1]->type : result;
    switch ((ph_op)value->op) {
    case PH_OP_AGGREGATE: return has_all_parts(value) && constants_from(value, 0);
    case PH_OP_NULL: return !ph_is_numeric(result);
    case PH_OP_PATH: return result->kind == PH_TYPE_PATH;
    case PH_OP_VARIABLE: return is_variable(value);
    case PH_OP_ACCESS: return is_access(value);
    case PH_OP_LOAD: return points_to(a, result);
    case PH_OP_STORE: return result->kind == PH_TYPE_VOID && points_to(a, b);
    case PH_OP_CALL: return is_call(value);
    case PH_OP_JUMP:
    case PH_OP_BRANCH:
    case PH_OP_UNREACHABLE: return result->kind == PH_TYPE_VOID;
    case PH_OP_SWITCH: return result->kind == PH_TYPE_VOID && constants_from(value, 1);
    case PH_OP_CHOOSE: return !ph_is_scalar(result);
    case PH_OP_CONSTRUCT: return ph_is_vector(result) ? has_all_lanes(value) : has_all_parts(value);
    case PH_OP_EXTRACT: return path_reaches(a, operands[1]->path, result);
    case PH_OP_INSERT: return path_reaches(a, operands[2]->path, b);
    case PH_OP_SHUFFLE: return is_shuffle(result, a, b, operands[2]->path);
    case PH_OP_EXTRACT_LANE:
    case PH_OP_INSERT_LANE: return ph_is_vector(a);
    case PH_OP_RELAYOUT: return ph_is_aggregate(a) && have_one_structure(a, result);
    case PH_OP_BITCAST: return size_in_bits(a) != 0 && size_in_bits(a) == size_in_bits(result);
    default: return fits_arithmetic_rule(value->op, result, a, b);
    }
}

bool ph_is_well_typed(const ph_value *value)
{
    return fits_signature(value) && fits_own_rule(value);
}
