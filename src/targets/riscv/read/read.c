#include "targets/riscv/read/reader.h"

#include "base/encoding.h"
#include "base/text.h"

void rv_leave_alone(rv_function *function, ph_position position, const char *reason)
{
    if (function->obstacle)
        return;
    function->obstacle = reason;
    function->obstacle_position = position;
}

rv_function *rv_function_here(const rv_reader *reader)
{
    if (!reader->function)
        return NULL;
    rv_span here = reader->section.name, there = reader->function_section;
    bool is_same = here.at == there.at || (rv_length(here) == rv_length(there) &&
                                           memcmp(here.at, there.at, rv_length(here)) == 0);
    return is_same ? reader->function : NULL;
}

void rv_close_function(rv_reader *reader)
{
    if (!reader->function)
        return;
    reader->function->code =
        (rv_code){.items = PH_COPY_ARRAY(&reader->program->arena, rv_instruction,
                                         reader->code.items, reader->code.count),
                  .count = reader->code.count};
    reader->function = NULL;
}

static void open_function(rv_reader *reader, rv_symbol *name, ph_position start)
{
    rv_close_function(reader);
    rv_program *program = reader->program;
    unsigned asked = reader->options->extensions;
    rv_function *function = PH_NEW(&program->arena, rv_function);
    *function = (rv_function){.name = name,
                              .start = start,
                              .extensions = reader->extensions & (asked ? asked : ~0U),
                              .index = program->functions.count};
    PH_PUSH(reader->context, program->functions, function);
    reader->function = function;
    reader->function_section = reader->section.name;
    reader->code.count = 0;
    reader->has_instructions = reader->follows_alignment = false;
    if (!name)
        rv_leave_alone(function, start, "no .type directive says that it is a function");
    if (reader->is_in_inline_assembly)
        rv_leave_alone(function, start, "it is inline assembly");
}

static void add_to_function(rv_reader *reader, const rv_statement *statement, rv_instruction made)
{
    const char *end = rv_length(statement->rest) ? statement->rest.end : statement->name.end;
    made.start = rv_position_of(reader, statement->name.at);
    made.length = (uint32_t)(end - statement->name.at);
    made.location = reader->program->locations.count - 1;
    PH_PUSH(reader->context, reader->code, made);
}

static void read_label(rv_reader *reader, const rv_statement *statement)
{
    if (reader->section.is_debug)
        return;
    rv_symbol *symbol = rv_define_label(reader, statement->name);
    if (symbol->has_function_type) {
        open_function(reader, symbol, rv_position_of(reader, statement->name.at));
    } else if (rv_function_here(reader)) {
        add_to_function(reader, statement,
                        (rv_instruction){.op = RV_LABEL,
                                         .flags = reader->follows_alignment ? RV_IS_ALIGNED : 0,
                                         .target = symbol});
    } else {
        return;
    }
    symbol->function = reader->function;
    symbol->is_at_entry = !reader->has_instructions;
}

static void note_unknown(rv_reader *reader, const rv_statement *statement)
{
    rv_function *function = reader->function;
    rv_leave_alone(function, rv_position_of(reader, statement->name.at),
                   "this instruction is not understood");
    function->mentioned = RV_ALL_REGISTERS;
    rv_note_mentions(reader, statement->rest, false);
    if (!reader->first_unknown && !reader->is_in_inline_assembly)
        reader->first_unknown = statement->name.at;
}

static void read_instruction(rv_reader *reader, const rv_statement *statement)
{
    ph_position position = rv_position_of(reader, statement->name.at);
    if (!reader->function)
        open_function(reader, NULL, position);
    if (!rv_function_here(reader))
        rv_leave_alone(reader->function, position, "it goes on in another section");
    reader->has_instructions = true;
    reader->follows_alignment = false;

    rv_instruction made;
    if (!rv_read_instruction(reader, statement, &made)) {
        note_unknown(reader, statement);
        return;
    }
    add_to_function(reader, statement, made);
    reader->function->mentioned |= RV_BIT(made.rd) | RV_BIT(made.rs1) | RV_BIT(made.rs2);
    reader->function->written |= RV_BIT(made.rd);
}

static void read_statement(rv_reader *reader, const rv_statement *statement)
{
    if (statement->kind == RV_STATEMENT_LABEL) {
        read_label(reader, statement);
    } else if (statement->kind != RV_STATEMENT_WORDS) {
        reader->is_in_inline_assembly = statement->kind == RV_STATEMENT_INLINE_START;
        if (reader->function && reader->is_in_inline_assembly)
            rv_leave_alone(reader->function, rv_position_of(reader, statement->name.at),
                           "it holds inline assembly");
    } else if (*statement->name.at == '.' || rv_starts_with(statement->rest, "=")) {
        rv_read_directive(reader, statement);
    } else {
        read_instruction(reader, statement);
    }
}

/* The assembler reads nothing after `.end`. */
static bool is_last(rv_statement statement)
{
    return statement.kind == RV_STATEMENT_END ||
           (statement.kind == RV_STATEMENT_WORDS && rv_is(statement.name, ".end"));
}

/* An unknown instruction may be of a newer extension, or a macro, if the rest is RISC-V. */
static void refuse_if_foreign(const rv_reader *reader)
{
    if (!reader->first_unknown || reader->has_native_statement || reader->program->obstacle)
        return;
    char shown[48];
    ph_printable(shown, sizeof shown, reader->first_unknown,
                 strcspn(reader->first_unknown, " \t\r\n"));
    ph_fail(reader->context, rv_position_of(reader, reader->first_unknown),
            "this is not RISC-V assembly: there is no '%s' with these operands", shown);
}

rv_program *rv_read(ph_context *context, ph_bytes input, const rv_options *options)
{
    static const char first_section[] = ".text";
    ph_refuse_wide_text(context, input, 0);
    ph_require_line_feeds(context, input, 0);
    ph_arena arena = ph_arena_create(context);
    rv_program *program = PH_NEW(&arena, rv_program);
    *program = (rv_program){
        .context = context, .arena = arena, .text = input.data, .size = (uint32_t)input.size};
    PH_PUSH(context, program->locations, ((rv_location){.is_statement = true}));

    rv_reader reader = {.program = program,
                        .context = context,
                        .options = options,
                        .section = {{first_section, first_section + strlen(first_section)}, false},
                        .extensions =
                            options->extensions ? options->extensions : RV_HAS_I | RV_HAS_M};
    reader.previous_section = reader.section;
    rv_index_spellings(&reader);
    rv_scanner scanner = {context, program->text, program->text + ph_byte_order_mark(input),
                          program->text + input.size};
    for (rv_statement statement; !is_last(statement = rv_next_statement(&scanner));)
        read_statement(&reader, &statement);
    rv_close_function(&reader);
    refuse_if_foreign(&reader);

    ph_table_release(context, &reader.symbols);
    ph_table_release(context, &reader.spellings);
    PH_RELEASE(context, reader.code);
    rv_resolve(program);
    return program;
}
