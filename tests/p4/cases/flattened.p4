// flags: --flatten
#define TWICE(x) 2 * x
enum Colour { red, green }
enum bit<8> Code { low = 1, high = 200 }
type bit<9> Port;
struct pair_t { bit<8> a; bool b; }
header h_t { bit<((false ? 4w1 : 7) * 3)> f; varbit<9> rest; } // => header h_t { bit<5> f; varbit<9> rest; }
const bit<8> LIMIT = TWICE(5);                // => const bit<8> LIMIT = 10;
const Port CPU = (Port)255;
const Colour BEST = Colour.green;
const pair_t PAIR = {b = true, a = 3};
error { NoError }
struct all_t { pair_t pair; Colour colour; error e; h_t h; bit<8>[2] bytes; }
const all_t SOME = {bytes = {7, ...}, ...};
typedef bit<(SOME.bytes[0] + SOME.bytes[1])> seven_t; // => typedef bit<7> seven_t;
const bool FIRST = SOME.colour == Colour.red; // => const bool FIRST = true;
const error NONE = SOME.e;                    // => const error NONE = error.NoError;
const bool ABSENT = SOME.h.isValid();         // => const bool ABSENT = false;
const bool ZEROED = SOME.pair == {0, false};  // => const bool ZEROED = true;

control c(inout bit<8> x, inout Port p, inout Colour colour, inout pair_t pair, in h_t[3] stack)(
    bit<8> seed) {
    apply {
        x = LIMIT + 1;                        // => x = 8w11;
        x = Code.high + 1;                    // => x = 8w201;
        x = (bit<8>)Code.low;                 // => x = 8w1;
        p = CPU;                              // => p = (Port)9w255;
        colour = BEST;                        // => colour = Colour.green;
        x = PAIR.a;                           // => x = 8w3;
        pair = PAIR;                          // => pair = (pair_t){a = 8w3, b = true};
        x = stack[0].minSizeInBits();         // => x = 5;
        x = stack.maxSizeInBytes();           // => x = 6;
        x = (bit<8>)stack.size;               // => x = 8w3;
        LIMIT.minSizeInBits();                // stays
        x = TWICE(x);                         // => x = x << 1;
        x = seed + 1;                         // stays
    }
}
enum bit<2> Pair { one = 1, two = 2 }
bit named() { switch ((Pair)2) { Pair.one: { return 0; } Pair.two: { return 1; } } } // => bit named() { return 1; }
bit unnamed() { switch ((Pair)3) { Pair.one: { return 0; } Pair.two: { return 1; } } } // stays
