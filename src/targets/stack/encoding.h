/* Characters as bytes. */
#ifndef PH_TARGETS_STACK_ENCODING_H
#define PH_TARGETS_STACK_ENCODING_H

#include "targets/stack/options.h"

enum { SM_LONGEST_CHARACTER = 4 };

/* Returns how many bytes it wrote, which is 0 if the value is not a character. */
static inline unsigned sm_encode(sm_encoding encoding, int64_t value,
                                 uint8_t bytes[SM_LONGEST_CHARACTER])
{
    uint64_t code = (uint64_t)value;
    if (code < 0x80 || encoding == SM_BYTES) {
        bytes[0] = (uint8_t)code;
        return code <= UINT8_MAX;
    }
    if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return 0;
    unsigned trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    bytes[0] = (uint8_t)(0xFF80U >> trailing | code >> 6 * trailing);
    for (unsigned n = 1; n <= trailing; n++)
        bytes[n] = (uint8_t)(0x80 | (code >> 6 * (trailing - n) & 0x3F));
    return trailing + 1;
}

#endif
