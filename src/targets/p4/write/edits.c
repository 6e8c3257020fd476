/* Copies the input, with each replacement in the place of what it replaced. */
#include "targets/p4/write/printer.h"

#include "base/bytes.h"

/* How far a copy of the input has come: to an offset, and to the token that is next. */
typedef struct {
    uint32_t offset, token;
} cursor;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool is_space(char c)
{
    return is_blank(c) || c == '\n' || c == '\r';
}

static void separate_at(p4_printer *printer, uint32_t joint)
{
    const ph_text *out = &printer->output.text;
    if (p4_needs_space(printer, joint, out->items + joint)) {
        uint32_t end = out->count;
        p4_put_text(printer, " ");
        p4_move_last_to(printer, joint, end);
    }
}

/* An operand may be written twice, and its comments go with the first copy. */
static void leave_out_comments(p4_printer *printer, cursor *at)
{
    const p4_token *token = &printer->tokens[at->token];
    uint32_t gap = token[-1].end > at->offset ? token[-1].end : at->offset;
    if (gap >= token->start || !memchr(printer->input + gap, '/', token->start - gap))
        return;
    p4_put(printer, printer->input + at->offset, gap - at->offset);
    p4_put_text(printer, " ");
    at->offset = token->start;
}

/* Copies up to an offset, which is at or after the end of the space before `token`. */
static void copy_to(p4_printer *printer, cursor *at, uint32_t offset, uint32_t token)
{
    for (; at->token <= token; at->token++) {
        if (printer->copied_in_run[at->token] == printer->run)
            leave_out_comments(printer, at);
        printer->copied_in_run[at->token] = printer->run;
    }
    if (offset > at->offset)
        p4_put(printer, printer->input + at->offset, offset - at->offset);
    at->offset = offset;
}

static void trim_output(p4_printer *printer, uint32_t start, bool (*is_trimmed)(char))
{
    ph_text *out = &printer->output.text;
    while (out->count > start && is_trimmed(out->items[out->count - 1]))
        out->items[--out->count] = '\0';
}

/* The length of the blanks and the line end at an offset, or 0 if the line has more. */
static uint32_t rest_of_blank_line(const p4_printer *printer, uint32_t offset)
{
    const char *start = printer->input + offset, *next = start + strspn(start, " \t");
    next += *next == '\r';
    return *next == '\n' ? (uint32_t)(next + 1 - start) : 0;
}

/* Leaves no empty line where an edit has taken all of the text. */
static void close_up(p4_printer *printer, cursor *at)
{
    const ph_text *out = &printer->output.text;
    uint32_t rest = rest_of_blank_line(printer, at->offset);
    if (!rest) {
        if (out->count && is_space(out->items[out->count - 1]))
            at->offset += (uint32_t)strspn(printer->input + at->offset, " \t");
        return;
    }
    trim_output(printer, printer->replacement_start, is_blank);
    if (out->count && out->items[out->count - 1] == '\n')
        at->offset += rest;
}

static void splice(p4_printer *printer, cursor *at, const p4_node *node, p4_binding context);

/* What is between a block's braces, at the depth of the line that is being written. */
static void print_unbraced(p4_printer *printer, const p4_node *block, bool ends_line)
{
    ph_text *out = &printer->output.text;
    p4_piece outer = p4_output_indentation(printer);
    uint32_t start = out->count;
    cursor at = {printer->tokens[block->at].end, block->at + 1};
    splice(printer, &at, block, P4_BINDS_NOTHING);
    copy_to(printer, &at, printer->tokens[block->last].start, block->last);

    /* The last line end stays if a comment may run to it, and more follows the block. */
    trim_output(printer, start, ends_line ? is_space : is_blank);
    /* A backslash keeps its line end, or the comment that it ends would take in the next line. */
    if (out->count > start && PH_LAST(*out) == '\\')
        p4_put_text(printer, printer->line_end);
    uint32_t first = start;
    while (first < out->count && is_space(out->items[first]))
        first++;
    memmove(out->items + start, out->items + first, out->count - first + 1);
    out->count -= first - start;
    uint32_t first_statement = printer->tokens[block->at + 1].start;
    p4_reindent(printer, start, p4_input_indentation(printer, first_statement), outer);
    if (out->count > start && out->items[out->count - 1] == '\n')
        p4_put(printer, outer.text, outer.length);
}

static void print_replacement(p4_printer *printer, const p4_node *parent, const p4_node *old,
                              const p4_node *replacement, p4_binding context)
{
    if (!replacement || (replacement->kind == P4_NODE_EMPTY && replacement->flags & P4_IS_NEW &&
                         p4_has_items(parent)))
        return;
    if (replacement->kind == P4_NODE_UNBRACED)
        print_unbraced(printer, replacement->operand,
                       rest_of_blank_line(printer, printer->tokens[old->last].end));
    else if (p4_is_expression(old))
        p4_print(printer, replacement, context);
    else
        p4_print_moved(printer, replacement);
    if (old->kind == P4_NODE_SELECT && replacement->kind == P4_NODE_STATE_NAME)
        p4_put_text(printer, ";");
}

