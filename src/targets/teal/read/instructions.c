/* An opcode's name and its immediates. */
#include "targets/teal/read/reader.h"

/* Names that pick their opcode by the number of immediates. */
static const struct {
    const char *name;
    uint32_t immediate_count;
    teal_op op;
} aliases[] = {
    {"txn", 2, TEAL_TXNA},         {"gtxn", 3, TEAL_GTXNA},   {"gtxns", 2, TEAL_GTXNSA},
    {"itxn", 2, TEAL_ITXNA},       {"gitxn", 3, TEAL_GITXNA}, {"extract", 0, TEAL_EXTRACT3},
    {"replace", 0, TEAL_REPLACE3},
};

void teal_index_names(teal_reader *reader)
{
    for (teal_op op = 0; op < TEAL_OP_COUNT; op++) {
        if (op != TEAL_LABEL)
            teal_set_name(reader->arena, &reader->opcodes, teal_text_bytes(teal_opcodes[op].name),
                          op);
    }
    teal_set_name(reader->arena, &reader->opcodes, teal_text_bytes("replace"), TEAL_REPLACE2);
    for (teal_field_id id = 0; id < TEAL_FIELD_COUNT; id++)
        teal_set_name(reader->arena, &reader->fields, teal_text_bytes(teal_fields[id].name), id);
}

static const char *copy_name(teal_reader *reader, ph_bytes name, ph_position position)
{
    if (memchr(name.data, '\0', name.size))
        ph_fail(reader->context, position, "a name cannot hold a NUL");
    return teal_copy_string(reader->arena, name.data, name.size);
}

teal_label teal_label_named(teal_reader *reader, ph_bytes name, ph_position position)
{
    teal_label label = teal_find_name(&reader->labels, name);
    if (label != TEAL_NO_NAME)
        return label;
    label = teal_new_label(reader->program, copy_name(reader, name, position));
    teal_set_name(reader->arena, &reader->labels, name, label);
    PH_PUSH(reader->context, reader->label_states, (teal_label_state){.first_use = position});
    return label;
}

static _Noreturn void fail_unknown(teal_reader *reader, const teal_token *token, const char *what,
                                   const char *nearest)
{
    teal_shown shown = teal_show(token->text);
    if (teal_is_template_name(reader, token->text))
        ph_fail(reader->context, token->position,
                "only a constant can stay a template: give '%s' a value with -D", shown.text);
    if (nearest)
        ph_fail(reader->context, token->position, "unknown %s '%s'; did you mean '%s'?", what,
                shown.text, nearest);
    ph_fail(reader->context, token->position, "unknown %s '%s'", what, shown.text);
}

static void require_version(teal_reader *reader, const teal_token *token, const char *name,
                            unsigned version)
{
    const teal_program *program = reader->program;
    if (version > program->version)
        ph_fail(reader->context, token->position, "'%s' needs version %u, and this is version %u%s",
                name, version, program->version,
                program->states_version ? "" : " for want of a #pragma version");
}

static teal_op read_opcode(teal_reader *reader, const teal_token *name, uint32_t immediate_count)
{
    teal_op op = teal_find_name(&reader->opcodes, name->text);
    if (op == TEAL_NO_NAME) {
        teal_shown shown = teal_show(name->text);
        ph_suggestion suggestion = ph_suggest_for(shown.text);
        for (teal_op other = TEAL_LABEL + 1; other < TEAL_OP_COUNT; other++)
            ph_suggestion_offer(&suggestion, teal_opcodes[other].name);
        fail_unknown(reader, name, "opcode", suggestion.nearest);
    }
    for (size_t i = 0; i < PH_COUNT_OF(aliases); i++) {
        if (aliases[i].immediate_count == immediate_count && teal_token_is(name, aliases[i].name))
            op = aliases[i].op;
    }
    require_version(reader, name, teal_opcodes[op].name, teal_opcodes[op].version);
    return op;
}

static uint8_t read_field(teal_reader *reader, const teal_token *token, teal_op op, char letter)
{
    teal_field_group group = teal_field_group_of(letter);
    teal_field_id id = teal_find_name(&reader->fields, token->text);
    if (id < group.first || id >= group.end) {
        teal_shown shown = teal_show(token->text);
        ph_suggestion suggestion = ph_suggest_for(shown.text);
        for (teal_field_id other = group.first; other < group.end; other++)
            ph_suggestion_offer(&suggestion, teal_fields[other].name);
        fail_unknown(reader, token, "field", suggestion.nearest);
    }
    unsigned version = teal_field_version(letter, id);
    if (version == 0) {
        const char *why = letter == 'T'   ? "needs an index"
                          : letter == 'A' ? "is not an array"
                                          : "cannot be set";
        ph_fail(reader->context, token->position, "'%s' cannot take '%s', which %s",
                teal_opcodes[op].name, teal_fields[id].name, why);
    }
    require_version(reader, token, teal_fields[id].name, version);
    return (uint8_t)(id - group.first);
}

static _Noreturn void fail_range(teal_reader *reader, const teal_token *token, const char *range)
{
    if (teal_is_template_name(reader, token->text))
        fail_unknown(reader, token, "number", NULL);
    ph_fail(reader->context, token->position, "'%s' is not an integer from %s",
            teal_show(token->text).text, range);
}

static uint8_t read_unsigned(teal_reader *reader, const teal_token *token)
{
    uint64_t number;
    if (!teal_parse_number(token->text, &number) || number > UINT8_MAX)
        fail_range(reader, token, "0 to 255");
    return (uint8_t)number;
}

