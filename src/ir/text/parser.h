/* What the parts of the parser share. */
#ifndef PH_IR_TEXT_PARSER_H
#define PH_IR_TEXT_PARSER_H

#include "ir/function.h"
#include "ir/text/scanner.h"

typedef struct {
    ph_ir_token token; /* its first mention */
    void *thing;
    bool is_defined;
} ph_ir_name;

typedef struct {
    ph_table by_hash;
    PH_VECTOR(ph_ir_name *) in_order;
} ph_ir_scope;

typedef struct {
    ph_context *context;
    ph_scanner scanner;
    ph_module *module;
    ph_function *function; /* null between functions */
    ph_arena arena;        /* for what the module does not keep */
    ph_ir_scope globals, locals;
    /* A stack: an aggregate's parts go above the operands of the instruction around it. */
    ph_values operands;
    uint32_t nesting;
} ph_ir_parser;

/* Each takes a name that begins with `sigil`. */
ph_ir_name *ph_mention_name(ph_ir_parser *parser, char sigil);
ph_ir_name *ph_define_name(ph_ir_parser *parser, char sigil);
/* Fails unless the name has been defined in full. */
void *ph_require_defined(ph_ir_parser *parser, const ph_ir_name *name, ph_position position);
/* Checks that all its names were defined, and forgets them. */
void ph_close_scope(ph_ir_parser *parser, ph_ir_scope *scope);

const ph_type *ph_parse_type(ph_ir_parser *parser);
ph_op ph_parse_operator(ph_ir_parser *parser);
/* Flags, a detail, and a variable's memory. */
void ph_parse_modifiers(ph_ir_parser *parser, ph_value *value);
/* Pushes it on `operands`. A value that is defined later is a PH_OP_FORWARD for now. */
void ph_parse_operand(ph_ir_parser *parser);
/* The rest of an aggregate constant, up to `closer`. */
ph_value *ph_parse_parts(ph_ir_parser *parser, const ph_type *type, char closer);
/* Sets one of the owner's bools, if the next word names one. */
bool ph_parse_attribute(ph_ir_parser *parser, const ph_spelling *words, void *owner);
void ph_check_typing(ph_ir_parser *parser, const ph_value *value);

/* What follows the word `function`. Instructions are not checked until all callees are known. */
void ph_parse_function(ph_ir_parser *parser, uint32_t index);

#endif
