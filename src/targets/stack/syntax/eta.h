/* How ETA is spelt. */
#ifndef PH_TARGETS_STACK_SYNTAX_ETA_H
#define PH_TARGETS_STACK_SYNTAX_ETA_H

#include <stdbool.h>
#include <stdint.h>

/* ETA_H to ETA_S are also the digits 0 to 6. */
typedef enum { ETA_COMMENT, ETA_H, ETA_T, ETA_A, ETA_O, ETA_I, ETA_N, ETA_S, ETA_E } eta_letter;

enum { ETA_BASE = 7 };

extern const uint8_t eta_letter_of[256];
extern const char *const eta_names[ETA_E + 1];

static inline bool eta_ends_line(uint8_t byte)
{
    return byte == '\n' || byte == '\r';
}

/* Passes the line end at `at`: LF, CR, CR LF or LF CR. */
static inline const uint8_t *eta_next_line(const uint8_t *at, const uint8_t *end)
{
    return at + 1 < end && eta_ends_line(at[1]) && at[1] != at[0] ? at + 2 : at + 1;
}

#endif
