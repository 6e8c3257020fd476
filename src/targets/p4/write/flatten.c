/* The program as the parser saw it, with the comments and layout of what no directive left out. */
#include "targets/p4/write/write.h"

#include "base/bytes.h"
#include "base/encoding.h"
#include "targets/p4/preprocess/lexer.h"

/* The blanks before a token that starts its line. */
static void put_indentation(const p4_program *program, ph_text *text, const p4_token *token)
{
    const char *end = p4_text_at(program, token->start), *start = end;
    const char *file = p4_file_at(program, token->start)->bytes.data;
    while (start > file && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
    ph_append_bytes(program->context, text, start, (size_t)(end - start));
}

static void put_gap(const p4_program *program, ph_text *text, const p4_token *before,
                    const p4_token *token, const char *line_end)
{
    ph_context *context = program->context;
    bool is_in_expansion = before->start == token->start;
    if (!is_in_expansion && before->segment == token->segment) {
        ph_append_bytes(context, text, p4_text_at(program, before->end),
                        token->start - before->end);
    } else if (token->flags & P4_STARTS_LINE || token->kind == P4_END) {
        ph_append_bytes(context, text, line_end, strlen(line_end));
        put_indentation(program, text, token);
    } else if (token->flags & P4_AFTER_SPACE || !is_in_expansion) {
        ph_append_bytes(context, text, " ", 1);
    }
}

ph_bytes p4_flatten(p4_program *program)
{
    ph_bytes input = program->files.items[0]->bytes;
    const char *line_end = ph_line_end_of(input.data, input.size);
    ph_text text = {0};
    p4_token before = {.start = PH_NO_POSITION};
    ph_append_bytes(program->context, &text, "", 0);
    for (uint32_t i = 0; i < program->tokens.count; i++) {
        p4_token *token = &program->tokens.items[i];
        uint32_t gap_start = text.count;
        if (i == 0 && token->segment)
            ph_append_bytes(program->context, &text, input.data, ph_byte_order_mark(input));
        else
            put_gap(program, &text, &before, token, line_end);
        bool is_shift = before.kind == P4_GREATER && !(token->flags & P4_AFTER_SPACE);
        if (i && text.count == gap_start && (before.flags | token->flags) & P4_FROM_MACRO &&
            !is_shift && p4_would_merge(text.items[text.count - 1], token->symbol->text[0]))
            ph_append_bytes(program->context, &text, " ", 1);
        before = *token;
        token->start = text.count;
        ph_append_bytes(program->context, &text, token->symbol->text, token->symbol->length);
        token->end = text.count;
        token->segment = 0;
        token->flags &= P4_STARTS_LINE | P4_AFTER_SPACE;
    }
    program->has_conditionals = program->has_unseen_text = false;
    program->counted_until = 0;
    return (ph_bytes){text.items, text.count};
}
