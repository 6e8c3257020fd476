/* Characters as bytes. */
#ifndef PH_TARGETS_STACK_ENCODING_H
#define PH_TARGETS_STACK_ENCODING_H

#include "base/characters.h"
#include "targets/stack/options.h"

enum { SM_LONGEST_CHARACTER = PH_LONGEST_UTF8 };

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
    return ph_encode_utf8((uint32_t)code, bytes);
}

#endif
