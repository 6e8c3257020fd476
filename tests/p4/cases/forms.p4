// flags: @share/p4c.flags -fcast-to-slice
header h_t { bit<8> f; }

control c(inout bit<8> x, inout bit<8> y, inout bit<4> n, inout bit<2> depth, in bool b,
          in h_t[4] stack) {
    apply {
        x = stack[depth - 1].f;               // => x = stack[depth + 2w3].f;
        x = x - 14 + 1;                       // => x = x + 8w243;
        x = 3 & x;                            // => x = x & 3;
        x = 3 - x;                            // stays
        x = ~x ^ y;                           // => x = ~(x ^ y);
        n = x[2 +: 4];                        // => n = x[5:2];
        n = (x ++ y)[9:6];                    // => n = x[1:0] ++ y[7:6];
        n = (bit<4>)x;                        // => n = x[3:0];
        x = (!b ? stack[0] : stack[1]).f;     // => x = (b ? stack[1] : stack[0]).f;
        if (!b) { x = 1; } else { x = 2; }    // => if (b) { x = 2; } else { x = 1; }
        switch (x) { 0: { y = 1; } 1: }       // => switch (x) { 0: { y = 1; } 1: { } }
    }
}

extern Sink { Sink(); void put(bit<4> datum); }
Sink() sink;
action give(bit<8> data) {
    sink.put((bit<4>)data);                   // => sink.put(data[3:0]);
}
