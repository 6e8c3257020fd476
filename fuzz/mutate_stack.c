/* Changes whole instructions of Whitespace or ETA. Most changes of bytes would only add comments,
 * or garble all that follows. */
#include "mutate.h"
#include "stack.h"

#include "targets/stack/target.h"

enum { NEARBY = 20, LONGEST_INSTRUCTION = 80 };

static size_t append_digits(fuzz_dice *dice, char *out, const char *digits)
{
    size_t count = fuzz_roll(dice, 16) ? fuzz_roll(dice, 3) : fuzz_roll(dice, 70);
    for (size_t i = 0; i < count; i++)
        out[i] = digits[fuzz_roll(dice, strlen(digits))];
    return count;
}

static size_t make_whitespace(fuzz_dice *dice, char *out)
{
    enum { S = ' ', T = '\t', L = '\n', _ = 0, NOTHING = 0, NUMBER, LABEL };
    static const struct {
        char tokens[5];
        int argument;
    } commands[] = {
#define COMMAND(name, spelling, argument, ...) {{__VA_ARGS__}, argument},
#include "targets/stack/syntax/whitespace.def"
#undef COMMAND
    };
    uint32_t choice = fuzz_roll(dice, 4) ? fuzz_roll(dice, PH_COUNT_OF(commands)) : 0;
    size_t length = strlen(commands[choice].tokens);
    memcpy(out, commands[choice].tokens, length);
    if (commands[choice].argument == NOTHING)
        return length;
    out[length++] = fuzz_roll(dice, 6) ? S : T;
    length += append_digits(dice, out + length, " \t");
    out[length] = L;
    return length + 1;
}

static size_t make_eta(fuzz_dice *dice, char *out)
{
    static const char letters[] = "ETAOISHHS\nNNNN";
    out[0] = letters[fuzz_roll(dice, sizeof letters - 1)];
    if (out[0] != 'N')
        return 1;
    size_t length = 1 + append_digits(dice, out + 1, "httaaoins");
    out[length] = 'e';
    return length + 1;
}

/* From an instruction's start to the next that has a place of its own. */
static span span_of(const mutation *m, const sm_code *code, uint32_t index, uint32_t count)
{
    size_t start = code->items[index].position, end = m->size;
    if (start >= m->size)
        return (span){m->size, 0};
    for (uint32_t i = index + count; i < code->count && end == m->size; i++)
        if (code->items[i].position > start && code->items[i].position < end)
            end = code->items[i].position;
    return (span){start, end - start};
}

static void change_instructions(mutation *m, const sm_program *program)
{
    const sm_code *code = &program->code;
    uint32_t index = fuzz_roll(&m->dice, code->count);
    uint32_t other = index + fuzz_roll(&m->dice, NEARBY) - NEARBY / 2;
    if (other >= code->count || fuzz_roll(&m->dice, 4) == 0)
        other = fuzz_roll(&m->dice, code->count);
    span part = span_of(m, code, index, 1);
    if (fuzz_roll(&m->dice, 2) || m->size + LONGEST_INSTRUCTION > m->room) {
        rearrange(m, span_of(m, code, other, 1 + fuzz_roll(&m->dice, 6)), part);
        return;
    }
    /* It waits in the spare room. */
    char *spare = (char *)m->data + m->size;
    size_t length = (program->language == SM_ETA ? make_eta : make_whitespace)(&m->dice, spare);
    part.length *= fuzz_roll(&m->dice, 2);
    replace_span(m, part, (span){m->size, length});
}

typedef struct {
    fuzz_job job;
    mutation *m;
} reading;

static void read_and_change(void *argument)
{
    reading *r = argument;
    change_instructions(r->m, sm_read_for(&r->job.context, ph_target_named(fuzz_stack_target),
                                          r->job.source->bytes, &(ph_request){0}));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    mutation m = {data, size, room, {(uint64_t)seed << 32}};
    if (size == 0 || fuzz_roll(&m.dice, 8) == 0)
        return LLVMFuzzerMutate(data, size, room);
    reading r = {.m = &m};
    fuzz_start_job(&r.job, "input", (ph_bytes){data, size});
    bool is_read = fuzz_try(&r.job, read_and_change, &r);
    fuzz_end_job(&r.job);
    return is_read ? m.size : LLVMFuzzerMutate(data, size, room);
}
