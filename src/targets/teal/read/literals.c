/* The spellings of numbers, byte strings and sets of slots. */
#include "base/characters.h"
#include "targets/teal/bytes.h"
#include "targets/teal/encodings.h"
#include "targets/teal/read/read.h"
#include "targets/teal/transaction_names.h"

/* Also says how long the prefix is. */
static unsigned base_of(ph_bytes text, size_t *prefix)
{
    *prefix = 0;
    if (text.size < 2 || teal_byte_at(text, 0) != '0')
        return 10;
    *prefix = 2;
    switch (teal_byte_at(text, 1) | 0x20) {
    case 'x': return 16;
    case 'o': return 8;
    case 'b': return 2;
    default: *prefix = 1; return 8;
    }
}

bool teal_parse_number(ph_bytes text, uint64_t *number)
{
    size_t start;
    unsigned base = base_of(text, &start);
    *number = 0;
    for (size_t at = start; at < text.size; at++) {
        if (teal_byte_at(text, at) == '_' && at > 0 && at + 1 < text.size)
            at++;
        unsigned digit = ph_digit_value(teal_byte_at(text, at));
        if (digit >= base || *number > (UINT64_MAX - digit) / base)
            return false;
        *number = *number * base + digit;
    }
    return text.size > start;
}

bool teal_parse_named_number(ph_bytes text, uint64_t *number)
{
    for (*number = 0; *number < TEAL_TYPE_COUNT; ++*number) {
        const teal_type_name *names = &teal_type_names[*number];
        if (teal_same_bytes(text, teal_text_bytes(names->brief)) ||
            teal_same_bytes(text, teal_text_bytes(names->full)))
            return true;
    }
    for (*number = 0; *number < TEAL_ACTION_COUNT; ++*number) {
        if (teal_same_bytes(text, teal_text_bytes(teal_action_names[*number])))
            return true;
    }
    return false;
}

static const char *parse_string(ph_bytes text, uint8_t *out, size_t *size)
{
    static const char escapes[] = "nrt\\\"", meanings[] = "\n\r\t\\\"";
    if (text.size < 2 || teal_byte_at(text, text.size - 1) != '"')
        return "the string has no closing quote";
    size_t end = text.size - 1;
    *size = 0;
    for (size_t at = 1; at < end; at++) {
        uint8_t character = teal_byte_at(text, at);
        if (character != '\\') {
            out[(*size)++] = character;
            continue;
        }
        if (++at == end)
            return "the string has no closing quote";
        character = teal_byte_at(text, at);
        const char *escape = character ? strchr(escapes, character) : NULL;
        if (escape) {
            out[(*size)++] = (uint8_t)meanings[escape - escapes];
        } else if (character != 'x') {
            return "the only escapes are \\n, \\r, \\t, \\\\, \\\" and \\xNN";
        } else if (at + 2 < end &&
                   teal_decode(TEAL_HEX, 0, teal_slice(text, at + 1, at + 3), out + *size) == 1) {
            ++*size;
            at += 2;
        } else {
            return "\\x needs two hexadecimal digits";
        }
    }
    return NULL;
}

const char *teal_parse_bytes(ph_bytes text, uint8_t *out, size_t *size)
{
    static const struct {
        const char *opening;
        teal_encoding encoding;
    } forms[] = {{"base64(", TEAL_BASE64},
                 {"b64(", TEAL_BASE64},
                 {"base32(", TEAL_BASE32},
                 {"b32(", TEAL_BASE32}};
    if (teal_starts_with(text, "\""))
        return parse_string(text, out, size);
    if (teal_starts_with(text, "0x")) {
        *size = teal_decode(TEAL_HEX, 0, teal_slice(text, 2, text.size), out);
        return *size == TEAL_UNDECODABLE ? "0x needs pairs of hexadecimal digits" : NULL;
    }
    for (size_t i = 0; i < PH_COUNT_OF(forms); i++) {
        if (!teal_starts_with(text, forms[i].opening))
            continue;
        if (teal_byte_at(text, text.size - 1) != ')')
            return "the closing parenthesis is missing";
        bool is_base64 = forms[i].encoding == TEAL_BASE64;
        ph_bytes digits = teal_slice(text, strlen(forms[i].opening), text.size - 1);
        *size = teal_decode(forms[i].encoding, is_base64 ? TEAL_NEEDS_PADDING : 0, digits, out);
        if (*size != TEAL_UNDECODABLE)
            return NULL;
        return is_base64 ? "it is not padded base 64" : "it is not base 32";
    }
    return "expected \"text\", 0x, base64 or base32";
}

static bool parse_slot(ph_bytes text, size_t *at, teal_slot *slot)
{
    while (*at < text.size && teal_is_blank(teal_byte_at(text, *at)))
        ++*at;
    size_t start = *at;
    for (*slot = 0; *at < text.size && ph_digit_value(teal_byte_at(text, *at)) < 10; ++*at) {
        *slot = *slot * 10 + ph_digit_value(teal_byte_at(text, *at));
        if (*slot >= TEAL_SLOT_COUNT)
            return false;
    }
    bool has_digits = *at > start;
    while (*at < text.size && teal_is_blank(teal_byte_at(text, *at)))
        ++*at;
    return has_digits;
}

bool teal_parse_slot_set(ph_bytes text, teal_slot_set *set)
{
    if (teal_same_bytes(text, teal_text_bytes("none")))
        return true;
    if (teal_same_bytes(text, teal_text_bytes("all")))
        text = teal_text_bytes("0-255");
    for (size_t at = 0;; at++) {
        teal_slot first;
        if (!parse_slot(text, &at, &first))
            return false;
        teal_slot last = first;
        if (at < text.size && teal_byte_at(text, at) == '-') {
            at++;
            if (!parse_slot(text, &at, &last) || last < first)
                return false;
        }
        for (teal_slot slot = first; slot <= last; slot++)
            teal_slot_set_add(set, slot);
        if (at == text.size || teal_byte_at(text, at) != ',')
            return at == text.size;
    }
}
