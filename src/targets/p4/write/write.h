/* The output: the user's text with the edits that the rewrites made. */
#ifndef PH_TARGETS_P4_WRITE_WRITE_H
#define PH_TARGETS_P4_WRITE_WRITE_H

#include "base/text.h"
#include "targets/p4/rewrite/rewrite.h"

/* A piece of the input that was replaced. What follows it is at `output_end` in the output. */
typedef struct {
    uint32_t start, end, output_end;
} p4_edit;

typedef struct {
    ph_text text;
    PH_VECTOR(p4_edit) edits; /* in order */
} p4_output;

/* Writes the tokens as one text with no directive or macro, and makes their spans refer to that. */
ph_bytes p4_flatten(p4_program *program);

/* `input` is the text that the tokens' spans refer to. */
p4_output p4_write(p4_program *program, ph_bytes input);

/* The edits as a unified diff, with the names of their rewrites in each hunk's header. */
ph_bytes p4_write_diff(ph_context *context, const char *path, ph_bytes input,
                       const p4_output *output, p4_rewrite_log *log);

#endif
