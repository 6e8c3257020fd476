/* What has been proven about a rule, in words. Each function appends to `text`. */
#ifndef PH_RULES_PROOF_H
#define PH_RULES_PROOF_H

#include "base/text.h"
#include "rules/rule_set.h"

/* One word that is fit for JSON, such as "all-widths". */
const char *ph_proof_status_name(ph_proof_status status);
/* Such as "proven at widths 2-64". */
void ph_describe_proof(ph_context *context, ph_text *text, const ph_rule *rule);
/* Such as "1,8-16,32", or "none". Bit n stands for width n + 1. */
void ph_describe_widths(ph_context *context, ph_text *text, uint64_t widths);
/* Such as "nnan nsz". */
void ph_describe_permissions(ph_context *context, ph_text *text, ph_flags flags);

static inline uint64_t ph_width_bit(unsigned width)
{
    return (uint64_t)1 << (width - 1);
}

/* A proof's `float_widths` as a set like its `int_widths`. */
static inline uint64_t ph_float_width_set(unsigned sum)
{
    return (sum & 16 ? ph_width_bit(16) : 0) | (sum & 32 ? ph_width_bit(32) : 0) |
           (sum & 64 ? ph_width_bit(64) : 0);
}

#endif
