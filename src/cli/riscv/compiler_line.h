/* A command line of gcc or clang, and the commands that do its work in steps. */
#ifndef PH_CLI_RISCV_COMPILER_LINE_H
#define PH_CLI_RISCV_COMPILER_LINE_H

#include "cli/cli.h"

typedef enum {
    CLI_WORD_OPTION,
    CLI_WORD_LATER_OPTION, /* for the steps after compiling: the output, the mode, the linker */
    CLI_WORD_LANGUAGE,     /* -x */
    CLI_WORD_SOURCE,       /* C or C++ */
    CLI_WORD_BAD_SOURCE,   /* one that did not compile, as the caller finds */
    CLI_WORD_OTHER_INPUT,
} cli_word_role;

typedef struct {
    const char *text;
    cli_word_role role;
    /* For an input: what -x said, or "none". */
    const char *language;
    /* For a source: where its assembly goes. The caller sets it. */
    const char *assembly;
} cli_compiler_word;

typedef struct {
    ph_context *context;
    PH_VECTOR(cli_compiler_word) words;
    uint32_t source_count;
    bool has_other_input;
    const char *output;
    /* Its -march, if that is one that pinhole can read. */
    const char *architecture;
    /* As far as its name tells. */
    bool is_clang;
    bool wants_object, wants_assembly, wants_no_code;
    bool writes_dependencies, names_dependency_file, names_dependency_target;
    /* The compiler would object to it whole, but perhaps not in steps. */
    bool is_mistaken;
    /* An option with which the work cannot be done in steps, or null. */
    const char *obstacle;
    /* What the compiler's options mean for pinhole's. */
    ph_strings implied_options;
} cli_compiler_line;

/* The command starts with the compiler, and ends with null. */
cli_compiler_line cli_read_compiler_line(ph_context *context, char *const *command);

/* These end with null. The first compiles one source to its `assembly`, and the second does all the
 * rest with those in place of the sources. */
ph_strings cli_compile_step(const cli_compiler_line *line, const cli_compiler_word *source);
ph_strings cli_final_step(const cli_compiler_line *line);

/* The name that a compiler gives to what it makes of a source, if it is told none. */
const char *cli_default_output(ph_context *context, const char *source, const char *extension);

#endif
