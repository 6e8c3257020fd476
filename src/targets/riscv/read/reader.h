/* What the parts of the reader share. */
#ifndef PH_TARGETS_RISCV_READ_READER_H
#define PH_TARGETS_RISCV_READ_READER_H

#include "base/table.h"
#include "targets/riscv/program.h"
#include "targets/riscv/read/scanner.h"

enum { RV_DEEPEST_PUSH = 32 };

typedef struct {
    rv_span name;
    /* Debug information refers to labels, but never leads there. */
    bool is_debug;
} rv_section;

typedef struct {
    rv_program *program;
    ph_context *context;
    const rv_options *options;
    ph_table symbols, spellings;

    rv_section section, previous_section, pushed_sections[RV_DEEPEST_PUSH][2];
    unsigned extensions, pushed_extensions[RV_DEEPEST_PUSH];
    uint32_t section_depth, option_depth;

    /* The function that is open, if any, and what has been read of it. */
    rv_function *function;
    rv_span function_section;
    rv_code code;
    bool has_instructions, follows_alignment, is_in_inline_assembly;

    /* Something that only RISC-V has, and the first statement that it does not have. */
    bool has_native_statement;
    const char *first_unknown;
} rv_reader;

static inline ph_position rv_position_of(const rv_reader *reader, const char *at)
{
    return (ph_position)(at - reader->program->text);
}

/* Cheaper than ph_hash_bytes(), and each mnemonic and label goes through it. */
static inline uint64_t rv_hash_of(rv_span span)
{
    uint64_t hash = 0;
    for (const char *at = span.at; at < span.end; at++)
        hash = hash * 131 + (unsigned char)*at;
    return hash;
}

/* symbols.c */
rv_symbol *rv_symbol_named(rv_reader *reader, rv_span name);
/* These two know numeric labels. The second returns null for a word that is no symbol. */
rv_symbol *rv_define_label(rv_reader *reader, rv_span name);
rv_symbol *rv_refer_to(rv_reader *reader, rv_span word);
/* Marks each symbol in an expression. Returns false if it uses the current address. */
bool rv_note_mentions(rv_reader *reader, rv_span expression, bool is_data);

/* read.c. The first reason is the one that is kept. */
void rv_leave_alone(rv_function *function, ph_position position, const char *reason);
void rv_close_function(rv_reader *reader);
/* The open function, if the current section is the one that it is in. */
rv_function *rv_function_here(const rv_reader *reader);

/* directives.c */
void rv_read_directive(rv_reader *reader, const rv_statement *statement);

/* instructions.c. The second returns false if it does not understand the statement. */
void rv_index_spellings(rv_reader *reader);
bool rv_read_instruction(rv_reader *reader, const rv_statement *statement, rv_instruction *out);

/* resolve.c */
void rv_resolve(rv_program *program);

#endif
