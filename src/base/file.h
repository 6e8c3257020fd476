/* Whole files in and out. The path "-" is standard input or output. */
#ifndef PH_BASE_FILE_H
#define PH_BASE_FILE_H

#include "base/context.h"

#include <sys/types.h>

enum { PH_LARGEST_INPUT = 1 << 30 };

typedef struct {
    const void *data;
    size_t size;
} ph_bytes;

/* The contents belong to the context, are aligned for words, and are followed by a NUL. */
ph_bytes ph_read_file(ph_context *context, const char *path);

/* These two wait even on a pipe that does not block. The first is otherwise read(), and the second
 * returns 0 or an errno. */
ssize_t ph_read_some(int descriptor, void *bytes, size_t capacity);
int ph_write_all(int descriptor, ph_bytes bytes);

bool ph_is_standard_output(const char *path);
/* Whether both paths lead to one regular file, or would once it is made. */
bool ph_is_same_file(const char *first, const char *second);

/* The signals by which a user or a build asks a process to stop. */
#define PH_INTERRUPTS SIGHUP, SIGINT, SIGQUIT, SIGTERM

/* Replaces a regular file by renaming a complete copy over it, so that a failure leaves the old
 * one. This thread puts off interrupts while the copy exists. Devices and pipes are written
 * directly. */
void ph_write_file(ph_context *context, const char *path, ph_bytes bytes);
/* The same, and whoever may read the file may run it. */
void ph_write_executable(ph_context *context, const char *path, ph_bytes bytes);

#endif
