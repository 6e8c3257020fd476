/* Expanding macros, by C's rules. */
#include "targets/p4/preprocess/preprocessor.h"

#include "base/text.h"

#include <assert.h>

typedef struct {
    p4_tokens written, expanded;
    bool is_expanded;
} argument;

typedef struct {
    p4_preprocessor *preprocessor;
    const p4_token *name;
    p4_macro *macro;
    PH_VECTOR(argument) arguments;
    p4_tokens result;
} call;

static void count_work(const call *current, size_t amount)
{
    p4_preprocessor *preprocessor = current->preprocessor;
    preprocessor->expansion_work += amount;
    if (preprocessor->expansion_work > P4_MOST_EXPANSION)
        ph_fail(preprocessor->context, current->name->position,
                "macros expand to more than %d tokens", P4_MOST_EXPANSION);
}

static void pop_expansion(p4_preprocessor *preprocessor)
{
    p4_expansion *expansion = &PH_POP(preprocessor->expansions);
    if (expansion->macro) {
        expansion->macro->is_expanding = false;
        PH_RELEASE(preprocessor->context, expansion->tokens);
    }
}

/* Leaves the macros that have been read to their end. Returns null if the file comes next. */
static p4_expansion *current_expansion(p4_preprocessor *preprocessor)
{
    while (preprocessor->expansions.count) {
        p4_expansion *expansion = &PH_LAST(preprocessor->expansions);
        if (expansion->next < expansion->tokens.count || !expansion->macro)
            return expansion;
        pop_expansion(preprocessor);
    }
    return NULL;
}

static p4_token next_token(p4_preprocessor *preprocessor)
{
    p4_expansion *expansion = current_expansion(preprocessor);
    if (!expansion)
        return p4_next_file_token(preprocessor);
    if (expansion->next == expansion->tokens.count)
        return (p4_token){.symbol = preprocessor->program->fixed_symbols[P4_END]};
    p4_token token = expansion->tokens.items[expansion->next++];
    if (token.symbol->macro && token.symbol->macro->is_expanding)
        token.flags |= P4_NEVER_EXPANDED;
    return token;
}

static bool take_left_paren(p4_preprocessor *preprocessor)
{
    p4_expansion *expansion = current_expansion(preprocessor);
    if (expansion) {
        bool is_there = expansion->next < expansion->tokens.count &&
                        expansion->tokens.items[expansion->next].kind == P4_LEFT_PAREN;
        expansion->next += is_there;
        return is_there;
    }
    ph_position last_end = preprocessor->last_end;
    uint32_t segment = preprocessor->segment;
    p4_token token = p4_next_file_token(preprocessor);
    /* As in GCC, a call does not start on the other side of a directive. */
    if (token.kind == P4_LEFT_PAREN && token.segment == segment)
        return true;
    preprocessor->lookahead = token;
    preprocessor->has_lookahead = true;
    preprocessor->last_end = last_end;
    return false;
}

static void read_arguments(call *current)
{
    ph_context *context = current->preprocessor->context;
    const p4_macro *macro = current->macro;
    uint32_t open_files = current->preprocessor->open_files.count;
    PH_PUSH(context, current->arguments, (argument){0});
    for (uint32_t depth = 0;;) {
        p4_token token = next_token(current->preprocessor);
        if (token.kind == P4_END || current->preprocessor->open_files.count != open_files)
            ph_fail(context, current->name->position, "the arguments of macro '%s' have no end",
                    current->name->symbol->text);
        if (token.kind == P4_RIGHT_PAREN && depth-- == 0)
            break;
        depth += token.kind == P4_LEFT_PAREN;
        count_work(current, 1);
        bool takes_the_rest =
            macro->is_variadic && current->arguments.count == macro->parameter_count;
        if (token.kind == P4_COMMA && depth == 0 && !takes_the_rest)
            PH_PUSH(context, current->arguments, (argument){0});
        else
            PH_PUSH(context, PH_LAST(current->arguments).written, token);
    }
    uint32_t given = current->arguments.count;
    if (given == 1 && !macro->parameter_count && !PH_LAST(current->arguments).written.count)
        return;
    if (macro->is_variadic && given == macro->parameter_count - 1)
        PH_PUSH(context, current->arguments, (argument){0});
    else if (given != macro->parameter_count)
        ph_fail(context, current->name->position, "macro '%s' takes %u argument%s, not %u",
                current->name->symbol->text, macro->parameter_count,
                macro->parameter_count == 1 ? "" : "s", given);
}

