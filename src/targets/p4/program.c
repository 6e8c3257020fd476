#include "targets/p4/program.h"

#include "base/text.h"

#include <stdio.h>

const char *p4_spelling(p4_token_kind kind)
{
    static const char *const spellings[P4_TOKEN_KIND_COUNT] = {
#define P4_TOKEN(id, spelling) [P4_##id] = (spelling),
#include "targets/p4/tokens.def"
#undef P4_TOKEN
    };
    return spellings[kind] ? spellings[kind] : "";
}

p4_symbol *p4_intern(p4_program *program, p4_token_kind kind, const char *text, size_t length)
{
    uint64_t hash = length;
    size_t done = 0;
    for (uint64_t word; done + sizeof word <= length; done += sizeof word) {
        memcpy(&word, text + done, sizeof word);
        hash = ph_hash(hash, word);
    }
    uint64_t tail = 0;
    for (; done < length; done++)
        tail = tail << 8 | (unsigned char)text[done];
    hash = ph_hash(hash, tail);

    PH_EACH_MATCH (slot, &program->symbols, hash) {
        p4_symbol *symbol = slot->item;
        if (symbol->length == length && memcmp(symbol->text, text, length) == 0)
            return symbol;
    }
    p4_symbol *symbol = ph_arena_zeroed(&program->arena, 1, sizeof *symbol + length + 1);
    symbol->kind = (uint8_t)kind;
    symbol->length = (uint32_t)length;
    memcpy(symbol->text, text, length);
    ph_table_add(program->context, &program->symbols, hash, symbol);
    return symbol;
}

p4_symbol *p4_identifier(p4_program *program, const char *text)
{
    return p4_intern(program, P4_IDENTIFIER, text, strlen(text));
}

bool p4_claim_name(p4_program *program, const char *text)
{
    uint32_t count = program->symbols.count;
    p4_identifier(program, text);
    return program->symbols.count != count;
}

ph_source *p4_file_at(const p4_program *program, ph_position position)
{
    uint32_t low = 0, high = program->files.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (program->files.items[middle]->start <= position)
            low = middle;
        else
            high = middle;
    }
    return program->files.items[low];
}

const char *p4_text_at(const p4_program *program, ph_position position)
{
    const ph_source *file = p4_file_at(program, position);
    return (const char *)file->bytes.data + (position - file->start);
}

uint32_t p4_line_at(const p4_program *program, ph_position position)
{
    ph_source *file = p4_file_at(program, position);
    return ph_place_in(program->context, file, position - file->start).line;
}

/* The last in the same file before the position, or null. */
static const p4_line_mark *mark_before(const p4_program *program, ph_position position)
{
    ph_position start = p4_file_at(program, position)->start;
    const p4_line_mark *found = NULL;
    for (uint32_t i = 0; i < program->line_marks.count; i++) {
        const p4_line_mark *mark = &program->line_marks.items[i];
        if (mark->position >= (found ? found->position : start) && mark->position < position)
            found = mark;
    }
    return found;
}

void p4_error_list(p4_program *program, ph_position position, const char *format, va_list values)
{
    if (program->context->error_count == P4_MOST_ERRORS)
        ph_fail(program->context, position, "stopping after %d errors", P4_MOST_ERRORS);
    char message[512];
    (void)vsnprintf(message, sizeof message, format, values);
    const p4_line_mark *mark = mark_before(program, position);
    if (!mark) {
        ph_error(program->context, position, "%s", message);
        return;
    }
    char name[200] = "this file";
    if (mark->file_name)
        ph_printable(name, sizeof name, mark->file_name->text, mark->file_name->length);
    ph_error(program->context, position, "%s (line %u of %s, by #line)", message,
             p4_line_at(program, position) + mark->shift, name);
}

void p4_error_at(p4_program *program, ph_position position, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    p4_error_list(program, position, format, values);
    va_end(values);
}

void p4_stop_after_errors(p4_program *program)
{
    if (program->context->error_count)
        ph_unwind(program->context);
}

typedef struct {
    p4_program *program;
    void (*body)(p4_program *, void *);
    void *argument;
} job;

static void run_job(void *argument)
{
    const job *work = argument;
    p4_program *program = work->program;
    program->fixed_symbols[P4_END] = p4_intern(program, P4_END, "", 0);
    for (p4_token_kind kind = P4_STRAY + 1; kind < P4_TOKEN_KIND_COUNT; kind++) {
        const char *spelling = p4_spelling(kind);
        program->fixed_symbols[kind] = p4_intern(program, kind, spelling, strlen(spelling));
    }
    work->body(program, work->argument);
}

void p4_with_program(ph_context *context, void (*body)(p4_program *, void *), void *argument)
{
    p4_program *program = ph_resize(context, NULL, 1, sizeof *program);
    *program = (p4_program){.context = context, .arena = ph_arena_create(context)};
    mpz_init(program->scratch);
    mpz_init(program->other_scratch);
    bool succeeded = ph_try(context, run_job, &(job){program, body, argument});
    mpz_clear(program->scratch);
    mpz_clear(program->other_scratch);
    if (!succeeded)
        ph_unwind(context);
}
