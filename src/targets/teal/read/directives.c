/* #pragma, #define, and comments that are addressed to pinhole. */
#include "targets/teal/read/reader.h"

static bool read_boolean(teal_reader *reader, const teal_token *token)
{
    static const char *const spellings[][2] = {
        {"false", "true"}, {"False", "True"}, {"FALSE", "TRUE"}, {"f", "t"}, {"F", "T"}, {"0", "1"},
    };
    for (size_t i = 0; i < PH_COUNT_OF(spellings); i++) {
        if (teal_token_is(token, spellings[i][false]) || teal_token_is(token, spellings[i][true]))
            return teal_token_is(token, spellings[i][true]);
    }
    ph_fail(reader->context, token->position, "expected true or false, not '%s'",
            teal_show(token->text).text);
}

static void read_version(teal_reader *reader, const teal_token *token)
{
    teal_program *program = reader->program;
    uint64_t version;
    if (!teal_parse_number(token->text, &version) || version < 1 || version > TEAL_NEWEST_VERSION)
        ph_fail(reader->context, token->position, "the version must be from 1 to %d, not '%s'",
                TEAL_NEWEST_VERSION, teal_show(token->text).text);
    if (reader->is_version_settled && version != program->version)
        ph_fail(reader->context, token->position, "the version is already %u", program->version);
    program->version = (unsigned)version;
    program->states_version = reader->is_version_settled = true;
}

static void read_pragma(teal_reader *reader, const teal_token *directive, teal_operands operands)
{
    if (operands.next == operands.end)
        ph_fail(reader->context, directive->position, "#pragma needs a name and a value");
    const teal_token *name = operands.next, *value = name + 1;
    bool is_typetrack = teal_token_is(name, "typetrack");
    teal_shown shown = teal_show(name->text);
    if (!is_typetrack && !teal_token_is(name, "version") && !teal_token_is(name, "autosalt"))
        ph_fail(reader->context, name->position, "unknown pragma '%s'", shown.text);
    if (operands.end - name != 2)
        ph_fail(reader->context, name->position, "#pragma %s takes one value", shown.text);
    if (!is_typetrack && reader->has_instructions)
        ph_fail(reader->context, directive->position,
                "#pragma %s must come before the first instruction", shown.text);

    if (is_typetrack)
        reader->program->tracks_types &= read_boolean(reader, value);
    else if (teal_token_is(name, "version"))
        read_version(reader, value);
    else
        reader->program->salt = read_boolean(reader, value) ? TEAL_SALT_ON : TEAL_SALT_OFF;
}

void teal_read_directive(teal_reader *reader)
{
    const teal_token *directive = reader->written.items;
    teal_operands operands = {directive + 1, directive + reader->written.count};
    if (teal_token_is(directive, "#pragma"))
        read_pragma(reader, directive, operands);
    else if (teal_token_is(directive, "#define"))
        teal_define_macro(reader, directive, operands);
    else
        ph_fail(reader->context, directive->position, "unknown directive '%s'",
                teal_show(directive->text).text);
}

/* Removes the word, if it comes first, and the blanks around it. */
static bool take_word(ph_bytes *text, const char *word)
{
    *text = teal_trim(*text);
    if (!teal_starts_with(*text, word))
        return false;
    *text = teal_trim(teal_slice(*text, strlen(word), text->size));
    return true;
}

bool teal_read_comment_directive(teal_reader *reader, ph_bytes comment, ph_position position)
{
    ph_bytes rest = comment;
    if (!take_word(&rest, "pinhole:") || !take_word(&rest, "keep-slots"))
        return false;
    take_word(&rest, "=");
    if (!teal_parse_slot_set(rest, &reader->program->kept_slots))
        ph_fail(reader->context,
                position + (ph_position)((const char *)rest.data - (const char *)comment.data),
                "keep-slots takes all, none, or slots from 0 to 255 such as 1,5-7");
    reader->program->states_kept_slots = true;
    return true;
}
