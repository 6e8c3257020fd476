enum Colour { red, green }
enum bit<8> Code { low = 1, high = 200 }
type bit<9> Port;
typedef bit<8> Byte;
const bit<8> LIMIT = 2 * 5;                   // => const bit<8> LIMIT = 10;
header h_t { bit<(4 + 4)> f; }                // => header h_t { bit<8> f; }
header late_t { bit<((false ? 4w1 : 7) * 3)> f; } // => header late_t { bit<5> f; }
extern void log(string message);
extern T any<T>();

control c(inout bit<8> x, inout int<8> s, inout bit<128> wide, inout bool b, inout Port p,
          in h_t h) {
    apply {
        x = 5 - 3;                            // => x = 2;
        x = 8w200 + 100;                      // => x = 8w44;
        x = 0xF0 | 0x0F;                      // => x = 0xFF;
        x = 8w200 |+| 100;                    // => x = 8w255;
        x = 8w1 |-| 2;                        // => x = 8w0;
        s = 8s100 |+| 100;                    // => s = 8s127;
        s = -8s100 |-| 100;                   // => s = -8s128;
        s = 8s127 + 1;                        // => s = -8s128;
        s = -8s1;                             // stays
        s = -8s8 >> 200;                      // => s = -8s1;
        x = 8w1 << 256;                       // => x = 8w0;
        x = (1 << 100) >> 98;                 // => x = 4;
        x = (-7 >> 1) + 4;                    // => x = 0;
        x = 4w1 ++ -4s1;                      // => x = 8w31;
        x = (-1)[11:4];                       // => x = 8w255;
        x = (bit<8>)-8s2;                     // => x = 8w254;
        s = (int<8>)-4s1;                     // => s = -8s1;
        wide = ~128w0;                        // => wide = 128w0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF;
        b = (bool)1w1 && 3 < 2;               // => b = false;
        b = Colour.red == Colour.green;       // => b = false;
        b = {8w1, true} == {8w1, true};       // => b = true;
        log("a" ++ "b");                      // => log("ab");
        x = {x, 8w2}[0];                      // => x = x;

        // These have their type only where they are.
        x = 0 - (Byte)...;                    // => x = -(Byte)...;
        x = x - -(Byte)...;                   // => x = x + (Byte)...;
        x[3:0] = ((Byte)...)[3:0];            // stays
        x = true ? any() : x;                 // stays

        // Names say more than their values.
        x = LIMIT + 1;                        // stays
        x = Code.high + 1;                    // stays
        x = (Byte)(1 + 2);                    // => x = (Byte)3;
        x = h.minSizeInBits();                // stays
        p = (Port)(9w1 + 2);                  // => p = (Port)9w3;
        x = x - x + LIMIT;                    // => x = LIMIT;
        x = 8w0 + 3 * 2;                      // => x = 8w6;
    }
}

const bit<8> FOUR = 4;
typedef bit<FOUR | FOUR / 2> halved_t;        // => typedef bit<(FOUR | FOUR >> 1)> halved_t;
typedef bit<!(FOUR <= 3) ? 1 : 2> chosen_t;   // => typedef bit<(FOUR > 3 ? 1 : 2)> chosen_t;
typedef bit<FOUR | 1 + 1> summed_t;           // => typedef bit<FOUR | 2> summed_t;
