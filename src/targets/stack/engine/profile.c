#include "targets/stack/engine/profile.h"

#include "targets/stack/plain.h"
#include "targets/stack/runtime/heap.h"

#include <stdlib.h>

enum {
    MOST_CASES = 1024,
    /* Fewer comparisons in a row are cheap enough as they stand. */
    LEAST_SEARCH_DEPTH = 4,
};

bool sm_start_profile(sm_profile *profile, const sm_program *program)
{
    /* The system clears these pages only as they are touched, which in a large program is few. */
    *profile = (sm_profile){.program = program,
                            .arena = ph_arena_create(program->context),
                            .counts = calloc(program->code.count, sizeof(uint32_t)),
                            .sites = calloc(program->code.count, sizeof(sm_site *))};
    return profile->counts && profile->sites;
}

void sm_release_profile(sm_profile *profile)
{
    free(profile->counts);
    free(profile->sites);
    ph_table_release(profile->arena.context, &profile->varying_cells);
    ph_arena_release(&profile->arena);
}

const sm_site *sm_site_at(const sm_profile *profile, uint32_t index)
{
    static const sm_site empty = {.addresses = {INT64_MAX, INT64_MIN}};
    return profile->sites[index] ? profile->sites[index] : &empty;
}

static sm_site *site_for(sm_profile *profile, uint32_t index)
{
    if (!profile->sites[index]) {
        profile->sites[index] = PH_NEW(&profile->arena, sm_site);
        profile->sites[index]->addresses = SM_NO_NUMBER;
    }
    return profile->sites[index];
}

void sm_note_wide(sm_profile *profile, uint32_t index)
{
    site_for(profile, index)->is_wide = profile->has_wide_sites = true;
}

bool sm_cell_varies(const sm_profile *profile, int64_t address)
{
    return ph_table_get(&profile->varying_cells, (uint64_t)address) != NULL;
}

void sm_note_varying_cell(sm_profile *profile, int64_t address)
{
    if (!sm_cell_varies(profile, address))
        ph_table_add(profile->arena.context, &profile->varying_cells, (uint64_t)address, profile);
}

/* A common case moves towards the front, where it is found sooner. */
static bool count_known_case(sm_site *site, sm_value value)
{
    for (uint32_t i = 0; i < site->case_count; i++) {
        sm_case found = site->cases[i];
        if (found.value == value) {
            found.count += found.count < UINT32_MAX;
            site->cases[i] = site->cases[i / 2];
            site->cases[i / 2] = found;
            return true;
        }
    }
    return false;
}

static void note_case(sm_profile *profile, uint32_t index, sm_value value)
{
    sm_site *site = site_for(profile, index);
    if (count_known_case(site, value))
        return;
    if (!sm_is_small(value) || site->case_count == MOST_CASES) {
        site->enters_search = false;
        return;
    }
    if (site->case_count == site->case_capacity) {
        site->case_capacity = 2 * site->case_capacity + 2;
        sm_case *cases = PH_RAW_ARRAY(&profile->arena, sm_case, site->case_capacity);
        for (uint32_t i = 0; i < site->case_count; i++)
            cases[i] = site->cases[i];
        site->cases = cases;
    }
    site->cases[site->case_count++] = (sm_case){value, 1};
}

/* Whether nothing comes at `index` but a row of comparisons for order. */
static bool starts_search(const sm_program *program, uint32_t index)
{
    enum { MOST_LOOKED_AT = 6 * LEAST_SEARCH_DEPTH };
    unsigned depth = 0;
    for (uint32_t end = index + MOST_LOOKED_AT; index < end; index++) {
        const sm_instruction *instruction = &program->code.items[index];
        sm_op op = instruction->op;
        bool compares = op == SM_BRANCH && instruction->condition > SM_NE;
        if (instruction->mode[0] == SM_CELL ||
            (!compares && op != SM_MARK && op != SM_PUSH && op != SM_SUB && op != SM_ADD))
            return false;
        if (compares && ++depth == LEAST_SEARCH_DEPTH)
            return true;
    }
    return false;
}

