/* Applies window rules to stack code, in a form that any stack machine can translate to. */
#ifndef PH_RULES_WINDOW_MATCH_H
#define PH_RULES_WINDOW_MATCH_H

#include "ir/module.h"
#include "rules/window.h"

typedef enum {
    PH_WINDOW_OTHER,    /* no window reaches past it */
    PH_WINDOW_MOVE,     /* `code` is a ph_stack_op */
    PH_WINDOW_OPERATOR, /* `code` is a ph_op, on the matcher's integers */
} ph_window_kind;

typedef struct {
    uint8_t kind, code;
    /* The N of dig, cover, uncover and bury. */
    uint8_t number;
    /* What a push pushes: an integer constant, or any other value of the module, such as a symbol,
     * to stand for what is not one. Equal pointers must mean equal values. */
    ph_value *pushed;
} ph_stack_instruction;

typedef struct {
    ph_module *module;
    const ph_type *integers;
    const ph_rule_set *set;
    PH_VECTOR(const ph_rule *) rules;
    /* The most instructions in a pattern. */
    unsigned longest;
} ph_window_matcher;

/* `integers` is ph_trap_type() or ph_unbounded_type(). `enabled` is for each rule of the set. */
ph_window_matcher ph_new_window_matcher(ph_module *module, const ph_type *integers,
                                        const ph_rule_set *set, const bool *enabled);

/* What is certain of the stack before a window. */
typedef struct {
    uint32_t least_depth;
    /* Bit n: the value n below the top, if there is one, is an integer. */
    uint64_t integers;
} ph_stack_facts;

typedef struct {
    const ph_rule *rule;
    /* How many instructions it matched, and what is to replace them. */
    unsigned matched, count;
    ph_stack_instruction result[PH_MAX_RULE_NODES];
    /* For the matcher: the rule to try next. */
    uint32_t next;
} ph_window;

/* Finds a rule for the start of `code`. Set `window->next` to 0 first; if the result will not do,
 * because it costs more or cannot be written, call again for the next. */
bool ph_match_window(const ph_window_matcher *matcher, const ph_stack_instruction *code,
                     size_t count, ph_stack_facts facts, ph_window *window);

#endif
