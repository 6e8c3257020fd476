/* What the parts of the checker share. */
#ifndef PH_TARGETS_P4_CHECK_CHECKER_H
#define PH_TARGETS_P4_CHECK_CHECKER_H

#include "targets/p4/check/check.h"
#include "targets/p4/check/value.h"

/* What is around the code that is being checked. Each may be null. */
typedef struct {
    const p4_node *component; /* a parser or a control */
    const p4_node *callable;  /* an action or a function */
    const p4_node *instance;  /* what `this` is */
    const p4_node *table;
    const p4_node *fields_owner; /* a header, a union or a struct */
    bool is_in_body;             /* of a state, of `apply` or of the callable */
    bool is_in_loop;
    bool is_in_key;
    bool is_unevaluated; /* only its size is asked for */
} p4_surroundings;

typedef struct {
    p4_program *program;
    p4_surroundings around;
    const p4_type *bad_type, *bool_type, *int_type, *void_type, *dont_care_type;
} p4_checker;

/* Reports an error, and returns the bad type. */
const p4_type *p4_reject(p4_checker *checker, const p4_node *node, const char *format, ...)
    PH_PRINTF(3);

/* type_names.c */

/* For messages. A long one is cut short. */
const char *p4_type_name(p4_checker *checker, const p4_type *type);

/* type_refs.c */

const p4_type *p4_resolve_type(p4_checker *checker, p4_node *type_ref);
/* The type of a declaration that has a type and perhaps an extent. */
const p4_type *p4_resolve_declared_type(p4_checker *checker, p4_node *declaration);
const p4_type *p4_with_extent(p4_checker *checker, const p4_type *element, p4_node **extent);
/* Whether it is a generic type's name with no arguments, which only a constructor may infer. */
bool p4_lacks_type_arguments(const p4_node *type_ref);
/* Reports why the declaration of a name cannot be used, if that is so. */
bool p4_is_usable(p4_checker *checker, const p4_node *name);
/* Reports the first part of the type that may not be where it is, and then returns the bad type. */
const p4_type *p4_validate_type(p4_checker *checker, const p4_type *type, const p4_node *place);
bool p4_may_contain(const p4_type *container, const p4_type *part);

/* expressions.c */

/* Also sets the node's type and flags. */
const p4_type *p4_check_expression(p4_checker *checker, p4_node *node);
/* Checks an expression that must be an integer. A serializable enum becomes its underlying type. */
const p4_type *p4_check_number(p4_checker *checker, p4_node **slot, const char *role);
/* The value of a number that has been checked, or null after an error. */
const p4_value *p4_require_value(p4_checker *checker, p4_node *node, const char *role);
/* Checks and evaluates a number from `least` to `most`. Returns false after an error. */
bool p4_check_size(p4_checker *checker, p4_node **slot, const char *role, uint32_t least,
                   uint32_t most, uint32_t *size);
/* The same for a number with no upper limit, which may be known only for each instance. */
void p4_check_count(p4_checker *checker, p4_node **slot, const char *role, bool may_be_zero);
void p4_require_known(p4_checker *checker, const p4_node *node, const char *role);
void p4_require_writable(p4_checker *checker, const p4_node *node);
/* Whether two expressions are written alike, but for parentheses and the spelling of numbers. */
bool p4_same_expression(p4_program *program, p4_node *a, p4_node *b);

/* conversions.c */

/* For an expression that does not take its type from its context. */
bool p4_is_coercible(p4_checker *checker, const p4_type *from, const p4_type *to);
/* Makes an expression that has been checked have the type, or reports that it cannot. */
bool p4_coerce(p4_checker *checker, p4_node **slot, const p4_type *type);
/* The same, but as p4c does in constants and tuples, this takes any integer for an `int`. */
bool p4_coerce_loosely(p4_checker *checker, p4_node **slot, const p4_type *type);
void p4_check_as(p4_checker *checker, p4_node **slot, const p4_type *type);
/* Converts a serializable enum to its underlying type. Returns the type that it then has. */
const p4_type *p4_decay(p4_checker *checker, p4_node **slot);
/* Whether it is the type of `{a = 1}`, `...` or `{#}`, or of braces that have one of those in them.
 */
bool p4_awaits_context(const p4_type *type);
/* Gives two operands of `node` one type, and returns it. */
const p4_type *p4_balance(p4_checker *checker, const p4_node *node, p4_node **left,
                          p4_node **right);
const p4_type *p4_check_cast(p4_checker *checker, p4_node *node);

/* operators.c */

const p4_type *p4_check_unary(p4_checker *checker, p4_node *node);
/* For a binary expression or a compound assignment, whose operands have been checked. */
const p4_type *p4_type_binary(p4_checker *checker, p4_node *node);
const p4_type *p4_check_conditional(p4_checker *checker, p4_node *node);
const p4_type *p4_check_slice(p4_checker *checker, p4_node *node);

