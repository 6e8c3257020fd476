/* Transposes a square matrix in place, over its upper triangle. */
#include "common.h"

NOINLINE void kernel(INDEX n, uint16_t *m)
{
    for (INDEX i = 0; i < n; i++)
        for (INDEX j = i + 1; j < n; j++) {
            uint16_t upper = m[i * n + j];
            m[i * n + j] = m[j * n + i];
            m[j * n + i] = upper;
        }
}

int main(void)
{
    enum { N = 64 };
    uint16_t *m = noise(N * N, sizeof *m);
    kernel(opaque(N), m);
    return report(checksum(m, N * N, sizeof *m));
}
