/* The properties of tables. */
#include "targets/p4/check/checker.h"

/* The properties that have been checked so far. */
typedef struct {
    const p4_node *actions;
    const p4_type **key_types;
    uint32_t key_count;
} table_facts;

static const p4_node *property_of(const p4_checker *checker, const p4_node *table, const char *name)
{
    return p4_find_member(checker->program, table, p4_identifier(checker->program, name));
}

const p4_node *p4_table_action(const p4_checker *checker, const p4_node *table, const p4_node *name)
{
    const p4_node *actions = property_of(checker, table, "actions");
    const p4_node *listed = actions ? p4_find_member(checker->program, actions, name->name) : NULL;
    if (listed)
        return listed->callee->declaration;
    bool is_implied =
        p4_symbol_is(name->name, "NoAction") && !property_of(checker, table, "default_action");
    return is_implied ? name->name->global : NULL;
}

static void check_key(p4_checker *checker, table_facts *facts, const p4_node *elements)
{
    facts->key_types = PH_RAW_ARRAY(&checker->program->arena, const p4_type *, elements->count);
    facts->key_count = 0;
    checker->around.is_in_key = true;
    P4_EACH (element, elements) {
        const p4_type *type = p4_check_expression(checker, element->left);
        if (!p4_is_matchable(type))
            type = p4_reject(checker, element->left, "a key cannot have type '%s'",
                             p4_type_name(checker, type));
        facts->key_types[facts->key_count++] = type;
        p4_check_as(checker, &element->right, p4_simple_type(checker->program, P4_TYPE_MATCH_KIND));
        p4_check_annotations(checker, element);
    }
    checker->around.is_in_key = false;
}

/* `node` has the arguments, if there are any. Returns false after an error. */
static bool bind_action(p4_checker *checker, p4_node *node, p4_node *name, p4_call_mode mode)
{
    if (p4_is_bad(p4_check_expression(checker, name)))
        return false;
    const p4_node *action = name->declaration;
    if (action->kind != P4_NODE_ACTION) {
        p4_reject(checker, name, "'%s' is not an action", name->name->text);
        return false;
    }
    p4_call call = {.node = node, .callee = action, .parameters = action->parameters, .mode = mode};
    return p4_check_arguments(checker, node->arguments) && p4_bind_arguments(checker, &call);
}

static void check_actions(p4_checker *checker, const p4_node *property)
{
    P4_EACH (listed, property->members) {
        p4_check_annotations(checker, listed);
        bind_action(checker, listed, listed->callee, P4_DIRECTED_PARAMETERS);
        if (p4_add_member(checker->program, property, listed))
            p4_reject(checker, listed, "the table has two actions named '%s'", listed->name->text);
    }
}

static void compare_arguments(p4_checker *checker, const p4_node *use, const p4_node *listed)
{
    p4_program *program = checker->program;
    P4_EACH (parameter, listed->callee->declaration->parameters) {
        p4_node *given = p4_argument_for(program, use->arguments, parameter);
        p4_node *bound = p4_argument_for(program, listed->arguments, parameter);
        if (given && !parameter->op)
            p4_require_known(checker, given, "the data of a table's action");
        if (!given || !bound || !parameter->op || p4_same_expression(program, given, bound))
            continue;
        const p4_value *value = p4_evaluate(program, given);
        if (!value || value != p4_evaluate(program, bound))
            p4_reject(checker, given, "this is not the argument that 'actions' gives for '%s'",
                      parameter->name->text);
    }
}

/* The default action, or that of an entry. `forbidden` is the annotation that rules the use out. */
static void check_use(p4_checker *checker, const table_facts *facts, p4_node *use,
                      const char *forbidden)
{
    p4_node *name = use->kind == P4_NODE_NAME ? use : use->callee;
    if (!bind_action(checker, use, name, P4_ALL_PARAMETERS))
        return;
    const p4_node *listed =
        facts->actions ? p4_find_member(checker->program, facts->actions, name->name) : NULL;
    if (!facts->actions)
        p4_reject(checker, name, "the table's 'actions' must come before this");
    else if (!listed || listed->callee->declaration != name->declaration)
        p4_reject(checker, name, "this '%s' is not one of the table's actions", name->name->text);
    else if (p4_find_annotation(listed, forbidden))
        p4_reject(checker, name, "'%s' is listed as @%s", name->name->text, forbidden);
    else
        compare_arguments(checker, use, listed);
}

static void check_default_action(p4_checker *checker, const table_facts *facts, p4_node *value)
{
    value = p4_without_parens(value);
    if (value->kind == P4_NODE_NAME || (value->kind == P4_NODE_CALL && !value->type_arguments &&
                                        value->callee->kind == P4_NODE_NAME))
        check_use(checker, facts, value, "tableonly");
    else
        p4_reject(checker, value, "the default action must be an action, with its arguments");
}

static void check_entries(p4_checker *checker, const table_facts *facts, const p4_node *property)
{
    if (!facts->key_count && property->members->count) {
        p4_reject(checker, property, "a table with entries needs a key, which comes before them");
        return;
    }
    P4_EACH (entry, property->members) {
        uint32_t priority;
        if (entry->priority && property->flags & P4_IS_CONST)
            p4_reject(checker, entry->priority, "'const entries' cannot have priorities");
        else if (entry->priority)
            p4_check_size(checker, &entry->priority, "a priority", 0, INT32_MAX, &priority);
        p4_check_keyset(checker, &entry->label, facts->key_types, facts->key_count);
        check_use(checker, facts, entry->target, "defaultonly");
        p4_check_annotations(checker, entry);
    }
}

/* A property of an architecture's own may be an action with its arguments. */
static void check_own_property(p4_checker *checker, p4_node *value)
{
    if (value->kind == P4_NODE_CALL && !value->type_arguments &&
        value->callee->kind == P4_NODE_NAME &&
        p4_has_kind(value->callee->declaration, P4_NODE_ACTION))
        bind_action(checker, value, value->callee, P4_ALL_PARAMETERS);
    else
        p4_check_expression(checker, value);
}

static void check_property(p4_checker *checker, table_facts *facts, p4_node *property)
{
    if (property->op == P4_KEY) {
        check_key(checker, facts, property->members);
    } else if (property->op == P4_ACTIONS) {
        check_actions(checker, facts->actions = property);
    } else if (property->op == P4_ENTRIES) {
        check_entries(checker, facts, property);
    } else if (p4_symbol_is(property->name, "default_action")) {
        check_default_action(checker, facts, property->value);
    } else if (p4_symbol_is(property->name, "size")) {
        p4_check_count(checker, &property->value, "a table's size", true);
    } else if (p4_symbol_is(property->name, "priority_delta")) {
        p4_check_count(checker, &property->value, "'priority_delta'", false);
    } else if (p4_symbol_is(property->name, "largest_priority_wins")) {
        p4_check_as(checker, &property->value, checker->bool_type);
        p4_require_known(checker, property->value, "'largest_priority_wins'");
    } else {
        check_own_property(checker, property->value);
    }
}

void p4_check_table(p4_checker *checker, p4_node *table)
{
    table_facts facts = {0};
    checker->around.table = table;
    P4_EACH (property, table->members) {
        p4_declare_member(checker, table, property);
        p4_check_annotations(checker, property);
        check_property(checker, &facts, property);
    }
    checker->around.table = NULL;
    if (!facts.actions)
        p4_reject(checker, table, "the table '%s' has no 'actions'", table->name->text);
    table->type = p4_own_type(checker, table, P4_TYPE_TABLE);
}
