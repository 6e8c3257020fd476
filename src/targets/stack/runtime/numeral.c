#include "targets/stack/runtime/numeral.h"

#include "base/characters.h"

typedef struct {
    const char *text;
    size_t next, length;
} scanner;

static char peek(const scanner *line, size_t ahead)
{
    return (char)(line->next + ahead < line->length ? line->text[line->next + ahead] : '\0');
}

static void skip_space(scanner *line)
{
    for (char c; (c = peek(line, 0)) == ' ' || (c >= '\t' && c <= '\r');)
        line->next++;
}

/* Takes the character, and the white space after it. */
static bool accept(scanner *line, char wanted)
{
    if (peek(line, 0) != wanted)
        return false;
    line->next++;
    skip_space(line);
    return true;
}

static char lower_case(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static int accept_base(scanner *line)
{
    char letter = lower_case(peek(line, 1));
    if (peek(line, 0) != '0' || (letter != 'x' && letter != 'o'))
        return 10;
    line->next += 2;
    return letter == 'x' ? 16 : 8;
}

bool sm_find_numeral(const char *line, size_t length, sm_numeral *numeral)
{
    scanner rest = {.text = line, .length = length};
    size_t open = 0;
    skip_space(&rest);
    while (accept(&rest, '('))
        open++;
    numeral->is_negative = accept(&rest, '-');
    numeral->base = accept_base(&rest);
    numeral->start = rest.next;
    while (ph_digit_value(peek(&rest, 0)) < (unsigned)numeral->base)
        rest.next++;
    numeral->end = rest.next;
    skip_space(&rest);
    while (open && accept(&rest, ')'))
        open--;
    return numeral->end > numeral->start && !open && rest.next == length;
}
