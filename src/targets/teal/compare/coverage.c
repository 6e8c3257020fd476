/* Which ways the runs have taken, and the scenarios that took them. */
#include "targets/teal/compare/search.h"
#include "targets/teal/paths.h"

static bool is_hopeful_way(const teal_side *side, const bool *is_hopeful, const uint32_t *places,
                           uint32_t at, uint32_t way)
{
    const teal_instruction *instruction = &side->code->items[at];
    teal_targets targets = teal_targets_of(instruction);
    if (targets.count == 0 && instruction->op != TEAL_SWITCH && instruction->op != TEAL_MATCH)
        return way == 1 && is_hopeful[at];
    /* `bnz` goes to its label by its way 1, and the others by their first ways. */
    uint32_t n = instruction->op == TEAL_BNZ ? !way : way;
    return is_hopeful[n < targets.count ? places[targets.items[n]] : at + 1] && is_hopeful[at];
}

void teal_open_side(teal_search *s, teal_side *side, const teal_program *program)
{
    side->program = program;
    side->machine = teal_new_machine(program);
    const teal_assembly *assembly = teal_assembly_of(side->machine);
    const teal_code *code = side->code = &assembly->code;
    side->first_way = PH_NEW_ARRAY(s->arena, uint32_t, code->count + 1);
    side->kinds_read = PH_NEW_ARRAY(s->arena, uint32_t, code->count + 1);
    side->probes = PH_NEW_ARRAY(s->arena, uint32_t, code->count + 1);
    for (uint32_t i = 0; i < code->count; i++)
        side->first_way[i + 1] = side->first_way[i] + teal_way_count(&code->items[i]);
    side->ways = PH_NEW_ARRAY(s->arena, teal_way, side->first_way[code->count]);

    const bool *is_hopeful = teal_find_hopeful_code(program, assembly);
    const uint32_t *places = teal_place_labels(program, code);
    for (uint32_t at = 0; at < code->count; at++) {
        for (uint32_t way = 0; way < teal_way_count(&code->items[at]); way++)
            teal_way_of(side, at, way)->is_hopeful =
                is_hopeful_way(side, is_hopeful, places, at, way);
    }
}

const teal_witness *teal_save_scenario(teal_search *s)
{
    const teal_fact_set *facts = &s->scenario.facts;
    teal_witness *witness = PH_NEW(s->arena, teal_witness);
    teal_fact *copies = PH_RAW_ARRAY(s->arena, teal_fact, facts->list.count);
    for (uint32_t i = 0; i < facts->list.count; i++) {
        teal_fact fact = *facts->list.items[i];
        if (fact.last_use != s->scenario.clock)
            continue;
        fact.key.account = teal_copy_bytes(s->arena, fact.key.account);
        fact.key.name = teal_copy_bytes(s->arena, fact.key.name);
        if (fact.value.bytes)
            fact.value.bytes = teal_copy_bytes(s->arena, teal_bytes_of(fact.value)).data;
        copies[witness->count++] = fact;
    }
    witness->facts = copies;
    return witness;
}

void teal_load_scenario(teal_search *s, const teal_witness *witness)
{
    teal_clear_facts(&s->scenario.facts);
    ph_arena_release(&s->scratch);
    for (uint32_t i = 0; witness && i < witness->count; i++) {
        teal_fact *fact = teal_add_fact(&s->scenario.facts, &witness->facts[i].key);
        fact->value = witness->facts[i].value;
        fact->is_present = witness->facts[i].is_present;
    }
}

static bool is_reached(const teal_side *side, uint32_t at)
{
    for (uint32_t way = side->first_way[at]; way < side->first_way[at + 1]; way++) {
        if (side->ways[way].witness)
            return true;
    }
    return false;
}

/* Saves the scenario in `*witness` if it is the first to need that. */
static void note_side(teal_search *s, teal_side *side, const teal_witness **witness)
{
    bool is_approved = side->outcome->verdict == TEAL_APPROVED;
    for (uint32_t i = 0; i < side->trace.decisions.count; i++) {
        const teal_decision *decision = &side->trace.decisions.items[i];
        teal_way *way = teal_way_of(side, decision->at, decision->way);
        if (way->witness && (way->is_approved || !is_approved))
            continue;
        uint32_t count =
            is_reached(side, decision->at) ? 0 : teal_way_count(&side->code->items[decision->at]);
        for (uint32_t n = 0; n < count; n++)
            PH_PUSH(s->context, s->goals, (teal_goal){side, decision->at, n});
        if (!*witness)
            *witness = teal_save_scenario(s);
        way->witness = *witness;
        way->is_approved = is_approved;
    }
}

/* An instruction that meets a new kind of fact has a new way to fail, which is worth probing. */
static void note_reads(teal_search *s, teal_side *side, const teal_witness **witness)
{
    for (uint32_t i = 1; side->outcome->verdict == TEAL_APPROVED && i < side->trace.steps.count;
         i++) {
        const teal_trace_step *step = &side->trace.steps.items[i];
        uint32_t bit = step->fact ? 1U << step->fact->key.kind : 0;
        if ((bit & ~side->kinds_read[step->at]) && !*witness)
            *witness = teal_save_scenario(s);
        side->kinds_read[step->at] |= bit;
    }
}

bool teal_note_coverage(teal_search *s)
{
    const teal_witness *witness = NULL;
    for (unsigned i = 0; i < 2; i++) {
        note_side(s, &s->sides[i], &witness);
        note_reads(s, &s->sides[i], &witness);
    }
    bool is_approved = s->sides[0].outcome->verdict == TEAL_APPROVED;
    /* A program may approve without deciding anything. */
    if (!witness && (is_approved ? s->approving.count : s->witnesses.count) == 0)
        witness = teal_save_scenario(s);
    if (!witness)
        return false;
    PH_PUSH(s->context, s->witnesses, witness);
    if (is_approved)
        PH_PUSH(s->context, s->approving, witness);
    return true;
}

void teal_sum_up_coverage(const teal_side *side, teal_coverage *coverage)
{
    for (uint32_t at = 0; at < side->code->count; at++) {
        const teal_instruction *instruction = &side->code->items[at];
        const teal_way *ways = teal_way_of(side, at, 0);
        if (!coverage->obstacle &&
            (!teal_can_run(instruction->op) || teal_reads(instruction) & TEAL_STATE_BUDGET))
            coverage->obstacle = instruction;
        if (instruction->op == TEAL_ASSERT) {
            coverage->asserts++;
            coverage->asserts_tried += ways[0].witness && ways[1].witness;
        }
        for (uint32_t n = 0; teal_targets_of(instruction).count && n < teal_way_count(instruction);
             n++) {
            coverage->branches++;
            coverage->reached += ways[n].witness != NULL;
            coverage->hopeful += ways[n].is_hopeful;
            coverage->approved += ways[n].is_approved;
        }
    }
}
