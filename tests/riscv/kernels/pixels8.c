/* Turns three interleaved colours to grey, in images with padded rows. */
#include "common.h"

NOINLINE void kernel(INDEX width, INDEX height, INDEX pitch, uint8_t *grey, const uint8_t *rgb)
{
    for (INDEX y = 0; y < height; y++)
        for (INDEX x = 0; x < width; x++) {
            INDEX at = y * pitch + 3 * x;
            grey[y * width + x] = (uint8_t)((rgb[at] + 2 * rgb[at + 1] + rgb[at + 2]) >> 2);
        }
}

int main(void)
{
    enum { WIDTH = 60, HEIGHT = 40, PITCH = 192 };
    uint8_t *grey = noise(WIDTH * HEIGHT, 1);
    kernel(opaque(WIDTH), opaque(HEIGHT), opaque(PITCH), grey, noise(PITCH * HEIGHT, 1));
    return report(checksum(grey, WIDTH * HEIGHT, 1));
}
