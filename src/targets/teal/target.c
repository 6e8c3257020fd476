/* What the command line and the library see of TEAL. */
#include "targets/teal/assemble.h"
#include "targets/teal/options.h"
#include "targets/teal/write.h"

static void check(ph_context *context, ph_bytes input, const ph_request *request)
{
    teal_options options = teal_options_of(context, request);
    teal_program *program = teal_load(context, input, &options);
    teal_check_mode(program);
    teal_assemble(program);
}

static ph_bytes optimize(ph_context *context, ph_bytes input, const ph_request *request)
{
    teal_options options = teal_options_of(context, request);
    teal_program *program = teal_load(context, input, &options);
    teal_check_mode(program);
    teal_assemble(program);
    teal_assemble(program);
    teal_source output = teal_write(program);
    return (ph_bytes){output.text.items, output.text.count};
}

static const ph_vocabulary vocabulary = {.uses_windows = true};

const ph_target ph_teal_target = {
    .name = "teal",
    .extension = ".teal",
    .family = "teal",
    .is_text = true,
    .vocabulary = &vocabulary,
    .help = teal_options_help,
    .check_option = teal_check_option,
    .check = check,
    .optimize = optimize,
};
