/* Calls of functions, actions, methods and constructors, and where each may be. */
#include "targets/p4/check/checker.h"

/* Returns false after an error. */
static bool start_inference(p4_checker *checker, p4_call *call, const p4_bindings *outer)
{
    const p4_node *written = call->node->type_arguments;
    const p4_node *variables =
        call->callee->kind == P4_NODE_FUNCTION ? call->callee->type_parameters : NULL;
    if (written && written->count != p4_length(variables)) {
        p4_reject(checker, written, "'%s' takes %u type argument%s, not %u",
                  call->callee->name->text, p4_length(variables),
                  p4_length(variables) == 1 ? "" : "s", written->count);
        return false;
    }
    const p4_type **given = NULL;
    if (written) {
        given = PH_RAW_ARRAY(&checker->program->arena, const p4_type *, written->count);
        for (uint32_t i = 0; i < written->count; i++)
            if (p4_is_bad(given[i] = p4_resolve_type(checker, written->items[i])))
                return false;
    }
    call->inference = p4_start_inference(checker, variables, given, outer);
    return true;
}

/* `receiver` is null unless the callee is a method, a parser or a control. */
static const p4_type *call_declared(p4_checker *checker, p4_node *node, const p4_node *callee,
                                    const p4_type *receiver)
{
    p4_bindings outer = receiver ? p4_bindings_of(receiver) : (p4_bindings){0};
    p4_call call = {.node = node, .callee = callee, .parameters = callee->parameters};
    node->declaration = (p4_node *)callee;
    if (!start_inference(checker, &call, &outer) || !p4_bind_arguments(checker, &call))
        return checker->bad_type;
    if (callee->kind != P4_NODE_FUNCTION)
        return checker->void_type;

    const p4_type *result =
        p4_substitute(checker->program, callee->type_ref->type, &call.inference.bindings, node);
    if (p4_is_component(result) || result->kind == P4_TYPE_PACKAGE)
        return p4_reject(checker, node, "a call cannot return a value of type '%s'",
                         p4_type_name(checker, result));
    /* An extern function may make an object, or compute one of its arguments. */
    if (!callee->body && (result->kind == P4_TYPE_EXTERN || p4_find_annotation(callee, "pure")))
        node->flags |= node->arguments->flags & P4_IS_KNOWN;
    p4_check_core_call(checker, &call, receiver);
    return p4_validate_type(checker, result, node);
}

/* Says where the code is, unless that is the `apply` block of a control. */
static const char *place_outside_apply(const p4_surroundings *around)
{
    if (around->callable)
        return around->callable->kind == P4_NODE_ACTION ? "an action" : "a function";
    if (p4_has_kind(around->component, P4_NODE_PARSER))
        return "a parser";
    return around->table ? "a table" : around->is_in_body ? NULL : "a declaration";
}

static const p4_type *call_named(p4_checker *checker, p4_node *node, p4_node *name)
{
    if (p4_is_bad(p4_check_expression(checker, name)))
        return checker->bad_type;
    const p4_node *callee = name->declaration;
    if (callee->kind != P4_NODE_ACTION && callee->kind != P4_NODE_FUNCTION)
        return p4_reject(checker, name, "'%s' is not an action or a function", name->name->text);
    if (!(callee = p4_choose_overload(checker, callee, node)))
        return checker->bad_type;
    const char *place = place_outside_apply(&checker->around);
    if (callee->kind == P4_NODE_ACTION && place &&
        !p4_has_kind(checker->around.callable, P4_NODE_ACTION))
        return p4_reject(checker, node, "an action cannot be called from %s", place);
    return call_declared(checker, node, callee, NULL);
}

static const p4_type *apply_table(p4_checker *checker, const p4_node *node, const p4_type *table)
{
    const char *place = place_outside_apply(&checker->around);
    if (place && !checker->around.is_in_key)
        return p4_reject(checker, node, "a table cannot be applied from %s", place);
    if (node->arguments->count || node->type_arguments)
        return p4_reject(checker, node, "a table's 'apply' takes no arguments");
    p4_type model = {.kind = P4_TYPE_TABLE_RESULT, .declaration = table->declaration};
    return p4_intern_type(checker->program, model, node);
}

