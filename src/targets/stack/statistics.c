#include "targets/stack/statistics.h"

#include "targets/stack/plain.h"
#include "targets/stack/write/listing.h"

#include <stdio.h>

/* A sequence of kinds of instruction. Longer ones hang from it by their last kind. */
typedef struct sequence {
    uint64_t count;
    struct sequence **longer;
} sequence;

typedef struct {
    const sm_program *program;
    ph_arena arena;
    /* A kind is a mnemonic. Each instruction's is an index into `mnemonics`. */
    PH_VECTOR(sm_mnemonic) mnemonics;
    uint16_t *kinds;
    /* The empty sequence, and then those that end with the latest instruction, or null. */
    sequence *recent[SM_LONGEST_SEQUENCE];
} counter;

static uint16_t kind_of(counter *work, const sm_instruction *instruction)
{
    sm_mnemonic mnemonic = sm_mnemonic_of(instruction);
    for (uint32_t kind = 0; kind < work->mnemonics.count; kind++)
        if (strcmp(work->mnemonics.items[kind].text, mnemonic.text) == 0)
            return (uint16_t)kind;
    PH_PUSH(work->program->context, work->mnemonics, mnemonic);
    return (uint16_t)(work->mnemonics.count - 1);
}

static void start_counting(counter *work, const sm_program *program)
{
    *work = (counter){.program = program, .arena = ph_arena_create(program->context)};
    work->kinds = PH_RAW_ARRAY(&work->arena, uint16_t, program->code.count);
    for (uint32_t at = 0; at < program->code.count; at++)
        work->kinds[at] = kind_of(work, &program->code.items[at]);
    work->recent[0] = PH_NEW(&work->arena, sequence);
}

static void count(counter *work, uint32_t at)
{
    for (unsigned length = SM_LONGEST_SEQUENCE; length-- > 0;) {
        sequence *start = work->recent[length];
        if (!start)
            continue;
        if (!start->longer)
            start->longer = PH_NEW_ARRAY(&work->arena, sequence *, work->mnemonics.count);
        sequence **extended = &start->longer[work->kinds[at]];
        if (!*extended)
            *extended = PH_NEW(&work->arena, sequence);
        (*extended)->count++;
        if (length + 1 < SM_LONGEST_SEQUENCE)
            work->recent[length + 1] = *extended;
    }
}

static void tally(const counter *work, const sequence *start, const char *prefix, ph_tally *tallies,
                  uint32_t file)
{
    for (uint32_t kind = 0; start->longer && kind < work->mnemonics.count; kind++) {
        if (!start->longer[kind])
            continue;
        char text[SM_LONGEST_SEQUENCE * (sizeof(sm_mnemonic) + 2)];
        (void)snprintf(text, sizeof text, "%s%s%s", prefix, *prefix ? "; " : "",
                       work->mnemonics.items[kind].text);
        ph_tally_add_many(tallies, text, start->longer[kind]->count, file);
        tally(work, start->longer[kind], text, tallies + 1, file);
    }
}

static void finish_counting(counter *work, sm_frequencies *frequencies, uint32_t file)
{
    tally(work, work->recent[0], "", frequencies->tallies, file);
    PH_RELEASE(work->program->context, work->mnemonics);
    ph_arena_release(&work->arena);
}

sm_frequencies sm_new_frequencies(ph_context *context)
{
    sm_frequencies frequencies;
    for (unsigned n = 0; n < SM_LONGEST_SEQUENCE; n++)
        frequencies.tallies[n] = (ph_tally){.arena = ph_arena_create(context)};
    return frequencies;
}

void sm_count_static(const sm_program *program, sm_frequencies *frequencies, uint32_t file)
{
    counter work;
    start_counting(&work, program);
    for (uint32_t at = 0; at < program->code.count; at++) {
        const sm_instruction *instruction = &program->code.items[at];
        if (sm_is_step(instruction))
            count(&work, at);
        if (!sm_is_step(instruction) || !sm_falls_through(instruction))
            memset(work.recent + 1, 0, sizeof work.recent - sizeof *work.recent);
    }
    finish_counting(&work, frequencies, file);
}

static void run_and_count(sm_machine *machine, void *argument)
{
    for (uint32_t at = 0; at != SM_NOWHERE; at = sm_step(machine, at))
        if (sm_is_step(&machine->program->code.items[at]) && machine->steps_left)
            count(argument, at);
}

sm_outcome sm_count_executed(const sm_program *program, const sm_environment *environment,
                             sm_frequencies *frequencies, uint32_t file)
{
    counter work;
    start_counting(&work, program);
    sm_outcome outcome = sm_with_machine(program, environment, run_and_count, &work);
    finish_counting(&work, frequencies, file);
    return outcome;
}
