/* A finite impulse response filter, whose window runs backward. */
#include "common.h"

NOINLINE void kernel(INDEX n, INDEX taps, int32_t *out, const int16_t *in, const int16_t *weight)
{
    for (INDEX i = taps; i < n; i++) {
        uint32_t sum = 0;
        for (INDEX k = 0; k < taps; k++)
            sum += (uint32_t)(in[i - k] * weight[k]);
        out[i] = (int32_t)sum;
    }
}

int main(void)
{
    enum { N = 300, TAPS = 16 };
    int32_t *out = noise(N, sizeof *out);
    int16_t *in = noise(N, sizeof *in);
    kernel(opaque(N), opaque(TAPS), out, in, noise(TAPS, sizeof *in));
    return report(checksum(out, N, sizeof *out));
}
