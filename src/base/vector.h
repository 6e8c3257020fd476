/* Growing arrays. A zeroed vector is empty; growth may move the items. */
#ifndef PH_BASE_VECTOR_H
#define PH_BASE_VECTOR_H

#include "base/context.h"

#define PH_VECTOR(T)                                                                               \
    struct {                                                                                       \
        T *items; /* NOLINT(bugprone-macro-parentheses) */                                         \
        uint32_t count, capacity;                                                                  \
    }

typedef PH_VECTOR(uint32_t) ph_words;

void *ph_vector_grow(ph_context *context, void *items, uint32_t *capacity, size_t needed,
                     size_t item_size) __attribute__((returns_nonnull));

/* Makes room for `extra` more items. */
#define PH_RESERVE(context, vector, extra)                                                         \
    ((size_t)(vector).count + (extra) > (vector).capacity                                          \
         ? (void)((vector).items =                                                                 \
                      ph_vector_grow(context, (vector).items, &(vector).capacity,                  \
                                     (size_t)(vector).count + (extra), sizeof(vector).items[0]))   \
         : (void)0)

/* The item must not be computed by something that changes the same vector. */
#define PH_PUSH(context, vector, ...)                                                              \
    (PH_RESERVE(context, vector, 1), (vector).items[(vector).count] = (__VA_ARGS__),               \
     (void)(vector).count++)

#define PH_POP(vector) ((vector).items[--(vector).count])
#define PH_LAST(vector) ((vector).items[(vector).count - 1])

#define PH_RELEASE(context, vector)                                                                \
    (ph_free(context, (vector).items), (vector).items = NULL,                                      \
     (void)((vector).count = (vector).capacity = 0))

void ph_append_words(ph_context *context, ph_words *vector, const uint32_t *words, uint32_t count);

#endif
