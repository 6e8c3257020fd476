#include "rules/lexer.h"

#include "base/characters.h"
#include "base/encoding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_FILE = 16 << 20, LARGEST_EXPONENT = 9999 };

/* NUL past the end. */
static char peek(const ph_lexer *lexer, uint32_t ahead)
{
    return (char)(lexer->size - lexer->at > ahead ? lexer->bytes[lexer->at + ahead] : '\0');
}

static bool looks_at(const ph_lexer *lexer, const char *text)
{
    for (uint32_t i = 0; text[i]; i++)
        if (peek(lexer, i) != text[i])
            return false;
    return true;
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_word_part(char c)
{
    return is_letter(c) || ph_is_digit(c);
}

ph_lexer ph_start_lexer(ph_context *context, ph_bytes source)
{
    if (source.size > LARGEST_FILE)
        ph_fail(context, PH_NO_POSITION, "a rule file may have at most %d MiB", LARGEST_FILE >> 20);
    return (ph_lexer){context, source.data, (uint32_t)source.size,
                      (uint32_t)ph_byte_order_mark(source), 1};
}

static void skip_space(ph_lexer *lexer)
{
    for (bool in_comment = false; lexer->at < lexer->size; lexer->at++) {
        char c = peek(lexer, 0);
        if (c == '\n' || (c == '\r' && peek(lexer, 1) != '\n')) {
            lexer->line++;
            in_comment = false;
        } else if (looks_at(lexer, "//")) {
            in_comment = true;
        } else if (!in_comment && c != ' ' && c != '\t' && c != '\r') {
            return;
        }
    }
}

static void take(ph_lexer *lexer, ph_token *token, ph_token_kind kind, uint32_t length)
{
    if (length > PH_MAX_RULE_NAME)
        ph_fail(lexer->context, lexer->at, "a name or number may have at most %d characters",
                PH_MAX_RULE_NAME);
    token->kind = kind;
    memcpy(token->text, lexer->bytes + lexer->at, length);
    token->text[length] = '\0';
    lexer->at += length;
}

/* Only the colon tells the name `a-b` from a subtraction. */
static void read_word(ph_lexer *lexer, ph_token *token)
{
    uint32_t length = 0;
    while (is_word_part(peek(lexer, length)) || peek(lexer, length) == '-')
        length++;
    uint32_t colon = length;
    while (peek(lexer, colon) == ' ' || peek(lexer, colon) == '\t')
        colon++;
    if (peek(lexer, colon) == ':') {
        take(lexer, token, PH_TOKEN_LABEL, length);
        lexer->at += colon - length + 1;
        return;
    }
    for (length = 0; is_word_part(peek(lexer, length));)
        length++;
    take(lexer, token, PH_TOKEN_WORD, length);
}

static bool convert_digits(const char *digits, unsigned base, uint64_t *number)
{
    *number = 0;
    for (const char *c = digits; *c; c++) {
        unsigned digit = ph_digit_value(*c);
        if (digit >= base || *number > (UINT64_MAX - digit) / base)
            return false;
        *number = *number * base + digit;
    }
    return *digits != '\0';
}

static bool is_exponent(const char *text)
{
    uint64_t magnitude;
    bool has_sign = text[1] == '-' || text[1] == '+';
    return (*text | 0x20) == 'e' && convert_digits(text + 1 + has_sign, 10, &magnitude) &&
           magnitude <= LARGEST_EXPONENT;
}

static bool convert_float(const char *text, uint64_t *bits)
{
    const char *point = text + strspn(text, "0123456789");
    if (*point != '.' || !ph_is_digit(point[1]))
        return false;
    const char *rest = point + 1 + strspn(point + 1, "0123456789");
    if (*rest && !is_exponent(rest))
        return false;
    double number = strtod(text, NULL);
    memcpy(bits, &number, sizeof number);
    return isfinite(number);
}

static void read_number(ph_lexer *lexer, ph_token *token)
{
    bool is_float = false;
    uint32_t length = 1;
    for (;; length++) {
        char c = peek(lexer, length);
        bool is_exponent_sign =
            is_float && (c == '-' || c == '+') && (peek(lexer, length - 1) | 0x20) == 'e';
        if (!is_word_part(c) && c != '.' && !is_exponent_sign)
            break;
        is_float |= c == '.';
    }
    bool is_hex = looks_at(lexer, "0x");
    take(lexer, token, is_float ? PH_TOKEN_FLOAT : PH_TOKEN_INTEGER, length);
    if (is_float ? !convert_float(token->text, &token->bits)
                 : !convert_digits(token->text + (is_hex ? 2 : 0), is_hex ? 16 : 10, &token->bits))
        ph_fail(
            lexer->context, token->position,
            "'%s' is not a number that fits 64 bits; they are written like 7, 0xff, 0.5 and 1.0e-3",
            token->text);
}

static void read_symbol(ph_lexer *lexer, ph_token *token)
{
    static const char symbols[][4] = {"...", "=>", "==", "!=", "&&", "||", "<<", "(", ")",
                                      ",",   "#",  "@",  "+",  "-",  "*",  "/",  "&", "|",
                                      "^",   "~",  "!",  "[",  "]",  ";",  ">="};
    for (size_t i = 0; i < PH_COUNT_OF(symbols); i++) {
        if (looks_at(lexer, symbols[i])) {
            take(lexer, token, PH_TOKEN_SYMBOL, (uint32_t)strlen(symbols[i]));
            return;
        }
    }
    char c = peek(lexer, 0);
    if (c == '<' || c == '>' || c == '%')
        ph_fail(lexer->context, lexer->at,
                "'%c' would depend on a sign; name the operator, such as ult, lshr or urem", c);
    if (c == '=')
        ph_fail(lexer->context, lexer->at, "'=' means nothing alone; write '=>' or '=='");
    if (c > ' ' && c <= '~')
        ph_fail(lexer->context, lexer->at, "unexpected character '%c'", c);
    ph_fail(lexer->context, lexer->at, "unexpected byte 0x%02x", (unsigned char)c);
}

ph_token ph_next_token(ph_lexer *lexer)
{
    uint32_t start = lexer->at;
    skip_space(lexer);
    ph_token token = {
        .position = lexer->at, .line = lexer->line, .follows_space = lexer->at > start};
    if (lexer->at == lexer->size)
        token.position = start; /* a caret is of more use on the unfinished line */
    else if (is_letter(peek(lexer, 0)))
        read_word(lexer, &token);
    else if (ph_is_digit(peek(lexer, 0)))
        read_number(lexer, &token);
    else
        read_symbol(lexer, &token);
    return token;
}
