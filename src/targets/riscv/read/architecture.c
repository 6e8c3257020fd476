/* ISA strings, such as rv64gc_zba and rv64i2p1_m2p0_zba1p0. */
#include "base/characters.h"
#include "targets/riscv/program.h"
#include "targets/riscv/read/scanner.h"

static const char *skip_version(const char *at, const char *end)
{
    while (at < end && (ph_is_digit(*at) || (*at == 'p' && ph_is_digit(at[-1]))))
        at++;
    return at;
}

unsigned rv_parse_extension(const char *text, size_t length)
{
    static const struct {
        const char *name;
        unsigned bits;
    } known[] = {
        {"g", RV_HAS_M},     {"m", RV_HAS_M},     {"b", RV_HAS_ZBA | RV_HAS_ZBB | RV_HAS_ZBS},
        {"zba", RV_HAS_ZBA}, {"zbb", RV_HAS_ZBB}, {"zbs", RV_HAS_ZBS}};
    rv_span name = {text, text + length};
    for (size_t i = 0; i < PH_COUNT_OF(known); i++)
        if (rv_starts_with(name, known[i].name) &&
            skip_version(text + strlen(known[i].name), name.end) == name.end)
            return known[i].bits;
    return 0;
}

unsigned rv_parse_architecture(const char *text, size_t length)
{
    rv_span rest = {text, text + length};
    if (!rv_starts_with(rest, "rv64i") && !rv_starts_with(rest, "rv64g"))
        return 0;
    unsigned extensions = RV_HAS_I;
    for (const char *at = text + strlen("rv64"), *end; at < rest.end; at = end) {
        end = skip_version(at + 1, rest.end);
        if (*at == 'z' || *at == 's' || *at == 'x')
            while (end < rest.end && *end != '_')
                end++;
        extensions |= rv_parse_extension(at, (size_t)(end - at));
    }
    return extensions;
}
