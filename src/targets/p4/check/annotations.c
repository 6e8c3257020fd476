/* The bodies of annotations that the language gives a meaning. */
#include "targets/p4/check/checker.h"

static void check_structured(p4_checker *checker, p4_node *body)
{
    p4_check_expression(checker, body);
    P4_EACH (item, body) {
        const p4_type *type = item->type;
        if (!type || p4_is_bad(type))
            return;
        if (!p4_is_number(type) && type->kind != P4_TYPE_STRING && type->kind != P4_TYPE_BOOL)
            p4_reject(checker, item,
                      "a structured annotation holds integers, strings and booleans, not '%s'",
                      p4_type_name(checker, type));
        else
            p4_require_known(checker, item, "a value in a structured annotation");
    }
}

static void check_string_body(p4_checker *checker, const p4_node *annotation)
{
    if (annotation->arguments->count == 1)
        p4_check_as(checker, &annotation->arguments->items[0],
                    p4_simple_type(checker->program, P4_TYPE_STRING));
    else
        p4_reject(checker, annotation, "@%s takes one string", annotation->name->text);
}

/* The length of a varbit field may use the fields before it. */
static void check_length_names(p4_checker *checker, const p4_node *node, const p4_node *header)
{
    if (node->kind == P4_NODE_NAME && !p4_find_member(checker->program, header, node->name))
        p4_is_usable(checker, node);
    for (uint32_t i = 0; i < p4_child_count(node); i++)
        if (p4_child(node, i))
            check_length_names(checker, p4_child(node, i), header);
}

/* `@name` with nothing after it. The body of `@pragma name ...` is not read. */
static bool is_bare_name(const p4_program *program, const p4_node *annotation)
{
    return !annotation->op && p4_symbol_is(program->tokens.items[annotation->at].symbol, "name");
}

void p4_check_annotations(p4_checker *checker, const p4_node *node)
{
    P4_EACH (annotation, node->annotations) {
        const p4_node *same = p4_add_member(checker->program, node->annotations, annotation);
        bool is_structured = annotation->op == P4_LEFT_BRACKET;
        if (same && (is_structured || same->op == P4_LEFT_BRACKET))
            p4_reject(checker, annotation, "a structured @%s must be the only one of its name",
                      annotation->name->text);
        else if (is_structured)
            check_structured(checker, annotation->arguments);
        else if (is_bare_name(checker->program, annotation))
            p4_reject(checker, annotation, "@name takes one string");
        else if (!annotation->arguments)
            continue;
        else if (!p4_symbol_is(annotation->name, "length"))
            check_string_body(checker, annotation);
        else if (checker->around.fields_owner)
            check_length_names(checker, annotation->arguments, checker->around.fields_owner);
    }
}
