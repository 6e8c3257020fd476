/* Where two texts that an edit brings together need a space between them. */
#include "targets/p4/write/printer.h"

#include "targets/p4/preprocess/lexer.h"

static bool may_start_with_macro(p4_program *program, const char *text)
{
    size_t length = 0;
    while (p4_is_word_part(text[length]))
        length++;
    if (!length || ph_is_digit(*text))
        return false;
    const p4_symbol *name = p4_intern(program, P4_IDENTIFIER, text, length);
    return name->was_ever_macro || name->is_configurable;
}

/* The length of the operator at `next`, if C's preprocessor takes it for part of a number that the
 * text ends with; else 0. */
static uint32_t swallowed_operator(const char *text, uint32_t length, const char *next)
{
    uint32_t start = length;
    while (start && p4_is_word_part(text[start - 1]))
        start--;
    if (start == length || !ph_is_digit(text[start]))
        return 0;
    if (next[0] == '.' && next[1] == '.')
        return 2;
    return (text[length - 1] | 0x20) == 'e' && (next[0] == '+' || next[0] == '-');
}

/* To C's preprocessor, `1..MAX` and `0xE+MAX` are one token each, with no macro in them. */
static bool would_hide_macro(p4_program *program, const char *left, uint32_t length,
                             const char *right)
{
    uint32_t size = swallowed_operator(left, length, right);
    if (size)
        return may_start_with_macro(program, right + size);
    for (size = 1; size <= 2 && size < length; size++)
        if (swallowed_operator(left, length - size, left + length - size) == size)
            return may_start_with_macro(program, right);
    return false;
}

bool p4_needs_space(const p4_printer *printer, uint32_t joint, const char *right)
{
    const char *left = printer->output.text.items;
    return joint && (p4_would_merge(left[joint - 1], *right) ||
                     would_hide_macro(printer->program, left, joint, right));
}
