/* One long loop over three arrays, each from an offset of its own. */
#include "common.h"

NOINLINE void kernel(INDEX n, INDEX to, INDEX from, uint32_t *out, const uint32_t *a,
                     const uint16_t *b)
{
    for (INDEX i = 0; i < n; i++)
        out[to + i] = a[from + i] + a[from + i + 1] + b[2 * i];
}

int main(void)
{
    enum { N = 70000 };
    uint32_t *out = noise(N + 9, sizeof *out), *a = noise(N + 9, sizeof *a);
    kernel(opaque(N), opaque(3), opaque(7), out, a, noise(2 * N, 2));
    return report(checksum(out, N + 9, sizeof *out));
}
