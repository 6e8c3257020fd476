#include "base/source.h"

#include "base/encoding.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

ph_source *ph_add_source(ph_context *context, const char *path, ph_bytes bytes)
{
    ph_source *last = context->sources;
    uint64_t start = last ? last->start + (uint64_t)last->bytes.size + 1 : 0;
    if (start + bytes.size >= PH_NO_POSITION)
        ph_fail(context, PH_NO_POSITION, "the files are larger than the limit of 4 GiB in all");

    size_t path_size = strlen(path) + 1;
    ph_source *source = ph_resize(context, NULL, 1, sizeof *source + path_size);
    *source = (ph_source){.path = memcpy(source + 1, path, path_size),
                          .bytes = bytes,
                          .start = (ph_position)start,
                          .previous = last};
    context->sources = source;
    return source;
}

ph_source *ph_copy_source(ph_context *context, const char *path, ph_bytes bytes)
{
    if (bytes.size > PH_LARGEST_INPUT)
        ph_fail(context, PH_NO_POSITION, "the input is larger than the limit of 1 GiB");
    char *copy = ph_resize(context, NULL, bytes.size + 1, 1);
    if (bytes.size)
        memcpy(copy, bytes.data, bytes.size);
    copy[bytes.size] = '\0';
    return ph_add_source(context, path, (ph_bytes){copy, bytes.size});
}

ph_source *ph_read_source(ph_context *context, const char *path, ph_position reason)
{
    if (reason != PH_NO_POSITION && access(path, R_OK) != 0)
        ph_fail(context, reason, "cannot open '%s': %s", path, strerror(errno));
    bool is_standard = strcmp(path, "-") == 0;
    ph_source *source =
        ph_add_source(context, is_standard ? "<stdin>" : path, ph_read_file(context, path));
    source->is_file = !is_standard;
    return source;
}

static bool ends_line(char character)
{
    return character == '\n' || character == '\r';
}

/* A line ends at LF, CR, or one of each in either order. */
static void find_lines(ph_context *context, ph_source *source)
{
    const char *text = source->bytes.data;
    ph_words starts = {0};
    PH_PUSH(context, starts, (uint32_t)ph_byte_order_mark(source->bytes));
    for (uint32_t at = 0; at < source->bytes.size; at++) {
        if (!ends_line(text[at]))
            continue;
        at += ends_line(text[at + 1]) && text[at + 1] != text[at];
        PH_PUSH(context, starts, at + 1);
    }
    source->line_starts = starts;
}

ph_place ph_place_in(ph_context *context, ph_source *source, uint32_t offset)
{
    if (!source->line_starts.items)
        find_lines(context, source);

    const uint32_t *starts = source->line_starts.items;
    uint32_t low = 0, high = source->line_starts.count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(starts[middle] <= offset ? &low : &high) = middle;
    }
    return (ph_place){source, low + 1, offset > starts[low] ? offset - starts[low] + 1 : 1};
}

ph_place ph_place_of(ph_context *context, ph_position position)
{
    ph_source *source = context->sources;
    while (source && source->start > position)
        source = source->previous;
    if (!source || position - source->start > source->bytes.size)
        return (ph_place){0};
    return ph_place_in(context, source, position - source->start);
}
