#include "ir/text/scanner.h"

#include <string.h>

enum { LONGEST_QUOTE = 40 };

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static bool is_word_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           is_one_of(c, "_.+-");
}

static uint32_t skip_blanks(const ph_scanner *scanner, uint32_t at)
{
    const char *text = scanner->text;
    while (at < scanner->length && is_one_of(text[at], " \t\r"))
        at++;
    if (scanner->length - at >= 2 && text[at] == '/' && text[at + 1] == '/')
        while (at < scanner->length && text[at] != '\n')
            at++;
    return at;
}

static ph_ir_token token_from(const ph_scanner *scanner, uint32_t at)
{
    at = skip_blanks(scanner, at);
    ph_ir_token token = {PH_IR_END, at, 0, scanner->text + at};
    if (at == scanner->length)
        return token;

    token.kind = (char)(is_word_character(*token.bytes) ? PH_IR_WORD : *token.bytes);
    token.length = 1;
    if (is_one_of(token.kind, "\n:,=(){}[]<>"))
        return token;
    if (token.kind != PH_IR_WORD && !is_one_of(token.kind, "%@$&^#"))
        ph_fail(scanner->context, at, "unexpected byte 0x%02x", (unsigned char)token.kind);
    while (at + token.length < scanner->length && is_word_character(token.bytes[token.length]))
        token.length++;
    if (token.kind != PH_IR_WORD && token.length == 1)
        ph_fail(scanner->context, at, "expected a name after '%c'", token.kind);
    return token;
}

ph_scanner ph_scan(ph_context *context, const char *text, size_t length)
{
    if (length > INT32_MAX)
        ph_fail(context, PH_NO_POSITION, "the text is too long");
    ph_scanner scanner = {.context = context, .text = text, .length = (uint32_t)length};
    scanner.next = token_from(&scanner, 0);
    return scanner;
}

ph_ir_token ph_scan_token(ph_scanner *scanner)
{
    ph_ir_token token = scanner->next;
    scanner->next = token_from(scanner, token.position + token.length);
    return token;
}

bool ph_scan_if(ph_scanner *scanner, char kind)
{
    if (scanner->next.kind != kind)
        return false;
    ph_scan_token(scanner);
    return true;
}

bool ph_scan_if_word(ph_scanner *scanner, const char *word)
{
    return scanner->next.length == strlen(word) &&
           memcmp(scanner->next.bytes, word, scanner->next.length) == 0 &&
           ph_scan_if(scanner, PH_IR_WORD);
}

const ph_spelling *ph_scan_if_any(ph_scanner *scanner, const ph_spelling *words)
{
    for (; words->word; words++)
        if (ph_scan_if_word(scanner, words->word))
            return words;
    return NULL;
}

void ph_scan_fail(ph_scanner *scanner, const char *expected)
{
    ph_ir_token token = scanner->next;
    if (token.kind == PH_IR_END || token.kind == '\n')
        ph_fail(scanner->context, token.position, "expected %s, found the end of the %s", expected,
                token.kind == '\n' ? "line" : "text");
    ph_fail(scanner->context, token.position, "expected %s, found '%.*s'", expected,
            token.length < LONGEST_QUOTE ? (int)token.length : LONGEST_QUOTE, token.bytes);
}

ph_ir_token ph_scan_expect(ph_scanner *scanner, char kind)
{
    if (scanner->next.kind != kind)
        ph_scan_fail(scanner, (char[]){'\'', kind, '\'', '\0'});
    return ph_scan_token(scanner);
}

uint32_t ph_scan_count(ph_scanner *scanner)
{
    uint64_t count = 0;
    if (!ph_read_unsigned(scanner->next.bytes, scanner->next.length, &count) || count > UINT32_MAX)
        ph_scan_fail(scanner, "a number below 2^32");
    ph_scan_token(scanner);
    return (uint32_t)count;
}

void ph_scan_line_end(ph_scanner *scanner)
{
    if (scanner->next.kind != '\n' && scanner->next.kind != PH_IR_END)
        ph_scan_fail(scanner, "the end of the line");
    while (scanner->next.kind == '\n')
        ph_scan_token(scanner);
}

bool ph_scan_more(ph_scanner *scanner, bool is_first, char closer)
{
    char next = scanner->next.kind;
    if (is_first ? next != closer && next != PH_IR_END : ph_scan_if(scanner, ','))
        return true;
    if (closer == '\n')
        ph_scan_line_end(scanner);
    else
        ph_scan_expect(scanner, closer);
    return false;
}

bool ph_read_unsigned(const char *bytes, size_t length, uint64_t *number)
{
    static const char digits[] = "0123456789abcdef";
    size_t base = length > 2 && memcmp(bytes, "0x", 2) == 0 ? 16 : 10;
    *number = 0;
    for (size_t i = base == 16 ? 2 : 0; i < length; i++) {
        const char *digit = memchr(digits, bytes[i], base);
        if (!digit || __builtin_mul_overflow(*number, base, number) ||
            __builtin_add_overflow(*number, digit - digits, number))
            return false;
    }
    return length > 0;
}
