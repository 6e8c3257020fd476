#include "cli/cli.h"

#include <stdio.h>

void cli_report(void *user, ph_severity severity, ph_position position, const char *message)
{
    const cli *c = user;
    char place[64] = "";
    if (c->subject_target && position != PH_NO_POSITION)
        c->subject_target->describe_position(place, sizeof place, c->subject_bytes, position);
    (void)fprintf(stderr, "%s%s: %s: %s\n", c->subject, place,
                  severity == PH_ERROR ? "error" : "remark", message);
}

void cli_fail_unknown(cli *c, const char *what, const char *name, const char *prefix,
                      const char *nearest)
{
    if (nearest)
        ph_fail(&c->context, PH_NO_POSITION, "unknown %s '%s'; did you mean '%s%s'?", what, name,
                prefix, nearest);
    ph_fail(&c->context, PH_NO_POSITION, "unknown %s '%s'; see 'pinhole --help'", what, name);
}

void cli_fail_quietly(cli *c)
{
    longjmp(*c->context.escape, 1);
}
