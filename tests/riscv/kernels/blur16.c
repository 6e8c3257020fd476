/* A three by three box filter with its nine neighbours written out. */
#include "common.h"

NOINLINE void kernel(INDEX height, INDEX width, uint16_t *out, const uint16_t *in)
{
    for (INDEX y = 1; y + 1 < height; y++)
        for (INDEX x = 1; x + 1 < width; x++) {
            INDEX at = y * width + x, up = at - width, down = at + width;
            out[at] = (uint16_t)((in[up - 1] + in[up] + in[up + 1] + in[at - 1] + in[at] +
                                  in[at + 1] + in[down - 1] + in[down] + in[down + 1]) >>
                                 4);
        }
}

int main(void)
{
    enum { HEIGHT = 40, WIDTH = 56, SIZE = HEIGHT * WIDTH };
    uint16_t *out = noise(SIZE, sizeof *out);
    kernel(opaque(HEIGHT), opaque(WIDTH), out, noise(SIZE, sizeof *out));
    return report(checksum(out, SIZE, sizeof *out));
}
