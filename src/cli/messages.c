#include "cli/cli.h"

#include "base/excerpt.h"

void cli_print_excerpt(FILE *stream, ph_context *context, ph_position position)
{
    ph_place place = ph_place_of(context, position);
    if (place.source)
        (void)fputs(ph_excerpt_at(place).lines, stream);
}

void cli_print_message(void *user, ph_severity severity, ph_position position, const char *message)
{
    cli *c = user;
    ph_place place = ph_place_of(&c->context, position);
    if (place.source)
        (void)fprintf(stderr, "%s:%u:%u", place.source->path, place.line, place.column);
    else
        (void)fputs(c->context.subject, stderr);
    (void)fprintf(stderr, ": %s: %s\n", ph_severity_name(severity), message);
    /* A message of several lines shows what it is about by itself. */
    if (!strchr(message, '\n'))
        cli_print_excerpt(stderr, &c->context, position);
}

void cli_fail_quietly(cli *c)
{
    ph_unwind(&c->context);
}
