#include "targets/teal/slots/flow.h"

#include "targets/teal/paths.h"

/* Why the slot is needed before an instruction. What only a caller needs must not flow from the
 * subroutine's entry to its other callers. */
typedef enum { NOT_NEEDED, NEEDED_BY_CALLER, NEEDED_HERE } need;

/* What has an older stamp is blank. */
struct teal_mark {
    uint32_t stamp;
    need need;
    bool is_own_store, is_needed_after;
    /* Of the routine that goes by this index. */
    bool is_storing, is_entered;
};

teal_lists teal_new_lists(const teal_program *program, uint32_t key_count)
{
    teal_lists lists = {.heads = PH_NEW_ARRAY(program->arena, uint32_t, key_count)};
    PH_PUSH(program->context, lists.links, (teal_link){0});
    return lists;
}

void teal_add_link(ph_context *context, teal_lists *lists, uint32_t key, uint32_t item)
{
    PH_PUSH(context, lists->links, (teal_link){item, lists->heads[key]});
    lists->heads[key] = lists->links.count - 1;
}

uint32_t teal_root_of(uint32_t *parents, uint32_t item)
{
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

static void unite(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = teal_root_of(parents, a);
    parents[a] = teal_root_of(parents, b);
}

static void link_instructions(teal_slot_flow *flow)
{
    const teal_code *code = &flow->program->code;
    ph_context *context = flow->program->context;
    for (uint32_t i = 0; i < code->count; i++) {
        teal_op op = code->items[i].op;
        teal_targets targets = teal_targets_of(&code->items[i]);
        for (uint32_t n = 0; n < targets.count; n++)
            teal_add_link(context, op == TEAL_CALLSUB ? &flow->callers : &flow->predecessors,
                          flow->places[targets.items[n]], i);
        if (!teal_has_trait(op, TEAL_TRAIT_ENDS))
            teal_add_link(context, &flow->predecessors, i + 1, i);
    }
}

static void find_routines(teal_slot_flow *flow)
{
    const teal_code *code = &flow->program->code;
    ph_context *context = flow->program->context;
    uint32_t *routines = flow->routines;
    for (uint32_t i = 0; i < code->count; i++) {
        routines[i] = code->items[i].op == TEAL_RETSUB ? i : TEAL_NO_ROUTINE;
        if (routines[i] == i)
            PH_PUSH(context, flow->pending, i);
    }
    while (flow->pending.count > 0) {
        uint32_t at = PH_POP(flow->pending);
        TEAL_EACH_LINK (before, flow->predecessors, at) {
            if (routines[before->item] == TEAL_NO_ROUTINE) {
                routines[before->item] = before->item;
                PH_PUSH(context, flow->pending, before->item);
            }
            unite(routines, before->item, at);
        }
    }
    for (uint32_t i = 0; i < code->count; i++) {
        if (routines[i] != TEAL_NO_ROUTINE)
            routines[i] = teal_root_of(routines, i);
    }
    for (uint32_t i = 0; i < code->count; i++) {
        uint32_t callee = teal_callee_of(flow, &code->items[i]);
        if (code->items[i].op == TEAL_RETSUB)
            teal_add_link(context, &flow->exits, routines[i], i);
        if (callee != TEAL_NO_ROUTINE)
            teal_add_link(context, &flow->calls, callee, i);
    }
}

teal_slot_flow teal_new_slot_flow(const teal_program *program)
{
    uint32_t count = program->code.count + 1;
    teal_slot_flow flow = {.program = program,
                           .places = teal_place_labels(program, &program->code)};
    flow.predecessors = teal_new_lists(program, count);
    flow.callers = teal_new_lists(program, count);
    flow.exits = teal_new_lists(program, count);
    flow.calls = teal_new_lists(program, count);
    flow.routines = PH_NEW_ARRAY(program->arena, uint32_t, count);
    flow.webs = PH_NEW_ARRAY(program->arena, uint32_t, count);
    flow.marks = PH_NEW_ARRAY(program->arena, struct teal_mark, count);
    link_instructions(&flow);
    find_routines(&flow);
    return flow;
}

static struct teal_mark *mark_of(teal_slot_flow *flow, uint32_t at)
{
    struct teal_mark *mark = &flow->marks[at];
    if (mark->stamp != flow->stamp) {
        *mark = (struct teal_mark){.stamp = flow->stamp};
        flow->webs[at] = at;
    }
    return mark;
}

static void note_storing(teal_slot_flow *flow, uint32_t at)
{
    uint32_t routine = flow->routines[at];
    if (routine == TEAL_NO_ROUTINE || mark_of(flow, routine)->is_storing)
        return;
    mark_of(flow, routine)->is_storing = true;
    PH_PUSH(flow->program->context, flow->storing_routines, routine);
}

/* Before `at`, because of instruction `from`. */
static void note_need(teal_slot_flow *flow, uint32_t at, need why, uint32_t from)
{
    struct teal_mark *mark = mark_of(flow, at);
    unite(flow->webs, at, from);
    if (mark->need >= why || mark->is_own_store)
        return;
    mark->need = why;
    PH_PUSH(flow->program->context, flow->pending, at);
}

static void enter_routine(teal_slot_flow *flow, uint32_t routine, uint32_t from)
{
    struct teal_mark *mark = mark_of(flow, routine);
    TEAL_EACH_LINK (last, flow->exits, routine) {
        note_need(flow, last->item, NEEDED_BY_CALLER, from);
        /* Its exits are then one web already. */
        if (mark->is_entered)
            break;
    }
    mark->is_entered = true;
}

static void pass_back(teal_slot_flow *flow, uint32_t at, uint32_t before, need why)
{
    const teal_instruction *instruction = &flow->program->code.items[before];
    uint32_t callee = teal_callee_of(flow, instruction);
    if (instruction->op == TEAL_CALLSUB && callee == TEAL_NO_ROUTINE)
        return;
    if (!mark_of(flow, before)->is_needed_after)
        PH_PUSH(flow->program->context, flow->needed_after, before);
    mark_of(flow, before)->is_needed_after = true;
    if (callee != TEAL_NO_ROUTINE && mark_of(flow, callee)->is_storing) {
        enter_routine(flow, callee, at);
        at = flow->places[instruction->label];
        if (mark_of(flow, at)->need == NOT_NEEDED)
            return;
        unite(flow->webs, at, before + 1);
    }
    note_need(flow, before, why, at);
}

void teal_follow_slot(teal_slot_flow *flow, const teal_lists *accesses, uint32_t key)
{
    flow->stamp++;
    flow->needed_after.count = flow->storing_routines.count = 0;
    TEAL_EACH_LINK (access, *accesses, key) {
        if (flow->program->code.items[access->item].op == TEAL_LOAD) {
            note_need(flow, access->item, NEEDED_HERE, access->item);
        } else {
            mark_of(flow, access->item)->is_own_store = true;
            note_storing(flow, access->item);
        }
    }
    for (uint32_t i = 0; i < flow->storing_routines.count; i++) {
        TEAL_EACH_LINK (call, flow->calls, flow->storing_routines.items[i])
            note_storing(flow, call->item);
    }
    while (flow->pending.count > 0) {
        uint32_t at = PH_POP(flow->pending);
        need why = mark_of(flow, at)->need;
        TEAL_EACH_LINK (before, flow->predecessors, at)
            pass_back(flow, at, before->item, why);
        TEAL_EACH_LINK (call, flow->callers, at) {
            need passed = why == NEEDED_HERE ? why : mark_of(flow, call->item + 1)->need;
            if (passed != NOT_NEEDED)
                note_need(flow, call->item, passed, at);
        }
    }
}