static void give(call *current, const p4_token *tokens, uint32_t count, uint8_t first_flags)
{
    count_work(current, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        p4_token token = tokens[i];
        if (i == 0)
            token.flags = (token.flags & P4_NEVER_EXPANDED) | (first_flags & P4_AFTER_SPACE);
        PH_PUSH(current->preprocessor->context, current->result, token);
    }
}

static p4_token quote(call *current, const p4_tokens *tokens)
{
    ph_context *context = current->preprocessor->context;
    ph_text text = {0};
    PH_PUSH(context, text, '"');
    for (uint32_t i = 0; i < tokens->count; i++) {
        const p4_symbol *symbol = tokens->items[i].symbol;
        count_work(current, symbol->length);
        if (i && tokens->items[i].flags & P4_AFTER_SPACE)
            PH_PUSH(context, text, ' ');
        for (uint32_t n = 0; n < symbol->length; n++) {
            if (symbol->text[n] == '"' || symbol->text[n] == '\\')
                PH_PUSH(context, text, '\\');
            PH_PUSH(context, text, symbol->text[n]);
        }
    }
    PH_PUSH(context, text, '"');
    p4_token token = {.kind = P4_QUOTED, .position = current->name->position};
    token.symbol = p4_intern(current->preprocessor->program, P4_QUOTED, text.items, text.count);
    PH_RELEASE(context, text);
    return token;
}

/* Joins a token of the result to the one before it. Two that make no single token stay two, as
 * they do for p4c, which preprocesses as if for an assembler. */
static void paste_at(call *current, uint32_t index)
{
    p4_program *program = current->preprocessor->program;
    p4_token *left = &current->result.items[index - 1], *right = left + 1;
    right->flags &= (uint8_t)~P4_AFTER_SPACE;
    if (left->kind == P4_DIVIDE && right->kind != P4_ASSIGN)
        return;
    count_work(current, (size_t)left->symbol->length + right->symbol->length);
    ph_text text = {0};
    ph_append(program->context, &text, "%s%s", left->symbol->text, right->symbol->text);
    p4_lexer lexer = p4_lexer_for(program, &(ph_source){.bytes = {text.items, text.count}});
    lexer.strings_end_with_line = true;
    p4_token joined = p4_lex(&lexer);
    if (lexer.next == lexer.end && joined.kind != P4_END) {
        left->kind = joined.kind;
        left->symbol = joined.symbol;
        left->flags &= (uint8_t)~P4_NEVER_EXPANDED;
        memmove(right, right + 1, (--current->result.count - index) * sizeof *right);
    }
    PH_RELEASE(program->context, text);
}

/* For the parameter that the body names at `at`. */
static argument *argument_at(const call *current, uint32_t at)
{
    assert(current->arguments.items);
    return &current->arguments.items[current->macro->parameter_at[at] - 1];
}

static void give_argument(call *current, uint32_t at)
{
    const p4_macro *macro = current->macro;
    argument *given = argument_at(current, at);
    bool is_pasted = (at > 0 && macro->body[at - 1].kind == P4_PASTE) ||
                     (at + 1 < macro->length && macro->body[at + 1].kind == P4_PASTE);
    if (!is_pasted && !given->is_expanded) {
        given->expanded =
            p4_expand_tokens(current->preprocessor, given->written.items, given->written.count);
        given->is_expanded = true;
    }
    const p4_tokens *tokens = is_pasted ? &given->written : &given->expanded;
    give(current, tokens->items, tokens->count, macro->body[at].flags);
}