/* An operand that the stack lacks is given as 0: the instruction is about to fail. */
static sm_value peek_operand(const sm_machine *machine, const sm_instruction *instruction,
                             unsigned n)
{
    sm_mode mode = instruction->mode[n];
    if (mode == SM_ABSENT)
        return 0;
    if (mode == SM_POPPED || mode == SM_COPIED) {
        uint32_t depth = sm_operand_depth(instruction, n);
        return depth < sm_depth(&machine->stack) ? machine->stack.top[-1 - (ptrdiff_t)depth] : 0;
    }
    sm_value constant = sm_constant_value(machine, instruction->operand[n]);
    return mode == SM_CELL ? sm_load(machine, constant) : constant;
}

static uint32_t observe_access(sm_profile *profile, sm_machine *machine, uint32_t index)
{
    const sm_instruction *instruction = &profile->program->code.items[index];
    sm_value address = peek_operand(machine, instruction, 0);
    if (instruction->mode[0] != SM_IMMEDIATE) {
        sm_site *site = site_for(profile, index);
        site->addresses = sm_hull(site->addresses, sm_range_of(address));
    }
    uint32_t next = sm_step(machine, index);
    if (instruction->op != SM_LOAD) {
        sm_value value = sm_load(machine, address);
        sm_note_stored(profile, value);
        if (!sm_is_small(value))
            sm_note_wide(profile, index);
    }
    return next;
}

/* A result that is the first big number is noticed when compiled code overflows. */
static void observe_operands(sm_profile *profile, const sm_machine *machine, uint32_t index)
{
    const sm_instruction *instruction = &profile->program->code.items[index];
    if (machine->bigs.were_used &&
        !sm_is_small(peek_operand(machine, instruction, 0) | peek_operand(machine, instruction, 1)))
        sm_note_wide(profile, index);
}

static uint32_t observe_arithmetic(sm_profile *profile, sm_machine *machine, uint32_t index)
{
    observe_operands(profile, machine, index);
    uint32_t next = sm_step(machine, index);
    if (!sm_is_small(machine->stack.top[-1]))
        sm_note_wide(profile, index);
    return next;
}

static void observe_jump(sm_profile *profile, const sm_machine *machine, uint32_t index)
{
    const sm_program *program = profile->program;
    if (profile->counts[index] == 1 &&
        starts_search(program, sm_target_of(program, &program->code.items[index])))
        site_for(profile, index)->enters_search = true;
    if (sm_site_at(profile, index)->enters_search && sm_depth(&machine->stack))
        note_case(profile, index, machine->stack.top[-1]);
}

static void observe_computed_jump(sm_profile *profile, const sm_machine *machine, uint32_t index)
{
    const sm_instruction *instruction = &profile->program->code.items[index];
    unsigned line = sm_line_operand(instruction->op);
    if (instruction->op == SM_JUMP_LINE || peek_operand(machine, instruction, !line))
        note_case(profile, index, peek_operand(machine, instruction, line));
}

uint32_t sm_step_and_observe(sm_profile *profile, sm_machine *machine, uint32_t index)
{
    const sm_instruction *instruction = &profile->program->code.items[index];
    sm_op op = instruction->op;
    profile->counts[index] += profile->counts[index] < UINT32_MAX;
    if (op == SM_MARK)
        return index + 1;
    if (op >= SM_ADD && op <= SM_SUB_MOD)
        return observe_arithmetic(profile, machine, index);
    if (sm_takes_address(op))
        return observe_access(profile, machine, index);

    if (op == SM_BRANCH)
        observe_operands(profile, machine, index);
    else if (op == SM_JUMP)
        observe_jump(profile, machine, index);
    else if (op == SM_RETURN && sm_depth(&machine->calls))
        note_case(profile, index, machine->calls.top[-1]);
    else if (sm_is_computed_jump(instruction))
        observe_computed_jump(profile, machine, index);
    else if (op == SM_SLIDE && sm_depth(&machine->stack) <= instruction->count)
        site_for(profile, index)->fell_short = true;
    return sm_step(machine, index);
}
