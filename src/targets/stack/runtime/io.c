#include "targets/stack/runtime/io.h"

#include "targets/stack/runtime/bigs.h"
#include "targets/stack/runtime/numeral.h"

#include <string.h>

enum {
    END_OF_INPUT = -1,
    LAST_CODE_POINT = 0x10FFFF,
    /* Of a small number, with its sign. */
    MOST_DIGITS = 20,
    /* However a number is written, this many digits fit a limb. */
    DIGITS_IN_LIMB = 16,
};

/* The first code point that UTF-8 writes with 1, 2, 3 and 4 bytes. */
static const uint32_t first_of_length[] = {0, 0x80, 0x800, 0x10000};

void sm_set_up_io(sm_machine *machine)
{
    machine->input.bytes = ph_resize(machine->context, NULL, SM_BUFFER_SIZE, 1);
    machine->output.bytes = ph_resize(machine->context, NULL, SM_BUFFER_SIZE, 1);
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
    size_t count = machine->output.end;
    machine->output.end = 0;
    return !count || environment->write(environment->user, machine->output.bytes, count);
}

static void flush(sm_machine *machine)
{
    if (!sm_flush(machine))
        sm_raise(machine, SM_FAULT_CANNOT_WRITE);
}

static void write_byte(sm_machine *machine, uint8_t byte)
{
    if (machine->output.end == SM_BUFFER_SIZE)
        flush(machine);
    machine->output.bytes[machine->output.end++] = byte;
}

void sm_write_bytes(sm_machine *machine, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        write_byte(machine, bytes[i]);
}

static bool is_code_point(uint64_t code)
{
    return code <= LAST_CODE_POINT && (code < 0xD800 || code > 0xDFFF);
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
    uint64_t code = low_word(value);
    bool is_utf8 = machine->program->options.encoding == SM_UTF8;
    if (code < first_of_length[1] || (!is_utf8 && code <= UINT8_MAX)) {
        write_byte(machine, (uint8_t)code);
        return;
    }
    if (!is_utf8 || !is_code_point(code))
        sm_raise(machine, SM_FAULT_BAD_CHARACTER);
    unsigned trailing = code < first_of_length[2] ? 1 : code < first_of_length[3] ? 2 : 3;
    write_byte(machine, (uint8_t)(0xFF80U >> trailing | code >> 6 * trailing));
    while (trailing--)
        write_byte(machine, (uint8_t)(0x80 | (code >> 6 * trailing & 0x3F)));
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
    uint8_t digits[MOST_DIGITS];
    size_t start = sizeof digits;
    int64_t magnitude = value < 0 ? -sm_small_number(value) : sm_small_number(value);
    do
        digits[--start] = (uint8_t)('0' + magnitude % 10);
    while (magnitude /= 10);
    if (value < 0)
        digits[--start] = '-';
    sm_write_bytes(machine, digits + start, sizeof digits - start);
}

static int read_byte(sm_machine *machine)
{
    const sm_environment *environment = machine->environment;
    sm_buffer *input = &machine->input;
    if (input->next == input->end && !machine->input_has_ended) {
        flush(machine);
        input->next = 0;
        input->end = environment->read(environment->user, input->bytes, SM_BUFFER_SIZE);
        machine->input_has_ended = !input->end;
    }
    return machine->input_has_ended ? END_OF_INPUT : input->bytes[input->next++];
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
    if (code < first_of_length[trailing] || !is_code_point(code))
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

    sm_big *big = sm_new_big(machine, (numeral.end - numeral.start) / DIGITS_IN_LIMB + 3);
    machine->line.items[numeral.end] = '\0';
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