/* Always decimal, even after a 0. */
static uint8_t read_signed(teal_reader *reader, const teal_token *token)
{
    bool is_negative = teal_starts_with(token->text, "-");
    size_t start = is_negative || teal_starts_with(token->text, "+");
    unsigned magnitude = 0, limit = is_negative ? 128 : 127;
    bool is_valid = token->text.size > start;
    for (size_t at = start; is_valid && at < token->text.size; at++) {
        unsigned digit = teal_byte_at(token->text, at) - (unsigned)'0';
        magnitude = magnitude * 10 + digit;
        is_valid = digit < 10 && magnitude <= limit;
    }
    if (!is_valid)
        fail_range(reader, token, "-128 to 127");
    return (uint8_t)(is_negative ? 0 - magnitude : magnitude);
}

static teal_slot read_slot(teal_reader *reader, const teal_token *token)
{
    if (!teal_starts_with(token->text, "@") || token->text.size == 1)
        return read_unsigned(reader, token);
    ph_bytes name = teal_slice(token->text, 1, token->text.size);
    teal_slot slot = teal_find_name(&reader->slots, name);
    if (slot == TEAL_NO_NAME) {
        slot = teal_new_slot(reader->program, copy_name(reader, name, token->position));
        teal_set_name(reader->arena, &reader->slots, name, slot);
    }
    return slot;
}

static void read_labels(teal_reader *reader, teal_instruction *instruction, teal_operands *operands)
{
    if (operands->end - operands->next > TEAL_CASE_LIMIT)
        ph_fail(reader->context, operands->next[TEAL_CASE_LIMIT].position,
                "'%s' takes %d labels at most", teal_opcodes[instruction->op].name,
                TEAL_CASE_LIMIT);
    teal_label *labels =
        PH_NEW_ARRAY(reader->arena, teal_label, (size_t)(operands->end - operands->next));
    for (; operands->next < operands->end; operands->next++)
        labels[instruction->count++] =
            teal_label_named(reader, operands->next->text, operands->next->position);
    instruction->labels = labels;
}

static void read_constants(teal_reader *reader, teal_instruction *instruction,
                           teal_operands *operands, teal_type type)
{
    const teal_constant **constants = PH_NEW_ARRAY(reader->arena, const teal_constant *,
                                                   (size_t)(operands->end - operands->next));
    while (operands->next < operands->end)
        constants[instruction->count++] = type == TEAL_UINT ? teal_read_integer(reader, operands)
                                                            : teal_read_bytes(reader, operands);
    instruction->constants = constants;
}

static const char *spell(teal_reader *reader, const char *prefix, ph_bytes text)
{
    size_t length = strlen(prefix);
    char *spelling = PH_NEW_ARRAY(reader->arena, char, length + text.size + 1);
    memcpy(spelling, prefix, length + 1);
    memcpy(spelling + length, text.data, text.size);
    return spelling;
}

static void read_constant(teal_reader *reader, teal_instruction *instruction,
                          teal_operands *operands)
{
    ph_bytes text = operands->next->text;
    uint64_t number;
    if (instruction->op == TEAL_INT && teal_parse_named_number(text, &number)) {
        operands->next++;
        instruction->constant = teal_uint(reader->program, number);
        instruction->spelling = spell(reader, "", text);
    } else if (instruction->op == TEAL_INT || instruction->op == TEAL_PUSHINT) {
        instruction->constant = teal_read_integer(reader, operands);
    } else if (instruction->op == TEAL_ADDR) {
        instruction->constant = teal_read_address(reader, operands);
    } else if (instruction->op == TEAL_METHOD) {
        instruction->constant = teal_read_selector(reader, operands);
        if (memchr(text.data, '\0', text.size))
            ph_fail(reader->context, instruction->origin, "a signature cannot hold a NUL");
        instruction->spelling = spell(reader, "method ", text);
    } else {
        instruction->constant = teal_read_bytes(reader, operands);
    }
}

static void read_immediate(teal_reader *reader, teal_instruction *instruction, unsigned n,
                           teal_operands *operands)
{
    char letter = teal_opcodes[instruction->op].immediates[n];
    if (letter == 'i' || letter == 'b') {
        read_constant(reader, instruction, operands);
        return;
    }
    const teal_token *token = operands->next++;
    if (letter == 'l')
        instruction->label = teal_label_named(reader, token->text, token->position);
    else if (letter == 's')
        instruction->slot = read_slot(reader, token);
    else if (letter == 'u')
        instruction->immediates[n] = read_unsigned(reader, token);
    else if (letter == 'd')
        instruction->immediates[n] = read_signed(reader, token);
    else
        instruction->immediates[n] = read_field(reader, token, instruction->op, letter);
}

static _Noreturn void fail_count(teal_reader *reader, teal_op op, ph_position position)
{
    size_t count = strlen(teal_opcodes[op].immediates);
    ph_fail(reader->context, position, "'%s' takes %zu immediate%s", teal_opcodes[op].name, count,
            count == 1 ? "" : "s");
}

teal_instruction teal_read_instruction(teal_reader *reader, const teal_token *name,
                                       teal_operands operands)
{
    teal_op op = read_opcode(reader, name, (uint32_t)(operands.end - operands.next));
    teal_instruction instruction = {.op = op, .origin = name->position};
    const char *letters = teal_opcodes[op].immediates;
    for (unsigned n = 0; letters[n]; n++) {
        if (letters[n] == 'z')
            read_labels(reader, &instruction, &operands);
        else if (letters[n] == 'x' || letters[n] == 'y')
            read_constants(reader, &instruction, &operands,
                           letters[n] == 'x' ? TEAL_UINT : TEAL_BYTES);
        else if (operands.next < operands.end)
            read_immediate(reader, &instruction, n, &operands);
        else
            fail_count(reader, op, name->position);
    }
    if (operands.next < operands.end)
        fail_count(reader, op, operands.next->position);
    return instruction;
}
