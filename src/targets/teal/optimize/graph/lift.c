/* From a list of instructions to routines of blocks. */
#include "targets/teal/optimize/graph/analyses.h"

/* Copying shared blocks may make the program this many times larger, and no more. */
enum { MOST_GROWTH = 8 };

/* Instructions that run one after another. A call or a top-up ends one. */
typedef struct {
    uint32_t start, end;
    bool can_return;
    teal_routine *routine; /* that starts here */
    /* Its block in the routine that was lifted last. */
    teal_routine *owner;
    teal_block *block;
} stretch;

typedef struct {
    teal_graph *graph;
    const teal_code *code;
    /* The last is empty, and stands for the end of the program. */
    PH_VECTOR(stretch) stretches;
    uint32_t *stretch_of_label;
    PH_VECTOR(stretch *) entries;
    PH_VECTOR(stretch *) pending;
    int64_t room;
    /* An inner transaction may be a call, which adds to the budget, and cost is promised. */
    bool minds_top_ups;
} lifter;

static teal_origin source_of(const teal_instruction *instruction)
{
    return (teal_origin){instruction, true};
}

static bool transfers_control(const teal_instruction *instruction)
{
    char letter = teal_opcodes[instruction->op].immediates[0];
    return instruction->op != TEAL_LABEL &&
           (letter == 'l' || letter == 'z' || teal_has_trait(instruction->op, TEAL_TRAIT_ENDS));
}

/* References are understood if the only block runs before them, and before any branch. */
static teal_input_pool find_pool(const teal_graph *graph, const teal_code *code, teal_type type)
{
    teal_op block_op = teal_constant_ops_of[type].block;
    teal_input_pool pool = {0};
    bool has_branched = false;
    for (uint32_t i = 0; i < code->count; i++) {
        const teal_instruction *instruction = &code->items[i];
        int entry = teal_entry_read_by(instruction, type);
        if (instruction->op == block_op) {
            pool.is_opaque |= pool.block || has_branched;
            pool.block = instruction;
        } else if (entry >= 0) {
            pool.is_opaque |= !pool.block || (uint32_t)entry >= pool.block->count;
        }
        has_branched |= transfers_control(instruction);
    }
    for (uint32_t i = 0; i < graph->program->code.count; i++)
        pool.is_explicit |= graph->program->code.items[i].op == block_op;
    return pool;
}

/* An inner call needs an application, or the program for a new one. */
static bool may_call_applications(const teal_code *code)
{
    for (uint32_t i = 0; i < code->count; i++) {
        if (code->items[i].op != TEAL_ITXN_FIELD)
            continue;
        teal_field_id field = teal_field_of(&code->items[i]);
        if (field == TEAL_FIELD_TXN_APPLICATION_ID || field == TEAL_FIELD_TXN_APPROVAL_PROGRAM ||
            field == TEAL_FIELD_TXN_APPROVAL_PROGRAM_PAGES)
            return true;
    }
    return false;
}

static bool tops_up(const lifter *l, const teal_instruction *instruction)
{
    return l->minds_top_ups && instruction->op == TEAL_ITXN_SUBMIT;
}

static void find_stretches(lifter *l)
{
    ph_arena *scratch = &l->graph->scratch;
    l->stretch_of_label = PH_NEW_ARRAY(scratch, uint32_t, l->graph->program->labels.count);
    uint32_t start = 0;
    for (uint32_t i = 0; i < l->code->count; i++) {
        const teal_instruction *instruction = &l->code->items[i];
        if (instruction->op == TEAL_LABEL) {
            if (i > start && instruction[-1].op != TEAL_LABEL) {
                TEAL_PUSH(scratch, l->stretches, (stretch){.start = start, .end = i});
                start = i;
            }
            l->stretch_of_label[instruction->label] = l->stretches.count;
        }
        if (transfers_control(instruction) || tops_up(l, instruction) || i + 1 == l->code->count) {
            TEAL_PUSH(scratch, l->stretches, (stretch){.start = start, .end = i + 1});
            start = i + 1;
        }
    }
    TEAL_PUSH(scratch, l->stretches, (stretch){.start = start, .end = start});
}

static stretch *stretch_at(const lifter *l, teal_label label)
{
    return &l->stretches.items[l->stretch_of_label[label]];
}

static bool reaches_retsub(const lifter *l, const stretch *s)
{
    const teal_instruction *last = &l->code->items[s->end - 1];
    if (last->op == TEAL_CALLSUB)
        return stretch_at(l, last->label)->can_return && s[1].can_return;
    teal_targets targets = teal_targets_of(last);
    for (uint32_t i = 0; i < targets.count; i++)
        if (stretch_at(l, targets.items[i])->can_return)
            return true;
    return last->op == TEAL_RETSUB ||
           (!teal_has_trait(last->op, TEAL_TRAIT_ENDS) && s[1].can_return);
}

