#include "rules/proof.h"

static const struct {
    const char *name, *description;
} statuses[PH_PROOF_STATUS_COUNT] = {
    [PH_PROOF_NONE] = {"unproven", "not proven, so it never fires"},
    [PH_PROOF_TRUSTED] = {"trusted", "trusted without a proof"},
    [PH_PROOF_ALL_WIDTHS] = {"all-widths", "proven at all widths"},
    [PH_PROOF_SOME_WIDTHS] = {"widths", "proven"},
    [PH_PROOF_IEEE] = {"ieee", "proven IEEE-exact under its permissions"},
    [PH_PROOF_REAL] = {"real", "proven as an identity of real numbers, not of floats"},
    [PH_PROOF_STRUCTURAL] = {"structural", "proven for every element type"},
};

const char *ph_proof_status_name(ph_proof_status status)
{
    return statuses[status].name;
}

void ph_describe_widths(ph_context *context, ph_text *text, uint64_t widths)
{
    if (!widths)
        ph_append(context, text, "none");
    for (const char *separator = ""; widths; separator = ",") {
        unsigned first = (unsigned)__builtin_ctzll(widths) + 1, last = first;
        while (last < 64 && widths & ph_width_bit(last + 1))
            last++;
        ph_append(context, text, "%s%u", separator, first);
        if (last > first)
            ph_append(context, text, "-%u", last);
        widths &= ~ph_width_mask(last);
    }
}

void ph_describe_proof(ph_context *context, ph_text *text, const ph_rule *rule)
{
    const ph_proof *proof = &rule->proof;
    ph_append(context, text, "%s", statuses[proof->status].description);
    if (proof->status == PH_PROOF_NONE)
        return;
    if (proof->int_widths != UINT64_MAX || proof->status == PH_PROOF_SOME_WIDTHS) {
        ph_append(context, text, " at integer widths ");
        ph_describe_widths(context, text, proof->int_widths);
    }
    if (proof->float_widths != PH_ALL_FLOAT_WIDTHS) {
        ph_append(context, text, " at float widths ");
        ph_describe_widths(context, text, ph_float_width_set(proof->float_widths));
    }
}
