/* Runs each nest of nests.py on many arguments, and prints a checksum for each. */
#define _DEFAULT_SOURCE /* NOLINT: the C library asks for this name */
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>

typedef uint64_t nest(unsigned n, unsigned m, unsigned o, unsigned s, unsigned t, char *memory);

typedef struct {
    nest *run;
    int (*ends)(unsigned n, unsigned m, unsigned o, unsigned s, unsigned t);
} row;

/* The generated table includes this file, and then defines these. */
extern const row rows[];
extern const size_t row_count;

enum { RUNS = 120, WINDOW = 1 << 14, WINDOWS = 17 };

static const size_t window_spacing = (size_t)1 << 30, margin = (size_t)1 << 26;
static char *memory;
static uint64_t state = 1;

static uint32_t below(uint64_t limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((state >> 32) % limit);
}

uint32_t visit(const void *place)
{
    uint64_t offset = (uint64_t)((const char *)place - memory);
    return (uint32_t)(offset ^ offset >> 29);
}

/* Small, or near a power of two, or the negative of either. */
static unsigned argument(unsigned percent_wild)
{
    if (below(100) >= percent_wild)
        return below(8);
    static const unsigned edges[] = {0, 0, 1U << 31, 1U << 30};
    unsigned edge = below(2) ? edges[below(4)] : 1U << below(32);
    return (below(4) ? edge : 0 - edge) + below(24) - 16;
}

/* Every window in which indices of any element size wrap, or cross 2^31. */
static uint64_t sweep(int fills)
{
    uint64_t sum = 0;
    for (size_t n = 0; n < WINDOWS; n++) {
        uint32_t *words = (uint32_t *)(memory + n * window_spacing - WINDOW);
        for (size_t i = 0; i < (size_t)2 * WINDOW / sizeof *words; i++)
            sum = sum * 31 + (fills ? words[i] = below(UINT32_MAX) : words[i]);
    }
    return sum;
}

int main(void)
{
    memory = mmap(NULL, (WINDOWS - 1) * window_spacing + 2 * margin, PROT_READ | PROT_WRITE,
                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return 1;
    memory += margin;
    sweep(1);
    for (size_t i = 0; i < row_count; i++) {
        uint64_t sum = 0;
        for (unsigned run = 0; run < RUNS; run++) {
            unsigned wild = run % 3 * 30, n = argument(wild / 8), m = argument(wild / 4);
            unsigned o = argument(wild), s = argument(wild), t = argument(wild);
            if (rows[i].ends(n, m, o, s, t))
                sum = sum * 1000003 + rows[i].run(n, m, o, s, t, memory);
        }
        printf("nest%zu %016" PRIx64 "\n", i, sum);
    }
    printf("memory %016" PRIx64 "\n", sweep(0));
    return 0;
}
