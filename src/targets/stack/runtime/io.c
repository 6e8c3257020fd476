#include "targets/stack/runtime/io.h"

#include "targets/stack/encoding.h"
#include "targets/stack/runtime/bigs.h"
#include "targets/stack/runtime/numeral.h"

#include <stdlib.h>
#include <string.h>

enum {
    END_OF_INPUT = -1,
    /* Of a small number, with its sign. */
    MOST_DIGITS = 20,
    /* However a number is written, this many digits fit a limb, and fewer are small. */
    DIGITS_IN_LIMB = 16,
};

void sm_set_up_io(sm_machine *machine)
{
    uint8_t *input = ph_resize(machine->context, NULL, SM_BUFFER_SIZE, 1);
    machine->input = (sm_buffer){input, input, input};
    uint8_t *output = ph_resize(machine->context, NULL, SM_BUFFER_SIZE, 1);
    machine->output = (sm_buffer){output, output, output + SM_BUFFER_SIZE};
}

void sm_release_io(sm_machine *machine)
{
    ph_free(machine->context, machine->input.bytes);
    ph_free(machine->context, machine->output.bytes);
    PH_RELEASE(machine->context, machine->line);
}

bool sm_flush(sm_machine *machine)
{
    const sm_environment *environment = machine->environment;
    size_t count = (size_t)(machine->output.next - machine->output.bytes);
    machine->output.next = machine->output.bytes;
    return !count || environment->write(environment->user, machine->output.bytes, count);
}

static void flush(sm_machine *machine)
{
    if (!sm_flush(machine))
        sm_raise(machine, SM_FAULT_CANNOT_WRITE);
}

static void write_byte(sm_machine *machine, uint8_t byte)
{
    if (machine->output.next == machine->output.end)
        flush(machine);
    *machine->output.next++ = byte;
}

void sm_write_bytes(sm_machine *machine, const uint8_t *bytes, size_t count)
{
    sm_buffer *output = &machine->output;
    if (count <= (size_t)(output->end - output->next)) {
        memcpy(output->next, bytes, count);
        output->next += count;
        return;
    }
    for (size_t i = 0; i < count; i++)
        write_byte(machine, bytes[i]);
}

static uint64_t low_word(sm_value value)
{
    if (sm_is_small(value))
        return (uint64_t)sm_small_number(value);
    mpz_srcptr number = sm_big_of(value)->number;
    uint64_t magnitude = mpz_getlimbn(number, 0);
    return mpz_sgn(number) < 0 ? -magnitude : magnitude;
}

void sm_write_character(sm_machine *machine, sm_value value)
{
    uint8_t bytes[SM_LONGEST_CHARACTER];
    unsigned count = sm_encode(machine->program->options.encoding, (int64_t)low_word(value), bytes);
    if (!count)
        sm_raise(machine, SM_FAULT_BAD_CHARACTER);
    for (unsigned i = 0; i < count; i++)
        write_byte(machine, bytes[i]);
}

static void reserve_line(sm_machine *machine, size_t size)
{
    if (size <= machine->line.capacity)
        return;
    size_t capacity = size + size / 2;
    if (capacity > UINT32_MAX)
        sm_raise(machine, SM_FAULT_MEMORY_LIMIT);
    sm_charge(machine, capacity - machine->line.capacity);
    machine->line.items = ph_resize(machine->context, machine->line.items, capacity, 1);
    machine->line.capacity = (uint32_t)capacity;
}

static void write_big(sm_machine *machine, mpz_srcptr number)
{
    reserve_line(machine, mpz_sizeinbase(number, 10) + sizeof "-");
    sm_need_room_for(machine, mpz_size(number));
    const char *digits = mpz_get_str(machine->line.items, 10, number);
    sm_write_bytes(machine, (const uint8_t *)digits, strlen(digits));
}

