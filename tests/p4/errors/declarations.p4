match_kind { exact }
header h_t { error e; }                       // error: a field of a header cannot
header_union u_t { bit f; }                   // error: a field of a header_union cannot
struct s_t { int i; }                         // error: a field of a struct cannot
type s_t wrapped_t;                           // error: 'type' needs
const int<0> none = 0;                        // error: a width must be from 1
bit missing(in bool b) { if (b) return 1; }   // error: does not return a value on every path
void leave() { exit; }                        // error: 'exit' cannot be used in a function
void stop() { break; }                        // error: only in a loop
extern Abstract { Abstract(); abstract void f(); }
Abstract() partial;                           // error: does not implement
control Stage(inout bit x);
package Top(Stage s);
package Directed(in bit x);                   // error: cannot have a direction
const list<bit> bits = {1, ...};              // error: no length for '...' to fill
const list<bit> no_bits = ...;                // error: has no default value
const tuple<match_kind, bit> kept = {exact, ...};
const tuple<bit, match_kind> lost = {1, ...}; // error: has no default value
@name action nameless() { }                   // error: @name takes one string
control wrong(in bit x) { apply { } }
wrong() outside;                              // error: at the top level
Top(wrong()) main;                            // error: expected a value of type 'Stage'

parser p(in bit<8> x) {
    value_set<bit<8>>(-1) few;                // error: must be at least 0
    state start {
        return;                               // error: cannot be used in a parser
        transition select(x) {
            (1, 2): accept;                   // error: this keyset has 2 values
            true: accept;                     // error: expected a value of type 'bit<8>'
        }
    }
}

control c(inout bit<8> x) {
    action a(inout bit<8> to, bit<8> data) { }
    action b(bit<8> data, in bit late) { }    // error: must come before the others
    action other() { }
    table bare { key = { x : exact; } }       // error: has no 'actions'
    table t {
        key = { x : exact; }
        actions = { a(x, 1); }                // error: the control plane gives its value
        default_action = other;               // error: is not one of the table's actions
        size = -1;                            // error: must be at least 0
        priority_delta = 0;                   // error: must be at least 1
        largest_priority_wins = 1;            // error: expected a value of type 'bool'
        entries = { 1 : a(x, x); }            // error: known at compile time
    }
    action applies() { t.apply(); }           // error: cannot be applied from an action
    apply {
        switch (x) { 1: 2 - 1: { } }          // error: has this label already
        switch (x) { default: 1: { } }        // error: after 'default'
        switch (t.apply().action_run) { other: { } } // error: is not an action of the table
    }
}