static const p4_type *apply_component(p4_checker *checker, p4_node *node, const p4_type *type)
{
    const p4_surroundings *around = &checker->around;
    if (type->kind == P4_TYPE_CONTROL && place_outside_apply(around))
        return p4_reject(checker, node, "a control cannot be applied from %s",
                         place_outside_apply(around));
    if (type->kind == P4_TYPE_PARSER &&
        (!p4_has_kind(around->component, P4_NODE_PARSER) || around->callable))
        return p4_reject(checker, node, "a parser can be applied only from a parser");
    return call_declared(checker, node, type->declaration, type);
}

/* `C.apply(...)` makes an instance, whose type arguments may be inferred from those of `apply`. */
static const p4_type *resolve_applied_type(p4_checker *checker, p4_node *type_ref, p4_node *node)
{
    if (!p4_lacks_type_arguments(type_ref) || !type_ref->declaration->type)
        return p4_resolve_type(checker, type_ref);
    const p4_type *generic = type_ref->declaration->type;
    if (!p4_is_component(generic))
        return generic;
    const p4_node *variables = generic->declaration->type_parameters;
    p4_inference inference = p4_start_inference(checker, variables, NULL, NULL);
    P4_EACH (parameter, generic->declaration->parameters) {
        const p4_node *given = p4_argument_for(checker->program, node->arguments, parameter);
        if (given)
            p4_infer_from(checker, &inference, parameter->type, given);
    }
    return type_ref->type = p4_substitute(checker->program, generic, &inference.bindings, node);
}

static const p4_type *apply_directly(p4_checker *checker, p4_node *node, p4_node *type_ref)
{
    const p4_type *type = resolve_applied_type(checker, type_ref, node);
    if (p4_is_bad(type))
        return type;
    if (!p4_is_component(type) || !type->declaration->members)
        return p4_reject(checker, type_ref,
                         "only a parser or a control with a body can be applied directly");
    P4_EACH (parameter, type->declaration->constructor_parameters)
        if (!p4_may_be_omitted(parameter))
            return p4_reject(checker, type_ref,
                             "'%s' has constructor parameters, so it cannot be applied directly",
                             type->declaration->name->text);
    return apply_component(checker, node, type);
}

static const p4_type *call_method(p4_checker *checker, p4_node *node, p4_node *member)
{
    bool is_of_type = p4_is_type_ref(member->operand), is_apply = member->name->kind == P4_APPLY;
    if (is_of_type && is_apply)
        return apply_directly(checker, node, member->operand);
    bool was_unevaluated = checker->around.is_unevaluated;
    checker->around.is_unevaluated |= p4_is_size_method(member->name);
    const p4_type *receiver = is_of_type ? p4_resolve_type(checker, member->operand)
                                         : p4_check_expression(checker, member->operand);
    checker->around.is_unevaluated = was_unevaluated;
    if (p4_is_bad(receiver))
        return checker->bad_type;
    if (is_apply && receiver->kind == P4_TYPE_TABLE)
        return apply_table(checker, node, receiver);
    if (is_apply && p4_is_component(receiver))
        return apply_component(checker, node, receiver);
    const p4_node *method =
        receiver->kind == P4_TYPE_EXTERN && !is_of_type
            ? p4_find_member(checker->program, receiver->declaration, member->name)
            : NULL;
    if (method && method->type_ref) {
        method = p4_choose_overload(checker, method, node);
        return method ? call_declared(checker, node, method, receiver) : checker->bad_type;
    }
    const p4_type *result = p4_check_builtin_method(checker, node, member);
    return result ? result
                  : p4_reject(checker, member, "'%s' has no method '%s'",
                              p4_type_name(checker, receiver), member->name->text);
}

const p4_type *p4_check_call(p4_checker *checker, p4_node *node)
{
    p4_node *callee = p4_without_parens(node->callee);
    node->flags |= P4_HAS_EFFECT;
    if (!p4_check_arguments(checker, node->arguments))
        return checker->bad_type;
    if (callee->kind == P4_NODE_NAME)
        return call_named(checker, node, callee);
    if (callee->kind == P4_NODE_MEMBER)
        return call_method(checker, node, callee);
    if (p4_is_bad(p4_check_expression(checker, callee)))
        return checker->bad_type;
    return p4_reject(checker, node->arguments, "a value of type '%s' cannot be called",
                     p4_type_name(checker, callee->type));
}

