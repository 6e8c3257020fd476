match_kind { exact, ternary }
extern Counter { Counter(); void count(); }
control inner() { apply {} }

control c(inout bit<8> x) {
    Counter() once;
    Counter() twice;
    action set(inout bit<8> to, bit<8> data) { to = data; }
    table t {
        key = {
            x[7:0] : exact;                   // stays
            x & 0xFF : ternary @name("masked"); // => x : ternary @name("masked");
        }
        actions = { set(x[7:0]); }            // stays
        default_action = set(x[7:0], 1 + 1);  // => default_action = set(x[7:0], 2);
        const entries = {
            (1, 2 &&& 0xFF) : set(x[7:0], 2 * 2); // => (1, 2) : set(x[7:0], 4);
        }
        when_empty = set(x[7:0], 1 + 2);      // => when_empty = set(x[7:0], 3);
        size = 1 << 10;                       // => size = 1024;
    }
    apply {
        if (false) { t.apply(); }             // stays
        if (false) { once.count(); }          // stays
        if (false) { inner.apply(); }         // stays
        if (false) { twice.count(); } x = 1;  // => x = 1;
        twice.count();
        @disable_optimization { x = x + 0 + (1 + 1); } // => @disable_optimization { x = x + 0 + 2; }
    }
}
