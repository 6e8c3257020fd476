bit<8> bump(inout bit<8> v) { v = v + 1; return v; }
extern bool ask();
header h_t { bit<8> f; }

parser p(inout h_t[2] stack, inout bit<8> x) {
    state start {
        x = stack.last.f & 0;                 // stays
        transition accept;
    }
}

control c(inout bit<8> n, inout bit<8> x, inout bit<4> d, inout bool b, in h_t h) {
    apply {
        x = bump(n) * 0;                      // stays
        x = (x ++ bump(n))[15:8];             // stays
        d = (bump(n) << 6)[3:0];              // stays
        x = bump(n) - bump(n);                // stays
        x = n + bump(n) - n;                  // stays
        x = -(n - bump(n));                   // stays
        x = 8w0 << bump(n);                   // stays
        x = {bump(n), x}[1];                  // stays
        x = bump(n) + 1 + 2;                  // => x = bump(n) + 3;
        b = ask() && false;                   // stays
        b = ask() && true;                    // => b = ask();
        b = false && ask();                   // => b = false;
        b = false || ask();                   // => b = ask();
        b = h.isValid() && false;             // => b = false;
        for (bit<8> i in 8w3 .. 8w3) { x = x + i; } // stays
    }
}
