#include "targets/stack/syntax/whitespace.h"
#include "base/arena.h"
#include "targets/stack/write/cost.h"
#include "targets/stack/write/write.h"

#include <stdlib.h>

/* Labels get their names last. Only the sum of a rewrite's costs matters. */
enum { TYPICAL_LABEL_BYTES = 6 };

/* One or two commands. The first may have an argument. */
typedef struct {
    ws_command command, then;
    sm_constant number;
} spelling;

static spelling spell_copy(uint32_t depth)
{
    /* No stack is that deep, so one item less fails alike. */
    int32_t index = depth > SM_MAX_INLINE ? SM_MAX_INLINE : (int32_t)depth;
    return (spelling){depth ? WS_COPY : WS_DUP, .number = sm_inline(index)};
}

static spelling spell_branch(const sm_instruction *branch)
{
    if (!sm_tests_popped_item(branch) || (branch->condition != SM_EQ && branch->condition != SM_LT))
        return (spelling){0};
    return (spelling){.command = branch->condition == SM_EQ ? WS_JZ : WS_JN};
}

/* The command is WS_INCOMPLETE if Whitespace has none for it. */
static spelling spell(const sm_instruction *instruction)
{
    static const uint8_t commands[SM_OP_COUNT] = {[SM_MARK] = WS_MARK,
                                                  [SM_DROP] = WS_DROP,
                                                  [SM_ADD] = WS_ADD,
                                                  [SM_SUB] = WS_SUB,
                                                  [SM_MUL] = WS_MUL,
                                                  [SM_DIV] = WS_DIV,
                                                  [SM_MOD] = WS_MOD,
                                                  [SM_LOAD] = WS_LOAD,
                                                  [SM_STORE] = WS_STORE,
                                                  [SM_WRITE_CHAR] = WS_OUTC,
                                                  [SM_WRITE_NUMBER] = WS_OUTI,
                                                  [SM_READ_CHAR] = WS_READC,
                                                  [SM_READ_NUMBER] = WS_READI,
                                                  [SM_JUMP] = WS_JMP,
                                                  [SM_CALL] = WS_CALL,
                                                  [SM_RETURN] = WS_RET,
                                                  [SM_END] = WS_END};
    switch (instruction->op) {
    case SM_PUSH:
        if (instruction->mode[0] == SM_COPIED)
            return spell_copy((uint32_t)instruction->operand[0]);
        return (spelling){sm_pushes_constant(instruction) ? WS_PUSH : WS_INCOMPLETE,
                          .number = instruction->operand[0]};
    case SM_MOVE: return (spelling){.command = instruction->count == 1 ? WS_SWAP : WS_INCOMPLETE};
    case SM_SLIDE: return (spelling){WS_SLIDE, .number = spell_copy(instruction->count).number};
    case SM_NEED:
        if (instruction->count == 2)
            return (spelling){WS_SWAP, .then = WS_SWAP};
        spelling check = spell_copy(instruction->count - 1);
        check.then = WS_DROP;
        return check;
    case SM_BRANCH: return spell_branch(instruction);
    default:
        if (instruction->mode[0] > SM_POPPED || instruction->mode[1] > SM_POPPED)
            return (spelling){0};
        return (spelling){.command = commands[instruction->op]};
    }
}

static unsigned token_count(ws_command command)
{
    unsigned count = 0;
    while (count < WS_MAX_TOKENS && ws_spellings[command].tokens[count] != WS__)
        count++;
    return count;
}

static size_t digit_count(mpz_srcptr number)
{
    return mpz_sgn(number) ? mpz_sizeinbase(number, 2) : 0;
}

sm_cost sm_whitespace_cost(const sm_program *program, const sm_instruction *instruction)
{
    spelling spelt = spell(instruction);
    if (spelt.command == WS_INCOMPLETE)
        return SM_UNWRITABLE;
    sm_cost cost = {1 + (spelt.then != WS_INCOMPLETE),
                    token_count(spelt.command) + token_count(spelt.then)};
    sm_view view;
    if (ws_spellings[spelt.command].argument == WS_TAKES_NUMBER)
        cost.bytes += 2 + digit_count(sm_constant_view(&program->constants, spelt.number, &view));
    else if (ws_spellings[spelt.command].argument == WS_TAKES_LABEL)
        cost.bytes += TYPICAL_LABEL_BYTES;
    return cost;
}

