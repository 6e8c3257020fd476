/* Returns from the middle of a nest, with the place at which two matrices differ. */
#include "common.h"

NOINLINE uint32_t kernel(INDEX rows, INDEX columns, const uint32_t *a, const uint32_t *b)
{
    for (INDEX i = 0; i < rows; i++)
        for (INDEX j = 0; j < columns; j++)
            if (a[i * columns + j] != b[i * columns + j])
                return (uint32_t)(i * 1000 + j);
    return 0;
}

int main(void)
{
    enum { ROWS = 48, COLUMNS = 64, SIZE = ROWS * COLUMNS };
    uint32_t *a = noise(SIZE, sizeof *a), *b = noise(SIZE, sizeof *b);
    for (int i = 0; i < SIZE - 77; i++)
        b[i] = a[i];
    return report(kernel(opaque(ROWS), opaque(COLUMNS), a, b));
}
