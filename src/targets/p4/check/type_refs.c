/* From types as they are written to types, and which of them may hold which. */
#include "targets/p4/check/checker.h"

bool p4_is_usable(p4_checker *checker, const p4_node *name)
{
    const p4_node *declaration = name->declaration;
    if (!declaration)
        p4_reject(checker, name, "'%s' is not declared", name->name->text);
    else if (!declaration->type)
        p4_reject(checker, name, "'%s' cannot be used inside its own declaration",
                  name->name->text);
    return declaration && declaration->type;
}

static bool is_storable(const p4_type *type)
{
    switch (type->kind) {
    case P4_TYPE_BOOL:
    case P4_TYPE_BITS:
    case P4_TYPE_VARBIT:
    case P4_TYPE_ERROR:
    case P4_TYPE_TUPLE:
    case P4_TYPE_ENUM:
    case P4_TYPE_NEW:
    case P4_TYPE_VARIABLE: return true;
    case P4_TYPE_ARRAY: return is_storable(type->element);
    default: return p4_has_fields(type);
    }
}

bool p4_may_contain(const p4_type *container, const p4_type *part)
{
    if (p4_is_bad(part) || part->kind == P4_TYPE_VARIABLE || part->kind == P4_TYPE_DONT_CARE)
        return true;
    switch (container->kind) {
    case P4_TYPE_HEADER:
        return !(part->traits & P4_HAS_NON_BITS) &&
               !(part->kind == P4_TYPE_STRUCT && part->traits & P4_HAS_VARBIT);
    case P4_TYPE_UNION: return part->kind == P4_TYPE_HEADER;
    case P4_TYPE_TUPLE: /* p4c takes more than the specification does */
        return is_storable(part) || part->kind == P4_TYPE_INT || part->kind == P4_TYPE_MATCH_KIND ||
               part->kind == P4_TYPE_STRING;
    case P4_TYPE_LIST: return part->kind != P4_TYPE_VOID && !p4_is_object(part);
    case P4_TYPE_ARRAY:
        if (p4_innermost_element(part)->kind == P4_TYPE_EXTERN)
            return true;
        return is_storable(part) && part->kind != P4_TYPE_ERROR && part->kind != P4_TYPE_TUPLE;
    default: return is_storable(part);
    }
}

static bool has_argument_declared_by(const p4_type *type, const p4_node *declaration)
{
    for (uint32_t i = 0; i < type->count; i++)
        if (type->arguments[i]->declaration == declaration ||
            has_argument_declared_by(type->arguments[i], declaration))
            return true;
    return type->element && (type->element->declaration == declaration ||
                             has_argument_declared_by(type->element, declaration));
}

static bool validate_part(p4_checker *checker, const p4_type *type, const p4_type *part,
                          const p4_node *place)
{
    if (p4_may_contain(type, part))
        return p4_validate_type(checker, part, place) == part;
    p4_reject(checker, place, "'%s' cannot hold a value of type '%s'", p4_type_name(checker, type),
              p4_type_name(checker, part));
    return false;
}

const p4_type *p4_validate_type(p4_checker *checker, const p4_type *type, const p4_node *place)
{
    if (type->is_validated || p4_is_bad(type))
        return type;
    if (type->declaration && has_argument_declared_by(type, type->declaration))
        return p4_reject(checker, place, "'%s' has itself as a type argument",
                         type->declaration->name->text);
    bool is_valid = true;
    if (type->kind == P4_TYPE_ARRAY || type->kind == P4_TYPE_LIST)
        is_valid = validate_part(checker, type, type->element, place);
    for (uint32_t i = 0; is_valid && type->kind == P4_TYPE_TUPLE && i < type->count; i++)
        is_valid = validate_part(checker, type, type->arguments[i], place);
    uint32_t field_count =
        type->fields && type->declaration ? type->declaration->members->count : 0;
    for (uint32_t i = 0; is_valid && i < field_count; i++)
        is_valid = validate_part(checker, type, type->fields[i], place);
    ((p4_type *)type)->is_validated = is_valid;
    return is_valid ? type : checker->bad_type;
}

static const p4_type *make_type(p4_checker *checker, p4_type model, const p4_node *place)
{
    return p4_validate_type(checker, p4_intern_type(checker->program, model, place), place);
}

