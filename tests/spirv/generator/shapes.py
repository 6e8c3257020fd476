"""Integer and boolean expression shapes, all defined for every operand value.

A placeholder that appears twice gets the same text both times:

  x y z   expressions           c d    constants            p q  booleans, one for each lane
  s t     constant shifts       n      a divisor above 0    w    a power of two
  0 1     those constants       ones   all bits set         top  the largest value
  last    the width less one    T      the type
"""

import re

PLACEHOLDER = re.compile(r"\b(?:[xyzcdpqstnwT01]|ones|top|last)\b")


def shapes(text: str) -> tuple[str, ...]:
    return tuple(shape.strip() for shape in text.split(";") if shape.strip())


INTEGER_OPERATIONS = shapes("""
    x + y; x + y; x - y; x - y; x * y; x & y; x | y; x ^ y; x ^ y; ~x; -x;
    x + c; x - c; c - x; x * c; x & c; x | c; x ^ c; x << s; x >> s;
    x << (y & last); x >> (y & last); c << (x & last); c >> (x & last);
    x / n; x / w; (x & top) % n; (x & top) % w; x / ((y & last) + 1); c / ((x & last) + 1);
    (x & top) % ((y & last) + 1); min(x, y); max(x, y); min(x, c); max(x, c);
    clamp(x, min(c, d), max(c, d)); clamp(x, min(y, c), max(z, c)); mix(x, y, p); T(p)
""")

INTEGER_FOLDS = shapes("""
    x + 0; x - 0; 0 - x; x * 0; x * 1; x / 1; x * ones; x * w; (x & top) % 1; x << 0; x >> 0;
    x & 0; x | 0; x ^ 0; x & ones; x | ones; x ^ ones; 0 / n; 0 >> (x & last); ones >> (x & last);
    x - x; x ^ x; x & x; x | x; x + x; x & ~x; x | ~x; x ^ ~x; x + ~x; x + -x; ~(~x); -(-x);
    ~x + 1; ~(x - 1); ~(-x); -(~x); ~x + c; c - ~x; ~(x + c); ~(x ^ c); ~x ^ ~y; ~x & ~y; ~x | ~y;
    ~(~x & y); (x + y) - y; (x - y) + y; (x + y) - x; x - (x + y); x - (x - y); (x - y) - x;
    (x + y) - (x + z); (x ^ y) ^ y; x & (x | y); x | (x & y); (x & y) | (x & ~y); x & (~x | y);
    (x | y) - (x & y); (x & y) + (x | y); (x & y) | (x ^ y); (x & y) ^ (x | y); (x & y) & x;
    (x + c) + d; (x + c) - d; (x - c) + d; (x - c) - d; (c - x) + d; (c - x) - d; d - (x + c);
    d - (x - c); d - (c - x); (x + c) + (y + d); (x * c) * d; (x + c) * d; x * c + x * d;
    x * c + x; x * c - x; x * y + x * z; x * y - z * x; -(x + c); -(x - c); -(c - x); -(x - y);
    -(x * c); -x * c; -x * -y; -x + c; -x - c; c - -x; x + -y; x - -y; -(x / n); -x / n;
    (x / n) / w; (x / n) / n; (x * n) / n; (x * w) / w; (x * c) / n; (x / n) * n; (x / n) * c;
    x - (x / n) * n; ((x & top) % n) % n; ((x & top) % n) / n; (x & c) / w; (x >> s) / w;
    (x & c) & d; (x | c) | d; (x ^ c) ^ d; (x & c) | d; (x | c) & d; (x ^ c) & d; (x | c) ^ d;
    (x & c) | (x & d); (x & c) | (y & ~c); (x & c) + (y & ~c); ((x & c) + d) & c;
    (x << s) << t; (x >> s) >> t; (x << s) >> s; (x >> s) << s; (x << s) >> t; (x >> s) << t;
    (x << s) & c; (x >> s) & c; (x & c) >> s; (x | c) >> s; (x & c) << s; (x << s) * c;
    (x * c) << s; (x * w) & c; (x << s) | (y << s); (x >> s) ^ (y >> s); x >> last;
    min(x, x); max(x, x); min(min(x, c), d); max(max(x, c), d); min(max(x, c), d); min(x, 0);
    max(x, 0); min(x, top); max(x, ones); min(x, max(x, y)); max(x, min(x, y)); clamp(x, c, c);
    min(x & c, d); mix(x, x, p); mix(0, 1, p); mix(1, 0, p); mix(c, d, p) + c; mix(c, d, p) & c;
    mix(x, mix(y, z, p), p); mix(mix(x, y, p), z, p); mix(x, mix(x, y, q), p)
""")

SIGNED_ONLY = shapes("""
    abs(x); abs(-x); abs(abs(x)); abs(x & top); sign(x); sign(x) * y; x / -(n | (1 + 1));
    (x | 1) / ones; -(x / -(n | (1 + 1))); -x / -(n | (1 + 1))
""")

UNSIGNED_ONLY = shapes("x % n; x % w; x / (c | 1); x % (c | 1); x / (y | 1); x % (y | 1)")

SCALAR_ONLY = shapes("""
    p ? x : y; p ? c : d; p ? x : x; !p ? x : y; x < y ? x : y; x > y ? x : y; x < y ? y : x;
    x == c ? c : x; x == y ? x : y; x != y ? x : y; x < 0 ? -x : x; p ? x + c : x; p ? ones : 0
""")

WORD_ONLY = shapes("""
    T(bitCount(x)); T(findLSB(x)); T(findMSB(x)); bitfieldReverse(x);
    bitfieldReverse(bitfieldReverse(x))
""")

# The two sides of a comparison.
COMPARED = shapes("""
    x @ y; x @ y; x @ y; x @ c; x @ c; c @ x; x @ 0; x @ x; x @ top; x @ ones; x @ 1;
    (x & w) @ 0; (x & w) @ w; (x & 1) @ (y & 1); (x & last) @ s; (x & c) @ d; (x | c) @ d;
    (x + c) @ d; (x + c) @ x; (c - x) @ d; (x - y) @ 0; (x ^ y) @ 0; (x ^ c) @ d; (x * c) @ d;
    (x + y) @ (x + z); -x @ c; -x @ -y; ~x @ ~y; ~x @ c; (x >> s) @ c; (x << s) @ c; (x / n) @ c;
    ((x & top) % n) @ n; min(x, c) @ d; max(x, y) @ x; mix(c, d, p) @ c; T(p) @ 0; T(p) @ 1
""")

SCALAR_LOGIC = shapes("""
    p && q; p && q; p || q; p || q; p ^^ q; !p; !(!p); p == q; p != q; p && p; p || !p; p && !p;
    !p && !q; !(p || q); p && (p || q); p || (p && q); p == c; p != c; p && c; c || p; p ? q : c;
    p ? c : q; p ? c : d; !p == q
""")

COMPARISON_PAIRS = shapes("""
    x < y && y < z; x <= y && x >= y; x < y || x == y; x < y || x > y; x < c && x < d;
    x > c && x < d; x < c || x > d; x == c || x == d; x != c && x > d; !(x < y); !(x >= c)
""")

VECTOR_LOGIC = shapes("""
    not(p); not(not(p)); equal(p, q); notEqual(p, c); mix(p, q, c); mix(c, p, q)
""")
