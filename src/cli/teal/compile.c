/* `pinhole compile`: TEAL to bytecode, as it is written. */
#include "cli/job.h"
#include "cli/teal/commands.h"
#include "targets/teal/slots/pack.h"
#include "targets/teal/source_map.h"
#include "targets/teal/type_check.h"

static void compile(cli_job *job, const ph_request *request, void *user)
{
    (void)user;
    teal_options options = teal_options_of(&job->context, request);
    if (options.templates.policy == TEAL_KEEP_TEMPLATES)
        options.templates.policy = TEAL_REFUSE_TEMPLATES;
    teal_program *program = teal_load(&job->context, job->bytes, &options);
    teal_check_types(program);
    teal_pack_slots(program, teal_numbered_slots(program));
    teal_assembly assembly = teal_assemble(program);
    teal_attach_source_map(program, &options, request, &assembly, &assembly, NULL);
    cli_write_output(job, assembly.bytecode);
}

void cli_teal_compile(cli *c)
{
    if (!c->output)
        ph_fail(&c->context, PH_NO_POSITION, "no output was given; pass -o FILE, or -o -");
    cli_with_job(c, c->operands.items[0], compile, NULL);
}
