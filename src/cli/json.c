#include "cli/json.h"

#include <stdio.h>
#include <stdlib.h>

json_t *cli_json_text(const char *text)
{
    json_t *string = json_string(text);
    size_t length = strlen(text);
    char *ascii = string ? NULL : malloc(length + 1);
    if (!ascii)
        return string;
    ph_printable(ascii, length + 1, text, length);
    string = json_string(ascii);
    free(ascii);
    return string;
}

static void drop(json_t **value)
{
    json_decref(*value);
    *value = NULL;
}

void cli_json_append(json_t **array, json_t *item)
{
    if (json_array_append_new(*array, item) != 0)
        drop(array);
}

void cli_json_set(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new(*object, key, value) != 0)
        drop(object);
}

void cli_print_json(cli *c, json_t *value)
{
    char *text = json_dumps(value, JSON_INDENT(2));
    json_decref(value);
    c->failure_status = CLI_BAD_INPUT;
    if (!text)
        ph_fail_for_memory(&c->context);
    (void)puts(text);
    free(text);
}