static bool has_abstract_method(const p4_node *declaration)
{
    P4_EACH (method, declaration->members)
        if (method->flags & P4_IS_ABSTRACT && !p4_find_annotation(method, "optional"))
            return true;
    return false;
}

/* Fills in the callee and its parameters, or returns false. */
static bool find_constructor(p4_checker *checker, p4_call *call, const p4_type *type)
{
    const p4_node *declaration = call->callee = type->declaration;
    if (!p4_is_object(type) || (p4_is_component(type) && !declaration->members)) {
        p4_reject(checker, call->node->type_ref, "the type '%s' cannot be instantiated",
                  p4_type_name(checker, type));
        return false;
    }
    if (type->kind != P4_TYPE_EXTERN) {
        call->parameters =
            p4_is_component(type) ? declaration->constructor_parameters : declaration->parameters;
        return true;
    }
    const p4_node *constructor = p4_find_member(checker->program, declaration, declaration->name);
    if (!constructor)
        p4_reject(checker, call->node->type_ref, "'%s' has no constructor",
                  declaration->name->text);
    else if (call->node->kind == P4_NODE_CONSTRUCTION && has_abstract_method(declaration))
        p4_reject(checker, call->node, "'%s' has abstract methods, so it needs a declaration",
                  declaration->name->text);
    else if ((call->callee = p4_choose_overload(checker, constructor, call->node)))
        return (call->parameters = call->callee->parameters);
    return false;
}

/* A parser or a control may leave its type arguments to the package that it is given to. */
static bool check_all_inferred(p4_checker *checker, const p4_call *call, const p4_type *type)
{
    for (uint32_t i = 0; type->kind == P4_TYPE_EXTERN && !call->inference.given && i < type->count;
         i++) {
        if (type->arguments[i]->kind == P4_TYPE_DONT_CARE && call->node->kind == P4_NODE_INSTANCE) {
            p4_reject(checker, call->node, "cannot infer the type '%s'; give the type arguments",
                      type->declaration->type_parameters->items[i]->name->text);
            return false;
        }
    }
    return true;
}

static const p4_type *construct(p4_checker *checker, p4_node *node, p4_node *type_ref)
{
    if (!p4_check_arguments(checker, node->arguments))
        return checker->bad_type;
    if (p4_has_kind(type_ref->declaration, P4_NODE_PACKAGE)) {
        const p4_node *package = p4_choose_overload(checker, type_ref->declaration, node);
        if (!package)
            return checker->bad_type;
        type_ref->declaration = (p4_node *)package;
    }
    bool is_inferred = p4_lacks_type_arguments(type_ref) && type_ref->declaration->type;
    const p4_type *named =
        is_inferred ? type_ref->declaration->type : p4_resolve_type(checker, type_ref);
    p4_call call = {.node = node};
    if (p4_is_bad(named) || !find_constructor(checker, &call, named))
        return checker->bad_type;
    call.inference = p4_start_inference(checker, named->declaration->type_parameters,
                                        is_inferred ? NULL : named->arguments, NULL);
    if (!p4_bind_arguments(checker, &call))
        return is_inferred ? checker->bad_type : named;
    P4_EACH (argument, node->arguments)
        if (p4_is_object(argument->type))
            p4_require_known(checker, argument, "a constructor's argument");
    node->flags |= P4_IS_KNOWN;
    p4_type model = *named;
    model.arguments = call.inference.types;
    const p4_type *type = p4_intern_type(checker->program, model, node);
    if (!check_all_inferred(checker, &call, type))
        return checker->bad_type;
    return type_ref->type = p4_validate_type(checker, type, node);
}

const p4_type *p4_check_construction(p4_checker *checker, p4_node *node)
{
    p4_node *type_ref = node->type_ref;
    if (type_ref->kind != P4_NODE_ARRAY_TYPE)
        return construct(checker, node, type_ref);
    return p4_with_extent(checker, construct(checker, node, type_ref->type_ref), &type_ref->extent);
}
