/* Lines, statements, labels and comments. */
#include "base/bytes.h"
#include "base/encoding.h"
#include "targets/teal/read/reader.h"

/* Control characters could end the line in some other reader. */
static void append_comment(teal_reader *reader, ph_text *text, ph_bytes comment)
{
    uint32_t start = text->count;
    ph_append_bytes(reader->context, text, comment.data, comment.size);
    for (uint32_t i = start; i < text->count; i++) {
        if ((uint8_t)text->items[i] < ' ' && text->items[i] != '\t')
            text->items[i] = ' ';
    }
    while (text->count > start && teal_is_blank((uint8_t)PH_LAST(*text)))
        text->items[--text->count] = '\0';
}

static void add_comment_line(teal_reader *reader, ph_bytes comment)
{
    if (reader->has_comment_above)
        ph_append(reader->context, &reader->comment_above, "\n");
    append_comment(reader, &reader->comment_above, comment);
    reader->has_comment_above = true;
}

static const char *take_comment_lines(teal_reader *reader)
{
    if (!reader->has_comment_above)
        return NULL;
    ph_text *lines = &reader->comment_above;
    const char *copy = teal_copy_string(reader->arena, lines->items, lines->count);
    lines->count = 0;
    reader->has_comment_above = false;
    return copy;
}

/* Gives the pending lines to the first of the line's instructions, and `beside` to the last. */
static void attach_comments(teal_reader *reader, uint32_t first, ph_bytes beside)
{
    teal_code *code = &reader->program->code;
    teal_comment *comment = NULL;
    if (reader->has_comment_above) {
        code->items[first].comment = comment = PH_NEW(reader->arena, teal_comment);
        comment->above = take_comment_lines(reader);
    }
    if (!beside.data)
        return;
    if (!comment || first != code->count - 1)
        PH_LAST(*code).comment = comment = PH_NEW(reader->arena, teal_comment);
    add_comment_line(reader, beside);
    comment->beside = take_comment_lines(reader);
}

static void define_label(teal_reader *reader, const teal_token *token)
{
    ph_bytes name = teal_slice(token->text, 0, token->text.size - 1);
    if (teal_find_name(&reader->macro_names, name) != TEAL_NO_NAME)
        ph_fail(reader->context, token->position, "'%s' cannot name a label: it is a macro",
                teal_show(name).text);
    teal_label label = teal_label_named(reader, name, token->position);
    if (reader->label_states.items[label].is_defined)
        ph_fail(reader->context, token->position, "label '%s' is defined twice",
                teal_show(name).text);
    reader->label_states.items[label].is_defined = true;
    teal_instruction instruction = {.op = TEAL_LABEL, .origin = token->position, .label = label};
    PH_PUSH(reader->context, reader->program->code, instruction);
}

static void read_statement(teal_reader *reader, teal_operands tokens)
{
    if (tokens.next == tokens.end)
        return;
    reader->is_version_settled = true;
    ph_bytes first = tokens.next->text;
    if (teal_byte_at(first, first.size - 1) == ':')
        define_label(reader, tokens.next++);
    if (tokens.next == tokens.end)
        return;
    const teal_token *name = tokens.next++;
    teal_instruction instruction = teal_read_instruction(reader, name, tokens);
    PH_PUSH(reader->context, reader->program->code, instruction);
    reader->has_instructions = true;
}

static void read_statements(teal_reader *reader)
{
    teal_expand_macros(reader);
    if (reader->expanded.count == 0)
        return;
    const teal_token *start = reader->expanded.items, *end = start + reader->expanded.count;
    for (const teal_token *token = start; token < end; token++) {
        if (teal_token_is(token, ";")) {
            read_statement(reader, (teal_operands){start, token});
            start = token + 1;
        }
    }
    read_statement(reader, (teal_operands){start, end});
}

static void read_line(teal_reader *reader, ph_bytes line, ph_position position)
{
    teal_program *program = reader->program;
    ph_bytes comment = teal_split_line(reader, line, position);
    if (comment.data && teal_read_comment_directive(
                            reader, comment, position + (ph_position)(line.size - comment.size)))
        comment = (ph_bytes){0};

    uint32_t first = program->code.count;
    if (reader->written.count && teal_starts_with(reader->written.items[0].text, "#")) {
        if (!reader->is_version_settled && !program->opening_comment)
            program->opening_comment = take_comment_lines(reader);
        teal_read_directive(reader);
        return;
    }
    read_statements(reader);
    if (program->code.count > first)
        attach_comments(reader, first, comment);
    else if (comment.data)
        add_comment_line(reader, comment);
}

static void check_labels(const teal_reader *reader)
{
    for (teal_label label = 0; label < reader->label_states.count; label++) {
        const teal_label_state *state = &reader->label_states.items[label];
        if (!state->is_defined)
            ph_fail(reader->context, state->first_use, "branch to undefined label '%s'",
                    teal_show(teal_text_bytes(reader->program->labels.items[label])).text);
    }
}

static teal_mode infer_mode(const teal_code *code)
{
    teal_mode mode = TEAL_MODE_EITHER;
    for (uint32_t i = 0; i < code->count; i++) {
        const teal_instruction *instruction = &code->items[i];
        if (teal_has_trait(instruction->op, TEAL_TRAIT_SIG))
            return TEAL_MODE_SIGNATURE;
        if (teal_has_trait(instruction->op, TEAL_TRAIT_APP))
            return TEAL_MODE_APPLICATION;
        if (instruction->op == TEAL_GLOBAL &&
            (teal_fields[teal_field_of(instruction)].traits & TEAL_FIELD_IS_APP))
            mode = TEAL_MODE_APPLICATION;
    }
    return mode;
}

static void start_reading(teal_reader *reader)
{
    teal_index_names(reader);
    for (uint32_t i = 0; i < reader->templates->definitions.count; i++) {
        const char *definition = reader->templates->definitions.items[i];
        ph_bytes name = {definition, strcspn(definition, "=")};
        teal_set_name(reader->arena, &reader->definitions, name, i);
    }
}

teal_program *teal_read(ph_context *context, ph_bytes source, const teal_templates *templates)
{
    teal_program *program = teal_new_program(context, 1);
    teal_reader reader = {
        .context = context, .arena = program->arena, .program = program, .templates = templates};
    ph_require_line_feeds(context, source, 0);
    start_reading(&reader);

    const char *text = source.data;
    bool is_blank = true;
    for (size_t at = ph_byte_order_mark(source); at < source.size;) {
        const char *newline = memchr(text + at, '\n', source.size - at);
        size_t end = newline ? (size_t)(newline - text) : source.size;
        ph_bytes line = teal_slice(source, at, end > at && text[end - 1] == '\r' ? end - 1 : end);
        is_blank = is_blank && teal_trim(line).size == 0;
        read_line(&reader, line, (ph_position)at);
        at = end + 1;
    }
    if (is_blank)
        ph_fail(context, 0, "the program is empty");
    check_labels(&reader);
    program->closing_comment = take_comment_lines(&reader);
    program->mode = infer_mode(&program->code);
    return program;
}
