// flags: -DGIVEN=1 -finline-constants
#define ZERO 0
#define SUM x + y
#define NOTHING
#define ID(v) v
#ifndef WIDTH
#define WIDTH 8
#endif
#ifdef WIDE
#define BUMP(v) v = v + 1; v = v + 1
#define MAYBE(call)
typedef bit<16> word_t;
const bit<8> STEP = 2;
#else
#define BUMP(v) v = v + 1
#define MAYBE(call) call
typedef bit<8> word_t;
const bit<8> STEP = 1;
#endif
const bit<8> AFTER = STEP + 1;                // stays
const bit<8> FIXED = 4;
struct fields_t {
    bit<8> always;
#ifdef WIDE
    bit<8> sometimes;
#endif
}
extern Store<T> { Store(); T read(); abstract T update(); }
extern Cell<T> { Cell(T first); T read(); }
enum word_t Flag { low = 1, high = low + 255 + 1 } // stays
enum Mode {
#ifdef WIDE
    wide,
#endif
    narrow
}
const Mode USUAL = ...;

control c(inout bit<8> x, inout bit<8> y, inout word_t w, inout bit<WIDTH> v, inout bool b,
          in fields_t fields) {
    table t { actions = { } }
    Store<word_t>() store = {
        word_t update() { return this.read() + 255 + 1; } // stays
    };
    Cell((word_t)0) cell;
    Cell<bit<8>>((bit<8>)(word_t)0) byte;
    apply {
        x = (bit<8>)cell.read();              // stays
        x = (bit<8>)byte.read();              // => x = byte.read();
        b = USUAL == Mode.narrow;             // stays
        if (false) BUMP(x);                   // stays
        if (false) if (b) BUMP(x);            // stays
        if (false) { BUMP(x); } x = 1;        // => x = 1;
        if (false) { t.apply(); } x = 1;      // stays
        MAYBE(t.apply());
        x = x + ZERO;                         // stays
        x = ZERO - 0;                         // stays
        x = ID(1 + 2);                        // stays
        x = SUM * 1;                          // stays
        x = (SUM) * 1;                        // => x = SUM;
        x = ID(x) + 0;                        // => x = ID(x);
        x = ID(x) - x;                        // stays
        x = ID(x) - ID(x);                    // => x = 8w0;
        x = x + NOTHING 0;                    // stays
        x = x * GIVEN;                        // stays
        x = FIXED + 1;                        // => x = 8w5;
        x = x * STEP;                         // stays
        x = AFTER;                            // stays
        x = fields.minSizeInBits();           // stays
        x = fields.always + 0;                // => x = fields.always;
        w = w + 255 + 1;                      // stays
        w = w + (1 + 1);                      // => w = w + 2;
        w = true ? ... : ...;                 // stays
        x = (bit<8>)w;                        // stays
        v = v & 255;                          // stays
        b = w == 1 && true;                   // => b = w == 1;
        x = 1 + 2                             // stays
#ifdef WIDE
            * 3
#endif
            ;
        if (true) x = 1;                      // stays
#ifdef WIDE
        else x = 2;
#endif
    }
}

control hiding() {
    bit<8> outer;
    bit<8> inner;
    apply {
#ifdef WIDE
        bit<16> outer;
#endif
#ifndef WIDE
        bit<4> inner;
#endif
        outer = 0;
        outer = outer + 255 + 1;              // stays
        inner = inner + 15 + 1;               // stays
    }
}

match_kind { exact }
enum bit<8> Size {
    some = 3
#ifdef WIDE
        + 1
#endif
}
#ifdef WIDE
#define NAMED
extern void pass(inout bit<8> v);
#else
#define NAMED @name("first")
extern void pass(in bit<8> v);
#endif

control naming(inout bit<8> x, inout int<8> s) {
    table t {
        key = {
            x + 0 : exact NAMED;              // stays
            x + 0 : exact                     // stays
#ifndef WIDE
                @name("second")
#endif
                ;
            x + 0 : exact @name("third");     // => x : exact @name("third");
        }
        actions = { }
    }
    apply {
        x = Size.some;                        // stays
        pass(s[7:0]);                         // stays
    }
}

parser choosing(in bit<8> x, in bit<16> y) {
    state start {
        transition select(
#ifdef WIDE
            y
#else
            x
#endif
        ) {
            1 &&& 255: accept;                // stays
        }
    }
}
