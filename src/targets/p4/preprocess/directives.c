/* Directives, and the text that conditionals leave out. */
#include "targets/p4/preprocess/preprocessor.h"

#include "base/text.h"

typedef enum {
    IF,
    IFDEF,
    IFNDEF,
    ELIF,
    ELIFDEF,
    ELIFNDEF,
    ELSE,
    ENDIF,
    DEFINE,
    UNDEF,
    INCLUDE,
    ERROR,
    WARNING,
    PRAGMA,
    LINE,
    OTHER, /* p4c passes over what it does not know */
} directive_kind;

static directive_kind kind_of(const p4_token *directive)
{
    static const char *const names[OTHER] = {"if",       "ifdef", "ifndef",  "elif",   "elifdef",
                                             "elifndef", "else",  "endif",   "define", "undef",
                                             "include",  "error", "warning", "pragma", "line"};
    if (directive->kind == P4_NUMBER)
        return LINE;
    directive_kind kind = IF;
    while (kind < OTHER && !p4_symbol_is(directive->symbol, names[kind]))
        kind++;
    return kind;
}

static bool starts_directive(const p4_token *token)
{
    return token->kind == P4_HASH && token->flags & P4_STARTS_LINE;
}

p4_tokens p4_read_line(p4_preprocessor *preprocessor, p4_lexer *lexer)
{
    p4_tokens line = {0};
    for (p4_token token; (token = p4_lex_in_line(lexer)).kind != P4_END;)
        PH_PUSH(preprocessor->context, line, token);
    return line;
}

static void skip_line(p4_lexer *lexer)
{
    while (p4_lex_in_line(lexer).kind != P4_END) {
    }
}

static p4_symbol *read_macro_name(p4_preprocessor *preprocessor, const p4_token *directive)
{
    p4_token name = p4_lex_in_line(p4_current_lexer(preprocessor));
    if (!p4_is_word(name.kind))
        ph_fail(preprocessor->context, name.position, "#%s needs the name of a macro",
                directive->symbol->text);
    return name.symbol;
}

/* Whether the next line is `#define NAME` and no more. Takes a copy of the lexer. */
static bool defines_guard_next(p4_lexer lexer, const p4_symbol *name)
{
    skip_line(&lexer);
    if (p4_lex(&lexer).kind != P4_HASH)
        return false;
    return p4_symbol_is(p4_lex_in_line(&lexer).symbol, "define") &&
           p4_lex_in_line(&lexer).symbol == name && p4_lex_in_line(&lexer).kind == P4_END;
}

/* Notes what a directive that is left out would have done with other options. */
static void note_skipped_directive(p4_preprocessor *preprocessor, directive_kind kind)
{
    if (kind == INCLUDE)
        preprocessor->program->has_unseen_text = true;
    if (kind != DEFINE && kind != UNDEF)
        return;
    p4_token name = p4_lex_in_line(p4_current_lexer(preprocessor));
    if (p4_is_word(name.kind))
        name.symbol->is_configurable = true;
}

/* How far the reading of text that is left out has come. */
typedef struct {
    uint32_t brackets;
    bool is_after_type;
} skipped_text;

/* A name that follows what may be a type, outside all brackets, is taken to be declared. */
static void note_skipped_token(p4_program *program, skipped_text *text, const p4_token *token)
{
    p4_token_kind kind = token->kind;
    token->symbol->is_in_skipped_text = true;
    program->has_unseen_text |= token->symbol->macro || token->symbol->is_configurable;
    token->symbol->may_be_hidden |= text->is_after_type && !text->brackets;
    text->is_after_type = kind == P4_IDENTIFIER || kind == P4_GREATER || kind == P4_RIGHT_BRACKET ||
                          kind == P4_BIT || kind == P4_INT || kind == P4_BOOL || kind == P4_ERROR;
    if (kind == P4_LEFT_BRACE || kind == P4_LEFT_PAREN)
        text->brackets++;
    else if ((kind == P4_RIGHT_BRACE || kind == P4_RIGHT_PAREN) && text->brackets)
        text->brackets--;
}

/* Returns the name of the #elif, #else or #endif that ends the branch. */
static p4_token skip_branch(p4_preprocessor *preprocessor)
{
    p4_lexer *lexer = p4_current_lexer(preprocessor);
    const p4_conditional *conditional = &PH_LAST(preprocessor->conditionals);
    skipped_text text = {0};
    for (uint32_t depth = 0;;) {
        p4_token token = p4_lex(lexer);
        if (token.kind == P4_END)
            ph_fail(preprocessor->context, conditional->position, "this #if has no #endif");
        if (!starts_directive(&token)) {
            if (!conditional->is_include_guard)
                note_skipped_token(preprocessor->program, &text, &token);
            continue;
        }
        p4_token directive = p4_lex_in_line(lexer);
        directive_kind kind = kind_of(&directive);
        if (kind <= IFNDEF)
            depth++;
        else if (kind <= ENDIF && depth == 0)
            return directive;
        else if (kind == ENDIF)
            depth--;
        else if (!conditional->is_include_guard)
            note_skipped_directive(preprocessor, kind);
    }
}

/* What looked like an include guard has another branch, and so is none. Guards do not nest in one
 * file, so no token is marked more often than includes nest. */
static void distrust_guard(p4_preprocessor *preprocessor, p4_conditional *conditional)
{
    p4_tokens *tokens = &preprocessor->program->tokens;
    for (uint32_t i = conditional->first_token; i < tokens->count; i++) {
        p4_token *token = &tokens->items[i];
        token->flags |= P4_CONDITIONAL | (token->flags & P4_FROM_MACRO ? P4_CONFIGURABLE : 0);
    }
    conditional->is_include_guard = false;
    preprocessor->real_conditionals++;
    preprocessor->program->has_conditionals = true;
}

