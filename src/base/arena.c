#include "base/arena.h"

/* Chunks start small because every function has an arena, and most functions are small. */
enum { SMALLEST_CHUNK = 2 * 1024, LARGEST_CHUNK = 64 * 1024 };
/* Once an arena that only grows is large, its chunks are made to hold huge pages. */
enum { HUGE_CHUNK = 8 * PH_HUGE_PAGE };

typedef struct ph_chunk {
    struct ph_chunk *previous;
    size_t size, size_with_previous;
} ph_chunk;

static size_t chunk_size(const ph_arena *arena, size_t needed)
{
#ifdef PH_CHECKED
    (void)arena;
    return needed;
#else
    const ph_chunk *previous = arena->top.chunk;
    size_t size = previous ? previous->size * 2 : SMALLEST_CHUNK;
    if (previous && !arena->is_reused && previous->size_with_previous >= PH_HUGE_PAGE)
        size = HUGE_CHUNK;
    else if (size > LARGEST_CHUNK)
        size = LARGEST_CHUNK;
    needed = (needed + 7) & ~(size_t)7;
    return size > needed ? size : needed;
#endif
}

void *ph_arena_allocate_slowly(ph_arena *arena, size_t count, size_t item_size)
{
    size_t needed = 0;
    if (__builtin_mul_overflow(count, item_size, &needed) || needed > SIZE_MAX / 4)
        ph_fail_for_memory(arena->context);

    size_t size = chunk_size(arena, needed);
    ph_chunk *chunk = ph_resize(arena->context, NULL, sizeof *chunk + size, 1);
    ph_chunk *previous = arena->top.chunk;
    *chunk = (ph_chunk){previous, size, size + (previous ? previous->size_with_previous : 0)};

    char *memory = (char *)(chunk + 1);
    size_t used = (needed + 7) & ~(size_t)7;
    arena->top = (ph_arena_mark){chunk, memory + (used < size ? used : size), memory + size};
    return memory;
}

size_t ph_arena_size(const ph_arena *arena)
{
    const ph_chunk *chunk = arena->top.chunk;
    return chunk ? chunk->size_with_previous - (size_t)(arena->top.end - arena->top.next) : 0;
}

void ph_arena_restore(ph_arena *arena, ph_arena_mark mark)
{
    while (arena->top.chunk != mark.chunk) {
        ph_chunk *previous = arena->top.chunk->previous;
        ph_free(arena->context, arena->top.chunk);
        arena->top.chunk = previous;
    }
    arena->top = mark;
    arena->is_reused = true;
}

void ph_arena_release(ph_arena *arena)
{
    ph_arena_restore(arena, (ph_arena_mark){0});
}
