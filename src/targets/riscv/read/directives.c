#include "base/characters.h"
#include "targets/riscv/read/reader.h"

static void leave_function_alone(rv_reader *reader, const rv_statement *statement,
                                 const char *reason)
{
    if (rv_function_here(reader))
        rv_leave_alone(reader->function, rv_position_of(reader, statement->name.at), reason);
}

static void leave_file_alone(rv_reader *reader, const rv_statement *statement, const char *reason)
{
    if (reader->program->obstacle)
        return;
    reader->program->obstacle = reason;
    reader->program->obstacle_position = rv_position_of(reader, statement->name.at);
}

static rv_span unquoted(rv_span span)
{
    return rv_length(span) >= 2 && *span.at == '"' ? (rv_span){span.at + 1, span.end - 1} : span;
}

static void enter_section(rv_reader *reader, rv_span name)
{
    name = unquoted(name);
    reader->previous_section = reader->section;
    reader->section = (rv_section){name, rv_starts_with(name, ".debug")};
}

static bool read_section(rv_reader *reader, const rv_statement *statement)
{
    rv_span name = statement->name, rest = statement->rest;
    if (rv_is_among(name, ".text .data .bss ")) {
        if (rv_length(rest))
            leave_file_alone(reader, statement, "it uses subsections");
        enter_section(reader, name);
    } else if (rv_is(name, ".section")) {
        enter_section(reader, rv_take_operand(&rest));
    } else if (rv_is(name, ".previous")) {
        enter_section(reader, reader->previous_section.name);
    } else if (rv_is(name, ".pushsection") && reader->section_depth < RV_DEEPEST_PUSH) {
        rv_section *pushed = reader->pushed_sections[reader->section_depth++];
        pushed[0] = reader->section;
        pushed[1] = reader->previous_section;
        enter_section(reader, rv_take_operand(&rest));
    } else if (rv_is(name, ".popsection") && reader->section_depth) {
        const rv_section *pushed = reader->pushed_sections[--reader->section_depth];
        reader->section = pushed[0];
        reader->previous_section = pushed[1];
    } else if (rv_is_among(name, ".pushsection .popsection .subsection ")) {
        leave_file_alone(reader, statement, "its sections are too hard to follow");
    } else {
        return false;
    }
    return true;
}

static void set_architecture(rv_reader *reader, rv_span text)
{
    text = unquoted(text);
    unsigned extensions = rv_parse_architecture(text.at, rv_length(text));
    if (!extensions)
        ph_fail(reader->context, rv_position_of(reader, text.at),
                "this architecture is not supported: it must start with rv64i or rv64g");
    reader->extensions = extensions;
    reader->has_native_statement = true;
}

static void read_attribute(rv_reader *reader, rv_span rest)
{
    rv_span tag = rv_take_operand(&rest), value = rv_trimmed(rest);
    if (rv_is_among(tag, "arch 5 Tag_RISCV_arch "))
        set_architecture(reader, value);
    /* Only clang gives the tag as a number, and from version 17 it says 2p1. */
    if (rv_is(tag, "5") && rv_starts_with(value, "\"rv64i2p0"))
        reader->program->has_short_branches = true;
}

static void read_option(rv_reader *reader, const rv_statement *statement)
{
    rv_span rest = statement->rest, option = rv_take_operand(&rest);
    leave_function_alone(reader, statement, "it changes the assembler's options");
    if (rv_is(option, "push") && reader->option_depth < RV_DEEPEST_PUSH)
        reader->pushed_extensions[reader->option_depth++] = reader->extensions;
    else if (rv_is(option, "pop") && reader->option_depth)
        reader->extensions = reader->pushed_extensions[--reader->option_depth];
    else if (rv_is_among(option, "push pop "))
        leave_file_alone(reader, statement, "its options are too hard to follow");
    for (rv_span item; rv_is(option, "arch") && rv_length(item = rv_take_operand(&rest));) {
        if (*item.at == '+')
            reader->extensions |= rv_parse_extension(item.at + 1, rv_length(item) - 1);
        else if (*item.at == '-')
            reader->extensions &= ~rv_parse_extension(item.at + 1, rv_length(item) - 1);
        else
            set_architecture(reader, item);
    }
}

static void read_location(rv_reader *reader, rv_span rest)
{
    rv_program *program = reader->program;
    rv_location location = {.files_before = program->files.count,
                            .is_statement = PH_LAST(program->locations).is_statement};
    uint32_t *fields[] = {&location.file, &location.line, &location.column};
    int64_t number = 0;
    rv_span word = rv_take_word(&rest);
    for (size_t i = 0; i < PH_COUNT_OF(fields) && rv_read_number(word, &number); i++) {
        *fields[i] = (uint32_t)number;
        word = rv_take_word(&rest);
    }
    for (; rv_length(word); word = rv_take_word(&rest))
        if (rv_is(word, "is_stmt"))
            location.is_statement = !rv_is(rv_take_word(&rest), "0");
    PH_PUSH(reader->context, program->locations, location);
}

static void read_file_name(rv_reader *reader, const rv_statement *statement)
{
    rv_span rest = rv_trimmed(statement->rest);
    rv_numbered_file file = {rv_position_of(reader, statement->name.at),
                             rv_position_of(reader, rest.end)};
    if (rv_length(rest) && ph_is_digit(*rest.at))
        PH_PUSH(reader->context, reader->program->files, file);
}

static void read_frame_directive(rv_reader *reader, const rv_statement *statement)
{
    if (rv_is(statement->name, ".cfi_lsda"))
        leave_function_alone(reader, statement, "it catches exceptions or cleans up after them");
    else if (rv_function_here(reader) && reader->code.count &&
             !rv_is_among(statement->name, ".cfi_remember_state .cfi_startproc .cfi_endproc "))
        PH_LAST(reader->code).flags |= RV_CHANGES_FRAME;
}