/* What follows a call that never comes back is often another routine, and must not be lifted. */
static void find_returns(lifter *l)
{
    uint32_t count = l->stretches.count - 1;
    bool changed = true;
    for (unsigned sweep = 0; changed; sweep++) {
        if (sweep == 4 * TEAL_MOST_SWEEPS)
            teal_give_up(l->graph, (teal_origin){0}, "its control flow is too tangled");
        changed = false;
        for (uint32_t i = 0; i < count; i++) {
            stretch *s = &l->stretches.items[sweep % 4 == 3 ? i : count - 1 - i];
            if (!s->can_return && reaches_retsub(l, s)) {
                s->can_return = true;
                changed = true;
            }
        }
    }
}

static teal_routine *routine_at(lifter *l, stretch *s)
{
    if (!s->routine) {
        s->routine = teal_new_routine(l->graph);
        TEAL_PUSH(&l->graph->scratch, l->entries, s);
    }
    return s->routine;
}

static teal_edge edge_to(lifter *l, teal_routine *routine, stretch *s, teal_passage passage)
{
    if (s->owner != routine) {
        s->owner = routine;
        s->block = teal_new_block(l->graph, NULL);
        s->block->routine = routine;
        s->block->rank = s->start + 1;
        TEAL_PUSH(&l->graph->scratch, l->pending, s);
    }
    return (teal_edge){.target = s->block, .passage = passage};
}

static void add_copies(lifter *l, teal_block *block, teal_step step, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        teal_append_step(l->graph, block, step);
        step.source.is_original = false;
    }
}

static void add_move(lifter *l, teal_block *block, teal_op op, uint32_t depth, uint32_t count,
                     const teal_instruction *instruction)
{
    teal_step step = teal_make_move(op, depth, source_of(instruction));
    step.source.is_original = true;
    /* Even a move that changes nothing fails on an empty stack. */
    if (op == TEAL_POP || (step.op != TEAL_NOTHING && count)) {
        add_copies(l, block, step, count);
    } else {
        teal_append_step(l->graph, block, teal_make_move(TEAL_DIG, 0, step.source));
        teal_append_step(l->graph, block, teal_make_step(TEAL_POP, step.source));
    }
}

static void add_push(lifter *l, teal_block *block, const teal_instruction *instruction,
                     const teal_constant *constant, uint32_t place)
{
    teal_step step = teal_make_push(constant, source_of(instruction));
    if (constant->template_name)
        step.op = (uint8_t)teal_constant_ops_of[constant->type].push;
    step.source.is_original = place == 0;
    step.is_grouped = place > 0;
    teal_append_step(l->graph, block, step);
}

/* Returns whether the instruction was a block or a reference that is understood. */
static bool add_pooled(lifter *l, teal_block *block, const teal_instruction *instruction)
{
    for (teal_type type = TEAL_UINT; type <= TEAL_BYTES; type++) {
        const teal_input_pool *pool = &l->graph->pools[type];
        int entry = teal_entry_read_by(instruction, type);
        if (pool->is_opaque || (instruction != pool->block && entry < 0))
            continue;
        if (entry >= 0) {
            teal_step step = teal_make_push(pool->block->constants[entry], source_of(instruction));
            step.source.is_original = true;
            teal_append_step(l->graph, block, step);
        }
        return true;
    }
    return false;
}

static void add_plain(lifter *l, teal_block *block, const teal_instruction *instruction)
{
    teal_step step = {.op = (uint8_t)instruction->op, .source = source_of(instruction)};
    memcpy(step.immediates, instruction->immediates, sizeof step.immediates);
    if (step.op == TEAL_LOAD || step.op == TEAL_STORE) {
        step.immediates[0] = 0;
        step.slot = instruction->slot;
    } else if (step.op == TEAL_CALLSUB) {
        step.callee = routine_at(l, stretch_at(l, instruction->label));
    } else if (step.op == TEAL_INTCBLOCK || step.op == TEAL_BYTECBLOCK) {
        step.slot = (uint32_t)(instruction - l->code->items); /* tells one block from another */
    }
    step.tops_up = tops_up(l, instruction);
    l->graph->reads_budget |= teal_reads(instruction) & TEAL_STATE_BUDGET;
    teal_append_step(l->graph, block, step);
}

static void add_instruction(lifter *l, teal_block *block, const teal_instruction *instruction)
{
    uint32_t n = instruction->immediates[0];
    if (instruction->op == TEAL_BURY && n == 0)
        teal_give_up(l->graph, source_of(instruction), "bury 0 always fails");
    /* The steps cannot show this, since some instructions leave none. */
    if (instruction->op == TEAL_PROTO &&
        (instruction == l->code->items || instruction[-1].op != TEAL_LABEL))
        teal_give_up(l->graph, source_of(instruction), "proto is reached other than by a call");
    switch (instruction->op) {
    case TEAL_LABEL: block->label = block->label ? block->label : instruction; break;
    case TEAL_DUP: add_move(l, block, TEAL_DIG, 0, 1, instruction); break;
    case TEAL_DUPN: add_move(l, block, TEAL_DIG, 0, n, instruction); break;
    case TEAL_DUP2: add_move(l, block, TEAL_DIG, 1, 2, instruction); break;
    case TEAL_SWAP: add_move(l, block, TEAL_UNCOVER, 1, 1, instruction); break;
    case TEAL_POPN: add_move(l, block, TEAL_POP, 0, n, instruction); break;
    case TEAL_DIG:
    case TEAL_BURY:
    case TEAL_COVER:
    case TEAL_UNCOVER: add_move(l, block, instruction->op, n, 1, instruction); break;
    case TEAL_PUSHINT:
    case TEAL_PUSHBYTES: add_push(l, block, instruction, instruction->constant, 0); break;
    case TEAL_PUSHINTS:
    case TEAL_PUSHBYTESS:
        for (uint32_t i = 0; i < instruction->count; i++)
            add_push(l, block, instruction, instruction->constants[i], i);
        break;
    default:
        if (!add_pooled(l, block, instruction))
            add_plain(l, block, instruction);
    }
}