/* inference.c */

/* The type parameters of one call. */
typedef struct {
    p4_bindings bindings;
    const p4_type **types;       /* those of the bindings; null until known */
    const p4_type *const *given; /* null unless the call has type arguments */
} p4_inference;

/* `given` may be null, as may `outer`. */
p4_inference p4_start_inference(p4_checker *checker, const p4_node *parameters,
                                const p4_type *const *given, const p4_bindings *outer);
/* Learns what it can from giving an expression where a type is wanted. Braces may be matched with a
 * struct. */
void p4_infer_from(p4_checker *checker, p4_inference *inference, const p4_type *wanted,
                   const p4_node *given);
/* Whether they are equal but for `_`, or the second is a parser or control of the first's type. */
bool p4_conforms(p4_checker *checker, const p4_type *wanted, const p4_type *given);
/* The same for the parameters of two declarations. */
bool p4_parameters_conform(p4_checker *checker, const p4_node *wanted,
                           const p4_bindings *wanted_bindings, const p4_node *given,
                           const p4_bindings *given_bindings);

/* arguments.c */

/* Which of its parameters a call must have arguments for. */
typedef enum { P4_ALL_PARAMETERS, P4_DIRECTED_PARAMETERS } p4_call_mode;

typedef struct {
    p4_node *node; /* has the arguments, if there are any */
    const p4_node *callee;
    const p4_node *parameters;
    p4_call_mode mode;
    p4_inference inference;
} p4_call;

/* Checks the arguments by themselves. Returns false if their names are at fault. */
bool p4_check_arguments(p4_checker *checker, p4_node *arguments);
bool p4_may_be_omitted(const p4_node *parameter);
/* Among a function and those that it overloads. Returns null after an error. */
const p4_node *p4_choose_overload(p4_checker *checker, const p4_node *last, const p4_node *call);
/* Matches arguments that have been checked with parameters, and infers the type parameters. Those
 * that nothing decides become `_`. Returns false after an error. */
bool p4_bind_arguments(p4_checker *checker, p4_call *call);

/* calls.c */

const p4_type *p4_check_call(p4_checker *checker, p4_node *node);
/* For a constructor's call or an instance. */
const p4_type *p4_check_construction(p4_checker *checker, p4_node *node);

/* builtins.c */

bool p4_is_size_method(const p4_symbol *name);
/* Returns null if the receiver has no such built-in method. */
const p4_type *p4_check_builtin_method(p4_checker *checker, p4_node *call, const p4_node *member);
/* What core.p4's declarations cannot say about the call of one of them. */
void p4_check_core_call(p4_checker *checker, const p4_call *call, const p4_type *receiver);

/* statements.c */

void p4_check_statement(p4_checker *checker, p4_node *node);
/* Whether the end of a function's statement may be reached. */
bool p4_may_complete(p4_program *program, const p4_node *statement);

/* keysets.c */

void p4_check_keyset(p4_checker *checker, p4_node **slot, const p4_type *const *keys,
                     uint32_t count);
void p4_check_transition(p4_checker *checker, p4_node *node);
/* Whether a value of the type can be matched. */
bool p4_is_matchable(const p4_type *type);

/* tables.c */

void p4_check_table(p4_checker *checker, p4_node *table);
/* The action of that name which the table may run, or null. */
const p4_node *p4_table_action(const p4_checker *checker, const p4_node *table,
                               const p4_node *name);

/* annotations.c */

void p4_check_annotations(p4_checker *checker, const p4_node *node);

/* declarations.c */

void p4_check_declaration(p4_checker *checker, p4_node *node);
void p4_report_duplicate(p4_checker *checker, const p4_node *node, const p4_node *earlier);
/* Reports a declaration that clashes with one in scope. */
void p4_check_name(p4_checker *checker, const p4_node *node);
/* Adds a member, and reports it if the owner has one of that name. */
void p4_declare_member(p4_checker *checker, const p4_node *owner, p4_node *member);

/* signatures.c */

/* Checks the type parameters and parameters of any declaration that has them. */
void p4_check_signature(p4_checker *checker, p4_node *node);
bool p4_may_have_direction(const p4_type *type);
void p4_check_function(p4_checker *checker, p4_node *node);
void p4_check_overloads(p4_checker *checker, const p4_node *function);
/* Checks the methods that an instance has in its initializer. */
void p4_check_implementations(p4_checker *checker, p4_node *instance);

/* type_declarations.c */

void p4_check_type_declaration(p4_checker *checker, p4_node *node);
/* The type that a declaration has inside itself, where its arguments are its own parameters. */
const p4_type *p4_own_type(p4_checker *checker, const p4_node *node, p4_type_kind kind);

#endif
