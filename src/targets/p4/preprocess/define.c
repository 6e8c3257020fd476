/* Reading the definition of a macro. */
#include "targets/p4/preprocess/preprocessor.h"

typedef struct {
    p4_program *program;
    p4_macro *macro;
    /* From a parameter's symbol to one more than its number. */
    ph_table numbers;
} definition;

static bool add_parameter(definition *defined, const p4_token *token, const p4_symbol *name)
{
    p4_program *program = defined->program;
    if (ph_table_get(&defined->numbers, (uintptr_t)name)) {
        p4_error_at(program, token->position, "the macro has two parameters '%s'", name->text);
        return false;
    }
    uint32_t *number = PH_NEW(&program->arena, uint32_t);
    *number = ++defined->macro->parameter_count;
    ph_table_add(program->context, &defined->numbers, (uintptr_t)name, number);
    return true;
}

static bool read_parameters(definition *defined, p4_lexer *lexer)
{
    p4_token token = p4_lex_in_line(lexer);
    if (token.kind == P4_RIGHT_PAREN)
        return true;
    while (token.kind == P4_DOTS || p4_is_word(token.kind)) {
        bool is_named = token.kind != P4_DOTS;
        if (!add_parameter(defined, &token,
                           is_named ? token.symbol
                                    : p4_identifier(defined->program, "__VA_ARGS__")))
            return false;
        if (is_named)
            token = p4_lex_in_line(lexer);
        if (token.kind == P4_DOTS) {
            defined->macro->is_variadic = true;
            token = p4_lex_in_line(lexer);
        }
        if (token.kind == P4_RIGHT_PAREN)
            return true;
        if (token.kind != P4_COMMA || defined->macro->is_variadic)
            break;
        token = p4_lex_in_line(lexer);
    }
    p4_error_at(defined->program, token.position,
                "a macro's parameters are names, with commas between them and ')' after them");
    return false;
}

static bool set_body(definition *defined, const p4_tokens *line)
{
    p4_program *program = defined->program;
    uint32_t *parameter_at = PH_NEW_ARRAY(&program->arena, uint32_t, line->count);
    for (uint32_t i = 0; i < line->count; i++) {
        const p4_token *token = &line->items[i];
        if (token->kind == P4_PASTE && (i == 0 || i == line->count - 1)) {
            p4_error_at(program, token->position, "'##' needs a token on each side");
            return false;
        }
        const uint32_t *number = ph_table_get(&defined->numbers, (uintptr_t)token->symbol);
        parameter_at[i] = number ? *number : 0;
    }
    defined->macro->length = line->count;
    defined->macro->body = PH_COPY_ARRAY(&program->arena, p4_token, line->items, line->count);
    defined->macro->parameter_at = parameter_at;
    return true;
}

p4_symbol *p4_define(p4_preprocessor *preprocessor, p4_lexer *lexer)
{
    p4_program *program = preprocessor->program;
    p4_token name = p4_lex_in_line(lexer);
    if (!p4_is_word(name.kind) || p4_symbol_is(name.symbol, "defined")) {
        p4_error_at(program, name.position, "expected the name of a macro");
        return NULL;
    }
    name.symbol->was_ever_macro = true;
    definition defined = {.program = program, .macro = PH_NEW(&program->arena, p4_macro)};
    defined.macro->takes_arguments = *lexer->next == '(';
    if (defined.macro->takes_arguments) {
        p4_lex(lexer);
        if (!read_parameters(&defined, lexer))
            return NULL;
    }
    p4_tokens line = p4_read_line(preprocessor, lexer);
    if (set_body(&defined, &line))
        name.symbol->macro = defined.macro;
    PH_RELEASE(program->context, line);
    ph_table_release(program->context, &defined.numbers);
    return name.symbol;
}
