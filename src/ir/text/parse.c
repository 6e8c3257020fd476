/* A module: its settings, types and globals. */
#include "ir/text/parse.h"

#include "ir/text/parser.h"

/* A pointee may be declared later, which is how a type refers to itself. */
typedef struct {
    ph_type *pointer;
    const ph_ir_name *pointee; /* null if it needs no declaration */
} pending_pointer;

typedef PH_VECTOR(pending_pointer) pending_pointers;

static void parse_settings(ph_ir_parser *parser)
{
    ph_scanner *scanner = &parser->scanner;
    ph_module *module = parser->module;
    for (;;) {
        if (ph_scan_if_word(scanner, "local_space"))
            module->local_space = ph_scan_count(scanner);
        else if (ph_scan_if_word(scanner, "private_space"))
            module->private_space = ph_scan_count(scanner);
        else if (ph_scan_if_word(scanner, "deepest_nesting"))
            module->deepest_nesting = ph_scan_count(scanner);
        else if (!ph_parse_attribute(parser, ph_module_words, module))
            break;
    }
    if (ph_scan_if_word(scanner, "unavailable"))
        do
            module->unavailable[ph_parse_operator(parser)] = true;
        while (ph_scan_if(scanner, ','));
    ph_scan_line_end(scanner);
}

static void parse_members(ph_ir_parser *parser, ph_type *type)
{
    PH_VECTOR(const ph_type *) members = {0};
    ph_scan_expect(&parser->scanner, '{');
    while (ph_scan_more(&parser->scanner, !members.count, '}'))
        PH_PUSH(parser->context, members, ph_parse_type(parser));
    type->members =
        PH_COPY_ARRAY(&parser->module->arena, const ph_type *, members.items, members.count);
    type->count = members.count;
    PH_RELEASE(parser->context, members);
}

static pending_pointer parse_pointer(ph_ir_parser *parser, ph_type *type)
{
    ph_scanner *scanner = &parser->scanner;
    pending_pointer pending = {type, NULL};
    if (scanner->next.kind == '$')
        pending.pointee = ph_mention_name(parser, '$');
    else
        type->element = ph_parse_type(parser);
    type->space =
        ph_scan_if_word(scanner, "space") ? ph_scan_count(scanner) : parser->module->local_space;
    const ph_spelling *memory = ph_scan_if_any(scanner, ph_memory_words);
    type->memory = memory ? (uint8_t)memory->meaning : PH_MEMORY_PRIVATE;
    return pending;
}

static void parse_type_declaration(ph_ir_parser *parser, pending_pointers *pointers)
{
    ph_scanner *scanner = &parser->scanner;
    ph_ir_name *name = ph_define_name(parser, '$');
    ph_scan_expect(scanner, '=');
    const ph_spelling *kind = ph_scan_if_any(scanner, ph_type_words);
    if (!kind)
        ph_scan_fail(scanner, "matrix, array, struct, pointer or opaque");

    ph_type *type = ph_new_type(parser->module, kind->meaning);
    if (type->kind == PH_TYPE_STRUCT) {
        parse_members(parser, type);
    } else if (type->kind == PH_TYPE_POINTER) {
        PH_PUSH(parser->context, *pointers, parse_pointer(parser, type));
    } else if (type->kind != PH_TYPE_OPAQUE) {
        type->count = ph_scan_count(scanner);
        type->element = ph_parse_type(parser);
    }
    type->unmergeable = ph_scan_if_word(scanner, "unmergeable");
    ph_scan_line_end(scanner);
    name->thing = type;
}

static ph_value *parse_variable_or_symbol(ph_ir_parser *parser, ph_op op, const ph_type *type)
{
    ph_module *module = parser->module;
    ph_value *global = ph_new_global(module, op, type);
    ph_parse_modifiers(parser, global);
    ph_values *operands = &parser->operands;
    operands->count = 0;
    while (ph_scan_more(&parser->scanner, !operands->count, '\n'))
        ph_parse_operand(parser);
    global->operands = PH_COPY_ARRAY(&module->arena, ph_value *, operands->items, operands->count);
    global->count = operands->count;
    return global;
}

static void parse_global(ph_ir_parser *parser)
{
    ph_scanner *scanner = &parser->scanner;
    ph_ir_name *name = ph_define_name(parser, '@');
    ph_scan_expect(scanner, ':');
    const ph_type *type = ph_parse_type(parser);
    ph_scan_expect(scanner, '=');
    if (ph_scan_if_word(scanner, "aggregate")) {
        name->thing = ph_parse_parts(parser, type, '\n');
        return;
    }

    bool is_variable = ph_scan_if_word(scanner, "variable");
    if (!is_variable && !ph_scan_if_word(scanner, "symbol"))
        ph_scan_fail(scanner, "variable, symbol or aggregate");
    ph_value *global =
        parse_variable_or_symbol(parser, is_variable ? PH_OP_VARIABLE : PH_OP_SYMBOL, type);
    global->origin = name->token.position;
    if (is_variable)
        PH_PUSH(parser->context, parser->module->variables, global);
    else
        ph_check_typing(parser, global);
    name->thing = global;
}

static void link_pointers(const pending_pointers *pointers, ph_module *module)
{
    for (uint32_t i = 0; i < pointers->count; i++) {
        pending_pointer pending = pointers->items[i];
        if (pending.pointee)
            pending.pointer->element = pending.pointee->thing;
        ph_register_pointer_type(module, pending.pointer);
    }
}

static void check_module(ph_ir_parser *parser)
{
    const ph_module *module = parser->module;
    for (uint32_t i = 0; i < module->variables.count; i++)
        ph_check_typing(parser, module->variables.items[i]);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const ph_blocks *blocks = &module->functions.items[i]->blocks;
        for (uint32_t n = 0; n < blocks->count; n++)
            PH_EACH_VALUE (value, blocks->items[n])
                ph_check_typing(parser, value);
    }
}

ph_module *ph_parse_module(ph_context *context, const char *text, size_t length)
{
    ph_ir_parser parser = {.context = context,
                           .scanner = ph_scan(context, text, length),
                           .module = ph_new_module(context),
                           .arena = ph_arena_create(context)};
    ph_scanner *scanner = &parser.scanner;
    if (scanner->next.kind == '\n')
        ph_scan_line_end(scanner);
    if (ph_scan_if_word(scanner, "module"))
        parse_settings(&parser);

    pending_pointers pointers = {0};
    for (uint32_t function_count = 0; scanner->next.kind != PH_IR_END;) {
        if (scanner->next.kind == '$')
            parse_type_declaration(&parser, &pointers);
        else if (scanner->next.kind == '@')
            parse_global(&parser);
        else if (ph_scan_if_word(scanner, "function"))
            ph_parse_function(&parser, function_count++);
        else
            ph_scan_fail(scanner, "a type, a global or a function");
    }
    ph_close_scope(&parser, &parser.globals);
    link_pointers(&pointers, parser.module);
    check_module(&parser);

    PH_RELEASE(context, pointers);
    PH_RELEASE(context, parser.operands);
    ph_arena_release(&parser.arena);
    return parser.module;
}
