/* Lines to tokens, and macros. */
#include "base/characters.h"
#include "targets/teal/encodings.h"
#include "targets/teal/read/reader.h"

teal_shown teal_show(ph_bytes text)
{
    teal_shown shown;
    ph_printable(shown.text, sizeof shown.text, text.data, text.size);
    return shown;
}

static bool is_separator(uint8_t character)
{
    return teal_is_blank(character) || character == ';';
}

static bool starts_comment(ph_bytes line, size_t at)
{
    return at + 1 < line.size && teal_byte_at(line, at) == '/' && teal_byte_at(line, at + 1) == '/';
}

bool teal_names_encoding(ph_bytes text)
{
    return teal_names_base64(text) || teal_same_bytes(text, teal_text_bytes("base32")) ||
           teal_same_bytes(text, teal_text_bytes("b32"));
}

/* Base 64 may hold two slashes. As in go-algorand, no quote after a backslash ends a string, even
 * if that backslash is itself escaped. */
static size_t end_of_token(ph_bytes line, size_t start, bool is_base64)
{
    bool is_string = teal_byte_at(line, start) == '"';
    size_t at = start + is_string;
    for (; at < line.size; at++) {
        uint8_t character = teal_byte_at(line, at);
        if (is_string)
            is_string = character != '"' || teal_byte_at(line, at - 1) == '\\';
        else if (is_separator(character) || (!is_base64 && starts_comment(line, at)))
            break;
        else if (character == '(' && teal_names_base64(teal_slice(line, start, at)))
            is_base64 = true;
        else if (character == ')')
            is_base64 = false;
    }
    return at;
}

ph_bytes teal_split_line(teal_reader *reader, ph_bytes line, ph_position position)
{
    reader->written.count = 0;
    bool is_base64 = false;
    for (size_t at = 0; at < line.size;) {
        uint8_t character = teal_byte_at(line, at);
        if (teal_is_blank(character)) {
            at++;
            continue;
        }
        if (!is_base64 && starts_comment(line, at))
            return teal_slice(line, at + 2, line.size);
        size_t end = character == ';' ? at + 1 : end_of_token(line, at, is_base64);
        teal_token token = {teal_slice(line, at, end), position + (ph_position)at};
        PH_PUSH(reader->context, reader->written, token);
        is_base64 = !is_base64 && teal_names_base64(token.text);
        at = end;
    }
    return (ph_bytes){0};
}

/* Adds a token, or starts on its macro. Messages point to `use`, which is on the present line. */
static void take_token(teal_reader *reader, ph_bytes text, ph_position use)
{
    if (++reader->token_count > TEAL_TOKEN_LIMIT)
        ph_fail(reader->context, use, "the program has more than %d tokens", TEAL_TOKEN_LIMIT);
    text = teal_defined_as(reader, text);
    uint32_t index = teal_find_name(&reader->macro_names, text);
    if (index == TEAL_NO_NAME) {
        PH_PUSH(reader->context, reader->expanded, (teal_token){text, use});
        return;
    }
    if (reader->macros.items[index].is_expanding)
        ph_fail(reader->context, use, "macro '%s' expands to itself", teal_show(text).text);
    reader->macros.items[index].is_expanding = true;
    PH_PUSH(reader->context, reader->expansions, (teal_expansion){index, 0});
}

void teal_expand_macros(teal_reader *reader)
{
    reader->expanded.count = 0;
    for (uint32_t i = 0; i < reader->written.count; i++) {
        teal_token token = reader->written.items[i];
        take_token(reader, token.text, token.position);
        while (reader->expansions.count) {
            teal_expansion *expansion = &PH_LAST(reader->expansions);
            teal_macro *macro = &reader->macros.items[expansion->macro];
            if (expansion->next < macro->length) {
                take_token(reader, macro->body[expansion->next++].text, token.position);
            } else {
                macro->is_expanding = false;
                reader->expansions.count--;
            }
        }
    }
}

static bool is_spelt_like_macro(ph_bytes name)
{
    for (size_t i = 0; i < name.size; i++) {
        uint8_t character = teal_byte_at(name, i), lower = character | 0x20;
        bool is_letter = (lower >= 'a' && lower <= 'z') || character >= 0x80;
        if (!is_letter && !ph_is_digit(character) &&
            !(character && strchr("+-*/^%&|~!><=?_", character)))
            return false;
    }
    bool has_sign = name.size > 1 && (teal_starts_with(name, "+") || teal_starts_with(name, "-"));
    return !ph_is_digit(teal_byte_at(name, has_sign));
}

/* What else the name means, or null. Opcodes and fields of later versions are free. */
static const char *other_meaning(const teal_reader *reader, const teal_token *name)
{
    uint64_t number;
    unsigned version = reader->program->version;
    uint32_t op = teal_find_name(&reader->opcodes, name->text);
    uint32_t field = teal_find_name(&reader->fields, name->text);
    uint32_t label = teal_find_name(&reader->labels, name->text);
    if (op != TEAL_NO_NAME && teal_opcodes[op].version <= version)
        return "an opcode";
    if (field != TEAL_NO_NAME && teal_fields[field].version <= version)
        return "a field";
    if (label != TEAL_NO_NAME && reader->label_states.items[label].is_defined)
        return "a label";
    if (teal_parse_named_number(name->text, &number))
        return "a named constant";
    if (teal_names_encoding(name->text))
        return "an encoding";
    return NULL;
}

void teal_define_macro(teal_reader *reader, const teal_token *directive, teal_operands operands)
{
    if (operands.end - operands.next < 2)
        ph_fail(reader->context, directive->position, "#define needs a name and a body");
    const teal_token *name = operands.next++;
    if (!is_spelt_like_macro(name->text))
        ph_fail(reader->context, name->position, "'%s' cannot name a macro",
                teal_show(name->text).text);
    const char *meaning = other_meaning(reader, name);
    if (meaning)
        ph_fail(reader->context, name->position, "'%s' cannot name a macro: it is %s",
                teal_show(name->text).text, meaning);
    uint32_t length = (uint32_t)(operands.end - operands.next);
    teal_macro macro = {.body = PH_COPY_ARRAY(reader->arena, teal_token, operands.next, length),
                        .length = length};
    teal_set_name(reader->arena, &reader->macro_names, name->text, reader->macros.count);
    PH_PUSH(reader->context, reader->macros, macro);
}
