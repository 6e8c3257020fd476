#include "targets/riscv/options.h"

#include "targets/option_reader.h"

const char rv_options_help[] =
    "  -march=ISA          use no extension that ISA lacks, as in rv64gc_zba_zbb; without it and\n"
    "                      without .attribute arch, rv64gc is assumed\n"
    "  --fixed=REG         the program reserves REG, as with a compiler's -ffixed-REG\n";

static void set_architecture(ph_context *context, rv_options *options, const char *name)
{
    options->extensions = rv_parse_architecture(name, strlen(name));
    if (!options->extensions)
        ph_fail(context, PH_NO_POSITION, "-march must start with rv64i or rv64g, and '%s' does not",
                name);
}

static void reserve_register(ph_context *context, rv_options *options, const char *name)
{
    rv_register reg = rv_register_named(name, strlen(name));
    if (reg == RV_NO_REGISTER)
        ph_fail(context, PH_NO_POSITION, "--fixed needs an integer register, not '%s'", name);
    options->fixed |= RV_BIT(reg);
}

static uint32_t parse_option(ph_context *context, rv_options *options, const char *const *words,
                             uint32_t count)
{
    ph_option_reader reader = {.context = context, .words = words, .count = count};
    if (ph_take_value(&reader, "-march="))
        set_architecture(context, options, reader.value);
    else if (ph_take_value(&reader, "--fixed"))
        reserve_register(context, options, reader.value);
    return reader.taken;
}

uint32_t rv_check_option(ph_context *context, const char *const *words, uint32_t count)
{
    return parse_option(context, &(rv_options){0}, words, count);
}

rv_options rv_options_of(ph_context *context, const ph_request *request)
{
    rv_options options = {0};
    for (uint32_t i = 0, taken; i < request->option_count; i += taken) {
        taken = parse_option(context, &options, request->options + i, request->option_count - i);
        if (!taken)
            ph_fail(context, PH_NO_POSITION, "'%s' is not an option for RISC-V",
                    request->options[i]);
    }
    return options;
}
