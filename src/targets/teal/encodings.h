/* Bytes as text, and back. */
#ifndef PH_TARGETS_TEAL_ENCODINGS_H
#define PH_TARGETS_TEAL_ENCODINGS_H

#include "base/file.h"
#include "base/text.h"

enum { TEAL_ADDRESS_SIZE = 32, TEAL_ADDRESS_LENGTH = 58 };

typedef enum { TEAL_HEX, TEAL_BASE32, TEAL_BASE64, TEAL_BASE64_URL } teal_encoding;

enum {
    TEAL_NEEDS_PADDING = 1 << 0,
    /* The bits that are left over must be 0. */
    TEAL_IS_STRICT = 1 << 1,
};

#define TEAL_UNDECODABLE SIZE_MAX

/* Returns the size of the result. `out` needs as much room as the text. Line ends are skipped. */
size_t teal_decode(teal_encoding encoding, unsigned demands, ph_bytes text, uint8_t *out);

bool teal_decode_address(ph_bytes text, uint8_t out[TEAL_ADDRESS_SIZE]);
void teal_encode_address(const uint8_t address[TEAL_ADDRESS_SIZE],
                         char out[TEAL_ADDRESS_LENGTH + 1]);

/* Digits only, with no 0x. */
void teal_append_hex(ph_context *context, ph_text *text, ph_bytes bytes);
/* A string if it is printable, and otherwise hexadecimal. */
void teal_append_literal(ph_context *context, ph_text *text, ph_bytes bytes);

/* Whether it is the word after which two slashes are digits, and start no comment. */
bool teal_names_base64(ph_bytes text);

#endif
