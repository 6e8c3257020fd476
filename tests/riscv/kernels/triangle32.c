/* Multiplies a lower triangular matrix by a vector. */
#include "common.h"

NOINLINE void kernel(INDEX n, uint32_t *out, const uint32_t *m, const uint32_t *v)
{
    for (INDEX i = 0; i < n; i++) {
        uint32_t dot = 0;
        for (INDEX j = 0; j < i; j++)
            dot += m[i * n + j] * v[j];
        out[i] = dot;
    }
}

int main(void)
{
    enum { N = 64 };
    uint32_t *out = noise(N, sizeof *out);
    uint32_t *m = noise(N * N, sizeof *m);
    kernel(opaque(N), out, m, noise(N, sizeof *m));
    return report(checksum(out, N, sizeof *out));
}
