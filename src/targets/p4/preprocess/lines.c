/* #line, __LINE__ and __FILE__. */
#include "targets/p4/preprocess/preprocessor.h"

#include "base/text.h"

#include <stdlib.h>

static void define_as(p4_program *program, const char *name, p4_macro_kind kind)
{
    p4_macro *macro = PH_NEW(&program->arena, p4_macro);
    macro->kind = kind;
    p4_identifier(program, name)->macro = macro;
}

void p4_define_place_macros(p4_program *program)
{
    define_as(program, "__LINE__", P4_GIVES_LINE);
    define_as(program, "__FILE__", P4_GIVES_FILE);
}

static p4_symbol *quoted_path(p4_program *program, const char *path)
{
    ph_text text = {0};
    PH_PUSH(program->context, text, '"');
    for (const char *next = path; *next; next++) {
        if (*next == '"' || *next == '\\')
            PH_PUSH(program->context, text, '\\');
        PH_PUSH(program->context, text, *next);
    }
    PH_PUSH(program->context, text, '"');
    p4_symbol *symbol = p4_intern(program, P4_QUOTED, text.items, text.count);
    PH_RELEASE(program->context, text);
    return symbol;
}

static p4_symbol *line_number(p4_preprocessor *preprocessor, ph_position position)
{
    p4_program *program = preprocessor->program;
    if (preprocessor->open_files.count == 1 && position > program->counted_until)
        program->counted_until = position;
    ph_text text = {0};
    ph_append(program->context, &text, "%u",
              p4_line_at(program, position) + PH_LAST(preprocessor->open_files).mark.shift);
    p4_symbol *symbol = p4_intern(program, P4_NUMBER, text.items, text.count);
    PH_RELEASE(program->context, text);
    return symbol;
}

p4_token p4_expand_place(p4_preprocessor *preprocessor, const p4_token *name)
{
    const p4_open_file *open = &PH_LAST(preprocessor->open_files);
    p4_symbol *symbol = open->mark.file_name;
    if (name->symbol->macro->kind == P4_GIVES_LINE)
        symbol = line_number(preprocessor, name->position);
    else if (!symbol)
        symbol = quoted_path(preprocessor->program, open->file->path);
    return (p4_token){.kind = symbol->kind, .position = name->position, .symbol = symbol};
}

/* `name` may be null. Returns false, and does nothing, if either is not what it should be. */
static bool add_mark(p4_preprocessor *preprocessor, p4_line_mark *mark, const p4_token *number,
                     const p4_token *name, ph_position end)
{
    char *rest;
    unsigned long long line = strtoull(number->symbol->text, &rest, 10);
    if (number->kind != P4_NUMBER || *rest || line > INT32_MAX || (name && name->kind != P4_QUOTED))
        return false;
    mark->position = end;
    mark->shift = (uint32_t)line - (p4_line_at(preprocessor->program, end) + 1);
    if (name)
        mark->file_name = name->symbol;
    PH_PUSH(preprocessor->context, preprocessor->program->line_marks, *mark);
    return true;
}

void p4_read_line_mark(p4_preprocessor *preprocessor, const p4_token *directive)
{
    p4_tokens written = p4_read_line(preprocessor, p4_current_lexer(preprocessor));
    ph_position end = written.count ? PH_LAST(written).end : directive->end;
    p4_line_mark *mark = &PH_LAST(preprocessor->open_files).mark;
    if (directive->kind == P4_NUMBER) {
        /* p4c's preprocessor passes over a marker, so it moves messages but not __LINE__. What only
         * looks like one does nothing. */
        p4_line_mark marker = *mark;
        add_mark(preprocessor, &marker, directive, written.count ? written.items : NULL, end);
    } else {
        p4_tokens line = p4_expand_tokens(preprocessor, written.items, written.count);
        if (!line.count ||
            !add_mark(preprocessor, mark, line.items, line.count > 1 ? line.items + 1 : NULL, end))
            p4_error_at(preprocessor->program, directive->position,
                        "#line needs a number, and may have a file's name in quotes");
        PH_RELEASE(preprocessor->context, line);
    }
    PH_RELEASE(preprocessor->context, written);
}
