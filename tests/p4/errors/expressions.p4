enum bit<8> Code { one = 1, big = 256 }       // error: does not fit
type bit<8> Port;
header h_t { bit<8> f; }
extern void get(out bit<8> x);
extern void any<T>(in T x);
extern void usual<T>(in T x = 1);
extern void fixed(bit<8> x);
action mixes(in bit<8> x, bit<8> data) { fixed(data + x); } // error: known at compile time
extern void count(int index);
action counts(in bit<8> x) { count(x); }      // error: known at compile time

control c(in bit<8> x, inout bit<16> w, inout int<8> s, inout Port p, inout h_t[2] stack,
          inout Code code) {
    apply {
        w = x;                                // error: expected a value of type 'bit<16>'
        w = w + x;                            // error: different types
        x = 1;                                // error: 'x' is read-only
        w = (bit<16>)s;                       // error: cannot be cast
        s = s / 2;                            // error: '/' is not defined
        w = w % (2 - 2);                      // error: division by zero
        w = 1 << x;                           // error: only by a constant
        w = w << s;                           // error: must be unsigned or a constant
        w = w >> -1;                          // error: cannot be negative
        w = w[16:1];                          // error: must be from 0 to 15
        w = w[x:0];                           // error: known at compile time
        w = ~5;                               // error: '~' is not defined
        w = 1 |+| 2;                          // error: is not defined
        w = x ++ 1;                           // error: '++' is not defined
        w = x == 0 ? 1 : 2;                   // error: both arms have type 'int'
        w = 8w0x;                             // error: is not a number
        p = p + p;                            // error: '+' is not defined
        code = 8w1;                           // error: expected a value of type 'Code'
        stack[2].f = 0;                       // error: out of range
        stack.next.f = 0;                     // error: only in a parser
        stack[0].g = 0;                       // error: has no field 'g'
        stack[0] = {1, 2};                    // error: needs 1 value, not 2
        stack[0] = {g = 1};                   // error: has no field 'g'
        stack.push_front(x);                  // error: known at compile time
        get(x + 1);                           // error: not an l-value
        get();                                // error: needs an argument
        any(1);                               // error: cannot infer the type 'T'
        any<bit, bit>(1);                     // error: takes 1 type argument, not 2
        any({get(_)});                        // error: braces cannot hold a value of type 'void'
        stack[0] = x == 0 ? {f = 1} : {f = w}; // error: expected a value of type 'bit<8>'
        any(x == 0 ? {f = 1} : {#});          // error: cannot infer the type 'T'
        any({x, ...} == {x, ...});            // error: neither operand has a type
        any({{f = x}} == {{g = x}});          // error: has no such field
        any({x, {#}}[0]);                     // error: has no type of its own
        any({f = get(_)} == {f = x});         // error: braces cannot hold a value of type 'void'
        stack.push_front(count = 1);
        stack.push_front(by = 1);             // error: has no parameter 'by'
        for (bit<8> i in {1, ...}) { }        // error: no length for '...' to fill
        usual<bit<8>>();
        usual<bool>(true);
        usual<bool>();                        // error: the default value of 'x' has type 'int'
        if (x) { }                            // error: expected a value of type 'bool'
    }
}
