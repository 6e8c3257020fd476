/* Two slots clash if one is stored to while the other is needed. Each in turn takes the first
 * number that none of those it clashes with has taken. If some find none, it starts again with
 * those first. */
#include "targets/teal/slots/pack.h"

#include "targets/teal/slots/flow.h"

enum { MOST_RETRIES = 8 };

typedef struct {
    teal_program *program;
    teal_slot_flow flow;
    teal_slot_set source_numbers;
    /* Numbers that are never given out, and those that are only if nothing else is free. */
    teal_slot_set reserved, doubtful;
    /* The first `loads` or `stores`, if any. */
    const teal_instruction *indirect;

    /* By load or store: the first of those that must have the same number, or NO_OWNER. */
    uint32_t *owners;
    /* By instruction: the number that it has been given, and the numbers needed after it. */
    teal_slot *numbers;
    teal_slot_set *needed_after;
    /* By routine: the numbers that it stores to, and those needed after calls to it. */
    teal_slot_set *stored_by, *needed_across;
    /* The owners that have found no number, in all the tries so far. */
    ph_words homeless;
} packer;

#define NO_OWNER UINT32_MAX
#define NO_NUMBER UINT32_MAX

static bool is_access(const teal_instruction *instruction)
{
    return instruction->op == TEAL_LOAD || instruction->op == TEAL_STORE;
}

bool teal_uses_named_slots(const teal_program *program)
{
    for (uint32_t i = 0; i < program->code.count; i++) {
        if (is_access(&program->code.items[i]) && program->code.items[i].slot >= TEAL_SLOT_COUNT)
            return true;
    }
    return false;
}

teal_slot_set teal_numbered_slots(const teal_program *program)
{
    teal_slot_set slots = {0};
    for (uint32_t i = 0; i < program->code.count; i++) {
        if (is_access(&program->code.items[i]) && program->code.items[i].slot < TEAL_SLOT_COUNT)
            teal_slot_set_add(&slots, program->code.items[i].slot);
    }
    return slots;
}

/* To keep all is to keep all that the source names, even if no access to one is left. */
static void find_owners(packer *p, bool moves_numbered)
{
    const teal_program *program = p->program;
    uint32_t *firsts =
        PH_NEW_ARRAY(program->arena, uint32_t, TEAL_SLOT_COUNT + program->slot_names.count);
    p->reserved =
        teal_slot_set_is_full(&program->kept_slots) ? p->source_numbers : program->kept_slots;
    for (uint32_t i = 0; i < program->code.count; i++) {
        const teal_instruction *instruction = &program->code.items[i];
        p->owners[i] = NO_OWNER;
        if (!is_access(instruction))
            continue;
        teal_slot slot = instruction->slot;
        if (slot < TEAL_SLOT_COUNT &&
            (!moves_numbered || teal_slot_set_has(&program->kept_slots, slot))) {
            teal_slot_set_add(&p->reserved, slot);
            continue;
        }
        if (!firsts[slot])
            firsts[slot] = i + 1;
        p->owners[i] = firsts[slot] - 1;
    }
}

static teal_lists list_accesses(const packer *p)
{
    teal_lists accesses = teal_new_lists(p->program, p->program->code.count);
    for (uint32_t i = p->program->code.count; i-- > 0;) {
        if (p->owners[i] != NO_OWNER)
            teal_add_link(p->program->context, &accesses, p->owners[i], i);
    }
    return accesses;
}

static _Noreturn void fail_for(const packer *p, uint32_t owner)
{
    ph_fail(p->program->context, p->program->code.items[owner].origin,
            "no slot is free for this value: all %d are kept, or hold values that are live with it",
            TEAL_SLOT_COUNT);
}

