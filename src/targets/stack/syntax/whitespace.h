/* How Whitespace is spelt. */
#ifndef PH_TARGETS_STACK_SYNTAX_WHITESPACE_H
#define PH_TARGETS_STACK_SYNTAX_WHITESPACE_H

#include "targets/stack/options.h"

/* WS__ is a comment, or no token at all. */
typedef enum { WS__, WS_S, WS_T, WS_L } ws_token;

typedef enum {
    WS_INCOMPLETE,
    WS_INVALID,
#define COMMAND(name, ...) WS_##name,
#include "targets/stack/syntax/whitespace.def"
#undef COMMAND
    WS_COMMAND_COUNT
} ws_command;

typedef enum { WS_TAKES_NOTHING, WS_TAKES_NUMBER, WS_TAKES_LABEL } ws_argument;

enum { WS_MAX_TOKENS = 4 };

typedef struct {
    const char *name;
    uint8_t argument; /* ws_argument */
    uint8_t tokens[WS_MAX_TOKENS];
} ws_spelling;

extern const ws_spelling ws_spellings[WS_COMMAND_COUNT];

typedef struct {
    uint8_t byte_of[WS_L + 1];
    uint8_t token_of[256];
} ws_alphabet;

const ws_alphabet *ws_alphabet_of(sm_language language);

typedef struct {
    const ws_alphabet *alphabet;
    const uint8_t *next, *end;
} ws_scanner;

/* Returns WS__ at the end. */
static inline ws_token ws_next_token(ws_scanner *scanner)
{
    while (scanner->next < scanner->end) {
        ws_token token = scanner->alphabet->token_of[*scanner->next++];
        if (token != WS__)
            return token;
    }
    return WS__;
}

/* Indexed by up to four tokens of two bits each, the first in the lowest. */
extern const uint8_t ws_command_of[256];

/* Reads the rest of a command, but not its argument. */
static inline ws_command ws_next_command(ws_scanner *scanner, ws_token first)
{
    unsigned code = first;
    for (unsigned shift = 2; ws_command_of[code] == WS_INCOMPLETE; shift += 2) {
        ws_token token = ws_next_token(scanner);
        if (token == WS__)
            break;
        code |= (unsigned)token << shift;
    }
    return ws_command_of[code];
}

#endif
