enum bit<8> Code { low = 1 }
const int SEVEN = 7;
header h_t { bit<8> f; }

control c(inout bit<8> x, inout bit<8> y, inout int<8> s, inout bit<2> depth, inout bool b,
          inout bit<128> wide, inout bit<16> h, in Code code, in h_t[4] stack) {
    apply {
        x = stack[depth - 1].f;               // stays
        x = x - 14 + 1;                       // => x = x - 13;
        x = x - 200 + 1;                      // => x = x - 199;
        x = x + 100 + 100;                    // => x = x + 200;
        x = x + 8w1 - 8w3;                    // => x = x - 8w2;
        depth = depth - 2 + 1;                // => depth = depth - 1;
        s = s + 1 - 4;                        // => s = s - 3;
        x = 1 + x;                            // stays
        x = x + 255;                          // stays
        wide = wide - 14 + 1;                 // => wide = wide - 13;
        wide = wide ^ wide;                   // => wide = 128w0;
        x = x * 4;                            // => x = x << 2;
        x = x * 2 + y;                        // => x = (x << 1) + y;
        x = x / 8;                            // => x = x >> 3;
        x = x % 8;                            // => x = x & 7;
        x = -(x << 2);                        // stays
        x = (x + 0) * y;                      // => x = x * y;
        x = y - (x + y) * 1;                  // => x = -x;
        x = (x | y) * 1;                      // => x = x | y;
        x = ~(x & 0);                         // => x = 8w255;
        h = (x & 0) ++ y;                     // => h = 8w0 ++ y;
        h = (x - x + SEVEN) ++ y;             // => h = (bit<8>)SEVEN ++ y;
        h = (code + 0) ++ y;                  // => h = (bit<8>)code ++ y;
        x = ~x & ~y;                          // => x = ~(x | y);
        x = x |+| 0;                          // => x = x;
        x = 0 |-| x;                          // => x = 8w0;
        s = 0 |-| s;                          // stays
        x = x |+| 200 |+| 100;                // => x = 8w255;
        s = s |+| 100 |+| -100;               // stays
        x = x << 256;                         // => x = 8w0;
        s = s >> 256;                         // stays
        x = (x << y) << y;                    // stays
        x = x / x;                            // stays
        x = +x;                               // => x = x;
        x = (bit<8>)(x + y) * 3;              // => x = (x + y) * 3;
        s = (int<8>)x + 0;                    // => s = (int<8>)x;
        b = !(x > y);                         // => b = x <= y;
        b = !(s <= 3);                        // => b = s > 3;
        b = !(stack[0] == stack[1]);          // => b = stack[0] != stack[1];
        b = stack == stack;                   // => b = true;
        x = y - -(x);                         // => x = y + x;
        b = x >= 0;                           // => b = true;
        b = s >= 0;                           // stays
        b = b == false;                       // => b = !b;
        b = b ? false : true;                 // => b = !b;
        x = !b ? x : y;                       // => x = b ? y : x;
        x = true ? 1 : y;                     // => x = 8w1;
        x = b ? x : true ? y + 0 : x;         // => x = b ? x : true ? y : x;

        // A constant here would be an error.
        x = x / (y - y);                      // stays
        x = stack[x - x + 9].f;               // stays
        x = (bit<8>)((int)(s - s - 1) / 2);   // stays
    }
}

// So might one in the place of what is known only for each instance.
control each(inout bit<8> x, inout h_t[4] stack)(bit<8> k, int<8> signed, int n) {
    const bit<8> none = k * 0;                // stays
    table t { actions = { } size = signed - signed - 1; } // stays
    apply {
        x = x / none;
        x = k * 0;                            // => x = 8w0;
        x = x << (k - k + 1);                 // => x = x << 8w1;
        x = x << (signed - signed - 1);       // stays
        x <<= signed - signed - 1;            // stays
        x = (true ? -4 : n) / 2;              // stays
        stack.push_front(signed - signed - 1); // stays
        switch (x) { k - k: { x = 1; } 0: { x = 2; } } // stays
    }
}
