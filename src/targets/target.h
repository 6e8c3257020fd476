/* What the command line and the library need of a target. */
#ifndef PH_TARGETS_TARGET_H
#define PH_TARGETS_TARGET_H

#include "base/source.h"
#include "base/text.h"
#include "ir/statistics.h"
#include "passes/own_pass.h"

typedef enum { PH_EMIT_SAME_LANGUAGE, PH_EMIT_IR, PH_EMIT_IL } ph_emit;

/* A further file that an option asks for, such as a source map. The caller writes it. */
typedef struct {
    const char *option, *path;
    ph_bytes bytes;
} ph_attachment;

typedef PH_VECTOR(ph_attachment) ph_attachments;

typedef struct {
    const ph_selection *selection;
    ph_emit emit;
    /* The words of the target's own options, in the order that they were given. */
    const char *const *options;
    uint32_t option_count;
    /* The input's path, for finding what it includes, and the output's. Either may be null. */
    const char *path, *output_path;
    /* Null if nobody will write them. */
    ph_attachments *attachments;
} ph_request;

enum { PH_MOST_FIGURES = 8 };

/* The sizes and costs of a program. Each name is a JSON field, and a noun after the number. */
typedef struct {
    struct ph_figure {
        const char *name;
        uint64_t value;
    } items[PH_MOST_FIGURES];
    uint32_t count;
} ph_figures;

/* Adds a figure, or changes the one that has the name. */
void ph_set_figure(ph_context *context, ph_figures *figures, const char *name, uint64_t value);

/* A program as its functions' control-flow graphs, for people to look at. */
typedef struct {
    /* May be null. */
    const char *label;
    /* One instruction a line. */
    ph_text code;
    /* Places in the function's `blocks`. */
    ph_words successors;
    /* For each line, its position in the program. Without them, misses link to no line. */
    ph_words positions;
} ph_outline_block;

typedef struct {
    const char *name;
    PH_VECTOR(ph_outline_block) blocks; /* the entry first */
} ph_outline_function;

typedef PH_VECTOR(ph_outline_function) ph_outline;

/* What reports need to know about a target. */
typedef struct {
    /* The ph_domain bits of the rules that can fire on its programs. */
    unsigned domains;
    bool uses_windows;
    /* May be null. */
    ph_opaque_namer *name_opaque;
} ph_vocabulary;

/* Each function fails through the context, and what it returns belongs to that or is the input.
 * The input is the context's first source, and is followed by a NUL. */
typedef struct {
    const char *name;
    const char *extension;
    /* Those of files that another tool must first compile to it. Ends with null. May be null. */
    const char *const *source_extensions;
    /* Its folder in src/targets/ and in rules/. Several languages may share one. */
    const char *family;
    /* The input is lines of text that people read. UTF-16 and binaries are then refused for it. */
    bool is_text;
    /* Its comments may hold any byte, so its own reader refuses those. */
    bool judges_text_itself;
    /* It has no lines at all. */
    bool is_binary;
    /* Bit n says that it can write the ph_emit n, besides its own language. */
    unsigned emits;
    const ph_vocabulary *vocabulary;
    /* Ends with a null name. May be null. */
    const ph_own_pass *passes;
    /* Lines for --help about the target's own options. */
    const char *help;
    /* How many of the words make up one of the target's own options: 0 if the first starts none.
     * It sees the options of every command, `run` and `compile` too. */
    uint32_t (*check_option)(ph_context *context, const char *const *words, uint32_t count);
    /* Reads and checks. */
    void (*check)(ph_context *context, ph_bytes input, const ph_request *request);
    ph_bytes (*optimize)(ph_context *context, ph_bytes input, const ph_request *request);

    /* The rest may be null. */

    /* For `stats`, unless the family has a command of its own for that. */
    ph_module *(*lift)(ph_context *context, ph_bytes input, const ph_request *request);
    /* These two are called in a silent context, on the input and on the output. The figures start
     * with "bytes", which is the file's size unless the target knows a better one. */
    void (*measure)(ph_context *context, ph_bytes program, const ph_request *request,
                    ph_figures *figures);
    ph_outline (*outline)(ph_context *context, ph_bytes program, const ph_request *request);
    /* Writes what follows the file's name in a message, in place of a line and a column. */
    void (*describe_position)(char *out, size_t out_size, ph_bytes input, ph_position position);
} ph_target;

/* Those that were built in. Ends with null. */
extern const ph_target *const ph_targets[];

/* By its name, or its extension without the dot. Null if there is none. */
const ph_target *ph_target_named(const char *name);
/* By the extension; null if that says nothing. */
const ph_target *ph_target_of(const char *path);
/* The target that such a file would have to be compiled to, or null. */
const ph_target *ph_target_compiled_from(const char *path);

/* Whether an entry of ph_targets is the first of its family, whose members stand together. */
static inline bool ph_leads_family(const ph_target *const *entry)
{
    return entry == ph_targets || strcmp(entry[-1]->family, (*entry)->family) != 0;
}

/* Whether any target has a pass of its own with this name. */
bool ph_is_own_pass_name(const char *name);

#endif
