/* pinhole as a library: optimizes programs in memory, with the flags of `pinhole opt`.
 *
 * It never prints or exits, and has no state of its own. Any number of threads may call it at once,
 * and may share options. */
#ifndef PINHOLE_H
#define PINHOLE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Such as "0.1.0". */
const char *ph_version(void);

/* With any but PH_OK, the listener has been told why. */
typedef enum { PH_OK, PH_BAD_INPUT, PH_BAD_OPTIONS, PH_NO_MEMORY } ph_status;

/* A program or a file of rules. The name is a path, though nothing need be there: messages use it,
 * its extension picks the target, and includes are looked for beside it. */
typedef struct {
    const char *name;
    const void *data;
    size_t size;
} ph_input;

typedef enum {
    PH_DIAGNOSTIC_ERROR,
    PH_DIAGNOSTIC_WARNING,
    PH_DIAGNOSTIC_NOTE,
    PH_DIAGNOSTIC_REMARK,  /* why something was left alone */
    PH_DIAGNOSTIC_REWRITE, /* with -fopt-info */
    PH_DIAGNOSTIC_MISSED   /* with -fopt-info-missed */
} ph_diagnostic_kind;

#define PH_NO_OFFSET ((size_t)-1)

/* It and its strings last until the listener returns. Later versions may add fields and kinds. */
typedef struct {
    ph_diagnostic_kind kind;
    const char *message;
    /* The rule or pass of a rewrite, made or missed; otherwise null. */
    const char *flag;
    /* Empty for a mistake in the flags. */
    const char *file;
    /* In bytes from the start of the file, or PH_NO_OFFSET. */
    size_t offset;
    /* From 1; both are 0 where there is no offset, and in SPIR-V. */
    unsigned line, column;
} ph_diagnostic;

/* Called on the caller's thread. It may be null wherever one is taken, and must not throw. */
typedef void ph_listener(void *user, const ph_diagnostic *diagnostic);

typedef struct ph_options ph_options;

/* Takes one word of the command line in each flag, and adds the rules of each of `rules`. Those are
 * proven here, with z3 or cvc5 from the PATH, unless a flag is --trust-rules. Nothing that is
 * passed need outlast the call. On failure `*options` is null. */
ph_status ph_options_create(ph_options **options, const char *const *flags, size_t flag_count,
                            const ph_input *rules, size_t rule_count, ph_listener *listener,
                            void *user);
void ph_options_destroy(ph_options *options);

/* `data` is aligned for any type, and is followed by a NUL that `size` does not count. */
typedef struct {
    void *data;
    size_t size;
} ph_output;

/* Null options stand for no flags. On failure the output is empty. */
ph_status ph_optimize_buffer(const ph_options *options, ph_input input, ph_output *output,
                             ph_listener *listener, void *user);
/* Leaves it empty. */
void ph_output_free(ph_output *output);

#ifdef __cplusplus
}
#endif

#endif
