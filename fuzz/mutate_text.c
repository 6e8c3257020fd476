/* Changes whole lines and words, as well as bytes. */
#include "mutate.h"

#include <ctype.h>
#include <stdio.h>

enum { NEARBY = 300 };

static bool is_in_line(uint8_t byte)
{
    return byte != '\n';
}

static bool is_in_word(uint8_t byte)
{
    return isalnum(byte) || byte == '_' || byte == '.';
}

/* The longest run of such bytes around a place, or just the byte that is there. */
static span run_at(const mutation *m, size_t at, bool (*belongs)(uint8_t))
{
    size_t start = at, end = at + 1;
    if (belongs(m->data[at])) {
        while (start > 0 && belongs(m->data[start - 1]))
            start--;
        while (end < m->size && belongs(m->data[end]))
            end++;
    }
    return (span){start, end - start};
}

static span lines_at(const mutation *m, size_t at, unsigned count)
{
    span lines = {run_at(m, at, is_in_line).start, 0};
    while (count && lines.start + lines.length < m->size)
        count -= m->data[lines.start + lines.length++] == '\n';
    return lines;
}

/* The next word that starts with a digit, or the next that does not. It may be empty. */
static span word_from(const mutation *m, size_t at, bool is_number)
{
    while (at < m->size) {
        span word = run_at(m, at, is_in_word);
        if (is_in_word(m->data[at]) && (isdigit(m->data[word.start]) != 0) == is_number)
            return word;
        at = word.start + word.length;
    }
    return (span){m->size, 0};
}

static void change_number(mutation *m, size_t at)
{
    char text[32];
    uint64_t number = fuzz_roll(&m->dice, 2) ? 1 : (uint64_t)1 << fuzz_roll(&m->dice, 64);
    number = (fuzz_roll(&m->dice, 16) ? number : 0) + fuzz_roll(&m->dice, 3) - 1;
    size_t length = (size_t)snprintf(text, sizeof text, "%llu", (unsigned long long)number);
    if (m->size + length > m->room)
        return;
    /* It waits in the spare room. */
    span old = word_from(m, at, true), source = {m->size, length};
    memcpy(m->data + m->size, text, length);
    if (old.length)
        replace_span(m, old, source);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    mutation m = {data, size, room, {(uint64_t)seed << 32}};
    if (size == 0 || fuzz_roll(&m.dice, 3) == 0)
        return LLVMFuzzerMutate(data, size, room);
    size_t at = fuzz_roll(&m.dice, size), other = at + fuzz_roll(&m.dice, NEARBY) - NEARBY / 2;
    if (other >= size || fuzz_roll(&m.dice, 4) == 0)
        other = fuzz_roll(&m.dice, size);
    switch (fuzz_roll(&m.dice, 4)) {
    case 0: change_number(&m, at); break;
    case 1: replace_span(&m, word_from(&m, at, false), word_from(&m, other, false)); break;
    default: rearrange(&m, lines_at(&m, at, 1 + fuzz_roll(&m.dice, 3)), lines_at(&m, other, 1));
    }
    return m.size;
}
