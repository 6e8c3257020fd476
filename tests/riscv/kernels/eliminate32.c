/* Gaussian elimination, in which both inner loops start after the pivot. */
#include "common.h"

NOINLINE void kernel(INDEX n, uint32_t *m)
{
    for (INDEX k = 0; k < n; k++)
        for (INDEX i = k + 1; i < n; i++) {
            uint32_t factor = m[i * n + k] | 1;
            for (INDEX j = k + 1; j < n; j++)
                m[i * n + j] -= factor * m[k * n + j];
        }
}

int main(void)
{
    enum { N = 32 };
    uint32_t *m = noise(N * N, sizeof *m);
    kernel(opaque(N), m);
    return report(checksum(m, N * N, sizeof *m));
}
