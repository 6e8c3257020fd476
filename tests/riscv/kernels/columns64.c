/* Averages each column of a matrix of doubles. */
#include "common.h"

NOINLINE void kernel(INDEX rows, INDEX columns, double *mean, const double *m)
{
    for (INDEX j = 0; j < columns; j++) {
        double sum = 0;
        for (INDEX i = 0; i < rows; i++)
            sum += m[i * columns + j];
        mean[j] = sum / rows;
    }
}

int main(void)
{
    enum { ROWS = 50, COLUMNS = 40 };
    double *m = noise(ROWS * COLUMNS, sizeof *m), *mean = noise(COLUMNS, sizeof *mean);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        m[i] = i % 97;
    kernel(opaque(ROWS), opaque(COLUMNS), mean, m);
    return report(checksum(mean, COLUMNS, sizeof *mean));
}
