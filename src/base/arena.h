/* Bump allocation, given back all at once or down to a mark. */
#ifndef PH_BASE_ARENA_H
#define PH_BASE_ARENA_H

#include "base/context.h"

#include <string.h>

typedef struct {
    struct ph_chunk *chunk;
    char *next, *end;
} ph_arena_mark;

typedef struct {
    ph_context *context;
    ph_arena_mark top;
    /* Some of its memory has been given back, so that may well happen again. */
    bool is_reused;
} ph_arena;

static inline ph_arena ph_arena_create(ph_context *context)
{
    return (ph_arena){.context = context};
}

void *ph_arena_allocate_slowly(ph_arena *arena, size_t count, size_t item_size)
    __attribute__((returns_nonnull));

/* The memory is not cleared. */
static inline void *ph_arena_allocate(ph_arena *arena, size_t count, size_t item_size)
{
    /* Checked builds give each allocation a chunk of its own, so that ASan sees overruns. */
#ifndef PH_CHECKED
    size_t size = (count * item_size + 7) & ~(size_t)7;
    if (count <= UINT32_MAX && size < (size_t)(arena->top.end - arena->top.next)) {
        char *memory = arena->top.next;
        arena->top.next += size;
        return memory;
    }
#endif
    return ph_arena_allocate_slowly(arena, count, item_size);
}

static inline void *ph_arena_zeroed(ph_arena *arena, size_t count, size_t item_size)
{
    void *memory = ph_arena_allocate(arena, count, item_size);
    return memset(memory, 0, count * item_size);
}

static inline void *ph_arena_copy(ph_arena *arena, const void *items, size_t count,
                                  size_t item_size)
{
    void *memory = ph_arena_allocate(arena, count, item_size);
    return count ? memcpy(memory, items, count * item_size) : memory;
}

#define PH_NEW(arena, T) ((T *)ph_arena_zeroed(arena, 1, sizeof(T)))
#define PH_NEW_ARRAY(arena, T, count) ((T *)ph_arena_zeroed(arena, count, sizeof(T)))
#define PH_RAW_ARRAY(arena, T, count) ((T *)ph_arena_allocate(arena, count, sizeof(T)))
#define PH_COPY_ARRAY(arena, T, items, count) ((T *)ph_arena_copy(arena, items, count, sizeof(T)))

static inline ph_arena_mark ph_arena_save(const ph_arena *arena)
{
    return arena->top;
}

/* How much memory it holds. */
size_t ph_arena_size(const ph_arena *arena);
void ph_arena_restore(ph_arena *arena, ph_arena_mark mark);
void ph_arena_release(ph_arena *arena);

#endif
