/* Reads each line of ETA from its start, since a jump may land inside a literal. Every reading of
 * a line agrees again after its first E, which either divides or ends a literal. */
#include "targets/stack/syntax/eta.h"
#include "targets/stack/read/readers.h"

enum {
    /* 7 to this power fits 63 bits. */
    MAX_WORD_DIGITS = 22,
    /* A literal is read again for each of its lines that holds an N. This many bytes may be read,
     * beyond a few times the source. */
    SPARE_LITERAL_BYTES = 1 << 20,
};

typedef struct {
    sm_program *program;
    const uint8_t *start, *end;
    size_t literal_budget;
    /* Where literals from earlier lines go on, after the next E. SM_NOWHERE if there are none. */
    sm_label after_literal;
    PH_VECTOR(uint8_t) digits;
    PH_VECTOR(mp_limb_t) limbs;
} eta_reader;

static const uint8_t *find_line_end(const uint8_t *at, const uint8_t *end)
{
    while (at < end && !eta_ends_line(*at))
        at++;
    return at;
}

static uint32_t count_lines(const uint8_t *at, const uint8_t *end)
{
    uint32_t count = 0;
    for (; at < end; count++) {
        at = find_line_end(at, end);
        if (at < end)
            at = eta_next_line(at, end);
    }
    return count;
}

static sm_constant literal_value(eta_reader *reader)
{
    sm_program *program = reader->program;
    if (reader->digits.count <= MAX_WORD_DIGITS) {
        int64_t value = 0;
        for (uint32_t n = 0; n < reader->digits.count; n++)
            value = value * ETA_BASE + reader->digits.items[n];
        return sm_intern(program->context, &program->constants, value);
    }
    PH_RESERVE(program->context, reader->limbs, reader->digits.count / MAX_WORD_DIGITS + 2);
    mp_size_t size =
        mpn_set_str(reader->limbs.items, reader->digits.items, reader->digits.count, ETA_BASE);
    mpz_t number;
    mpz_roinit_n(number, reader->limbs.items, size);
    return sm_intern_big(program->context, &program->constants, number);
}

/* Collects the digits after the N at `at`. Returns where the closing E is, or else the end. */
static const uint8_t *scan_literal(eta_reader *reader, const uint8_t *at)
{
    ph_context *context = reader->program->context;
    const uint8_t *next = at + 1;
    reader->digits.count = 0;
    for (; next < reader->end && eta_letter_of[*next] != ETA_E; next++)
        if (eta_letter_of[*next] != ETA_COMMENT)
            PH_PUSH(context, reader->digits, (uint8_t)(eta_letter_of[*next] - ETA_H));
    if ((size_t)(next - at) > reader->literal_budget)
        ph_fail(context, (ph_position)(at - reader->start),
                "too many lines start a literal inside another one");
    reader->literal_budget -= (size_t)(next - at);
    return next;
}

static void append_push(sm_program *program, sm_constant value, ph_position position)
{
    sm_append(program, (sm_instruction){SM_PUSH, .mode = {SM_IMMEDIATE}, .operand = {value},
                                        .position = position});
}

/* Returns where the closing E is, which may be beyond the line. */
static const uint8_t *read_literal(eta_reader *reader, const uint8_t *at, const uint8_t *line_end)
{
    sm_program *program = reader->program;
    ph_position position = (ph_position)(at - reader->start);
    const uint8_t *closing = scan_literal(reader, at);
    if (closing == reader->end) {
        sm_append(program, (sm_instruction){SM_END, .position = position});
        return closing;
    }
    append_push(program, literal_value(reader), position);
    if (closing > line_end) {
        if (reader->after_literal == SM_NOWHERE)
            reader->after_literal = sm_new_label(program);
        sm_append(program, (sm_instruction){SM_JUMP, .label = reader->after_literal,
                                            .position = PH_NO_POSITION});
    }
    return closing;
}

static const sm_instruction meanings[ETA_E + 1] = {
    [ETA_E] = {SM_DIVMOD, .mode = {SM_POPPED, SM_POPPED}},
    [ETA_T] = {SM_TRANSFER, .mode = {SM_POPPED, SM_POPPED}},
    [ETA_O] = {SM_WRITE_CHAR, .mode = {SM_POPPED}},
    [ETA_I] = {.op = SM_READ},
    [ETA_S] = {SM_SUB, .mode = {SM_POPPED, SM_POPPED}},
    [ETA_H] = {SM_HALIBUT, .mode = {SM_POPPED}},
};

static void read_line(eta_reader *reader, sm_label line, const uint8_t *at, const uint8_t *line_end)
{
    sm_program *program = reader->program;
    sm_append_mark(program, line, (ph_position)(at - reader->start));
    for (; at < line_end; at++) {
        eta_letter letter = eta_letter_of[*at];
        sm_instruction instruction = meanings[letter];
        instruction.position = (ph_position)(at - reader->start);
        if (letter == ETA_N)
            at = read_literal(reader, at, line_end);
        else if (letter == ETA_A)
            append_push(program, sm_inline((int32_t)line + 1), instruction.position);
        else if (letter != ETA_COMMENT)
            sm_append(program, instruction);

        if (at >= line_end)
            return;
        if (eta_letter_of[*at] == ETA_E && reader->after_literal != SM_NOWHERE) {
            sm_append_mark(program, reader->after_literal, PH_NO_POSITION);
            reader->after_literal = SM_NOWHERE;
        }
    }
}

void sm_read_eta(sm_program *program)
{
    const uint8_t *start = program->source.data, *end = start + program->source.size;
    eta_reader reader = {.program = program,
                         .start = start,
                         .end = end,
                         .literal_budget = 4 * program->source.size + SPARE_LITERAL_BYTES,
                         .after_literal = SM_NOWHERE};
    uint32_t line_count = count_lines(start, end);
    program->line_labels = line_count + 2;
    while (program->places.count < program->line_labels)
        sm_new_label(program);

    const uint8_t *at = start;
    for (sm_label line = 1; line <= line_count; line++) {
        const uint8_t *line_end = find_line_end(at, end);
        read_line(&reader, line, at, line_end);
        at = line_end < end ? eta_next_line(line_end, end) : end;
    }
    sm_append_mark(program, line_count + 1, PH_NO_POSITION);
    sm_append_mark(program, 0, PH_NO_POSITION);
    sm_append(program, (sm_instruction){SM_END, .position = PH_NO_POSITION});
    PH_RELEASE(program->context, reader.digits);
    PH_RELEASE(program->context, reader.limbs);
}
