const bit<8> twice = 1;
const bit<8> twice = 2;                       // error: 'twice' is declared twice
const bit<8> early = late;                    // error: 'late' is not declared
const bit<8> late = 1;
struct loop_t { loop_t inner; }               // error: inside its own declaration
struct two_t { bit a; bool a; }               // error: 'a' is declared twice
error { Lost, Lost }                          // error: 'Lost' is declared twice
void again() { again(); }                     // error: 'again' is not declared
extern E { void f(in bit a); void f(in bool a); } // error: 'f' is declared twice
void hide(in bit p) { bit p; }                // error: 'p' hides a parameter
void typo() { Missing m; }                    // error: 'Missing' is not declared
parser p() {
    state start { transition nowhere; }       // error: 'nowhere' is not declared
    state accept { }                          // error: is built in
}
parser q() { state other { } }                // error: has no state 'start'
