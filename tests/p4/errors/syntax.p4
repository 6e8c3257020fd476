// The parser goes on after each of these.
struct s_t { bit<8> a bit<8> b; bit c; }      // error: expected ';', but found 'bit'
bit<8> global;                                // error: a variable must be inside
control c(inout bit<8> x) {
    apply {
        x = 1 +;                              // error: expected an expression
        x = x > > 1;                          // error: expected an expression
        x = s_t;                              // error: but found a type
        if (x == 1) bit y;                    // error: needs a block
        x + 1;                                // error: expected '=' or a call
        x = $;                                // error: the byte 0x24
    }
}
const bit last = ;                            // error: expected an expression
