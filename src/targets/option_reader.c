#include "targets/option_reader.h"

#include <string.h>

bool ph_take_switch(ph_option_reader *reader, const char *name)
{
    if (strcmp(reader->words[0], name) != 0)
        return false;
    reader->name = name;
    reader->taken = 1;
    return true;
}

bool ph_take_value(ph_option_reader *reader, const char *name)
{
    size_t length = strlen(name);
    if (strncmp(reader->words[0], name, length) != 0)
        return false;
    const char *rest = reader->words[0] + length;
    bool is_long = name[1] == '-';
    if (is_long && *rest && *rest != '=')
        return false;
    if (!*rest && reader->count < 2)
        ph_fail(reader->context, PH_NO_POSITION, "%s needs a value", name);
    reader->name = name;
    reader->taken = *rest ? 1 : 2;
    reader->value = *rest ? rest + is_long : reader->words[1];
    return true;
}

void ph_refuse_value(const ph_option_reader *reader, const char *expected)
{
    ph_fail(reader->context, PH_NO_POSITION, "%s takes %s, not '%s'", reader->name, expected,
            reader->value);
}
