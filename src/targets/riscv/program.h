/* A file of assembly. Only its functions' instructions are held: the writer copies all else. */
#ifndef PH_TARGETS_RISCV_PROGRAM_H
#define PH_TARGETS_RISCV_PROGRAM_H

#include "base/arena.h"
#include "base/file.h"
#include "targets/riscv/instruction.h"

#define RV_LABEL_PREFIX ".Lpinhole"
/* Marks the original of a loop that has been copied, so that a second run leaves it alone. */
#define RV_FALLBACK_SUFFIX "_fallback"
#define RV_OUT_OF_REACH "a branch might get too long for the assembler of clang 16 or older"

typedef struct rv_symbol {
    /* In the input. Null for a new label. */
    const char *name;
    uint32_t length;
    /* Not 0 once it has a name of ours, which a numeric label needs too before it can be reused. */
    uint32_t number;
    /* The function that it names, or lies in. */
    struct rv_function *function;
    /* What `.set` made it another name for. */
    struct rv_symbol *alias;
    /* For a label's number: its last definition, and the one to come. */
    struct rv_symbol *previous, *next;
    /* Scratch for whoever is working on its function: a label's block or place in the code. */
    uint32_t place, use_count;

    bool is_defined, is_global, has_function_type;
    /* No instruction of its function comes before it. */
    bool is_at_entry;
    bool is_branch_target, is_call_target, is_fallback;
    /* Data holds its address, as a jump table does; or something else does. */
    bool is_in_data, is_pinned;
} rv_symbol;

typedef struct rv_function {
    /* Null for code that is in no function. */
    rv_symbol *name;
    ph_position start;
    rv_code code;
    unsigned extensions;
    /* Why it is left alone, or null. */
    const char *obstacle;
    ph_position obstacle_position;

    /* What its own instructions name, and write. */
    rv_registers mentioned, written;
    /* From rv_settle_conventions(). Reserved registers may matter anywhere, and a call may change
     * the saved ones among them. Spared ones may hold a caller's values. */
    rv_registers reserved, spared;
    /* Temporaries in which callers in this file may pass arguments. */
    rv_registers extra_arguments;
    /* Callee-saved registers that it, or something that it calls, may not give back. */
    rv_registers clobbered;
    uint32_t index;
} rv_function;

/* A `.loc` directive. */
typedef struct {
    uint32_t file, line, column;
    /* How many of the program's `files` come before it. */
    uint32_t files_before;
    bool is_statement;
} rv_location;

/* Where a `.file` directive that gives a file its number is in the text. */
typedef struct {
    uint32_t start, end;
} rv_numbered_file;

typedef struct {
    ph_context *context;
    ph_arena arena;
    const char *text;
    uint32_t size;
    PH_VECTOR(rv_function *) functions;
    /* The first is not used. */
    PH_VECTOR(rv_location) locations;
    PH_VECTOR(rv_numbered_file) files;
    /* The highest number in a label of ours. */
    uint32_t last_label;
    /* Its assembler may not lengthen a branch that is out of reach, as clang's before 17 do not. */
    bool has_short_branches;
    /* Why the whole file is left alone, or null. */
    const char *obstacle;
    ph_position obstacle_position;
} rv_program;

typedef struct {
    /* From -march; 0 if it was not given. */
    unsigned extensions;
    rv_registers fixed;
} rv_options;

rv_program *rv_read(ph_context *context, ph_bytes input, const rv_options *options);
ph_bytes rv_write(rv_program *program);

/* The extensions that an ISA string allows. Returns 0 unless it starts with rv64i or rv64g. */
unsigned rv_parse_architecture(const char *text, size_t length);
/* The bits for one extension's name, which may have a version. */
unsigned rv_parse_extension(const char *text, size_t length);

static inline rv_symbol *rv_new_label(rv_program *program)
{
    return PH_NEW(&program->arena, rv_symbol);
}

/* The function of this file that a call or a tail call goes to, or null. */
static inline rv_function *rv_callee_of(const rv_instruction *instruction)
{
    bool is_call = rv_shape_of(instruction) == RV_SHAPE_CALL || instruction->op == RV_TAIL;
    return is_call && instruction->target ? instruction->target->function : NULL;
}

#endif
