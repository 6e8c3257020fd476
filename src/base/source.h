/* The files that a job has read, and places in them.
 *
 * The files lie end to end in one range of positions, with the input first. So a position in the
 * input is its byte offset, and one in an included file needs nothing more to be found. */
#ifndef PH_BASE_SOURCE_H
#define PH_BASE_SOURCE_H

#include "base/file.h"
#include "base/vector.h"

typedef struct ph_source {
    const char *path;
    ph_bytes bytes;
    /* The position of its first byte. The one just past its last is its own too. */
    ph_position start;
    /* False for text that is made up, such as that of -D. */
    bool is_file;
    /* Filled in when a place is first asked for. */
    ph_words line_starts;
    struct ph_source *previous;
} ph_source;

/* The path is copied. The bytes must last as long as the context, and be followed by a NUL. */
ph_source *ph_add_source(ph_context *context, const char *path, ph_bytes bytes);
/* The same for bytes that may not last, or have no NUL after them. */
ph_source *ph_copy_source(ph_context *context, const char *path, ph_bytes bytes);
/* Reads a file, which --depfile then lists. A failure is reported at `reason`. */
ph_source *ph_read_source(ph_context *context, const char *path, ph_position reason);

/* Lines and columns count from 1, and columns count bytes. */
typedef struct {
    const ph_source *source; /* null if the position is in none */
    unsigned line, column;
} ph_place;

ph_place ph_place_of(ph_context *context, ph_position position);
ph_place ph_place_in(ph_context *context, ph_source *source, uint32_t offset);

#endif
