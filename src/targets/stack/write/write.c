#include "targets/stack/write/write.h"

#include "targets/stack/syntax/eta.h"
#include "targets/stack/syntax/whitespace.h"

static void strip_whitespace(const sm_program *program, ph_text *text)
{
    const uint8_t *source = program->source.data;
    ws_scanner scanner = {ws_alphabet_of(program->language), source, source + program->source.size};
    while (ws_next_token(&scanner) != WS__)
        text->items[text->count++] = (char)scanner.next[-1];
}

/* Every line stays, a last one that is only a comment too. */
static void strip_eta(const sm_program *program, ph_text *text)
{
    const uint8_t *at = program->source.data, *end = at + program->source.size;
    bool is_line_blank = false;
    while (at < end) {
        if (eta_ends_line(*at)) {
            text->items[text->count++] = '\n';
            at = eta_next_line(at, end);
            is_line_blank = false;
        } else if (eta_letter_of[*at] == ETA_COMMENT) {
            is_line_blank = !text->count || text->items[text->count - 1] == '\n';
            at++;
        } else {
            text->items[text->count++] = (char)*at++;
            is_line_blank = false;
        }
    }
    if (is_line_blank)
        text->items[text->count++] = '\n';
}

ph_bytes sm_write(const sm_program *program)
{
    ph_text stripped = {0}, written = {0};
    PH_RESERVE(program->context, stripped, program->source.size + 1);
    PH_RESERVE(program->context, written, 1);
    bool is_written = true;
    if (program->language == SM_ETA) {
        strip_eta(program, &stripped);
        is_written = sm_write_eta(program, &written);
    } else {
        strip_whitespace(program, &stripped);
        sm_write_whitespace(program, &written);
    }
    const ph_text *best = is_written && written.count <= stripped.count ? &written : &stripped;
    return (ph_bytes){best->items, best->count};
}
