#include "targets/p4/preprocess/lexer.h"

#include "base/encoding.h"
#include "base/text.h"

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

bool p4_would_merge(char left, char right)
{
    if (p4_is_word_part(left))
        return p4_is_word_part(right);
    /* The first two characters of each longer token, and of comments. */
    static const char pairs[] =
        "++ && || << >> <= >= == != += -= *= /= %= &= |= ^= |+ |- .. // /* ##";
    return left > ' ' && right > ' ' && strstr(pairs, (char[]){left, right, '\0'});
}

p4_lexer p4_lexer_for(p4_program *program, const ph_source *file)
{
    const char *text = file->bytes.data;
    return (p4_lexer){.program = program,
                      .text = text,
                      .next = text + ph_byte_order_mark(file->bytes),
                      .end = text + file->bytes.size,
                      .base = file->start,
                      .flags = P4_STARTS_LINE};
}

static ph_position position_of(const p4_lexer *lexer, const char *place)
{
    return lexer->base + (ph_position)(place - lexer->text);
}

/* Skips any backslashes that join lines. As in GCC, blanks may follow one. */
static const char *skip_splices(const char *text)
{
    while (*text == '\\') {
        const char *after = text + 1;
        while (*after == ' ' || *after == '\t')
            after++;
        if (!is_line_end(*after))
            break;
        text = after + (after[0] == '\r' && after[1] == '\n' ? 2 : 1);
    }
    return text;
}

size_t p4_comment_length(const char *text, const char *end)
{
    if (text[0] != '/' || (text[1] != '/' && text[1] != '*'))
        return 0;
    const char *next = text + 2;
    if (text[1] == '/') {
        while ((next = skip_splices(next)) < end && !is_line_end(*next))
            next++;
        return (size_t)(next - text);
    }
    while ((next = memchr(next, '*', (size_t)(end - next))))
        if (*++next == '/')
            return (size_t)(next + 1 - text);
    return 0;
}

static void skip_space(p4_lexer *lexer)
{
    for (const char *next = lexer->next;; lexer->flags |= P4_AFTER_SPACE) {
        lexer->next = next = skip_splices(next);
        if (*next == ' ' || *next == '\t' || *next == '\f' || *next == '\v') {
            while (*++next == ' ') {
            }
        } else if (is_line_end(*next)) {
            lexer->flags |= P4_STARTS_LINE;
            next++;
        } else if (*next == '/' && (next[1] == '/' || next[1] == '*')) {
            size_t length = p4_comment_length(next, lexer->end);
            if (!length)
                ph_fail(lexer->program->context, position_of(lexer, next),
                        "this comment has no end");
            next += length;
        } else {
            return;
        }
    }
}

static p4_symbol *intern_without_splices(p4_lexer *lexer, p4_token_kind kind, const char *start)
{
    ph_context *context = lexer->program->context;
    ph_text text = {0};
    for (const char *next = start; (next = skip_splices(next)) < lexer->next; next++)
        PH_PUSH(context, text, *next);
    p4_symbol *symbol = p4_intern(lexer->program, kind, text.items, text.count);
    PH_RELEASE(context, text);
    return symbol;
}

/* A number takes in all the letters that follow it; the parser sees whether they make sense. */
static p4_symbol *scan_word(p4_lexer *lexer)
{
    const char *start = lexer->next, *next = start;
    p4_token_kind kind = ph_is_digit(*start) ? P4_NUMBER : P4_IDENTIFIER;
    for (bool is_spliced = false;; is_spliced = true) {
        while (p4_is_word_part(*next))
            next++;
        lexer->next = next;
        if (*next == '\\' && p4_is_word_part(*(next = skip_splices(next))))
            continue;
        return is_spliced ? intern_without_splices(lexer, kind, start)
                          : p4_intern(lexer->program, kind, start, (size_t)(lexer->next - start));
    }
}

/* Returns null if the string has no end. */
static p4_symbol *scan_string(p4_lexer *lexer)
{
    const char *start = lexer->next;
    bool is_escaped = false;
    for (const char *next = start + 1; (next = skip_splices(next)) < lexer->end; next++) {
        if (*next == '"' && !is_escaped) {
            lexer->next = next + 1;
            return intern_without_splices(lexer, P4_QUOTED, start);
        }
        if (is_line_end(*next) && lexer->strings_end_with_line)
            return NULL;
        is_escaped = *next == '\\' && !is_escaped;
    }
    if (!lexer->strings_end_with_line)
        ph_fail(lexer->program->context, position_of(lexer, start), "this string has no end");
    return NULL;
}

