#include "targets/stack/engine/options.h"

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
    return *text >= '0' && *text <= '9' && !errno ? end : NULL;
}

static uint64_t parse_count(ph_context *context, const char *name, const char *text, uint64_t most)
{
    uint64_t count;
    const char *rest = read_number(text, &count);
    if (!rest || *rest || count > most)
        ph_fail(context, PH_NO_POSITION, "%s takes a number from 0 to %llu, not '%s'", name,
                (unsigned long long)most, text);
    return count;
}

static uint64_t parse_size(ph_context *context, const char *text)
{
    static const char units[] = "KMGT";
    uint64_t size;
    const char *rest = read_number(text, &size);
    const char *unit = rest && *rest ? strchr(units, *rest) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    if (!rest || rest[unit != NULL] || size > SM_MOST_MEMORY >> shift ||
        size << shift < SM_LEAST_MEMORY)
        ph_fail(context, PH_NO_POSITION,
                "--max-memory takes a size from 1M to 1T, such as 512M or 8G, not '%s'", text);
    return size << shift;
}

static bool parse_engine(ph_context *context, const char *text)
{
    if (strcmp(text, "interpreter") == 0)
        return false;
    if (strcmp(text, "jit") != 0)
        ph_fail(context, PH_NO_POSITION, "--engine takes 'jit' or 'interpreter', not '%s'", text);
    if (!SM_HAS_JIT)
        ph_fail(context, PH_NO_POSITION, "the JIT is only for x86-64; use --engine=interpreter");
    return true;
}

uint32_t sm_parse_run_option(ph_context *context, sm_run_options *options, const char *const *words,
                             uint32_t count)
{
    const char *value;
    if ((value = sm_option_value(context, "--engine", words, count)))
        options->uses_jit = parse_engine(context, value);
    else if ((value = sm_option_value(context, "--warm-up", words, count)))
        options->warm_up = (uint32_t)parse_count(context, "--warm-up", value, INT32_MAX);
    else if ((value = sm_option_value(context, "--max-memory", words, count)))
        options->max_memory = parse_size(context, value);
    else if ((value = sm_option_value(context, "--max-steps", words, count)))
        options->max_steps = parse_count(context, "--max-steps", value, UINT64_MAX);
    else
        return 0;
    return strchr(words[0], '=') ? 1 : 2;
}