/* Following a slot takes as long as it is live, so this limit also bounds all the later work. */
static void limit_live_values(packer *p)
{
    teal_lists accesses = list_accesses(p);
    uint16_t *counts = PH_NEW_ARRAY(p->program->arena, uint16_t, p->program->code.count);
    for (uint32_t owner = 0; owner < p->program->code.count; owner++) {
        teal_follow_slot(&p->flow, &accesses, owner);
        for (uint32_t i = 0; i < p->flow.needed_after.count; i++) {
            if (++counts[p->flow.needed_after.items[i]] > TEAL_SLOT_COUNT)
                fail_for(p, owner);
        }
    }
}

/* Uses of one slot between which no value passes need not have one number. */
static void split_webs(packer *p)
{
    teal_lists accesses = list_accesses(p);
    uint32_t *firsts = PH_RAW_ARRAY(p->program->arena, uint32_t, p->program->code.count + 1);
    for (uint32_t owner = 0; owner < p->program->code.count; owner++) {
        teal_follow_slot(&p->flow, &accesses, owner);
        TEAL_EACH_LINK (access, accesses, owner)
            firsts[teal_root_of(p->flow.webs, access->item)] = NO_OWNER;
        TEAL_EACH_LINK (access, accesses, owner) {
            uint32_t *first = &firsts[teal_root_of(p->flow.webs, access->item)];
            p->owners[access->item] = *first = *first == NO_OWNER ? access->item : *first;
        }
    }
}

static teal_slot_set find_clashes(const packer *p, const teal_lists *accesses, uint32_t owner)
{
    const teal_instruction *code = p->program->code.items;
    teal_slot_set taken = p->reserved;
    for (uint32_t i = 0; i < p->flow.needed_after.count; i++) {
        uint32_t at = p->flow.needed_after.items[i];
        if (code[at].op == TEAL_CALLSUB)
            teal_slot_set_include(&taken, &p->stored_by[teal_callee_of(&p->flow, &code[at])]);
        else if (code[at].op == TEAL_STORE && p->numbers[at] != NO_NUMBER)
            teal_slot_set_add(&taken, p->numbers[at]);
    }
    for (uint32_t i = 0; i < p->flow.storing_routines.count; i++)
        teal_slot_set_include(&taken, &p->needed_across[p->flow.storing_routines.items[i]]);
    TEAL_EACH_LINK (access, *accesses, owner) {
        if (code[access->item].op == TEAL_STORE)
            teal_slot_set_include(&taken, &p->needed_after[access->item]);
    }
    return taken;
}

/* Arrays in scratch space tend to start low, so a program with `loads` gets the highest. */
static teal_slot first_free(const packer *p, const teal_slot_set *taken)
{
    for (teal_slot i = 0; i < TEAL_SLOT_COUNT; i++) {
        teal_slot number = p->indirect ? TEAL_SLOT_COUNT - 1 - i : i;
        if (!teal_slot_set_has(taken, number))
            return number;
    }
    return NO_NUMBER;
}

static void give_number(packer *p, const teal_lists *accesses, uint32_t owner, teal_slot number)
{
    for (uint32_t i = 0; i < p->flow.needed_after.count; i++) {
        uint32_t at = p->flow.needed_after.items[i];
        uint32_t callee = teal_callee_of(&p->flow, &p->program->code.items[at]);
        teal_slot_set_add(
            callee == TEAL_NO_ROUTINE ? &p->needed_after[at] : &p->needed_across[callee], number);
    }
    for (uint32_t i = 0; i < p->flow.storing_routines.count; i++)
        teal_slot_set_add(&p->stored_by[p->flow.storing_routines.items[i]], number);
    TEAL_EACH_LINK (access, *accesses, owner)
        p->numbers[access->item] = number;
}

/* Returns false if no number is left for it. */
static bool find_number(packer *p, const teal_lists *accesses, uint32_t owner)
{
    if (p->owners[owner] != owner || p->numbers[owner] != NO_NUMBER)
        return true;
    teal_follow_slot(&p->flow, accesses, owner);
    teal_slot_set taken = find_clashes(p, accesses, owner), avoided = taken;
    teal_slot_set_include(&avoided, &p->doubtful);
    teal_slot number = first_free(p, teal_slot_set_is_full(&avoided) ? &taken : &avoided);
    if (number != NO_NUMBER)
        give_number(p, accesses, owner, number);
    return number != NO_NUMBER;
}

