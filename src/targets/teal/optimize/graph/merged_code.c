/* What a step or an exit keeps when it comes to stand for another too. */
#include "targets/teal/optimize/graph/graph.h"

#include <stdio.h>

/* Each join copies the text, and go-algorand refuses a line of 64 KiB. */
enum { LONGEST_JOINED = 4096 };

static bool has_part(const char *text, const char *part, const char *between)
{
    size_t length = strlen(part);
    size_t gap = strlen(between);
    for (const char *at = text; at; at = at ? at + gap : NULL) {
        if (strncmp(at, part, length) == 0 &&
            (at[length] == '\0' || strncmp(at + length, between, gap) == 0))
            return true;
        at = strstr(at, between);
    }
    return false;
}

static const char *join_texts(teal_graph *graph, const char *a, const char *b, const char *between)
{
    if (!a || !b)
        return a ? a : b;
    size_t a_length = strnlen(a, LONGEST_JOINED), b_length = strnlen(b, LONGEST_JOINED);
    size_t size = a_length + strlen(between) + b_length + 1;
    if (size > LONGEST_JOINED)
        return a_length >= b_length ? a : b;
    if (has_part(a, b, between))
        return a;
    char *joined = PH_RAW_ARRAY(graph->program->arena, char, size);
    (void)snprintf(joined, size, "%s%s%s", a, between, b);
    return joined;
}

void teal_join_comments(teal_graph *graph, teal_origin *kept, teal_origin other)
{
    const teal_comment *own = teal_comment_of(*kept);
    const teal_comment *added = teal_comment_of(other);
    if (!added || own == added)
        return;
    if (!own) {
        *kept = other;
        return;
    }
    teal_comment *both = PH_NEW(graph->program->arena, teal_comment);
    both->above = join_texts(graph, own->above, added->above, "\n");
    both->beside = join_texts(graph, own->beside, added->beside, " |");
    teal_instruction *instruction =
        PH_COPY_ARRAY(&graph->arena, teal_instruction, kept->instruction, 1);
    instruction->comment = both;
    kept->instruction = instruction;
}

void teal_join_steps(teal_graph *graph, teal_step *kept, const teal_step *others, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        kept[i].is_safe = false;
        if (kept[i].op == TEAL_LOADS || kept[i].op == TEAL_STORES)
            kept[i].spared.first = kept[i].spared.last = 0;
        if (kept[i].op == TEAL_ASSERT)
            teal_join_comments(graph, &kept[i].source, others[i].source);
    }
}
