/* Splits the IR's text form into tokens. */
#ifndef PH_IR_TEXT_SCANNER_H
#define PH_IR_TEXT_SCANNER_H

#include "base/context.h"
#include "ir/text/spelling.h"

/* Any other token's kind is its first character: punctuation, a line break or a name's sigil. */
enum { PH_IR_END = 0, PH_IR_WORD = 'w' };

typedef struct {
    char kind;
    ph_position position;
    uint32_t length;
    const char *bytes;
} ph_ir_token;

typedef struct {
    ph_context *context;
    const char *text;
    uint32_t length;
    ph_ir_token next;
} ph_scanner;

ph_scanner ph_scan(ph_context *context, const char *text, size_t length);
ph_ir_token ph_scan_token(ph_scanner *scanner);

/* These take the next token only if it is the one asked for. */
bool ph_scan_if(ph_scanner *scanner, char kind);
bool ph_scan_if_word(ph_scanner *scanner, const char *word);
const ph_spelling *ph_scan_if_any(ph_scanner *scanner, const ph_spelling *words);

/* These fail unless it is. */
ph_ir_token ph_scan_expect(ph_scanner *scanner, char kind);
uint32_t ph_scan_count(ph_scanner *scanner);
void ph_scan_line_end(ph_scanner *scanner);
_Noreturn void ph_scan_fail(ph_scanner *scanner, const char *expected);

/* For a list with commas: whether an item follows. If none does, this takes `closer`. */
bool ph_scan_more(ph_scanner *scanner, bool is_first, char closer);

/* Decimal, or hexadecimal after `0x`. Returns false for anything else, and on overflow. */
bool ph_read_unsigned(const char *bytes, size_t length, uint64_t *number);

#endif
