#include "targets/teal/encodings.h"

#include "base/characters.h"
#include "targets/teal/bytes.h"
#include "targets/teal/hashes.h"

enum { CHECKSUM_SIZE = 4 };

static const struct {
    const char *digits;
    unsigned bits;  /* in a digit */
    unsigned group; /* the fewest digits that make whole bytes */
} alphabets[] = {
    [TEAL_HEX] = {"0123456789abcdef", 4, 2},
    [TEAL_BASE32] = {"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 5, 8},
    [TEAL_BASE64] = {"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", 6, 4},
    [TEAL_BASE64_URL] = {"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_", 6, 4},
};

static int digit_value(teal_encoding encoding, char digit)
{
    if (encoding == TEAL_HEX)
        return ph_digit_value(digit) == PH_NO_DIGIT ? -1 : (int)ph_digit_value(digit);
    const char *found = digit ? strchr(alphabets[encoding].digits, digit) : NULL;
    return found ? (int)(found - alphabets[encoding].digits) : -1;
}

size_t teal_decode(teal_encoding encoding, unsigned demands, ph_bytes text, uint8_t *out)
{
    const char *characters = text.data;
    unsigned bits = alphabets[encoding].bits, group = alphabets[encoding].group;
    size_t size = 0, digits = 0, padding = 0;
    unsigned pending = 0, pending_bits = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (characters[i] == '\n' || characters[i] == '\r')
            continue;
        if (characters[i] == '=') {
            padding++;
            continue;
        }
        int value = digit_value(encoding, characters[i]);
        if (value < 0 || padding)
            return TEAL_UNDECODABLE;
        digits++;
        pending = pending << bits | (unsigned)value;
        pending_bits += bits;
        if (pending_bits >= 8) {
            pending_bits -= 8;
            out[size++] = (uint8_t)(pending >> pending_bits);
            pending &= (1U << pending_bits) - 1;
        }
    }
    bool is_padded = padding || (demands & TEAL_NEEDS_PADDING);
    if (pending_bits >= bits || (is_padded && padding != (group - digits % group) % group))
        return TEAL_UNDECODABLE;
    return pending && (demands & TEAL_IS_STRICT) ? TEAL_UNDECODABLE : size;
}

void teal_encode_address(const uint8_t address[TEAL_ADDRESS_SIZE],
                         char out[TEAL_ADDRESS_LENGTH + 1])
{
    uint8_t hash[TEAL_HASH_SIZE], bytes[TEAL_ADDRESS_SIZE + CHECKSUM_SIZE + 1] = {0};
    teal_sha512_256("", (ph_bytes){address, TEAL_ADDRESS_SIZE}, hash);
    memcpy(bytes, address, TEAL_ADDRESS_SIZE);
    memcpy(bytes + TEAL_ADDRESS_SIZE, hash + TEAL_HASH_SIZE - CHECKSUM_SIZE, CHECKSUM_SIZE);
    for (size_t i = 0; i < TEAL_ADDRESS_LENGTH; i++) {
        uint64_t pair = teal_load_number(bytes + i * 5 / 8, 2);
        out[i] = alphabets[TEAL_BASE32].digits[pair >> (11 - i * 5 % 8) & 31];
    }
    out[TEAL_ADDRESS_LENGTH] = '\0';
}

bool teal_decode_address(ph_bytes text, uint8_t out[TEAL_ADDRESS_SIZE])
{
    uint8_t bytes[TEAL_ADDRESS_LENGTH];
    if (text.size != TEAL_ADDRESS_LENGTH ||
        teal_decode(TEAL_BASE32, 0, text, bytes) != TEAL_ADDRESS_SIZE + CHECKSUM_SIZE)
        return false;
    char again[TEAL_ADDRESS_LENGTH + 1];
    teal_encode_address(bytes, again);
    memcpy(out, bytes, TEAL_ADDRESS_SIZE);
    return memcmp(again, text.data, TEAL_ADDRESS_LENGTH) == 0;
}

void teal_append_hex(ph_context *context, ph_text *text, ph_bytes bytes)
{
    const uint8_t *data = bytes.data;
    PH_RESERVE(context, *text, 2 * bytes.size + 1);
    for (size_t i = 0; i < bytes.size; i++) {
        text->items[text->count++] = alphabets[TEAL_HEX].digits[data[i] >> 4];
        text->items[text->count++] = alphabets[TEAL_HEX].digits[data[i] & 15];
    }
    text->items[text->count] = '\0';
}

static bool is_plain_text(ph_bytes bytes)
{
    const char *data = bytes.data;
    for (size_t i = 0; i < bytes.size; i++) {
        if (data[i] < ' ' || data[i] > '~' || data[i] == '"' || data[i] == '\\')
            return false;
    }
    return bytes.size > 0;
}

void teal_append_literal(ph_context *context, ph_text *text, ph_bytes bytes)
{
    if (is_plain_text(bytes)) {
        ph_append(context, text, "\"%.*s\"", (int)bytes.size, (const char *)bytes.data);
        return;
    }
    ph_append(context, text, "0x");
    teal_append_hex(context, text, bytes);
}

bool teal_names_base64(ph_bytes text)
{
    return teal_same_bytes(text, teal_text_bytes("base64")) ||
           teal_same_bytes(text, teal_text_bytes("b64"));
}
