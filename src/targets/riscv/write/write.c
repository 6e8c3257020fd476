/* Copies the input, with the edits. What is inserted goes in front of the next instruction or label
 * that the input had, and so after any directives for the one before. */
#include "base/characters.h"
#include "targets/riscv/write/print.h"

typedef struct {
    rv_program *program;
    ph_context *context;
    ph_text out;
    /* How much of the input has been dealt with. */
    uint32_t done;
    /* How many of the program's `files` start before that, and how many have been written. */
    uint32_t files_passed, files_written;
    const char *newline;
} writer;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static void copy_all_up_to(writer *w, uint32_t end)
{
    if (end <= w->done)
        return;
    ph_append_bytes(w->context, &w->out, w->program->text + w->done, end - w->done);
    w->done = end;
}

static void copy_up_to(writer *w, uint32_t end)
{
    for (; w->files_passed < w->program->files.count; w->files_passed++) {
        rv_numbered_file file = w->program->files.items[w->files_passed];
        if (file.start >= end)
            break;
        if (w->files_passed < w->files_written) {
            copy_all_up_to(w, file.start);
            w->done = file.end;
        } else {
            w->files_written++;
        }
    }
    copy_all_up_to(w, end);
}

/* Whether only blanks come before the statement in its line. It then moves to the line's start. */
static bool starts_line(const writer *w, uint32_t *start)
{
    uint32_t at = *start;
    while (at && is_blank(w->program->text[at - 1]))
        at--;
    if (at && w->program->text[at - 1] != '\n')
        return false;
    *start = at;
    return true;
}

/* Compilers number a file just before its first `.loc`, and a copy may come earlier. The directive
 * moves, since an assembler may refuse to see it twice. */
static void move_files_here(writer *w, uint32_t count)
{
    for (; w->files_written < count; w->files_written++) {
        rv_numbered_file file = w->program->files.items[w->files_written];
        rv_print(w->context, &w->out, "\t");
        ph_append_bytes(w->context, &w->out, w->program->text + file.start, file.end - file.start);
        rv_print(w->context, &w->out, w->newline);
    }
}

static void print_location(writer *w, uint32_t index)
{
    const rv_location *location = &w->program->locations.items[index];
    const uint32_t numbers[] = {location->file, location->line, location->column};
    move_files_here(w, location->files_before);
    rv_print(w->context, &w->out, "\t.loc");
    for (size_t i = 0; i < PH_COUNT_OF(numbers); i++) {
        rv_print(w->context, &w->out, " ");
        rv_print_number(w->context, &w->out, numbers[i]);
    }
    rv_print(w->context, &w->out, location->is_statement ? " is_stmt 1" : " is_stmt 0");
    rv_print(w->context, &w->out, w->newline);
}

static void insert(writer *w, const rv_instruction *first, const rv_instruction *anchor)
{
    uint32_t start = anchor->start, location = anchor->location;
    bool has_own_line = starts_line(w, &start);
    copy_up_to(w, start);
    rv_print(w->context, &w->out, has_own_line ? "" : w->newline);
    for (const rv_instruction *at = first; at < anchor; at++) {
        if (at->op == RV_DELETED || (at->op == RV_LABEL && !at->target->number))
            continue;
        if (at->op == RV_LABEL) {
            rv_print_label(w->context, &w->out, at->target);
            rv_print(w->context, &w->out, ":");
        } else {
            if (at->location && at->location != location)
                print_location(w, location = at->location);
            rv_print(w->context, &w->out, "\t");
            rv_print_instruction(w->program, &w->out, at);
        }
        rv_print(w->context, &w->out, w->newline);
    }
    if (anchor->location && location != anchor->location)
        print_location(w, anchor->location);
}

/* Its line goes too, unless that holds another statement. */
static void leave_out(writer *w, const rv_instruction *instruction)
{
    const char *text = w->program->text;
    uint32_t start = instruction->start, end = start + instruction->length, line_end = end;
    while (is_blank(text[line_end]))
        line_end++;
    if (text[line_end] == '#')
        line_end += (uint32_t)strcspn(text + line_end, "\n");
    if (text[line_end] == '\n' && starts_line(w, &start))
        end = line_end + 1;
    copy_up_to(w, start);
    w->done = end;
}

static void write_original(writer *w, const rv_instruction *instruction)
{
    if (instruction->op == RV_DELETED) {
        leave_out(w, instruction);
    } else if (instruction->op == RV_LABEL && instruction->target->number) {
        copy_up_to(w, instruction->start);
        rv_print_label(w->context, &w->out, instruction->target);
        rv_print(w->context, &w->out, ": ");
    } else if (instruction->flags & RV_IS_CHANGED) {
        copy_up_to(w, instruction->start);
        rv_print_instruction(w->program, &w->out, instruction);
        w->done = instruction->start + instruction->length;
    }
}

/* A numeric label means another from another place, so it gets a second name. */
static void name_labels(rv_program *program, const rv_code *code)
{
    for (uint32_t i = 0; i < code->count; i++) {
        const rv_instruction *instruction = &code->items[i];
        if (!(instruction->flags & RV_IS_CHANGED) || !rv_goes_to_label(instruction))
            continue;
        rv_symbol *label = instruction->target;
        if (!label->number && (!label->name || ph_is_digit(*label->name)))
            label->number = ++program->last_label;
    }
}

ph_bytes rv_write(rv_program *program)
{
    writer w = {.program = program,
                .context = program->context,
                .newline = ph_line_end_of(program->text, program->size)};
    PH_RESERVE(w.context, w.out, (size_t)program->size + program->size / 2 + 1);
    for (uint32_t f = 0; f < program->functions.count; f++) {
        const rv_code *code = &program->functions.items[f]->code;
        name_labels(program, code);
        for (uint32_t i = 0, first_new = 0; i < code->count; i++) {
            if (code->items[i].flags & RV_IS_INSERTED)
                continue;
            if (first_new < i)
                insert(&w, &code->items[first_new], &code->items[i]);
            write_original(&w, &code->items[i]);
            first_new = i + 1;
        }
    }
    copy_up_to(&w, program->size);
    return (ph_bytes){w.out.items, w.out.count};
}
