/* Parameters, functions and methods. */
#include "targets/p4/check/checker.h"

bool p4_may_have_direction(const p4_type *type)
{
    return type->kind != P4_TYPE_INT && type->kind != P4_TYPE_STRING &&
           !p4_is_object(p4_innermost_element(type));
}

static bool is_of_constructor(const p4_node *owner, const p4_node *parameter)
{
    return parameter->flags & P4_IS_OF_CONSTRUCTOR || owner->kind == P4_NODE_PACKAGE ||
           (owner->kind == P4_NODE_FUNCTION && !owner->type_ref);
}

/* Returns null if the owner may have a parameter of this type. */
static const char *objection_to(const p4_node *owner, const p4_node *parameter)
{
    const p4_type *type = parameter->type;
    if (type->kind == P4_TYPE_VOID)
        return "no parameter can";
    if (parameter->op && !p4_may_have_direction(type))
        return "a parameter with a direction cannot";
    if (owner->kind == P4_NODE_ACTION && (type->kind == P4_TYPE_INT || p4_is_object(type)))
        return "an action's parameter cannot";
    if (type->kind == P4_TYPE_PACKAGE && owner->kind != P4_NODE_PACKAGE)
        return "only a package's parameter can";
    if (!p4_is_component(type))
        return NULL;
    if (type->declaration->members)
        return "a declaration with a body is no type for a parameter, so it cannot";
    if (!is_of_constructor(owner, parameter) && (owner->kind != P4_NODE_FUNCTION || owner->body))
        return "only a constructor's parameter can";
    if (owner->kind >= P4_NODE_PARSER && owner->kind != type->declaration->kind)
        return owner->kind == P4_NODE_PARSER ? "a parser's parameter cannot"
                                             : "a control's parameter cannot";
    return NULL;
}

static void check_default(p4_checker *checker, const p4_node *owner, p4_node *parameter)
{
    bool is_optional = p4_find_annotation(parameter, "optional");
    bool has_body = owner->kind < P4_NODE_PARSER && owner->body;
    if (is_optional && (has_body || parameter->flags & P4_IS_OF_CONSTRUCTOR))
        p4_reject(checker, parameter, "this parameter cannot be @optional");
    if (!parameter->value)
        return;
    if (is_optional || parameter->op == P4_OUT || parameter->op == P4_INOUT)
        p4_reject(checker, parameter, "an %s parameter cannot have a default value",
                  is_optional ? "@optional" : p4_spelling(parameter->op));
    p4_check_expression(checker, parameter->value);
    if (!(parameter->type->traits & P4_HAS_VARIABLE))
        p4_coerce(checker, &parameter->value, parameter->type);
    p4_require_known(checker, parameter->value, "a default value");
}

static void check_parameters(p4_checker *checker, const p4_node *owner, const p4_node *list)
{
    if (p4_length(list) > P4_MOST_PARAMETERS)
        ph_fail(checker->program->context, p4_position(checker->program, list),
                "there are more than %d parameters", P4_MOST_PARAMETERS);
    for (uint32_t i = 0; i < p4_length(list); i++) {
        p4_node *parameter = list->items[i];
        parameter->ordinal = i;
        parameter->type = p4_resolve_declared_type(checker, parameter);
        p4_check_name(checker, parameter);
        p4_add_member(checker->program, list, parameter);
        p4_check_annotations(checker, parameter);
        const char *objection = objection_to(owner, parameter);
        if (objection)
            parameter->type = p4_reject(checker, parameter, "%s have type '%s'", objection,
                                        p4_type_name(checker, parameter->type));
        check_default(checker, owner, parameter);
        if (parameter->op && is_of_constructor(owner, parameter))
            p4_reject(checker, parameter, "a constructor's parameter cannot have a direction");
        if (parameter->op && owner->kind == P4_NODE_ACTION && i && !list->items[i - 1]->op)
            p4_reject(checker, parameter,
                      "an action's parameters with a direction must come before the others");
    }
}

void p4_check_signature(p4_checker *checker, p4_node *node)
{
    for (uint32_t i = 0; i < p4_length(node->type_parameters); i++) {
        p4_node *variable = node->type_parameters->items[i];
        p4_check_name(checker, variable);
        variable->ordinal = i;
        variable->type = p4_own_type(checker, variable, P4_TYPE_VARIABLE);
    }
    check_parameters(checker, node, node->parameters);
    check_parameters(checker, node, node->constructor_parameters);
}

static bool have_same_parameter_names(const p4_program *program, const p4_node *a, const p4_node *b)
{
    if (a->count != b->count)
        return false;
    P4_EACH (parameter, a)
        if (!p4_find_member(program, b, parameter->name))
            return false;
    return true;
}

