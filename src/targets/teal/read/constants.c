/* Operands that are constants or templates. */
#include "targets/teal/encodings.h"
#include "targets/teal/hashes.h"
#include "targets/teal/read/reader.h"

enum { SELECTOR_SIZE = 4 };

ph_bytes teal_defined_as(const teal_reader *reader, ph_bytes name)
{
    uint32_t index = teal_find_name(&reader->definitions, name);
    if (index == TEAL_NO_NAME)
        return name;
    return teal_text_bytes(reader->templates->definitions.items[index] + name.size + 1);
}

bool teal_is_template_name(const teal_reader *reader, ph_bytes name)
{
    for (uint32_t i = 0; i < reader->templates->prefixes.count; i++) {
        if (teal_starts_with(name, reader->templates->prefixes.items[i]))
            return true;
    }
    return teal_starts_with(name, "TMPL_");
}

/* If not, the template takes its default. */
static bool keeps_template(const teal_reader *reader, ph_bytes name, ph_position position)
{
    if (reader->templates->policy == TEAL_REFUSE_TEMPLATES)
        ph_fail(reader->context, position,
                "template '%s' has no value: give it one with -D, or use --template-defaults",
                teal_show(name).text);
    if (memchr(name.data, '\0', name.size))
        ph_fail(reader->context, position, "a template's name cannot hold a NUL");
    return reader->templates->policy == TEAL_KEEP_TEMPLATES;
}

const teal_constant *teal_read_integer(teal_reader *reader, teal_operands *operands)
{
    const teal_token *token = operands->next++;
    uint64_t number = 0;
    if (teal_is_template_name(reader, token->text)) {
        if (keeps_template(reader, token->text, token->position))
            return teal_template(reader->program, TEAL_UINT, token->text.data, token->text.size);
    } else if (!teal_parse_number(token->text, &number)) {
        ph_fail(reader->context, token->position, "'%s' is not an integer from 0 to 2^64 - 1",
                teal_show(token->text).text);
    }
    return teal_uint(reader->program, number);
}

static ph_bytes parse_bytes(teal_reader *reader, ph_bytes text, ph_position position)
{
    uint8_t *bytes = PH_RAW_ARRAY(reader->arena, uint8_t, text.size + 1);
    size_t size = 0;
    const char *problem = teal_parse_bytes(text, bytes, &size);
    if (problem)
        ph_fail(reader->context, position, "bad byte string '%s': %s", teal_show(text).text,
                problem);
    return (ph_bytes){bytes, size};
}

/* Takes `base64 DIGITS` or `base64(DIGITS)` and the like, if that is what comes next. */
static bool take_encoded(teal_reader *reader, teal_operands *operands, ph_bytes *encoding,
                         ph_bytes *digits)
{
    const teal_token *token = operands->next;
    ph_bytes text = token->text;
    if (teal_names_encoding(text)) {
        if (operands->end - token < 2)
            ph_fail(reader->context, teal_token_end(token), "'%s' needs digits after it",
                    teal_show(text).text);
        *encoding = text;
        *digits = token[1].text;
        operands->next += 2;
        return true;
    }
    const char *opening = memchr(text.data, '(', text.size);
    if (!opening || teal_byte_at(text, text.size - 1) != ')')
        return false;
    *encoding = teal_slice(text, 0, (size_t)(opening - (const char *)text.data));
    if (!teal_names_encoding(*encoding))
        return false;
    *digits = teal_defined_as(reader, teal_slice(text, encoding->size + 1, text.size - 1));
    operands->next++;
    return true;
}

static ph_bytes parenthesize(teal_reader *reader, ph_bytes encoding, ph_bytes digits)
{
    size_t size = encoding.size + digits.size + 2;
    char *text = PH_RAW_ARRAY(reader->arena, char, size);
    memcpy(text, encoding.data, encoding.size);
    text[encoding.size] = '(';
    memcpy(text + encoding.size + 1, digits.data, digits.size);
    text[size - 1] = ')';
    return (ph_bytes){text, size};
}

const teal_constant *teal_read_bytes(teal_reader *reader, teal_operands *operands)
{
    ph_position position = operands->next->position;
    ph_bytes encoding, name, text;
    if (take_encoded(reader, operands, &encoding, &name))
        text = parenthesize(reader, encoding, name);
    else
        text = name = operands->next++->text;

    if (teal_is_template_name(reader, name)) {
        if (keeps_template(reader, name, position))
            return teal_template(reader->program, TEAL_BYTES, text.data, text.size);
        return teal_bytes(reader->program, NULL, 0);
    }
    ph_bytes bytes = parse_bytes(reader, text, position);
    if (bytes.size > TEAL_STRING_LIMIT)
        ph_fail(reader->context, position, "the byte string has %zu bytes, and the limit is %d",
                bytes.size, TEAL_STRING_LIMIT);
    return teal_bytes(reader->program, bytes.data, bytes.size);
}

const teal_constant *teal_read_address(teal_reader *reader, teal_operands *operands)
{
    const teal_token *token = operands->next++;
    uint8_t address[TEAL_ADDRESS_SIZE] = {0};
    if (teal_is_template_name(reader, token->text)) {
        if (keeps_template(reader, token->text, token->position))
            return teal_address_template(reader->program, token->text.data, token->text.size);
    } else if (!teal_decode_address(token->text, address)) {
        ph_fail(reader->context, token->position,
                "'%s' is not an address: 58 digits of base 32, which end with a checksum",
                teal_show(token->text).text);
    }
    return teal_bytes(reader->program, address, sizeof address);
}

const teal_constant *teal_read_selector(teal_reader *reader, teal_operands *operands)
{
    const teal_token *token = operands->next++;
    if (!teal_starts_with(token->text, "\""))
        ph_fail(reader->context, token->position, "'method' needs a signature in quotes");
    uint8_t hash[TEAL_HASH_SIZE];
    teal_sha512_256("", parse_bytes(reader, token->text, token->position), hash);
    return teal_bytes(reader->program, hash, SELECTOR_SIZE);
}
