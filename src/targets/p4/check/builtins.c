/* The methods of headers, stacks and types, and the rules for core.p4's externs. */
#include "targets/p4/check/checker.h"

#include "base/text.h"

static bool takes_arguments(p4_checker *checker, const p4_node *call, const p4_node *member,
                            uint32_t count)
{
    if (call->arguments->count == count && !call->type_arguments)
        return true;
    p4_reject(checker, call, "'%s' takes %s", member->name->text,
              count ? "one argument, and no type arguments" : "no arguments");
    return false;
}

static const p4_type *check_size_method(p4_checker *checker, p4_node *call, const p4_node *member)
{
    const p4_type *type = member->operand->type;
    if (type->traits & P4_HAS_UNSIZED)
        return p4_reject(checker, member, "the type '%s' has no size", p4_type_name(checker, type));
    call->flags &= ~(uint32_t)P4_HAS_EFFECT;
    call->flags |= type->traits & P4_HAS_VARIABLE ? P4_IS_KNOWN : P4_KNOWN_FLAGS;
    return takes_arguments(checker, call, member, 0) ? checker->int_type : checker->bad_type;
}

static const p4_type *check_stack_shift(p4_checker *checker, p4_node *call, const p4_node *member)
{
    p4_require_writable(checker, member->operand);
    if (!takes_arguments(checker, call, member, 1))
        return checker->bad_type;
    const p4_node *argument = call->arguments->items[0];
    if (argument->kind == P4_NODE_NAMED_VALUE && !p4_symbol_is(argument->name, "count"))
        return p4_reject(checker, argument, "'%s' has no parameter '%s'", member->name->text,
                         argument->name->text);
    p4_node **count = p4_argument_value(&call->arguments->items[0]);
    const p4_type *type = p4_decay(checker, count);
    if (!p4_is_number(type) && !p4_is_bad(type))
        return p4_reject(checker, *count, "the count must be an integer, but this has type '%s'",
                         p4_type_name(checker, type));
    p4_require_known(checker, *count, "the count");
    const p4_value *value = p4_evaluate(checker->program, *count);
    if (value && p4_is_negative(value))
        return p4_reject(checker, *count, "the count cannot be negative");
    return checker->void_type;
}

static bool is_either(const p4_symbol *name, const char *one, const char *other)
{
    return p4_symbol_is(name, one) || p4_symbol_is(name, other);
}

bool p4_is_size_method(const p4_symbol *name)
{
    return is_either(name, "minSizeInBits", "minSizeInBytes") ||
           is_either(name, "maxSizeInBits", "maxSizeInBytes");
}

const p4_type *p4_check_builtin_method(p4_checker *checker, p4_node *call, const p4_node *member)
{
    const p4_node *receiver = member->operand;
    const p4_symbol *name = member->name;
    if (p4_is_size_method(name))
        return check_size_method(checker, call, member);
    if (p4_is_type_ref(receiver))
        return NULL;
    if (p4_is_stack(receiver->type) && is_either(name, "push_front", "pop_front"))
        return check_stack_shift(checker, call, member);
    if (p4_has_validity(receiver->type) && p4_symbol_is(name, "isValid")) {
        call->flags &= ~(uint32_t)P4_HAS_EFFECT;
        call->flags |= receiver->flags & (P4_HAS_EFFECT | P4_KNOWN_FLAGS);
        return takes_arguments(checker, call, member, 0) ? checker->bool_type : checker->bad_type;
    }
    if (receiver->type->kind == P4_TYPE_HEADER && is_either(name, "setValid", "setInvalid")) {
        p4_require_writable(checker, receiver);
        return takes_arguments(checker, call, member, 0) ? checker->void_type : checker->bad_type;
    }
    return NULL;
}

static uint32_t count_varbits(const p4_type *header)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < header->declaration->members->count; i++)
        count += (header->fields[i]->traits & P4_HAS_VARBIT) != 0;
    return count;
}

static void check_extract(p4_checker *checker, const p4_call *call, const p4_type *type)
{
    const p4_node *place = call->node->arguments->items[0];
    bool has_length = call->parameters->count == 2;
    if (type->kind != P4_TYPE_HEADER)
        p4_reject(checker, place, "only a header can be extracted, but this has type '%s'",
                  p4_type_name(checker, type));
    else if (has_length && count_varbits(type) != 1)
        p4_reject(checker, place,
                  "a header that is extracted with a length needs one varbit field");
    else if (!has_length && count_varbits(type))
        p4_reject(checker, place, "a header with a varbit field is extracted with a length");
}

static void check_packet_method(p4_checker *checker, const p4_call *call, const p4_symbol *packet)
{
    const p4_type *type = call->inference.types[0];
    const p4_symbol *name = call->callee->name;
    if (type->kind == P4_TYPE_VARIABLE || type->kind <= P4_TYPE_DONT_CARE)
        return;
    if (p4_symbol_is(packet, "packet_out")) {
        if (p4_symbol_is(name, "emit") && type->traits & P4_HAS_LOOSE_DATA)
            p4_reject(checker, call->node,
                      "only headers, and stacks, unions and structs of them, can be emitted, but "
                      "this has type '%s'",
                      p4_type_name(checker, type));
    } else if (p4_symbol_is(name, "extract") && call->node->arguments->count) {
        check_extract(checker, call, type);
    } else if (p4_symbol_is(name, "lookahead") && type->traits & (P4_HAS_UNSIZED | P4_HAS_VARBIT)) {
        p4_reject(checker, call->node, "'lookahead' needs a type of fixed size, not '%s'",
                  p4_type_name(checker, type));
    }
}

static void check_static_assert(p4_checker *checker, const p4_call *call)
{
    const p4_value *values[2] = {0};
    for (uint32_t i = 0; i < call->parameters->count && i < 2; i++) {
        p4_node *argument =
            p4_argument_for(checker->program, call->node->arguments, call->parameters->items[i]);
        values[i] = argument ? p4_evaluate(checker->program, argument) : NULL;
    }
    call->node->flags |= values[0] ? P4_KNOWN_FLAGS : P4_IS_KNOWN;
    if (!values[0] || !p4_is_zero(values[0]))
        return;
    char message[256] = "";
    if (values[1] && call->parameters->items[1]->type->kind == P4_TYPE_STRING) {
        const p4_symbol *text = values[1]->identity;
        ph_printable(message, sizeof message, text->text, text->length);
    }
    p4_reject(checker, call->node, "static_assert failed%s%s", *message ? ": " : "", message);
}

void p4_check_core_call(p4_checker *checker, const p4_call *call, const p4_type *receiver)
{
    const p4_node *callee = call->callee;
    if (receiver) {
        const p4_symbol *name = receiver->declaration->name;
        if (is_either(name, "packet_in", "packet_out") && p4_length(callee->type_parameters) == 1)
            check_packet_method(checker, call, name);
    } else if (callee->body) {
        return;
    } else if (p4_symbol_is(callee->name, "static_assert")) {
        if (callee->type_ref->type->kind == P4_TYPE_BOOL)
            check_static_assert(checker, call);
    } else if (p4_symbol_is(callee->name, "verify") &&
               !p4_has_kind(checker->around.component, P4_NODE_PARSER)) {
        p4_reject(checker, call->node, "'verify' can be called only from a parser");
    }
}
