#include "targets/teal/statistics.h"

#include "targets/teal/eval/pure.h"

#include <stdio.h>

enum { NAME_SIZE = 64, TRACKED_VALUES = 16 };

typedef struct {
    char text[NAME_SIZE];
} name;

typedef struct {
    ph_statistics *statistics;
    /* The two instructions before this one, the nearer first. Empty where there is none. */
    name previous[2];
    /* The values on top of the stack, the top first: `#` for a constant, the computation that
     * made one, or nothing. */
    name shapes[TRACKED_VALUES];
} counter;

static bool is_constant(const teal_instruction *instruction)
{
    return (teal_reads(instruction) & TEAL_STATE_POOLS) ||
           (teal_constants_of(instruction).count && teal_opcodes[instruction->op].result_count);
}

static name name_of(const teal_instruction *instruction)
{
    const teal_opcode *opcode = &teal_opcodes[instruction->op];
    teal_field_id field = teal_field_of(instruction);
    name result;
    if (is_constant(instruction))
        (void)snprintf(result.text, NAME_SIZE, "%s", opcode->results[0] == 'i' ? "int" : "byte");
    else if (field != TEAL_NO_FIELD)
        (void)snprintf(result.text, NAME_SIZE, "%s %s", opcode->name, teal_fields[field].name);
    else
        (void)snprintf(result.text, NAME_SIZE, "%s", opcode->name);
    return result;
}

static void add(counter *c, ph_count_kind kind, const char *text)
{
    ph_tally_add(&c->statistics->tallies[kind], text, c->statistics->modules);
}

static void count_sequences(counter *c, name present)
{
    char text[3 * NAME_SIZE + 8];
    add(c, PH_COUNT_INSTRUCTIONS, present.text);
    (void)snprintf(text, sizeof text, "%s; %s", c->previous[0].text, present.text);
    if (*c->previous[0].text)
        add(c, PH_COUNT_PAIRS, text);
    (void)snprintf(text, sizeof text, "%s; %s; %s", c->previous[1].text, c->previous[0].text,
                   present.text);
    if (*c->previous[1].text)
        add(c, PH_COUNT_TRIPLES, text);
    c->previous[1] = c->previous[0];
    c->previous[0] = present;
}

/* Returns whether an operand is itself a computation. Those are written as `x` unless `is_deep`. */
static bool write_shape(const counter *c, teal_op op, bool is_deep, char *out, size_t size)
{
    bool is_nested = false;
    size_t length = (size_t)snprintf(out, size, "%s(", teal_opcodes[op].name);
    for (unsigned depth = teal_opcodes[op].argument_count; depth-- > 0;) {
        const char *operand = c->shapes[depth].text;
        bool is_computed = *operand && *operand != '#';
        is_nested |= is_computed;
        length += (size_t)snprintf(out + length, size - length, "%s%s",
                                   !*operand || (is_computed && !is_deep) ? "x" : operand,
                                   depth ? ", " : ")");
    }
    return is_nested;
}

static void count_shape(counter *c, const teal_instruction *instruction)
{
    name made = {{is_constant(instruction) ? '#' : '\0'}};
    teal_stack_use use = teal_stack_use_of(instruction);
    if (teal_computer_of(instruction->op)) {
        char text[(TEAL_MOST_ARGUMENTS + 1) * NAME_SIZE];
        if (write_shape(c, instruction->op, true, text, sizeof text))
            add(c, PH_COUNT_SHAPES, text);
        write_shape(c, instruction->op, false, made.text, NAME_SIZE);
    }
    name shapes[TRACKED_VALUES] = {0};
    for (uint32_t to = use.gives, from = use.takes; to < TRACKED_VALUES && from < TRACKED_VALUES;)
        shapes[to++] = c->shapes[from++];
    if (use.gives == 1)
        shapes[0] = made;
    memcpy(c->shapes, shapes, sizeof shapes);
}

void teal_add_statistics(ph_statistics *statistics, const teal_program *program)
{
    counter c = {.statistics = statistics};
    statistics->modules++;
    for (uint32_t i = 0; i < program->code.count; i++) {
        const teal_instruction *instruction = &program->code.items[i];
        teal_op op = instruction->op;
        if (op != TEAL_LABEL) {
            count_sequences(&c, name_of(instruction));
            count_shape(&c, instruction);
        }
        if (op == TEAL_LABEL || op == TEAL_CALLSUB || teal_has_trait(op, TEAL_TRAIT_ENDS))
            c = (counter){.statistics = statistics};
    }
}
