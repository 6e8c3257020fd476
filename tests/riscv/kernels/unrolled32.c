/* Sums rows four elements at a time, and then what is left. */
#include "common.h"

NOINLINE uint32_t kernel(INDEX rows, INDEX columns, const uint32_t *m)
{
    uint32_t sum = 0;
    for (INDEX i = 0; i < rows; i++) {
        INDEX j = 0;
        for (; j + 4 <= columns; j += 4)
            sum += m[i * columns + j] ^ (m[i * columns + j + 1] + m[i * columns + j + 2]) ^
                   m[i * columns + j + 3];
        for (; j < columns; j++)
            sum -= m[i * columns + j];
    }
    return sum;
}

int main(void)
{
    enum { ROWS = 40, COLUMNS = 103 };
    return report(kernel(opaque(ROWS), opaque(COLUMNS), noise(ROWS * COLUMNS, 4)));
}
