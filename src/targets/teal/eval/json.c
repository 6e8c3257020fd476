/* json_ref. It needs the very text of a member, which a JSON library would not keep. */
#include "base/characters.h"
#include "targets/teal/encodings.h"
#include "targets/teal/eval/pure.h"

enum { REPLACEMENT_CHARACTER = 0xfffd, DEEPEST_NESTING = 1000 };

typedef struct {
    const uint8_t *at, *end;
    ph_arena *arena;
} scanner;

static bool take(scanner *s, const char *characters)
{
    bool matches = s->at < s->end && *s->at && strchr(characters, *s->at);
    s->at += matches;
    return matches;
}

static bool take_all(scanner *s, const char *characters)
{
    const uint8_t *start = s->at;
    while (take(s, characters)) {
    }
    return s->at > start;
}

static void skip_space(scanner *s)
{
    take_all(s, " \t\r\n");
}

static bool take_token(scanner *s, const char *token)
{
    skip_space(s);
    bool matches = teal_starts_with((ph_bytes){s->at, (size_t)(s->end - s->at)}, token);
    s->at += matches ? strlen(token) : 0;
    return matches;
}

static bool take_code_unit(scanner *s, uint32_t *unit)
{
    uint8_t bytes[4];
    if (s->end - s->at < 4 || teal_decode(TEAL_HEX, 0, (ph_bytes){s->at, 4}, bytes) != 2)
        return false;
    s->at += 4;
    *unit = (uint32_t)teal_load_number(bytes, 2);
    return true;
}

/* What follows \u. Half a surrogate pair counts as U+FFFD. */
static bool take_code_point(scanner *s, uint32_t *point)
{
    if (!take_code_unit(s, point))
        return false;
    if (*point >> 11 != 0xd800 >> 11)
        return true;
    scanner rest = *s;
    uint32_t low;
    if (*point < 0xdc00 && take(&rest, "\\") && take(&rest, "u") && take_code_unit(&rest, &low) &&
        low >> 10 == 0xdc00 >> 10) {
        *point = 0x10000 + ((*point & 0x3ff) << 10) + (low & 0x3ff);
        *s = rest;
    } else {
        *point = REPLACEMENT_CHARACTER;
    }
    return true;
}

/* Takes one character of UTF-8, or else one byte, which counts as U+FFFD. */
static uint32_t take_character(scanner *s)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t first = *s->at++;
    if (first < 0x80)
        return first;
    size_t extra = 1 + (size_t)(first >= 0xe0) + (first >= 0xf0);
    uint32_t point = first & (0x3fU >> extra);
    bool is_valid = first >= 0xc0 && first < 0xf8 && (size_t)(s->end - s->at) >= extra;
    for (size_t i = 0; is_valid && i < extra; i++) {
        is_valid = s->at[i] >> 6 == 2;
        point = point << 6 | (s->at[i] & 0x3fU);
    }
    if (!is_valid || point < least[extra] || point > 0x10ffff || point >> 11 == 0xd800 >> 11)
        return REPLACEMENT_CHARACTER;
    s->at += extra;
    return point;
}

static bool take_escape(scanner *s, uint32_t *point)
{
    static const char escapes[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    if (!take(s, escapes))
        return take(s, "u") && take_code_point(s, point);
    *point = (uint32_t)meanings[strchr(escapes, s->at[-1]) - escapes];
    return true;
}

static bool take_string(scanner *s, teal_value *string)
{
    uint8_t bytes[3 * TEAL_STRING_LIMIT];
    size_t size = 0;
    if (!take_token(s, "\""))
        return false;
    while (!take(s, "\"")) {
        if (s->at == s->end || *s->at < ' ')
            return false;
        uint32_t point = take_character(s);
        if (point == '\\' && !take_escape(s, &point))
            return false;
        size += ph_encode_utf8(point, bytes + size);
    }
    teal_resize_bytes(s->arena, string, teal_bytes_value(bytes, size), size);
    return true;
}

static bool take_number(scanner *s)
{
    static const char digits[] = "0123456789";
    take(s, "-");
    if ((!take(s, "0") && !take_all(s, digits)) || (take(s, ".") && !take_all(s, digits)))
        return false;
    if (!take(s, "eE"))
        return true;
    take(s, "+-");
    return take_all(s, digits);
}

static bool skip_value(scanner *s, unsigned depth);

static bool skip_items(scanner *s, const char *closer, unsigned depth)
{
    if (take_token(s, closer))
        return true;
    do {
        teal_value key;
        bool is_keyed = *closer != '}' || (take_string(s, &key) && take_token(s, ":"));
        if (!is_keyed || depth == DEEPEST_NESTING || !skip_value(s, depth + 1))
            return false;
    } while (take_token(s, ","));
    return take_token(s, closer);
}

static bool skip_value(scanner *s, unsigned depth)
{
    teal_value string;
    if (take_token(s, "{"))
        return skip_items(s, "}", depth);
    if (take_token(s, "["))
        return skip_items(s, "]", depth);
    if (s->at < s->end && *s->at == '"')
        return take_string(s, &string);
    return take_token(s, "true") || take_token(s, "false") || take_token(s, "null") ||
           take_number(s);
}

static const char *find_member(scanner *s, teal_value wanted, scanner *member)
{
    static const char invalid[] = "the text is not a JSON object";
    teal_value *keys = PH_RAW_ARRAY(s->arena, teal_value, (size_t)(s->end - s->at) / 4 + 1);
    size_t count = 0;
    if (!take_token(s, "{"))
        return invalid;
    while (!take_token(s, "}")) {
        if ((count && !take_token(s, ",")) || !take_string(s, &keys[count]) || !take_token(s, ":"))
            return invalid;
        skip_space(s);
        const uint8_t *start = s->at;
        if (!skip_value(s, 0))
            return invalid;
        for (size_t i = 0; i < count; i++) {
            if (teal_same_value(keys[i], keys[count]))
                return "the object repeats a key";
        }
        if (teal_same_value(keys[count++], wanted))
            *member = (scanner){start, s->at, s->arena};
    }
    return member->at ? NULL : "the object lacks the key";
}

static bool read_decimal(scanner member, uint64_t *number)
{
    for (; member.at < member.end; member.at++) {
        unsigned digit = *member.at - (unsigned)'0';
        if (digit > 9 || *number > (UINT64_MAX - digit) / 10)
            return false;
        *number = *number * 10 + digit;
    }
    return true;
}

const char *teal_compute_json(teal_computation *c)
{
    teal_value text = c->arguments[0];
    scanner s = {text.bytes, text.bytes + text.number, c->arena}, member = {0};
    const char *failure = find_member(&s, c->arguments[1], &member);
    if (failure)
        return failure;
    /* null passes for any type. */
    bool is_right = *member.at == 'n';
    teal_value *result = c->results;
    switch (teal_field_of(c->instruction)) {
    case TEAL_FIELD_JSON_STRING:
        *result = teal_bytes_value(NULL, 0);
        is_right |= take_string(&member, result) && result->number <= TEAL_STRING_LIMIT;
        break;
    case TEAL_FIELD_JSON_UINT64:
        *result = teal_number_value(0);
        is_right |= read_decimal(member, &result->number);
        break;
    default:
        *result = teal_bytes_value(member.at, (size_t)(member.end - member.at));
        is_right |= *member.at == '{';
    }
    return is_right ? NULL : "the member has another type";
}