/* Handles an #elif, #else or #endif. Returns whether the text after it counts. */
static bool change_branch(p4_preprocessor *preprocessor, const p4_token *directive)
{
    if (!p4_has_open_conditional(preprocessor))
        ph_fail(preprocessor->context, directive->position, "this #%s has no #if",
                directive->symbol->text);
    p4_conditional *conditional = &PH_LAST(preprocessor->conditionals);
    directive_kind kind = kind_of(directive);
    if (kind == ENDIF) {
        preprocessor->real_conditionals -= !conditional->is_include_guard;
        preprocessor->conditionals.count--;
        return true;
    }
    if (conditional->has_else)
        ph_fail(preprocessor->context, directive->position, "#%s comes after #else",
                directive->symbol->text);
    if (conditional->is_include_guard)
        distrust_guard(preprocessor, conditional);
    conditional->has_else = kind == ELSE;
    if (conditional->has_taken_branch)
        return false;
    if (kind == ELIFDEF || kind == ELIFNDEF)
        conditional->has_taken_branch =
            (read_macro_name(preprocessor, directive)->macro != NULL) == (kind == ELIFDEF);
    else
        conditional->has_taken_branch = kind == ELSE || p4_read_condition(preprocessor, directive);
    return conditional->has_taken_branch;
}

static void skip_branches(p4_preprocessor *preprocessor)
{
    p4_token directive;
    do
        directive = skip_branch(preprocessor);
    while (!change_branch(preprocessor, &directive));
}

static void open_conditional(p4_preprocessor *preprocessor, const p4_token *directive)
{
    directive_kind kind = kind_of(directive);
    p4_conditional conditional = {.position = directive->position,
                                  .first_token = preprocessor->program->tokens.count};
    if (kind == IF) {
        conditional.has_taken_branch = p4_read_condition(preprocessor, directive);
    } else {
        const p4_symbol *name = read_macro_name(preprocessor, directive);
        conditional.has_taken_branch = (name->macro != NULL) == (kind == IFDEF);
        conditional.is_include_guard = kind == IFNDEF && !name->is_configurable &&
                                       !p4_has_open_conditional(preprocessor) &&
                                       defines_guard_next(*p4_current_lexer(preprocessor), name);
    }
    preprocessor->real_conditionals += !conditional.is_include_guard;
    preprocessor->program->has_conditionals |= !conditional.is_include_guard;
    PH_PUSH(preprocessor->context, preprocessor->conditionals, conditional);
    if (!conditional.has_taken_branch)
        skip_branches(preprocessor);
}

static void report_line(p4_preprocessor *preprocessor, const p4_token *directive)
{
    p4_lexer *lexer = p4_current_lexer(preprocessor);
    const char *start = lexer->text + (directive->start - lexer->base);
    char text[200];
    ph_printable(text, sizeof text, start, strcspn(start, "\r\n"));
    skip_line(lexer);
    if (kind_of(directive) == ERROR)
        p4_error_at(preprocessor->program, directive->position, "#%s", text);
    else
        ph_warn(preprocessor->context, directive->position, "#%s", text);
}

static void obey(p4_preprocessor *preprocessor, const p4_token *directive)
{
    p4_lexer *lexer = p4_current_lexer(preprocessor);
    p4_symbol *changed = NULL;
    switch (kind_of(directive)) {
    case IF:
    case IFDEF:
    case IFNDEF: open_conditional(preprocessor, directive); break;
    case ELIF:
    case ELIFDEF:
    case ELIFNDEF:
    case ELSE:
    case ENDIF:
        if (!change_branch(preprocessor, directive))
            skip_branches(preprocessor);
        break;
    case DEFINE: changed = p4_define(preprocessor, lexer); break;
    case UNDEF:
        changed = read_macro_name(preprocessor, directive);
        changed->macro = NULL;
        break;
    case INCLUDE: p4_include(preprocessor, directive); break;
    case ERROR:
    case WARNING: report_line(preprocessor, directive); break;
    case PRAGMA:
        if (p4_symbol_is(p4_lex_in_line(lexer).symbol, "once"))
            p4_include_only_once(preprocessor);
        break;
    case LINE: p4_read_line_mark(preprocessor, directive); break;
    case OTHER: break;
    }
    if (changed && preprocessor->real_conditionals)
        changed->is_configurable = true;
}

static void read_directive(p4_preprocessor *preprocessor)
{
    /* An #include moves the lexer, and makes another the current one. */
    uint32_t level = preprocessor->open_files.count - 1;
    p4_current_lexer(preprocessor)->strings_end_with_line = true;
    p4_token directive = p4_lex_in_line(p4_current_lexer(preprocessor));
    obey(preprocessor, &directive);
    p4_lexer *lexer = &preprocessor->open_files.items[level].lexer;
    skip_line(lexer);
    lexer->strings_end_with_line = false;
    preprocessor->segment++;
}

static p4_token lex_past_directives(p4_preprocessor *preprocessor)
{
    p4_token token;
    while (token = p4_lex(p4_current_lexer(preprocessor)), starts_directive(&token))
        read_directive(preprocessor);
    token.segment = preprocessor->segment;
    if (preprocessor->open_files.count > 1)
        token.flags |= P4_FROM_INCLUDE;
    if (preprocessor->real_conditionals)
        token.flags |= P4_CONDITIONAL;
    return token;
}

p4_token p4_next_file_token(p4_preprocessor *preprocessor)
{
    p4_token token =
        preprocessor->has_lookahead ? preprocessor->lookahead : lex_past_directives(preprocessor);
    preprocessor->has_lookahead = false;
    preprocessor->last_end = token.end;
    return token;
}
