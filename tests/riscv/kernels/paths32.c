/* Shortest paths between all pairs: three deep, with a store that is seldom made. */
#include "common.h"

NOINLINE void kernel(INDEX n, uint32_t *d)
{
    for (INDEX k = 0; k < n; k++)
        for (INDEX i = 0; i < n; i++)
            for (INDEX j = 0; j < n; j++)
                if (d[i * n + k] + d[k * n + j] < d[i * n + j])
                    d[i * n + j] = d[i * n + k] + d[k * n + j];
}

int main(void)
{
    enum { N = 24 };
    uint32_t *d = noise(N * N, sizeof *d);
    for (int i = 0; i < N * N; i++)
        d[i] >>= 8;
    kernel(opaque(N), d);
    return report(checksum(d, N * N, sizeof *d));
}
