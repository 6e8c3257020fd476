/* Indentation, line ends and comments. */
#include "targets/p4/write/printer.h"

#include "base/bytes.h"
#include "targets/p4/preprocess/lexer.h"

/* No line is indented further, so that looking for a line's start takes bounded time. */
enum { LONGEST_SEARCH = 1000 };

void p4_put(p4_printer *printer, const char *text, size_t length)
{
    ph_append_bytes(printer->program->context, &printer->output.text, text, length);
}

void p4_put_text(p4_printer *printer, const char *text)
{
    p4_put(printer, text, strlen(text));
}

static p4_piece indentation_before(const char *text, uint32_t offset)
{
    uint32_t start = offset;
    while (start && text[start - 1] != '\n' && text[start - 1] != '\r')
        if (offset - --start == LONGEST_SEARCH)
            return (p4_piece){"", 0};
    uint32_t end = start;
    while (end < offset && (text[end] == ' ' || text[end] == '\t'))
        end++;
    return (p4_piece){text + start, end - start};
}

p4_piece p4_input_indentation(const p4_printer *printer, uint32_t offset)
{
    return indentation_before(printer->input, offset);
}

p4_piece p4_output_indentation(p4_printer *printer)
{
    p4_piece piece = indentation_before(printer->output.text.items, printer->output.text.count);
    piece.text = PH_COPY_ARRAY(&printer->program->arena, char, piece.text, piece.length);
    return piece;
}

p4_piece p4_indented(p4_printer *printer, p4_piece indentation)
{
    const char *step = indentation.length && indentation.text[0] == '\t' ? "\t" : "    ";
    uint32_t length = indentation.length + (uint32_t)strlen(step);
    char *text = PH_RAW_ARRAY(&printer->program->arena, char, length);
    memcpy(text, indentation.text, indentation.length);
    memset(text + indentation.length, step[0], length - indentation.length);
    return (p4_piece){text, length};
}

void p4_new_line(p4_printer *printer, p4_piece indentation)
{
    p4_put_text(printer, printer->line_end);
    p4_put(printer, indentation.text, indentation.length);
}

/* Takes the end of the output away. The caller releases it. */
static ph_text cut_from(p4_printer *printer, uint32_t start)
{
    ph_text *out = &printer->output.text, tail = {0};
    PH_RESERVE(printer->program->context, tail, out->count - start + 1);
    memcpy(tail.items, out->items + start, out->count - start + 1);
    tail.count = out->count - start;
    out->count = start;
    return tail;
}

void p4_reindent(p4_printer *printer, uint32_t start, p4_piece from, p4_piece to)
{
    if (printer->keeps_indentation ||
        (from.length == to.length && memcmp(from.text, to.text, to.length) == 0))
        return;
    ph_text tail = cut_from(printer, start);
    const char *next = tail.items;
    for (const char *line_end; (line_end = strchr(next, '\n'));) {
        p4_put(printer, next, (size_t)(line_end + 1 - next));
        next = line_end + 1;
        if (strncmp(next, from.text, from.length) == 0 && *next != '\n' && *next != '\r') {
            p4_put(printer, to.text, to.length);
            next += from.length;
        }
    }
    p4_put_text(printer, next);
    PH_RELEASE(printer->program->context, tail);
}

void p4_move_last_to(p4_printer *printer, uint32_t start, uint32_t last_start)
{
    if (last_start == printer->output.text.count)
        return;
    ph_text tail = cut_from(printer, start);
    p4_put_text(printer, tail.items + (last_start - start));
    p4_put(printer, tail.items, last_start - start);
    PH_RELEASE(printer->program->context, tail);
}

static void put_comment(p4_printer *printer, p4_piece comment, p4_comment_style style,
                        p4_piece indentation)
{
    const ph_text *out = &printer->output.text;
    if (style != P4_COMMENTS_BEFORE && !strchr(" \t\n", PH_LAST(*out)))
        p4_put_text(printer, " ");
    p4_put(printer, comment.text, comment.length);
    if (style == P4_COMMENTS_BEFORE || (style == P4_COMMENTS_INLINE && comment.text[1] == '/'))
        p4_new_line(printer, indentation);
}

void p4_rescue_comments(p4_printer *printer, uint32_t first, uint32_t last, p4_comment_style style,
                        p4_piece indentation)
{
    for (uint32_t i = first; printer->rescued_until && i <= last; i++) {
        const p4_token *token = &printer->tokens[i];
        if (printer->copied_in_run[i] || token[-1].segment != token->segment)
            continue;
        uint32_t at =
            token[-1].end > printer->rescued_until[i] ? token[-1].end : printer->rescued_until[i];
        while (at < token->start && !(style == P4_COMMENT_TRAILING && printer->input[at] == '\n')) {
            uint32_t length = (uint32_t)p4_comment_length(printer->input + at, printer->input_end);
            if (length)
                put_comment(printer, (p4_piece){printer->input + at, length}, style, indentation);
            at += length ? length : 1;
        }
        printer->rescued_until[i] = at;
    }
}