/* Returns whether it has ended the line, which the input may be about to do too. */
static bool rescue_comments(p4_printer *printer, const p4_node *old, uint32_t first, uint32_t start,
                            bool is_inline)
{
    ph_text *out = &printer->output.text;
    uint32_t end = out->count;
    p4_piece indentation = p4_input_indentation(printer, printer->tokens[first].start);
    p4_rescue_comments(printer, first + 1, old->last,
                       is_inline ? P4_COMMENTS_INLINE : P4_COMMENTS_BEFORE, indentation);
    if (!is_inline)
        p4_move_last_to(printer, start, end);
    return is_inline && out->count > end && is_space(PH_LAST(*out));
}

static void replace(p4_printer *printer, cursor *at, const p4_node *parent, uint32_t n,
                    p4_binding context)
{
    const p4_node *old = parent->written[n], *replacement = p4_child(parent, n);
    /* Only an `else` is taken away, from the end of the statement before it. */
    uint32_t first = replacement ? old->first : old->first - 2;
    uint32_t edit_start = replacement ? printer->tokens[first].start : printer->tokens[first].end;
    copy_to(printer, at, edit_start, first);
    ph_text *out = &printer->output.text;
    uint32_t start = out->count, outer_start = printer->replacement_start;
    printer->depth++;
    printer->replacement_start = start;
    print_replacement(printer, parent, old, replacement, context);
    printer->replacement_start = outer_start;
    printer->depth--;
    bool is_deletion = replacement && out->count == start;
    separate_at(printer, start);
    bool is_inline = !replacement || p4_is_expression(old) || old->kind == P4_NODE_SELECT;
    bool has_ended_line = rescue_comments(printer, old, first, start, is_inline);
    *at = (cursor){printer->tokens[old->last].end, old->last + 1};
    if (is_deletion || has_ended_line)
        close_up(printer, at);
    if (p4_needs_space(printer, out->count, printer->input + at->offset))
        p4_put_text(printer, " ");
    if (!printer->depth)
        PH_PUSH(printer->program->context, printer->output.edits,
                (p4_edit){edit_start, at->offset, out->count});
}

/* Copies up to the end of the node's last edit. */
static void splice(p4_printer *printer, cursor *at, const p4_node *node, p4_binding context)
{
    for (uint32_t i = 0; node->flags & P4_HAS_EDITS && i < p4_child_count(node); i++) {
        const p4_node *child = p4_child(node, i);
        if (node->written && node->written[i] != child)
            replace(printer, at, node, i, p4_context_of_part(node, i, context));
        else if (child)
            splice(printer, at, child, p4_context_of_part(node, i, context));
    }
}

void p4_print_written(p4_printer *printer, const p4_node *node)
{
    cursor at = {printer->tokens[node->first].start, node->first + 1};
    splice(printer, &at, node, P4_BINDS_NOTHING);
    copy_to(printer, &at, printer->tokens[node->last].end, node->last);
}

void p4_print_moved(p4_printer *printer, const p4_node *node)
{
    if (node->flags & P4_IS_NEW) {
        p4_print(printer, node, P4_BINDS_NOTHING);
        return;
    }
    p4_piece depth = p4_output_indentation(printer);
    uint32_t start = printer->output.text.count;
    p4_print_written(printer, node);
    p4_reindent(printer, start, p4_input_indentation(printer, printer->tokens[node->first].start),
                depth);
}

static void print_program(p4_printer *printer)
{
    printer->run++;
    printer->output.text.count = printer->output.edits.count = 0;
    p4_put_text(printer, "");
    cursor at = {0};
    splice(printer, &at, printer->program->root, P4_BINDS_NOTHING);
    copy_to(printer, &at, (uint32_t)(printer->input_end - printer->input),
            printer->program->tokens.count - 1);
}

static bool has_string_across_lines(const p4_program *program, const char *input)
{
    for (uint32_t i = 0; i < program->tokens.count; i++) {
        const p4_token *token = &program->tokens.items[i];
        if (token->kind == P4_QUOTED && !(token->flags & P4_FROM_INCLUDE) &&
            memchr(input + token->start, '\n', token->end - token->start))
            return true;
    }
    return false;
}

p4_output p4_write(p4_program *program, ph_bytes input)
{
    p4_printer printer = {.program = program,
                          .tokens = program->tokens.items,
                          .input = input.data,
                          .input_end = (const char *)input.data + input.size,
                          .line_end = ph_line_end_of(input.data, input.size),
                          .keeps_indentation = has_string_across_lines(program, input.data),
                          .copied_in_run =
                              PH_NEW_ARRAY(&program->arena, uint8_t, program->tokens.count)};
    /* The first run finds which comments are in text that is kept. */
    print_program(&printer);
    if (printer.output.edits.count) {
        printer.rescued_until = PH_NEW_ARRAY(&program->arena, uint32_t, program->tokens.count);
        print_program(&printer);
    }
    return printer.output;
}
