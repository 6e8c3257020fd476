/* P4's types. They are interned, and a typedef is the type that it names, so equal types are one
 * pointer. */
#ifndef PH_TARGETS_P4_CHECK_TYPE_H
#define PH_TARGETS_P4_CHECK_TYPE_H

#include "targets/p4/syntax/tree.h"

typedef enum {
    P4_TYPE_BAD, /* of something wrong that has been reported; it fits everywhere */
    P4_TYPE_DONT_CARE,
    P4_TYPE_VOID,
    P4_TYPE_BOOL,
    P4_TYPE_INT,
    P4_TYPE_BITS,   /* bit<size> or int<size> */
    P4_TYPE_VARBIT, /* size */
    P4_TYPE_STRING,
    P4_TYPE_ERROR,
    P4_TYPE_MATCH_KIND,
    P4_TYPE_ARRAY, /* element, size; a stack if the element is a header or a union */
    P4_TYPE_LIST,  /* element */
    P4_TYPE_SET,   /* element */
    P4_TYPE_TUPLE, /* arguments */

    /* These have a declaration. */
    P4_TYPE_VARIABLE,
    P4_TYPE_ENUM,   /* element, if it is serializable */
    P4_TYPE_NEW,    /* element */
    P4_TYPE_HEADER, /* these seven have arguments */
    P4_TYPE_UNION,
    P4_TYPE_STRUCT,
    P4_TYPE_EXTERN,
    P4_TYPE_PARSER,
    P4_TYPE_CONTROL,
    P4_TYPE_PACKAGE,
    P4_TYPE_TABLE,
    P4_TYPE_TABLE_RESULT,
    P4_TYPE_ACTION_RUN,
    P4_TYPE_CALLABLE,

    /* Of expressions that take their type from where they are used. */
    P4_TYPE_RECORD,
    P4_TYPE_DEFAULT,
    P4_TYPE_INVALID,
} p4_type_kind;

/* A type has each of these if any part of it has. */
enum p4_trait {
    P4_HAS_BAD = 1 << 0,
    P4_HAS_VARIABLE = 1 << 1,
    P4_HAS_DONT_CARE = 1 << 2,
    P4_HAS_VARBIT = 1 << 3,
    /* `int`, or the type of an expression that needs its context. */
    P4_HAS_UNSETTLED = 1 << 4,
    /* What is no plain sequence of bits, and so cannot be in a header. */
    P4_HAS_NON_BITS = 1 << 5,
    /* Data outside any header, which cannot be emitted. */
    P4_HAS_LOOSE_DATA = 1 << 6,
    /* What has no size in bits. */
    P4_HAS_UNSIZED = 1 << 7,
    P4_HAS_HEADER = 1 << 8,
};

typedef struct p4_type p4_type;

struct p4_type {
    uint8_t kind;
    bool is_signed;
    uint32_t size;
    const p4_node *declaration;
    const p4_type *element;
    const p4_type *const *arguments;
    uint32_t count; /* of arguments */

    /* The rest follows from the above. */
    uint16_t traits;
    uint16_t depth;
    uint32_t part_count;
    /* Of a header, union or struct, in the order of its members. */
    const p4_type *const *fields;
    uint64_t least_bits, most_bits; /* UINT64_MAX if too many */
    /* Whether the checker has seen that each part may be where it is. */
    bool is_validated;
};

/* The interned type that has the model's first seven members. A limit fails at `place`, which is
 * null only for a type with no parts. */
const p4_type *p4_intern_type(p4_program *program, p4_type model, const p4_node *place);
const p4_type *p4_simple_type(p4_program *program, p4_type_kind kind);
const p4_type *p4_bits_type(p4_program *program, uint32_t width, bool is_signed);

/* What each of a list of type parameters stands for; null leaves one as it is. */
typedef struct p4_bindings {
    const p4_node *parameters;
    const p4_type *const *types;
    const struct p4_bindings *outer;
} p4_bindings;

/* Those of a generic declaration in one of its types. */
static inline p4_bindings p4_bindings_of(const p4_type *type)
{
    return (p4_bindings){type->count ? type->declaration->type_parameters : NULL, type->arguments,
                         NULL};
}

/* The place of a type parameter in a list, or UINT32_MAX. */
uint32_t p4_parameter_index(const p4_node *parameters, const p4_node *parameter);
const p4_type *p4_substitute(p4_program *program, const p4_type *type, const p4_bindings *bindings,
                             const p4_node *place);

static inline bool p4_is_bad(const p4_type *type)
{
    return type->traits & P4_HAS_BAD;
}

static inline bool p4_is_number(const p4_type *type)
{
    return type->kind == P4_TYPE_BITS || type->kind == P4_TYPE_INT;
}

static inline bool p4_is_unsigned(const p4_type *type)
{
    return type->kind == P4_TYPE_BITS && !type->is_signed;
}

static inline bool p4_has_fields(const p4_type *type)
{
    return type->kind >= P4_TYPE_HEADER && type->kind <= P4_TYPE_STRUCT;
}

static inline bool p4_has_validity(const p4_type *type)
{
    return type->kind == P4_TYPE_HEADER || type->kind == P4_TYPE_UNION;
}

static inline bool p4_is_stack(const p4_type *type)
{
    return type->kind == P4_TYPE_ARRAY &&
           (p4_has_validity(type->element) || type->element->kind == P4_TYPE_VARIABLE);
}

/* An extern, a parser, a control or a package: what is instantiated rather than stored. */
static inline bool p4_is_object(const p4_type *type)
{
    return type->kind >= P4_TYPE_EXTERN && type->kind <= P4_TYPE_PACKAGE;
}

/* Whether an expression of the type stands for something that can be passed on. */
static inline bool p4_has_values(const p4_type *type)
{
    return type->kind != P4_TYPE_VOID && type->kind != P4_TYPE_SET &&
           (type->kind < P4_TYPE_TABLE || type->kind > P4_TYPE_CALLABLE);
}

static inline bool p4_is_component(const p4_type *type)
{
    return type->kind == P4_TYPE_PARSER || type->kind == P4_TYPE_CONTROL;
}

/* A serializable enum's underlying type, and any other type itself. */
static inline const p4_type *p4_decayed(const p4_type *type)
{
    return type->kind == P4_TYPE_ENUM && type->element ? type->element : type;
}

/* The same, and through `type` declarations too. */
static inline const p4_type *p4_representation(const p4_type *type)
{
    while (type->kind == P4_TYPE_NEW)
        type = type->element;
    return p4_decayed(type);
}

static inline const p4_type *p4_innermost_element(const p4_type *type)
{
    while (type->kind == P4_TYPE_ARRAY)
        type = type->element;
    return type;
}

#endif
