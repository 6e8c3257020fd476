/* What each routine may do, and how much of the stack each block needs. */
#include "targets/teal/optimize/graph/analyses.h"

/* Most passes look at each value that each block needs. */
enum { MOST_TOTAL_NEED = 1 << 19 };

static void add_step_effects(teal_routine *routine, const teal_step *step)
{
    if (teal_is_move(step) || teal_is_push(step))
        return;
    routine->reads |= teal_step_reads(step);
    routine->writes |= teal_step_writes(step);
    routine->may_top_up |= step->tops_up;
    switch (step->op) {
    case TEAL_LOAD: teal_slot_set_add(&routine->read_slots, step->slot % TEAL_SLOT_COUNT); break;
    case TEAL_STORE:
        teal_slot_set_add(&routine->written_slots, step->slot % TEAL_SLOT_COUNT);
        break;
    case TEAL_LOADS: memset(&routine->read_slots, 0xff, sizeof routine->read_slots); break;
    case TEAL_STORES: memset(&routine->written_slots, 0xff, sizeof routine->written_slots); break;
    case TEAL_CALLSUB:
        teal_slot_set_include(&routine->read_slots, &step->callee->read_slots);
        teal_slot_set_include(&routine->written_slots, &step->callee->written_slots);
        routine->may_approve |= step->callee->may_approve;
        routine->may_top_up |= step->callee->may_top_up;
        step->callee->has_fixed_signature |= routine->is_frozen;
        break;
    default: break;
    }
}

/* Returns whether it found any that were new. */
static bool add_effects(teal_routine *routine)
{
    teal_routine before = *routine;
    TEAL_EACH_BLOCK (block, routine) {
        TEAL_EACH_STEP (step, block)
            add_step_effects(routine, step);
        routine->may_approve |= block->exit == TEAL_EXIT_RETURN;
    }
    /* Approving makes every effect count, so nothing may move past it. */
    if (routine->may_approve)
        routine->writes |= TEAL_STATE_BUDGET;
    return before.reads != routine->reads || before.writes != routine->writes ||
           before.may_approve != routine->may_approve || before.may_top_up != routine->may_top_up ||
           memcmp(&before.read_slots, &routine->read_slots, sizeof before.read_slots) != 0 ||
           memcmp(&before.written_slots, &routine->written_slots, sizeof before.read_slots) != 0;
}

static void find_effects(teal_graph *graph)
{
    bool has_recursion = false;
    TEAL_EACH_ROUTINE (routine, graph) {
        routine->reads = routine->writes = 0;
        routine->read_slots = routine->written_slots = (teal_slot_set){0};
        routine->may_approve = routine->may_top_up = false;
        routine->has_fixed_signature = routine->is_frozen;
        has_recursion |= routine->is_recursive;
    }
    bool changed = true;
    for (unsigned sweep = 0; changed; sweep++) {
        if (sweep == TEAL_MOST_SWEEPS)
            teal_give_up(graph, (teal_origin){0}, "its calls are too tangled");
        changed = false;
        for (uint32_t i = graph->routines.count; i--;)
            changed |= add_effects(graph->routines.items[i]) && has_recursion;
    }
}

static bool raise_need(teal_block *block)
{
    uint32_t need = teal_exit_need(block);
    for (uint32_t i = block->steps.count; i--;)
        need = teal_need_before(&block->steps.items[i], need);
    bool can_return = block->exit == TEAL_EXIT_RETSUB;
    TEAL_EACH_EDGE (edge, block)
        can_return |= edge->target->can_return;
    bool changed = need != block->need || can_return != block->can_return;
    block->need = need;
    block->can_return = can_return;
    return changed;
}

static void find_needs(teal_graph *graph, teal_routine *routine)
{
    bool has_loop = false;
    TEAL_EACH_BLOCK (block, routine) {
        block->need = 0;
        block->can_return = false;
        has_loop |= block->in_loop;
    }
    bool changed = !routine->is_frozen;
    for (unsigned sweep = 0; changed; sweep++) {
        if (sweep == TEAL_MOST_SWEEPS)
            teal_give_up(graph, routine->entry->exit_source, "its control flow is too tangled");
        changed = false;
        for (uint32_t i = routine->blocks.count; i--;)
            changed |= raise_need(routine->blocks.items[i]) && has_loop;
    }
}

void teal_survey(teal_graph *graph)
{
    teal_order(graph);
    find_effects(graph);
    TEAL_EACH_ROUTINE (routine, graph)
        find_needs(graph, routine);
    uint64_t total_need = 0;
    TEAL_EACH_BLOCK (block, graph)
        total_need += block->need;
    if (total_need > MOST_TOTAL_NEED)
        teal_give_up(graph, (teal_origin){0}, "too many blocks have a deep stack");
}
