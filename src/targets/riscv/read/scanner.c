#include "targets/riscv/read/scanner.h"

#include "base/characters.h"

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v';
}

static bool is_name_character(char c)
{
    unsigned char byte = (unsigned char)c;
    return (unsigned)((byte | 0x20) - 'a') < 26 || ph_is_digit(c) || c == '.' || c == '_' ||
           c == '$' || byte >= 0x80;
}

/* Returns the closing quote, or the end of the line if there is none. */
static const char *end_of_string(const char *at)
{
    for (at++; *at && *at != '"' && *at != '\n'; at++)
        at += at[0] == '\\' && at[1];
    return at;
}

static const char *skip_string(const rv_scanner *scanner, const char *start)
{
    const char *end = end_of_string(start);
    if (*end != '"')
        ph_fail(scanner->context, (ph_position)(start - scanner->text), "this string has no end");
    return end + 1;
}

/* GNU as wants no closing quote, and clang does. */
static const char *skip_character(const char *at)
{
    at += 1 + (at[1] == '\\');
    at += *at && *at != '\n';
    return at + (*at == '\'');
}

static const char *skip_block_comment(const rv_scanner *scanner, const char *start)
{
    for (const char *at = start + 2; *at; at++)
        if (at[0] == '*' && at[1] == '/')
            return at + 2;
    ph_fail(scanner->context, (ph_position)(start - scanner->text), "this comment has no end");
}

static rv_span scan_rest(rv_scanner *scanner, const char *at)
{
    while (is_space(*at))
        at++;
    rv_span rest = {at, at};
    for (;;) {
        const char *special = at + strcspn(at, "\n;#\"'/");
        rv_span plain = rv_trimmed((rv_span){at, special});
        if (rv_length(plain))
            rest.end = plain.end;
        if (special[0] == '/' && special[1] == '*')
            at = skip_block_comment(scanner, special);
        else if (*special == '"')
            rest.end = at = skip_string(scanner, special);
        else if (*special == '\'')
            rest.end = at = skip_character(special);
        else if (*special == '/')
            rest.end = at = special + 1;
        else
            break;
    }
    scanner->at = at + strcspn(at, "\n;#");
    return rest;
}

static rv_statement scan_statement(rv_scanner *scanner)
{
    rv_span name = {scanner->at, scanner->at};
    if (*name.at == '"')
        name.end = skip_string(scanner, name.at);
    while (is_name_character(*name.end))
        name.end++;
    const char *next = name.end;
    while (is_space(*next))
        next++;
    if (*next != ':' || !rv_length(name))
        return (rv_statement){RV_STATEMENT_WORDS, name, scan_rest(scanner, next)};
    scanner->at = next + 1;
    return (rv_statement){RV_STATEMENT_LABEL, name, {next, next + 1}};
}

rv_statement rv_next_statement(rv_scanner *scanner)
{
    for (;;) {
        const char *at = scanner->at;
        while (is_space(*at) || *at == '\n' || *at == ';')
            at++;
        scanner->at = at;
        if (!*at && at != scanner->end)
            ph_fail(scanner->context, (ph_position)(at - scanner->text),
                    "this is not a text file: it holds a NUL byte");
        if (!*at)
            return (rv_statement){RV_STATEMENT_END, {at, at}, {at, at}};
        if (at[0] == '/' && at[1] == '*') {
            scanner->at = skip_block_comment(scanner, at);
            continue;
        }
        if (*at != '#')
            return scan_statement(scanner);
        /* With -g, clang copies raw bytes into comments, NUL among them. */
        const char *line_end = memchr(at, '\n', (size_t)(scanner->end - at));
        scanner->at = line_end ? line_end : scanner->end;
        rv_span comment = rv_trimmed((rv_span){at + 1, scanner->at});
        /* The long forms are clang's, for what is outside any function. */
        if (rv_is(comment, "APP") || rv_is(comment, "Start of file scope inline assembly"))
            return (rv_statement){RV_STATEMENT_INLINE_START, {at, at}, comment};
        if (rv_is(comment, "NO_APP") || rv_is(comment, "End of file scope inline assembly"))
            return (rv_statement){RV_STATEMENT_INLINE_END, {at, at}, comment};
    }
}

rv_span rv_trimmed(rv_span span)
{
    while (span.at < span.end && is_space(*span.at))
        span.at++;
    while (span.at < span.end && is_space(span.end[-1]))
        span.end--;
    return span;
}

rv_span rv_take_operand(rv_span *rest)
{
    const char *at = rest->at;
    for (long depth = 0; at < rest->end && (*at != ',' || depth > 0); at++) {
        depth += (*at == '(') - (*at == ')');
        if (*at == '"')
            at = end_of_string(at);
    }
    rv_span operand = {rest->at, at < rest->end ? at : rest->end};
    rest->at = at < rest->end ? at + 1 : rest->end;
    return rv_trimmed(operand);
}

rv_span rv_take_word(rv_span *rest)
{
    const char *at = rest->at;
    while (at < rest->end && !is_name_character(*at) && *at != '"')
        at++;
    const char *end = at < rest->end && *at == '"' ? end_of_string(at) + 1 : at;
    while (end < rest->end && is_name_character(*end))
        end++;
    rest->at = end < rest->end ? end : rest->end;
    return (rv_span){at, rest->at};
}

bool rv_is_name(rv_span span)
{
    rv_span rest = span, word = rv_take_word(&rest);
    return rv_length(span) && rv_length(word) == rv_length(span) && !rv_is(span, ".");
}

bool rv_read_number(rv_span span, int64_t *number)
{
    bool is_negative = span.at < span.end && *span.at == '-';
    span.at += is_negative;
    unsigned base = 10;
    if (rv_length(span) > 1 && *span.at == '0') {
        base = (span.at[1] | 0x20) == 'x' ? 16 : 8;
        span.at += base == 16 ? 2 : 1;
    }
    uint64_t bits = 0;
    for (const char *at = span.at; at < span.end; at++)
        if (ph_digit_value(*at) >= base || __builtin_mul_overflow(bits, base, &bits) ||
            __builtin_add_overflow(bits, ph_digit_value(*at), &bits))
            return false;
    *number = (int64_t)(is_negative ? 0 - bits : bits);
    return span.at < span.end;
}

bool rv_is_among(rv_span span, const char *words)
{
    for (const char *space; (space = strchr(words, ' ')); words = space + 1)
        if ((size_t)(space - words) == rv_length(span) &&
            memcmp(words, span.at, rv_length(span)) == 0)
            return true;
    return false;
}
