/* Adds one volume to another, three loops deep. */
#include "common.h"

NOINLINE void kernel(INDEX depth, INDEX height, INDEX width, uint32_t *sum, const uint8_t *in)
{
    for (INDEX z = 0; z < depth; z++)
        for (INDEX y = 0; y < height; y++)
            for (INDEX x = 0; x < width; x++)
                sum[(z * height + y) * width + x] += in[(z * height + y) * width + x];
}

int main(void)
{
    enum { DEPTH = 10, HEIGHT = 12, WIDTH = 20, SIZE = DEPTH * HEIGHT * WIDTH };
    uint32_t *sum = noise(SIZE, sizeof *sum);
    kernel(opaque(DEPTH), opaque(HEIGHT), opaque(WIDTH), sum, noise(SIZE, 1));
    return report(checksum(sum, SIZE, sizeof *sum));
}