static void read_assignment(rv_reader *reader, const rv_statement *statement, rv_span name,
                            rv_span value)
{
    if (rv_is_name(name) && rv_is_name(value) && !ph_is_digit(*value.at))
        rv_symbol_named(reader, name)->alias = rv_symbol_named(reader, value);
    if (!rv_note_mentions(reader, value, false) || rv_is(name, "."))
        leave_function_alone(reader, statement, "it computes with the current address");
}

static bool read_symbol_directive(rv_reader *reader, const rv_statement *statement)
{
    rv_span name = statement->name, rest = statement->rest;
    if (rv_is(name, ".type")) {
        rv_symbol *symbol = rv_symbol_named(reader, rv_take_word(&rest));
        symbol->has_function_type =
            rv_is_among(unquoted(rv_take_word(&rest)), "function STT_FUNC ");
    } else if (rv_is(name, ".size")) {
        rv_symbol *symbol = rv_symbol_named(reader, rv_take_word(&rest));
        if (reader->function && reader->function->name == symbol)
            rv_close_function(reader);
    } else if (rv_is_among(name, ".globl .global .weak ")) {
        for (rv_span word; rv_length(word = rv_take_word(&rest));)
            rv_symbol_named(reader, word)->is_global = true;
    } else if (rv_is_among(name, ".set .equ .equiv .eqv ")) {
        rv_span symbol = rv_take_operand(&rest);
        read_assignment(reader, statement, symbol, rv_trimmed(rest));
    } else if (rv_is(name, ".file")) {
        read_file_name(reader, statement);
    } else {
        return rv_is_among(name, ".ident .hidden .protected .internal .local .comm .lcomm "
                                 ".addrsig .addrsig_sym .variant_cc ");
    }
    return true;
}

static bool has_capital(rv_span name)
{
    for (const char *at = name.at; at < name.end; at++)
        if (*at >= 'A' && *at <= 'Z')
            return true;
    return false;
}

static bool read_assembler_directive(rv_reader *reader, const rv_statement *statement)
{
    rv_span name = statement->name, rest = statement->rest;
    if (rv_is_among(name, ".align .p2align .balign ")) {
        reader->follows_alignment |= rv_function_here(reader) != NULL;
    } else if (rv_is(name, ".option")) {
        read_option(reader, statement);
    } else if (rv_is(name, ".attribute")) {
        read_attribute(reader, rest);
    } else if (rv_starts_with(name, ".if") ||
               rv_is_among(name, ".macro .rep .rept .irp .irpc .irep .irepc .include ")) {
        leave_file_alone(reader, statement, "it uses macros, conditions or included files");
    } else if (has_capital(name)) {
        /* The assembler ignores case, so it may be any of the others. */
        leave_file_alone(reader, statement, "this directive has capital letters");
    } else if (rv_is_among(
                   name,
                   ".intel_syntax .att_syntax .code16 .code32 .code64 .arch .cpu .fpu .syntax "
                   ".thumb .eabi_attribute .machine .abiversion .abicalls .functype ") &&
               !reader->has_native_statement) {
        ph_fail(reader->context, rv_position_of(reader, name.at),
                "this is not RISC-V assembly: '%.*s' is for another processor",
                (int)rv_length(name), name.at);
    } else {
        return false;
    }
    return true;
}

/* A jump table holds labels or their differences. `.L1+4` leads to a place that has no label. */
static bool has_offset(rv_span values)
{
    int64_t number = 0;
    while (rv_length(values)) {
        const char *gap = values.at;
        rv_span word = rv_take_word(&values);
        size_t length = (size_t)(word.at - gap);
        if (memchr(gap, '+', length) || (memchr(gap, '-', length) && rv_read_number(word, &number)))
            return true;
    }
    return false;
}

static void read_data(rv_reader *reader, const rv_statement *statement)
{
    if (rv_function_here(reader)) {
        leave_function_alone(reader, statement, "it holds data or an unknown directive");
        /* It may be an instruction, as `.insn` is. */
        reader->function->mentioned = RV_ALL_REGISTERS;
    }
    if (reader->section.is_debug)
        return;
    rv_span section = reader->section.name;
    bool may_be_table = rv_starts_with(section, ".rodata") || rv_starts_with(section, ".srodata") ||
                        rv_starts_with(section, ".data") || rv_starts_with(section, ".sdata");
    if (!memchr(statement->rest.at, '"', rv_length(statement->rest)) ||
        !rv_is_among(statement->name, ".string .ascii .asciz "))
        rv_note_mentions(reader, statement->rest, may_be_table && !has_offset(statement->rest));
}

/* Most lines of a file with debug information are these, so they are tried first. */
static bool is_common_data(rv_span name)
{
    return ph_is_digit(name.at[1]) || rv_is(name, ".byte") || rv_is(name, ".word") ||
           rv_is(name, ".uleb128");
}

void rv_read_directive(rv_reader *reader, const rv_statement *statement)
{
    rv_span name = statement->name, rest = statement->rest;
    if (rv_starts_with(rest, "="))
        read_assignment(reader, statement, name, rv_trimmed((rv_span){rest.at + 1, rest.end}));
    else if (rv_is(name, ".loc"))
        read_location(reader, rest);
    else if (rv_starts_with(name, ".cfi_"))
        read_frame_directive(reader, statement);
    else if (is_common_data(name) ||
             !(read_symbol_directive(reader, statement) || read_section(reader, statement) ||
               read_assembler_directive(reader, statement)))
        read_data(reader, statement);
}
