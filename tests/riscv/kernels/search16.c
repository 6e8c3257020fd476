/* Finds the first large element of each row, and uses the index after the early exit. */
#include "common.h"

NOINLINE uint64_t kernel(INDEX rows, INDEX columns, const uint16_t *m, uint16_t least)
{
    uint64_t sum = 0;
    for (INDEX i = 0; i < rows; i++) {
        INDEX j = 0;
        while (j < columns && m[i * columns + j] < least)
            j++;
        sum = 3 * sum + (uint32_t)j;
    }
    return sum;
}

int main(void)
{
    enum { ROWS = 48, COLUMNS = 64 };
    uint16_t *m = noise(ROWS * COLUMNS, sizeof *m);
    return report(kernel(opaque(ROWS), opaque(COLUMNS), m, (uint16_t)opaque(64500)));
}