void sm_write_number(sm_machine *machine, sm_value value)
{
    if (!sm_is_small(value)) {
        write_big(machine, sm_big_of(value)->number);
        return;
    }
    if (machine->output.end - machine->output.next < MOST_DIGITS)
        flush(machine);
    uint8_t *end = machine->output.next;
    if (value < 0)
        *end++ = '-';
    uint64_t magnitude = (uint64_t)llabs(sm_small_number(value));
    for (uint64_t power = 10; power <= magnitude; power *= 10)
        end++;
    machine->output.next = end + 1;
    do
        *end-- = (uint8_t)('0' + magnitude % 10);
    while (magnitude /= 10);
}

static int read_byte(sm_machine *machine)
{
    const sm_environment *environment = machine->environment;
    sm_buffer *input = &machine->input;
    if (input->next == input->end && !machine->input_has_ended) {
        flush(machine);
        ptrdiff_t count = environment->read(environment->user, input->bytes, SM_BUFFER_SIZE);
        if (count < 0)
            sm_raise(machine, SM_FAULT_CANNOT_READ);
        input->next = input->bytes;
        input->end = input->bytes + count;
        machine->input_has_ended = !count;
    }
    return machine->input_has_ended ? END_OF_INPUT : *input->next++;
}

static sm_value value_at_end(sm_machine *machine)
{
    if (machine->program->options.eof_fails)
        sm_raise(machine, SM_FAULT_END_OF_INPUT);
    return sm_small(machine->program->options.eof_value);
}

static uint32_t read_rest_of_utf8(sm_machine *machine, unsigned lead)
{
    if (lead < 0xC0 || lead >= 0xF8)
        sm_raise(machine, SM_FAULT_BAD_UTF8);
    unsigned trailing = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    uint32_t code = lead & (0x3FU >> trailing);
    for (unsigned i = 0; i < trailing; i++) {
        int byte = read_byte(machine);
        if (byte < 0x80 || byte >= 0xC0)
            sm_raise(machine, SM_FAULT_BAD_UTF8);
        code = code << 6 | (uint32_t)(byte & 0x3F);
    }
    /* This refuses surrogates, and codes that are too large or longer than they need be. */
    if (sm_encode(SM_UTF8, code, (uint8_t[SM_LONGEST_CHARACTER]){0}) != trailing + 1)
        sm_raise(machine, SM_FAULT_BAD_UTF8);
    return code;
}

sm_value sm_read_character(sm_machine *machine)
{
    int byte = read_byte(machine);
    if (byte == END_OF_INPUT)
        return value_at_end(machine);
    if (byte < 0x80 || machine->program->options.encoding == SM_BYTES)
        return sm_small(byte);
    return sm_small(read_rest_of_utf8(machine, (unsigned)byte));
}

static sm_value read_number(sm_machine *machine)
{
    int byte = read_byte(machine);
    if (byte == END_OF_INPUT)
        return value_at_end(machine);
    size_t length = 0;
    for (; byte != END_OF_INPUT && byte != '\n'; byte = read_byte(machine)) {
        reserve_line(machine, length + 2);
        machine->line.items[length++] = (char)byte;
    }
    sm_numeral numeral;
    if (!length || !sm_find_numeral(machine->line.items, length, &numeral))
        sm_raise(machine, SM_FAULT_BAD_NUMBER);

    machine->line.items[numeral.end] = '\0';
    size_t digit_count = numeral.end - numeral.start;
    if (digit_count < DIGITS_IN_LIMB) {
        int64_t number = strtoll(machine->line.items + numeral.start, NULL, numeral.base);
        return sm_small(numeral.is_negative ? -number : number);
    }
    sm_big *big = sm_new_big(machine, digit_count / DIGITS_IN_LIMB + 3);
    (void)mpz_set_str(big->number, machine->line.items + numeral.start, numeral.base);
    if (numeral.is_negative)
        mpz_neg(big->number, big->number);
    return sm_finish_big(machine, big);
}

sm_value sm_read_number(sm_machine *machine, sm_value kept)
{
    if (sm_collection_is_due(machine, 1))
        sm_collect(machine, kept, 0);
    return read_number(machine);
}

sm_value sm_try_read_number(sm_machine *machine)
{
    return sm_collection_is_due(machine, 1) ? SM_NO_VALUE : read_number(machine);
}
