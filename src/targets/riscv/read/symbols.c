#include "base/characters.h"
#include "targets/riscv/read/reader.h"

static rv_symbol *new_symbol(rv_reader *reader, rv_span name)
{
    rv_symbol *symbol = PH_NEW(&reader->program->arena, rv_symbol);
    symbol->name = name.at;
    symbol->length = (uint32_t)rv_length(name);
    return symbol;
}

/* The input may be the output of an earlier run. */
static void note_own_label(rv_reader *reader, rv_symbol *symbol, rv_span name)
{
    rv_span digits = {name.at + strlen(RV_LABEL_PREFIX), name.at + strlen(RV_LABEL_PREFIX)};
    while (digits.end < name.end && ph_is_digit(*digits.end))
        digits.end++;
    int64_t number = 0;
    if (rv_read_number(digits, &number) && number > reader->program->last_label &&
        number <= INT32_MAX)
        reader->program->last_label = (uint32_t)number;
    symbol->is_fallback = rv_is((rv_span){digits.end, name.end}, RV_FALLBACK_SUFFIX);
}

rv_symbol *rv_symbol_named(rv_reader *reader, rv_span name)
{
    if (rv_length(name) > 2 && *name.at == '"')
        name = (rv_span){name.at + 1, name.end - 1};
    uint64_t hash = rv_hash_of(name);
    PH_EACH_MATCH (slot, &reader->symbols, hash) {
        rv_symbol *known = slot->item;
        if (known->length == rv_length(name) && memcmp(known->name, name.at, known->length) == 0)
            return known;
    }
    rv_symbol *symbol = new_symbol(reader, name);
    ph_table_add(reader->context, &reader->symbols, hash, symbol);
    if (rv_starts_with(name, RV_LABEL_PREFIX))
        note_own_label(reader, symbol, name);
    return symbol;
}

rv_symbol *rv_define_label(rv_reader *reader, rv_span name)
{
    rv_symbol *symbol = rv_symbol_named(reader, name);
    if (ph_is_digit(*name.at)) {
        rv_symbol *number = symbol;
        symbol = number->previous = number->next ? number->next : new_symbol(reader, name);
        number->next = NULL;
    }
    if (symbol->is_defined && !reader->program->obstacle)
        ph_fail(reader->context, rv_position_of(reader, name.at), "this label is already defined");
    symbol->is_defined = true;
    return symbol;
}

rv_symbol *rv_refer_to(rv_reader *reader, rv_span word)
{
    if (!ph_is_digit(*word.at))
        return rv_symbol_named(reader, word);
    rv_span digits = {word.at, word.end - 1};
    for (const char *at = digits.at; at < digits.end; at++)
        if (!ph_is_digit(*at))
            return NULL;
    if (*digits.end != 'b' && *digits.end != 'f')
        return NULL;
    rv_symbol *number = rv_symbol_named(reader, digits);
    if (*digits.end == 'b')
        return number->previous;
    if (!number->next)
        number->next = new_symbol(reader, digits);
    return number->next;
}

bool rv_note_mentions(rv_reader *reader, rv_span expression, bool is_data)
{
    bool is_position_free = true;
    for (rv_span word; rv_length(word = rv_take_word(&expression));) {
        /* This names the label of an `auipc`, which stays where it is. */
        if (rv_is(word, "pcrel_lo")) {
            rv_take_word(&expression);
            continue;
        }
        is_position_free &= !rv_is(word, ".");
        rv_symbol *symbol = rv_refer_to(reader, word);
        if (symbol)
            *(is_data ? &symbol->is_in_data : &symbol->is_pinned) = true;
    }
    return is_position_free;
}