static void add_cases(lifter *l, stretch *s, const teal_instruction *last)
{
    teal_block *block = s->block;
    teal_edge *edges = PH_RAW_ARRAY(&l->graph->scratch, teal_edge, last->count + 1);
    edges[0] = edge_to(l, block->routine, s + 1, TEAL_FALLS);
    for (uint32_t i = 0; i < last->count; i++)
        edges[i + 1] = edge_to(l, block->routine, stretch_at(l, last->labels[i]), TEAL_TAKEN);
    teal_set_exit(l->graph, block, last->op == TEAL_SWITCH ? TEAL_EXIT_SWITCH : TEAL_EXIT_MATCH,
                  edges, last->count + 1);
}

static void add_exit(lifter *l, stretch *s, const teal_instruction *last)
{
    teal_block *block = s->block;
    teal_routine *routine = block->routine;
    teal_edge edges[2];
    switch (last->op) {
    case TEAL_ERR: break;
    case TEAL_RETURN: block->exit = TEAL_EXIT_RETURN; break;
    case TEAL_RETSUB:
        block->exit = routine == l->graph->main ? TEAL_EXIT_FAIL : TEAL_EXIT_RETSUB;
        break;
    case TEAL_SWITCH:
    case TEAL_MATCH: add_cases(l, s, last); break;
    case TEAL_B:
        teal_set_goto(l->graph, block, edge_to(l, routine, stretch_at(l, last->label), TEAL_JUMPS));
        break;
    default:
        edges[last->op == TEAL_BNZ] = edge_to(l, routine, stretch_at(l, last->label), TEAL_TAKEN);
        edges[last->op != TEAL_BNZ] = edge_to(l, routine, s + 1, TEAL_FALLS);
        teal_set_exit(l->graph, block, TEAL_EXIT_BRANCH, edges, 2);
    }
    block->exit_source = source_of(last);
}

static void fill_block(lifter *l, stretch *s)
{
    teal_block *block = s->block;
    if (s->start == s->end) {
        block->exit = TEAL_EXIT_RETURN;
        block->ends_open = true;
        return;
    }
    const teal_instruction *last = &l->code->items[s->end - 1];
    bool has_exit = transfers_control(last) && last->op != TEAL_CALLSUB;
    TEAL_RESERVE(&l->graph->arena, block->steps, s->end - s->start);
    for (const teal_instruction *at = &l->code->items[s->start]; at <= last; at++) {
        block->budget += teal_least_cost(at, l->graph->program->version);
        if (at != last || !has_exit)
            add_instruction(l, block, at);
    }
    block->exit_source = (teal_origin){last, false};
    if (has_exit)
        add_exit(l, s, last);
    else if (last->op == TEAL_CALLSUB && !stretch_at(l, last->label)->can_return)
        block->exit = TEAL_EXIT_NEVER;
    else
        teal_set_goto(l->graph, block, edge_to(l, block->routine, s + 1, TEAL_FALLS));

    l->room -= 1 + block->steps.count + block->edge_count;
    if (l->room < 0)
        teal_give_up(l->graph, source_of(last), "too much code is shared or repeated");
}

static void lift_routine(lifter *l, teal_routine *routine, stretch *start)
{
    routine->entry = teal_new_block(l->graph, NULL);
    routine->entry->rank = start->start;
    teal_set_goto(l->graph, routine->entry, edge_to(l, routine, start, TEAL_FALLS));
    while (l->pending.count)
        fill_block(l, PH_POP(l->pending));
    routine->entry->label = start->block->label;
}

void teal_lift(teal_graph *graph, const teal_assembly *assembly)
{
    lifter l = {.graph = graph, .code = &assembly->code};
    l.room = (int64_t)MOST_GROWTH * (l.code->count + TEAL_STACK_LIMIT);
    l.minds_top_ups = !teal_for_size(graph) && may_call_applications(l.code);
    graph->pools[TEAL_UINT] = find_pool(graph, l.code, TEAL_UINT);
    graph->pools[TEAL_BYTES] = find_pool(graph, l.code, TEAL_BYTES);
    find_stretches(&l);
    find_returns(&l);

    graph->main = teal_new_routine(graph);
    lift_routine(&l, graph->main, &l.stretches.items[0]);
    TEAL_EACH (stretch, start, l.entries)
        lift_routine(&l, start->routine, start);
}
