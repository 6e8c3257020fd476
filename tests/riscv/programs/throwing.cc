// Throws from inside a nest, through a frame whose saved registers hold pointers once optimized.
#include <cstdio>
#include <stdexcept>
#include <vector>

__attribute__((noinline)) unsigned checked(unsigned value, unsigned poison)
{
    if (value == poison)
        throw std::range_error("poison");
    return value * 7;
}

__attribute__((noinline)) void map(unsigned first, unsigned rows, unsigned columns, unsigned *out,
                                   const unsigned *in, unsigned poison)
{
    for (unsigned i = 0; i < rows; i++)
        for (unsigned j = 0; j < columns; j++)
            out[i * columns + j] = checked(in[first + i * columns + j], poison);
}

int main(int count, char **)
{
    const unsigned side = 8 + count;
    std::vector<unsigned> in(200), out(200);
    for (unsigned i = 0; i < in.size(); i++)
        in[i] = i;
    // These live in saved registers, which unwinding has to give back.
    unsigned long a = count, b = 2, c = 3, d = 5, e = 7, f = 11, caught = 0;
    for (unsigned poison = 0; poison < 120; poison += 7) {
        try {
            map(count, side, side, out.data(), in.data(), poison);
        } catch (const std::range_error &) {
            caught++;
        }
        a += b * out[poison], b += c * a, c += d * b, d += e * c, e += f * d, f += a * e;
    }
    std::printf("%lu caught, %lx\n", caught, a ^ b ^ c ^ d ^ e ^ f);
}
