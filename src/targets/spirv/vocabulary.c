#include "targets/spirv/vocabulary.h"

#include "targets/spirv/program.h"

#include <stdio.h>

static void name_opaque(char *out, size_t out_size, const ph_value *value)
{
    const spv_form *form = value->detail;
    const char *name = spv_opcode_name(spv_opcode(form->words));
    if (name)
        (void)snprintf(out, out_size, "Op%s", name);
    else
        (void)snprintf(out, out_size, "Op%u", spv_opcode(form->words));
}

const ph_vocabulary ph_spirv_vocabulary = {
    .domains = PH_DOMAIN_WRAP | PH_DOMAIN_FLOAT | PH_DOMAIN_ANY,
    .name_opaque = name_opaque,
};
