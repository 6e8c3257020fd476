#include "base/arena.h"

/* Chunks start small because every function has an arena, and most functions are small. */
enum { SMALLEST_CHUNK = 2 * 1024, LARGEST_CHUNK = 64 * 1024 };

typedef struct ph_chunk {
    struct ph_chunk *previous;
    size_t size;
} ph_chunk;

static size_t chunk_size(const ph_chunk *previous, size_t needed)
{
#ifdef PH_CHECKED
    (void)previous;
    return needed;
#else
    size_t size = previous ? previous->size * 2 : SMALLEST_CHUNK;
    if (size > LARGEST_CHUNK)
        size = LARGEST_CHUNK;
    needed = (needed + 7) & ~(size_t)7;
    return size > needed ? size : needed;
#endif
}

void *ph_arena_allocate_slowly(ph_arena *arena, size_t count, size_t item_size)
{
    size_t needed = 0;
    if (__builtin_mul_overflow(count, item_size, &needed) || needed > SIZE_MAX / 4)
        ph_fail(arena->context, PH_NO_POSITION, "out of memory");

    size_t size = chunk_size(arena->top.chunk, needed);
    ph_chunk *chunk = ph_resize(arena->context, NULL, sizeof *chunk + size, 1);
    *chunk = (ph_chunk){.previous = arena->top.chunk, .size = size};

    char *memory = (char *)(chunk + 1);
    size_t used = (needed + 7) & ~(size_t)7;
    arena->top = (ph_arena_mark){chunk, memory + (used < size ? used : size), memory + size};
    return memory;
}

void ph_arena_restore(ph_arena *arena, ph_arena_mark mark)
{
    while (arena->top.chunk != mark.chunk) {
        ph_chunk *previous = arena->top.chunk->previous;
        ph_free(arena->context, arena->top.chunk);
        arena->top.chunk = previous;
    }
    arena->top = mark;
}

void ph_arena_release(ph_arena *arena)
{
    ph_arena_restore(arena, (ph_arena_mark){0});
}