/* Those that were homeless last go first. It stops once `most_homeless` more have found no number,
 * and returns whether all have one. */
static bool give_numbers(packer *p, uint32_t most_homeless)
{
    uint32_t count = p->program->code.count, known = p->homeless.count;
    teal_lists accesses = list_accesses(p);
    memset(p->needed_after, 0, count * sizeof *p->needed_after);
    memset(p->stored_by, 0, count * sizeof *p->stored_by);
    memset(p->needed_across, 0, count * sizeof *p->needed_across);
    memset(p->numbers, 0xff, count * sizeof *p->numbers);
    for (uint32_t i = known; i-- > 0;)
        find_number(p, &accesses, p->homeless.items[i]);
    for (uint32_t owner = 0; owner < count && p->homeless.count - known < most_homeless; owner++) {
        if (!find_number(p, &accesses, owner))
            PH_PUSH(p->program->context, p->homeless, owner);
    }
    return p->homeless.count == known;
}

/* Also moves the numbered slots that are not kept, and gives a slot several numbers. */
static void pack_tightly(packer *p)
{
    find_owners(p, !p->indirect);
    split_webs(p);
    p->homeless.count = 0;
    for (unsigned retry = 0; retry <= MOST_RETRIES; retry++) {
        if (give_numbers(p, TEAL_SLOT_COUNT))
            return;
    }
    fail_for(p, p->homeless.items[0]);
}

/* With `loads` or `stores`, any small constant may be a slot's address. */
static void find_indirect_access(packer *p)
{
    const teal_program *program = p->program;
    for (uint32_t i = program->code.count; i-- > 0;) {
        if (program->code.items[i].op == TEAL_LOADS || program->code.items[i].op == TEAL_STORES)
            p->indirect = &program->code.items[i];
    }
    for (uint32_t i = 0; p->indirect && i < program->constants.count; i++) {
        const teal_constant *constant = program->constants.items[i];
        if (constant->type == TEAL_UINT && constant->number < TEAL_SLOT_COUNT)
            teal_slot_set_add(&p->doubtful, (teal_slot)constant->number);
    }
}

static void renumber(const packer *p)
{
    teal_program *program = p->program;
    teal_slot lowest = TEAL_SLOT_COUNT;
    for (uint32_t i = 0; i < program->code.count; i++) {
        teal_instruction *instruction = &program->code.items[i];
        if (p->owners[i] == NO_OWNER)
            continue;
        if (instruction->slot >= TEAL_SLOT_COUNT)
            instruction->spelling = program->slot_names.items[instruction->slot - TEAL_SLOT_COUNT];
        instruction->slot = p->numbers[i];
        lowest = p->numbers[i] < lowest ? p->numbers[i] : lowest;
    }
    if (p->indirect)
        ph_warn(program->context, p->indirect->origin,
                "named slots now have numbers from %u up, which '%s' must not reach; name the "
                "slots that it may reach in --keep-slots",
                lowest, teal_opcodes[p->indirect->op].name);
}

void teal_pack_slots(teal_program *program, teal_slot_set source_numbers)
{
    if (!teal_uses_named_slots(program))
        return;
    packer p = {
        .program = program, .flow = teal_new_slot_flow(program), .source_numbers = source_numbers};
    p.owners = PH_RAW_ARRAY(program->arena, uint32_t, program->code.count);
    p.numbers = PH_RAW_ARRAY(program->arena, teal_slot, program->code.count);
    p.needed_after = PH_RAW_ARRAY(program->arena, teal_slot_set, program->code.count);
    p.stored_by = PH_RAW_ARRAY(program->arena, teal_slot_set, program->code.count);
    p.needed_across = PH_RAW_ARRAY(program->arena, teal_slot_set, program->code.count);
    find_indirect_access(&p);
    find_owners(&p, false);
    limit_live_values(&p);
    if (!give_numbers(&p, 1))
        pack_tightly(&p);
    renumber(&p);
}
