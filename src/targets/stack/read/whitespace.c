/* Reads Whitespace as far as its first bad instruction, which is as far as wspace can run it or
 * look for a label. */
#include "targets/stack/syntax/whitespace.h"
#include "base/arena.h"
#include "targets/stack/read/readers.h"

typedef struct {
    sm_program *program;
    /* A label's name is its digits as a number, after a 1 that keeps leading zeros apart. */
    sm_constants label_names;
    ph_table labels_by_name;
    ph_arena arena;
    /* The latest number or label that is too long for a word. */
    mp_limb_t *limbs;
    size_t limb_count;
} ws_reader;

/* A string of binary digits. */
typedef struct {
    const uint8_t *start;
    uint64_t low_bits;
    size_t count;
} digits;

#define EACH_BYTE(byte) (0x0101010101010101U * (uint64_t)(byte))

/* Sets the top bit of each byte that equals `byte`. */
static uint64_t find_bytes(uint64_t word, uint8_t byte)
{
    uint64_t differences = word ^ EACH_BYTE(byte);
    return ~(((differences & EACH_BYTE(0x7f)) + EACH_BYTE(0x7f)) | differences) & EACH_BYTE(0x80);
}

/* Most of a large program is digits, so they are taken eight at a time up to the next comment. */
static inline void scan_adjacent_digits(ws_scanner *scanner, digits *found)
{
    for (unsigned count = 8; count == 8 && scanner->end - scanner->next >= 8;) {
        uint64_t word;
        memcpy(&word, scanner->next, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
        word = __builtin_bswap64(word);
#endif
        uint64_t ones = find_bytes(word, scanner->alphabet->byte_of[WS_T]);
        uint64_t zeros = find_bytes(word, scanner->alphabet->byte_of[WS_S]);
        uint64_t others = (ones | zeros) ^ EACH_BYTE(0x80);
        count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
        /* The product gathers one bit of each byte, with the first byte's on top. */
        uint64_t gathered = (ones >> 7) * 0x8040201008040201U >> 56;
        found->low_bits = found->low_bits << count | gathered >> (8 - count);
        found->count += count;
        scanner->next += count;
    }
}

/* Returns false if the source ends first. */
static inline bool scan_digits(ws_scanner *scanner, digits *found)
{
    *found = (digits){.start = scanner->next};
    for (;;) {
        scan_adjacent_digits(scanner, found);
        ws_token token = ws_next_token(scanner);
        if (token == WS_L || token == WS__)
            return token == WS_L;
        found->low_bits = found->low_bits << 1 | (token == WS_T);
        found->count++;
    }
}

/* Leaves the digits in `reader->limbs`, with room for one more bit. */
static void rescan_digits(ws_reader *reader, digits found)
{
    const sm_program *program = reader->program;
    reader->limb_count = found.count / GMP_NUMB_BITS + 1;
    reader->limbs =
        ph_resize(program->context, reader->limbs, reader->limb_count, sizeof(mp_limb_t));
    memset(reader->limbs, 0, reader->limb_count * sizeof(mp_limb_t));
    ws_scanner scanner = {ws_alphabet_of(program->language), found.start,
                          (const uint8_t *)program->source.data + program->source.size};
    for (size_t bit = found.count; bit-- > 0;)
        if (ws_next_token(&scanner) == WS_T)
            reader->limbs[bit / GMP_NUMB_BITS] |= (mp_limb_t)1 << bit % GMP_NUMB_BITS;
}

static sm_constant intern_limbs(ws_reader *reader, sm_constants *pool, bool is_negative)
{
    mpz_t number;
    mp_size_t size = (mp_size_t)reader->limb_count;
    mpz_roinit_n(number, reader->limbs, is_negative ? -size : size);
    return sm_intern_big(reader->program->context, pool, number);
}

static sm_constant number_from(ws_reader *reader, digits found, bool is_negative)
{
    sm_program *program = reader->program;
    if (found.count < 64) {
        int64_t value = is_negative ? -(int64_t)found.low_bits : (int64_t)found.low_bits;
        return found.count <= 30 ? sm_inline((int32_t)value)
                                 : sm_intern(program->context, &program->constants, value);
    }
    rescan_digits(reader, found);
    return intern_limbs(reader, &program->constants, is_negative);
}

static sm_label label_from(ws_reader *reader, digits found)
{
    ph_context *context = reader->program->context;
    mp_limb_t leading_one = (mp_limb_t)1 << found.count % GMP_NUMB_BITS;
    sm_constant name;
    if (found.count < 63) {
        name = sm_intern(context, &reader->label_names, (int64_t)(leading_one | found.low_bits));
    } else {
        rescan_digits(reader, found);
        reader->limbs[reader->limb_count - 1] |= leading_one;
        name = intern_limbs(reader, &reader->label_names, false);
    }
    sm_label *label = ph_table_get(&reader->labels_by_name, (uint32_t)name);
    if (!label) {
        label = PH_NEW(&reader->arena, sm_label);
        *label = sm_new_label(reader->program);
        ph_table_add(context, &reader->labels_by_name, (uint32_t)name, label);
    }
    return *label;
}

static const sm_instruction meanings[WS_COMMAND_COUNT] = {
    [WS_PUSH] = {SM_PUSH, .mode = {SM_IMMEDIATE}},
    [WS_DUP] = {SM_PUSH, .mode = {SM_COPIED}},
    [WS_COPY] = {SM_PUSH, .mode = {SM_COPIED}},
    [WS_SWAP] = {SM_MOVE, .count = 1},
    [WS_DROP] = {SM_DROP, .mode = {SM_POPPED}},
    [WS_SLIDE] = {.op = SM_SLIDE},
    [WS_ADD] = {SM_ADD, .mode = {SM_POPPED, SM_POPPED}},
    [WS_SUB] = {SM_SUB, .mode = {SM_POPPED, SM_POPPED}},
    [WS_MUL] = {SM_MUL, .mode = {SM_POPPED, SM_POPPED}},
    [WS_DIV] = {SM_DIV, .mode = {SM_POPPED, SM_POPPED}},
    [WS_MOD] = {SM_MOD, .mode = {SM_POPPED, SM_POPPED}},
    [WS_STORE] = {SM_STORE, .mode = {SM_POPPED, SM_POPPED}},
    [WS_LOAD] = {SM_LOAD, .mode = {SM_POPPED}},
    [WS_MARK] = {.op = SM_MARK},
    [WS_CALL] = {.op = SM_CALL},
    [WS_JMP] = {.op = SM_JUMP},
    [WS_JZ] = {SM_BRANCH, SM_EQ, .mode = {SM_POPPED, SM_IMMEDIATE}},
    [WS_JN] = {SM_BRANCH, SM_LT, .mode = {SM_POPPED, SM_IMMEDIATE}},
    [WS_RET] = {.op = SM_RETURN},
    [WS_END] = {.op = SM_END},
    [WS_OUTC] = {SM_WRITE_CHAR, .mode = {SM_POPPED}},
    [WS_OUTI] = {SM_WRITE_NUMBER, .mode = {SM_POPPED}},
    [WS_READC] = {SM_READ_CHAR, .mode = {SM_POPPED}},
    [WS_READI] = {SM_READ_NUMBER, .mode = {SM_POPPED}},
};

/* The arguments of copy and slide wrap to 64 bits. */
static void set_index(sm_instruction *instruction, digits found, bool is_negative)
{
    uint64_t index = is_negative ? -found.low_bits : found.low_bits;
    bool wraps_negative = index > INT64_MAX;
    uint32_t depth = index < SM_MAX_DEPTH ? (uint32_t)index : SM_MAX_DEPTH;
    if (instruction->op == SM_SLIDE)
        instruction->count = wraps_negative ? 0 : depth;
    else if (wraps_negative)
        *instruction = sm_failure(SM_FAULT_NEGATIVE_INDEX, instruction->position);
    else
        instruction->operand[0] = (int32_t)depth;
}

static inline bool read_argument(ws_reader *reader, ws_scanner *scanner, ws_command command,
                                 sm_instruction *instruction)
{
    bool is_label = ws_spellings[command].argument == WS_TAKES_LABEL;
    ws_token sign = is_label ? WS_S : ws_next_token(scanner);
    if (sign == WS_L) {
        *instruction = sm_failure(SM_FAULT_EMPTY_NUMBER, instruction->position);
        return true;
    }
    digits found;
    if (!scan_digits(scanner, &found))
        return false;
    if (is_label)
        instruction->label = label_from(reader, found);
    else if (command == WS_PUSH)
        instruction->operand[0] = number_from(reader, found, sign == WS_T);
    else
        set_index(instruction, found, sign == WS_T);
    return true;
}

/* For each four bytes, as tokens: the command that they start, if no comment lies inside it. */
typedef struct {
    uint8_t command, length;
} shortcut;

static void find_shortcuts(shortcut shortcuts[256])
{
    for (unsigned code = 0; code < 256; code++) {
        shortcuts[code] = (shortcut){0};
        for (unsigned length = 1; length <= WS_MAX_TOKENS; length++) {
            ws_command command = ws_command_of[code & ((1U << 2 * length) - 1)];
            if (command != WS_INCOMPLETE && !shortcuts[code].length)
                shortcuts[code] = (shortcut){(uint8_t)command, (uint8_t)length};
        }
    }
}

/* Sets `start` to where the command is, or to the end if there is none. */
static inline ws_command next_command(ws_scanner *scanner, const shortcut shortcuts[256],
                                      const uint8_t **start)
{
    const uint8_t *at = *start = scanner->next, *tokens = scanner->alphabet->token_of;
    if (scanner->end - at >= WS_MAX_TOKENS) {
        shortcut found =
            shortcuts[tokens[at[0]] | tokens[at[1]] << 2 | tokens[at[2]] << 4 | tokens[at[3]] << 6];
        scanner->next += found.length;
        if (found.length)
            return found.command;
    }
    ws_token first = ws_next_token(scanner);
    *start = scanner->next - (first != WS__);
    return ws_next_command(scanner, first);
}

/* Returns the failure that follows the last good instruction. */
static sm_instruction read_instructions(ws_reader *reader)
{
    sm_program *program = reader->program;
    const uint8_t *source = program->source.data, *start;
    ws_scanner scanner = {ws_alphabet_of(program->language), source, source + program->source.size};
    shortcut shortcuts[256];
    find_shortcuts(shortcuts);
    for (;;) {
        ws_command command = next_command(&scanner, shortcuts, &start);
        ph_position position = (ph_position)(start - source);
        if (command == WS_INVALID)
            return sm_failure(SM_FAULT_BAD_INSTRUCTION, position);
        if (command == WS_INCOMPLETE)
            return sm_failure(start == scanner.end ? SM_FAULT_NO_END : SM_FAULT_CUT_OFF, position);

        PH_RESERVE(program->context, program->code, 1);
        sm_instruction *instruction = &program->code.items[program->code.count];
        *instruction = meanings[command];
        instruction->position = position;
        if (ws_spellings[command].argument != WS_TAKES_NOTHING &&
            !read_argument(reader, &scanner, command, instruction))
            return sm_failure(SM_FAULT_CUT_OFF, position);
        if (command == WS_MARK) {
            /* Of marks with one name, the first counts. */
            if (program->places.items[instruction->label] != SM_NOWHERE)
                continue;
            program->places.items[instruction->label] = program->code.count;
        }
        program->code.count++;
    }
}

/* Sends each jump to an undefined label to a failure of its own. */
static void catch_undefined_labels(sm_program *program, sm_instruction last)
{
    bool are_all_defined = true;
    for (sm_label label = 0; label < program->places.count; label++)
        are_all_defined &= program->places.items[label] != SM_NOWHERE;
    if (are_all_defined)
        return;
    for (uint32_t at = 0, count = program->code.count; at < count; at++) {
        sm_instruction *jump = &program->code.items[at];
        if (!sm_has_target(jump) || program->places.items[jump->label] != SM_NOWHERE)
            continue;
        sm_instruction failure = last.fault == SM_FAULT_BAD_INSTRUCTION
                                     ? last
                                     : sm_failure(SM_FAULT_NO_LABEL, jump->position);
        jump->label = sm_new_label(program);
        sm_append_mark(program, jump->label, PH_NO_POSITION);
        sm_append(program, failure);
    }
}

void sm_read_whitespace(sm_program *program)
{
    ws_reader reader = {.program = program, .arena = ph_arena_create(program->context)};
    sm_instruction last = read_instructions(&reader);
    sm_append(program, last);
    catch_undefined_labels(program, last);
    ph_table_release(program->context, &reader.labels_by_name);
    ph_arena_release(&reader.arena);
}
