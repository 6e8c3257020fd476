/* Digits and UTF-8. Unlike <ctype.h>, none of this depends on the locale. */
#ifndef PH_BASE_CHARACTERS_H
#define PH_BASE_CHARACTERS_H

#include <stdbool.h>
#include <stdint.h>

enum { PH_NO_DIGIT = 16, PH_LONGEST_UTF8 = 4 };

static inline bool ph_is_digit(int character)
{
    return character >= '0' && character <= '9';
}

/* Of a hexadecimal digit in either case. Anything else gives PH_NO_DIGIT, which no base allows. */
static inline unsigned ph_digit_value(int character)
{
    if (ph_is_digit(character))
        return (unsigned)(character - '0');
    int lower = character | 0x20;
    return lower >= 'a' && lower <= 'f' ? (unsigned)(lower - 'a' + 10) : PH_NO_DIGIT;
}

/* The code point is U+10FFFF at most. Returns how many bytes it wrote. */
static inline unsigned ph_encode_utf8(uint32_t point, uint8_t *out)
{
    static const uint8_t first_marks[PH_LONGEST_UTF8] = {0x00, 0xc0, 0xe0, 0xf0};
    unsigned trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    for (unsigned i = trailing; i > 0; i--, point >>= 6)
        out[i] = (uint8_t)(0x80 | (point & 0x3f));
    out[0] = (uint8_t)(first_marks[trailing] | point);
    return trailing + 1;
}

#endif
