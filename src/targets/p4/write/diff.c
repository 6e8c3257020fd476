/* A unified diff, made from the edits rather than by comparing lines. */
#include "targets/p4/write/write.h"

#include <stdlib.h>

enum { CONTEXT_LINES = 3, MOST_NAMES = 16 };

/* Whole lines of the input, and what they became. */
typedef struct {
    uint32_t old_start, old_end, new_start, new_end;
} change;

typedef struct {
    ph_context *context;
    const char *old_text, *new_text;
    uint32_t old_size;
    PH_VECTOR(change) changes;
    const p4_rewrite_log *log;
    uint32_t next_record;
    /* The lines before `counted` in the input, and how many more the output has there. */
    uint32_t counted, old_lines;
    int64_t added_lines;
    ph_text out;
} differ;

static uint32_t line_start(const char *text, uint32_t offset, uint32_t least)
{
    while (offset > least && text[offset - 1] != '\n')
        offset--;
    return offset;
}

static uint32_t next_line(const char *text, uint32_t offset, uint32_t end)
{
    const char *line_end = memchr(text + offset, '\n', end - offset);
    return line_end ? (uint32_t)(line_end + 1 - text) : end;
}

static uint32_t count_lines(const char *text, uint32_t start, uint32_t end)
{
    uint32_t count = 0;
    for (; start < end; count++)
        start = next_line(text, start, end);
    return count;
}

/* Takes off the lines that both sides start or end with. */
static void narrow(const differ *state, change *c)
{
    for (uint32_t length; c->old_start < c->old_end;
         c->old_start += length, c->new_start += length) {
        length = next_line(state->old_text, c->old_start, c->old_end) - c->old_start;
        if (next_line(state->new_text, c->new_start, c->new_end) - c->new_start != length ||
            memcmp(state->old_text + c->old_start, state->new_text + c->new_start, length) != 0)
            break;
    }
    for (uint32_t length; c->old_start < c->old_end && c->new_start < c->new_end;
         c->old_end -= length, c->new_end -= length) {
        length = c->old_end - line_start(state->old_text, c->old_end - 1, c->old_start);
        if (c->new_end - line_start(state->new_text, c->new_end - 1, c->new_start) != length ||
            memcmp(state->old_text + c->old_end - length, state->new_text + c->new_end - length,
                   length) != 0)
            break;
    }
}

static void find_changes(differ *state, const p4_output *output)
{
    uint32_t old_done = 0, new_done = 0;
    for (uint32_t i = 0; i < output->edits.count;) {
        change c = {.old_start =
                        line_start(state->old_text, output->edits.items[i].start, old_done)};
        c.new_start = new_done + (c.old_start - old_done);
        do {
            const p4_edit *edit = &output->edits.items[i++];
            if (edit->end >= c.old_end)
                c.old_end = next_line(state->old_text, edit->end, state->old_size);
            c.new_end = edit->output_end + (c.old_end - edit->end);
        } while (i < output->edits.count && output->edits.items[i].start < c.old_end);
        old_done = c.old_end;
        new_done = c.new_end;
        narrow(state, &c);
        if (c.old_start == c.old_end && c.new_start == c.new_end)
            continue;
        if (state->changes.count && PH_LAST(state->changes).old_end == c.old_start) {
            PH_LAST(state->changes).old_end = c.old_end;
            PH_LAST(state->changes).new_end = c.new_end;
        } else {
            PH_PUSH(state->context, state->changes, c);
        }
    }
}

static void put_lines(differ *state, char mark, const char *text, uint32_t start, uint32_t end)
{
    for (uint32_t next; start < end; start = next) {
        next = next_line(text, start, end);
        ph_append(state->context, &state->out, "%c%.*s%s", mark, (int)(next - start), text + start,
                  text[next - 1] == '\n' ? "" : "\n\\ No newline at end of file\n");
    }
}

static uint32_t context_after(const differ *state, uint32_t offset, uint32_t lines)
{
    while (lines--)
        offset = next_line(state->old_text, offset, state->old_size);
    return offset;
}

static void put_names(differ *state, uint32_t end)
{
    const char *names[MOST_NAMES];
    uint32_t count = 0;
    for (; state->next_record < state->log->count &&
           state->log->items[state->next_record].offset < end;
         state->next_record++) {
        const char *name = state->log->items[state->next_record].name;
        uint32_t n = 0;
        while (n < count && names[n] != name)
            n++;
        if (n == count && count < MOST_NAMES) {
            ph_append(state->context, &state->out, "%s %s", count ? "," : "", name);
            names[count++] = name;
        }
    }
}

static void put_hunk(differ *state, const change *first, const change *last)
{
    uint32_t start = first->old_start, end = context_after(state, last->old_end, CONTEXT_LINES);
    for (unsigned i = 0; i < CONTEXT_LINES && start; i++)
        start = line_start(state->old_text, start - 1, 0);
    state->old_lines += count_lines(state->old_text, state->counted, start);
    state->counted = start;
    uint32_t old_count = count_lines(state->old_text, start, end);
    uint32_t new_count = count_lines(state->new_text, first->new_start - (first->old_start - start),
                                     last->new_end + (end - last->old_end));
    ph_append(state->context, &state->out, "@@ -%u,%u +%u,%u @@", state->old_lines + 1, old_count,
              (uint32_t)(state->old_lines + state->added_lines + 1), new_count);
    state->added_lines += (int64_t)new_count - old_count;
    put_names(state, end);
    ph_append(state->context, &state->out, "\n");
    for (const change *c = first; c <= last; start = c++->old_end) {
        put_lines(state, ' ', state->old_text, start, c->old_start);
        put_lines(state, '-', state->old_text, c->old_start, c->old_end);
        put_lines(state, '+', state->new_text, c->new_start, c->new_end);
    }
    put_lines(state, ' ', state->old_text, start, end);
}

static int compare_records(const void *a, const void *b)
{
    const p4_rewrite_record *x = a, *y = b;
    return x->offset != y->offset ? (x->offset > y->offset) - (x->offset < y->offset)
                                  : strcmp(x->name, y->name);
}

static void put_file_header(differ *state, const char *start, const char *path)
{
    while (path[0] == '/' || (path[0] == '.' && path[1] == '/'))
        path++;
    ph_append(state->context, &state->out, "%s", start);
    for (const char *next = path; *next; next++)
        ph_append(state->context, &state->out, "%c", (unsigned char)*next < ' ' ? '?' : *next);
    /* A tab tells `patch` where a name with spaces ends. */
    ph_append(state->context, &state->out, strchr(path, ' ') ? "\t\n" : "\n");
}

ph_bytes p4_write_diff(ph_context *context, const char *path, ph_bytes input,
                       const p4_output *output, p4_rewrite_log *log)
{
    differ state = {.context = context,
                    .old_text = input.data,
                    .new_text = output->text.items,
                    .old_size = (uint32_t)input.size,
                    .log = log};
    find_changes(&state, output);
    if (!state.changes.count)
        return (ph_bytes){"", 0};
    qsort(log->items, log->count, sizeof *log->items, compare_records);
    put_file_header(&state, "--- a/", path);
    put_file_header(&state, "+++ b/", path);
    const change *end = state.changes.items + state.changes.count;
    for (const change *first = state.changes.items, *last; first < end; first = last + 1) {
        last = first;
        while (last + 1 < end &&
               last[1].old_start <= context_after(&state, last->old_end, 2 * CONTEXT_LINES))
            last++;
        put_hunk(&state, first, last);
    }
    return (ph_bytes){state.out.items, state.out.count};
}