static p4_token_kind maybe_assigning(p4_token_kind kind, char following)
{
    return following == '=' ? kind - P4_OR + P4_OR_ASSIGN : kind;
}

static p4_token_kind punctuator_after_bar(const char *text)
{
    if ((text[1] == '+' || text[1] == '-') && text[2] == '|')
        return maybe_assigning(text[1] == '+' ? P4_CLAMPED_PLUS : P4_CLAMPED_MINUS, text[3]);
    return text[1] == '|' ? P4_LOGICAL_OR : maybe_assigning(P4_OR, text[1]);
}

static p4_token_kind punctuator_at(const char *text)
{
    bool is_doubled = text[0] && text[1] == text[0];
    switch (text[0]) {
    case '(': return P4_LEFT_PAREN;
    case ')': return P4_RIGHT_PAREN;
    case '[': return P4_LEFT_BRACKET;
    case ']': return P4_RIGHT_BRACKET;
    case '{': return text[1] == '#' && text[2] == '}' ? P4_INVALID : P4_LEFT_BRACE;
    case '}': return P4_RIGHT_BRACE;
    case ',': return P4_COMMA;
    case ';': return P4_SEMICOLON;
    case ':': return P4_COLON;
    case '?': return P4_QUESTION;
    case '@': return P4_AT;
    case '~': return P4_COMPLEMENT;
    case '#': return is_doubled ? P4_PASTE : P4_HASH;
    case '=': return is_doubled ? P4_EQUAL : P4_ASSIGN;
    case '!': return text[1] == '=' ? P4_UNEQUAL : P4_NOT;
    case '>': return text[1] == '=' ? P4_AT_LEAST : P4_GREATER;
    case '.': return !is_doubled ? P4_DOT : text[2] == '.' ? P4_DOTS : P4_RANGE;
    case '+': return is_doubled ? P4_CONCATENATE : maybe_assigning(P4_PLUS, text[1]);
    case '-': return maybe_assigning(P4_MINUS, text[1]);
    case '*': return maybe_assigning(P4_TIMES, text[1]);
    case '/': return maybe_assigning(P4_DIVIDE, text[1]);
    case '%': return maybe_assigning(P4_MODULO, text[1]);
    case '^': return maybe_assigning(P4_XOR, text[1]);
    case '|': return punctuator_after_bar(text);
    case '&':
        if (is_doubled)
            return text[2] == '&' ? P4_MASK : P4_LOGICAL_AND;
        return maybe_assigning(P4_AND, text[1]);
    case '<':
        if (is_doubled)
            return maybe_assigning(P4_SHIFT_LEFT, text[2]);
        return text[1] == '=' ? P4_AT_MOST : P4_LESS;
    default: return P4_STRAY;
    }
}

static p4_symbol *scan(p4_lexer *lexer)
{
    p4_program *program = lexer->program;
    if (p4_is_word_part(*lexer->next))
        return scan_word(lexer);
    if (lexer->next == lexer->end)
        return program->fixed_symbols[P4_END];
    p4_symbol *symbol = *lexer->next == '"' ? scan_string(lexer) : NULL;
    if (symbol)
        return symbol;
    p4_token_kind kind = punctuator_at(lexer->next);
    symbol = kind == P4_STRAY ? p4_intern(program, P4_STRAY, lexer->next, 1)
                              : program->fixed_symbols[kind];
    lexer->next += symbol->length;
    return symbol;
}

p4_token p4_lex(p4_lexer *lexer)
{
    skip_space(lexer);
    p4_token token = {.flags = lexer->flags};
    token.position = token.start = position_of(lexer, lexer->next);
    token.symbol = scan(lexer);
    token.kind = token.symbol->kind;
    token.end = position_of(lexer, lexer->next);
    lexer->flags = 0;
    return token;
}

p4_token p4_lex_in_line(p4_lexer *lexer)
{
    ph_position here = position_of(lexer, lexer->next);
    skip_space(lexer);
    if (lexer->flags & P4_STARTS_LINE)
        return (p4_token){.position = here, .symbol = lexer->program->fixed_symbols[P4_END]};
    return p4_lex(lexer);
}
