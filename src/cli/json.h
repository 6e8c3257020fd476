/* Building JSON. A value is null once memory has run out, and so then is whatever holds it. */
#ifndef PH_CLI_JSON_H
#define PH_CLI_JSON_H

#include "cli/cli.h"

#include <jansson.h>

/* For text from outside, such as a path. If it is not UTF-8, each byte beyond ASCII becomes `?`. */
json_t *cli_json_text(const char *text);

/* These take over the last value that they are given. */
void cli_json_append(json_t **array, json_t *item);
void cli_json_set(json_t **object, const char *key, json_t *value);
void cli_print_json(cli *c, json_t *value);

#endif
