/* There is one compiled region at a time. When the time lost outside it would have paid for
 * compiling again, a new region takes its place, with all that has been learnt since. */
#include "targets/stack/engine/engine.h"

#include "targets/stack/engine/boundary.h"
#include "targets/stack/engine/compile.h"
#include "targets/stack/engine/native.h"
#include "targets/stack/engine/portable.h"

#include <errno.h>
#include <stdlib.h>

/* Costs are in instructions of the plain interpreter. Compiling one costs about `warm_up`. */
enum {
    COST_OF_ENTERING = 12,
    /* What any compilation costs, as a size. The first must also bring the compiler into memory. */
    LEAST_SIZE = 16,
    LEAST_FIRST_SIZE = 64,
};

enum { INLINE_LIMIT = 160 };

typedef struct {
    sm_run_options options;
    sm_profile profile;
    sm_survey survey;

    /* The region's memory, and the compiler's. */
    ph_context lasting, scratch;
    sm_compiled compiled;
    sm_native native;
    const sm_portable_order *portable;
    /* For each instruction. */
    sm_entry **entries;

    uint64_t time_lost, price;
    bool has_compiled;
} engine;

static void discard_region(engine *e)
{
    for (uint32_t i = 0; i < e->compiled.entries.count; i++)
        e->entries[e->compiled.entries.items[i]->index] = NULL;
    e->compiled = (sm_compiled){0};
    sm_release_native(&e->native);
    ph_context_release(&e->lasting);
}

static void list_entries(engine *e)
{
    for (uint32_t i = 0; i < e->compiled.entries.count; i++) {
        sm_entry *entry = e->compiled.entries.items[i], **link = &e->entries[entry->index];
        /* Those with inlined calls come first, since the one without suits any call stack. */
        if (!entry->calls)
            while (*link)
                link = &(*link)->next;
        entry->next = *link;
        *link = entry;
    }
}

static void prepare_to_run(engine *e, ph_context *context)
{
    if (e->options.uses_jit && !sm_translate(&e->native, &e->compiled, &e->scratch)) {
        ph_warn(context, PH_NO_POSITION,
                "the system refuses executable memory (%s), so the program is interpreted; "
                "--engine=interpreter asks for that",
                strerror(errno));
        e->options.uses_jit = false;
    }
    if (!e->options.uses_jit)
        e->portable = sm_prepare_portable(&e->compiled);
}

static void compile(engine *e, sm_machine *machine)
{
    discard_region(e);
    e->lasting.escape = e->scratch.escape = machine->context->escape;
    e->compiled = (sm_compiled){
        .machine = machine, .profile = &e->profile, .arena = ph_arena_create(&e->lasting)};
    sm_compile(&e->compiled, &e->survey, &e->scratch);
    prepare_to_run(e, machine->context);
    ph_context_release(&e->scratch);
    list_entries(e);
    e->has_compiled = true;
    e->time_lost = 0;
}

/* Even with no warm-up there is a price after the first time, or each exit would compile again. */
static uint64_t price_of(const engine *e, uint32_t size)
{
    uint64_t each = e->options.warm_up ? e->options.warm_up : e->has_compiled;
    uint32_t least = e->has_compiled ? LEAST_SIZE : LEAST_FIRST_SIZE;
    return each * (size + (each > 1 ? least : 0));
}

static void consider_compiling(engine *e, sm_machine *machine, uint32_t index)
{
    sm_take_survey(&e->survey, index);
    uint32_t size = e->survey.members.count;
    if (e->time_lost >= price_of(e, size) / 2)
        compile(e, machine);
    e->price = price_of(e, size);
}

/* Returns the index to go on at, which is the same if the region cannot be entered. */
static uint32_t run_region(engine *e, uint32_t index)
{
    if (!sm_is_valid(&e->compiled)) {
        discard_region(e);
        return index;
    }
    e->time_lost += COST_OF_ENTERING;
    const sm_entry *entry = sm_enter(&e->compiled, e->entries[index]);
    if (!entry)
        return index;
    uint32_t last = e->options.uses_jit ? sm_run_natively(&e->compiled, &e->native, entry->start)
                                        : sm_run_portably(&e->compiled, e->portable, entry->start);
    return sm_leave(&e->compiled, &e->compiled.orders.items[last]);
}

/* A region starts at a mark, as every loop has one, or where the last could be entered. */
static bool is_ripe(const engine *e, uint32_t index)
{
    if (e->time_lost < e->price)
        return false;
    return !e->options.warm_up || e->entries[index] ||
           (e->profile.program->code.items[index].op == SM_MARK &&
            e->profile.counts[index] >= e->options.warm_up);
}

static void run(sm_machine *machine, void *argument)
{
    engine *e = argument;
    const sm_program *program = machine->program;
    /* The system clears these pages only as they are touched. */
    e->entries = calloc(program->code.count, sizeof(sm_entry *));
    e->survey.notes = calloc(program->code.count, sizeof(sm_survey_note));
    if (!sm_start_profile(&e->profile, program) || !e->entries || !e->survey.notes)
        sm_raise(machine, SM_FAULT_MEMORY_LIMIT);
    e->survey.machine = machine;
    e->price = price_of(e, 0);

    for (uint32_t index = 0; index != SM_NOWHERE; e->time_lost++) {
        if (is_ripe(e, index))
            consider_compiling(e, machine, index);
        if (e->compiled.machine && e->entries[index])
            index = run_region(e, index);
        index = sm_step_and_observe(&e->profile, machine, index);
    }
}

sm_outcome sm_run(const sm_program *program, const ph_selection *selection,
                  const sm_run_options *options, const sm_environment *environment)
{
    engine e = {.options = *options};
    /* The profile is released even if the machine cannot be set up. */
    e.profile.arena = ph_arena_create(program->context);
    e.survey = (sm_survey){.profile = &e.profile,
                           .selection = selection,
                           .least_count = options->warm_up < 2 ? options->warm_up : 2,
                           .inline_limit = INLINE_LIMIT};
    sm_outcome outcome = sm_with_machine(program, environment, run, &e);
    discard_region(&e);
    ph_context_release(&e.scratch);
    free(e.entries);
    free(e.survey.notes);
    PH_RELEASE(program->context, e.survey.members);
    PH_RELEASE(program->context, e.survey.touched);
    sm_release_profile(&e.profile);
    return outcome;
}
