#include "cli/report/listing.h"

#include "cli/report/fragment.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_BYTES = 5 << 20 };

static int compare_lines(const void *first, const void *second)
{
    const cli_listed_line *a = first, *b = second;
    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static ph_bytes code_of(const ph_outline_block *block)
{
    return (ph_bytes){block->code.items, block->code.count};
}

/* The size of the line that starts at `offset`, with its end. */
static size_t line_size(ph_bytes text, size_t offset)
{
    const char *start = (const char *)text.data + offset;
    const char *end = memchr(start, '\n', text.size - offset);
    return end ? (size_t)(end - start) + 1 : text.size - offset;
}

static uint32_t count_lines(ph_bytes text)
{
    uint32_t count = 0;
    for (size_t offset = 0; offset < text.size; offset += line_size(text, offset))
        count++;
    return count;
}

static void index_lines(cli_listing *listing)
{
    uint32_t first = 1;
    for (uint32_t f = 0; f < listing->outline.count; f++) {
        const ph_outline_function *function = &listing->outline.items[f];
        for (uint32_t b = 0; b < function->blocks.count; b++) {
            const ph_outline_block *block = &function->blocks.items[b];
            for (uint32_t i = 0; i < block->positions.count; i++)
                if (block->positions.items[i] != PH_NO_POSITION)
                    PH_PUSH(&listing->context, listing->lines,
                            ((cli_listed_line){block->positions.items[i], first + i}));
            first += count_lines(code_of(block));
        }
    }
    if (listing->lines.items)
        qsort(listing->lines.items, listing->lines.count, sizeof(cli_listed_line), compare_lines);
}

static void make_outline(void *argument)
{
    cli_listing *listing = argument;
    const char *path = listing->request.path;
    ph_source *source = ph_copy_source(&listing->context, path ? path : "", listing->bytes);
    listing->outline =
        listing->target->outline(&listing->context, source->bytes, &listing->request);
    index_lines(listing);
}

void cli_open_listing(cli_listing *listing)
{
    ph_context_init(&listing->context, NULL, NULL);
    listing->request.attachments = NULL;
    listing->has_outline = listing->target && listing->target->outline &&
                           ph_try(&listing->context, make_outline, listing);
}

void cli_close_listing(cli_listing *listing)
{
    ph_context_release(&listing->context);
}

uint32_t cli_line_of(const cli_listing *listing, cli_job *job, ph_position position)
{
    if (position > listing->bytes.size)
        return 0;
    if (listing->is_text)
        return ph_place_of(&job->context, position).line;
    if (!listing->has_outline)
        return 0;

    /* A label has no line of its own, so this finds the first at or after the position. */
    uint32_t low = 0, high = listing->lines.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (listing->lines.items[middle].position < position)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == listing->lines.count)
        return 0;
    const cli_listed_line *found = &listing->lines.items[low];
    return low == 0 && found->position != position ? 0 : found->line;
}

typedef struct {
    size_t lines, bytes;
    bool is_spent;
    uint64_t lines_cut;
} allowance;

/* The whole lines at the start of the text that there is still room for. */
static ph_bytes take(allowance *left, ph_bytes text)
{
    size_t kept = 0;
    for (size_t offset = 0, size = 0; offset < text.size; offset += size) {
        size = line_size(text, offset);
        left->is_spent |= !left->lines || size > left->bytes;
        if (left->is_spent) {
            left->lines_cut++;
            continue;
        }
        left->lines--;
        left->bytes -= size;
        kept += size;
    }
    return (ph_bytes){text.data, kept};
}

/* A name takes a line on the page. */
static bool take_name(allowance *left, const char *name)
{
    size_t size = name ? strlen(name) : 0;
    left->is_spent |= !left->lines || size > left->bytes;
    if (left->is_spent)
        return false;
    left->lines--;
    left->bytes -= size;
    return true;
}

/* Each is [label, code, successors]. */
static void write_blocks(FILE *stream, const ph_outline_function *function, allowance *left)
{
    for (uint32_t b = 0; b < function->blocks.count; b++) {
        const ph_outline_block *block = &function->blocks.items[b];
        bool is_shown = take_name(left, block->label);
        ph_bytes code = take(left, code_of(block));
        if (!is_shown)
            continue;
        (void)fprintf(stream, "%s[", cli_comma(b));
        cli_quote(stream, block->label);
        (void)fputc(',', stream);
        cli_quote_bytes(stream, code);
        (void)fputs(",[", stream);
        for (uint32_t i = 0; i < block->successors.count; i++)
            (void)fprintf(stream, "%s%u", cli_comma(i), block->successors.items[i]);
        (void)fputs("]]", stream);
    }
}

/* Each function is [name, blocks]. */
static void write_outline(FILE *stream, const ph_outline *outline, allowance *left)
{
    (void)fputc('[', stream);
    for (uint32_t f = 0; f < outline->count; f++) {
        const ph_outline_function *function = &outline->items[f];
        bool is_shown = take_name(left, function->name);
        if (is_shown) {
            (void)fprintf(stream, "%s[", cli_comma(f));
            cli_quote(stream, function->name);
            (void)fputs(",[", stream);
        }
        write_blocks(stream, function, left);
        if (is_shown)
            (void)fputs("]]", stream);
    }
    (void)fputc(']', stream);
}

void cli_write_listing(FILE *stream, const cli_listing *listing)
{
    allowance text = {.lines = CLI_MOST_LINES, .bytes = MOST_BYTES}, outline = text;
    (void)fputs("{\"text\":", stream);
    if (listing->is_text)
        cli_quote_bytes(stream, take(&text, listing->bytes));
    else
        (void)fputs("null", stream);
    (void)fputs(",\"outline\":", stream);
    if (listing->has_outline)
        write_outline(stream, &listing->outline, &outline);
    else
        (void)fputs("null", stream);
    (void)fprintf(stream, ",\"textCut\":%" PRIu64 ",\"outlineCut\":%" PRIu64 "}", text.lines_cut,
                  outline.lines_cut);
}
