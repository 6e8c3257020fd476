/* Finding a call's type arguments, and matching parsers and controls with their types. */
#include "targets/p4/check/checker.h"

p4_inference p4_start_inference(p4_checker *checker, const p4_node *parameters,
                                const p4_type *const *given, const p4_bindings *outer)
{
    uint32_t count = p4_length(parameters);
    const p4_type **types = PH_NEW_ARRAY(&checker->program->arena, const p4_type *, count);
    for (uint32_t i = 0; given && i < count; i++)
        types[i] = given[i]->kind == P4_TYPE_DONT_CARE ? NULL : given[i];
    return (p4_inference){{parameters, types, outer}, types, given};
}

/* A later type takes the place of one that converts to it. */
static bool is_better(const p4_type *later, const p4_type *earlier)
{
    if (later->traits & P4_HAS_UNSETTLED)
        return false;
    return earlier->traits & (P4_HAS_UNSETTLED | P4_HAS_DONT_CARE) || p4_decayed(earlier) == later;
}

static void bind(p4_inference *inference, const p4_type *variable, const p4_type *type)
{
    uint32_t index = p4_parameter_index(inference->bindings.parameters, variable->declaration);
    if (index == UINT32_MAX)
        return;
    const p4_type *earlier = inference->types[index];
    bool is_explicit = inference->given && inference->given[index] == earlier;
    if (!earlier || (!is_explicit && is_better(type, earlier)))
        inference->types[index] = type;
}

static const p4_type *parameter_type(p4_checker *checker, const p4_type *component, uint32_t n,
                                     const p4_node *place)
{
    p4_bindings bindings = p4_bindings_of(component);
    return p4_substitute(checker->program, component->declaration->parameters->items[n]->type,
                         &bindings, place);
}

/* Learns what it can from giving a value of one type where the other is wanted. */
static void infer(p4_checker *checker, p4_inference *inference, const p4_type *wanted,
                  const p4_type *given, const p4_node *place)
{
    if (!(wanted->traits & P4_HAS_VARIABLE) || given->kind == P4_TYPE_DONT_CARE)
        return;
    if (wanted->kind == P4_TYPE_VARIABLE) {
        bind(inference, wanted, given);
    } else if (wanted->kind != given->kind) {
        return;
    } else if (wanted->declaration == given->declaration) {
        if (wanted->element)
            infer(checker, inference, wanted->element, given->element, place);
        for (uint32_t i = 0; i < wanted->count && i < given->count; i++)
            infer(checker, inference, wanted->arguments[i], given->arguments[i], place);
    } else if (p4_is_component(wanted)) {
        for (uint32_t i = 0; i < wanted->declaration->parameters->count &&
                             i < given->declaration->parameters->count;
             i++)
            infer(checker, inference, parameter_type(checker, wanted, i, place),
                  parameter_type(checker, given, i, place), place);
    }
}

static const p4_type *type_of_item(p4_checker *checker, const p4_type *whole, const p4_node *item,
                                   uint32_t n)
{
    if (whole->kind == P4_TYPE_TUPLE)
        return n < whole->count ? whole->arguments[n] : NULL;
    if (!whole->fields)
        return whole->element;
    if (item->kind != P4_NODE_NAMED_VALUE)
        return n < whole->declaration->members->count ? whole->fields[n] : NULL;
    const p4_node *field = p4_find_member(checker->program, whole->declaration, item->name);
    return field ? whole->fields[field->ordinal] : NULL;
}

void p4_infer_from(p4_checker *checker, p4_inference *inference, const p4_type *wanted,
                   const p4_node *given)
{
    given = p4_without_parens(given->kind == P4_NODE_NAMED_VALUE ? given->value : given);
    if (!p4_has_items(given) || wanted->kind == P4_TYPE_VARIABLE) {
        infer(checker, inference, wanted, given->type, given);
        return;
    }
    for (uint32_t i = 0; i < given->count; i++) {
        const p4_type *item = type_of_item(checker, wanted, given->items[i], i);
        if (item)
            p4_infer_from(checker, inference, item, given->items[i]);
    }
}

bool p4_parameters_conform(p4_checker *checker, const p4_node *wanted,
                           const p4_bindings *wanted_bindings, const p4_node *given,
                           const p4_bindings *given_bindings)
{
    for (uint32_t i = 0; i < wanted->count || i < given->count; i++) {
        if (i >= wanted->count || i >= given->count) {
            if (!p4_may_be_omitted((i < wanted->count ? wanted : given)->items[i]))
                return false;
            continue;
        }
        const p4_node *a = wanted->items[i], *b = given->items[i];
        if (a->op != b->op ||
            !p4_conforms(checker, p4_substitute(checker->program, a->type, wanted_bindings, b),
                         p4_substitute(checker->program, b->type, given_bindings, b)))
            return false;
    }
    return true;
}

bool p4_conforms(p4_checker *checker, const p4_type *wanted, const p4_type *given)
{
    if (wanted == given || wanted->kind <= P4_TYPE_DONT_CARE || given->kind <= P4_TYPE_DONT_CARE)
        return true;
    if (wanted->kind != given->kind)
        return false;
    if (p4_is_component(wanted) && wanted->declaration != given->declaration) {
        p4_bindings wanted_bindings = p4_bindings_of(wanted),
                    given_bindings = p4_bindings_of(given);
        return !wanted->declaration->members &&
               p4_parameters_conform(checker, wanted->declaration->parameters, &wanted_bindings,
                                     given->declaration->parameters, &given_bindings);
    }
    if (wanted->declaration != given->declaration || wanted->size != given->size ||
        wanted->is_signed != given->is_signed || wanted->count != given->count)
        return false;
    for (uint32_t i = 0; i < wanted->count; i++)
        if (!p4_conforms(checker, wanted->arguments[i], given->arguments[i]))
            return false;
    return !wanted->element || p4_conforms(checker, wanted->element, given->element);
}