/* Gives what the body has at `at`, and returns the place after that. */
static uint32_t give_operand(call *current, uint32_t at)
{
    const p4_macro *macro = current->macro;
    p4_token token = macro->body[at];
    if (macro->parameter_at[at]) {
        give_argument(current, at);
    } else if (token.kind == P4_HASH && at + 1 < macro->length && macro->parameter_at[at + 1]) {
        const argument *given = argument_at(current, ++at);
        p4_token quoted = quote(current, &given->written);
        give(current, &quoted, 1, token.flags);
    } else {
        token.position = current->name->position;
        give(current, &token, 1, token.flags);
    }
    return at + 1;
}

static void substitute(call *current)
{
    const p4_macro *macro = current->macro;
    if (macro->kind != P4_GIVES_BODY) {
        p4_token place = p4_expand_place(current->preprocessor, current->name);
        give(current, &place, 1, 0);
    }
    for (uint32_t at = 0; at < macro->length;) {
        uint32_t start = current->result.count;
        at = give_operand(current, at);
        while (at + 1 < macro->length && macro->body[at].kind == P4_PASTE) {
            uint32_t joint = current->result.count;
            /* GCC's `, ## __VA_ARGS__` drops the comma if nothing follows it. */
            bool is_optional_comma = macro->is_variadic && macro->body[at - 1].kind == P4_COMMA &&
                                     macro->parameter_at[at + 1] == macro->parameter_count;
            at = give_operand(current, at + 1);
            if (joint > start && joint < current->result.count)
                paste_at(current, joint);
            else if (is_optional_comma && joint > start)
                current->result.count--;
        }
    }
}

/* Makes the macro's expansion the next thing to be read, if this is a call of one. */
static bool enter_macro(p4_preprocessor *preprocessor, const p4_token *name)
{
    preprocessor->saw_configurable |= name->symbol->is_configurable;
    call current = {.preprocessor = preprocessor, .name = name, .macro = name->symbol->macro};
    if (!current.macro || name->flags & P4_NEVER_EXPANDED)
        return false;
    if (current.macro->takes_arguments) {
        if (!take_left_paren(preprocessor))
            return false;
        read_arguments(&current);
    }
    count_work(&current, 1);
    substitute(&current);
    if (current.result.count) {
        current.result.items[0].flags &= (uint8_t)~P4_AFTER_SPACE;
        current.result.items[0].flags |= name->flags & P4_AFTER_SPACE;
    }
    for (uint32_t i = 0; i < current.arguments.count; i++) {
        PH_RELEASE(preprocessor->context, current.arguments.items[i].written);
        PH_RELEASE(preprocessor->context, current.arguments.items[i].expanded);
    }
    PH_RELEASE(preprocessor->context, current.arguments);
    current.macro->is_expanding = true;
    PH_PUSH(preprocessor->context, preprocessor->expansions,
            (p4_expansion){.tokens = current.result, .macro = current.macro});
    return true;
}

/* Reads until the file or the end of an argument comes next. */
static void drain(p4_preprocessor *preprocessor, p4_tokens *output)
{
    while (current_expansion(preprocessor)) {
        p4_token token = next_token(preprocessor);
        if (token.kind == P4_END)
            return;
        if (!enter_macro(preprocessor, &token))
            PH_PUSH(preprocessor->context, *output, token);
    }
}

bool p4_expand_call(p4_preprocessor *preprocessor, const p4_token *name, p4_tokens *output)
{
    if (!enter_macro(preprocessor, name))
        return false;
    drain(preprocessor, output);
    return true;
}

p4_tokens p4_expand_tokens(p4_preprocessor *preprocessor, const p4_token *tokens, uint32_t count)
{
    p4_tokens output = {0};
    if (!count)
        return output;
    if (++preprocessor->macro_nesting > P4_MOST_MACRO_NESTING)
        ph_fail(preprocessor->context, tokens[0].position,
                "calls of macros are nested more than %d deep", P4_MOST_MACRO_NESTING);
    PH_PUSH(preprocessor->context, preprocessor->expansions,
            (p4_expansion){.tokens = {.items = (p4_token *)tokens, .count = count}});
    drain(preprocessor, &output);
    pop_expansion(preprocessor);
    preprocessor->macro_nesting--;
    return output;
}
