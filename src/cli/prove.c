/* The command `prove`. */
#include "cli/cli.h"

void cli_prove(cli *c)
{
    ph_fail(&c->context, PH_NO_POSITION, "this build has no prover; pass --trust-rules");
}
