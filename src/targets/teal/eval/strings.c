/* Byte strings, and the opcodes that treat a number as bits. */
#include "targets/teal/encodings.h"
#include "targets/teal/eval/pure.h"

static const char out_of_range[] = "the range is beyond the end",
                  too_long[] = "the result has more than 4096 bytes";

/* `*part` points into `whole`. */
static const char *extract_part(teal_value whole, uint64_t start, uint64_t length, teal_value *part)
{
    if (start > whole.number || length > whole.number - start)
        return out_of_range;
    *part = teal_bytes_value(whole.bytes + start, length);
    return NULL;
}

static const char *replace_part(ph_arena *arena, teal_value whole, uint64_t start, teal_value part,
                                teal_value *result)
{
    if (start > whole.number || part.number > whole.number - start)
        return out_of_range;
    memcpy(teal_resize_bytes(arena, result, whole, whole.number) + start, part.bytes, part.number);
    return NULL;
}

static const char *substring(teal_computation *c, uint64_t start, uint64_t end)
{
    return end < start ? "the range ends before it starts"
                       : extract_part(c->arguments[0], start, end - start, c->results);
}

static const char *extract_number(teal_computation *c, uint64_t start, uint64_t size)
{
    teal_value part;
    const char *failure = extract_part(c->arguments[0], start, size, &part);
    if (!failure)
        c->results[0] = teal_number_value(teal_load_number(part.bytes, size));
    return failure;
}

static const char *concatenate(teal_computation *c)
{
    teal_value left = c->arguments[0], right = c->arguments[1];
    if (left.number + right.number > TEAL_STRING_LIMIT)
        return too_long;
    uint8_t *bytes = teal_resize_bytes(c->arena, c->results, left, left.number + right.number);
    memcpy(bytes + left.number, right.bytes, right.number);
    return NULL;
}

/* A number's bits count from its lowest, and a string's from the highest of its first byte. */
static const char *access_bit(teal_computation *c, bool sets)
{
    teal_value target = c->arguments[0];
    uint64_t index = c->arguments[1].number, bit = sets ? c->arguments[2].number : 0;
    if (bit > 1)
        return "a bit is 0 or 1";
    if (index >= (target.bytes ? target.number * 8 : 64))
        return out_of_range;
    uint64_t word = target.bytes ? target.bytes[index / 8] : target.number;
    uint64_t shift = target.bytes ? 7 - index % 8 : index;
    uint64_t changed = (word & ~((uint64_t)1 << shift)) | bit << shift;
    if (sets && target.bytes)
        teal_resize_bytes(c->arena, c->results, target, target.number)[index / 8] =
            (uint8_t)changed;
    else
        c->results[0] = teal_number_value(sets ? changed : word >> shift & 1);
    return NULL;
}

static const char *set_byte(teal_computation *c)
{
    uint8_t byte = (uint8_t)c->arguments[2].number;
    if (byte != c->arguments[2].number)
        return "a byte is at most 255";
    return replace_part(c->arena, c->arguments[0], c->arguments[1].number,
                        teal_bytes_value(&byte, 1), c->results);
}

static uint64_t bit_length(teal_value value)
{
    if (!value.bytes)
        return value.number ? 64 - (unsigned)__builtin_clzll(value.number) : 0;
    for (size_t i = 0; i < value.number; i++) {
        if (value.bytes[i])
            return (value.number - 1 - i) * 8 + bit_length(teal_number_value(value.bytes[i]));
    }
    return 0;
}

/* The shorter string is padded with zeros in front. */
static void combine_bits(teal_computation *c)
{
    teal_op op = c->instruction->op;
    teal_value left = c->arguments[0], right = c->arguments[op != TEAL_B_BIT_NOT];
    size_t size = left.number > right.number ? left.number : right.number;
    uint8_t *bytes = teal_new_bytes(c->arena, c->results, size);
    for (size_t back = 1; back <= size; back++) {
        unsigned a = back <= left.number ? left.bytes[left.number - back] : 0;
        unsigned b = back <= right.number ? right.bytes[right.number - back] : 0;
        bytes[size - back] = (uint8_t)(op == TEAL_B_BIT_OR    ? a | b
                                       : op == TEAL_B_BIT_AND ? a & b
                                       : op == TEAL_B_BIT_XOR ? a ^ b
                                                              : ~a);
    }
}

static const char *decode_base64(teal_computation *c)
{
    bool is_standard = teal_field_of(c->instruction) == TEAL_FIELD_BASE64_STD_ENCODING;
    uint8_t *bytes = teal_new_bytes(c->arena, c->results, c->arguments[0].number);
    c->results[0].number = teal_decode(is_standard ? TEAL_BASE64 : TEAL_BASE64_URL, TEAL_IS_STRICT,
                                       teal_bytes_of(c->arguments[0]), bytes);
    return c->results[0].number == TEAL_UNDECODABLE ? "the text is not base 64" : NULL;
}

const char *teal_compute_string(teal_computation *c)
{
    const teal_value *in = c->arguments;
    const uint8_t *immediates = c->instruction->immediates;
    switch (c->instruction->op) {
    case TEAL_LEN: c->results[0] = teal_number_value(in[0].number); return NULL;
    case TEAL_BITLEN: c->results[0] = teal_number_value(bit_length(in[0])); return NULL;
    case TEAL_ITOB:
        teal_store_number(teal_new_bytes(c->arena, c->results, 8), 8, in[0].number);
        return NULL;
    case TEAL_BTOI:
        return in[0].number > 8 ? "the string has more than 8 bytes"
                                : extract_number(c, 0, in[0].number);
    case TEAL_BZERO:
        if (in[0].number > TEAL_STRING_LIMIT)
            return too_long;
        teal_new_bytes(c->arena, c->results, in[0].number);
        return NULL;
    case TEAL_CONCAT: return concatenate(c);
    case TEAL_SUBSTRING: return substring(c, immediates[0], immediates[1]);
    case TEAL_SUBSTRING3: return substring(c, in[1].number, in[2].number);
    case TEAL_EXTRACT:
        return substring(c, immediates[0],
                         immediates[1] ? (uint64_t)immediates[0] + immediates[1] : in[0].number);
    case TEAL_EXTRACT3: return extract_part(in[0], in[1].number, in[2].number, c->results);
    case TEAL_GETBYTE: return extract_number(c, in[1].number, 1);
    case TEAL_EXTRACT_UINT16: return extract_number(c, in[1].number, 2);
    case TEAL_EXTRACT_UINT32: return extract_number(c, in[1].number, 4);
    case TEAL_EXTRACT_UINT64: return extract_number(c, in[1].number, 8);
    case TEAL_REPLACE2: return replace_part(c->arena, in[0], immediates[0], in[1], c->results);
    case TEAL_REPLACE3: return replace_part(c->arena, in[0], in[1].number, in[2], c->results);
    case TEAL_GETBIT: return access_bit(c, false);
    case TEAL_SETBIT: return access_bit(c, true);
    case TEAL_SETBYTE: return set_byte(c);
    case TEAL_BASE64_DECODE: return decode_base64(c);
    default: combine_bits(c); return NULL;
    }
}
