/* Halves an image both ways, two rows and two columns at a step. */
#include "common.h"

NOINLINE void kernel(INDEX height, INDEX width, uint8_t *out, const uint8_t *in)
{
    for (INDEX y = 0; y < height; y += 2)
        for (INDEX x = 0; x < width; x += 2)
            *out++ = (uint8_t)((in[y * width + x] + in[y * width + x + 1] +
                                in[(y + 1) * width + x] + in[(y + 1) * width + x + 1]) >>
                               2);
}

int main(void)
{
    enum { HEIGHT = 64, WIDTH = 80, SIZE = HEIGHT * WIDTH };
    uint8_t *out = noise(SIZE / 4, 1);
    kernel(opaque(HEIGHT), opaque(WIDTH), out, noise(SIZE, 1));
    return report(checksum(out, SIZE / 4, 1));
}
