#include "targets/stack/engine/options.h"

#include "base/characters.h"
#include "targets/option_reader.h"
#include "targets/stack/engine/native.h"

#include <errno.h>
#include <stdlib.h>

enum { DEFAULT_WARM_UP = 40 };

sm_run_options sm_default_run_options(void)
{
    return (sm_run_options){.uses_jit = SM_HAS_JIT,
                            .warm_up = DEFAULT_WARM_UP,
                            .max_memory = SM_DEFAULT_MEMORY,
                            .max_steps = SM_NO_STEP_LIMIT};
}

/* Returns what follows the digits, or null if there are none or too many. */
static const char *read_number(const char *text, uint64_t *number)
{
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return ph_is_digit(*text) && !errno ? end : NULL;
}

static uint64_t parse_count(const ph_option_reader *reader, uint64_t most)
{
    uint64_t count;
    const char *rest = read_number(reader->value, &count);
    if (!rest || *rest || count > most)
        ph_fail(reader->context, PH_NO_POSITION, "%s takes a number from 0 to %llu, not '%s'",
                reader->name, (unsigned long long)most, reader->value);
    return count;
}

static uint64_t parse_size(const ph_option_reader *reader)
{
    static const char units[] = "KMGT";
    uint64_t size;
    const char *rest = read_number(reader->value, &size);
    const char *unit = rest && *rest ? strchr(units, *rest) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    if (!rest || rest[unit != NULL] || size > SM_MOST_MEMORY >> shift ||
        size << shift < SM_LEAST_MEMORY)
        ph_refuse_value(reader, "a size from 1M to 1T, such as 512M or 8G");
    return size << shift;
}

static bool parse_engine(const ph_option_reader *reader)
{
    if (strcmp(reader->value, "interpreter") == 0)
        return false;
    if (strcmp(reader->value, "jit") != 0)
        ph_refuse_value(reader, "'jit' or 'interpreter'");
    if (!SM_HAS_JIT)
        ph_fail(reader->context, PH_NO_POSITION,
                "the JIT is only for x86-64; use --engine=interpreter");
    return true;
}

uint32_t sm_parse_run_option(ph_context *context, sm_run_options *options, const char *const *words,
                             uint32_t count)
{
    ph_option_reader reader = {.context = context, .words = words, .count = count};
    if (ph_take_value(&reader, "--engine"))
        options->uses_jit = parse_engine(&reader);
    else if (ph_take_value(&reader, "--warm-up"))
        options->warm_up = (uint32_t)parse_count(&reader, INT32_MAX);
    else if (ph_take_value(&reader, "--max-memory"))
        options->max_memory = parse_size(&reader);
    else if (ph_take_value(&reader, "--max-steps"))
        options->max_steps = parse_count(&reader, UINT64_MAX);
    return reader.taken;
}
