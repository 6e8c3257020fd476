/* Matching a call's arguments with parameters. */
#include "targets/p4/check/checker.h"

static bool has_names(const p4_node *arguments)
{
    return p4_length(arguments) && arguments->items[0]->kind == P4_NODE_NAMED_VALUE;
}

bool p4_check_arguments(p4_checker *checker, p4_node *arguments)
{
    bool are_well_named = true;
    P4_EACH (argument, arguments) {
        p4_check_expression(checker, argument);
        bool is_named = argument->kind == P4_NODE_NAMED_VALUE;
        if (is_named != has_names(arguments))
            p4_reject(checker, argument, "either all the arguments have names, or none has");
        else if (is_named && p4_add_member(checker->program, arguments, argument))
            p4_reject(checker, argument, "the argument '%s' is given twice", argument->name->text);
        else
            continue;
        are_well_named = false;
    }
    if (arguments)
        p4_inherit_flags(arguments);
    return are_well_named;
}

bool p4_may_be_omitted(const p4_node *parameter)
{
    return parameter->value || p4_find_annotation(parameter, "optional");
}

/* Returns null if the parameter has no argument. */
static p4_node **slot_for(const p4_program *program, const p4_node *arguments,
                          const p4_node *parameter)
{
    if (!has_names(arguments))
        return parameter->ordinal < p4_length(arguments) ? &arguments->items[parameter->ordinal]
                                                         : NULL;
    p4_node *named = p4_find_member(program, arguments, parameter->name);
    return named ? &named->value : NULL;
}

p4_node *p4_argument_for(const p4_program *program, const p4_node *arguments,
                         const p4_node *parameter)
{
    p4_node **slot = slot_for(program, arguments, parameter);
    return slot ? *slot : NULL;
}

static bool takes(const p4_program *program, const p4_node *parameters, const p4_node *arguments)
{
    uint32_t matched = 0;
    P4_EACH (parameter, parameters) {
        if (slot_for(program, arguments, parameter))
            matched++;
        else if (!p4_may_be_omitted(parameter))
            return false;
    }
    return matched == p4_length(arguments);
}

const p4_node *p4_choose_overload(p4_checker *checker, const p4_node *last, const p4_node *call)
{
    if (!p4_overloaded(last))
        return last;
    const p4_node *chosen = NULL;
    for (const p4_node *next = last; next && next->kind == last->kind; next = p4_overloaded(next)) {
        if (!takes(checker->program, next->parameters, call->arguments))
            continue;
        if (chosen) {
            p4_reject(checker, call, "several declarations of '%s' take these arguments",
                      last->name->text);
            return NULL;
        }
        chosen = next;
    }
    if (!chosen)
        p4_reject(checker, call, "no declaration of '%s' takes these arguments", last->name->text);
    return chosen;
}

static bool check_presence(p4_checker *checker, const p4_call *call)
{
    const p4_node *arguments = call->node->arguments;
    const char *callee = call->callee->name->text;
    for (uint32_t i = 0; i < p4_length(arguments); i++) {
        const p4_node *argument = arguments->items[i];
        if (!has_names(arguments) && i >= p4_length(call->parameters))
            p4_reject(checker, argument, "too many arguments: '%s' takes %u", callee, i);
        else if (has_names(arguments) &&
                 !p4_find_member(checker->program, call->parameters, argument->name))
            p4_reject(checker, argument, "'%s' has no parameter '%s'", callee,
                      argument->name->text);
        else
            continue;
        return false;
    }
    P4_EACH (parameter, call->parameters) {
        p4_node **slot = slot_for(checker->program, arguments, parameter);
        bool is_control_plane_data = call->mode == P4_DIRECTED_PARAMETERS && !parameter->op;
        if (slot && is_control_plane_data)
            p4_reject(checker, *slot, "'%s' has no direction, so the control plane gives its value",
                      parameter->name->text);
        else if (!slot && !is_control_plane_data && !p4_may_be_omitted(parameter))
            p4_reject(checker, call->node, "'%s' needs an argument for its parameter '%s'", callee,
                      parameter->name->text);
        else
            continue;
        return false;
    }
    return true;
}

