/* Text as editors save it: what is passed over, and what is refused by name. */
#ifndef PH_BASE_ENCODING_H
#define PH_BASE_ENCODING_H

#include "base/source.h"

/* The length of a UTF-8 byte order mark at the start: 3 or 0. */
size_t ph_byte_order_mark(ph_bytes text);

/* Fails, naming the cause, if the text is UTF-16 or UTF-32. */
void ph_refuse_wide_text(ph_context *context, ph_bytes text, ph_position start);
/* The same, and also if it is binary. */
void ph_require_text(ph_context *context, const ph_source *source);
/* For a language in which only LF ends a line, and whose first comment would otherwise swallow a
 * file that has CR alone. */
void ph_require_line_feeds(ph_context *context, ph_bytes text, ph_position start);

#endif