/* p4c lets a function be declared twice until it is called. That is harmless if it has no code. */
static bool is_repeatable(const p4_node *function)
{
    return function->kind == P4_NODE_FUNCTION && function->name->global &&
           function->name->global->kind == P4_NODE_FUNCTION && !p4_length(function->body);
}

void p4_check_overloads(p4_checker *checker, const p4_node *function)
{
    uint32_t count = 1;
    for (const p4_node *other = function; (other = p4_overloaded(other));) {
        if (++count > P4_MOST_OVERLOADS)
            ph_fail(checker->program->context, p4_position(checker->program, function),
                    "'%s' has more than %d overloads", function->name->text, P4_MOST_OVERLOADS);
        if (other->kind != function->kind ||
            (have_same_parameter_names(checker->program, function->parameters, other->parameters) &&
             !(is_repeatable(function) && is_repeatable(other)))) {
            p4_report_duplicate(checker, function, other);
            return;
        }
    }
}

static void check_body(p4_checker *checker, p4_node *node)
{
    p4_surroundings outer = checker->around;
    checker->around.callable = node;
    checker->around.is_in_body = true;
    checker->around.is_in_loop = false;
    uint32_t errors = checker->program->context->error_count;
    p4_check_statement(checker, node->body);
    checker->around = outer;
    if (node->kind == P4_NODE_FUNCTION && node->type_ref->type->kind > P4_TYPE_VOID &&
        errors == checker->program->context->error_count &&
        p4_may_complete(checker->program, node->body))
        p4_reject(checker, node, "'%s' does not return a value on every path", node->name->text);
}

void p4_check_function(p4_checker *checker, p4_node *node)
{
    p4_check_signature(checker, node);
    if (node->type_ref) {
        const p4_type *result = p4_resolve_type(checker, node->type_ref);
        if ((result->kind == P4_TYPE_INT && !node->body) || (node->body && p4_is_object(result)))
            node->type_ref->type = p4_reject(checker, node->type_ref, "'%s' cannot be returned",
                                             p4_type_name(checker, result));
    }
    if (node->body)
        check_body(checker, node);
    node->type = p4_simple_type(checker->program, P4_TYPE_CALLABLE);
}

static bool implements(p4_checker *checker, const p4_node *function, const p4_node *method,
                       const p4_type *object)
{
    if (!(method->flags & P4_IS_ABSTRACT) ||
        p4_length(function->type_parameters) != p4_length(method->type_parameters))
        return false;
    /* The method's type parameters stand for the function's. */
    p4_bindings outer = p4_bindings_of(object);
    p4_bindings own = {method->type_parameters,
                       p4_own_type(checker, function, P4_TYPE_CALLABLE)->arguments, &outer};
    return p4_conforms(checker,
                       p4_substitute(checker->program, method->type_ref->type, &own, function),
                       function->type_ref->type) &&
           p4_parameters_conform(checker, method->parameters, &own, function->parameters, NULL);
}

static void match_implementation(p4_checker *checker, p4_node *function, const p4_type *object,
                                 ph_table *implemented)
{
    bool has_abstract = false;
    for (p4_node *method = p4_find_member(checker->program, object->declaration, function->name);
         method; method = p4_overloaded(method)) {
        has_abstract |= method->flags & P4_IS_ABSTRACT;
        if (implements(checker, function, method, object)) {
            ph_table_add(checker->program->context, implemented, (uintptr_t)method, function);
            return;
        }
    }
    p4_reject(checker, function,
              has_abstract ? "'%s' does not have the type of the abstract method of '%s'"
                           : "'%s' is not an abstract method of '%s'",
              function->name->text, p4_type_name(checker, object));
}

void p4_check_implementations(p4_checker *checker, p4_node *instance)
{
    ph_context *context = checker->program->context;
    const p4_type *object = p4_innermost_element(instance->type);
    if (object->kind != P4_TYPE_EXTERN && instance->members && !p4_is_bad(object))
        p4_reject(checker, instance->members, "only an extern can have an initializer");
    p4_surroundings outer = checker->around;
    checker->around.instance = instance;
    uint32_t errors = context->error_count;
    ph_table implemented = {0};
    P4_EACH (member, instance->members) {
        p4_check_declaration(checker, member);
        if (member->kind == P4_NODE_FUNCTION && object->kind == P4_TYPE_EXTERN)
            match_implementation(checker, member, object, &implemented);
    }
    checker->around = outer;
    if (object->kind == P4_TYPE_EXTERN && errors == context->error_count)
        P4_EACH (method, object->declaration->members)
            if (method->flags & P4_IS_ABSTRACT && !p4_find_annotation(method, "optional") &&
                !ph_table_get(&implemented, (uintptr_t)method))
                p4_reject(checker, instance, "'%s' does not implement the abstract method '%s'",
                          instance->name->text, method->name->text);
    ph_table_release(context, &implemented);
}
