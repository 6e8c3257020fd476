#include "targets/riscv/options.h"

const char rv_options_help[] =
    "  -march=ISA          use no extension that ISA lacks, as in rv64gc_zba_zbb; without it and\n"
    "                      without .attribute arch, rv64gc is assumed\n"
    "  --fixed=REG         the program reserves REG, as with a compiler's -ffixed-REG\n";

static const char *value_of(const char *word, const char *option)
{
    return strncmp(word, option, strlen(option)) == 0 ? word + strlen(option) : NULL;
}

static bool parse_option(ph_context *context, rv_options *options, const char *word)
{
    const char *architecture = value_of(word, "-march="), *fixed = value_of(word, "--fixed=");
    if (architecture) {
        options->extensions = rv_parse_architecture(architecture, strlen(architecture));
        if (!options->extensions)
            ph_fail(context, PH_NO_POSITION,
                    "-march must start with rv64i or rv64g, and '%s' does not", architecture);
    } else if (fixed) {
        rv_register reg = rv_register_named(fixed, strlen(fixed));
        if (reg == RV_NO_REGISTER)
            ph_fail(context, PH_NO_POSITION, "--fixed needs an integer register, not '%s'", fixed);
        options->fixed |= RV_BIT(reg);
    }
    return architecture || fixed;
}

uint32_t rv_check_option(ph_context *context, const char *const *words, uint32_t count)
{
    (void)count;
    return parse_option(context, &(rv_options){0}, words[0]);
}

rv_options rv_options_of(ph_context *context, const ph_request *request)
{
    rv_options options = {0};
    for (uint32_t i = 0; i < request->option_count; i++)
        if (!parse_option(context, &options, request->options[i]))
            ph_fail(context, PH_NO_POSITION, "'%s' is not an option for RISC-V",
                    request->options[i]);
    return options;
}