static const p4_type *resolve_sized(p4_checker *checker, p4_node *node)
{
    p4_type model = {.kind = node->op == P4_VARBIT ? P4_TYPE_VARBIT : P4_TYPE_BITS,
                     .is_signed = node->op == P4_INT,
                     .size = 1};
    if (node->width && !p4_check_size(checker, &node->width, "a width", model.is_signed,
                                      P4_MOST_WIDTH, &model.size))
        return checker->bad_type;
    return p4_intern_type(checker->program, model, node);
}

static const p4_type *resolve_base(p4_checker *checker, p4_node *node)
{
    switch (node->op) {
    case P4_BOOL: return checker->bool_type;
    case P4_VOID: return checker->void_type;
    case P4_UNDERSCORE: return checker->dont_care_type;
    case P4_ERROR: return p4_simple_type(checker->program, P4_TYPE_ERROR);
    case P4_STRING: return p4_simple_type(checker->program, P4_TYPE_STRING);
    case P4_MATCH_KIND: return p4_simple_type(checker->program, P4_TYPE_MATCH_KIND);
    case P4_INT: return node->width ? resolve_sized(checker, node) : checker->int_type;
    default: return resolve_sized(checker, node);
    }
}

static void resolve_arguments(p4_checker *checker, const p4_node *list, p4_type *model)
{
    const p4_type **types = PH_RAW_ARRAY(&checker->program->arena, const p4_type *, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        types[i] = p4_resolve_type(checker, list->items[i]);
    model->arguments = types;
    model->count = list->count;
}

static const p4_type *resolve_built(p4_checker *checker, p4_node *node)
{
    p4_type model = {.kind = P4_TYPE_TUPLE};
    resolve_arguments(checker, node->type_arguments, &model);
    if (node->op == P4_TUPLE)
        return make_type(checker, model, node);
    if (model.count != 1)
        return p4_reject(checker, node, "'list' takes one type argument");
    return make_type(checker, (p4_type){.kind = P4_TYPE_LIST, .element = model.arguments[0]}, node);
}

static uint32_t type_parameter_count(const p4_node *declaration)
{
    return declaration->kind >= P4_NODE_STRUCT ? p4_length(declaration->type_parameters) : 0;
}

bool p4_lacks_type_arguments(const p4_node *type_ref)
{
    return type_ref->kind == P4_NODE_NAMED_TYPE && !type_ref->type_arguments &&
           p4_declares_type(type_ref->declaration) && type_parameter_count(type_ref->declaration);
}

static const p4_type *resolve_named(p4_checker *checker, p4_node *node)
{
    if (!p4_is_usable(checker, node))
        return checker->bad_type;
    const char *name = node->name->text;
    if (!p4_declares_type(node->declaration))
        return p4_reject(checker, node, "'%s' is not a type", name);
    uint32_t wanted = type_parameter_count(node->declaration);
    if (wanted != p4_length(node->type_arguments))
        return p4_reject(checker, node, "'%s' takes %u type argument%s, not %u", name, wanted,
                         wanted == 1 ? "" : "s", p4_length(node->type_arguments));
    if (!wanted)
        return node->declaration->type;
    p4_type model = *node->declaration->type;
    resolve_arguments(checker, node->type_arguments, &model);
    return make_type(checker, model, node);
}

const p4_type *p4_with_extent(p4_checker *checker, const p4_type *element, p4_node **extent)
{
    p4_type model = {.kind = P4_TYPE_ARRAY, .element = element};
    if (!*extent)
        return element;
    if (!p4_check_size(checker, extent, "an array's size", 0, P4_MOST_ELEMENTS, &model.size))
        return checker->bad_type;
    return make_type(checker, model, *extent);
}

const p4_type *p4_resolve_declared_type(p4_checker *checker, p4_node *declaration)
{
    return p4_with_extent(checker, p4_resolve_type(checker, declaration->type_ref),
                          &declaration->extent);
}

const p4_type *p4_resolve_type(p4_checker *checker, p4_node *type_ref)
{
    switch (type_ref->kind) {
    case P4_NODE_BASE_TYPE: return type_ref->type = resolve_base(checker, type_ref);
    case P4_NODE_BUILT_TYPE: return type_ref->type = resolve_built(checker, type_ref);
    case P4_NODE_NAMED_TYPE: return type_ref->type = resolve_named(checker, type_ref);
    default: return type_ref->type = p4_resolve_declared_type(checker, type_ref);
    }
}
