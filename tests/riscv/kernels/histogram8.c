/* Counts the values in a window of an image. The count's own index comes from memory. */
#include "common.h"

typedef struct {
    INDEX left, top, width, height, pitch;
} window;

NOINLINE void kernel(const window *w, uint64_t *counts, const uint8_t *image)
{
    for (INDEX y = w->top; y < w->top + w->height; y++)
        for (INDEX x = w->left; x < w->left + w->width; x++)
            counts[image[y * w->pitch + x]]++;
}

int main(void)
{
    window w = {opaque(5), opaque(3), opaque(50), opaque(40), opaque(64)};
    uint64_t *counts = noise(256, sizeof *counts);
    kernel(&w, counts, noise(64 * 64, 1));
    return report(checksum(counts, 256, sizeof *counts));
}
