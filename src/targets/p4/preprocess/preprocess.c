#include "targets/p4/preprocess/preprocess.h"

#include "base/text.h"
#include "targets/p4/preprocess/preprocessor.h"

/* Each option becomes a small file, so that a message can point into it. */
static void apply_macro_option(p4_preprocessor *preprocessor, const p4_macro_option *option)
{
    p4_program *program = preprocessor->program;
    ph_text text = {0};
    size_t name_length = strcspn(option->text, "=");
    ph_append(program->context, &text, "%.*s %s", (int)name_length, option->text,
              option->text[name_length] ? option->text + name_length + 1 : "1");
    ph_source *file =
        ph_add_source(program->context, "<command line>", (ph_bytes){text.items, text.count});
    PH_PUSH(program->context, program->files, file);
    p4_lexer lexer = p4_lexer_for(program, file);
    lexer.flags = 0;
    p4_symbol *name = p4_define(preprocessor, &lexer);
    if (!name)
        return;
    name->is_configurable = true;
    if (option->undefines)
        name->macro = NULL;
}

/* Returns false if the token calls no macro. */
static bool emit_expansion(p4_preprocessor *preprocessor, const p4_token *name)
{
    p4_tokens *tokens = &preprocessor->program->tokens;
    uint32_t first = tokens->count, segment = name->segment;
    uint8_t flags = (name->flags & (P4_FROM_INCLUDE | P4_CONDITIONAL)) | P4_FROM_MACRO;
    preprocessor->saw_configurable = false;
    if (!p4_expand_call(preprocessor, name, tokens))
        return false;
    /* Directives may come between the arguments. */
    if (preprocessor->saw_configurable || segment != preprocessor->segment)
        flags |= P4_CONFIGURABLE;
    for (uint32_t i = first; i < tokens->count; i++) {
        p4_token *token = &tokens->items[i];
        token->flags = (token->flags & P4_AFTER_SPACE) | flags;
        token->start = name->start;
        token->end = preprocessor->last_end;
        token->segment = segment;
    }
    if (first < tokens->count) {
        tokens->items[first].flags |= name->flags & P4_STARTS_LINE;
    } else {
        preprocessor->segment++;
        preprocessor->pending_space = (name->flags & P4_STARTS_LINE) | P4_AFTER_SPACE;
    }
    return true;
}

static void close_file(p4_preprocessor *preprocessor)
{
    if (p4_has_open_conditional(preprocessor))
        ph_fail(preprocessor->context, PH_LAST(preprocessor->conditionals).position,
                "this #if has no #endif");
    preprocessor->real_conditionals -= PH_POP(preprocessor->open_files).is_configurable;
    preprocessor->segment++;
}

void p4_preprocess(p4_program *program, const p4_options *options)
{
    p4_preprocessor preprocessor = {
        .program = program, .context = program->context, .options = options};
    p4_define_place_macros(program);
    for (uint32_t i = 0; i < options->macros.count; i++)
        apply_macro_option(&preprocessor, &options->macros.items[i]);
    p4_open(&preprocessor, program->files.items[0], PH_NO_POSITION);

    while (preprocessor.open_files.count) {
        p4_token token = p4_next_file_token(&preprocessor);
        if (token.kind == P4_END) {
            close_file(&preprocessor);
            if (preprocessor.open_files.count)
                continue;
        }
        token.flags |= preprocessor.pending_space;
        preprocessor.pending_space = 0;
        if (token.symbol->macro && emit_expansion(&preprocessor, &token))
            continue;
        if (token.symbol->is_configurable)
            token.flags |= P4_CONFIGURABLE;
        PH_PUSH(program->context, program->tokens, token);
    }
    p4_stop_after_errors(program);
}
