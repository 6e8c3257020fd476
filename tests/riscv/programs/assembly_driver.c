/* Runs each function of check_assembly.py on many arguments, and prints a checksum for each. */
#include <inttypes.h>
#include <stdio.h>

typedef struct {
    uint64_t first, second;
} results;

typedef results function(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t *);

extern function *const functions[];

enum { RUNS = 300, ARGUMENTS = 6, WORDS = 4 };

static uint64_t state = 1;

static uint64_t below(uint64_t limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 32) % limit;
}

/* Unlike a compiler, this leaves anything at all in an upper half. */
static uint64_t argument(unsigned percent_wild)
{
    if (below(100) >= percent_wild)
        return below(12);
    static const unsigned edges[] = {31, 32, 63};
    uint64_t edge = (uint64_t)1 << (below(2) ? edges[below(3)] : below(64));
    switch (below(5)) {
    case 0: return 0 - below(12);
    case 1: return state ^ state >> 29;
    case 2: return 0 - edge + below(24) - 16;
    default: return edge + below(24) - 16;
    }
}

int main(void)
{
    for (size_t i = 0; functions[i]; i++) {
        uint64_t sum = 0, a[ARGUMENTS], memory[WORDS];
        for (unsigned run = 0; run < RUNS; run++) {
            for (size_t n = 0; n < ARGUMENTS + WORDS; n++)
                *(n < ARGUMENTS ? &a[n] : &memory[n - ARGUMENTS]) = argument(run % 5 * 20);
            results got = functions[i](a[0], a[1], a[2], a[3], a[4], a[5], memory);
            const uint64_t seen[] = {got.first, got.second, memory[0],
                                     memory[1], memory[2],  memory[3]};
            for (size_t n = 0; n < sizeof seen / sizeof *seen; n++)
                sum = (sum ^ sum >> 31) * 1000003 + seen[n];
        }
        printf("f%zu %016" PRIx64 "\n", i, sum);
    }
    return 0;
}
