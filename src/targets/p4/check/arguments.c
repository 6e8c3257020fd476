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

p4_token_kind p4_direction_of(const p4_program *program, const p4_node *parameters,
                              const p4_node *arguments, uint32_t n)
{
    if (!parameters)
        return 0;
    return has_names(arguments) ? p4_find_member(program, parameters, arguments->items[n]->name)->op
                                : parameters->items[n]->op;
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

/* Whether a type parameter that no argument decides can do without a type: it may be that of an
 * argument that is left out, or of a result, which takes the type that its context needs. */
static bool may_stay_open(const p4_call *call)
{
    const p4_node *result = call->callee->kind == P4_NODE_FUNCTION ? call->callee->type_ref : NULL;
    if (!result || call->inference.given || result->type->traits & P4_HAS_VARIABLE)
        return true;
    P4_EACH (parameter, call->parameters)
        if (parameter->type->traits & P4_HAS_VARIABLE)
            return true;
    return false;
}

static bool settle_type_argument(p4_checker *checker, p4_call *call, uint32_t n)
{
    p4_inference *inference = &call->inference;
    const p4_node *variable = inference->bindings.parameters->items[n];
    const p4_type *type = inference->types[n];
    if (inference->given && inference->given[n] == type)
        return true;
    /* A package's default argument may be written with the package's own type parameter. */
    bool is_circular = type == variable->type && call->callee->kind == P4_NODE_PACKAGE;
    if (is_circular || (!type && !may_stay_open(call))) {
        p4_reject(checker, call->node, "cannot infer the type '%s'; give the type arguments",
                  variable->name->text);
        return false;
    }
    if (type && type->traits & P4_HAS_UNSETTLED) {
        p4_reject(checker, call->node,
                  "cannot infer the type '%s' from a value of type '%s', which has no width",
                  variable->name->text, p4_type_name(checker, type));
        return false;
    }
    inference->types[n] = type ? type : checker->dont_care_type;
    return true;
}

static void infer_from_arguments(p4_checker *checker, p4_call *call, bool that_need_context)
{
    P4_EACH (parameter, call->parameters) {
        const p4_node *given = p4_argument_for(checker->program, call->node->arguments, parameter);
        if (!given)
            given = parameter->value;
        if (given && p4_needs_context(given) == that_need_context)
            p4_infer_from(checker, &call->inference, parameter->type, given);
    }
}

static bool infer_type_arguments(p4_checker *checker, p4_call *call)
{
    uint32_t count = p4_length(call->inference.bindings.parameters);
    if (!count)
        return true;
    /* Values in braces are a tuple only if no other argument says what they are. */
    infer_from_arguments(checker, call, false);
    infer_from_arguments(checker, call, true);
    for (uint32_t i = 0; i < count; i++)
        if (!settle_type_argument(checker, call, i))
            return false;
    return true;
}

/* What a generic parameter may turn out to be. */
static bool check_specialized(p4_checker *checker, const p4_node *parameter, const p4_type *type,
                              const p4_node *argument)
{
    bool is_open = type->kind == P4_TYPE_DONT_CARE && argument->kind != P4_NODE_DONT_CARE;
    if (is_open && !p4_has_values(argument->type))
        p4_reject(checker, argument, "cannot infer a type for the parameter '%s', which is '_'",
                  parameter->name->text);
    else if (!p4_has_values(type))
        p4_reject(checker, argument, "a parameter cannot have type '%s'",
                  p4_type_name(checker, type));
    else if (parameter->op && !p4_may_have_direction(type))
        p4_reject(checker, argument, "the parameter '%s' has a direction, so cannot have type '%s'",
                  parameter->name->text, p4_type_name(checker, type));
    else
        return true;
    return false;
}

/* Whether it is made only of an action's data and of constants. p4c lets such data go to an
 * extern's parameter with no direction, as the control plane sets both. */
static bool is_action_data(const p4_node *node)
{
    if (node->flags & P4_IS_KNOWN || p4_is_type_ref(node))
        return true;
    if (node->kind == P4_NODE_NAME)
        return node->declaration && node->declaration->flags & P4_IS_ACTION_DATA;
    if (node->kind == P4_NODE_CALL || node->kind == P4_NODE_THIS)
        return false;
    for (uint32_t i = 0; i < p4_child_count(node); i++)
        if (p4_child(node, i) && !is_action_data(p4_child(node, i)))
            return false;
    return true;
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
    /* As in p4c, an action's data of any width may go to an `int`. */
    bool is_data = !parameter->op && !((*slot)->flags & P4_IS_KNOWN) && !call->callee->body;
    if (!(is_data ? p4_coerce_loosely : p4_coerce)(checker, slot, type))
        return false;
    if (is_written && p4_decayed(written_type) == type && written_type != type)
        p4_reject(checker, *slot, "a value of type '%s' cannot be written back as '%s'",
                  p4_type_name(checker, type), p4_type_name(checker, written_type));
    if (!parameter->op && call->callee->kind != P4_NODE_ACTION && !p4_is_object(type) &&
        !is_action_data(*slot))
        p4_require_known(checker, *slot, "the argument for a parameter with no direction");
    return true;
}

/* The default value of a generic parameter has to fit only the calls that use it. */
static bool pass_default(p4_checker *checker, const p4_call *call, const p4_node *parameter)
{
    const p4_node *value = parameter->value;
    if (!value || !(parameter->type->traits & P4_HAS_VARIABLE) || p4_needs_context(value))
        return true;
    const p4_bindings *bindings = &call->inference.bindings;
    const p4_type *wanted = p4_substitute(checker->program, parameter->type, bindings, call->node);
    const p4_type *given = p4_substitute(checker->program, value->type, bindings, call->node);
    if (wanted->traits & P4_HAS_VARIABLE || p4_is_coercible(checker, given, wanted))
        return true;
    p4_reject(checker, call->node, "the default value of '%s' has type '%s', not '%s'",
              parameter->name->text, p4_type_name(checker, given), p4_type_name(checker, wanted));
    return false;
}

bool p4_bind_arguments(p4_checker *checker, p4_call *call)
{
    if (!check_presence(checker, call) || !infer_type_arguments(checker, call))
        return false;
    bool fits = true;
    P4_EACH (parameter, call->parameters) {
        p4_node **slot = slot_for(checker->program, call->node->arguments, parameter);
        fits &=
            slot ? pass(checker, call, parameter, slot) : pass_default(checker, call, parameter);
    }
    return fits;
}
