/* libFuzzer's hooks for mutations that know a format. */
#ifndef PH_FUZZ_MUTATE_H
#define PH_FUZZ_MUTATE_H

#include "harness.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
/* Its own mutations. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

typedef struct {
    uint8_t *data;
    size_t size, room;
    fuzz_dice dice;
} mutation;

typedef struct {
    size_t start, length;
} span;

/* Puts a copy of one part of the input in the place of another, if there is room. */
static inline void replace_span(mutation *m, span old, span source)
{
    uint8_t copy[1024];
    if (source.length > sizeof copy || m->size - old.length + source.length > m->room)
        return;
    memcpy(copy, m->data + source.start, source.length);
    size_t end = old.start + old.length;
    memmove(m->data + old.start + source.length, m->data + end, m->size - end);
    memcpy(m->data + old.start, copy, source.length);
    m->size += source.length - old.length;
}

/* Drops, repeats or moves a part, or puts it in the place of another. */
static inline void rearrange(mutation *m, span part, span other)
{
    switch (fuzz_roll(&m->dice, 4)) {
    case 0: replace_span(m, part, (span){0}); break;
    case 1: replace_span(m, (span){other.start, 0}, part); break;
    case 2: replace_span(m, other, part); break;
    default: {
        size_t before = m->size;
        replace_span(m, (span){other.start, 0}, part);
        if (m->size > before && other.start <= part.start)
            replace_span(m, (span){part.start + part.length, part.length}, (span){0});
        else if (m->size > before && other.start >= part.start + part.length)
            replace_span(m, part, (span){0});
    }
    }
}

#endif
