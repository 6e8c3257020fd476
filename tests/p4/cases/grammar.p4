// flags: -O0
// Corners of the grammar and of the type rules, all of which are accepted.
#define JOIN(a, b) a ## b
#define QUOTE(a) #a
#define CALL(f, ...) f(0, ## __VA_ARGS__)
#define self self
#define NOTHING
#if defined(JOIN) && (1 << 4 | 1) == 17 && -1 < 0 && !(-1 < 0u) && (1 || 1 / 0)
const bit<8> JOIN(fir, st) = JOIN(8w, 1);
#elif 1
#error this isn't read
#endif
#if 0
#elifdef UNSET
#error not defined
#elifndef JOIN
#error defined
#elifdef JOIN
#define FOUND first
#else
#error taken already
#endif
const bit<8> found = FOUND;
const string text = QUOTE("a" + b);
const int self = 0x_f + 0b11 + 0o7 + 0d9 + 0377;
const bit<self - 410> one = 1;
error { Mine }
match_kind { exact, }
enum int<4> Signed { low = -8, next = low + 1, }
struct box<T> { T content; }
typedef tuple<box<tuple<bit<8>>>, bool> nested_t;
typedef header inner_t { bit f; } renamed_t;
extern void take(in bit<8> a, in bit<8> b = 2);
extern void pick(in bit<8> this_one);
extern void pick(in bool that_one);
extern void same<T>(in T a, in T b);
action named_like_a_type(in inner_t inner_t, in tuple<inner_t> other) { }
T identity<T>(in T value) @atomic { return value; }
extern Store<T> {
    Store(T initial);
    abstract T update(in T old, @optional in bool is_first);
    T read();
}
control Stage<H>(inout H headers);
package Pipeline<H>(Stage<H> stage, @optional Stage<H> second);

@pragma anything at all
NOTHING typedef bit<8> after_pragma_t;
@free(form ) @structured[a = 1, b = "two",]
control c(inout renamed_t h) {
    Store(8w0) store = { bit<8> update(in bit<8> old) { return old + this.read(); } };
    apply {
        after_pragma_t key = first;
        bit<8> type = (bit<8>)-key;
        bit<8> state = (key) - type;
        state >>= 1;
        state |+|= key >> 1;
        CALL(take);
        CALL(take, state);
        pick(that_one = key < identity<bit<8>>(type));
        box<bit<8>> boxed = {content = 1};
        boxed = {...};
        h = {#};
        boxed = key == 0 ? {content = 1} : (key == 1 ? {2} : {...});
        h = key == 0 ? {...} : {#};
        same({key}, boxed);
        bit<4> cells[2] = {key[1 +: 4], .one ++ 3w0};
        for (bit<4> cell in cells) { if (cell == 0) break; }
        for (bit<8> i = 0, key = 1; i < 2; i += 1) continue;
    }
}
Pipeline(c()) main;
extern void count(int index);
action counts(bit<4> index) { count(index); }