typedef struct {
    const sm_program *program;
    const ws_alphabet *alphabet;
    ph_text *text;
    /* A label's digits are those of its name, after the leading 1. */
    uint32_t *names;
} ws_writer;

typedef struct {
    uint32_t mentions;
    sm_label label;
} label_use;

static int compare_uses(const void *left, const void *right)
{
    const label_use *a = left, *b = right;
    if (a->mentions != b->mentions)
        return a->mentions > b->mentions ? -1 : 1;
    return a->label < b->label ? -1 : 1;
}

/* The labels that are written most often get the shortest names. */
static uint32_t *name_labels(const sm_program *program, ph_arena *arena)
{
    uint32_t count = program->places.count;
    label_use *uses = PH_NEW_ARRAY(arena, label_use, count);
    for (sm_label label = 0; label < count; label++)
        uses[label].label = label;
    for (uint32_t at = 0; at < program->code.count; at++) {
        const sm_instruction *instruction = &program->code.items[at];
        if (instruction->op == SM_MARK || sm_has_target(instruction))
            uses[instruction->label].mentions++;
    }
    qsort(uses, count, sizeof *uses, compare_uses);
    uint32_t *names = PH_RAW_ARRAY(arena, uint32_t, count);
    for (uint32_t rank = 0; rank < count; rank++)
        names[uses[rank].label] = rank + 1;
    return names;
}

static void put(ws_writer *writer, ws_token token)
{
    PH_PUSH(writer->program->context, *writer->text, (char)writer->alphabet->byte_of[token]);
}

static void put_command(ws_writer *writer, ws_command command)
{
    for (unsigned n = 0; n < token_count(command); n++)
        put(writer, ws_spellings[command].tokens[n]);
}

static void put_digits(ws_writer *writer, const mp_limb_t *limbs, size_t count)
{
    while (count-- > 0)
        put(writer, limbs[count / GMP_NUMB_BITS] >> count % GMP_NUMB_BITS & 1 ? WS_T : WS_S);
    put(writer, WS_L);
}

static void put_instruction(ws_writer *writer, const sm_instruction *instruction)
{
    spelling spelt = spell(instruction);
    put_command(writer, spelt.command);
    if (ws_spellings[spelt.command].argument == WS_TAKES_NUMBER) {
        sm_view view;
        mpz_srcptr number = sm_constant_view(&writer->program->constants, spelt.number, &view);
        put(writer, mpz_sgn(number) < 0 ? WS_T : WS_S);
        put_digits(writer, mpz_limbs_read(number), digit_count(number));
    } else if (ws_spellings[spelt.command].argument == WS_TAKES_LABEL) {
        mp_limb_t name = writer->names[instruction->label];
        put_digits(writer, &name, (size_t)(63 - __builtin_clzll(name)));
    }
    put_command(writer, spelt.then);
}

/* From here on there are only failures, which the end of the source or a missing mark gives. */
static uint32_t find_failing_tail(const sm_code *code)
{
    uint32_t start = code->count;
    while (start > 0 &&
           (code->items[start - 1].op == SM_FAIL || code->items[start - 1].op == SM_MARK))
        start--;
    return start;
}

void sm_write_whitespace(const sm_program *program, ph_text *text)
{
    ph_arena arena = ph_arena_create(program->context);
    ws_writer writer = {program, ws_alphabet_of(program->language), text,
                        name_labels(program, &arena)};
    uint32_t tail = find_failing_tail(&program->code);
    for (uint32_t at = 0; at < program->code.count; at++) {
        const sm_instruction *instruction = &program->code.items[at];
        if (instruction->op == SM_FAIL && at < tail) {
            put_command(&writer, WS_PUSH); /* of a number without a sign */
            put(&writer, WS_L);
        } else if (at < tail ||
                   (instruction->op == SM_MARK && instruction->position != PH_NO_POSITION)) {
            put_instruction(&writer, instruction);
        }
    }
    ph_arena_release(&arena);
}
