/* Turns an image through half a circle. */
#include "common.h"

NOINLINE void kernel(INDEX height, INDEX width, uint32_t *out, const uint32_t *in)
{
    for (INDEX y = 0; y < height; y++)
        for (INDEX x = 0; x < width; x++)
            out[(height - 1 - y) * width + (width - 1 - x)] = in[y * width + x];
}

int main(void)
{
    enum { HEIGHT = 40, WIDTH = 56, SIZE = HEIGHT * WIDTH };
    uint32_t *out = noise(SIZE, sizeof *out);
    kernel(opaque(HEIGHT), opaque(WIDTH), out, noise(SIZE, sizeof *out));
    return report(checksum(out, SIZE, sizeof *out));
}
