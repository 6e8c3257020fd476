#include "targets/stack/read/read.h"

#include "base/encoding.h"
#include "targets/stack/read/readers.h"

enum { MAX_SOURCE_MIB = 256, SAMPLED_BYTES = 4096 };

/* A comment may be in any encoding, so a byte order mark alone says nothing. */
static bool is_largely_nul(ph_bytes source)
{
    const uint8_t *bytes = source.data;
    size_t sampled = source.size < SAMPLED_BYTES ? source.size : SAMPLED_BYTES, zeros = 0;
    for (size_t n = 0; n < sampled; n++)
        zeros += bytes[n] == 0;
    return zeros * 5 >= sampled * 2;
}

sm_program *sm_read(ph_context *context, sm_language language, sm_options options, ph_bytes source)
{
    if (source.size > (size_t)MAX_SOURCE_MIB << 20)
        ph_fail(context, PH_NO_POSITION, "the source is larger than %d MiB", MAX_SOURCE_MIB);
    /* Half of a wide character would be read as an instruction, and a CR LF as two line ends. */
    if (is_largely_nul(source))
        ph_refuse_wide_text(context, source, 0);
    /* CR is a comment, and nothing can be pushed without LF. */
    if (language == SM_WHITESPACE)
        ph_require_line_feeds(context, source, 0);
    sm_program *program = ph_resize(context, NULL, 1, sizeof *program);
    *program = (sm_program){
        .context = context, .language = language, .options = options, .source = source};
    /* Enough for most programs. Pages that are never touched cost nothing. */
    PH_RESERVE(context, program->code, source.size / 6 + 16);
    if (language == SM_ETA)
        sm_read_eta(program);
    else
        sm_read_whitespace(program);
    return program;
}
