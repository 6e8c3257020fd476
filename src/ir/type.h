/* Types. Numeric ones are interned; every other type is distinct from all the rest. */
#ifndef PH_IR_TYPE_H
#define PH_IR_TYPE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct ph_module ph_module;

enum { PH_MAX_LANES = 16 };

typedef enum {
    PH_TYPE_VOID,
    PH_TYPE_BOOL, /* these three are numeric: scalars, or vectors when `lanes` exceeds 1 */
    PH_TYPE_INT,
    PH_TYPE_FLOAT,
    PH_TYPE_MATRIX, /* these three are aggregates */
    PH_TYPE_ARRAY,
    PH_TYPE_STRUCT,
    PH_TYPE_POINTER,
    PH_TYPE_PATH,
    PH_TYPE_OPAQUE, /* known only to the target */
} ph_type_kind;

/* Who may change some memory, from the fewest assumptions to the most. */
typedef enum {
    PH_MEMORY_VOLATILE,  /* each access is an effect */
    PH_MEMORY_COHERENT,  /* others may write it at any time, and it may alias buffers */
    PH_MEMORY_SHARED,    /* others may write it at any time */
    PH_MEMORY_BUFFER,    /* changes only through this program's writes, but all of it may alias */
    PH_MEMORY_PRIVATE,   /* the same, and distinct variables do not overlap */
    PH_MEMORY_READ_ONLY, /* never changes */
} ph_memory;

/* How an integer type's arithmetic goes. All but the first are scalars with a `width` of 64. */
typedef enum {
    PH_WRAPPING,
    PH_TRAPPING,  /* unsigned; overflow, a zero divisor and an oversized shift fail */
    PH_UNBOUNDED, /* a zero divisor fails. This and the next are big: see big.h */
    PH_WIDE,      /* wrapping, with more than 64 `bits` */
} ph_integers;

typedef struct ph_type {
    uint8_t kind;
    uint8_t width; /* bits in a lane: 1 for booleans, up to 64 */
    uint8_t lanes; /* 1 unless it is a vector */
    /* Only targets care about this: see `shape`. */
    bool is_signed;
    /* Values of this type cannot pass through a phi or a select. */
    bool unmergeable;
    /* Pointers: the memory that they point to, unless a variable says better. */
    uint8_t memory;
    uint8_t integers; /* a ph_integers */
    uint32_t bits;    /* see ph_bit_width() */
    /* Pointers: the target's address space. */
    uint32_t space;
    /* Lanes, columns, elements or members. 0 for scalars, and for arrays of unknown length. */
    uint32_t count;
    /* Types are numbered densely, in order of creation. */
    uint32_t index;
    /* The same type without its sign. Values whose types have one shape are interchangeable. */
    const struct ph_type *shape;
    /* The lane, column, element or pointee. A scalar is its own element. */
    const struct ph_type *element;
    const struct ph_type **members;
} ph_type;

const ph_type *ph_scalar_type(ph_module *module, ph_type_kind kind, unsigned width, bool is_signed);
const ph_type *ph_trap_type(ph_module *module);
const ph_type *ph_unbounded_type(ph_module *module);
/* A wrapping scalar of any width up to PH_MOST_INTEGER_BITS. */
const ph_type *ph_wrapping_type(ph_module *module, uint32_t bits);
/* With one lane, this is `element` itself. */
const ph_type *ph_vector_type(ph_module *module, const ph_type *element, unsigned lanes);
/* The same integer scalar or vector with another sign. Other types come back unchanged. */
const ph_type *ph_type_with_sign(ph_module *module, const ph_type *type, bool is_signed);
/* A distinct type, for the caller to fill in. */
ph_type *ph_new_type(ph_module *module, ph_type_kind kind);
/* Makes a filled-in pointer type the one that the next two return, if it is the first of its kind.
 */
void ph_register_pointer_type(ph_module *module, ph_type *pointer);
/* A pointer into the same memory as `model`. */
const ph_type *ph_pointer_type_like(ph_module *module, const ph_type *model,
                                    const ph_type *pointee);
/* A pointer into a function's own variables. */
const ph_type *ph_local_pointer_type(ph_module *module, const ph_type *pointee);

static inline bool ph_is_numeric(const ph_type *type)
{
    return type->kind >= PH_TYPE_BOOL && type->kind <= PH_TYPE_FLOAT;
}

static inline bool ph_is_big(const ph_type *type)
{
    return type->integers >= PH_UNBOUNDED;
}

/* Like `width`, but right for big types too. An unbounded type is wider than any other. */
static inline uint32_t ph_bit_width(const ph_type *type)
{
    return ph_is_big(type) ? type->bits : type->width;
}

static inline bool ph_is_vector(const ph_type *type)
{
    return type->lanes > 1;
}

static inline bool ph_is_scalar(const ph_type *type)
{
    return ph_is_numeric(type) && type->lanes == 1;
}

static inline bool ph_is_aggregate(const ph_type *type)
{
    return type->kind >= PH_TYPE_MATRIX && type->kind <= PH_TYPE_STRUCT;
}

static inline bool ph_same_shape(const ph_type *a, const ph_type *b)
{
    return a->shape == b->shape;
}

/* Returns null if the type has no such part, or if its length is unknown. */
static inline const ph_type *ph_part_type(const ph_type *type, uint64_t index)
{
    if (index >= type->count)
        return 0;
    return type->kind == PH_TYPE_STRUCT ? type->members[index] : type->element;
}

/* Follows a path with ph_part_type(). */
const ph_type *ph_path_type(const ph_type *type, const uint32_t *indices, uint32_t length);

/* The bits of a lane that are in use. */
static inline uint64_t ph_width_mask(unsigned width)
{
    return width >= 64 ? UINT64_MAX : ((uint64_t)1 << width) - 1;
}

static inline int64_t ph_sign_extend(uint64_t bits, unsigned width)
{
    uint64_t sign = (uint64_t)1 << (width - 1) % 64;
    return (int64_t)((bits ^ sign) - sign);
}

#endif