static bool infer_type_arguments(p4_checker *checker, p4_call *call)
{
    p4_inference *inference = &call->inference;
    const p4_node *variables = inference->bindings.parameters;
    if (!p4_length(variables))
        return true;
    P4_EACH (parameter, call->parameters) {
        const p4_node *given = p4_argument_for(checker->program, call->node->arguments, parameter);
        if (given || parameter->value)
            p4_infer_from(checker, inference, parameter->type, given ? given : parameter->value);
    }
    for (uint32_t i = 0; i < variables->count; i++) {
        const p4_type *type = inference->types[i];
        if (!type) {
            inference->types[i] = checker->dont_care_type;
        } else if (type->declaration == variables->items[i] &&
                   call->callee->kind == P4_NODE_PACKAGE) {
            p4_reject(checker, call->node, "cannot infer the type '%s'; give the type arguments",
                      variables->items[i]->name->text);
            return false;
        } else if (type->traits & P4_HAS_UNSETTLED &&
                   !(inference->given && inference->given[i] == type)) {
            p4_reject(checker, call->node,
                      "cannot infer the type '%s' from a value of type '%s', which has no width",
                      variables->items[i]->name->text, P4_TYPE_TEXT(type));
            return false;
        }
    }
    return true;
}

static bool is_value_type(const p4_type *type)
{
    return type->kind != P4_TYPE_VOID && type->kind != P4_TYPE_SET &&
           (type->kind < P4_TYPE_TABLE || type->kind > P4_TYPE_CALLABLE);
}

/* What a generic parameter may turn out to be. */
static bool check_specialized(p4_checker *checker, const p4_node *parameter, const p4_type *type,
                              const p4_node *argument)
{
    bool is_open = type->kind == P4_TYPE_DONT_CARE && argument->kind != P4_NODE_DONT_CARE;
    if (is_open && !is_value_type(argument->type))
        p4_reject(checker, argument, "cannot infer a type for the parameter '%s', which is '_'",
                  parameter->name->text);
    else if (!is_value_type(type))
        p4_reject(checker, argument, "a parameter cannot have type '%s'", P4_TYPE_TEXT(type));
    else if (parameter->op && !p4_may_have_direction(type))
        p4_reject(checker, argument, "the parameter '%s' has a direction, so cannot have type '%s'",
                  parameter->name->text, P4_TYPE_TEXT(type));
    else
        return true;
    return false;
}

static bool pass(p4_checker *checker, const p4_call *call, const p4_node *parameter, p4_node **slot)
{
    const p4_type *type =
        p4_substitute(checker->program, parameter->type, &call->inference.bindings, *slot);
    if (parameter->type->traits & P4_HAS_VARIABLE &&
        !check_specialized(checker, parameter, type, *slot))
        return false;
    if ((*slot)->kind == P4_NODE_DONT_CARE) {
        if (parameter->op != P4_OUT)
            p4_reject(checker, *slot, "'_' can be passed only to an 'out' parameter");
        else if (type->kind == P4_TYPE_DONT_CARE && !call->inference.given)
            p4_reject(checker, *slot, "cannot infer a type from '_'; give the type argument");
        return true;
    }
    bool is_written = parameter->op == P4_OUT || parameter->op == P4_INOUT;
    if (is_written)
        p4_require_writable(checker, *slot);
    const p4_type *written_type = (*slot)->type;
    if (!p4_coerce(checker, slot, type))
        return false;
    if (is_written && p4_decayed(written_type) == type && written_type != type)
        p4_reject(checker, *slot, "a value of type '%s' cannot be written back as '%s'",
                  P4_TYPE_TEXT(type), P4_TYPE_TEXT(written_type));
    if (!parameter->op && call->callee->kind != P4_NODE_ACTION && !p4_is_object(type))
        p4_require_known(checker, *slot, "the argument for a parameter with no direction");
    return true;
}

bool p4_bind_arguments(p4_checker *checker, p4_call *call)
{
    if (!check_presence(checker, call) || !infer_type_arguments(checker, call))
        return false;
    bool fits = true;
    P4_EACH (parameter, call->parameters) {
        p4_node **slot = slot_for(checker->program, call->node->arguments, parameter);
        if (slot)
            fits &= pass(checker, call, parameter, slot);
    }
    return fits;
}
