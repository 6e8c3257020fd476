/* Parts of the page, written to memory. They outlive the contexts of the jobs that write them. */
#ifndef PH_CLI_REPORT_FRAGMENT_H
#define PH_CLI_REPORT_FRAGMENT_H

#include "base/file.h"

#include <stdio.h>

/* A zeroed one is empty. It must not move while it is open. */
typedef struct {
    FILE *stream;
    char *text;
    size_t size;
} cli_fragment;

/* These return false if memory ran out. The text is there once the fragment is closed. */
bool cli_open_fragment(cli_fragment *fragment);
bool cli_close_fragment(cli_fragment *fragment);
void cli_free_fragment(cli_fragment *fragment);

/* Writes any bytes as a JSON string that is safe inside <script>: it is ASCII with no `<`. A byte
 * that is not part of a UTF-8 character becomes U+FFFD. */
void cli_quote_bytes(FILE *stream, ph_bytes bytes);
/* Null is written as null. */
void cli_quote(FILE *stream, const char *text);

/* What goes before the item of a JSON array that has this index. */
static inline const char *cli_comma(uint32_t index)
{
    return index ? "," : "";
}

#endif
